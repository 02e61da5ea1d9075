"""The peer: a plain GPT with the hyperparameters of nanoGPT's CPU recipe. Its training time is one "recipe"."""

import math
import time

import torch
import torch.nn.functional as F
from torch import Tensor, nn

LAYERS = 4
HEADS = 4
WIDTH = 128
CONTEXT = 64
BATCH = 12
STEPS = 2000
WARM_UP = 100


class Baseline(nn.Module):
    def __init__(self, text: str) -> None:
        super().__init__()
        torch.manual_seed(0)
        self.numbers = {character: number for number, character in enumerate(sorted(set(text)))}
        self.table = nn.Embedding(len(self.numbers), WIDTH)
        self.places = nn.Embedding(CONTEXT, WIDTH)
        layer = nn.TransformerEncoderLayer(
            WIDTH, HEADS, 4 * WIDTH, dropout=0, activation="gelu", batch_first=True, norm_first=True, bias=False
        )
        self.stack = nn.TransformerEncoder(layer, LAYERS, nn.LayerNorm(WIDTH, bias=False), enable_nested_tensor=False)
        self.mask = nn.Transformer.generate_square_subsequent_mask(CONTEXT)
        for name, weights in self.named_parameters():
            if weights.ndim == 2:
                feeds_residual = "out_proj" in name or "linear2" in name
                nn.init.normal_(weights, std=0.02 / math.sqrt(2 * LAYERS if feeds_residual else 1))

    def forward(self, ids: Tensor) -> Tensor:
        count = ids.shape[1]
        x = self.stack(self.table(ids) + self.places.weight[:count], self.mask[:count, :count], is_causal=True)
        return F.linear(x, self.table.weight)

    def surprise(self, text: Tensor, starts: Tensor) -> Tensor:
        pieces = text[starts[:, None] + torch.arange(CONTEXT + 1)]
        return F.cross_entropy(self(pieces[:, :-1]).flatten(0, 1), pieces[:, 1:].flatten())

    def learn(self, text: str, steps: int = STEPS) -> float:
        """Train, and return the seconds that it took, or would have if it had taken all of its steps."""
        ids = torch.tensor([self.numbers[character] for character in text])
        groups = [
            {"params": [p for p in self.parameters() if p.ndim == n], "weight_decay": (n - 1) / 10} for n in (1, 2)
        ]
        optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.99))
        began = time.perf_counter()
        for step in range(steps):
            cosine = (1 + math.cos(math.pi * (step - WARM_UP) / (STEPS - WARM_UP))) / 2
            for group in optimiser.param_groups:
                group["lr"] = 1e-3 * ((step + 1) / WARM_UP if step < WARM_UP else 0.1 + 0.9 * cosine)
            torch.autograd.backward(self.surprise(ids, torch.randint(len(ids) - CONTEXT, (BATCH,))))
            nn.utils.clip_grad_norm_(self.parameters(), 1.0)
            optimiser.step()
            optimiser.zero_grad()
        return (time.perf_counter() - began) * STEPS / steps

    @torch.no_grad()
    def loss(self, text: str) -> float:
        ids = torch.tensor([self.numbers[character] for character in text])
        starts = torch.arange(0, len(ids) - CONTEXT, CONTEXT)
        return sum(float(self.surprise(ids, part)) * len(part) for part in torch.split(starts, 64)) / len(starts)

    @torch.no_grad()
    def rate(self, length: int) -> float:
        """Characters written in a second, reading the whole context anew for each."""
        ids = torch.zeros(1, 1, dtype=torch.int64)
        began = time.perf_counter()
        for _ in range(length):
            chances = (self(ids)[:, -1] / 0.8).softmax(-1)
            ids = torch.cat([ids, torch.multinomial(chances, 1)], 1)[:, -CONTEXT:]
        return length / (time.perf_counter() - began)
