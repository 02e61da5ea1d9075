"""What a run learns, when it stops, and which weights it keeps."""

import math
import random
import time
from itertools import count, product

import pytest
import torch

import galton
from galton import model_store
from galton.training_run import begin
from galton_model.text.cleaning import clean
from galton_model.training import device
from galton_model.training.optimiser import Optimiser
from galton_model.training.options import DEFAULT_SECONDS, TrainOptions
from quick_training import TINY, TRIAL, quick_training  # noqa: F401


def test_a_short_run_beats_pairs_on_held_out_text(cli, model_file):
    (facts,) = cli("info --json", model_file).records
    losses = facts["losses"]
    assert losses["gpt"] < losses["pairs"] < losses["letters"] < losses["random"]


def test_with_steps_a_seed_repeats_exactly(cli, text_file, tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        cli(f"train --steps 8 --from scratch --seed {seed} -o {name}", text_file)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes() != (tmp_path / "c").read_bytes()


def test_a_list_is_learned_as_whole_items(cli, tmp_path):
    villages = ["".join(parts) for parts in product(["Bram", "Cor", "Hol", "Win", "Ash"], ["by", "ford", "ham", "ton"])]
    (tmp_path / "villages.txt").write_bytes(("  \r\n\r\n".join(villages * 5)).encode())
    cli("train villages.txt --lines --steps 120 --from scratch")
    items = [record["text"] for record in cli("generate -m villages --json --count 30 --seed 1").records]
    assert len(items) == 30
    assert sum(item in villages for item in items) >= 27


def test_it_stops_when_it_only_memorises_and_keeps_the_best():
    noise = "".join(random.Random(0).choices("abcdefgh ", k=1500))
    training = begin(clean(noise), TrainOptions(steps=400, layers=1, width=32))
    checks = [progress.held_out for progress in training.run() if progress.held_out]
    assert training.ending == "overfitting"
    assert training.steps < 400
    assert training.best.card.loss <= min(checks)


def test_an_infinite_loss_keeps_the_last_good_model(prose):
    training = begin(prose, TrainOptions(steps=200, layers=1, width=16))
    for progress in training.run():
        if progress.steps == 50:
            training.optimiser.transformer.weights.output.data.fill_(torch.inf)
    assert (training.ending, training.finished) == ("diverged", False)
    assert 0 < training.best.card.steps <= 50
    assert sum(training.best.probabilities("Wind").values()) == pytest.approx(1)


def test_training_leaves_torchs_own_random_numbers_alone(prose, monkeypatch):
    monkeypatch.setattr(device, "_trial", TRIAL)
    before = torch.get_rng_state()
    galton.train(prose[:300] + " café", steps=2)
    galton.train(prose[:300], steps=30, width=8)
    assert torch.equal(torch.get_rng_state(), before)


@pytest.mark.parametrize("start", [None, "scratch"])
def test_a_very_short_text_gives_a_model_with_its_voice(prose, start):
    text = prose[:250]
    words = galton.write(galton.train(text, start), 400, seed=1).split()
    assert sum(word in text.split() for word in words) > 0.7 * len(words)


def test_the_loss_that_is_shown_is_that_of_the_weights_that_are_saved(prose, monkeypatch):
    """As if the copy from a GPU had gone wrong."""
    copy = Optimiser.weights
    monkeypatch.setattr(Optimiser, "weights", lambda self: {name: 0 * array for name, array in copy(self).items()})
    model = galton.train(prose, steps=40, layers=1, width=16)
    assert model.card.loss == pytest.approx(math.log(len(model.card.alphabet)), abs=0.02)


def test_a_short_text_gets_its_steps_on_a_slow_machine_and_a_run_that_is_cut_short_says_so(cli, text_file, monkeypatch):
    command = f"train diary.txt --json {TINY} --holdout 0.1 --batch 512"
    (quick,) = cli(command).records
    assert quick["steps"] > DEFAULT_SECONDS
    monkeypatch.setattr(device, "_trial", TRIAL)
    monkeypatch.setattr(time, "perf_counter", count().__next__)  # every step takes a second
    slow = cli(command)
    cut = cli(f"{command} --seconds 14")
    assert (slow.records[0]["steps"], slow.records[0]["finished"]) == (quick["steps"], True)
    assert (cut.status, cut.records[0]["finished"]) == (0, False)
    assert "Time ran out after 14 of" in cut.err


def test_a_batch_that_is_asked_for_sets_how_much_a_step_reads():
    text = model_store.SAMPLE.read_text(encoding="utf-8")
    training = begin(text, TrainOptions(steps=2, batch=2048, context=32, holdout=0))
    assert [training.pieces.characters for _ in training.run()] == pytest.approx([2048] * 2, rel=0.1)
