"""What there is to train on: which device, at which precision, and how fast it is."""

import time
from dataclasses import dataclass

import torch

from galton_model.mistakes import Mistake
from galton_model.recipe import LARGEST_BATCH, YARDSTICK, work_per_character
from galton_model.transformer import Transformer


@dataclass(frozen=True)
class Machine:
    device: torch.device
    precision: torch.dtype

    @classmethod
    def find(cls, device: str = "auto") -> "Machine":
        present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
        choices = [name for name, found in present.items() if found]
        if device not in ("auto", *choices):
            raise Mistake(f"--device {device} isn't available here. Choose from: auto, {', '.join(choices)}.")
        device = choices[0] if device == "auto" else device
        return cls(torch.device(device), torch.bfloat16 if _has_bfloat16(device) else torch.float32)

    def speed(self) -> float:
        """Work per second, in the unit of `work_per_character`, from a few passes through a small transformer."""
        transformer = Transformer(YARDSTICK, 64).to(self.device, self.precision)
        # A GPU spends most of a step on starting its kernels, so it is timed on as large a batch as it will get.
        pieces = 16 if self.device.type == "cpu" else LARGEST_BATCH // YARDSTICK.context
        ids = torch.zeros(pieces, YARDSTICK.context, dtype=torch.int64, device=self.device)
        seconds = []
        for _ in range(5):
            start = time.perf_counter()
            transformer(ids).sum().backward()
            assert transformer.bias.grad is not None
            transformer.bias.grad.cpu()  # waits for a GPU to finish
            seconds.append(time.perf_counter() - start)
        return ids.numel() * work_per_character(YARDSTICK, 64) / min(seconds)


def _has_bfloat16(device: str) -> bool:
    """Only where it is done in hardware: emulated, it is many times slower than full precision."""
    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    in_hardware = device == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16", False)
    return bool(in_hardware and torch.backends.mkldnn.enabled and torch.ops.mkldnn._is_mkldnn_bf16_supported())
