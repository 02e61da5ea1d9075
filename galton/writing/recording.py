"""A token model's recorded answer, which the board can replay without torch, transformers or a download.

The balls fall through the recorded odds with the recorded coins, and stop at the end of the answer. The sliders change
nothing, and any other text gets no ball.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import islice
from typing import Any, ClassVar, NoReturn

import numpy as np

from galton import model_store
from galton.board.bins import Bins
from galton.board.pegs import Floats
from galton.writing.drop import Drop, Place
from galton.writing.options import Options
from galton.writing.token_writer import TokenWriter
from galton.writing.writer import Writer
from galton_model.card import Card
from galton_model.errors import Mistake
from galton_model.tokens.model import Pretrained

FORMAT = 1
EXAMPLE = model_store.ASSETS / "token-example.json"
LIKELIEST = 5  # tokens that are recorded at each token's start
LEAST_RECORDED = 1e-6  # probability of a character


@dataclass(frozen=True, eq=False, repr=False)
class Recording:
    """The odds that a token model gave for each character of one answer."""

    card: Card
    source: str  # the name of the model that was recorded
    options: Options  # its prompt, seed and temperature
    steps: list[dict[str, Any]]  # as in the file: one for each character
    path: ClassVar = None
    fingerprint: ClassVar = "recorded"

    @property
    def name(self) -> str:
        return f"{self.source}, recorded"

    @cached_property
    def index_of(self) -> dict[str, int]:
        """The index of the step that follows each text, as a place has it in `seen`."""
        answer = "".join(step["character"] for step in self.steps)
        return {f"\n{self.options.prompt}{answer[:index]}": index for index in range(len(answer))}

    def likeliest_tokens(self, place: Place) -> list[tuple[str, float]]:
        """The likeliest tokens and their probabilities at a temperature of 1, when the token at `place` began."""
        so_far = self.steps[: self.index_of.get(place.seen, -1) + 1]
        for step in reversed(so_far):
            if "tokens" in step:
                return [(token, chance) for token, chance in step["tokens"]]
        return []

    def checkpoint(self) -> NoReturn:
        raise Mistake(f"This is a recording of {self.source}, so there is nothing inside to see.")


class Replayer(Writer):
    """The writer for a recording."""

    model: Recording
    has_words = False
    hint = "A recording. Each tile is one of its tokens."

    def __init__(self, model: Recording, options: Options, bins: Bins | None = None) -> None:
        recorded = {name: getattr(model.options, name) for name in ("temperature", "top_k", "top_p", "ban", "scales")}
        super().__init__(model, replace(options, mode="gpt", words="", **recorded), bins)

    def over(self, place: Place) -> bool:
        return place.seen not in self.model.index_of

    def drops(self, place: Place) -> Iterator[Drop]:
        if self.over(place):
            return
        first = self.model.index_of[place.seen]
        for index, step in enumerate(self.model.steps[first:], first):
            probs = np.zeros(len(self.card.alphabet))
            for character, chance in step["odds"].items():
                probs[self.card.alphabet.token_of[character]] = chance
            place = place._replace(seed=self.model.options.seed, passage=0, position=index, attempt=0)
            (drop,) = self._fall([place], probs[None] / probs.sum())
            yield replace(drop, token_starts=tuple(step["starts"]))
            place = self.after(place, step["character"])

    def batched(self, places: Sequence[Place]) -> Iterator[list[Drop]]:
        raise Mistake("This is a recording, so it has only the one answer.")

    def again(self, drop: Drop, attempt: int) -> Drop:
        return drop

    def probs_at(self, places: Sequence[Place]) -> Floats:
        """All zeros, so that no next words are offered. Only one of them was followed."""
        return np.zeros((len(places), len(self.card.alphabet)))


@cache
def recorded_example() -> Recording:
    """SmolLM2-135M going on from "The capital of France is"."""
    stored = json.loads(EXAMPLE.read_bytes())
    assert stored["format"] == FORMAT
    options = Options(prompt=stored["prompt"], seed=stored["seed"], temperature=stored["temperature"])
    return Recording(model_store.token_card(), source=stored["model"], options=options, steps=stored["steps"])


def record(model: Pretrained, options: Options, length: int) -> dict[str, Any]:
    """Let a model write, and return the content of a recording's file."""
    writer = TokenWriter(model, options)
    steps = []
    for drop in islice(writer.drops(writer.start()), length):
        pairs = sorted(zip(writer.bins.characters, drop.model_probs.tolist(), strict=True), key=lambda pair: -pair[1])
        odds = {character: float(f"{chance:.4g}") for character, chance in pairs if chance >= LEAST_RECORDED}
        step = {"character": drop.character, "starts": drop.token_starts, "odds": odds}
        if 0 in drop.token_starts and drop.context_after:
            likeliest = model.likeliest_tokens(drop.context_after.tokens, LIKELIEST)
            step["tokens"] = [(token, round(chance, 4)) for token, chance in likeliest]
        steps.append(step)
    return {
        "format": FORMAT,
        "model": model.name,
        "prompt": options.prompt,
        "seed": options.seed,
        "temperature": options.temperature,
        "steps": steps,
    }
