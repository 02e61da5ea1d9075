"""What there is to train on: which device, at which precision, and how fast it is."""

import math
import time
import warnings
from contextlib import suppress
from dataclasses import dataclass

import torch

from galton_model.mistakes import Mistake
from galton_model.optimiser import Optimiser
from galton_model.recipe import LARGEST_BATCH, YARDSTICK, one_step, work_per_character
from galton_model.transformer import Transformer


@dataclass(frozen=True)
class Machine:
    device: torch.device
    precision: torch.dtype
    speed: float  # work per second, in the unit of `work_per_character`


def find_machine(device: str, *, repeatable: bool) -> Machine:
    """`auto` is the fastest device on which a trial step works, or the CPU if the run must be `repeatable`."""
    with warnings.catch_warnings(action="ignore"):  # torch warns at length about a card that it can't use
        gpus = [name for name, backend in (("cuda", torch.cuda), ("mps", torch.backends.mps)) if backend.is_available()]
        if device not in (choices := ("auto", *gpus, "cpu")):
            raise Mistake(f"--device {device} isn't available here. Choose from: {', '.join(choices)}.")
        if device in gpus:
            return _tried(device)
        machines = [_trial("cpu")]
        for gpu in gpus if device == "auto" and not repeatable else ():
            with suppress(Mistake):
                machines.append(_tried(gpu))
    return max(machines, key=lambda machine: machine.speed)


def _tried(gpu: str) -> Machine:
    try:
        return _trial(gpu)
    except (RuntimeError, AssertionError, TypeError) as error:  # an old card, a missing kernel, no memory
        raise Mistake(f"Training doesn't work on {gpu} here: {str(error).splitlines()[0]}") from error


def _trial(device: str) -> Machine:
    """Time a few passes through a small transformer, and take one step."""
    precision = torch.bfloat16 if _has_bfloat16(device) else torch.float32
    transformer = Transformer(YARDSTICK, 64).to(device)
    optimiser = Optimiser(transformer, one_step(YARDSTICK))
    transformer.to(precision)
    # A GPU spends most of a step on starting its kernels, so it is timed on as large a batch as it will get.
    pieces = 16 if device == "cpu" else LARGEST_BATCH // YARDSTICK.context
    ids = torch.zeros(pieces, YARDSTICK.context, dtype=torch.int64, device=device)
    seconds = []
    for _ in range(5):
        start = time.perf_counter()
        transformer(ids).sum().backward()
        assert transformer.bias.grad is not None
        transformer.bias.grad.cpu()  # waits for a GPU to finish
        seconds.append(time.perf_counter() - start)
    optimiser.step(1)
    if not math.isfinite(transformer(ids).sum().item()):
        raise RuntimeError("a trial step gave no numbers")
    return Machine(torch.device(device), precision, ids.numel() * work_per_character(YARDSTICK, 64) / min(seconds))


def _has_bfloat16(device: str) -> bool:
    """Only where it is done in hardware: emulated, it is many times slower than full precision."""
    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    in_hardware = device == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16", False)
    return bool(in_hardware and torch.backends.mkldnn.enabled and torch.ops.mkldnn._is_mkldnn_bf16_supported())
