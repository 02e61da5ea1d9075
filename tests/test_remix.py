"""What a short text is turned into before it is learned."""

import re
from itertools import islice, pairwise

import numpy as np

from galton.training_run import begin
from galton_model.text.copying import RUN
from galton_model.training.options import TrainOptions
from quick_training import quick_training  # noqa: F401


def remixed(text, count=40, start="scratch"):
    """The passages that a run with no options trains on, and its held-out blocks."""
    plan = begin(text, TrainOptions(), start).plan
    decode, held = plan.dataset.alphabet.decode, plan.dataset.held_out
    batches = islice(plan.dataset.batches(plan.hyper, np.random.default_rng(0)), count)
    passages = [decode(row) for pieces in batches for row in pieces.targets()]
    return passages, [decode(held.tokens[first:end]) for first, end in zip(held.firsts, held.ends, strict=True)]


def test_passages_are_new_but_made_of_whole_words_of_the_text(prose):
    passages, _ = remixed(text := prose[:3000] + "\n")
    assert {word for passage in passages for word in passage.split()[:-1]} <= {*text.split()}
    assert np.mean([passage in text for passage in passages]) < 0.3


def test_a_passage_doesnt_repeat_itself(prose):
    passages, _ = remixed(prose[:1500] + "\n", start="prose")
    repeats = [
        any(passage.count(passage[at : at + RUN]) > 1 for at in range(len(passage) - RUN)) for passage in passages
    ]
    assert np.mean(repeats) < 0.05


def test_no_word_of_the_held_out_text_is_remixed():
    passages, held_out = remixed(
        " ".join(f"W{number} and so on{'.' * (number % 3 == 0)}" for number in range(200)) + "\n"
    )
    hidden = set(re.findall(r"W\d+ ", "|".join(held_out)))
    assert hidden
    assert hidden.isdisjoint(re.findall(r"W\d+ ", "|".join(passages)))


def test_a_chat_keeps_a_speaker_at_the_start_of_each_line_and_nowhere_else(prose):
    words = prose.replace(":", "").split()
    lines = (
        f"{'Ann' if start % 3 else 'Ben'}: {' '.join(words[start:end])}\n" for start, end in pairwise(range(0, 300, 5))
    )
    passages, _ = remixed("".join(lines))
    whole = [line for passage in passages for line in passage.split("\n")[:-1]]
    assert np.mean([bool(re.fullmatch("(Ann|Ben): [^:]+", line)) for line in whole]) > 0.97


def test_a_text_without_spaces_is_remixed_too():
    text = "".join(f"{who}は{what}を見た。" for who in "猫犬鳥魚馬牛羊" for what in "山川海空森") + "\n"
    passages, _ = remixed(text)
    assert not any(passage in text for passage in passages)
