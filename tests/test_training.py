import errno
import math
import os
import random
import signal
import subprocess
import sys
import time
from itertools import count, product
from pathlib import Path

import numpy as np
import pytest
import torch

import galton
from galton import model_store, training_run
from galton.training_run import Checkpointer, begin
from galton_model.text.cleaning import clean
from galton_model.training.dataset import Dataset
from galton_model.training.optimiser import Optimiser
from galton_model.training.options import TrainOptions

TINY = "--layers 1 --width 16"


def test_a_short_run_beats_pairs_on_held_out_text(cli, model_file):
    (facts,) = cli("info --json", model_file).records
    losses = facts["losses"]
    assert losses["gpt"] < losses["pairs"] < losses["letters"] < losses["random"]


def test_eval_on_the_held_out_end_agrees_with_training(cli, prose, tmp_path):
    (tmp_path / "all.txt").write_text(prose, encoding="utf-8")
    (tmp_path / "end.txt").write_text(prose[-len(prose) // 5 :], encoding="utf-8")
    (run,) = cli("train all.txt --json --steps 60 --holdout 0.2 --from scratch").records
    (scored,) = cli("eval end.txt --json -m all").records
    assert scored["loss"] == pytest.approx(run["loss"], abs=0.05)
    assert scored["bits"] == pytest.approx(scored["loss"] / math.log(2))
    assert cli("eval end.txt --json -m all --window 1").records[0]["loss"] > scored["loss"] + 0.1


def test_eval_is_the_mean_surprise_of_the_writer(cli, model, model_file, prose, tmp_path):
    text = clean(prose[500:600])
    (tmp_path / "part.txt").write_text("Ж" + text, encoding="utf-8")
    (scored,) = cli("eval part.txt --json -m", model_file).records
    surprises = [-math.log(model.probabilities(text[:place])[text[place]]) for place in range(len(text))]
    assert (scored["characters"], scored["unknown"]) == (len(text), 1)
    assert scored["loss"] == pytest.approx(sum(surprises) / len(text), abs=1e-4)


def test_with_steps_a_seed_repeats_exactly(cli, text_file, tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        cli(f"train --steps 8 --from scratch --seed {seed} -o {name}", text_file)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes() != (tmp_path / "c").read_bytes()


def test_held_out_text_is_scattered_and_never_trained_on(model):
    text = clean("".join(map(chr, range(0x4E00, 0x4E00 + 6000))))
    corpus = Dataset.of(text, model.card.alphabet.grown(text), TrainOptions())
    held = corpus.held_out.tokens[corpus.held_out.scored()]
    assert not set(held) & set(corpus.training.tokens[1:])
    assert len(held) + corpus.training.characters == len(text)
    assert corpus.held_out.firsts.min() < 600 < 5400 < corpus.held_out.firsts.max()


def test_with_nothing_held_out_no_figure_is_shown(cli, text_file):
    assert cli(f"train --json --steps 3 --holdout 0 {TINY}", text_file).records[0]["loss"] is None
    assert "held-out" not in cli("info diary").out


def test_a_small_text_starts_warm_and_ends_better_than_from_scratch(cli, text_file):
    (warm,), (cold,) = (cli(f"train --json --steps 12 {start}", text_file).records for start in ("", "--from scratch"))
    assert (warm["from"], cold["from"]) == ("prose", "scratch")
    assert warm["loss"] < cold["loss"] - 0.5


@pytest.mark.parametrize(
    "text",
    [
        "Il pleuvait depuis le matin, et personne ne voulait sortir de la maison. Ma sœur lisait près de la fenêtre. ",
        "Es regnete seit dem Morgen, und niemand wollte aus dem Haus gehen. Meine Schwester saß am Fenster und las. ",
        "С утра шёл дождь, и никто не хотел выходить из дома. Моя сестра сидела у окна и читала старую книгу. ",
    ],
    ids=["French", "German", "Russian"],
)
def test_another_language_starts_from_the_base_that_knows_it(text):
    assert begin(text, TrainOptions(steps=1)).plan.start.name == "europe"


def test_the_alphabet_grows_and_old_characters_keep_their_meaning(model):
    training = begin("Съешь же ещё этих мягких булок, да выпей чаю.\n" * 9, TrainOptions(steps=20), model)
    old, new = model.probabilities("Lamp li"), training.best.probabilities("Lamp li")
    assert training.card.alphabet.characters.startswith(model.card.alphabet.characters)
    assert new["v"] / new["k"] == pytest.approx(old["v"] / old["k"], rel=1e-3)
    list(training.run())
    assert "а" <= next(iter(training.best.probabilities("Съешь же ещё эт"))) <= "я"


def test_one_accent_in_a_text_does_not_spread_to_every_e(prose):
    model = galton.train(prose[:600] + " A café.", steps=1)
    assert "é" not in galton.write(model, 300, seed=1)


def test_carrying_on_gets_fresh_batches(model, prose):
    first, second = (
        begin(prose, TrainOptions(steps=1), start) for start in (model, galton.train(prose, model, steps=30))
    )
    assert first.card.steps != second.card.steps
    assert first.random.random() != second.random.random()


def test_a_list_is_learned_as_whole_items(cli, tmp_path):
    villages = ["".join(parts) for parts in product(["Bram", "Cor", "Hol", "Win", "Ash"], ["by", "ford", "ham", "ton"])]
    (tmp_path / "villages.txt").write_bytes(("  \r\n\r\n".join(villages * 5)).encode())
    cli("train villages.txt --lines --steps 120 --from scratch")
    items = [record["text"] for record in cli("generate -m villages --json --count 30 --seed 1").records]
    assert len(items) == 30
    assert sum(item in villages for item in items) >= 27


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


def test_it_stops_when_it_only_memorises_and_keeps_the_best():
    noise = "".join(random.Random(0).choices("abcdefgh ", k=1500))
    training = begin(clean(noise), TrainOptions(steps=1500, layers=1, width=32))
    checks = [progress.held_out for progress in training.run() if progress.held_out]
    assert training.ending == "overfitting"
    assert training.steps < 1500
    assert training.best.card.loss <= min(checks)


def test_an_infinite_loss_keeps_the_last_good_model(prose):
    training = begin(prose, TrainOptions(steps=200, layers=1, width=16))
    for progress in training.run():
        if progress.steps == 50:
            training.optimiser.transformer.weights.output.data.fill_(torch.inf)
    assert (training.ending, training.finished) == ("diverged", False)
    assert 0 < training.best.card.steps <= 50
    assert sum(training.best.probabilities("Wind").values()) == pytest.approx(1)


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


@pytest.mark.skipif(os.name == "nt", reason="Windows can't send Ctrl-C to one process")
def test_ctrl_c_saves_the_best_so_far_and_spares_the_model_that_was_there(text_file, tmp_path):
    (tmp_path / "old.safetensors").write_bytes(b"precious")
    command = f"-m galton train diary.txt --steps 999999 --holdout 0 {TINY} --force -o old.safetensors"
    with subprocess.Popen([sys.executable, *command.split()], stderr=subprocess.PIPE, encoding="utf-8") as process:
        next(line for line in process.stderr if "loss" in line)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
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


def test_training_leaves_torchs_own_random_numbers_alone(prose):
    before = torch.get_rng_state()
    galton.train(prose[:300] + " café", steps=2)
    galton.train(prose[:300], steps=60, width=8)
    assert torch.equal(torch.get_rng_state(), before)


@pytest.mark.parametrize(
    ("title", "name"), [("cafe\u0301 log", "café-log"), ("डायरी", "डायरी"), ("aux.old", "aux-old")]
)
def test_a_models_name_keeps_its_letters_and_is_allowed_everywhere(title, name):
    assert model_store.place_for(title).stem == name


@pytest.mark.parametrize("start", [None, "scratch"])
def test_a_very_short_text_gives_a_model_with_its_voice(prose, start):
    text = prose[:250]
    words = galton.write(galton.train(text, start), 400, seed=1).split()
    assert sum(word in text.split() for word in words) > 0.7 * len(words)


def test_the_printed_command_plays_the_new_model_though_its_file_is_named_like_another(cli, text_file):
    printed = cli(f"train diary.txt --steps 1 {TINY} -o names").out.split()[-1]
    assert cli("info --json", printed).records[0]["steps"] == galton.load(Path("names")).card.steps == 1


def test_a_gpu_that_is_present_but_doesnt_work_is_left_alone(cli, refused, text_file, monkeypatch):
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: sys.platform != "darwin")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert cli(f"train diary.txt --seconds 0.2 {TINY}").status == 0
    assert "mps" in refused("train diary.txt --device mps")


def test_the_loss_that_is_shown_is_that_of_the_weights_that_are_saved(prose, monkeypatch):
    """As if the copy from a GPU had gone wrong."""
    copy = Optimiser.weights
    monkeypatch.setattr(Optimiser, "weights", lambda self: {name: 0 * array for name, array in copy(self).items()})
    model = galton.train(prose, steps=40, layers=1, width=16)
    assert model.card.loss == pytest.approx(math.log(len(model.card.alphabet)), abs=0.02)


def held_and_learned(training):
    """The held-out pieces of a run, and its training text."""
    corpus, characters = training.plan.dataset, np.array([*training.card.alphabet.characters])
    held, learned = corpus.held_out, corpus.training
    pieces = ["".join(characters[held.tokens[first:end]]) for first, end in zip(held.firsts, held.ends, strict=True)]
    return pieces, "\n" + "".join(characters[learned.tokens[learned.scored()]])


@pytest.mark.parametrize("edit", [("", ""), (" the ", " a ")], ids=["the same", "edited"])
@pytest.mark.parametrize("holdout", [None, 0.6])
def test_a_second_draft_puts_no_held_out_text_into_training(prose, edit, holdout):
    text = prose[:5000] + prose[:5000].replace(*edit)
    pieces, learned = held_and_learned(begin(clean(text), TrainOptions(steps=1, width=8, holdout=holdout)))
    assert len(pieces) > 3
    assert not [piece for piece in pieces if len(piece) > 24 and piece[:24] in learned]


def test_repeats_in_a_list_make_no_difference(prose):
    words = list(dict.fromkeys(prose.split()))[:300]
    once, often = (galton.train("\n".join(words * times), lines=True, steps=30, width=8) for times in (1, 8))
    assert bytes(once) == bytes(often)


@pytest.mark.parametrize("lines", [False, True])
def test_what_an_earlier_run_learned_is_not_held_out_when_the_file_has_grown(prose, lines):
    words = [word + "\n" * lines for word in dict.fromkeys(prose.split())]
    old, grown = (clean(("" if lines else " ").join(part)) for part in (words[100:600], words))
    list((first := begin(old, TrainOptions(steps=2, width=8, lines=lines))).run())
    pieces, _ = held_and_learned(begin(grown, TrainOptions(steps=1, lines=lines), first.best))
    assert len(pieces) > 3
    assert not [piece for piece in pieces if "\n" * lines + piece in held_and_learned(first)[1]]


@pytest.mark.parametrize("earlier", ["--holdout 0", "--lines"])
def test_no_figure_is_shown_for_text_that_the_model_may_have_read(cli, text_file, earlier):
    cli(f"train diary.txt --steps 2 {TINY} {earlier}")
    result = cli("train diary.txt --json --steps 2 --from diary")
    assert result.records[0]["loss"] is None
    assert "may have read" in result.err


def test_the_new_items_of_a_grown_list_are_learned(prose):
    words = sorted(set(prose.split()))[::3]
    before = galton.train("\n".join(words), "scratch", lines=True, steps=150)
    new = [f"{first}{second}zok" for first in "jkvy" for second in "vkjy"]
    after = galton.train("\n".join(sorted(words + new)), before, lines=True)
    assert after.probabilities("vkzo")["k"] > 0.3
    assert any(item.endswith("zok") for item in galton.write(after, 2000, seed=1).split())


def test_a_short_text_gets_its_steps_on_a_slow_machine_and_a_run_that_is_cut_short_says_so(cli, text_file, monkeypatch):
    (quick,) = cli(f"train diary.txt --json {TINY}").records
    monkeypatch.setattr(time, "perf_counter", count().__next__)  # every step takes a second
    slow, cut = (cli(f"train diary.txt --json {TINY} {limit}") for limit in ("", "--seconds 14"))
    assert (slow.records[0]["steps"], slow.records[0]["finished"]) == (quick["steps"], True)
    assert (cut.status, cut.records[0]["finished"]) == (0, False)
    assert "Time ran out after 14 of" in cut.err


def test_a_batch_that_is_asked_for_sets_how_much_a_step_reads():
    text = model_store.SAMPLE.read_text(encoding="utf-8")
    training = begin(text, TrainOptions(steps=2, batch=2048, context=32, holdout=0))
    assert [training.pieces.characters for _ in training.run()] == pytest.approx([2048] * 2, rel=0.1)


def test_training_ends_with_a_sample_and_the_share_that_was_copied(cli, text_file):
    Path("song.txt").write_text("Row, row, row your boat, gently down the stream.\n" * 40, encoding="utf-8")
    assert "gently down" in cli("train song.txt --steps 200 --width 32").out
    assert cli("train song.txt --steps 200 --width 32 --json").records[0]["copied"] > 0.8
    assert cli(f"train diary.txt --steps 1 {TINY} --json").records[0]["copied"] == 0


def test_a_base_starts_out_unlikely_to_write_a_script_that_the_text_lacks():
    text = "Le gardien monte l'escalier, et il allume la lampe avant la nuit. " * 300
    before, after = galton.load("europe"), begin(text, TrainOptions(steps=1), "europe").best
    assert after.probabilities("Il ")["в"] < before.probabilities("Il ")["в"] / 20


def test_the_english_base_finishes_a_name_that_it_has_just_read():
    assert galton.load("prose").probabilities('The dog was called Wimzo. "Come here, Wim')["z"] > 0.9
