"""Breaking a text into rows."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pygame import FRect

from galton.draw import text_layout
from galton.draw.text_layout import TextLayout


@given(st.text("ab \n龍", max_size=400), st.integers(20, 300))
def test_the_lines_cover_any_text_once_wherever_they_are_begun(text, width):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text_layout, "BLOCK", 90)
        layout = TextLayout(text, FRect(0, 0, width, 10**6), 16)
        rows = [*layout.rows()]
        assert "".join(text[row.start : row.end] for row in rows) == text
        assert all(layout.row_at(at).start == row.start for row in rows for at in range(row.start, row.end))
