"""Low-rank adapters (LoRA), by peft: a pair of thin matrices beside each of some frozen linear layers."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from peft import LoraConfig, get_peft_model_state_dict, inject_adapter_in_model, set_peft_model_state_dict
from transformers.pytorch_utils import Conv1D

from galton_model.tokens.context import AdapterShape

RANK = 8
ADAPTED_SHARE = 0.5  # of the blocks, from the top. No gradient has to pass through the rest
LEFT_ALONE = ("q_proj", "k_proj", "gate_proj")  # adapting these too costs time, and writes no better


def usual_shape(model: Any) -> AdapterShape:
    """Which layers of a model get adapters."""
    blocks = model.config.get_text_config().num_hidden_layers
    first = int(blocks * (1 - ADAPTED_SHARE))
    layers = []
    for name, module in model.named_modules():
        block = re.search(r"\.(\d+)\.", name)
        is_linear = type(module) in (torch.nn.Linear, Conv1D)
        if is_linear and block and int(block[1]) >= first and not name.endswith(LEFT_ALONE):
            layers.append(name)
    return AdapterShape(RANK, frozenset(layers))


def attach(model: Any, shape: AdapterShape, seed: int = 0) -> None:
    """Give a model new adapters, which change nothing until they are trained or set."""
    is_transposed = any(type(model.get_submodule(name)) is Conv1D for name in shape.layers)  # as in GPT-2
    config = LoraConfig(
        r=shape.rank, lora_alpha=shape.rank, target_modules=sorted(shape.layers), fan_in_fan_out=is_transposed
    )
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        inject_adapter_in_model(config, model)


def parameters(model: Any) -> dict[str, torch.Tensor]:
    """The adapters' matrices, under the names that the model has for them."""
    return {name: weights for name, weights in model.named_parameters() if ".lora_" in name}


def as_saved(model: Any, matrices: Mapping[str, torch.Tensor]) -> dict[str, NDArray[np.float16]]:
    """Some such matrices, under the names that peft saves them by."""
    saved = get_peft_model_state_dict(model, dict(matrices), save_embedding_layers=False)
    return {name: weights.detach().half().cpu().numpy() for name, weights in saved.items()}


def set_weights(model: Any, saved: Mapping[str, NDArray[np.float16]]) -> None:
    set_peft_model_state_dict(model, {name: torch.tensor(weights).float() for name, weights in saved.items()})
