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

LEAD, ROUNDS = 150, 20  # characters that are shown at first, and that are guessed
MACHINES = {"Pairs": "pairs", "GPT": "gpt"}


@dataclass
class Game:
    writer: Writer
    lead: str
    drops: dict[str, list[Drop]]  # each machine's, forced to write the passage
    ending: str  # the rest of the sentence, which is shown when the game is over
    guesses: dict[str, list[int]] = field(default_factory=dict)  # each player's

    @classmethod
    def of(cls, model: Model, text: str, players: list[str], seed: int) -> Game:
        """From a word somewhere in `text`, at a temperature of 1."""
        starts = [word.end() for word in re.finditer(r"\s+(?=\w)", text[: -LEAD - ROUNDS - 20])] or [0]
        sentences = [start for start in starts if text[max(0, start - 3) : start].rstrip()[-1:] in STOPS]
        passage = re.sub(r"[^\S\n]+", " ", text[random.Random(seed).choice(sentences or starts) :][: 2 * LEAD])
        cut = min(passage.find(" ", LEAD, LEAD + 20) + 1 or LEAD, len(passage) - ROUNDS)
        writer = Writer(model, Options(prompt=passage[:cut], words=passage[cut:][:ROUNDS], temperature=1, seed=seed))
        writers = {name: writer.with_options(mode=mode) for name, mode in MACHINES.items()}
        drops = {name: [*islice(each.drops(each.start()), ROUNDS)] for name, each in writers.items()}
        ending = re.split(rf"(?<=[{STOPS}{UNSPACED_STOPS}])|\n", passage[cut + ROUNDS - 1 :][:90])[0][1:]
        return cls(writer, passage[:cut], drops, ending, {player: [] for player in players})

    @property
    def played(self) -> int:
        """The rounds in which every player has guessed."""
        return min(map(len, self.guesses.values()))

    @property
    def turn(self) -> str | None:
        """Whose it is, until the game is over."""
        return min(self.guesses, key=lambda player: len(self.guesses[player])) if self.played < ROUNDS else None

    @property
    def text(self) -> str:
        return self.lead + self.writer.options.words[: self.played] + self.ending * (self.turn is None)

    def guess(self, bin: int) -> None:
        if self.turn:
            self.guesses[self.turn].append(bin)

    def all_guesses(self) -> dict[str, list[int]]:
        """Of the rounds that are over. A machine guesses its likeliest bin."""
        machines = {name: [int(drop.odds.argmax()) for drop in drops] for name, drops in self.drops.items()}
        return {name: bins[: self.played] for name, bins in (self.guesses | machines).items()}

    def hits(self) -> dict[str, list[bool]]:
        truth = [drop.bin for drop in self.drops["GPT"]]
        return {name: [*map(int.__eq__, bins, truth, strict=False)] for name, bins in self.all_guesses().items()}
