"""Subtitles and transcripts: the spoken words, a cue to a line."""

import html
import re
from itertools import pairwise

lazy import pysubs2

from galton_model.text.readers.content import Chat, Prose
from galton_model.text.source import Source

SCROLLING_SHARE = 1 / 3  # of cues that begin with the line before. With fewer, someone is repeating themselves

_TIME = r"(?:\d+:)?\d+:\d+(?:[,.:]\d+)?"
_TIMING = rf"{_TIME} *--> *{_TIME}"
_START = re.compile(rf"WEBVTT\b|(?:\d+\s+)?{_TIMING}")
_VOICE = re.compile(r"<v(?:\.[\w.-]+)? ([^<>]+)>")
_UNSPOKEN = re.compile(
    r"<rt>[^<]*"  # a ruby reading
    rf"|</?(?i:[biuscv]|em|strong|font|span|lang|ruby|rt)(?:[ .][^<>]*)?>|<{_TIME}>"
    r"|\{\\[^{}]*\}"  # a positioning code
    r"|\[[^][]*\]|\([A-Z ,'-]+\)|[♪♫]"  # a sound
)
_NEW_SPEAKER = re.compile(r"(?:^|\n)(?:[-–—]|>>) ?")


def recognises(source: Source) -> bool:
    head = source.head or ""
    if source.suffix in (".ass", ".ssa"):
        return head.startswith("[")
    if source.suffix in (".srt", ".vtt"):
        return "-->" in head
    return source.suffix in ("", ".txt") and bool(_START.match(head))


def read(source: Source) -> Prose | Chat:
    """A transcript that names the voices of most cues is a chat."""
    text = source.as_written()
    cues = _substation_cues(text) if source.suffix in (".ass", ".ssa") else _timed_cues(text)
    spoken = _without_scrolling([_spoken_lines(cue) for cue in cues])
    voices = [_VOICE.search(cue) for cue in cues]
    if 2 * sum(map(bool, voices)) > len(cues):
        names = (html.unescape(voice[1]) if voice else "" for voice in voices)
        return Chat.of(zip(names, map(" ".join, spoken), strict=True))
    speeches = (speech for lines in spoken for speech in _NEW_SPEAKER.split("\n".join(lines)))
    return Prose("\n".join(speech.replace("\n", " ") for speech in speeches if speech))


def _substation_cues(text: str) -> list[str]:
    events = sorted(pysubs2.SSAFile.from_string(text, "ass"))
    return [event.plaintext for event in events if event.is_text]


def _timed_cues(text: str) -> list[str]:
    """The cues of SubRip or WebVTT. pysubs2 would take a line with two of YouTube's word times for a new cue."""
    text = re.sub(r"(?m)^ $", "&nbsp;", text)  # an empty line inside a cue
    blocks = re.split(rf"(?m)^(?:\d+\n)? *{_TIMING}.*\n", text)[1:]
    return [re.split(r"\n[ \t]*\n", block)[0] for block in blocks]


def _spoken_lines(cue: str) -> list[str]:
    lines = html.unescape(_UNSPOKEN.sub("", cue)).split("\n")
    return [" ".join(line.split()) for line in lines if line.strip(" \t\xa0-")]


def _without_scrolling(cues: list[list[str]]) -> list[list[str]]:
    """Give each line once. Automatic captions scroll, so that each cue begins with the last lines of the one before."""
    shown = [lines for lines in cues if lines]
    overlaps = [_overlap(before, lines) for before, lines in pairwise(shown)]
    if sum(map(bool, overlaps)) <= SCROLLING_SHARE * len(overlaps) or all(len(lines) == 1 for lines in shown):
        return cues
    repeated = iter([0, *overlaps])
    return [lines[next(repeated) :] if lines else [] for lines in cues]


def _overlap(before: list[str], lines: list[str]) -> int:
    return max((count for count in range(1, 4) if before[-count:] == lines[:count]), default=0)
