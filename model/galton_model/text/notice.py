"""The one line that says what was made of some files."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from galton_model.text.readers import Reader
from galton_model.text.readers.content import listed

MOST_NAMED = 5  # files
MOST_LOSSES = 3


def what_was_read(files: Sequence[Path], readers: list[Reader], details: list[str]) -> str:
    """Say which files were read, and as what. `readers` has one for each part, or none if all were plain text."""
    if not readers:
        return f"Read {_files(files)}."
    if len(readers) == 1:
        return f"Read {files[0].name} as {readers[0].one}: {details[0] if details else readers[0].keeps}."
    kinds = [reader.one if count == 1 else counted(count, reader.kind) for reader, count in Counter(readers).items()]
    said = f"Read {_files(files)} as {listed(kinds, len(kinds))}"
    return f"{said}: {'; '.join(details)}." if details else f"{said}."


def what_was_left_out(losses: list[tuple[Path, str]], *, name_files: bool) -> str:
    """Say what the readers left out. Each of `losses` is a file, and a phrase for what was left out of it."""
    if not losses:
        return ""
    phrases = [f"of {file.name} {phrase}" if name_files else phrase for file, phrase in losses[:MOST_LOSSES]]
    if others := {file for file, _ in losses[MOST_LOSSES:]}:
        phrases.append(f"and parts of {counted(len(others), 'more file')}")
    return f" Left out {'; '.join(phrases)}."


def what_was_passed_over(skipped: dict[Path, str]) -> str:
    if not skipped:
        return ""
    reasons = " or ".join(dict.fromkeys(skipped.values()))
    return f" Passed over {_files(list(skipped))}: {reasons}."


def counted(count: int, noun: str) -> str:
    """A number and its noun: "1 file", "2 files"."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def _files(files: Sequence[Path]) -> str:
    if not files:
        return "0 files"
    names = ", ".join(file.name for file in files[:MOST_NAMED])
    if len(files) > MOST_NAMED:
        names += f" and {len(files) - MOST_NAMED:,} more"
    return f"{counted(len(files), 'file')} ({names})"
