"""What a reader gives: prose, a chat, or a table that one of those is then taken from."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from galton_model.errors import Field, Mistake
from galton_model.text.cleaning import tidy

REAL_SHARE = 0.1  # of a file's words. If more is left out, the notice says so
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")  # apps put them around names and numbers


@dataclass(frozen=True)
class Prose:
    text: str
    left_out: tuple[str, ...] = ()  # each completes the notice's "Left out ..."

    def __bool__(self) -> bool:
        return bool(self.text)


@dataclass(frozen=True)
class Chat:
    messages: list[tuple[str, str]]  # who, and what. The name is empty where the file gives none
    left_out: tuple[str, ...] = ()

    @classmethod
    def of(cls, messages: Iterable[tuple[str, str]], left_out: tuple[str, ...] = ()) -> Self:
        """Put each message on one line, and drop the empty ones."""
        lines = ((one_line(name), one_line(text)) for name, text in messages)
        return cls([(name, words) for name, words in lines if words], left_out)

    def __bool__(self) -> bool:
        return bool(self.messages)

    def text(self, speaker: str | None) -> str:
        """The `Name: message` lines of one speaker, or of everyone."""
        chosen = ((name, words) for name, words in self.messages if speaker in (None, name))
        return "".join(f"{name}: {words}\n" if name else f"{words}\n" for name, words in chosen)


def one_line(text: str) -> str:
    return " ".join(tidy(_DIRECTION_MARKS.sub("", text).replace("\r", " ")).split())


def lost_share(kept: str, whole: str, why: str) -> tuple[str, ...]:
    """A phrase for `left_out`, if `kept` lacks a real share of the words of `whole`."""
    total = _size(whole)
    lost = total - _size(kept)
    if lost <= REAL_SHARE * total:
        return ()
    return (f"about {lost / total:.0%} of its words, {why}",)


def _size(text: str) -> int:
    return len(text) - text.count(" ") - text.count("\n")


def find_name(option: str, given: str, names: Sequence[str], where: str = "") -> str:
    """The name that was meant: in any case, and by the start of any of its words if only one fits."""
    wanted = one_line(given).casefold()
    for fits in (
        [name for name in names if name == given],
        [name for name in names if name.casefold() == wanted],
        [name for name in names if wanted and f" {wanted}" in f" {name.casefold()}"],
    ):
        if len(fits) == 1:
            return fits[0]
    trouble = "fits more than one" if fits else "isn't there"
    raise Mistake(Field(option), f" {given!r:.60} {trouble}. The {option}s{where} are {listed(fits or names, 12)}.")


def listed(names: Sequence[str], most: int = 5) -> str:
    """Some names as "a, b and c", or as "a, b and 7 more"."""
    shown = [name if len(name) <= 40 else f"{name[:39]}…" for name in names[:most]]
    if len(names) > most:
        shown.append(f"{len(names) - most:,} more")
    *others, last = shown
    return f"{', '.join(others)} and {last}" if others else last
