"""From a model's probabilities for tokens to its probabilities for the next character.

The next character either lengthens the pending token, or that token is finished and the character starts another.
Each possibility is a `Branch`, and a character's probability is the sum over the branches.
"""

import math
from collections import OrderedDict, defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate, batched, chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from galton_model.network.ops import Floats32
from galton_model.prefix import shared_length
from galton_model.text.counts import Floats
from galton_model.tokens.context import OTHER, Branch, Piece, TokenContext
from galton_model.tokens.network import Network
from galton_model.tokens.steering import Steering
from galton_model.tokens.vocabulary import Vocabulary, character_size

LONGEST_CONTEXT = 384  # tokens, however many the model could read: each pass attends to all of them
SPARE_POSITIONS = 5  # for the start token, the pieces of one character, and a guess
CONTEXTS_AT_ONCE = 64
REMEMBERED = 400  # distributions over the vocabulary
GUESSES = 7  # tokens that are read ahead of need in a pass
FEWEST_GUESSES = 2  # for each context
LEAST_GUESS = 0.03  # the chance of needing one
NEGLIGIBLE = 1e-7  # a share of the probability that is lost in the rounding of a float32
SCORED_AT_ONCE = 8  # texts
LONGEST_TOKEN = 128  # characters from the end of a given text, within which its last token may start
LONGEST_CHARACTER = 4  # bytes, and so tokens
LOWEST_LOGIT = -80.0  # below the highest. In float32, a lower one would make a given token impossible

type Tokens = tuple[int, ...]


class _Next(NamedTuple):
    """The chance of every token coming next, and last that of the end of the text."""

    own: Floats32  # as the model gives them
    steered: Floats32  # as it writes. Only a fine-tuned model's differ


class _Reading(NamedTuple):
    """One way to divide a context's text."""

    added: Tokens
    pending: bytes


class _Plan(NamedTuple):
    """What must be weighed to find the next character after a context."""

    context: TokenContext
    readings: list[_Reading]
    dropped: int  # tokens, from the front
    shared: int  # tokens, up to which all the readings agree

    def prefixes(self) -> list[Tokens]:
        """The sequences whose next token must be known, to weigh the readings and to go on from each."""
        prefixes = []
        for reading in self.readings:
            tokens = self.context.tokens + reading.added
            ends = range(min(self.shared, len(tokens)), len(tokens) + 1)
            prefixes += [tokens[self.dropped : end] for end in ends]
        return prefixes


class CharacterOdds:
    """Asks a network about tokens, and answers about characters. Not for two threads."""

    def __init__(self, vocabulary: Vocabulary, network: Network, steering: Steering | None = None) -> None:
        self.vocabulary = vocabulary
        self._network = network
        self._steering = steering
        self._limit = min(LONGEST_CONTEXT, network.context - SPARE_POSITIONS)
        self._ids = vocabulary.ids.tolist()
        self._remembered: OrderedDict[Tokens, _Next] = OrderedDict()

    def branches(self, contexts: Sequence[TokenContext], steered: bool = True) -> list[tuple[Branch, ...]]:
        """For each context, every way in which the next character can come about.

        Words that a person gives are read without steering, which would make their own text seem impossible.
        """
        steered = steered and self._steering is not None
        found = []
        for first in range(0, len(contexts), CONTEXTS_AT_ONCE):
            group = contexts[first : first + CONTEXTS_AT_ONCE]
            plans = [self._plan(context) for context in group]
            if steered:
                plans = [self._without_cut_token(plan) for plan in plans]
            needed = [prefix for plan in plans for prefix in plan.prefixes()]
            count = max(0 if steered else FEWEST_GUESSES, GUESSES // len(group))
            guesses = chain.from_iterable(self._guesses(context, count) for context in group)
            probs = self._token_probs(needed, guesses)
            found += [self._branches(plan, probs, steered) for plan in plans]
        return found

    def has_odds_for(self, contexts: Sequence[TokenContext]) -> list[bool]:
        """For each context, whether its branches follow from what is remembered."""
        plans = map(self._plan, contexts)
        if self._steering:
            plans = map(self._without_cut_token, plans)
        return [all(prefix in self._remembered for prefix in plan.prefixes()) for plan in plans]

    def pieces(self, tokens: Tokens, pending: bytes) -> list[Piece]:
        """How an `OTHER` character can begin in a token that starts with `pending`; or if it has begun, go on."""
        vocabulary = self.vocabulary
        span = vocabulary.starting_with(pending)
        probs = self._token_probs([tokens])[tokens].steered
        owed = 0 if pending else vocabulary.owed(tokens)
        other = vocabulary.next_characters(pending) == vocabulary.alphabet.token_of[OTHER]
        sums: dict[tuple[bytes, int | None], float] = defaultdict(float)
        for token in (span.start + np.flatnonzero(other & vocabulary.fitting(tokens)[span])).tolist():
            rest = vocabulary.spellings[token][len(pending) :]
            size = owed or character_size(rest[0])
            ends_early = len(rest) < size
            sums[rest[:size], token if ends_early else None] += probs.item(token)
        return [Piece(spelling, probability, token) for (spelling, token), probability in sums.items()]

    def likeliest(self, tokens: Tokens, count: int) -> list[tuple[str, float]]:
        """The likeliest tokens to follow, with their probabilities."""
        probs = self._token_probs([tokens])[tokens].steered[:-1]  # without the end of the text
        spellings = self.vocabulary.spellings
        return [(spellings[token].decode(errors="replace"), probs.item(token)) for token in np.argsort(-probs)[:count]]

    def log_chances(self, before: str, texts: Sequence[str]) -> Floats:
        """The log of the model's own chance for each text after `before`, with both divided into the usual tokens."""
        lead = self.vocabulary.encode(before.encode())[-self._limit // 2 :]
        totals = []
        endings = [self.vocabulary.encode(text.encode())[: self._limit // 2] for text in texts]
        for group in batched(endings, SCORED_AT_ONCE, strict=False):
            probs = self._token_probs([lead + tokens[:at] for tokens in group for at in range(len(tokens))])
            for tokens in group:
                totals.append(sum(math.log(probs[lead + tokens[:at]].own[token]) for at, token in enumerate(tokens)))
        return np.array(totals)

    def token_counts(self, texts: Sequence[str]) -> list[int]:
        return [len(self.vocabulary.encode(text.encode())) for text in texts]

    def _without_cut_token(self, plan: _Plan) -> _Plan:
        """Spare the pass for the pending token being finished, if steering has cut it. Most need none, then."""
        context = plan.context
        known = self._remembered.get(context.tokens[plan.dropped :])
        if context.given or len(plan.readings) == 1 or known is None:
            return plan
        probs = known.steered[self.vocabulary.starting_with(context.pending)]
        return plan._replace(readings=plan.readings[:1]) if probs[0] < NEGLIGIBLE * probs.sum() else plan

    def _plan(self, context: TokenContext) -> _Plan:
        """Find a context's readings, and how much of it fits.

        Each time the tokens overflow, the older half is dropped, so that the KV cache is refilled only rarely.
        """
        readings = self._readings(context)
        longest = len(context.tokens) + max(len(reading.added) for reading in readings)
        half = self._limit // 2
        dropped = max(0, math.ceil((longest - self._limit) / half) * half)
        shared = len(context.tokens) + shared_length([reading.added for reading in readings])
        return _Plan(context, readings, dropped, max(shared, dropped))

    def _readings(self, context: TokenContext) -> list[_Reading]:
        """The ways in which a context's text may divide into finished tokens and the start of another.

        Given text may end inside a token. That can start anywhere, and what precedes it is encoded as usual.
        """
        vocabulary = self.vocabulary
        pending = context.pending
        if not context.given:
            readings = [_Reading((), pending)]
            if pending in vocabulary.token_of:
                readings.append(_Reading((vocabulary.token_of[pending],), b""))
            return readings
        text = pending + context.given.encode()
        usual = vocabulary.encode(text)
        tail_sizes = accumulate(len(character.encode()) for character in reversed(context.given[-LONGEST_TOKEN:]))
        cuts = {0} | {len(text) - size for size in tail_sizes}
        readings = [
            _Reading(vocabulary.encode(text[:cut]), text[cut:])
            for cut in sorted(cuts)
            if vocabulary.can_grow(text[cut:])
        ]
        # A token can also start inside a character, where the tokenizer can't be asked to cut.
        for cut in range(len(usual))[-LONGEST_CHARACTER:]:
            readings.append(_Reading(usual[:cut], vocabulary.spell(usual[cut:])))
        unfinished = [reading for reading in dict.fromkeys(readings) if vocabulary.can_grow(reading.pending)]
        return [_Reading(usual, b""), *unfinished]

    def _branches(self, plan: _Plan, probs: dict[Tokens, _Next], steered: bool) -> tuple[Branch, ...]:
        """Weigh each reading by the chance of its tokens, and share that among the characters that could follow."""
        context, readings, dropped, shared = plan
        vocabulary = self.vocabulary
        size = len(vocabulary.alphabet)
        branches = []
        rows = []  # for each branch, the chance of each character
        log_weights = []
        for added, pending in readings:
            tokens = context.tokens + added
            span = vocabulary.starting_with(pending)
            earlier = [probs[tokens[dropped:at]] for at in range(shared, len(tokens))]
            was_steered = steered and not context.given
            chances = [
                (each.steered if was_steered else each.own).item(token)
                for each, token in zip(earlier, tokens[shared:], strict=True)
            ]
            log_weight = np.log(np.maximum(chances, 1e-300)).sum()
            own, bent = probs[tokens[dropped:]]
            following = bent if steered else own
            if steered and context.given and pending:  # steering has a say only in how the given start goes on
                longer = slice(span.start + (pending in vocabulary.token_of), span.stop)
                log_weight += math.log((own[longer].sum().item() + 1e-300) / (bent[longer].sum().item() + 1e-300))
            starts = self._starts(context, added, pending)
            row = np.bincount(vocabulary.next_characters(pending), following[span], size)
            ways = [(row[:size], False)]
            if not pending:
                ending = np.zeros(size)
                ending[vocabulary.alphabet.token_of["\n"]] = following[-1]
                ways.append((ending, True))
            for row, ends_text in ways:
                branches.append(Branch(added, dropped, pending, following, starts, ends_text))
                rows.append(row)
                log_weights.append(log_weight)
        weights = np.exp(np.array(log_weights) - max(log_weights))
        joint = np.array(rows) * weights[:, None]
        joint = (joint / joint.sum()).astype(np.float32)
        return tuple(branch._replace(probs=row) for branch, row in zip(branches, joint, strict=True) if row.any())

    def _starts(self, context: TokenContext, added: Tokens, pending: bytes) -> tuple[int, ...]:
        """Where tokens start in the given text, in characters from its end. One inside a character is left out."""
        sizes = accumulate((len(character.encode()) for character in reversed(context.given)), initial=0)
        characters_in = {size: count for count, size in enumerate(sizes)}
        lengths = (len(self.vocabulary.spellings[token]) for token in reversed(added))
        from_end = accumulate(lengths, initial=len(pending))
        return tuple(sorted(-characters_in[size] for size in from_end if size in characters_in))

    def _guesses(self, context: TokenContext, count: int) -> list[Tokens]:
        """The sequences that are likely to be needed next.

        Most beginnings of a token are tokens too, and each needs a pass once it is pending. A pass of a few rows costs
        little more than a pass of one, so the likeliest are read along with the present one.
        """
        known = self._remembered.get(context.tokens)
        if context.given or known is None or not count:
            return []
        probs = known.steered
        span = self.vocabulary.starting_with(context.pending)
        before = np.append(0, probs[span].cumsum(dtype=np.float64))
        through = before[self.vocabulary.stops[span] - span.start] - before[:-1]  # a token, and all that start with it
        is_likely = through > LEAST_GUESS * before[-1]
        if self._steering:
            is_likely &= probs[span] > NEGLIGIBLE * through
        likely = np.flatnonzero(is_likely)
        likeliest = likely[np.argsort(-through[likely])][: count + 1]
        return [(*context.tokens, span.start + token) for token in likeliest.tolist()]

    def _token_probs(self, needed: Sequence[Tokens], guesses: Iterable[Tokens] = ()) -> dict[Tokens, _Next]:
        """What may follow each sequence."""
        remembered = self._remembered
        network = self._network
        if any(tokens not in remembered for tokens in needed):
            missing = [tokens for tokens in dict.fromkeys([*needed, *guesses]) if tokens not in remembered]
            sequences = [[network.start_id] + [self._ids[token] for token in tokens] for tokens in missing]
            for tokens, logits in zip(missing, network.logits(sequences), strict=True):
                remembered[tokens] = self._next(tokens, logits)
        found = {tokens: remembered[tokens] for tokens in needed}
        for tokens in found:
            remembered.move_to_end(tokens)
        while len(remembered) > REMEMBERED:
            remembered.popitem(last=False)
        return found

    def _next(self, tokens: Tokens, logits: Floats32) -> _Next:
        """Make the logits after `tokens` into probabilities, over only the tokens that keep the text valid UTF-8."""
        end_logit = np.logaddexp.reduce(logits[self._network.end_ids])
        logits = np.append(logits[self.vocabulary.ids], end_logit)
        can_end = bool(self._network.end_ids) and not self.vocabulary.owed(tokens)
        allowed = np.append(self.vocabulary.fitting(tokens), can_end)
        logits[~allowed] = -np.inf
        own = _softmax(logits, allowed)
        return _Next(own, _softmax(self._steering(tokens, logits), allowed) if self._steering else own)


def _softmax(logits: Floats32, allowed: NDArray[np.bool]) -> Floats32:
    weights = np.exp((logits - logits.max()).clip(LOWEST_LOGIT, 0))
    weights[~allowed] = 0
    probs: Floats32 = weights / weights.sum()
    return probs
