"""From a model's probabilities for tokens to its probabilities for the next character.

The next character either lengthens the pending token, or that token is finished and the character starts another.
Each possibility is a `Branch`, and a character's probability is the sum over the branches.
"""

from collections import OrderedDict, defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np

from galton_model.network.ops import Floats32
from galton_model.prefix import shared_length
from galton_model.tokens.context import OTHER, Branch, Piece, TokenContext
from galton_model.tokens.network import Network
from galton_model.tokens.vocabulary import Vocabulary, character_size

LONGEST_CONTEXT = 384  # tokens, however many the model could read: each pass attends to all of them
SPARE_POSITIONS = 5  # for the start token, the pieces of one character, and a guess
CONTEXTS_AT_ONCE = 32
REMEMBERED = 400  # distributions over the vocabulary
GUESSES, LEAST_GUESS = 7, 0.03  # tokens that are read ahead of need in a pass, and the least chance of needing one
LOWEST_LOGIT = -80.0  # below the highest. In float32, a lower one would make a given token impossible

Tokens = tuple[int, ...]


class _Reading(NamedTuple):
    """One way to divide a context's text."""

    added: Tokens
    pending: bytes


class CharacterOdds:
    """Not for two threads."""

    def __init__(self, vocabulary: Vocabulary, network: Network) -> None:
        self.vocabulary, self._network = vocabulary, network
        self._limit = min(LONGEST_CONTEXT, network.context - SPARE_POSITIONS)
        self._ids = vocabulary.ids.tolist()
        self._remembered: OrderedDict[Tokens, Floats32] = OrderedDict()

    def branches(self, contexts: Sequence[TokenContext]) -> list[tuple[Branch, ...]]:
        found = []
        for first in range(0, len(contexts), CONTEXTS_AT_ONCE):
            group = contexts[first : first + CONTEXTS_AT_ONCE]
            plans = [(context, *self._plan(context)) for context in group]
            needed = [*chain.from_iterable(_prefixes(*plan) for plan in plans)]
            guesses = chain.from_iterable(self._guesses(context, max(2, GUESSES // len(group))) for context in group)
            probs = self._token_probs(needed, guesses)
            found += [self._branches(*plan, probs) for plan in plans]
        return found

    def pieces(self, tokens: Tokens, pending: bytes) -> list[Piece]:
        """How an `OTHER` character can begin in a token that starts with `pending`; or if it has begun, go on."""
        vocabulary, span = self.vocabulary, self.vocabulary.starting_with(pending)
        probs, owed = self._token_probs([tokens])[tokens], 0 if pending else vocabulary.owed(tokens)
        other = vocabulary.next_characters(pending) == vocabulary.alphabet.token_of[OTHER]
        sums: dict[tuple[bytes, int | None], float] = defaultdict(float)
        for token in (span.start + np.flatnonzero(other & vocabulary.fitting(tokens)[span])).tolist():
            rest = vocabulary.spellings[token][len(pending) :]
            size = owed or character_size(rest[0])
            sums[rest[:size], token if len(rest) < size else None] += probs.item(token)
        return [Piece(spelling, probability, token) for (spelling, token), probability in sums.items()]

    def likeliest(self, tokens: Tokens, count: int) -> list[tuple[str, float]]:
        """Of the tokens that could follow, with their probabilities."""
        probs, spellings = self._token_probs([tokens])[tokens][:-1], self.vocabulary.spellings
        return [(spellings[token].decode(errors="replace"), probs.item(token)) for token in np.argsort(-probs)[:count]]

    def _plan(self, context: TokenContext) -> tuple[list[_Reading], int, int]:
        """Its readings, how many tokens are dropped, and up to which token they all agree.

        Each time the tokens overflow, the older half is dropped, so that the KV cache is refilled only rarely.
        """
        readings = self._readings(context)
        excess, half = len(context.tokens) + max(len(added) for added, _ in readings) - self._limit, self._limit // 2
        dropped = max(0, -(-excess // half) * half)
        shared = len(context.tokens) + shared_length([added for added, _ in readings])
        return readings, dropped, max(shared, dropped)

    def _readings(self, context: TokenContext) -> list[_Reading]:
        """Given text may end inside a token. That can start anywhere, and what precedes it is encoded as usual."""
        vocabulary, pending = self.vocabulary, context.pending
        if not context.given:
            finished = [_Reading((vocabulary.token_of[pending],), b"")] if pending in vocabulary.token_of else []
            return [_Reading((), pending), *finished]
        text = pending + context.given.encode()
        usual = vocabulary.encode(text)
        cuts = {len(text) - size for size in accumulate(len(c.encode()) for c in reversed(context.given[-128:]))} | {0}
        readings = [
            _Reading(vocabulary.encode(text[:cut]), text[cut:])
            for cut in sorted(cuts)
            if vocabulary.can_grow(text[cut:])
        ]
        # A token can also start inside a character, where the tokenizer can't be asked to cut.
        readings += [_Reading(usual[:cut], vocabulary.spell(usual[cut:])) for cut in range(len(usual))[-4:]]
        return [_Reading(usual, b""), *(r for r in dict.fromkeys(readings) if vocabulary.can_grow(r.pending))]

    def _branches(
        self, context: TokenContext, readings: list[_Reading], dropped: int, shared: int, probs: dict[Tokens, Floats32]
    ) -> tuple[Branch, ...]:
        vocabulary, size = self.vocabulary, len(self.vocabulary.alphabet)
        branches, rows, log_weights = [], [], []
        for added, pending in readings:
            tokens = context.tokens + added
            chances = [probs[tokens[dropped:at]].item(tokens[at]) for at in range(shared, len(tokens))]
            following, starts = probs[tokens[dropped:]], self._starts(context, added, pending)
            row = np.bincount(vocabulary.next_characters(pending), following[vocabulary.starting_with(pending)], size)
            ways = [(row[:size], False)]
            if not pending:
                ways.append((np.eye(1, size, vocabulary.alphabet.token_of["\n"])[0] * following[-1], True))
            for row, ends_text in ways:
                branches.append(Branch(added, dropped, pending, following, starts, ends_text))
                rows.append(row)
                log_weights.append(np.log(np.maximum(chances, 1e-300)).sum())
        joint = np.array(rows) * np.exp(np.array(log_weights) - max(log_weights))[:, None]
        joint = (joint / joint.sum()).astype(np.float32)
        return tuple(branch._replace(probs=row) for branch, row in zip(branches, joint, strict=True) if row.any())

    def _starts(self, context: TokenContext, added: Tokens, pending: bytes) -> tuple[int, ...]:
        """A token that starts inside a character is not among them."""
        sizes = accumulate((len(character.encode()) for character in reversed(context.given)), initial=0)
        characters_in = {size: count for count, size in enumerate(sizes)}
        lengths = (len(self.vocabulary.spellings[token]) for token in reversed(added))
        from_end = accumulate(lengths, initial=len(pending))
        return tuple(sorted(-characters_in[size] for size in from_end if size in characters_in))

    def _guesses(self, context: TokenContext, count: int) -> list[Tokens]:
        """Most beginnings of a token are tokens too, and each needs a pass once it is pending.

        A pass of a few rows costs little more than a pass of one, so the likeliest are read along with the present one.
        """
        if context.given or (probs := self._remembered.get(context.tokens)) is None:
            return []
        span = self.vocabulary.starting_with(context.pending)
        before = np.append(0, probs[span].cumsum(dtype=np.float64))
        through = before[self.vocabulary.stops[span] - span.start] - before[:-1]  # a token, and all that start with it
        likely = np.flatnonzero(through > LEAST_GUESS * before[-1])
        return [
            (*context.tokens, span.start + token)
            for token in likely[np.argsort(-through[likely])][: count + 1].tolist()
        ]

    def _token_probs(self, needed: Sequence[Tokens], guesses: Iterable[Tokens] = ()) -> dict[Tokens, Floats32]:
        """For what follows each sequence: every token of the vocabulary, and last the end of the text."""
        remembered, network = self._remembered, self._network
        if any(tokens not in remembered for tokens in needed):
            missing = [tokens for tokens in dict.fromkeys([*needed, *guesses]) if tokens not in remembered]
            logits = network.logits([[network.start_id, *map(self._ids.__getitem__, tokens)] for tokens in missing])
            remembered.update(zip(missing, map(self._softmax, missing, logits, strict=True), strict=True))
        found = {tokens: remembered[tokens] for tokens in needed}
        for tokens in found:
            remembered.move_to_end(tokens)
        while len(remembered) > REMEMBERED:
            remembered.popitem(last=False)
        return found

    def _softmax(self, tokens: Tokens, logits: Floats32) -> Floats32:
        """Over the tokens that keep the text valid UTF-8."""
        logits = np.append(logits[self.vocabulary.ids], np.logaddexp.reduce(logits[self._network.end_ids]))
        can_end = bool(self._network.end_ids) and not self.vocabulary.owed(tokens)
        allowed = np.append(self.vocabulary.fitting(tokens), can_end)
        weights = np.exp((logits - logits[allowed].max()).clip(LOWEST_LOGIT, 0)) * allowed
        probs: Floats32 = weights / weights.sum()
        return probs


def _prefixes(context: TokenContext, readings: list[_Reading], dropped: int, shared: int) -> list[Tokens]:
    """The sequences whose next token must be known, to weigh the readings and to go on from each."""
    sequences = (context.tokens + added for added, _ in readings)
    return [tokens[dropped:end] for tokens in sequences for end in range(min(shared, len(tokens)), len(tokens) + 1)]
