"""The lines that the user keeps."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from galton.app.kept import Kept


def test_lines_that_are_kept_at_the_same_moment_are_all_there():
    with ThreadPoolExecutor(4) as windows:
        list(windows.map(lambda number: Kept().add(f"Line {number}", "small"), range(12)))
    assert len(Kept().lines) == 12


PARTLY_DAMAGED = json.dumps({"format": 1, "lines": [3, {"text": "Spared", "source": "small"}]})


@pytest.mark.parametrize(("stored", "spared"), [("", []), ("{", []), ("[]", []), (PARTLY_DAMAGED, ["Spared"])])
def test_damaged_kept_lines_are_set_aside(open_window, home, stored, spared):
    home.mkdir()
    (home / "kept.json").write_text(stored, encoding="utf-8")
    window = open_window(prompt="A line. " * 9)
    assert "kept.damaged" in window.message.text
    window.key("ctrl+k")
    assert [line.text for line in Kept().lines][1:] == spared
    assert (home / "kept.damaged").read_text(encoding="utf-8") == stored


def test_kept_lines_are_saved_as_text_where_the_user_says(open_window):
    window = open_window()
    window.type("The first one. The second, which is a good deal longer. And th")
    window.key("ctrl+p", "ctrl+k")
    window.window.close()
    window = open_window()
    window.click("kept")
    window.click("Save all as text")
    window.click("Save here")
    assert Path("galton-kept.txt").read_text(encoding="utf-8") == "The second, which is a good deal longer.\n"
    window.click("Remove")
    assert Kept().lines == []
