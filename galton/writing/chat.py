"""Talking with a model of a chat: one person answers with one message, the best of several that the balls wrote."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count as count_from
from itertools import islice

import numpy as np

from galton.writing import flaws
from galton.writing.drop import Drop
from galton.writing.lines import Draft, Line, first_passage, is_unbalanced, write_lines
from galton.writing.variety import share_from
from galton.writing.writer import Writer
from galton_model.errors import Field, Mistake, require_range
from galton_model.text.hashes import words_in
from galton_model.text.readers.content import find_name, one_line
from galton_model.text.speakers import speakers_of

MOST_REPLIES = 100
REMEMBERED = 8  # messages that an answer follows on from
LONGEST_MESSAGE = 140  # characters of an answer
CANDIDATES = 12  # that are written for one answer
EXTRA_CANDIDATES = 6  # for each further one
MOST_BATCHES = 4  # after which a flawed answer is better than none
ECHO = 0.6  # the share of an answer that may come from one earlier message
CHARACTERS_PER_TOKEN = 4
FLUENCY_WEIGHT = 0.5
SAMPLED_LINES = 48  # whose beginnings show who speaks, where a model's file doesn't say
SAMPLED_LENGTH = 24


@dataclass(frozen=True)
class Message:
    speaker: str  # empty for the user
    text: str
    drops: tuple[Drop, ...] = field(default=(), repr=False)  # that wrote the text


def speakers(writer: Writer) -> tuple[str, ...]:
    """Who writes in the chat that a model learned. If it learned something else, nobody."""
    if writer.card.speakers is not None:
        return writer.card.speakers
    if writer.card.lines or not writer.endless:
        return ()
    # A file in format 1 or 2 doesn't say, so the model is asked to begin some lines.
    writer = writer.with_options(mode="gpt", prompt="", words="", temperature=1, top_k=0, top_p=1, ban="", scales=())
    places = [writer.start()._replace(seed=seed) for seed in range(SAMPLED_LINES)]
    steps = islice(writer.batched(places), SAMPLED_LENGTH)
    return speakers_of([writer.text_of(drops) for drops in zip(*steps, strict=True)])


def replies(
    writer: Writer, history: Sequence[Message], speaker: str | None = None, count: int = 1, round: int = 0
) -> list[Message]:
    """Write `count` different messages that could come next, best first. Each `round` has coins of its own."""
    require_range(Field("count"), count, 1, MOST_REPLIES)
    names = speakers(writer)
    if not names:
        raise Mistake(f"{writer.model.name or 'This model'} didn't learn a chat. Train one on a chat's export first.")
    history = history[-REMEMBERED:]
    passages = count_from(first_passage([(each.speaker, each.text) for each in history], speaker, round))
    if speaker is None:
        chance = random.Random(f"{writer.options.seed} {next(passages)}")
        others = [name for name in names if not history or name != history[-1].speaker]
        speaker = chance.choice(others or names)
    else:
        speaker = find_name("speaker", speaker, names)

    before = _transcript(history, speaker, names)
    lines: list[Line] = []
    good: list[Line] = []
    for _ in range(MOST_BATCHES):
        batch = islice(passages, CANDIDATES + EXTRA_CANDIDATES * (count - 1))
        lines += _write(writer, before, list(batch))
        lines = list({tuple(words_in(line.text)): line for line in lines if _is_one_message(line, names)}.values())
        good = [line for line in lines if _is_new(writer, line, history, speaker)]
        if len(good) >= count:
            break
    if not lines:
        raise Mistake(f"{speaker} found nothing to say. Try again, or at another ", Field("temperature"), ".")
    ranked = _by_relevance(writer, good or lines, before, _transcript([], speaker, names))
    return [Message(speaker, line.text, _trimmed(line.drops)) for line in ranked[:count]]


def _transcript(history: Sequence[Message], speaker: str, names: Sequence[str]) -> str:
    """The chat as the model reads it, up to the colon after the next speaker. The user borrows another's name."""
    user = next((name for name in names if name != speaker), speaker)
    lines = [f"{message.speaker or user}: {one_line(message.text)}\n" for message in history]
    return "".join(lines) + f"{speaker}:"


def _write(writer: Writer, before: str, passages: list[int]) -> list[Line]:
    """Write a message in each passage, after the space that follows a name."""
    beginning = writer.start().prompt.replace("\n", " ")
    places = [writer.continuing(f"{before} {beginning}", passage)._replace(prompt=beginning) for passage in passages]
    steps = write_lines(writer, list(map(Draft, places)), len(beginning) + LONGEST_MESSAGE, sentences=False)
    return [line for ended in steps for line in ended]


def _is_one_message(line: Line, names: Sequence[str]) -> bool:
    written = "".join(drop.character for drop in line.drops)
    begins_empty = line.drops[0].character == "\n" and not line.drops[0].place.prompt
    return line.is_whole and not begins_empty and not flaws.has_label(written, names)


def _is_new(writer: Writer, line: Line, history: Sequence[Message], speaker: str) -> bool:
    """Whether a message is in real words, and repeats neither the chat that was learned nor this one."""
    said = " ".join(message.text for message in history)
    return not (
        any(share_from(line.text, message.text) > ECHO for message in history)
        or is_unbalanced(line.text)
        or flaws.stammers(writer.card, line.text)
        or flaws.is_copy(writer, f"{speaker}: {line.text}")
        or flaws.has_non_word(writer, line, f"{said} {writer.options.prompt}")
    )


def _by_relevance(writer: Writer, lines: list[Line], before: str, alone: str) -> list[Line]:
    """Put first the messages that are far likelier after what was said than on their own.

    That alone would favour rambling, so it is scaled by the length, and being likely at all counts too.
    """
    texts = [f" {line.text}\n" for line in lines]
    in_context = writer.log_chances(before, texts)
    out_of_context = writer.log_chances(alone, texts)
    lengths = 1 + np.array([len(text) for text in texts]) / CHARACTERS_PER_TOKEN
    scores = (in_context - out_of_context) / np.sqrt(lengths) + FLUENCY_WEIGHT * in_context / lengths
    return [lines[index] for index in (-scores).argsort(kind="stable")]


def _trimmed(drops: tuple[Drop, ...]) -> tuple[Drop, ...]:
    """The drops without the newline that ended them, or any space around them."""
    written = [index for index, drop in enumerate(drops) if drop.character.strip()]
    return drops[written[0] : written[-1] + 1] if written else ()
