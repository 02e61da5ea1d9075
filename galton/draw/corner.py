"""The words beside the board: what its marks mean, or for those who ask, the figures behind them."""

import numpy as np
import pygame
from pygame import FRect

from galton.draw import materials
from galton.draw.canvas import CENTRE, RIGHT, SMALL, Canvas
from galton.draw.layout import Layout
from galton.draw.lettering import percent
from galton.draw.theme import mix
from galton.scene.piles import mean_and_spread
from galton.scene.scene import Scene
from galton.writing.drop import Drop
from galton_model.text.cleaning import sign

ROW = 22.0
FIGURE_ROW = 21.0
LIKELIEST = 5  # rows, shared between the likeliest characters and the figures
LAST_COLUMN = 62.0
LEGEND_SIZE = 13.5
LEGEND_WIDTH = 112.0
BALL_LEGEND = "The ball writes a character"
WORD_LEGEND = "The ball writes a word"
BEAD_LEGEND = "What else could have come"


def paint_corner(canvas: Canvas, layout: Layout, scene: Scene, *, exact: bool) -> None:
    drop = scene.focus
    if drop is None:
        return
    box = layout.corner
    y = box.top + 14
    if scene.pouring or not scene.pace.characters:
        figures = _pour_figures(scene, drop)
        if not exact:
            figures = figures[:1]
    else:
        figures = _baseline_guess(scene, drop)
    if exact or drop.left_only_probs is not None:
        y = _paint_likeliest(canvas, box, scene, drop, rows=LIKELIEST - len(figures))
        figures = figures or [f"entropy {drop.entropy:.1f} bits"]
    for number, figure in enumerate(figures):
        line = canvas.shorten(figure, box.width, SMALL)
        canvas.text(line, box.right, y + FIGURE_ROW * number, canvas.theme.ink, SMALL, at=RIGHT)
    if not figures:
        _paint_legend(canvas, box, scene, y)


def _paint_likeliest(canvas: Canvas, box: FRect, scene: Scene, drop: Drop, rows: int) -> float:
    """List the likeliest characters, before and after the temperature. Return where the next line goes."""
    theme = canvas.theme
    y = box.top + 14
    heading = canvas.shorten(scene.writer_class.heading(drop.place), box.width, SMALL)
    canvas.text(heading, box.left, y, theme.muted, SMALL)
    y += 20
    canvas.text("model", box.right - LAST_COLUMN, y, theme.muted, 11, at=RIGHT)
    canvas.text("tempered", box.right, y, theme.muted, 11, at=RIGHT)
    for token in np.argsort(-drop.sampling_probs, kind="stable")[:rows].tolist():
        y += ROW
        chance = float(drop.sampling_probs[token])
        bin = token if drop.words else int(scene.bins.of[token])
        colour = theme.of_bin(bin, len(drop.odds)) if chance else theme.line
        ink = mix(colour, theme.ink, 0.25)
        if drop.words:
            word = canvas.shorten(sign(drop.words.labels[bin]), box.width - LAST_COLUMN - 44, 15, "serif")
            canvas.text(word, box.left, y, ink, 15, "serif")
        else:
            canvas.text(sign(scene.bins.characters[token]), box.left + 7, y, ink, 15, "mono", CENTRE)
        if box.width > 160 and not drop.words:
            bar = FRect(box.left + 24, y - 3, max((box.width - 138) * chance, 3), 6)
            canvas.box(bar, colour, radius=3)
        canvas.text(percent(float(drop.model_probs[token])), box.right - LAST_COLUMN, y, theme.muted, SMALL, at=RIGHT)
        canvas.text(percent(chance), box.right, y, theme.ink, SMALL, at=RIGHT)
    return y + ROW + 2


def _paint_legend(canvas: Canvas, box: FRect, scene: Scene, y: float) -> None:
    """Say what the ball and the beads are."""
    theme = canvas.theme
    shadow = materials.shadow_strength(theme)
    ball = materials.ball(8 * canvas.scale, theme.ball, shadow)
    beads = materials.marbles(4.6 * canvas.scale, theme.ramp, shadow)[[10, 25, 40]]
    entries = [(WORD_LEGEND if scene.shows_words else BALL_LEGEND, [(ball, 0.0, 0.0)])]
    if scene.pace.beads:
        entries.append((BEAD_LEGEND, list(zip(beads, (-4.8, 0.0, 4.8), (4.0, -4.0, 4.0), strict=True))))
    y += 4
    for text, pictures in entries:
        lines = canvas.wrap(text, min(box.width - 30, LEGEND_WIDTH), LEGEND_SIZE)
        for number, line in enumerate(lines):
            canvas.text(line, box.right - 30, y + 18 * number, theme.muted, LEGEND_SIZE, at=RIGHT)
        middle = y + 9 * (len(lines) - 1)
        for picture, dx, dy in pictures:
            centre = round((box.right - 10 + dx) * canvas.scale), round((middle + dy) * canvas.scale)
            canvas.surface.blit(picture, picture.get_rect(center=centre), special_flags=pygame.BLEND_PREMULTIPLIED)
        y += 18 * len(lines) + 14


def _pour_figures(scene: Scene, drop: Drop) -> list[str]:
    """Lines on how near the piles are to their marks. There are as many before the first bead lands as after."""
    piles = scene.piles
    is_bell = drop.place.mode == "bell"
    if not piles.counts.any():
        return ["pouring…", "", "", ""] if is_bell else ["pouring…", ""]
    figures = [f"{piles.counts.sum():,.0f} beads", f"{piles.distance:.2%} off the marks"]
    if is_bell:
        mean, spread = mean_and_spread(piles.counts)
        true_mean, true_spread = mean_and_spread(piles.odds)
        figures.append(f"mean {mean:.2f}, in theory {true_mean:.2f}")
        figures.append(f"spread {spread:.2f}, in theory {true_spread:.2f}")
    return figures


def _baseline_guess(scene: Scene, drop: Drop) -> list[str]:
    """Lines on what a GPT would put in a filler's blank."""
    probs = drop.left_only_probs
    if probs is None:
        return []
    likeliest = (f"{sign(scene.bins.characters[token])} {percent(probs[token])}" for token in np.argsort(-probs)[:3])
    return ["a GPT, from the left alone:", "     ".join(likeliest)]
