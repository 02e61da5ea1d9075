"""Imports point one way."""

import ast
import tomllib
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = (
    "keywords",
    "board",
    "jobs",
    "model_store",
    "bundled_hashes",
    "number_words",
    "sense",
    "writing",
    "training_run",
    "scene",
    "draw",
    "ui",
    "export",
    "api",
    "app",
    "cli",
    "__main__",
)
MODULES = {
    ".".join(path.relative_to(folder.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for folder in (ROOT / "galton", ROOT / "model" / "galton_model")
    for path in folder.rglob("*.py")
}


def imported(module):
    """Wherever in the file, and even if only for its types."""
    nodes = list(ast.walk(ast.parse(MODULES[module].read_bytes())))
    names = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    for node in (node for node in nodes if isinstance(node, ast.ImportFrom)):
        parts = {f"{node.module}.{alias.name}" for alias in node.names}
        names |= parts if parts <= MODULES.keys() else {node.module}
    return names


def importing(package, forbidden):
    modules = (module for module in MODULES if f"{module}.".startswith(f"{package}."))
    return [(module, name) for module in modules for name in imported(module) if name.startswith(tuple(forbidden))]


def test_every_module_is_in_a_layer():
    assert {module.split(".")[1] for module in MODULES if module.startswith("galton.")} == set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_nothing_from_those_above_it(layer):
    level = LAYERS.index(layer)
    forbidden = [f"galton.{above}" for above in LAYERS[level + 1 :]]
    forbidden += ["pygame"] if level < LAYERS.index("draw") else []
    forbidden += ["galton_model", "torch"] if layer == "board" else []
    forbidden += ["galton.board", "galton.scene", "galton.writing", "galton_model.model"] if layer == "ui" else []
    assert importing(f"galton.{layer}", forbidden) == []


def test_the_model_knows_nothing_of_the_board():
    assert importing("galton_model", ["galton.", "pygame"]) == []


def test_no_two_modules_need_each_other():
    order = TopologicalSorter({module: imported(module) & MODULES.keys() for module in MODULES}).static_order()
    assert set(order) == set(MODULES)


def test_every_package_is_installed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]["packages"]
    assert {module for module, path in MODULES.items() if path.name == "__init__.py"} <= set(listed)
