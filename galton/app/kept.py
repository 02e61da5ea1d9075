"""The lines that the user chose to keep, in a file in their folder. docs/formats.md describes it."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from galton import model_store
from galton.scene.page import TYPED, Page
from galton_model import files
from galton_model.errors import PARSE_ERRORS, Mistake
from galton_model.text.cleaning import tidy

FORMAT = 1
FEWEST_TYPED = 40  # characters that make a page worth keeping
LAST_PAGE = "your last page"


@dataclass(frozen=True)
class KeptLine:
    text: str
    source: str  # the model's name, or `LAST_PAGE`


class Kept:
    """Each change reads the file anew, since another window may have kept something in the meantime."""

    def __init__(self) -> None:
        self.lines: list[KeptLine] = []  # newest first
        with suppress(Mistake):  # it is reported when something is to be kept
            self.lines = _read()

    def add(self, text: str, source: str) -> None:
        self._write([KeptLine(text, source), *(line for line in _read() if line.text != text)])

    def remove(self, unwanted: KeptLine) -> None:
        self._write([line for line in _read() if line != unwanted])

    def keep_page(self, page: Page | None) -> None:
        """So that what was typed isn't lost when its page goes. It takes the place of the page kept before."""
        if page and page.typed >= FEWEST_TYPED:
            text = page.text[page.authors.index(TYPED) :].strip()
            with suppress(Mistake):  # not worth holding up a closing window
                self._write([KeptLine(text, LAST_PAGE), *(line for line in _read() if line.source != LAST_PAGE)])

    def _write(self, lines: list[KeptLine]) -> None:
        stored = json.dumps({"format": FORMAT, "lines": [*map(asdict, lines)]}, indent=2, ensure_ascii=False)
        files.save(_path(), stored.encode(), replace=True)
        self.lines = lines


def _path() -> Path:
    return model_store.home() / "kept.json"


def _read() -> list[KeptLine]:
    """A file that can't be read is never written over."""
    try:
        stored = json.loads(_path().read_bytes())
        if stored["format"] > FORMAT:
            raise Mistake(f"{_path()} is in a newer format. Upgrade Galton to keep more lines.")
        return [KeptLine(tidy(line["text"]), tidy(line["source"])) for line in stored["lines"]]
    except FileNotFoundError:
        return []
    except (OSError, *PARSE_ERRORS) as error:
        raise Mistake(f"{_path()} can't be read. Mend it or move it away, and keep that line again.") from error
