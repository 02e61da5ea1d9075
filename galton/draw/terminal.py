"""The scene in characters: pegs and balls as Braille dots, piles as blocks, and the end of the page."""

from collections.abc import Iterator
from functools import cache
from itertools import groupby

import numpy as np
from numpy.typing import ArrayLike, NDArray
from rich.cells import cell_len, set_cell_size
from rich.color import Color
from rich.segment import Segment
from rich.style import Style

from galton.board.flight import Floats32, across, fly
from galton.board.pegs import lattice
from galton.draw.theme import SHADES, Colour, Theme
from galton.scene.frame import light_gain
from galton.scene.scene import Scene
from galton_model.text.cleaning import sign

_DOTS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]])  # the bit of each of a Braille cell's four rows of two dots
_BLOCKS = " ▁▂▃▄▅▆▇█"
_EMPTY_BRAILLE = 0x2800
_LIGHTS = (0.22, 0.5, 0.8, 1)  # three for pegs, by their flow, and the last for beads
_BEAD_STRIDE = 6  # only every sixth bead is drawn, or they would fill the cells
_WIDEST_BIN, _WIDEST_WORD = 4, 10  # columns

type Cell = tuple[str, Colour]


def board_lines(scene: Scene, theme: Theme, columns: int, rows: int) -> Iterator[list[Segment]]:
    """Draw the board as exactly `rows` lines. With too few columns, neighbouring bins share one."""
    bins = len(scene.labels)
    widest = _WIDEST_WORD if scene.shows_words else _WIDEST_BIN
    width = columns if columns < bins else bins * min(columns // bins, widest)
    pile_rows = max(1, rows // 4)
    lines = _triangle(scene, theme, width, rows - pile_rows - 1) + _piles(scene, theme, width, pile_rows)
    indent = Segment(" " * ((columns - width) // 2), style_of(theme.ink, theme.background))
    for cells in lines:
        segments = [indent]
        for colour, run in groupby(cells, key=lambda cell: cell[1]):
            segments.append(Segment("".join(text for text, _ in run), style_of(colour, theme.background)))
        yield segments


@cache
def style_of(colour: Colour, background: Colour) -> Style:
    return Style(color=Color.from_rgb(*colour), bgcolor=Color.from_rgb(*background))


class _Braille:
    """A grid of cells of two dots by four. A cell takes the colour of the last thing drawn in it."""

    def __init__(self, bins: int, width: int, height: int) -> None:
        self.bins = bins
        self.dots = np.zeros((height, width), int)
        self.colours = np.zeros((height, width), int)  # numbers in a palette
        self.has_ball = np.zeros((height, width), bool)

    def draw(self, sideways: Floats32, down: Floats32, colour: ArrayLike, *, balls: bool = False) -> None:
        """Set a dot at each place, which is in the board's own units."""
        height, width = self.dots.shape
        x = ((sideways / self.bins + 0.5) * 2 * width).astype(int).clip(0, 2 * width - 1)
        y = (down / (self.bins - 1) * 4 * height).astype(int).clip(0, 4 * height - 1)
        cells = y // 4, x // 2
        np.bitwise_or.at(self.dots, cells, _DOTS[y % 4, x % 2])
        self.colours[cells] = colour
        if balls:
            self.has_ball[cells] = True

    def cells(self, palette: list[Colour]) -> list[list[Cell]]:
        codes = np.where(self.dots, _EMPTY_BRAILLE + self.dots, ord(" "))
        codes[self.has_ball] = ord("●")
        return [
            [(chr(code), palette[colour]) for code, colour in zip(row_codes, row_colours, strict=True)]
            for row_codes, row_colours in zip(codes.tolist(), self.colours.tolist(), strict=True)
        ]


def _triangle(scene: Scene, theme: Theme, width: int, height: int) -> list[list[Cell]]:
    """Draw the pegs, then the beads, then the balls."""
    bins = len(scene.labels)
    board = lattice(bins)
    grid = _Braille(bins, width, height)
    palette = [theme.faded(colour, light) for light in _LIGHTS for colour in theme.ramp] + [theme.ball]
    ball_colour = len(palette) - 1

    light = np.digitize(scene.flows.sum(0) * light_gain(bins), (0.1, 0.5))
    peg_colours = _in_palette(scene.expected_position, light)
    order = np.argsort(light)  # the brightest last
    grid.draw(across(bins)[order], board.row[order].astype(np.float32), peg_colours[order])
    for wave in scene.waves:
        sideways, down, peg = wave.beads.at(scene.clock - wave.start)
        colours = _in_palette(wave.setting.expected_position[peg[::_BEAD_STRIDE]], light=len(_LIGHTS) - 1)
        grid.draw(sideways[::_BEAD_STRIDE], down[::_BEAD_STRIDE], colours)
    for wave in scene.waves:
        sideways, down, _ = wave.balls.at(scene.clock - wave.start)
        if len(down) == 1 and scene.pace.single:
            hops = np.arange(0, min(down[0], board.rows), 0.5, dtype=np.float32)
            # A bounce of -1 makes each hop straight.
            trail_sideways, trail_down, _ = fly(wave.balls.paths, np.zeros(len(hops), np.intp), hops, bounce=-1)
            grid.draw(trail_sideways, trail_down, ball_colour)
        grid.draw(sideways, down, ball_colour, balls=True)
    return grid.cells(palette)


def _in_palette(positions: Floats32, light: NDArray[np.intp] | int) -> NDArray[np.intp]:
    """The palette's number for each place on the ramp, at one of the `_LIGHTS`."""
    return light * SHADES + (positions * (SHADES - 1)).astype(np.intp)


def _piles(scene: Scene, theme: Theme, width: int, height: int) -> list[list[Cell]]:
    """Draw the piles, and under them a line of labels. Of bins that share a column, the tallest is shown."""
    bins = len(scene.labels)
    pitch = max(1, width // bins)
    lines: list[list[Cell]] = [[] for _ in range(height + 1)]
    for group in np.array_split(np.arange(bins), min(bins, width)):
        bin = int(group[scene.piles.heights[group].argmax()])
        colour = theme.of_bin(bin, bins)
        eighths = round(8 * height * scene.piles.heights[bin])
        for row in range(height):
            below = 8 * (height - 1 - row)
            block = _BLOCKS[min(8, max(0, eighths - below))]
            lines[row].append(((block * max(1, pitch - 1)).ljust(pitch), colour))
        label = scene.labels[bin]
        shown = set_cell_size(sign(label), pitch - 1) + " " if scene.shows_words else _label(label, pitch)
        lines[-1].append((shown, colour if eighths else theme.muted))
    return lines


def _label(label: str, columns: int) -> str:
    """A label's first character, padded to so many columns."""
    shown = sign(label)[0]
    if not 0 < cell_len(shown) <= columns:
        shown = "·"
    if columns == _WIDEST_BIN:
        shown = " " + shown
    return shown + " " * (columns - cell_len(shown))
