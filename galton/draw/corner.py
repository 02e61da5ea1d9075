"""The words beside the board: what its marks mean, or for those who ask, the figures behind them."""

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

ROW, LIKELIEST = 22.0, 5


def paint_corner(canvas: Canvas, layout: Layout, scene: Scene, *, exact: bool) -> None:
    if (drop := scene.focus) is None:
        return
    box, y = layout.corner, layout.corner.top + 14
    figures = _baseline_guess(scene, drop)
    if scene.pouring or not scene.pace.characters:
        figures = _pour_figures(scene, drop)[: None if exact else 1]
    if exact or drop.left_only_probs is not None:
        y = _paint_likeliest(canvas, box, scene, drop, LIKELIEST - len(figures))
        figures = figures or [f"entropy {drop.entropy:.1f} bits"]
    for number, line in enumerate(figures):
        canvas.text(
            canvas.shorten(line, box.width, SMALL), box.right, y + 21 * number, canvas.theme.ink, SMALL, at=RIGHT
        )
    if not figures:
        _paint_legend(canvas, box, scene, y)


def _paint_likeliest(canvas: Canvas, box: FRect, scene: Scene, drop: Drop, rows: int) -> float:
    """Each with its probability before and after the temperature. Returns where the next line goes."""
    theme, y = canvas.theme, box.top + 14
    canvas.text(
        canvas.shorten(scene.writer_class.heading(drop.place), box.width, SMALL), box.left, y, theme.muted, SMALL
    )
    canvas.text("model", box.right - 62, y := y + 20, theme.muted, 11, at=RIGHT)
    canvas.text("tempered", box.right, y, theme.muted, 11, at=RIGHT)
    for number in np.argsort(-drop.sampling_probs, kind="stable")[:rows].tolist():
        y, chance = y + ROW, float(drop.sampling_probs[number])
        colour = theme.of_bin(int(scene.bins.of[number]), len(scene.bins)) if chance else theme.line
        canvas.text(
            sign(scene.bins.characters[number]), box.left + 7, y, mix(colour, theme.ink, 0.25), 15, "mono", CENTRE
        )
        if box.width > 160:
            canvas.box(FRect(box.left + 24, y - 3, max((box.width - 138) * chance, 3), 6), colour, 3)
        canvas.text(percent(float(drop.model_probs[number])), box.right - 62, y, theme.muted, SMALL, at=RIGHT)
        canvas.text(percent(chance), box.right, y, theme.ink, SMALL, at=RIGHT)
    return y + ROW + 2


def _paint_legend(canvas: Canvas, box: FRect, scene: Scene, y: float) -> None:
    theme, right = canvas.theme, box.right
    if canvas.measure("The ball writes a character", SMALL) + 24 > box.width + 30:
        return
    canvas.text("The ball writes a character", right - 24, y, theme.muted, SMALL, at=RIGHT)
    canvas.disc(right - 7, y, 5, theme.ball, halo=0.4)
    if scene.pace.beads:
        canvas.text("What else could have come", right - 24, y + 22, theme.muted, SMALL, at=RIGHT)
        for dx, dy, bin in ((-11, 24, 2), (-7, 18, 4), (-3, 24, 6)):
            canvas.disc(right + dx, y + dy, 2.1, theme.of_bin(bin, 9))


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
