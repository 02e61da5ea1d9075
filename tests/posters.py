"""What the tests of posters share."""

import warnings
from dataclasses import replace

import pygame
import pypdfium2

import galton

POEM = "The lamp is lit at dusk,\nand the tide comes in.\n\nQuixotic zebras wait\nby the old stone stair."
SECRET = "Meet me at the old lighthouse when the fog bell rings, and bring the peas.\n" * 3


def poster(model, style, text=POEM, **options):
    with warnings.catch_warnings(action="ignore"):
        return galton.poster(model, style, text=text, **{"seed": 1} | options)


def restyled(made, **choices):
    return replace(made, artwork=made.artwork.redesigned(replace(made.artwork.design, **choices)))


def shown(made, *part):
    return pygame.surfarray.array3d(made.preview((240, 240), *part)).astype(int)


def pdf_text(data):
    return pypdfium2.PdfDocument(data)[0].get_textpage().get_text_range()
