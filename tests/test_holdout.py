"""Held-out text is never learned, in this run or an earlier one."""

import numpy as np
import pytest

import galton
from galton.training_run import begin
from galton_model.text.cleaning import clean
from galton_model.training.dataset import Dataset
from galton_model.training.options import TrainOptions
from quick_training import TINY, quick_training  # noqa: F401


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
    result = cli("train diary.txt --json --steps 2 --from diary --no-lines")
    assert result.records[0]["loss"] is None
    assert "may have read" in result.err
