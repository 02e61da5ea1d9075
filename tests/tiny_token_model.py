"""A tiny token model that tests make for themselves, and the fixtures that serve it."""

import json
import shutil
from pathlib import Path
from types import SimpleNamespace

import huggingface_hub
import pytest
import torch
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import AutoModelForCausalLM, GPT2Config

import galton
from galton import model_store

# The model can write only these. é is whole or in two pieces, 日 is in two or three, and one token runs out of é.
MERGES = [
    (b"a", b"b"),
    (b"ab", b"a"),
    (b" ", b"a"),
    (b" a", b"b"),
    (b"\xc3", b"\xa9"),
    (b"\xe6", b"\x97"),
    (b"\xa9", b"b"),
]
LIVE = [b"a", b"b", b" ", b"\n", b"\xc3", b"\xa9", b"\xe6", b"\x97", b"\xa5", *map(b"".join, MERGES), b"bbb"]
SPELLINGS = [*LIVE, *(bytes([byte]) for byte in range(256) if bytes([byte]) not in LIVE)]
END = len(SPELLINGS)
SMOL = next(iter(model_store.TOKEN_MODELS))


def printable(spelling):
    """As a byte-level tokenizer's file has it."""
    shown = [*range(33, 127), *range(161, 173), *range(174, 256)]
    hidden = [byte for byte in range(256) if byte not in shown]
    return "".join(chr(byte if byte in shown else 256 + hidden.index(byte)) for byte in spelling)


def make(folder, config):
    vocabulary = {printable(spelling): id for id, spelling in enumerate(SPELLINGS)}
    tokenizer = Tokenizer(models.BPE(vocabulary, [(printable(left), printable(right)) for left, right in MERGES]))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.add_special_tokens(["<|endoftext|>"])
    torch.manual_seed(3)
    config.update({"vocab_size": END + 1, "bos_token_id": END, "eos_token_id": END, "tie_word_embeddings": False})
    gpt = AutoModelForCausalLM.from_config(config).eval().requires_grad_(False)
    if config.model_type == "gpt2":  # one channel is held at 1, as a bias that rules out the other tokens
        gpt.transformer.ln_f.weight[0], gpt.transformer.ln_f.bias[0] = 0, 1
        gpt.lm_head.weight[:, 0], gpt.lm_head.weight[len(LIVE) : END, 0] = 0, -60
    gpt.save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))
    return SimpleNamespace(folder=folder, address=f"hf:{folder}", gpt=gpt, tokenizer=tokenizer)


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    config = GPT2Config(n_layer=2, n_head=2, n_embd=16, n_positions=32, initializer_range=0.25)
    made = make(tmp_path_factory.mktemp("tokens") / "tiny", config)
    made.model = galton.load(made.address)
    return made


@pytest.fixture(autouse=True)
def empty_hub(tmp_path, monkeypatch):
    """No model is cached, and asking the hub for one fails the test."""
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    for name in ("model_info", "hf_hub_download"):
        monkeypatch.setattr(huggingface_hub, name, lambda *_, **__: pytest.fail("went to the hub"))


def reconfigured(tiny, name, *, without=(), **changes):
    """A copy of the tiny model with another config.json, and no generation_config.json."""
    folder = shutil.copytree(tiny.folder, Path(name), ignore=shutil.ignore_patterns("generation_config.json"))
    config = json.loads((folder / "config.json").read_bytes()) | changes
    (folder / "config.json").write_text(json.dumps({key: config[key] for key in config.keys() - without}), "utf-8")
    return folder
