"""The scene in characters: pegs and balls as Braille dots, piles as blocks, and the end of the page."""

from collections.abc import Iterator
from functools import cache
from itertools import groupby

import numpy as np
from rich.cells import cell_len
from rich.color import Color
from rich.segment import Segment
from rich.style import Style

from galton.board.flight import Floats32, across, fly
from galton.board.pegs import lattice
from galton.draw.theme import SHADES, Colour, Theme
from galton.scene.scene import Scene
from galton_model.text.cleaning import sign

_DOTS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]])  # the bit of each of a Braille cell's four rows of two dots
_BLOCKS = " ▁▂▃▄▅▆▇█"
Cell = tuple[str, Colour]


def board_lines(scene: Scene, theme: Theme, columns: int, rows: int) -> Iterator[list[Segment]]:
    """Exactly `rows` lines. With too few columns, neighbouring bins share one."""
    bins, pile_rows = len(scene.bins), max(1, rows // 4)
    width = bins * min(columns // bins, 4) or columns
    lines = [*_pegs(scene, theme, width, rows - pile_rows - 1), *_piles(scene, theme, width, pile_rows)]
    for cells in lines:
        runs = groupby(cells, lambda cell: cell[1])
        coloured = (
            Segment("".join(text for text, _ in run), style_of(colour, theme.background)) for colour, run in runs
        )
        yield [Segment(" " * ((columns - width) // 2), style_of(theme.ink, theme.background)), *coloured]


@cache
def style_of(colour: Colour, background: Colour) -> Style:
    return Style(color=Color.from_rgb(*colour), bgcolor=Color.from_rgb(*background))


def _pegs(scene: Scene, theme: Theme, width: int, height: int) -> list[list[Cell]]:
    """A cell takes the colour of the last thing drawn in it."""
    bins, board = len(scene.bins), lattice(len(scene.bins))
    dots, colours = np.zeros((height, width), int), np.zeros((height, width), int)
    palette = [*(theme.faded(c, light) for light in (0.22, 0.5, 0.8, 1) for c in theme.ramp), theme.ball]

    def draw(sideways: Floats32, down: Floats32, colour: np.typing.ArrayLike) -> tuple[np.typing.NDArray[np.intp], ...]:
        x = ((sideways / bins + 0.5) * 2 * width).astype(int).clip(0, 2 * width - 1)
        y = (down / board.rows * 4 * height).astype(int).clip(0, 4 * height - 1)
        np.bitwise_or.at(dots, (y // 4, x // 2), _DOTS[y % 4, x % 2])
        colours[y // 4, x // 2] = colour
        return y // 4, x // 2

    light = np.digitize(scene.flows.sum(0) * (board.row[: board.pegs] + 1) ** 0.8, (0.1, 0.5))
    order, shades = np.argsort(light), (scene.expected_position * (SHADES - 1)).astype(int)
    draw(across(bins)[order], board.row[order].astype(np.float32), (light * SHADES + shades)[order])
    balls = set[tuple[int, int]]()
    for wave in scene.waves:
        sideways, down, peg = wave.beads.at(scene.clock - wave.start)
        draw(
            sideways[::6], down[::6], 3 * SHADES + (wave.setting.expected_position[peg[::6]] * (SHADES - 1)).astype(int)
        )
    for wave in scene.waves:
        sideways, down, _ = wave.balls.at(scene.clock - wave.start)
        if len(down) == 1 and scene.pace.single:
            hops = np.arange(0, min(down[0], board.rows), 0.5, dtype=np.float32)
            draw(*fly(wave.balls.paths, np.zeros(len(hops), np.intp), hops, -1)[:2], len(palette) - 1)
        balls |= {*zip(*(axis.tolist() for axis in draw(sideways, down, len(palette) - 1)), strict=True)}
    return [
        [
            ("●" if (y, x) in balls else chr(0x2800 + bits) if bits else " ", palette[colour])
            for x, (bits, colour) in enumerate(zip(*row, strict=True))
        ]
        for y, row in enumerate(zip(dots.tolist(), colours.tolist(), strict=True))
    ]


def _piles(scene: Scene, theme: Theme, width: int, height: int) -> list[list[Cell]]:
    """And under them their labels."""
    bins, pitch = len(scene.bins), max(1, width // len(scene.bins))
    lines: list[list[Cell]] = [[] for _ in range(height + 1)]
    for group in np.array_split(np.arange(bins), min(bins, width)):
        bin = int(group[scene.piles.heights[group].argmax()])
        colour, eighths = theme.of_bin(bin, bins), round(8 * height * scene.piles.heights[bin])
        for row in range(height):
            block = _BLOCKS[min(8, max(0, eighths - 8 * (height - 1 - row)))]
            lines[row].append(((block * max(1, pitch - 1)).ljust(pitch), colour))
        label = sign(scene.bins.labels[bin])[0]
        label = " " * (pitch > 3) + (label if 0 < cell_len(label) <= pitch else "·")
        lines[-1].append((label + " " * (pitch - cell_len(label)), colour if eighths else theme.muted))
    return lines
