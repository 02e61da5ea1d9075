"""Small boards side by side: one for each character of a phrase, or one for each mode."""

import numpy as np
from pygame import FRect

from galton.board.flight import across
from galton.board.pegs import Floats, Paths, expected_position, lattice, solve
from galton.draw.lettering import percent
from galton.draw.shaping import is_rtl
from galton.export.drop_arrays import DropArrays
from galton.export.svg import PENS, SvgCanvas, curves, dots, measure, shorten
from galton.writing.modes import MODES
from galton_model.text.cleaning import sign

LIGHTS = 8


def draw(svg: SvgCanvas, box: FRect, all_drops: list[DropArrays], seed: int) -> None:
    (drops,) = all_drops
    columns = max(range(1, len(drops) + 1), key=lambda n: min(box.width / n, box.height / -(-len(drops) // n) / 1.05))
    rows = -(-len(drops) // columns)
    width = min(box.width / columns, 1.1 * box.height / rows)
    height = min(box.height / rows, 1.45 * width)
    grid = FRect(0, 0, columns * width, rows * height).move_to(center=box.center)
    for number, character in enumerate(drops.text):
        row, column = divmod(number, columns)
        column = columns - 1 - column if is_rtl(drops.text) else column
        cell = FRect(grid.left + column * width, grid.top + row * height, width, height)
        cell.inflate_ip(-0.08 * width, -0.1 * height)
        size = 0.17 * min(cell.width, cell.height)
        cell.height -= 1.25 * size
        _board(svg, cell, drops.odds[number], drops.paths[:, number])
        baseline = cell.bottom + 1.12 * size
        if character.isspace():
            svg.text(sign(character), cell.centerx, baseline - 0.3 * size, 0.7 * size, svg.theme.muted, "mono", 0.5)
        else:
            svg.text(character, cell.centerx, baseline, size, svg.theme.ink, "serif", 0.5)
        svg.text(percent(2 ** -drops.surprise[number]), cell.right, baseline, 0.32 * size, svg.theme.muted, at=1)


def draw_modes(svg: SvgCanvas, box: FRect, all_drops: list[DropArrays], seed: int) -> None:
    """Each board stands as it did for the most open choice in the second half of what it wrote."""
    wide, theme = box.width > 1.2 * box.height, svg.theme
    for number, drops in enumerate(all_drops):
        if wide:
            cell = FRect(box.left + number * (box.width + 30) / 5, box.top, (box.width + 30) / 5 - 30, box.height)
            board = FRect(cell.topleft, (cell.width, 0.6 * cell.height))
            words = FRect(cell.left, board.bottom + 26, cell.width, 0.4 * cell.height - 26)
        else:
            cell = FRect(box.left, box.top + number * (box.height + 26) / 5, box.width, (box.height + 26) / 5 - 26)
            board = FRect(cell.topleft, (0.54 * cell.width, cell.height))
            words = FRect(board.right + 36, cell.top + 0.12 * cell.height, 0.46 * cell.width - 36, 0.88 * cell.height)
        half = len(drops) // 2
        moment = half + int(np.abs(drops.choice[half:] - np.percentile(drops.choice[half:], 70)).argmin())
        _board(svg, board, drops.odds[moment], drops.paths[:, moment])
        svg.text(MODES[drops.mode].title, words.left, words.top + 22, 24, theme.ink, "serif")
        svg.text(f"{drops.surprise.mean():.1f} bits a character", words.right, words.top + 22, 11, theme.muted, at=1)
        text = " ".join(drops.text.replace("\n", " / ").split())
        for y in np.arange(words.top + 54, words.bottom, 21).tolist():
            line = shorten(text, words.width + measure("…", 13.5, "mono"), 13.5, "mono").removesuffix("…")
            svg.text(line, words.left, y, 13.5, theme.faded(theme.ink, 0.85), "mono")
            text = text[len(line) :].lstrip()


def _board(svg: SvgCanvas, box: FRect, odds: Floats, path: Paths) -> None:
    """Each hop as heavy as its flow, the odds as bars, and the one ball's way in the ball's own colour."""
    bins, board, pegs = len(odds), lattice(len(odds)), solve(odds)
    pitch, tall = box.width / bins, 0.8 * box.height
    nodes = box.centerx + across(bins) * pitch + 1j * (box.top + board.row / board.rows * tall)
    left, floor = nodes[board.pegs].real, box.bottom
    outline = f"M{left:.2f} {box.top + tall:.2f}L{box.centerx:.2f} {box.top:.2f}l{box.centerx - left:.2f} {tall:.2f}"
    svg.stroke(f"{outline}M{box.left:.2f} {floor:.2f}H{box.right:.2f}", svg.theme.muted, 0.5, 0.45, level=-1)

    peg = np.tile(np.arange(board.pegs), 2)
    row = board.row[peg]
    onward = peg + row + 1 + np.repeat([0, 1], board.pegs)
    flow = np.concatenate([pegs.to_left, pegs.to_right]) * (row + 1.0) ** 0.75
    light = (np.minimum(1, 1.3 * flow**0.55) * LIGHTS).astype(int)
    pens = (expected_position(odds)[onward] * (PENS - 1)).round().astype(int)
    start, end = nodes[peg], nodes[onward]
    hops = np.array(curves(np.column_stack([start, end.real + 1j * start.imag, end])[light > 0]))
    pens, light = pens[light > 0], light[light > 0]
    for pen, level in np.unique(np.column_stack([pens, light]), axis=0).tolist():
        glow = level / LIGHTS
        lines = "".join(hops[(pens == pen) & (light == level)])
        svg.stroke(lines, svg.pen(pen / (PENS - 1)), min(pitch, 12) * (0.07 + 0.24 * glow), 0.2 + 0.8 * glow)

    heights = 0.17 * box.height * odds / max(odds.max(), 0.08)
    for bin in np.flatnonzero(heights > 0.3).tolist():
        bar = f"M{left + (bin - 0.36) * pitch:.2f} {floor:.2f}v{-heights[bin]:.2f}h{0.72 * pitch:.2f}V{floor:.2f}z"
        svg.fill(bar, svg.pen(bin / board.rows))
    way = nodes[path]
    points = np.append(way[0], np.column_stack([way[1:].real + 1j * way[:-1].imag, way[1:]]))
    weight = float(np.clip(box.width / 190, 0.5, 2))
    svg.stroke(curves(points[None])[0], svg.theme.ball, weight, level=1)
    svg.fill(dots(way[-1:], 2.6 * weight), svg.theme.ball, level=1)
