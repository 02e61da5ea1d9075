"""What there is to train on: which device, at which precision, and how fast it is."""

import ctypes
import math
import platform
import time
import warnings
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import torch

from galton_model.errors import Field, Mistake
from galton_model.network.config import Config
from galton_model.network.parameters import init_weights
from galton_model.network.scoring import Batch
from galton_model.training.budget import LARGEST_BATCH, work_per_token
from galton_model.training.optimiser import Optimiser
from galton_model.training.recipes import one_step
from galton_model.training.step import backpropagate
from galton_model.training.torch_ops import TorchOps

TRIAL = Config(layers=2, heads=2, width=96, context=64, grams=16)
TRIAL_VOCABULARY = 64
TRIAL_PASSES = 5  # of which the quickest counts
CPU_TRIAL_ROWS = 16

M_TRIM_THRESHOLD = -1  # from glibc's malloc.h
M_MMAP_THRESHOLD = -3


@dataclass(frozen=True)
class Device:
    ops: TorchOps
    speed: float  # work per second, in the unit of `work_per_token`


def find_device(name: str, *, repeatable: bool) -> Device:
    """Try a device, and time it. `auto` is the fastest that works, or the CPU if the run must be `repeatable`."""
    _keep_freed_memory()
    with warnings.catch_warnings(action="ignore"):  # torch warns at length about a card that it can't use
        gpus = [gpu for gpu, backend in (("cuda", torch.cuda), ("mps", torch.backends.mps)) if backend.is_available()]
        choices = ("auto", *gpus, "cpu")
        if name not in choices:
            raise Mistake(Field("device"), f" {name} isn't available here. Choose from: {', '.join(choices)}.")
        if name in gpus:
            return _gpu_trial(name)
        devices = [_trial("cpu")]
        if name == "auto" and not repeatable:
            for gpu in gpus:
                with suppress(Mistake):
                    devices.append(_gpu_trial(gpu))
    return max(devices, key=lambda device: device.speed)


def _keep_freed_memory() -> None:
    """Stop glibc from handing each step's arrays back to the kernel. Page faults would take a sixth of the next."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(M_TRIM_THRESHOLD, 2**29)
        mallopt(M_MMAP_THRESHOLD, 2**25)


def _gpu_trial(name: str) -> Device:
    try:
        return _trial(name)
    except (RuntimeError, AssertionError, TypeError) as error:  # an old card, a missing kernel, no memory
        raise Mistake(f"Training doesn't work on {name} here: {str(error).splitlines()[0]}") from error


def _trial(name: str) -> Device:
    """Time a few passes through a small transformer, and take one step."""
    ops = TorchOps(name, torch.bfloat16 if _has_bfloat16(name) else torch.float32)
    weights = init_weights(TRIAL, TRIAL_VOCABULARY, np.random.default_rng(0), zero_residuals=True)
    optimiser = Optimiser(weights, one_step(TRIAL), ops)
    # A GPU spends most of a step on starting its kernels, so it is timed on as large a batch as it will get.
    rows = CPU_TRIAL_ROWS if name == "cpu" else LARGEST_BATCH // TRIAL.context
    tokens = np.zeros((rows, TRIAL.context), np.int64)
    seconds = []
    for _ in range(TRIAL_PASSES):
        start = time.perf_counter()
        backpropagate(optimiser.transformer, Batch(tokens, tokens)).item()  # which waits for a GPU to finish
        seconds.append(time.perf_counter() - start)
    optimiser.step(1)
    if not math.isfinite(backpropagate(optimiser.transformer, Batch(tokens, tokens)).item()):
        raise RuntimeError("a trial step gave no numbers")
    return Device(ops, tokens.size * work_per_token(TRIAL, TRIAL_VOCABULARY) / min(seconds))


def _has_bfloat16(name: str) -> bool:
    """Whether a device does bfloat16 in hardware. Emulated, it is many times slower than full precision."""
    if name == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    in_hardware = name == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16", False)
    return bool(in_hardware and torch.backends.mkldnn.enabled and torch.ops.mkldnn._is_mkldnn_bf16_supported())
