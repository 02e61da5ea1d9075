"""The modes side by side, each with a small board and the text that it wrote."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from pygame import FRect

from galton.export import Report
from galton.export.poster.drop_arrays import DropArrays
from galton.export.poster.material import Material, gather_drops
from galton.export.poster.styles.parts import draw_board
from galton.export.vector.canvas import RIGHT, VectorCanvas, measure, shorten
from galton.writing.modes import MODES
from galton.writing.writer import Writer

WIDE = 1.2  # a box that is so much wider than tall has a column for each mode, and any other a row
COLUMN_GAP = 30
ROW_GAP = 26
WORDS_GAP = 36  # between a board and the words beside it
TITLE_SIZE = 24
NOTE_SIZE = 11
TEXT_SIZE = 13.5
TEXT_LEADING = 21
TITLE_BASELINE = 22  # below the top of the words
TEXT_BASELINE = 54


def gather(writer: Writer, length: int, report: Report) -> Material:
    drops: list[DropArrays] = []

    def report_all(share: float) -> None:
        report((len(drops) + share) / len(MODES))

    for mode in MODES:
        fallen = gather_drops(writer.with_options(mode=mode), length, report_all)
        drops.extend(fallen.drops)
    return replace(fallen, drops=drops)


def draw(canvas: VectorCanvas, box: FRect, material: Material, variation: int) -> None:
    percentile = (70 + 13 * variation) % 100  # a fairly open choice, until the variations step through the others
    cells = _columns(box) if box.width > WIDE * box.height else _rows(box)
    for drops, (board, words) in zip(material.drops, cells, strict=True):
        moment = _moment(drops, percentile)
        draw_board(canvas, board, drops.odds[moment], drops.paths[:, moment], boards=len(MODES))
        _set_words(canvas, words, drops)


def _columns(box: FRect) -> Iterator[tuple[FRect, FRect]]:
    """Yield the room for each board, and for its words below it."""
    pitch = (box.width + COLUMN_GAP) / len(MODES)
    for number in range(len(MODES)):
        cell = FRect(box.left + number * pitch, box.top, pitch - COLUMN_GAP, box.height)
        board = FRect(cell.topleft, (cell.width, 0.6 * cell.height))
        yield board, FRect(cell.left, board.bottom + ROW_GAP, cell.width, 0.4 * cell.height - ROW_GAP)


def _rows(box: FRect) -> Iterator[tuple[FRect, FRect]]:
    """Yield the room for each board, and for its words beside it."""
    pitch = (box.height + ROW_GAP) / len(MODES)
    for number in range(len(MODES)):
        cell = FRect(box.left, box.top + number * pitch, box.width, pitch - ROW_GAP)
        board = FRect(cell.topleft, (0.54 * cell.width, cell.height))
        corner = board.right + WORDS_GAP, cell.top + 0.12 * cell.height
        yield board, FRect(corner, (0.46 * cell.width - WORDS_GAP, 0.88 * cell.height))


def _moment(drops: DropArrays, percentile: int) -> int:
    """The drop in the second half of the text whose entropy is nearest to that percentile."""
    half = len(drops) // 2
    entropy = drops.entropy[half:]
    return half + int(np.abs(entropy - np.percentile(entropy, percentile)).argmin())


def _set_words(canvas: VectorCanvas, box: FRect, drops: DropArrays) -> None:
    theme = canvas.theme
    baseline = box.top + TITLE_BASELINE
    canvas.text(MODES[drops.mode].title, box.left, baseline, TITLE_SIZE, theme.ink, canvas.face)
    note = f"{drops.surprise.mean():.1f} bits a character"
    canvas.text(note, box.right, baseline, NOTE_SIZE, theme.muted, at=RIGHT)
    text = " ".join(drops.text.replace("\n", " / ").split())
    room = box.width + measure("…", TEXT_SIZE, "mono")  # the ellipsis is taken off again
    for y in np.arange(box.top + TEXT_BASELINE, box.bottom, TEXT_LEADING).tolist():
        line = shorten(text, room, TEXT_SIZE, "mono").removesuffix("…")
        canvas.text(line, box.left, y, TEXT_SIZE, theme.faded(theme.ink, 0.85), "mono")
        text = text[len(line) :].lstrip()
