"""SubRip and WebVTT: the spoken words, a cue to a line."""

import html
import re

from galton_model.text.source import Source

_TIME = r"(?:\d+:)?\d+:\d+(?:[,.:]\d+)?"
_TIMING = rf"{_TIME} *--> *{_TIME}"
_START = re.compile(rf"WEBVTT\b|(?:\d+\s+)?{_TIMING}")
# Ruby readings, tags, positioning codes, notes of sounds and music signs.
_UNSPOKEN = re.compile(r"<rt>[^<]*|</?[\w:.][^<>]*>|\{\\[^{}]*\}|\[[^][]*\]|\([A-Z ,'-]+\)|[♪♫]")


def recognises(source: Source) -> bool:
    if source.suffix in (".srt", ".vtt"):
        return "-->" in (source.head or "")
    return source.suffix in ("", ".txt") and bool(_START.match(source.head or ""))


def read(source: Source) -> str:
    spoken, before = [], [""]
    for cue in re.split(rf"(?m)^(?:\d+\n)? *{_TIMING}.*\n", re.sub(r"(?m)^ $", "&nbsp;", source.as_written()))[1:]:
        rows = html.unescape(_UNSPOKEN.sub("", re.split(r"\n[ \t]*\n", cue)[0])).split("\n")
        rows = [" ".join(row.split()) for row in rows if row.strip(" \t\xa0-")]
        # Automatic captions scroll: each cue begins with the last line of the one before.
        new = rows[1:] if rows[:1] == before[-1:] and source.suffix == ".vtt" else rows
        before = rows or before
        spoken += re.split(r"(?:^|\n)(?:[-–—]|>>) ?", "\n".join(new))  # a dash begins each speaker's words
    return "\n".join(words.replace("\n", " ") for words in spoken if words)
