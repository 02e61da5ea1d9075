"""Tiles on their way from the bins to the page, where each becomes its text."""

import math

import pygame
from pygame import FRect

from galton.draw import sprites
from galton.draw.canvas import CENTRE, Canvas
from galton.draw.page import PageView
from galton.draw.shaping import shape
from galton.draw.theme import SHADES, Theme, mix
from galton.draw.tiles import blank_tile
from galton.scene.frame import FlyingTile
from galton_model.text.cleaning import sign

ARC = 0.16  # how far a flight bows upwards, as a share of its length
GROWTH = 0.45  # of the type's size, which a tile has gained halfway
MELTING = 0.72  # of a flight, after which the tile fades from around its text


def paint_flights(canvas: Canvas, tiles: tuple[FlyingTile, ...], view: PageView, theme: Theme) -> None:
    """Paint tiles of `theme` over a page that is in the canvas's colours."""
    for tile in reversed(tiles):
        row = view.row_of(tile.stop - 1)
        if row is None:
            continue
        offsets = row.overlap(tile.stop - len(tile.label), tile.stop)
        boxes = [row.box_of(offset) for offset in offsets]
        goal = complex(boxes[0].unionall(boxes).centerx, row.baseline - 0.36 * row.size)
        _paint_tile(canvas, tile, goal, row.size, theme)


def _paint_tile(canvas: Canvas, tile: FlyingTile, goal: complex, size: float, theme: Theme) -> None:
    start = complex(tile.x, tile.y)
    eased = tile.progress**2 * (3 - 2 * tile.progress)
    along = 1 - (1 - eased) ** 1.5  # it leaves briskly, and comes in gently
    swell = math.sin(math.pi * along)
    place = start + (goal - start) * along - 1j * ARC * abs(goal - start) * swell
    size += 2 * round(GROWTH * size * swell / 2)  # in steps, so that few glyphs are made
    solid = min(1.0, (1 - tile.progress) / (1 - MELTING))

    text = sign(tile.label)
    box = FRect(0, 0, max(shape(text, "serif").width + 0.45, 0.95) * size, 1.45 * size)
    ground = mix(theme.on_tile.background, theme.ramp[round(tile.colour * (SHADES - 1))], 0.4)
    picture = blank_tile(canvas.pixels(box).size, ground, canvas.scale)
    if solid < 1:
        picture = sprites.faded(picture, max(0.0, solid))
    centre = round(place.real * canvas.scale), round((place.imag + 0.12 * size) * canvas.scale)
    canvas.surface.blit(picture, picture.get_rect(center=centre), special_flags=pygame.BLEND_PREMULTIPLIED)
    if solid > 0.5 or not tile.label.isspace():
        ink = theme.on_tile.ink if solid > 0.5 else canvas.theme.ink
        canvas.text(text, place.real, place.imag, ink, size, "serif", CENTRE)
