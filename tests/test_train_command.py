"""`galton train` as a command: what it accepts, what it prints, and the files that it leaves."""

import errno
import os
import signal
import sys
from pathlib import Path

import pytest
import torch

import galton
from galton import model_store, training_run
from galton.training_run import Checkpointer, begin
from galton_model.training.optimiser import Optimiser
from galton_model.training.options import TrainOptions
from quick_training import TINY, quick_training  # noqa: F401


@pytest.mark.parametrize(
    "text",
    [
        "a" * 2000,
        "A paragraph with no newline in it. " * 9,
        "hi 👋 👨‍👩‍👧 sta\u00adtion <b>&\x1b[31mred\x1b[0m\x07\n" * 20,
    ],
    ids=["one letter", "one paragraph", "chat"],
)
@pytest.mark.parametrize("way", ["", "--from scratch", "--lines --from scratch"])
def test_awkward_texts_train_and_write(cli, tmp_path, text, way):
    (tmp_path / "odd.txt").write_text(text, encoding="utf-8")
    assert cli(f"train odd.txt --steps 3 {way}").status == 0
    for mode in ("random", "pairs", "gpt"):
        result = cli(f"generate -m odd --length 60 --mode {mode}")
        assert result.status == 0
        assert not {"\x1b", "\x07"} & set(result.out)


def test_past_the_largest_alphabet_the_rarest_characters_are_dropped_with_a_notice(cli, tmp_path):
    (tmp_path / "many.txt").write_text("".join(map(chr, range(0x4E00, 0x4E00 + 8100))) + "龍" * 9, encoding="utf-8")
    result = cli(f"train many.txt --json --steps 1 {TINY}")
    assert result.records[0]["alphabet"] == 8000
    assert "holds 8,000 characters" in result.err
    assert "龍" in galton.load("many").card.alphabet.characters


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("missing.txt", "missing.txt"),
        ("empty.txt", "has 0 characters, and training needs at least 100"),
        ("short.txt", "has 12 characters"),
        ("diary.txt -o short.txt", "--force"),
        ("diary.txt -o diary.txt --force", "one of the texts"),
        (". -o diary.txt --force", "one of the texts"),
        ("diary.txt -o short.txt/model", "Can't write"),
        ("diary.txt -o .", "is a folder"),
        ("diary.txt --seconds 0", "--seconds"),
        ("diary.txt --seconds nan", "--seconds"),
        ("diary.txt --seconds 1 --steps 1", "not both"),
        ("diary.txt --holdout 1", "--holdout"),
        ("diary.txt --width 30 --heads 4", "multiple"),
        ("diary.txt --layers 2 --from english", "--layers"),
        ("diary.txt --from nobody", "no model called nobody"),
        ("diary.txt --device abacus", "--device"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_no_file(refused, text_file, tmp_path, arguments, cause):
    (tmp_path / "empty.txt").touch()
    (tmp_path / "short.txt").write_bytes(b"Hello, world")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    assert cause in refused(f"train {arguments}")
    assert {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()} == before


def test_models_without_an_output_are_named_after_the_text(cli, text_file):
    outputs = [cli(f"train --steps 1 {TINY}", text_file).out for _ in range(2)]
    assert [out.splitlines()[-1] for out in outputs] == ["galton -m diary", "galton -m diary-2"]
    assert cli(f"train --steps 1 {TINY}", text_file.rename("names.txt")).out.endswith("-m names-2\n")


def test_ctrl_c_saves_the_best_so_far_and_spares_the_model_that_was_there(cli, text_file, tmp_path, monkeypatch):
    step = Optimiser.step

    def interrupted_step(self, schedule):
        step(self, schedule)
        if self.steps == 5:
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(Optimiser, "step", interrupted_step)
    (tmp_path / "old.safetensors").write_bytes(b"precious")
    assert cli(f"train diary.txt --steps 999 --holdout 0 {TINY} --force -o old.safetensors").status == 130
    assert (tmp_path / "old.safetensors").read_bytes() == b"precious"
    assert galton.load("old-unfinished.safetensors").card.steps > 0


def test_a_long_run_saves_as_it_goes_and_a_full_disk_damages_nothing(prose, tmp_path, monkeypatch):
    monkeypatch.setattr(training_run, "DRAFT_SECONDS", -1)
    (output := tmp_path / "old.safetensors").write_bytes(b"precious")
    checkpointer = Checkpointer(begin(prose, TrainOptions(steps=40, layers=1, width=16)), output, replace=True)
    list(checkpointer.run(lambda: False))

    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as disk, pytest.raises(galton.Mistake, match=r"No space.*draft"):
        disk.setattr(os, "fsync", full)
        checkpointer.keep()
    assert output.read_bytes() == b"precious"
    assert galton.load("old-unfinished.safetensors").card.steps > 0
    assert checkpointer.keep() == output
    assert list(tmp_path.iterdir()) == [output]


@pytest.mark.parametrize(
    ("title", "name"), [("cafe\u0301 log", "café-log"), ("डायरी", "डायरी"), ("aux.old", "aux-old")]
)
def test_a_models_name_keeps_its_letters_and_is_allowed_everywhere(title, name):
    assert model_store.place_for(title).stem == name


def test_the_printed_command_plays_the_new_model_though_its_file_is_named_like_another(cli, text_file):
    printed = cli(f"train diary.txt --steps 1 {TINY} -o names").out.split()[-1]
    assert cli("info --json", printed).records[0]["steps"] == galton.load(Path("names")).card.steps == 1


def test_a_gpu_that_is_present_but_doesnt_work_is_left_alone(cli, refused, text_file, monkeypatch):
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: sys.platform != "darwin")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert cli(f"train diary.txt --seconds 0.2 {TINY}").status == 0
    assert "mps" in refused("train diary.txt --device mps")
