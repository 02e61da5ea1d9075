"""What there is to see inside a model, read from its real forward pass."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from galton_model.checkpoint import Checkpoint
from galton_model.network.ops import Floats32, softmax
from galton_model.network.passes import Trace
from galton_model.network.transformer import attention_scale, forward, output_rows, unembed
from galton_model.text.counts import Floats

MAPPED, NEIGHBOURS, LIKELIEST = 96, 6, 8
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
    """Those of the commonest tokens, and of the one that was asked about."""

    tokens: list[int]
    rows: Floats32
    map: Floats32  # (tokens, 2), by PCA
    chosen: int  # its index in `tokens`
    neighbours: list[tuple[int, float]]  # of the chosen one, with their cosine similarity


@dataclass(frozen=True, eq=False)
class Activations:
    """All from one forward pass, except that `intact` and `swapped` take their own."""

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


def inspect(model: Checkpoint, asked: Inspection) -> Activations:
    net, config = model.transformer, model.card.config
    text, all_logits, traced = _traced(model, asked.context, asked.ablated)
    slot = asked.slot % len(text)
    intact = softmax(_traced(model, asked.context, ())[1][slot] if asked.ablated else all_logits[slot])
    layer, head = asked.head or _most_needed_head(model, asked.context, slot, intact)
    stream = {stage: np.stack([x[0, slot] for x in traced[stage]]) for stage in STAGES}
    vectors, logits = net.ops.norm(np.concatenate([stream["block_in"][:1], stream["block_out"]])), all_logits[slot]
    lens = softmax(np.vstack([unembed(net, vectors[None, :-1])[0], logits]))
    likeliest = np.argsort(-logits, kind="stable")[:LIKELIEST].tolist()
    queries, keys, values, pattern, output = (
        traced[name][layer][head] for name in ("queries", "keys", "values", "pattern", "head_out")
    )
    fixed = net.cos[:, : net.cos.shape[1] // 2] if config.positions == "rotary" else net.sinusoids
    token = model.card.alphabet.token_of.get(text[slot], likeliest[0]) if asked.token is None else asked.token
    return Activations(
        asked,
        text,
        slot,
        embeddings=_embeddings(model, token),
        positions=net.weights.positions.places if config.positions == "learned" else fixed,
        head=Head((layer, head), queries, keys, values, pattern, output, attention_scale(config)),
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
        swapped=_swapped(model, asked, text, slot) if asked.swap else (text, lens[-1]),
    )


def pca(vectors: Floats32) -> Floats32:
    """Each vector's place along the two directions in which they differ most."""
    centred = vectors - vectors.mean(0)
    directions = np.linalg.eigh(centred.T @ centred)[1][:, ::-1][:, :2]
    places: Floats32 = centred @ directions
    return places * np.where((places**3).sum(0) < 0, -1, 1).astype(np.float32)  # so that it doesn't flip as it changes


def _most_needed_head(model: Checkpoint, context: str, slot: int, intact: Floats) -> tuple[int, int]:
    """The one without which the prediction changes most, by cross-entropy. It takes a pass for each."""

    def loss(head: tuple[int, int]) -> float:
        return float(-intact @ np.log(softmax(_traced(model, context, (head,))[1][slot]).clip(1e-30)))

    return max(product(range(model.card.config.layers), range(model.card.config.heads)), key=loss)


def _traced(
    model: Checkpoint, context: str, ablated: tuple[tuple[int, int], ...]
) -> tuple[str, Floats32, dict[str, list[Floats32]]]:
    """The text that the main stack reads, its (t, v) logits, and the activations."""
    (text, source), tokens, trace = model.card.task.inputs(context), model.predictor().tokens, Trace()
    logits = forward(
        model.transformer.without_heads(ablated), tokens([text]), tokens([source]) if source else None, trace=trace
    )
    return text, logits[0], trace.activations


def _swapped(model: Checkpoint, asked: Inspection, text: str, slot: int) -> tuple[str, Floats]:
    """The nearest two different tokens before the one at `slot` change places."""
    index = next((index for index in range(slot - 1, 0, -1) if text[index] != text[index - 1]), 0)
    if index and "\t" not in text[index - 1 : index + 1]:
        text = text[: index - 1] + text[index] + text[index - 1] + text[index + 1 :]
    return text, softmax(_traced(model, asked.context[: -len(text)] + text, asked.ablated)[1][slot])


def _embeddings(model: Checkpoint, chosen: int) -> Embeddings:
    table, counts = model.transformer.weights.embedding.table, model.card.counts.letters
    tokens = sorted({*np.argsort(-counts, kind="stable")[: min(MAPPED, np.count_nonzero(counts))].tolist(), chosen})
    centred = table[tokens] - table[tokens].mean(0)
    directions = centred / np.linalg.norm(centred, axis=1, keepdims=True).clip(1e-9)
    cosines = directions @ directions[tokens.index(chosen)]
    nearest = [(tokens[index], float(cosines[index])) for index in np.argsort(-cosines)[1 : NEIGHBOURS + 1]]
    return Embeddings(tokens, table[tokens], pca(directions), tokens.index(chosen), nearest)
