"""Words that a reader of the page can't see: white on white, under a black box, off the page, or never painted.

A page that might have any is rendered, and a word is hidden if its place in the picture is all one shade.
"""

import ctypes
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

lazy from pypdfium2 import raw

from galton_model.text.readers.pdf.characters import HYPHEN, LEAST_HEIGHT, Box, Characters

PALE = 200  # of 255. Ink that is this light in every channel may not show
LEAST_CONTRAST = 8  # of 255, between the lightest and darkest pixels of a word that shows
SMALLEST = 2.0  # points. Lower type can't be read, and a thinner shape can't cover a word
PICTURE_SIDE = 1200  # pixels along the longer side of the page
DEEPEST_FORM = 15  # forms within forms
_WORD = re.compile(rf"[^\s{HYPHEN}]+{HYPHEN}?")


@dataclass
class Contents:
    """What a page is made of, as far as that bears on what can be seen."""

    painted_runs: int = 0
    unpainted_runs: int = 0
    has_graphics: bool = False
    has_image: bool = False
    may_hide_text: bool = False

    @property
    def is_recognised_scan(self) -> bool:
        """Whether it is a picture of a page with its text laid invisibly over it, as OCR does."""
        return self.has_image and self.unpainted_runs > self.painted_runs


def survey(page: Any) -> Contents:
    """Look through a page's objects, which is much quicker than rendering it."""
    contents = Contents()
    paper = Box(*page.get_bbox())
    objects = (raw.FPDFPage_GetObject(page.raw, index) for index in range(raw.FPDFPage_CountObjects(page.raw)))
    for kind, item in _flatten(objects, DEEPEST_FORM):
        box = _bounds(item)
        if kind != raw.FPDF_PAGEOBJ_TEXT:
            is_backdrop = kind == raw.FPDF_PAGEOBJ_PATH and not contents.painted_runs and _is_pale(item)
            is_thin = min(box.right - box.left, box.top - box.bottom) < SMALLEST
            contents.has_graphics |= not is_backdrop
            contents.has_image |= kind == raw.FPDF_PAGEOBJ_IMAGE
            contents.may_hide_text |= not (is_backdrop or is_thin)
        elif _is_unpainted(item):
            contents.unpainted_runs += 1
            contents.may_hide_text = True
        else:
            is_tiny = box.top - box.bottom < SMALLEST and _font_size(item) < SMALLEST
            contents.painted_runs += 1
            contents.may_hide_text |= is_tiny or _is_pale(item) or Box.around([box, paper]) != paper
    return contents


def erase_hidden_words(page: Any, characters: Characters, contents: Contents) -> int:
    """Turn the hidden words of `characters` into spaces, and return how many there were."""
    if not characters.text or not contents.may_hide_text or contents.is_recognised_scan:
        return 0
    if not all(page.get_size()):  # it is cropped to nothing, so it can't be rendered
        return 0
    picture = _Picture(page)
    count = 0

    def erase_if_hidden(word: re.Match[str]) -> str:
        nonlocal count
        run = characters.text_object(word.start())
        if contents.unpainted_runs and not contents.has_image and _is_unpainted(run):
            is_hidden = True  # though other words may show in the same place
        else:
            is_hidden = _leaves_no_mark(word, characters, picture) and _can_render(word[0], run)
        if not is_hidden:
            return word[0]
        count += any(map(str.isalnum, word[0]))
        return " " * len(word[0])

    characters.text = _WORD.sub(erase_if_hidden, characters.text)
    return count


def _leaves_no_mark(word: re.Match[str], characters: Characters, picture: _Picture) -> bool:
    """Whether a word is too small to read, or its place is blank. Most words are cleared by their ends alone."""
    ends = Box.around([characters.box(word.start()), characters.box(word.end() - 1)])
    if ends.top - ends.bottom >= SMALLEST and not picture.is_blank(ends):
        return False
    box = Box.around(map(characters.box, range(*word.span())))
    height = box.top - box.bottom
    width = box.right - box.left
    if width <= 0 or height < LEAST_HEIGHT * characters.glyph(word.start()).size:
        return False  # the box isn't the word's, so there is no telling
    is_tiny = max(height, width / len(word[0])) < SMALLEST and any(map(str.isalnum, word[0]))
    return is_tiny or picture.is_blank(box)


class _Picture:
    """The page in shades of grey, without its annotations."""

    def __init__(self, page: Any) -> None:
        self._paper = Box(*page.get_bbox())
        self._scale = PICTURE_SIDE / max(page.get_size())
        unturned = -page.get_rotation() % 360
        bitmap = page.render(self._scale, unturned, grayscale=True, draw_annots=False, may_draw_forms=False)
        self._pixels = bitmap.to_numpy().copy()
        bitmap.close()

    def is_blank(self, box: Box) -> bool:
        """Whether a word's box is all one shade. Its neighbours reach into the edges, so those don't count."""
        inset = min(box.top - box.bottom, box.right - box.left) / 6
        rows = self._span(self._paper.top - box.top + inset, self._paper.top - box.bottom - inset)
        columns = self._span(box.left + inset - self._paper.left, box.right - inset - self._paper.left)
        pixels = self._pixels[rows, columns]
        return not pixels.size or bool(pixels.max() - pixels.min() < LEAST_CONTRAST)

    def _span(self, start: float, end: float) -> slice:
        return slice(max(0, int(start * self._scale)), max(0, int(end * self._scale) + 1))


def _can_render(word: str, run: Any) -> bool:
    """Whether a blank says anything. This computer may lack a font that the file only names."""
    return word.isascii() or raw.FPDFFont_GetIsEmbedded(raw.FPDFTextObj_GetFont(run)) == 1 or _is_pale(run)


def _flatten(objects: Iterator[Any], depth: int) -> Iterator[tuple[int, Any]]:
    """Yield each object and its kind in the order of painting, with a form's contents in its place."""
    for item in objects:
        kind = raw.FPDFPageObj_GetType(item)
        if kind != raw.FPDF_PAGEOBJ_FORM:
            yield kind, item
        elif depth:
            indices = range(raw.FPDFFormObj_CountObjects(item))
            yield from _flatten((raw.FPDFFormObj_GetObject(item, index) for index in indices), depth - 1)


def _bounds(item: Any) -> Box:
    edges = [ctypes.c_float() for _ in Box._fields]
    raw.FPDFPageObj_GetBounds(item, *edges)
    return Box(*[edge.value for edge in edges])


def _font_size(run: Any) -> float:
    size = ctypes.c_float()
    matrix = raw.FS_MATRIX()
    raw.FPDFTextObj_GetFontSize(run, size)
    raw.FPDFPageObj_GetMatrix(run, matrix)
    return abs(size.value) * math.hypot(matrix.c, matrix.d)


def _is_pale(item: Any) -> bool:
    red, green, blue, alpha = channels = [ctypes.c_uint() for _ in "rgba"]
    if not raw.FPDFPageObj_GetFillColor(item, *channels):
        return False
    return min(red.value, green.value, blue.value) > PALE or alpha.value < 255 - PALE


def _is_unpainted(run: Any) -> bool:
    return bool(raw.FPDFTextObj_GetTextRenderMode(run) == raw.FPDF_TEXTRENDERMODE_INVISIBLE)
