"""Laying out paragraphs, and undoing the line breaks that only made them fit a page."""

import re
import unicodedata
from collections.abc import Sequence

LONGEST_VERSE = 60  # characters in an average line of a poem or a list
_ATTACHED_DASH = re.compile(r"[^\s-](?:--|[-—\u05be])$")  # U+05BE is Hebrew's hyphen


def spaced(paragraphs: Sequence[str]) -> str:
    """Join paragraphs, with a blank line between those of prose. In a poem each is a line, and stays as typed."""
    filled = [paragraph for paragraph in paragraphs if paragraph.strip()]
    if sum(map(width, filled)) > LONGEST_VERSE * len(filled):
        return "\n\n".join(paragraph.strip() for paragraph in filled)
    return re.sub(r"\n{3,}", "\n\n", "\n".join(map(str.rstrip, paragraphs)))


def width(text: str) -> int:
    """Its width in columns, of which a Chinese or Japanese character takes two."""
    return len(text) if text.isascii() else len(text) + sum(map(_is_wide, text))


def first_word(line: str) -> str:
    """What would have had to fit on the line before."""
    line = line.lstrip()
    return line[:1] if _is_wide(line[:1]) else line.partition(" ")[0]


def is_verse(lines: Sequence[str]) -> bool:
    """Whether every line begins with a capital, which wrapping would hardly bring about."""
    return len(lines) > 2 and all(line.lstrip(" \t\"'“‘«(—-_")[:1].isupper() for line in lines)


def unwrapped(lines: Sequence[str]) -> str:
    """Join the lines of a paragraph into one."""
    pieces = [lines[0].strip()]
    for line in map(str.strip, lines[1:]):
        end = pieces[-1][-3:]
        touching = _is_unspaced(end[-1:]) or _is_unspaced(line[:1]) or _ATTACHED_DASH.search(end)
        pieces.append(line if touching else f" {line}")
    return "".join(pieces)


def _is_wide(character: str) -> bool:
    return bool(character) and unicodedata.east_asian_width(character) in "WF"


def _is_unspaced(character: str) -> bool:
    return _is_wide(character) and not "가" <= character <= "힣"  # Korean is wide, but has spaces
