"""Imports point one way."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = ("board", "writing", "scene", "draw", "export", "app", "cli")


def imported(folder):
    nodes = [node for path in folder.rglob("*.py") for node in ast.walk(ast.parse(path.read_bytes()))]
    plain = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    return plain | {
        f"{node.module}.{alias.name}" for node in nodes if isinstance(node, ast.ImportFrom) for alias in node.names
    }


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_nothing_from_those_above_it(layer):
    forbidden = [f"galton.{above}" for above in LAYERS[LAYERS.index(layer) + 1 :]]
    forbidden += ["pygame"] * (LAYERS.index(layer) < LAYERS.index("draw")) + ["galton_model", "torch"] * (
        layer == "board"
    )
    assert [name for name in imported(ROOT / "galton" / layer) if name.startswith(tuple(forbidden))] == []


def test_the_model_knows_nothing_of_the_board():
    assert [name for name in imported(ROOT / "model") if name.startswith(("galton.", "pygame"))] == []
