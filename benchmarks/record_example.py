"""Record assets/token-example.json again. It downloads the model if need be.

python benchmarks/record_example.py
"""

import json

import galton
from galton.writing.options import Options
from galton.writing.recording import EXAMPLE, record
from galton_model.tokens.model import Pretrained

MODEL = "hf:HuggingFaceTB/SmolLM2-135M"
# The seed is chosen: 7 of the first 31 answer Paris at once, and this one ends its sentence sensibly.
OPTIONS = Options(prompt="The capital of France is", seed=21)
LENGTH = 40

if __name__ == "__main__":
    model = galton.load(MODEL)
    assert isinstance(model, Pretrained)
    recording = record(model, OPTIONS, LENGTH)
    EXAMPLE.write_text(json.dumps(recording, ensure_ascii=False) + "\n", encoding="utf-8")
    print(OPTIONS.prompt + "".join(step["character"] for step in recording["steps"]))
