"""Small boards side by side, one for each character of a phrase."""

import math

import numpy as np
from pygame import FRect

from galton.draw.lettering import percent
from galton.draw.shaping import is_rtl
from galton.export.poster.drop_arrays import DropArrays
from galton.export.poster.material import Material
from galton.export.poster.styles.parts import draw_board, varied
from galton.export.vector.canvas import CENTRE, RIGHT, VectorCanvas
from galton_model.text.cleaning import sign

EXTRA_COLUMNS = 0, 1, -1, 2, 3, -2  # by variation
# A cell's shape: the height over the width that is aimed for, and how much wider or taller it may be.
BEST_SHAPE = 1.05
WIDEST = 1.1
TALLEST = 1.45
LETTER_SIZE = 0.17  # of a cell's shorter side


def draw(canvas: VectorCanvas, box: FRect, material: Material, variation: int) -> None:
    (drops,) = material.drops
    count = len(drops)
    columns = int(np.clip(_best_columns(box, count) + varied(EXTRA_COLUMNS, variation), 1, count))
    rows = math.ceil(count / columns)
    width = min(box.width / columns, WIDEST * box.height / rows)
    height = min(box.height / rows, TALLEST * width)
    grid = FRect(0, 0, columns * width, rows * height).move_to(center=box.center)
    for number in range(count):
        row, column = divmod(number, columns)
        if is_rtl(drops.text):
            column = columns - 1 - column
        cell = FRect(grid.left + column * width, grid.top + row * height, width, height)
        _draw_cell(canvas, cell.inflate(-0.08 * width, -0.1 * height), drops, number)


def _best_columns(box: FRect, count: int) -> int:
    """The number of columns that makes the cells largest."""

    def cell_width(columns: int) -> float:
        rows = math.ceil(count / columns)
        return min(box.width / columns, box.height / rows / BEST_SHAPE)

    return max(range(1, count + 1), key=cell_width)


def _draw_cell(canvas: VectorCanvas, cell: FRect, drops: DropArrays, number: int) -> None:
    """Draw one character's board, and under it the character and its chance."""
    theme = canvas.theme
    size = LETTER_SIZE * min(cell.size)
    board = FRect(cell.topleft, (cell.width, cell.height - 1.25 * size))
    draw_board(canvas, board, drops.odds[number], drops.paths[:, number], boards=len(drops))
    baseline = board.bottom + 1.12 * size
    character = drops.text[number]
    if character.isspace():
        canvas.text(sign(character), board.centerx, baseline - 0.3 * size, 0.7 * size, theme.muted, "mono", at=CENTRE)
    else:
        canvas.text(character, board.centerx, baseline, size, theme.ink, canvas.face, at=CENTRE)
    chance = 2 ** -drops.surprise[number]
    canvas.text(percent(chance), board.right, baseline, 0.32 * size, theme.muted, at=RIGHT)
