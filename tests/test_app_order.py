"""Inside the window's code too, imports point one way."""

import pytest

from test_layers import MODULES, importing

# From the bottom up. A part may import those of its own level, since no two modules may need each other.
LEVELS = (
    ("display", "kept", "latest", "messages", "saved_pages", "settings", "speaker", "token_models", "training_job"),
    ("autosave", "excerpts", "gallery", "session", "status_line", "transcript"),
    ("sessions",),
    ("chat",),
    ("notebook", "state", "training_controller"),
    ("navigation",),
    ("panels",),
    ("games", "intake", "studio", "tour"),
    ("board",),
    ("ui",),
    ("keys",),
    ("window",),
    ("loop",),
    ("ambient",),
)
PARTS = [part for level in LEVELS for part in level]


def test_every_part_has_a_level():
    assert {module.split(".")[2] for module in MODULES if module.startswith("galton.app.")} == set(PARTS)


@pytest.mark.parametrize("number", range(len(LEVELS)), ids=[level[0] for level in LEVELS])
def test_a_part_imports_nothing_from_the_levels_above_it(number):
    above = {part for level in LEVELS[number + 1 :] for part in level}
    for part in LEVELS[number]:
        imports = importing(f"galton.app.{part}", ["galton.app."])
        assert [(module, name) for module, name in imports if name.split(".")[2] in above] == []
