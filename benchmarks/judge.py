"""What another model makes of some writing. A judge is no relation of the writer, and never part of the product."""

import math
from collections.abc import Sequence
from functools import cache
from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

JUDGE = "openai-community/gpt2"
PIECE = 400  # characters. It is short, so that repeating itself earns a text little
MOST_JUDGED = 8000
BEST_SHARE = 0.2  # of the messages, among which a reply's own must be


def bits(sample: str, judge: str = JUDGE) -> float:
    """How surprising a text is, in bits a character."""
    sample = " ".join(sample.split())[:MOST_JUDGED]
    nats = sum(_nats(["\n"], sample[start : start + PIECE], judge)[0] for start in range(0, len(sample), PIECE))
    return nats / len(sample) / math.log(2)


def fit(exchanges: Sequence[tuple[str, str]]) -> float:
    """The share of replies whose own message is among the fifth that they follow best. Chance gives 0.2."""
    messages = sorted({message for message, _ in exchanges})
    leads = [f'<|endoftext|>"{message}"\n\n"' for message in messages]
    fitting = 0
    for message, reply in exchanges:
        nats = _nats(leads, f'{reply}"')
        better = sum(each < nats[messages.index(message)] for each in nats)
        fitting += better < BEST_SHARE * len(messages)
    return fitting / len(exchanges)


@torch.inference_mode()
def _nats(leads: Sequence[str], text: str, judge: str = JUDGE) -> list[float]:
    """The loss on a text, after each of some leads."""
    tokenizer, model = _load(judge)
    targets = tokenizer.encode(text)
    rows = [torch.tensor(tokenizer.encode(lead) + targets) for lead in leads]
    states = model.base_model(torch.nn.utils.rnn.pad_sequence(rows, batch_first=True)).last_hidden_state
    losses = []
    for row, state in zip(rows, states, strict=True):
        logits = model.lm_head(state[len(row) - len(targets) - 1 : len(row) - 1])
        losses.append(torch.nn.functional.cross_entropy(logits, torch.tensor(targets), reduction="sum").item())
    return losses


@cache
def _load(judge: str) -> tuple[Any, Any]:
    return AutoTokenizer.from_pretrained(judge), AutoModelForCausalLM.from_pretrained(judge, dtype="float32")
