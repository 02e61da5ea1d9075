"""The writer sets the pegs, lets a ball fall, and writes down where it landed.

`Writer` is the one for a GPT, and also says how that task is shown. Other kinds of model have subclasses.
"""

import random
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property, lru_cache, partial
from itertools import accumulate
from typing import Self, Unpack

import numpy as np

from galton import model_store
from galton.board.bins import KINDS, Bins
from galton.board.pegs import Floats, aimed, lattice, solve, walk_each
from galton.bundled_hashes import english_words
from galton.keywords import WritingKeywords
from galton.writing.drop import Drop, Place, coins
from galton.writing.modes import MODES, ModeInputs
from galton.writing.options import Options
from galton.writing.sampling import apply_sampling, scales_of
from galton_model.card import Card
from galton_model.errors import Mistake
from galton_model.model import Model
from galton_model.network.predictor import Predictor
from galton_model.network.transformer import Transformer
from galton_model.text.alphabet import Alphabet
from galton_model.text.cleaning import sign, tidy

MOST_AT_ONCE = 2048  # characters of given words
LEAST_CHANCE = 1e-12
BATCH_ROWS = 4  # in the batch that the training view shows
LONGEST_ROW = 24
READABLE_SHARE = 0.7  # of the sample text, which a model must know for that batch to come from it


def bins_for(card: Card, kind: str) -> Bins:
    """The bins of a model's alphabet."""
    counts = card.counts.letters + card.held_out.letters
    return _bins(kind, card.alphabet.characters, counts.tobytes())


@lru_cache(maxsize=4)
def _bins(kind: str, characters: str, counts: bytes) -> Bins:
    """Make bins, with a cache. Training sends a card with each set of weights, and a large alphabet is slow to sort."""
    return KINDS[kind](characters, np.frombuffer(counts))


def _transformer_of(model: Model, options: Options) -> Transformer:
    return model.checkpoint().transformer.without_heads(options.heads_off)


def can_read(alphabet: Alphabet, text: str) -> bool:
    """Whether an alphabet has most of a text's letters, in some form."""
    letters = "".join(filter(str.isalnum, text)) or text.strip()
    return 2 * len(alphabet.nearest(letters)) >= len(letters)


class Writer:
    """Turns a model's odds into drops. It keeps no text: each drop follows from a place, so any can be returned to."""

    endless = True  # it writes on and on, rather than working on one line
    example = ""  # a prompt to work on until someone types one
    hint = "Type anywhere. It carries on when you stop."
    has_gpt = True  # something sets the mode `gpt`
    has_words = True  # it can be asked about any text, as bins of words need
    word_beam = 32  # the width of the search for those words
    keeps_own_cache = False  # the model does, so a search needs no tree of keys and values
    slow = False  # there is something to read about each drop
    picture_length = 60  # characters that are written before a view's picture is taken
    choice_among = 4.0  # good lines that are written for each suggestion,
    most_tries = 64  # unless it takes more than so many lines for each
    beams: tuple[int, ...] = 32, 96  # the least widths of the search for next words, each tried if the last fell short

    def __init__(self, model: Model, options: Options, bins: Bins | None = None) -> None:
        self.model = model
        self.card = model.card
        self.options = options
        self.bins = bins or bins_for(model.card, options.bins)
        self.scales = scales_of(self.bins.characters, options.ban, dict(options.scales))
        self.predictor = Predictor(cache(partial(_transformer_of, model, options)), self.card.alphabet)
        self.mode_inputs = ModeInputs(self.card, self.bins, options.bias, self.predictor)
        self.card.config.require_heads(options.heads_off)

    def with_options(self, **changes: Unpack[WritingKeywords]) -> Self:
        """A writer of the same model and bins."""
        return type(self)(self.model, replace(self.options, **changes), self.bins)

    # How the task is shown

    @classmethod
    def sample_prompt(cls, text: str) -> str:
        """A prompt that sets it to work on an excerpt of the kind of text that it learned."""
        return ""

    @classmethod
    def first_prompt(cls, written: str) -> str:
        """The prompt with which it takes over from another task's model. `written` is the end of a GPT's text."""
        return cls.example

    @staticmethod
    def heading(place: Place) -> str:
        """What the odds at a place follow from."""
        seen = place.seen
        recalls = MODES[place.mode].recalls
        if not recalls:
            return "whatever came before"
        if seen == "\n":
            return "at the start"
        recent = seen[1:][-recalls:] if recalls > 1 else sign(seen[-1])
        if len(seen) > recalls + 1 and " " in recent[:-4]:  # begin with a whole word
            recent = recent.partition(" ")[2]
        return f"after “{recent}”"

    def one_line(self, drops: Sequence[Drop]) -> str:
        """Its work as a sample, in a line of progress."""
        text = self.text_of(drops)
        return text.strip().replace("\n", ", ") if self.card.lines else " ".join(text.split())

    def annotated(self, drop: Drop) -> Drop:
        """The drop, with whatever only the window shows of it."""
        return drop

    def example_batch(self, place: Place, number: int) -> tuple[str, ...]:
        """Rows for the training view: from the sample text, or if the model can't read that, from its own."""
        sample = model_store.SAMPLE.read_text(encoding="utf-8")
        text = self.card.alphabet.known(sample)
        if len(text) <= READABLE_SHARE * len(sample):
            text = self.card.alphabet.known(place.seen)
        length = min(LONGEST_ROW, self.card.config.context, len(text) - 1) + 1  # with the last one's target
        if length <= 1:
            return ()
        chance = random.Random(number)
        starts = [chance.randrange(len(text) - length + 1) for _ in range(BATCH_ROWS)]
        return tuple(text[start : start + length] for start in starts)

    # What it is given

    @cached_property
    def words(self) -> str:
        return self.readable(self.options.words)

    def readable(self, text: str) -> str:
        """A text as the model reads it, character for character."""
        alphabet = self.card.alphabet
        return alphabet.nearest(text, otherwise=" " if " " in alphabet.token_of else "\n")

    def require_readable_words(self) -> None:
        if not can_read(self.card.alphabet, self.options.words):
            raise Mistake("This model doesn't know the letters of that text. Train one on it first: galton train FILE")

    @property
    def given(self) -> str:
        """All that the user has given it to read."""
        return tidy(self.options.prompt) + self.options.words

    @property
    def notice(self) -> str:
        """A sentence about the characters of the prompt or the words that the model doesn't know, if there are any."""
        return self.card.alphabet.notice(self.given)

    # Places

    def start(self, passage: int = 0) -> Place:
        """The first place of a passage, whose only context is the prompt."""
        prompt = self.card.alphabet.nearest(tidy(self.options.prompt))
        return Place(self.options.mode, self.options.seed, passage, prompt, self.card.in_view("\n" + prompt))

    def continuing(self, text: str, passage: int = 0) -> Place:
        """The place at the end of `text`, however long that is."""
        seen = self.card.alphabet.nearest(self.card.in_view("\n" + text)) or "\n"
        return Place(self.options.mode, self.options.seed, passage, "", seen)

    def after(self, place: Place, character: str) -> Place:
        """The next place. In a list, a newline ends the item, and the next starts afresh from the prompt."""
        text = "\n" + place.prompt if self.card.lines and character == "\n" else place.seen + character
        return place.onward(self.card.in_view(text))

    def following(self, drop: Drop) -> Place:
        return drop.place_after or self.after(drop.place, self.bins.characters[drop.token])

    def ways_on(self, place: Place, token: int) -> list[tuple[float, Place]]:
        """The places that can follow a ball that writes `token`, each with its chance. A GPT has only one."""
        return [(1.0, self.after(place, self.bins.characters[token]))]

    def over(self, place: Place) -> bool:
        """Whether there is nothing left to write."""
        return False

    def in_view(self, place: Place) -> tuple[str, int]:
        """What the model reads at a place, and the character in it whose vector makes the prediction."""
        return place.seen, -1

    def line(self, place: Place) -> str:
        """The work so far, as a person would read it."""
        return place.seen

    def text_of(self, drops: Sequence[Drop]) -> str:
        return "".join(drop.character for drop in drops)

    # Judging what was written

    def merit(self, drops: Sequence[Drop]) -> float:
        """How good a line is likely to be: the mean log of the model's chances for its characters."""
        return float(np.log([max(drop.model_probs[drop.token], LEAST_CHANCE) for drop in drops]).mean())

    def log_chances(self, before: str, texts: Sequence[str]) -> Floats:
        """The log of the model's chance of writing each text after `before`."""
        alphabet = self.card.alphabet
        totals = []
        for text in map(self.readable, texts):
            places = list(accumulate(text[:-1], self.after, initial=self.continuing(before)))
            chances = self._predict(places)[range(len(text)), [alphabet.token_of[character] for character in text]]
            totals.append(np.log(chances.clip(LEAST_CHANCE)).sum())
        return np.array(totals)

    def can_spell(self, words: Sequence[str]) -> list[bool]:
        """For words that aren't in the model's text, whether each is a real one all the same."""
        return [bool(is_known) for is_known in english_words().has_words(words)]

    # Drops

    def drops(self, place: Place) -> Iterator[Drop]:
        """The drops that follow from `place`: first those of the user's own words, if any, and then free ones."""
        alphabet = self.card.alphabet
        count = 4  # the words are known in advance, so they are read in ever larger batches
        while words := self.words[place.position : place.position + count]:
            *places, place = accumulate(words, self.after, initial=place)
            tokens = [alphabet.token_of[character] for character in alphabet.nearest(words)]
            for drop in self._write(places, forced=tokens):
                yield replace(drop, character=self.options.words[drop.place.position])
            count = min(2 * count, MOST_AT_ONCE)
        for (drop,) in self.batched([place]):
            yield drop

    def batched(self, places: Sequence[Place]) -> Iterator[list[Drop]]:
        """Write several texts of one mode at once, a drop of each at a time. That costs little more than one."""
        while True:
            drops = self._write(places)
            yield drops
            places = list(map(self.following, drops))

    def next_to_write(self, places: Sequence[Place]) -> list[int]:
        """Which of some texts that are written side by side should go on now, by their numbers in `places`."""
        return list(range(len(places)))

    def again(self, drop: Drop, attempt: int) -> Drop:
        """Drop a ball again, under this writer's options. It gets new coins only if `attempt` is a new number."""
        kept = drop.forced and attempt == drop.place.attempt
        fresh = self._refall(drop, drop.place._replace(attempt=attempt), [drop.token] if kept else None)
        return replace(fresh, character=drop.character) if kept else fresh

    def with_odds(self, drop: Drop, probs: Floats) -> Drop:
        """Drop a ball again with the same coins, through pegs that are set to other probabilities."""
        return self._fall([drop.place], drop.model_probs[None], probs=probs[None])[0]

    def forced(self, drop: Drop, token: int) -> Drop:
        """Drop a ball again, as one that is known to write `token`."""
        return self._refall(drop, drop.place, [token])

    def probs_at(self, places: Sequence[Place]) -> Floats:
        """The board's probability for each token, with no ball dropped."""
        return self.sampling_probs(self._predict(places), places[0].mode)

    def sampling_probs(self, model_probs: Floats, mode: str = "gpt") -> Floats:
        """A mode's probabilities after the temperature, the cuts and the bans."""
        options = self.options
        if MODES[mode].tempered:
            return apply_sampling(model_probs, options.temperature, options.top_k, options.top_p, self.scales)
        return model_probs if self.scales is None else apply_sampling(model_probs, 1, 0, 1, self.scales)

    def _predict(self, places: Sequence[Place]) -> Floats:
        """The mode's probability for each token, with a row for each place."""
        return MODES[places[0].mode].predict(self.mode_inputs, [place.seen for place in places])

    def _write(self, places: Sequence[Place], forced: list[int] | None = None) -> list[Drop]:
        return self._fall(places, self._predict(places), forced)

    def _refall(self, drop: Drop, place: Place, forced: list[int] | None) -> Drop:
        """Let a ball fall again, without asking the model."""
        # The bell's bias may have moved, so the modes that ignore the text are asked again.
        probs = drop.model_probs[None] if MODES[place.mode].tempered else self._predict([place])
        (fresh,) = self._fall([place], probs, forced)
        return replace(fresh, source_attention=drop.source_attention, left_only_probs=drop.left_only_probs)

    def _fall(
        self, places: Sequence[Place], model_probs: Floats, forced: list[int] | None = None, probs: Floats | None = None
    ) -> list[Drop]:
        """Set the pegs for each place, and let a ball fall through them.

        If the balls are `forced` to write certain tokens, only their paths are left to chance.
        """
        bins = self.bins
        if probs is None:
            probs = self.sampling_probs(model_probs, places[0].mode)  # (places, tokens)
        odds = bins.gather(probs)  # (places, bins)
        right = aimed(len(bins))[bins.of[forced]] if forced else solve(odds).right  # (places, pegs)
        flips = coins(places, len(bins))  # one coin to pick within the bin, then one for each row of pegs
        first_bin = lattice(len(bins)).pegs  # the bins are numbered on from the pegs
        drops = []
        for row, path in enumerate(walk_each(right, flips[:, 1:])):
            sharing_the_bin = bins.groups[path[-1] - first_bin]
            token = forced[row] if forced else pick(sharing_the_bin, probs[row], flips.item(row, 0))
            drop = Drop(
                place=places[row],
                model_probs=model_probs[row],
                sampling_probs=probs[row],
                odds=odds[row],
                path=path,
                token=token,
                character=bins.characters[token],
                forced=bool(forced),
            )
            drops.append(drop)
        return drops


def pick(group: Sequence[int], probs: Floats, coin: float) -> int:
    """Draw exactly among some entries of `probs`, such as the characters that share a bin."""
    so_far = list(accumulate(map(probs.item, group)))
    return group[bisect_right(so_far, coin * so_far[-1], hi=len(group) - 1)]
