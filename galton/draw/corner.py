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
    """From the top: the likeliest characters, and then either figures that the moment calls for or the legend."""
    if (drop := scene.focus) is None:
        return
    box, theme, pouring = layout.corner, canvas.theme, not scene.pace.characters
    figures = _pour_figures(scene) if pouring else _rivals_guess(scene)
    rows = 5 - len(figures)
    canvas.text(canvas.shorten(_heading(drop), box.width), box.left, box.top + 14, theme.muted)
    for rank, number in enumerate(np.argsort(-drop.chances, kind="stable")[:rows].tolist()):
        y, chance = box.top + 42 + rank * ROW, float(drop.chances[number])
        colour = theme.of_bin(int(scene.bins.of[number]), len(scene.bins)) if chance else theme.line
        canvas.text(
            sign(scene.bins.characters[number]), box.left + 7, y, mix(colour, theme.ink, 0.25), 17, "mono", CENTRE
        )
        length = scene.likely[rank] / max(scene.likely[0], 1e-9) * (0.55 + 0.45 * scene.likely[0] ** 0.5)
        canvas.box(FRect(box.left + 26, y - 4, max((box.width - 84) * length, 3), 8), colour, 4)
        canvas.text(percent(chance), box.right, y, theme.ink if chance else theme.muted, at=RIGHT)
    y = box.top + 46 + rows * ROW
    possible = drop.chances[drop.chances > 0]
    for line in figures or [f"{abs(possible @ np.log2(possible)):.1f} bits of choice"]:
        canvas.text(line, box.right, y, theme.ink if figures else theme.muted, SMALL, at=RIGHT)
        y += 21
    if not figures:
        _paint_legend(canvas, layout, scene, y + 17)


def _heading(drop: Drop) -> str:
    seen, recalls = drop.place.seen, MODES[drop.place.mode].recalls
    if not recalls:
        return "whatever came before"
    if drop.place.slot >= 0:
        return "from both sides" if recalls > 1 else "from the left"
    if drop.place.prompt.endswith("\t"):  # a translation
        seen = "\n" + seen.removeprefix(drop.place.prompt)
    if seen == "\n":
        return "at the start"
    if recalls == 1:
        return f"after “{sign(seen[-1])}”"
    recent = seen[1:][-recalls:]
    if len(seen) > recalls + 1 and " " in recent[:-4]:  # begin with a whole word
        recent = recent.partition(" ")[2]
    return f"after “{recent}”"


def _paint_legend(canvas: Canvas, layout: Layout, scene: Scene, y: float) -> None:
    theme, right = canvas.theme, layout.corner.right
    if canvas.measure("one ball writes one character", SMALL) + 24 > layout.room_beside(y + 16):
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
        return ["pouring…", *[""] * (3 if scene.focus and scene.focus.place.mode == "bell" else 1)]
    lines = [f"{piles.counts.sum():,.0f} beads", f"{piles.distance:.2%} off the marks"]
    if scene.focus and scene.focus.place.mode == "bell":
        found, theory = mean_and_spread(piles.counts), mean_and_spread(piles.odds)
        lines += [
            f"{name} {a:.2f}, in theory {b:.2f}" for name, a, b in zip(("mean", "spread"), found, theory, strict=True)
        ]
    return lines


def _rivals_guess(scene: Scene) -> list[str]:
    if scene.task != "blank" or scene.focus is None or (guess := scene.focus.aside) is None:
        return []
    likeliest = (f"{sign(scene.bins.characters[number])} {percent(guess[number])}" for number in np.argsort(-guess)[:3])
    return ["a GPT, from the left alone:", "     ".join(likeliest)]
