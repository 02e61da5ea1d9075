"""The words beside the board: the likeliest characters, how a pour is converging, and what the marks mean."""

import numpy as np
from pygame import FRect

from galton.draw.canvas import CENTRE, RIGHT, SMALL, Canvas
from galton.draw.layout import Layout
from galton.draw.lettering import percent
from galton.draw.theme import mix
from galton.scene.piles import mean_and_spread
from galton.scene.scene import Scene
from galton.writing.drop import Drop
from galton_model.text.cleaning import sign

ROW = 25.0


def paint_corner(canvas: Canvas, layout: Layout, scene: Scene) -> None:
    """From the top: the likeliest characters, and then either figures that the moment calls for or the legend."""
    if (drop := scene.focus) is None:
        return
    box, theme, pouring = layout.corner, canvas.theme, not scene.pace.characters
    figures = _pour_figures(scene, drop) if pouring else _baseline_guess(scene, drop)
    rows = 5 - len(figures)
    canvas.text(canvas.shorten(scene.presenter.heading(drop.place), box.width), box.left, box.top + 14, theme.muted)
    for rank, number in enumerate(np.argsort(-drop.sampling_probs, kind="stable")[:rows].tolist()):
        y, chance = box.top + 42 + rank * ROW, float(drop.sampling_probs[number])
        colour = theme.of_bin(int(scene.bins.of[number]), len(scene.bins)) if chance else theme.line
        character = sign(scene.bins.characters[number])
        canvas.text(character, box.left + 7, y, mix(colour, theme.ink, 0.25), 17, "mono", CENTRE)
        length = scene.likely[rank] / max(scene.likely[0], 1e-9) * (0.55 + 0.45 * scene.likely[0] ** 0.5)
        canvas.box(FRect(box.left + 26, y - 4, max((box.width - 92) * length, 3), 8), colour, 4)
        canvas.text(percent(chance), box.right, y, theme.ink if chance else theme.muted, at=RIGHT)
    y = box.top + 46 + rows * ROW
    possible = drop.sampling_probs[drop.sampling_probs > 0]
    for line in figures or [f"{abs(possible @ np.log2(possible)):.1f} bits of choice"]:
        canvas.text(line, box.right, y, theme.ink if figures else theme.muted, SMALL, at=RIGHT)
        y += 21
    if not figures:
        _paint_legend(canvas, layout, scene, y + 17)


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


def _pour_figures(scene: Scene, drop: Drop) -> list[str]:
    piles, names = scene.piles, ("mean", "spread") if drop.place.mode == "bell" else ()
    if not piles.counts.any():
        return ["pouring…", "", *("" for _ in names)]
    moments = zip(names, mean_and_spread(piles.counts), mean_and_spread(piles.odds), strict=False)
    theory = [f"{name} {found:.2f}, in theory {expected:.2f}" for name, found, expected in moments]
    return [f"{piles.counts.sum():,.0f} beads", f"{piles.distance:.2%} off the marks", *theory]


def _baseline_guess(scene: Scene, drop: Drop) -> list[str]:
    if (guess := drop.left_only_probs) is None:
        return []
    likeliest = (f"{sign(scene.bins.characters[number])} {percent(guess[number])}" for number in np.argsort(-guess)[:3])
    return ["a GPT, from the left alone:", "     ".join(likeliest)]
