"""Small boards side by side: one for each character of a phrase, or one for each mode."""

from dataclasses import replace

import numpy as np
from pygame import FRect

from galton.board.flight import across
from galton.board.pegs import Floats, Paths, bins_of, expected_position, lattice, solve, walk
from galton.draw.lettering import percent
from galton.draw.shaping import is_rtl
from galton.export import Report
from galton.export.poster.drop_arrays import DropArrays
from galton.export.poster.material import Material, gather_drops
from galton.export.vector.canvas import TOP, VectorCanvas, measure, shorten
from galton.export.vector.figures import curves, lines
from galton.writing.modes import MODES
from galton.writing.writer import Writer
from galton_model.text.cleaning import sign

LIGHTS = 8
PLOTTED_BEADS = 1400  # on the whole sheet


def gather_modes(writer: Writer, length: int, report: Report) -> Material:
    drops: list[DropArrays] = []

    def report_all(share: float) -> None:
        report((len(drops) + share) / len(MODES))

    for mode in MODES:
        fallen = gather_drops(writer.with_options(mode=mode), length, report_all)
        drops.extend(fallen.drops)
    return replace(fallen, drops=drops)


def draw(canvas: VectorCanvas, box: FRect, material: Material) -> None:
    (drops,) = material.drops
    columns = max(range(1, len(drops) + 1), key=lambda n: min(box.width / n, box.height / -(-len(drops) // n) / 1.05))
    columns = int(np.clip(columns + (0, 1, -1, 2, 3, -2)[canvas.design.variation % 6], 1, len(drops)))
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
        _board(canvas, cell, drops.odds[number], drops.paths[:, number], len(drops))
        baseline = cell.bottom + 1.12 * size
        if character.isspace():
            canvas.text(
                sign(character), cell.centerx, baseline - 0.3 * size, 0.7 * size, canvas.theme.muted, "mono", 0.5
            )
        else:
            canvas.text(character, cell.centerx, baseline, size, canvas.theme.ink, canvas.face, 0.5)
        canvas.text(percent(2 ** -drops.surprise[number]), cell.right, baseline, 0.32 * size, canvas.theme.muted, at=1)


def draw_modes(canvas: VectorCanvas, box: FRect, material: Material) -> None:
    """Each board stands as it did for a fairly open choice in the second half of what it wrote."""
    wide, theme = box.width > 1.2 * box.height, canvas.theme
    openness = (70 + 13 * canvas.design.variation) % 100
    across, down = (box.width + 30) / len(MODES), (box.height + 26) / len(MODES)
    for number, drops in enumerate(material.drops):
        if wide:
            cell = FRect(box.left + number * across, box.top, across - 30, box.height)
            board = FRect(cell.topleft, (cell.width, 0.6 * cell.height))
            words = FRect(cell.left, board.bottom + 26, cell.width, 0.4 * cell.height - 26)
        else:
            cell = FRect(box.left, box.top + number * down, box.width, down - 26)
            board = FRect(cell.topleft, (0.54 * cell.width, cell.height))
            words = FRect(board.right + 36, cell.top + 0.12 * cell.height, 0.46 * cell.width - 36, 0.88 * cell.height)
        half = len(drops) // 2
        moment = half + int(np.abs(drops.entropy[half:] - np.percentile(drops.entropy[half:], openness)).argmin())
        _board(canvas, board, drops.odds[moment], drops.paths[:, moment], len(MODES))
        canvas.text(MODES[drops.mode].title, words.left, words.top + 22, 24, theme.ink, canvas.face)
        canvas.text(f"{drops.surprise.mean():.1f} bits a character", words.right, words.top + 22, 11, theme.muted, at=1)
        text = " ".join(drops.text.replace("\n", " / ").split())
        for y in np.arange(words.top + 54, words.bottom, 21).tolist():
            line = shorten(text, words.width + measure("…", 13.5, "mono"), 13.5, "mono").removesuffix("…")
            canvas.text(line, words.left, y, 13.5, theme.faded(theme.ink, 0.85), "mono")
            text = text[len(line) :].lstrip()


def _board(canvas: VectorCanvas, box: FRect, odds: Floats, path: Paths, boards: int) -> None:
    """Each hop as heavy as its flow, the odds as bars, and the one ball's way in the ball's own colour."""
    bins, board, pegs = len(odds), lattice(len(odds)), solve(odds)
    pitch, tall = box.width / bins, 0.8 * box.height
    nodes = box.centerx + across(bins) * pitch + 1j * (box.top + board.row / board.rows * tall)
    feet, floor, level = nodes[board.pegs :], box.bottom, TOP if canvas.design.pens else -1
    canvas.stroke(lines([feet[0], nodes[0], feet[-1]]), canvas.theme.muted, 0.5, 0.45, level)
    canvas.stroke(lines([box.left + 1j * floor, box.right + 1j * floor]), canvas.theme.muted, 0.5, 0.45, level)

    heights = 0.17 * box.height * odds / max(odds.max(), 0.08)
    shown = np.flatnonzero(heights > 0.3)
    corners = pitch * np.array([-0.36, -0.36, 0.36, 0.36]) - 1j * np.outer(heights[shown], [0, 1, 1, 0])
    bars = lines(feet[shown, None].real + 1j * floor + corners)
    canvas.stroke(bars, shown / board.rows, canvas.nib if canvas.design.pens else 0)
    if canvas.design.pens:  # a pen can't be paler, so it follows beads, which crowd where the flow is heavy
        beads = int(min(PLOTTED_BEADS / boards, box.width / canvas.nib / 4)) + 1
        paths = walk(pegs.right, np.random.default_rng(path).random((board.rows, beads)))
        canvas.stroke(lines(nodes[paths.T]), bins_of(paths) / board.rows, canvas.nib)
    else:
        peg = np.tile(np.arange(board.pegs), 2)
        onward = peg + board.row[peg] + 1 + np.repeat([0, 1], board.pegs)
        flow = np.concatenate([pegs.to_left, pegs.to_right]) * (board.row[peg] + 1.0) ** 0.75
        glow = np.floor(np.minimum(1, 1.3 * flow**0.55) * LIGHTS) / LIGHTS
        start, onward, glow = nodes[peg[glow > 0]], onward[glow > 0], glow[glow > 0]
        hops = curves(np.column_stack([start, nodes[onward].real + 1j * start.imag, nodes[onward]]))
        canvas.stroke(hops, expected_position(odds)[onward], min(pitch, 12) * (0.07 + 0.24 * glow), 0.2 + 0.8 * glow)
    way = nodes[path]
    points = np.append(way[0], np.column_stack([way[1:].real + 1j * way[:-1].imag, way[1:]]))
    weight = float(np.clip(box.width / 190, 0.5, 2))
    canvas.stroke(curves(points), canvas.theme.ball, weight, level=TOP)
    canvas.dots(way[-1], 2.6 * weight, canvas.theme.ball, level=TOP)
