"""Inside export/, too, imports point one way."""

import pytest

from test_layers import MODULES, importing

ROOMS = ("vector", "map", "poster", "film", "requests", "jobs", "view_picture")


def test_every_module_of_export_has_its_place_in_the_order():
    assert {module.split(".")[2] for module in MODULES if module.startswith("galton.export.")} == set(ROOMS)


@pytest.mark.parametrize("room", ROOMS)
def test_a_room_imports_nothing_from_those_above_it(room):
    above = ROOMS[ROOMS.index(room) + 1 :]
    assert importing(f"galton.export.{room}", [f"galton.export.{name}" for name in above]) == []


def test_a_style_sees_only_its_material_and_so_no_private_text():
    knowing_more = [f"galton.export.poster.{name}" for name in ("artwork", "poster", "private_words")]
    assert importing("galton.export.poster.styles", knowing_more) == []


def test_only_the_table_of_styles_names_them():
    importers = {module for module, _ in importing("galton", ["galton.export.poster.styles."])}
    assert [module for module in importers if not module.startswith("galton.export.poster.styles")] == []
