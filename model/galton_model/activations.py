"""What there is to see inside a model, read from its real forward pass."""

from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from galton_model.checkpoint import Checkpoint
from galton_model.network.ops import Array, Floats32, softmax
from galton_model.network.passes import Trace
from galton_model.network.transformer import Transformer, attention_scale, forward, output_rows, unembed
from galton_model.text.counts import Floats

MAPPED = 96  # tokens on the map of embeddings
NEIGHBOURS = 6
LIKELIEST = 8  # tokens whose scores are shown
STAGES = ("block_in", "attention_in", "attention_out", "middle", "mlp_in", "mlp_hidden", "mlp_out", "block_out")


@dataclass(frozen=True)
class Inspection:
    """Which moment to look at, and which part of it closely."""

    context: str
    slot: int = -1  # the token whose vector makes the prediction: the last, or a blank
    head: tuple[int, int] | None = None  # and its layer first. By default, the one that matters most here
    ablated: tuple[tuple[int, int], ...] = ()  # the heads that are switched off
    token: int | None = None  # whose embedding to show; by default the one at `slot`
    swap: bool = False  # also read the same tokens in another order


@dataclass(frozen=True, eq=False)
class Head:
    """One head's work on the whole text."""

    place: tuple[int, int]  # its layer, and its number there
    queries: Floats32  # (t, d)
    keys: Floats32
    values: Floats32
    pattern: Floats32  # (t, t): the attention weights
    output: Floats32  # (t, d)
    scale: float


@dataclass(frozen=True, eq=False)
class Embeddings:
    """The embeddings of the commonest tokens, and of the one that was asked about."""

    tokens: list[int]
    rows: Floats32
    map: Floats32  # (tokens, 2), by PCA
    chosen: int  # its index in `tokens`
    neighbours: list[tuple[int, float]]  # of the chosen one, with their cosine similarity


@dataclass(frozen=True, eq=False)
class Activations:
    """All that the views show. It is from one forward pass, except that `intact` and `swapped` take their own."""

    inspection: Inspection
    text: str  # as the transformer read it
    slot: int
    embeddings: Embeddings
    positions: Floats32  # (context, channels)
    head: Head
    patterns: Floats32  # (layers, heads, t): where each head looks from `slot`
    stream: dict[str, Floats32]  # each (layers, channels): the vector at `slot`, at each stage of each block
    residuals: Floats32  # (layers + 1, t, channels): every token's vector, before the blocks and after each
    logit_lens: Floats  # (layers + 1, vocabulary): the prediction if the blocks stopped there
    intact: Floats  # the prediction with no head switched off
    last: Floats32  # the vector that the output reads
    likeliest: list[int]
    output_rows: Floats32  # of the likeliest tokens
    biases: Floats32
    logits: Floats32
    swapped: tuple[str, Floats]  # the same tokens in another order, and the prediction for that

    @property
    def probs(self) -> Floats:
        probs: Floats = self.logit_lens[-1]
        return probs


@dataclass(frozen=True, eq=False)
class TrainingStep:
    """One step of the optimiser, on a copy of the model. `training.step.demonstrate` takes it."""

    inputs: list[str]
    targets: list[list[str]]  # empty where there is none
    before: Floats32  # the probability of each target
    after: Floats32


class _TracedPass(NamedTuple):
    text: str  # that the main stack read
    logits: Floats32  # (t, v)
    activations: dict[str, list[Floats32]]  # by name, one for each block


def inspect(model: Checkpoint, asked: Inspection) -> Activations:
    """Run the model on a text, and gather what it did on the way."""
    net = model.transformer
    text, all_logits, traced = _trace(model, asked.context, asked.ablated)
    slot = asked.slot % len(text)
    logits = all_logits[slot]
    intact = softmax(_trace(model, asked.context, ()).logits[slot] if asked.ablated else logits)
    likeliest = np.argsort(-logits, kind="stable")[:LIKELIEST].tolist()

    stream = {stage: np.stack([x[0, slot] for x in traced[stage]]) for stage in STAGES}
    vectors = net.ops.norm(np.concatenate([stream["block_in"][:1], stream["block_out"]]))  # (layers + 1, w)
    early_logits = unembed(net, vectors[None, :-1])[0]  # (layers, v)
    lens = softmax(np.vstack([early_logits, logits]))

    layer, head = asked.head or _most_needed_head(model, asked.context, slot, intact)
    token = asked.token
    if token is None:
        token = model.card.alphabet.token_of.get(text[slot], likeliest[0])  # a blank has no token of its own
    return Activations(
        inspection=asked,
        text=text,
        slot=slot,
        embeddings=_embeddings(model, token),
        positions=_position_patterns(net),
        head=Head(
            place=(layer, head),
            queries=traced["queries"][layer][head],
            keys=traced["keys"][layer][head],
            values=traced["values"][layer][head],
            pattern=traced["pattern"][layer][head],
            output=traced["head_out"][layer][head],
            scale=attention_scale(net.config),
        ),
        patterns=np.stack([pattern[:, slot] for pattern in traced["pattern"]]),
        stream=stream,
        residuals=np.concatenate([traced["block_in"][0], *traced["block_out"]]),
        logit_lens=lens,
        intact=intact,
        last=vectors[-1],
        likeliest=likeliest,
        output_rows=output_rows(net)[likeliest],
        biases=net.weights.bias[likeliest],
        logits=logits[likeliest],
        swapped=_predict_swapped(model, asked, text, slot) if asked.swap else (text, lens[-1]),
    )


def pca(vectors: Floats32) -> Floats32:
    """Each vector's place along the two directions in which they differ most."""
    centred = vectors - vectors.mean(0)
    _, eigenvectors = np.linalg.eigh(centred.T @ centred)  # weakest first
    places: Floats32 = centred @ eigenvectors[:, ::-1][:, :2]
    skew = (places**3).sum(0)
    return places * np.where(skew < 0, -1, 1).astype(np.float32)  # so that the map doesn't flip as it changes


def _position_patterns(net: Transformer) -> Array:  # (context, channels)
    if net.config.positions == "learned":
        return net.weights.positions.places
    if net.config.positions == "rotary":
        return net.cos[:, : net.config.head_width // 2]  # the second half repeats the first
    return net.sinusoids


def _most_needed_head(model: Checkpoint, context: str, slot: int, intact: Floats) -> tuple[int, int]:
    """The head without which the prediction changes most, by cross-entropy. It takes a pass for each."""

    def loss(head: tuple[int, int]) -> float:
        probs = softmax(_trace(model, context, (head,)).logits[slot])
        return float(-intact @ np.log(probs.clip(1e-30)))

    return max(product(range(model.card.config.layers), range(model.card.config.heads)), key=loss)


def _trace(model: Checkpoint, context: str, ablated: tuple[tuple[int, int], ...]) -> _TracedPass:
    text, source = model.card.task.inputs(context)
    encode = model.predictor().tokens
    net = model.transformer.without_heads(ablated)
    trace = Trace()
    logits = forward(net, encode([text]), encode([source]) if source else None, trace=trace)
    return _TracedPass(text, logits[0], trace.activations)


def _predict_swapped(model: Checkpoint, asked: Inspection, text: str, slot: int) -> tuple[str, Floats]:
    """Swap the nearest two different tokens before the one at `slot`, and give that text and its prediction."""
    index = next((index for index in range(slot - 1, 0, -1) if text[index] != text[index - 1]), 0)
    if index and "\t" not in text[index - 1 : index + 1]:
        text = text[: index - 1] + text[index] + text[index - 1] + text[index + 1 :]
    context = asked.context[: -len(text)] + text
    return text, softmax(_trace(model, context, asked.ablated).logits[slot])


def _embeddings(model: Checkpoint, chosen: int) -> Embeddings:
    table = model.transformer.weights.embedding.table
    counts = model.card.counts.letters
    commonest = np.argsort(-counts, kind="stable")[: min(MAPPED, np.count_nonzero(counts))]
    tokens = sorted({*commonest.tolist(), chosen})
    centred = table[tokens] - table[tokens].mean(0)
    directions = centred / np.linalg.norm(centred, axis=1, keepdims=True).clip(1e-9)
    cosines = directions @ directions[tokens.index(chosen)]
    nearest = [(tokens[index], float(cosines[index])) for index in np.argsort(-cosines)[1 : NEIGHBOURS + 1]]
    return Embeddings(tokens, table[tokens], pca(directions), tokens.index(chosen), nearest)
