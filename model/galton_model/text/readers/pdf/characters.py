"""A page's characters as PDFium finds them. Asking where one is takes a call, so that is done only as needed."""

import ctypes
import math
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

lazy from pypdfium2 import raw

HYPHEN = "\ufffe"  # PDFium's sign for a hyphen at the end of a line
_HYPHEN_CODE = "\x02"  # the same, when it is asked for one character
NOTHING = "\xad"  # a soft hyphen, which keeps a character's index and is removed at the end
# In ems. Where a file names a letter and its vowel signs together, PDFium may give the box of a sign for all of them.
LEAST_HEIGHT = 0.3
SAME_POINT = 0.01
RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_SPACE_IN_INDIC = re.compile(" (?<=[\u0900-\u0dff] )(?=[\u0900-\u0dff])")
# TeX's bitmap fonts don't say what their glyphs are, so PDFium gives their places in the font.
_TEX_CODES = {
    **dict(zip("\x0b\x0c\x0e\x0f", "ﬀﬁﬃﬄ", strict=True)),  # in the OT1 encoding
    **dict(zip("\x10\x11\x15\x16\x1b\x1c\x1d\x1e\x1f\xf7\xff", "“”–—ﬀﬁﬂﬃﬄœß", strict=True)),  # in T1
}
_TEX_CODE = re.compile(f"[{''.join(_TEX_CODES)}]")


class Box(NamedTuple):
    """A rectangle in points, with y upwards."""

    left: float
    bottom: float
    right: float
    top: float

    @classmethod
    def around(cls, boxes: Iterable[Box]) -> Box:
        lefts, bottoms, rights, tops = zip(*boxes, strict=True)
        return cls(min(lefts), min(bottoms), max(rights), max(tops))


class Glyph(NamedTuple):
    """Where a character is, with the page turned so that its baseline is level."""

    start: float  # its origin, on the baseline
    end: float
    baseline: float
    size: float  # of its type


class Characters:
    """An index into `text` is also PDFium's index of that character."""

    def __init__(self, page: Any) -> None:
        textpage = page.get_textpage()
        self._textpage = textpage  # which keeps the handle open
        self._handle = textpage.raw
        self._rectangle = raw.FS_RECTF()
        self._matrix = raw.FS_MATRIX()
        self._x = ctypes.c_double()
        self._y = ctypes.c_double()
        self.text: str = textpage.get_text_range()
        count = textpage.count_chars()
        if len(self.text) != count:  # it skipped control characters, or joined surrogates
            codes = (raw.FPDFText_GetUnicode(self._handle, index) for index in range(count))
            self.text = "".join(map(chr, codes)).replace(_HYPHEN_CODE, HYPHEN)
        self.text = _TEX_CODE.sub(self._decode_tex, self.text)
        self.text = _SPACE_IN_INDIC.sub(self._close_syllables, self.text)

    def box(self, index: int) -> Box:
        """The room that a character takes on the page, which is as tall as its font."""
        edges = self._rectangle
        raw.FPDFText_GetLooseCharBox(self._handle, index, edges)
        return Box(edges.left, edges.bottom, edges.right, edges.top)

    def ink_centre(self, index: int) -> float:
        """The x of the middle of a character's strokes."""
        left, _, right, _ = self._textpage.get_charbox(index)
        return float(left + right) / 2

    def glyph(self, index: int) -> Glyph:
        matrix = self._matrix
        raw.FPDFText_GetMatrix(self._handle, index, matrix)
        raw.FPDFText_GetCharOrigin(self._handle, index, self._x, self._y)
        angle = math.atan2(matrix.b, matrix.a)
        cos = math.cos(angle)
        sin = math.sin(angle)
        box = self.box(index)
        return Glyph(
            start=self._x.value * cos + self._y.value * sin,
            end=max(box.left * cos, box.right * cos) + max(box.bottom * sin, box.top * sin),
            baseline=self._y.value * cos - self._x.value * sin,
            size=abs(raw.FPDFText_GetFontSize(self._handle, index) * (matrix.d * cos - matrix.c * sin)),
        )

    def is_space(self, index: int) -> bool:
        """Whether there is a space here. Beside right-to-left letters, those that PDFium infers can't be trusted."""
        if self.text[index : index + 1] != " ":
            return False
        return not (self._is_inferred(index) and RIGHT_TO_LEFT.search(self.text, max(0, index - 1), index + 2))

    def text_object(self, index: int) -> Any:
        return raw.FPDFText_GetTextObject(self._handle, index)

    def _is_inferred(self, index: int) -> bool:
        """Whether PDFium put a space here because it saw a gap. Such a space has no width."""
        box = self.box(index)
        return box.left == box.right

    def _decode_tex(self, code: re.Match[str]) -> str:
        is_unnamed = raw.FPDFText_HasUnicodeMapError(self._handle, code.start()) == 1
        return _TEX_CODES[code[0]] if is_unnamed else code[0]

    def _close_syllables(self, space: re.Match[str]) -> str:
        """Blank a space that PDFium inferred because it knows only where a syllable starts, and not its width."""
        index = space.start()
        is_false = self._is_inferred(index) and self.box(index).left <= self.glyph(index - 1).start + SAME_POINT
        return NOTHING if is_false else " "
