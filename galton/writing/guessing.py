"""The game of guessing a real passage's next character, against `pairs` and the GPT. A guess is a bin."""

import random
import re
from dataclasses import dataclass, field
from itertools import islice

from galton.writing.drop import Drop
from galton.writing.options import Options
from galton.writing.writer import Writer
from galton_model.model import Model
from galton_model.text.punctuation import STOPS, UNSPACED_STOPS

LEAD = 150  # characters that are shown at first
ROUNDS = 20  # characters that are guessed
LONGEST_WORD = 20
LONGEST_ENDING = 90
MACHINES = {"Pairs": "pairs", "GPT": "gpt"}
_AFTER_SENTENCE = re.compile(rf"(?<=[{STOPS}{UNSPACED_STOPS}])|\n")


@dataclass
class Game:
    writer: Writer
    lead: str
    drops: dict[str, list[Drop]]  # each machine's, forced to write the passage
    ending: str  # the rest of the sentence, which is shown when the game is over
    guesses: dict[str, list[int]] = field(default_factory=dict)  # each player's

    @classmethod
    def of(cls, model: Model, text: str, players: list[str], seed: int) -> Game:
        """Set up a game on a passage from somewhere in `text`, at a temperature of 1."""
        passage = _passage(text, seed)
        word_end = passage.find(" ", LEAD, LEAD + LONGEST_WORD) + 1 or LEAD
        cut = min(word_end, len(passage) - ROUNDS)
        lead = passage[:cut]
        writer = Writer(model, Options(prompt=lead, words=passage[cut:][:ROUNDS], temperature=1, seed=seed))
        drops = {}
        for name, mode in MACHINES.items():
            machine = writer.with_options(mode=mode)
            drops[name] = list(islice(machine.drops(machine.start()), ROUNDS))
        from_last_guess = passage[cut + ROUNDS - 1 :][:LONGEST_ENDING]
        ending = _AFTER_SENTENCE.split(from_last_guess)[0][1:]
        return cls(writer, lead, drops, ending, {player: [] for player in players})

    @property
    def played(self) -> int:
        """The rounds in which every player has guessed."""
        return min(map(len, self.guesses.values()))

    @property
    def turn(self) -> str | None:
        """The player whose turn it is, or None once the game is over."""
        return min(self.guesses, key=lambda player: len(self.guesses[player])) if self.played < ROUNDS else None

    @property
    def text(self) -> str:
        shown = self.lead + self.writer.options.words[: self.played]
        return shown + self.ending if self.turn is None else shown

    def guess(self, bin: int) -> None:
        if self.turn:
            self.guesses[self.turn].append(bin)

    def all_guesses(self) -> dict[str, list[int]]:
        """Everyone's guesses in the rounds that are over. A machine guesses its likeliest bin."""
        machines = {name: [int(drop.odds.argmax()) for drop in drops] for name, drops in self.drops.items()}
        return {name: bins[: self.played] for name, bins in (self.guesses | machines).items()}

    def hits(self) -> dict[str, list[bool]]:
        truth = [drop.bin for drop in self.drops["GPT"]]
        return {
            name: [guess == right for guess, right in zip(guesses, truth, strict=False)]
            for name, guesses in self.all_guesses().items()
        }


def _passage(text: str, seed: int) -> str:
    """A stretch that begins with a sentence if it can, and otherwise with a word."""
    early_enough = text[: -LEAD - ROUNDS - LONGEST_WORD]
    words = [gap.end() for gap in re.finditer(r"\s+(?=\w)", early_enough)] or [0]
    sentences = [start for start in words if text[max(0, start - 3) : start].rstrip()[-1:] in STOPS]
    start = random.Random(seed).choice(sentences or words)
    return re.sub(r"[^\S\n]+", " ", text[start : start + 2 * LEAD])
