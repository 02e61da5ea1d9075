"""The lines that the user chose to keep, in a file in their folder. docs/formats.md describes it."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass

lazy from filelock import FileLock

from galton import model_store
from galton_model import files
from galton_model.errors import PARSE_ERRORS, Mistake
from galton_model.text.cleaning import tidy

FORMAT = 1
LOCK_SECONDS = 3  # that a window waits for another one to finish with the file


@dataclass(frozen=True)
class KeptLine:
    text: str
    source: str  # the model's name


class Kept:
    """The kept lines. Each change reads the file anew, since another window may have kept something meanwhile."""

    def __init__(self) -> None:
        self._path = model_store.home() / "kept.json"
        self.lines: list[KeptLine] = []  # newest first
        self.notice = ""  # about a damaged file
        self.refresh()

    def refresh(self) -> None:
        with suppress(Mistake, OSError):  # it is reported when something is to be kept
            self.lines, damaged = self._read()
            if damaged:
                self._change(lambda lines: lines)

    def has(self, text: str) -> bool:
        return any(line.text == text for line in self.lines)

    def add(self, text: str, source: str) -> None:
        self._change(lambda lines: [KeptLine(text, source), *(line for line in lines if line.text != text)])

    def remove(self, text: str) -> None:
        self._change(lambda lines: [line for line in lines if line.text != text])

    def _change(self, change: Callable[[list[KeptLine]], list[KeptLine]]) -> None:
        """Read the lines, change them and write them. A damaged file is set aside first."""
        try:
            with FileLock(self._path.with_suffix(".lock"), timeout=LOCK_SECONDS):
                lines, damaged = self._read()
                if damaged:
                    aside = files.set_aside(self._path)
                    self.notice = f"The file of kept lines was damaged. It is set aside as {aside}"
                self._write(change(lines))
        except OSError as error:
            raise Mistake(f"Can't change {self._path}: {error.strerror or 'another window is using it'}.") from error

    def _write(self, lines: list[KeptLine]) -> None:
        stored = {"format": FORMAT, "lines": [asdict(line) for line in lines]}
        files.save_private(self._path, json.dumps(stored, indent=2, ensure_ascii=False).encode())
        self.lines = lines

    def _read(self) -> tuple[list[KeptLine], bool]:
        """The lines that can be made out, and whether the file is damaged."""
        try:
            stored = json.loads(self._path.read_bytes())
            if stored["format"] > FORMAT:
                raise Mistake(f"{self._path} is in a newer format. Upgrade Galton to keep more lines.")
            entries = list(stored["lines"])
        except FileNotFoundError:
            return [], False
        except PARSE_ERRORS:
            return [], True
        lines = []
        for entry in entries:
            with suppress(*PARSE_ERRORS):
                lines.append(KeptLine(tidy(entry["text"]), tidy(entry["source"])))
        return lines, len(lines) < len(entries)
