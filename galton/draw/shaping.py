"""Text to positioned glyphs, carets and line breaks, in any script. Lengths are in ems."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, groupby, pairwise
from operator import itemgetter
from typing import NamedTuple

import bidi
import uharfbuzz as hb
import unicode_segmentation_rs as segmentation

from galton.draw.fonts import IGNORABLE, INVISIBLE, Face, Font, font_for, printable

# The blocks of the right-to-left scripts, and the controls that start a right-to-left run.
_RIGHT_TO_LEFT = re.compile(
    "[\u0590-\u08ff\u200f\u202b\u202e\u2067\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
)
_KANA = re.compile("[\u3041-\u30ff]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_CONTEXT = 64  # characters on each side of an index that are searched for a grapheme's ends


class Glyph(NamedTuple):
    font: Font
    id: int
    x: float  # from the line's left end
    y: float  # below the baseline
    character: int  # the index of its first character


class _Run(NamedTuple):
    """A stretch of one font, script and direction, shaped."""

    font: Font
    glyphs: tuple[tuple[int, float, float, int, float], ...]  # id, x, y, cluster and advance, from the left
    width: float
    length: int  # in characters
    rtl: bool


@dataclass(frozen=True, eq=False)
class Line:
    """One line of shaped text. Every x is measured from its left end, whichever way it runs."""

    text: str
    rtl: bool
    width: float
    _runs: tuple[tuple[int, float, _Run], ...]  # from the left: the index of the first character, x, and the run

    @cached_property
    def glyphs(self) -> tuple[Glyph, ...]:
        return tuple(
            Glyph(run.font, id, left + x, y, start + cluster)
            for start, left, run in self._runs
            for id, x, y, cluster, _ in run.glyphs
        )

    def caret(self, index: int) -> float:
        """Where the character before `index` ends, which in mixed directions is beside what was just typed."""
        if not self.text:
            return 0.0
        return self._edges[index - 1][1] if index else self._edges[0][0]

    def span(self, index: int) -> tuple[float, float]:
        """A character's left and right. The characters of a ligature or cluster share it evenly."""
        start, end = self._edges[index]
        return min(start, end), max(start, end)

    def index_at(self, x: float) -> int:
        """The nearest caret stop: never inside a grapheme, nor after a closing newline."""
        return min(_stops(self.text.removesuffix("\n")), key=lambda index: abs(self.caret(index) - x))

    @cached_property
    def _edges(self) -> list[tuple[float, float]]:
        """The x at which each character starts and ends, in its own direction."""
        end = 0.0 if self.rtl else self.width
        edges = [(end, end)] * len(self.text)
        for start, left, run in self._runs:
            widths = {0: 0.0}
            for _, _, _, cluster, advance in run.glyphs:
                widths[cluster] = widths.get(cluster, 0.0) + advance
            x = left + run.width if run.rtl else left
            for first, after in pairwise([*sorted(widths), run.length]):
                step = widths[first] / (after - first) * (-1 if run.rtl else 1)
                for index in range(start + first, start + after):
                    edges[index] = x, x + step
                    x += step
        return edges


@lru_cache(maxsize=4096)
def shape(text: str, face: Face, rtl: bool | None = None, *, colour: bool = True) -> Line:
    """One line. It runs as its first letter does, unless `rtl` says. Without `colour`, emoji are outlines."""
    rtl = is_rtl(text) if rtl is None else rtl
    # A joiner or selector that stands alone, as on a bin, would otherwise show nothing.
    shown = INVISIBLE if IGNORABLE.fullmatch(text) else printable(text.removesuffix("\n"))
    placed, x = [], 0.0
    for _, start, run in _reordered(list(_runs(shown, face, rtl, colour))):
        placed.append((start, x, run))
        x += run.width
    return Line(text, rtl, x, tuple(placed))


def is_rtl(text: str) -> bool:
    """Whether its first letter runs from right to left."""
    if not _RIGHT_TO_LEFT.search(text):
        return False
    return next((kind for kind in map(unicodedata.bidirectional, text) if kind in ("L", "R", "AL")), "L") != "L"


def break_lines(paragraph: str, face: Face, room: float) -> list[int]:
    """The index at which each line starts. Spaces at a line's end take no room."""
    starts, index, x = [0], 0, 0.0
    for word in segmentation.line_break_units(_encodable(paragraph)):
        ink, advance = _word_widths(word, face)
        for piece in segmentation.graphemes(word, True) if ink > room else (word,):
            if piece is not word:
                ink, advance = _word_widths(piece, face)
            if ink and x + ink > room and index > starts[-1]:
                starts.append(index)
                x = 0.0
            index += len(piece)
            x += advance
        if word[-1] == "\n" and index < len(paragraph):
            starts.append(index)
            x = 0.0
    return starts


def fitting(text: str, face: Face, room: float, *, colour: bool = True) -> str:
    """As many whole graphemes from the start of `text` as fit."""
    stops = _stops(text[: int(max(0.0, room) * 8) + _CONTEXT])  # no more can fit, and `text` may be a book
    count = bisect_right(stops, room, key=lambda stop: shape(text[:stop], face, colour=colour).width)
    return text[: stops[max(0, count - 1)]]


def previous_stop(text: str, index: int) -> int:
    """The last grapheme boundary before `index`, or 0."""
    stops = _stops_near(text, index)
    return stops[max(0, bisect_left(stops, index) - 1)]


def next_stop(text: str, index: int) -> int:
    """The first grapheme boundary after `index`, or the text's length."""
    stops = _stops_near(text, index)
    return stops[min(len(stops) - 1, bisect_right(stops, index))]


def _stops(text: str) -> list[int]:
    return [0, *accumulate(map(len, segmentation.graphemes(_encodable(text), True)))]


def _stops_near(text: str, index: int) -> list[int]:
    start = max(0, min(index, len(text)) - _CONTEXT)
    while start and "\U0001f1e6" <= text[start] <= "\U0001f1ff":  # flags pair up from the start of their run
        start -= 1
    return [start + stop for stop in _stops(text[start : max(0, index) + _CONTEXT])]


def _encodable(text: str) -> str:
    """The libraries take UTF-8, which has no lone surrogates."""
    return _SURROGATE.sub(INVISIBLE, text)


@lru_cache(maxsize=2**15)
def _word_widths(word: str, face: Face) -> tuple[float, float]:
    """Without the spaces at its end, and with them."""
    word = word.removesuffix("\n")
    body = word.rstrip()
    ink = sum(run.width for _, _, run in _runs(printable(body), face, False, True))
    return ink, ink + sum(shape(space, face).width for space in word[len(body) :])


def _runs(text: str, face: Face, rtl: bool, colour: bool) -> Iterator[tuple[int, int, _Run]]:
    """In reading order: each run's bidi level, the index of its first character, and its glyphs."""
    graphemes = segmentation.graphemes(text, True)
    levels = _levels(text, graphemes, rtl)
    # Han characters have regional forms. Only kana say which are meant.
    language = "ja" if _KANA.search(text) else "zh-Hans"
    styles = [_style(grapheme, face, colour) for grapheme in graphemes]
    start = first = 0
    for after in range(1, len(graphemes) + 1):
        if after == len(graphemes) or styles[after] != styles[first] or levels[after] != levels[first]:
            (font, script), level, piece = styles[first], levels[first], "".join(graphemes[first:after])
            yield level, start, _shape_run(piece, font, level % 2 == 1, language if script == "CJK" else "und")
            start, first = start + len(piece), after


@lru_cache(maxsize=2**15)
def _style(grapheme: str, face: Face, colour: bool) -> tuple[Font, str]:
    """Its font, and its script if that needs shaping by rules of its own.

    A space counts as a script, so that each word is shaped and cached alone, and a line is as wide as its words.
    """
    base = grapheme[0]
    if base.isspace():
        script = "SPACE"
    elif "\u0590" <= base < "\u1d00":
        script = unicodedata.name(base, "").partition(" ")[0]
    elif "\u2e80" <= base < "\ua000":
        script = "CJK"
    else:
        script = ""
    return font_for(grapheme, face, colour=colour), script


def _levels(text: str, graphemes: list[str], rtl: bool) -> list[int]:
    """Each grapheme's level in Unicode's bidirectional algorithm. Odd levels run from right to left."""
    if not (text and (rtl or _RIGHT_TO_LEFT.search(text))):
        return [0] * len(graphemes)
    # The library gives its levels only in this report, one for each byte of UTF-8.
    report = str(bidi.get_display(text, base_dir="R" if rtl else "L", debug=True))
    levels = re.findall(r"Level\(\s*(\d+)", report.rpartition("levels:")[2])
    offsets = accumulate((len(grapheme.encode()) for grapheme in graphemes[:-1]), initial=0)
    return [int(levels[offset]) for offset in offsets]


def _reordered(runs: list[tuple[int, int, _Run]]) -> list[tuple[int, int, _Run]]:
    """From the left. From the highest level down, each stretch at that level or above is reversed."""
    for level in range(max((run[0] for run in runs), default=0), 0, -1):
        stretches = groupby([(run[0] >= level, run) for run in runs], itemgetter(0))
        runs = [run for reverse, stretch in stretches for _, run in [*stretch][:: -1 if reverse else 1]]
    return runs


@lru_cache(maxsize=2**14)
def _shape_run(text: str, font: Font, rtl: bool, language: str) -> _Run:
    buffer = hb.Buffer()
    buffer.add_str(text)
    buffer.direction = "rtl" if rtl else "ltr"
    buffer.language = language  # always set, or the locale would choose, and a poster would differ between machines
    buffer.flags = hb.BufferFlags.BOT  # a mark without a letter sits on a dotted circle
    buffer.guess_segment_properties()
    # In Latin fonts, contextual alternates turn -> into an arrow, which would hide what was written.
    hb.shape(font.harfbuzz, buffer, {"calt": False} if text.isascii() else None)
    glyphs, x, unit = [], 0.0, font.unit
    for info, position in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
        advance = position.x_advance * unit
        glyphs.append((info.codepoint, x + position.x_offset * unit, -position.y_offset * unit, info.cluster, advance))
        x += advance
    return _Run(font, tuple(glyphs), x, len(text), rtl)
