"""The words beside the board: the likeliest characters, how a pour is converging, and what the marks mean."""

import numpy as np
from pygame import FRect

from galton.draw.canvas import CENTRE, RIGHT, SMALL, Canvas
from galton.draw.fonts import sign
from galton.draw.layout import Layout
from galton.draw.theme import mix
from galton.scene.piles import mean_and_spread
from galton.scene.scene import Scene
from galton.writing.drop import Drop
from galton.writing.modes import MODES

ROW = 25.0


def percent(chance: float) -> str:
    """Never 0% for what can happen, nor 100% for what may not."""
    if 0 < chance < 0.001 or 0.999 < chance < 1 - 1e-12:
        return "<0.1%" if chance < 0.5 else ">99.9%"
    return f"{chance:.0%}" if 0.0995 <= chance < 0.995 or chance == 0 or chance > 0.999 else f"{chance:.1%}"


def paint_corner(canvas: Canvas, layout: Layout, scene: Scene) -> None:
    if (drop := scene.focus) is None:
        return
    box, theme = layout.corner, canvas.theme
    canvas.text(canvas.shorten(_heading(drop), box.width), box.left, box.top + 14, theme.muted)
    room = box.width - 84
    for rank, number in enumerate(np.argsort(-drop.chances, kind="stable")[:5].tolist()):
        y, chance = box.top + 42 + rank * ROW, float(drop.chances[number])
        colour = theme.of_bin(int(scene.bins.of[number]), len(scene.bins)) if chance else theme.line
        canvas.text(
            sign(scene.bins.characters[number]), box.left + 7, y, mix(colour, theme.ink, 0.25), 17, "mono", CENTRE
        )
        length = room * scene.likely[rank] / max(scene.likely[0], 1e-9) * (0.55 + 0.45 * scene.likely[0] ** 0.5)
        canvas.box(FRect(box.left + 26, y - 4, max(length, 3), 8), colour, 4)
        canvas.text(percent(chance), box.right, y, theme.ink if chance else theme.muted, at=RIGHT)
    possible = drop.chances[drop.chances > 0]
    bits = abs(possible @ np.log2(possible))
    canvas.text(f"{bits:.1f} bits of choice", box.right, box.top + 46 + 5 * ROW, theme.muted, SMALL, at=RIGHT)


def _heading(drop: Drop) -> str:
    seen, recalls = drop.place.seen, MODES[drop.place.mode].recalls
    if not recalls:
        return "whatever came before"
    if seen == "\n":
        return "at the start"
    if recalls == 1:
        return f"after “{sign(seen[-1])}”"
    recent = seen[1:][-recalls:]
    if len(seen) > recalls + 1 and " " in recent[:-4]:  # begin with a whole word
        recent = recent.partition(" ")[2]
    return f"after “{recent}”"


def paint_legend(canvas: Canvas, layout: Layout, scene: Scene) -> None:
    """On the right, below the corner. Each line is shown only where the triangle leaves room for it."""
    theme, right, y = canvas.theme, layout.corner.right, layout.corner.top + 84 + 5 * ROW
    lines = _pour_figures(scene) if not scene.pace.characters else []
    for line in lines:
        if canvas.measure(line, SMALL) <= layout.room_beside(y + 8):
            canvas.text(line, right, y, theme.ink, SMALL, at=RIGHT)
        y += 20
    if lines or canvas.measure("what else could have come", SMALL) + 24 > layout.room_beside(y + 28):
        return
    canvas.text("one ball writes one character", right - 24, y, mix(theme.muted, theme.ink, 0.5), SMALL, at=RIGHT)
    canvas.disc(right - 7, y, 5, theme.ball, halo=0.4)
    if scene.pace.beads:
        y += 21
        canvas.text("what else could have come", right - 24, y, theme.muted, SMALL, at=RIGHT)
        for dx, dy, bin in ((-11, 2, 2), (-7, -4, 4), (-3, 2, 6)):
            canvas.disc(right + dx, y + dy, 2.1, theme.of_bin(bin, 9))
    y += 21
    canvas.text("expected height", right - 24, y, theme.muted, SMALL, at=RIGHT)
    canvas.rule(right - 14, y, 14, 1.4, theme.ink)


def _pour_figures(scene: Scene) -> list[str]:
    piles = scene.piles
    if not piles.counts.any():
        return ["pouring…"]
    lines = [f"{piles.counts.sum():,.0f} beads", f"{piles.distance:.2%} off the marks"]
    if scene.focus and scene.focus.place.mode == "bell":
        found, theory = mean_and_spread(piles.counts), mean_and_spread(piles.odds)
        lines += [
            f"{name} {a:.2f}, in theory {b:.2f}" for name, a, b in zip(("mean", "spread"), found, theory, strict=True)
        ]
    return lines
