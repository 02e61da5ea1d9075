"""Reading a model's insides from its real forward pass."""

from dataclasses import replace

import numpy as np
import torch

from galton_model.counts import Floats
from galton_model.insight import Head, Insight, Question, Singles, Step, Table, flatten
from galton_model.model import Model
from galton_model.optimiser import Optimiser
from galton_model.passes import Trace
from galton_model.pieces import BLANK, NO_TARGET, PADDING, Pieces
from galton_model.reader import inputs_of
from galton_model.recipe import one_step
from galton_model.scoring import chances_of_targets
from galton_model.tasks import TASKS
from galton_model.text import BLANK_SIGN
from galton_model.transformer import norm

MAPPED, NEIGHBOURS, LIKELIEST = 96, 6, 8
STAGES = ("x", "normed", "attended", "middle", "renormed", "active", "thought", "out")


def look(model: Model, question: Question) -> Insight:
    transformer, config = model.transformer, model.card.config
    layer, head = min(question.layer, config.layers - 1), min(question.head, config.heads - 1)
    text, trace = _read(model, question.seen, question.silenced)
    slot, seen = question.slot % len(text), trace.seen
    stream = {stage: torch.stack(seen[stage])[:, 0, slot] for stage in STAGES}
    vectors = norm(torch.cat([stream["x"][:1], stream["out"]]))
    logits = seen["logits"][0][0, slot]
    lens = torch.cat([transformer.logits(vectors[:-1]), logits[None]]).softmax(-1, torch.float64).numpy()
    likeliest = logits.argsort(descending=True)[:LIKELIEST].tolist()
    queries, keys, values, weights, heard = (
        seen[name][layer][head].numpy() for name in ("queries", "keys", "values", "weights", "heard")
    )
    own = model.card.alphabet.numbers.get(text[slot], likeliest[0])
    positions = transformer.positions
    return Insight(
        question,
        text,
        slot,
        table=_table(model, own if question.character is None else question.character),
        places=(positions.cos[:, : positions.cos.size(1) // 2] if positions.rotary else positions.places).numpy(),
        head=Head(queries, keys, values, float(seen["scale"][layer]), weights, heard),
        gazes=torch.stack([weights[:, slot] for weights in seen["weights"]]).numpy(),
        stream={stage: vectors.numpy() for stage, vectors in stream.items()},
        lens=lens,
        whole=_belief(model, question.seen, slot, frozenset()) if question.silenced else lens[-1],
        last=vectors[-1].numpy(),
        likeliest=likeliest,
        output_rows=transformer.output_rows[likeliest].numpy(),
        biases=transformer.bias[likeliest].numpy(),
        logits=logits[likeliest].numpy(),
        swapped=_swapped(model, question, text, slot) if question.swap else (text, lens[-1]),
        step=_step(model, question.rows) if question.rows else None,
    )


def _read(model: Model, seen: str, silenced: frozenset[tuple[int, int]]) -> tuple[str, Trace]:
    ids, source = inputs_of(model.card, [seen])
    trace = Trace(silenced)
    trace.note(logits=model.transformer.forward(ids, trace=trace, source=source))
    return seen[-ids.size(1) :], trace


def _swapped(model: Model, question: Question, text: str, slot: int) -> tuple[str, Floats]:
    """The nearest two different characters before the one at `slot` change places."""
    place = next((place for place in range(slot - 1, 0, -1) if text[place] != text[place - 1]), 0)
    if place and "\t" not in text[place - 1 : place + 1]:
        text = text[: place - 1] + text[place] + text[place - 1] + text[place + 1 :]
    return text, _belief(model, question.seen[: -len(text)] + text, slot, question.silenced)


def _belief(model: Model, seen: str, slot: int, silenced: frozenset[tuple[int, int]]) -> Floats:
    belief: Floats = _read(model, seen, silenced)[1].seen["logits"][0][0, slot].softmax(-1, torch.float64).numpy()
    return belief


def _table(model: Model, chosen: int) -> Table:
    table: Singles = model.transformer.embedding.table.numpy()
    counts = model.card.counts.letters
    numbers = sorted({*np.argsort(-counts, kind="stable")[: min(MAPPED, np.count_nonzero(counts))].tolist(), chosen})
    centred = table[numbers] - table[numbers].mean(0)
    directions = centred / np.linalg.norm(centred, axis=1, keepdims=True).clip(1e-9)
    cosines = directions @ directions[numbers.index(chosen)]
    nearest = [(numbers[place], float(cosines[place])) for place in np.argsort(-cosines)[1 : NEIGHBOURS + 1]]
    return Table(numbers, table[numbers], flatten(directions), numbers.index(chosen), nearest)


def _step(model: Model, rows: tuple[str, ...]) -> Step:
    card, copy = model.card, replace(model).transformer.requires_grad_()
    if card.config.task == "translate":
        pieces = Pieces.pairs(card.alphabet.encode("\n".join(rows) + "\n"), card.alphabet.numbers["\t"])
    else:
        ends = np.cumsum([len(row) for row in rows], dtype=np.int32)
        pieces = Pieces.between(card.alphabet.encode("".join(rows)), np.append(np.int32(1), ends[:-1] + 1), ends)
    batch = TASKS[card.config.task].batch(pieces, np.random.default_rng(len(rows[0])))
    before = chances_of_targets(copy, batch)
    torch.autograd.backward(-before[torch.from_numpy(batch.targets) != NO_TARGET].log().mean())
    Optimiser(copy, one_step(card.config)).step(1)
    signs = dict(enumerate(card.alphabet.characters)) | {BLANK: BLANK_SIGN, PADDING: "", NO_TARGET: ""}
    inputs = ["".join(signs[number] for number in row) for row in batch.inputs.tolist()]
    targets = [[signs[number] for number in row] for row in batch.targets.tolist()]
    return Step(inputs, targets, before.detach().numpy(), chances_of_targets(copy, batch).detach().numpy())
