"""The game of guessing a real passage's next character or word, against the machines. A guess is a bin."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from galton.board.bins import WORDS
from galton.board.pegs import aimed, walk_each
from galton.writing import word_bins
from galton.writing.drop import Drop, coins
from galton.writing.next_words import APOSTROPHES, is_wide
from galton.writing.options import Options
from galton.writing.writer import Writer
from galton.writing.writers import writer_for
from galton_model.model import Model
from galton_model.text.punctuation import STOPS, UNSPACED_STOPS

LEAD = 150  # characters that are shown at first
LETTER_ROUNDS = 20
WORD_ROUNDS = 10
WORD_STRETCH = 260  # characters after the lead, from which words are asked
ROOM_FOR_A_WORD = 9  # of those
SELDOM = 0.25  # the chance of asking for a mark, or for a word without a bin, which would else be the best guess
LONGEST_WORD = 20
LONGEST_ENDING = 90
_AFTER_SENTENCE = re.compile(rf"(?<=[{STOPS}{UNSPACED_STOPS}])|\n")
_WORD_OR_MARK = re.compile(rf" ?(\w[\w{APOSTROPHES}]*|[^ ])")


class Round(NamedTuple):
    start: int  # of the answer, in the passage
    end: int
    drop: Drop  # with the GPT's odds, and a path to the answer's bin
    machines: dict[str, int]  # each one's guess


@dataclass
class Game:
    writer: Writer
    passage: str
    lead: int  # characters of it that are shown before any round
    guesses: dict[str, list[int]]  # each player's
    rounds: list[Round] = field(default_factory=list)  # those that are ready
    is_prepared: bool = False  # no more will come

    @classmethod
    def of(cls, model: Model, text: str, players: list[str], seed: int, *, words: bool = False) -> Game:
        """Choose a passage from somewhere in `text`. The model isn't asked until `prepare`."""
        passage = _passage(text, seed, LEAD + LONGEST_WORD + (WORD_STRETCH if words else LEAD))
        word_end = passage.find(" ", LEAD, LEAD + LONGEST_WORD) + 1 or LEAD
        lead = min(word_end, len(passage) - LETTER_ROUNDS)
        options = Options(temperature=1, seed=seed)
        if words:
            options = replace(options, bins=WORDS)
        else:
            options = replace(options, prompt=passage[:lead], words=passage[lead:][:LETTER_ROUNDS])
            passage = _to_sentence_end(passage, lead + LETTER_ROUNDS)
        return cls(writer_for(model, options), passage, lead, {player: [] for player in players})

    def prepare(self) -> Iterator[None]:
        """Work out the rounds, which can be played as they come. It yields often, so that it can be left."""
        for found in self._word_rounds() if self.by_words else self._letter_rounds():
            if found:
                self.rounds.append(found)
            yield
        self.is_prepared = True

    @property
    def by_words(self) -> bool:
        return self.writer.options.bins == WORDS

    @property
    def machines(self) -> tuple[str, ...]:
        return ("GPT",) if self.by_words else ("Pairs", "GPT")

    @property
    def length(self) -> int:
        if self.is_prepared:
            return len(self.rounds)
        return WORD_ROUNDS if self.by_words else LETTER_ROUNDS

    @property
    def played(self) -> int:
        """The rounds in which every player has guessed."""
        return min(map(len, self.guesses.values()))

    @property
    def over(self) -> bool:
        return self.played >= self.length

    @property
    def turn(self) -> str | None:
        """The player whose turn it is. There is none once the game is over, or until the round is ready."""
        if self.played >= len(self.rounds):
            return None
        return min(self.guesses, key=lambda player: len(self.guesses[player]))

    @property
    def answered_text(self) -> str:
        """The passage to the end of the last answer."""
        return self.passage[: self.rounds[self.played - 1].end if self.played else self.lead]

    @property
    def text(self) -> str:
        """The passage up to the next answer. When the game is over, it goes on to the end of the sentence."""
        if self.over:
            return _to_sentence_end(self.passage, len(self.answered_text))
        return self.passage[: self.rounds[self.played].start] if self.turn else self.answered_text

    def guess(self, bin: int) -> None:
        if self.turn:
            self.guesses[self.turn].append(bin)

    def all_guesses(self) -> dict[str, list[int]]:
        """Everyone's guesses in the rounds that are over."""
        machines = {name: [each.machines[name] for each in self.rounds] for name in self.machines}
        return {name: bins[: self.played] for name, bins in (self.guesses | machines).items()}

    def hits(self) -> dict[str, list[bool]]:
        return {
            name: [guess == each.drop.bin for guess, each in zip(guesses, self.rounds, strict=False)]
            for name, guesses in self.all_guesses().items()
        }

    def _letter_rounds(self) -> Iterator[Round]:
        pairs = self.writer.with_options(mode="pairs")
        both = zip(pairs.drops(pairs.start()), self.writer.drops(self.writer.start()), strict=True)
        for start, (by_pairs, by_gpt) in enumerate(islice(both, LETTER_ROUNDS), self.lead):
            machines = {"Pairs": int(by_pairs.odds.argmax()), "GPT": int(by_gpt.odds.argmax())}
            yield Round(start, start + 1, by_gpt, machines)

    def _word_rounds(self) -> Iterator[Round | None]:
        """A round for some of the passage's words, and None for each that the model was asked about in vain."""
        chance = random.Random(self.writer.options.seed)
        end = len(self.passage[: self.lead].rstrip(" "))
        while len(self.rounds) < WORD_ROUNDS and (match := _WORD_OR_MARK.match(self.passage, end)):
            word = match[1][:2] if is_wide(match[1][0]) else match[1]
            start = match.start(1)
            end = start + len(word)
            if end == len(self.passage):  # it may have been cut short
                return
            room = len(self.passage) - end - ROOM_FOR_A_WORD * (WORD_ROUNDS - len(self.rounds))
            asks_anyway = room <= 0 or chance.random() < SELDOM
            if not (asks_anyway or word[0].isalnum()):
                continue
            drop = self._word_drop(self.passage[: match.start()], word, len(self.rounds))
            if asks_anyway or drop.bin != word_bins.LISTED:
                yield Round(start, end, drop, {"GPT": int(drop.odds[: word_bins.LISTED].argmax())})
            else:
                yield None

    def _word_drop(self, before: str, word: str, number: int) -> Drop:
        """The ball of the word that follows a text, as one that is known to land in that word's bin."""
        writer = self.writer
        place = writer.continuing(before, number)._replace(word_ended=before[-1:].isalnum() and not is_wide(before[-1]))
        drop = next(word_bins.balls(writer, place))
        assert drop.words
        listed = drop.words.labels[: word_bins.LISTED]
        spelt = writer.card.alphabet.nearest(word)
        bin = listed.index(spelt) if spelt and spelt in listed else word_bins.LISTED
        (path,) = walk_each(aimed(word_bins.BINS)[np.array([bin])], coins([place], word_bins.BINS - 1))
        return replace(drop, path=path, token=bin, character=word, forced=True)


def _passage(text: str, seed: int, length: int) -> str:
    """A stretch that begins with a sentence if it can, and otherwise with a word."""
    words = [gap.end() for gap in re.finditer(r"\s+(?=\w)", text[:-length])] or [0]
    sentences = [start for start in words if text[max(0, start - 3) : start].rstrip()[-1:] in STOPS]
    start = random.Random(seed).choice(sentences or words)
    return re.sub(r" (?=\n)", "", re.sub(r"[^\S\n]+", " ", text[start : start + length]))


def _to_sentence_end(passage: str, least: int) -> str:
    """The passage, to the end of the sentence that its first `least` characters end in."""
    ending = _AFTER_SENTENCE.split(passage[least - 1 :][:LONGEST_ENDING])[0][1:]
    return passage[:least] + ending
