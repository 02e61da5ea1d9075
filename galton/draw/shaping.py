"""Text to positioned glyphs, carets and line breaks, in any script. Lengths are in ems."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

import bidi
import uharfbuzz as hb
from unicode_segmentation_rs import line_break_units  # the standard library has no line breaking

from galton.draw.fonts import IGNORABLE, INVISIBLE, Face, Font, font_for, printable

# The blocks of the right-to-left scripts, and the controls that start a right-to-left run.
_RIGHT_TO_LEFT = re.compile(
    "[\u0590-\u08ff\u200f\u202b\u202e\u2067\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
)
_KANA = re.compile("[\u3041-\u30ff]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_MOST_PER_EM = 8  # characters
_CONTEXT = 64  # characters on each side of an index that are searched for a grapheme's ends


class Glyph(NamedTuple):
    font: Font
    id: int
    x: float  # from the line's left end
    y: float  # below the baseline
    character: int  # the index of its first character


class _RunGlyph(NamedTuple):
    id: int
    x: float  # from the run's left end
    y: float
    cluster: int  # the index in the run of its first character
    advance: float


class _Run(NamedTuple):
    """A stretch of one font, script and direction, shaped."""

    font: Font
    glyphs: tuple[_RunGlyph, ...]  # from the left
    width: float
    length: int  # in characters
    rtl: bool


class _BidiRun(NamedTuple):
    level: int  # in Unicode's bidirectional algorithm
    start: int  # the index of its first character
    run: _Run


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
            widths = {0: 0.0}  # of each cluster
            for glyph in run.glyphs:
                widths[glyph.cluster] = widths.get(glyph.cluster, 0.0) + glyph.advance
            x = left + run.width if run.rtl else left
            direction = -1 if run.rtl else 1
            for first, after in pairwise([*sorted(widths), run.length]):
                step = direction * widths[first] / (after - first)
                for index in range(start + first, start + after):
                    edges[index] = x, x + step
                    x += step
        return edges


@lru_cache(maxsize=4096)
def shape(text: str, face: Face, rtl: bool | None = None, *, colour: bool = True) -> Line:
    """Shape one line. It runs as its first letter does, unless `rtl` says. Without `colour`, emoji are outlines."""
    rtl = is_rtl(text) if rtl is None else rtl
    # A joiner or selector that stands alone, as on a bin, would otherwise show nothing.
    shown = INVISIBLE if IGNORABLE.fullmatch(text) else printable(text.removesuffix("\n"))
    placed = []
    x = 0.0
    for _, start, run in _visual_order(list(_runs(shown, face, rtl=rtl, colour=colour))):
        placed.append((start, x, run))
        x += run.width
    return Line(text, rtl, x, tuple(placed))


def is_rtl(text: str) -> bool:
    """Whether its first letter runs from right to left."""
    if not _RIGHT_TO_LEFT.search(text):
        return False
    for kind in map(unicodedata.bidirectional, text):
        if kind in ("L", "R", "AL"):
            return kind != "L"
    return False


def break_lines(paragraph: str, face: Face, room: float) -> list[int]:
    """The index at which each line starts. Spaces at a line's end take no room."""
    starts = [0]
    index = 0
    x = 0.0
    for word in line_break_units(_encodable(paragraph)):
        word_ink, _ = _word_widths(word, face)
        pieces = graphemes(word) if word_ink > room else [word]
        for piece in pieces:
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
    most = int(max(0.0, room) * _MOST_PER_EM) + _CONTEXT  # `text` may be a book
    stops = _stops(text[:most])
    count = bisect_right(stops, room, key=lambda stop: shape(text[:stop], face, colour=colour).width)
    return text[: stops[max(0, count - 1)]]


def graphemes(text: str) -> list[str]:
    """Split a text into what a reader takes for single characters."""
    return list(map(str, unicodedata.iter_graphemes(text)))


def previous_stop(text: str, index: int) -> int:
    """The last grapheme boundary before `index`, or 0."""
    stops = _stops_near(text, index)
    return stops[max(0, bisect_left(stops, index) - 1)]


def next_stop(text: str, index: int) -> int:
    """The first grapheme boundary after `index`, or the text's length."""
    stops = _stops_near(text, index)
    return stops[min(len(stops) - 1, bisect_right(stops, index))]


def _stops(text: str) -> list[int]:
    """Every grapheme boundary, including both ends."""
    return list(accumulate(map(len, graphemes(text)), initial=0))


def _stops_near(text: str, index: int) -> list[int]:
    start = max(0, min(index, len(text)) - _CONTEXT)
    while start and "\U0001f1e6" <= text[start] <= "\U0001f1ff":  # flags pair up from the start of their run
        start -= 1
    return [start + stop for stop in _stops(text[start : max(0, index) + _CONTEXT])]


def _encodable(text: str) -> str:
    """Replace lone surrogates, since the line breaker takes UTF-8."""
    return _SURROGATE.sub(INVISIBLE, text)


@lru_cache(maxsize=2**15)
def _word_widths(word: str, face: Face) -> tuple[float, float]:
    """A word's width without the spaces at its end, and with them."""
    word = word.removesuffix("\n")
    body = word.rstrip()
    ink = sum(run.width for _, _, run in _runs(printable(body), face, rtl=False, colour=True))
    return ink, ink + sum(shape(space, face).width for space in word[len(body) :])


def _runs(text: str, face: Face, *, rtl: bool, colour: bool) -> Iterator[_BidiRun]:
    """Split a text wherever its font, script or direction changes, and shape each run, in reading order."""
    clusters = graphemes(text)
    levels = _levels(text, clusters, rtl)
    styles = [_style(cluster, face, colour) for cluster in clusters]
    # Han characters have regional forms. Only kana say which are meant.
    han_language = "ja" if _KANA.search(text) else "zh-Hans"
    start = 0
    for (style, level), group in groupby(zip(styles, levels, clusters, strict=True), key=lambda entry: entry[:2]):
        font, script = style
        piece = "".join([cluster for _, _, cluster in group])
        language = han_language if script == "CJK" else "und"
        yield _BidiRun(level, start, _shape_run(piece, font, level % 2 == 1, language))
        start += len(piece)


@lru_cache(maxsize=2**15)
def _style(grapheme: str, face: Face, colour: bool) -> tuple[Font, str]:
    """A grapheme's font, and its script if that needs shaping by rules of its own.

    A space counts as a script, so that each word is shaped and cached alone, and a line is as wide as its words.
    """
    base = grapheme[0]
    if base.isspace():
        script = "SPACE"
    elif "\u0590" <= base < "\u1d00":  # Hebrew, Arabic, and the scripts of South and South-East Asia
        script = unicodedata.name(base, "").partition(" ")[0]
    elif "\u2e80" <= base < "\ua000":
        script = "CJK"
    else:
        script = ""
    return font_for(grapheme, face, colour=colour), script


def _levels(text: str, clusters: list[str], rtl: bool) -> list[int]:
    """Each grapheme's level in Unicode's bidirectional algorithm. Odd levels run from right to left."""
    if not (text and (rtl or _RIGHT_TO_LEFT.search(text))):
        return [0] * len(clusters)
    # The library gives its levels only in this report, one for each byte of UTF-8.
    report = str(bidi.get_display(text, base_dir="R" if rtl else "L", debug=True))
    levels = re.findall(r"Level\(\s*(\d+)", report.rpartition("levels:")[2])
    offsets = accumulate((len(cluster.encode()) for cluster in clusters[:-1]), initial=0)
    return [int(levels[offset]) for offset in offsets]


def _visual_order(runs: list[_BidiRun]) -> list[_BidiRun]:
    """Order runs from the left. From the highest level down, each stretch at that level or above is reversed."""
    highest = max((run.level for run in runs), default=0)
    for level in range(highest, 0, -1):
        ordered: list[_BidiRun] = []
        stretch: list[_BidiRun] = []
        for run in runs:
            if run.level >= level:
                stretch.append(run)
            else:
                ordered += [*reversed(stretch), run]
                stretch = []
        runs = [*ordered, *reversed(stretch)]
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
    glyphs = []
    x = 0.0
    for info, position in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
        advance = position.x_advance * font.unit
        left = x + position.x_offset * font.unit
        down = -position.y_offset * font.unit
        glyphs.append(_RunGlyph(info.codepoint, left, down, info.cluster, advance))
        x += advance
    return _Run(font, tuple(glyphs), x, len(text), rtl)
