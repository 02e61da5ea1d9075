"""The writer for a token model. Its places also say where the tokens so far end."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np

from galton.board.pegs import Floats
from galton.writing.drop import Drop, Place, coins
from galton.writing.sampling import apply_sampling, is_banned
from galton.writing.writer import Writer, pick
from galton_model.text.cleaning import NOT_TEXT, tidy
from galton_model.tokens.context import OTHER, Branch, Piece, TokenContext
from galton_model.tokens.model import Pretrained, TokenModel, summed
from galton_model.tokens.tuned import Tuned

LONGEST_CHARACTER = 4  # bytes, and so pieces
MOST_PIECES = 2  # tokens, in a word that is taken to be a real one


class TokenWriter(Writer):
    """Gives the pegs each character's probability, summed over the ways in which tokens can spell it.

    Once the ball has landed, one more coin draws which way it was, by Bayes' rule. So at a temperature of 1 the text
    is distributed as if the model had sampled whole tokens.
    """

    model: Pretrained | Tuned
    hint = "Type anywhere. Each tile is one of its tokens."
    choice_among = 1.5
    most_tries = 8
    beams = (8,)
    word_beam = 14
    keeps_own_cache = True
    _latest_branches: Mapping[TokenContext, tuple[Branch, ...]] = frozendict()  # so that a search needn't ask twice

    @cached_property
    def words(self) -> str:
        return self.options.words

    def start(self, passage: int = 0) -> Place:
        prompt = tidy(self.options.prompt)
        return self.continuing(prompt, passage)._replace(prompt=prompt)

    def continuing(self, text: str, passage: int = 0) -> Place:
        context = self.model.context_of(text)
        seen = self.card.in_view("\n" + text)
        return Place(self.options.mode, self.options.seed, passage, "", seen, context=context)

    def after(self, place: Place, character: str) -> Place:
        """The place after a character that the model didn't write."""
        if self.card.lines and character == "\n":
            return super().after(place, character)._replace(context=self.model.context_of(place.prompt))
        given = place.context.given + character
        recent = self.card.in_view(given)
        context = place.context._replace(given=given) if recent == given else TokenContext(given=recent)
        return super().after(place, character)._replace(context=context)

    def following(self, drop: Drop) -> Place:
        if drop.place_after:
            return drop.place_after
        place = self.after(drop.place, drop.character)
        ends_item = self.card.lines and drop.character == "\n"
        return place if drop.context_after is None or ends_item else place._replace(context=drop.context_after)

    def ways_on(self, place: Place, token: int) -> list[tuple[float, Place]]:
        if place.mode != "gpt":
            return super().ways_on(place, token)
        branches = self._latest_branches.get(place.context) or self._branches([place])[0]
        character = self.bins.characters[token]
        onward = self.after(place, character)
        total = sum(branch.probs.item(token) for branch in branches)
        if not total or (self.card.lines and character == "\n"):
            return [(1.0, onward)]
        return [
            (branch.probs.item(token) / total, onward._replace(context=branch.after(place.context, character)))
            for branch in branches
            if branch.probs[token]
        ]

    def with_odds(self, drop: Drop, probs: Floats) -> Drop:
        fresh = super().with_odds(drop, probs)
        return self._with_tokens(fresh, drop.branches) if drop.branches else fresh

    def next_to_write(self, places: Sequence[Place]) -> list[int]:
        """A text that needs a pass through the model waits until they all do, so that they share one."""
        is_ready = self.model.has_odds_for([place.context for place in places])
        return np.flatnonzero(is_ready).tolist() or super().next_to_write(places)

    def log_chances(self, before: str, texts: Sequence[str]) -> Floats:
        return self.model.log_chances(before, list(texts))

    def can_spell(self, words: Sequence[str]) -> list[bool]:
        """A tokenizer has most real words whole or in two pieces, and spells a made-up one in more."""
        counts = self.model.token_counts([f" {word}" for word in words]) if words else []
        return [
            is_listed or count <= MOST_PIECES for is_listed, count in zip(super().can_spell(words), counts, strict=True)
        ]

    def probs_at(self, places: Sequence[Place]) -> Floats:
        """The board's probabilities without `OTHER`, which is no character to search on from."""
        probs = super().probs_at(places)
        probs[:, self.card.alphabet.token_of[OTHER]] = 0
        return probs

    def _predict(self, places: Sequence[Place]) -> Floats:
        if places[0].mode == "gpt":
            found = self._branches(places)
            self._latest_branches = {place.context: each for place, each in zip(places, found, strict=True)}
            return np.array([summed(branches) for branches in found])
        nearest = self.card.alphabet.nearest
        return super()._predict([place._replace(seen=nearest(place.seen[-1])) for place in places])

    def _write(self, places: Sequence[Place], forced: list[int] | None = None) -> list[Drop]:
        if places[0].mode != "gpt":
            return super()._write(places, forced)
        each_branches = self._branches(places, steered=not forced)
        probs = np.array([summed(branches) for branches in each_branches])
        drops = self._fall(places, probs, forced)
        return [self._with_tokens(drop, branches) for drop, branches in zip(drops, each_branches, strict=True)]

    def _refall(self, drop: Drop, place: Place, forced: list[int] | None) -> Drop:
        if drop.branches and not forced and self._all_banned(drop.branches):
            return self._write([place])[0]
        fresh = super()._refall(drop, place, forced)
        return self._with_tokens(fresh, drop.branches) if drop.branches else fresh

    def _branches(self, places: Sequence[Place], *, steered: bool = True) -> list[tuple[Branch, ...]]:
        """The ways in which tokens can go on from each place.

        A ban can leave the pending token no way to go on, as banning e does " littl". It is then read afresh.
        """
        found = self.model.branches([place.context for place in places], steered=steered)
        return [
            self.model.branches([_reopened(place.context)])[0] if self._all_banned(branches) else branches
            for place, branches in zip(places, found, strict=True)
        ]

    def _all_banned(self, branches: tuple[Branch, ...]) -> bool:
        return self.scales is not None and not summed(branches) @ self.scales

    def _with_tokens(self, drop: Drop, branches: tuple[Branch, ...]) -> Drop:
        """Draw the branch by which its character came. A given character's is only for show, so it is the likeliest."""
        used = len(self.bins)  # coins, by the fall itself
        coin, *spelling_coins = coins([drop.place], used + 1 + LONGEST_CHARACTER)[0, used:]
        weights = np.array([branch.probs[drop.token] for branch in branches], np.float64)
        drawn = int(weights.argmax()) if drop.forced else pick(range(len(branches)), weights, coin)
        branch = branches[drawn]
        drop = replace(drop, branches=branches, token_starts=branch.starts)
        if drop.forced or not weights.any():  # or bans have left only characters that no token can spell here
            return drop
        if drop.character == OTHER:
            character, context = self._spell(branch.tokens(drop.place.context), branch.pending, spelling_coins)
            return replace(drop, character=character, context_after=context)
        return replace(drop, context_after=branch.after(drop.place.context, drop.character))

    def _spell(self, tokens: tuple[int, ...], pending: bytes, flips: list[float]) -> tuple[str, TokenContext]:
        """Draw which character `OTHER` is, one token's share of its bytes at a time."""
        options = self.options
        spelling = b""
        for coin in flips:
            pieces = _pieces(self.model, tokens, pending)
            allowed = [self._allows((spelling + piece.spelling).decode(errors="ignore")) for piece in pieces]
            if not any(allowed):
                break
            probs = np.array([piece.probability for piece in pieces])
            scales = np.array(allowed, np.float64)
            probs = apply_sampling(probs, options.temperature, options.top_k, options.top_p, scales)
            piece = pieces[pick(range(len(pieces)), probs, coin)]
            spelling += piece.spelling
            if piece.token is None:
                return spelling.decode(errors="replace")[0], TokenContext(tokens, pending + piece.spelling)
            tokens = (*tokens, piece.token)
            pending = b""
        return "\ufffd", TokenContext()

    def _allows(self, character: str) -> bool:
        """Whether a character may be written. An unfinished one is empty, and may."""
        banned = character and (is_banned(character, self.options.ban) or (character, 0) in self.options.scales)
        return not (banned or NOT_TEXT.match(character))


class TunedWriter(TokenWriter):
    """The writer for a fine-tuned model. Its page is someone's writing, so it doesn't show the tokens."""

    hint = Writer.hint

    def annotated(self, drop: Drop) -> Drop:
        return replace(drop, token_starts=())


def _reopened(context: TokenContext) -> TokenContext:
    """The context with its pending token's whole characters as given text, which other tokens can spell."""
    text = context.pending.decode(errors="ignore")
    return TokenContext(context.tokens, context.pending.removesuffix(text.encode()), text + context.given)


@lru_cache(maxsize=16)
def _pieces(model: TokenModel, tokens: tuple[int, ...], pending: bytes) -> list[Piece]:
    """Ask the model, with a cache. A slider solves the waiting ball again in every frame, which mustn't wait."""
    return model.pieces(tokens, pending)
