"""The board fits any room, and a point leads back to the peg or the bin that is there."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from galton.board.pegs import lattice
from galton.scene.layout import Box, arrange

areas = st.builds(Box, st.floats(0, 500), st.floats(0, 100), st.floats(400, 2000), st.floats(500, 1200))
bin_counts = st.integers(2, 128)


@given(areas, bin_counts, st.booleans())
def test_the_board_fits_and_the_words_keep_clear_of_its_pegs(area, bins, with_page):
    board, page, corner, close_up = arrange(area, bins, with_page=with_page)
    x, y = board.pegs
    assert area.left < board.piles.left < x.min() <= x.max() < board.piles.right < area.right
    assert area.top < y.min() <= y.max() < board.piles.top < board.piles.bottom < board.labels < area.bottom
    for box in (page, corner) if with_page else (corner, close_up):
        assert not ((box.left < x) & (x < box.right) & (box.top < y) & (y < box.bottom)).any()


@given(areas, st.integers(2, 40))
def test_each_peg_and_bin_is_found_where_it_is_drawn(area, bins):
    board = arrange(area, bins, with_page=False).board
    pegs = lattice(bins).pegs
    assert [board.peg_at(x, y) for x, y in zip(*board.pegs, strict=True)] == list(range(pegs))
    for bin in range(bins):
        assert board.peg(pegs + bin) == pytest.approx((board.bin_middle(bin), board.piles.top), abs=0.01)
        assert board.bin_at(board.bin_middle(bin), board.labels) == bin
    assert board.bin_at(board.piles.right, board.labels) is None
    assert board.peg_at(*board.piles[:2]) is None
