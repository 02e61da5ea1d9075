"""The pages that were typed on, each in a file of its own in the user's folder. docs/formats.md describes them.

A window writes only to files that it began, so two windows never write over each other's words.
"""

import json
import re
import secrets
import threading
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, get_args

from galton import model_store
from galton.scene.page import BREAK, COPIED, TYPED, WRITTEN
from galton_model import files
from galton_model.errors import PARSE_ERRORS, Mistake
from galton_model.text.cleaning import tidy

FORMAT = 1
WRITE_SECONDS = 0.5  # between two writes
RETRY_SECONDS = 3.0
MOST_PAGES = 200
MOST_SCRAPS = 50  # they are counted apart, so that stray keys never push out a paragraph
SCRAP_LENGTH = 40  # a page with fewer typed characters is a scrap

Source = Literal["page", "studio", "tour"]


def new_name() -> str:
    """A name for a page's file, which sorts by when it was begun."""
    return f"{datetime.now():%Y%m%d-%H%M%S}-{secrets.token_hex(4)}"


@dataclass(frozen=True)
class SavedPage:
    name: str  # of its file, without .json
    source: Source  # where it was typed
    text: str
    authors: str  # one for each character, as in `Page`
    typed_at: datetime = field(default_factory=lambda: datetime.now(UTC))

    @property
    def words(self) -> str:
        """The text from the first typed character on."""
        return self.text[max(0, self.authors.find(TYPED)) :].strip()


class SavedPages:
    """The folder of pages. A thread writes them, so that no frame waits for the disk."""

    def __init__(self) -> None:
        self.folder = model_store.home() / "pages"
        self.trouble = ""  # for as long as writing fails
        self.notice = ""  # about a damaged file
        self._pages: dict[str, SavedPage] = {}  # by name
        self._unwritten: dict[str, SavedPage | None] = {}  # None deletes the file
        self._lock = threading.Lock()  # guards `_unwritten` and `_writing`
        self._writing = False
        self._closing = threading.Event()
        self._thread = ThreadPoolExecutor(1)
        self.refresh()

    @property
    def newest_first(self) -> list[SavedPage]:
        return _newest_first(self._pages.values())

    @property
    def busy(self) -> bool:
        """Whether it has yet to find out if a write succeeds."""
        return bool(self._unwritten) and not self.trouble

    def save(self, page: SavedPage) -> None:
        self._pages[page.name] = page
        self._schedule(page.name, page)

    def remove(self, name: str) -> None:
        if self._pages.pop(name, None):
            self._schedule(name, None)

    def refresh(self) -> None:
        """Read the folder, which other windows add to, and delete the pages that are not worth keeping."""
        with self._lock:
            unwritten = dict(self._unwritten)
        found = {page.name: page for page in map(self._read, self.folder.glob("*.json")) if page}
        for page in _surplus(found.values()):
            if page.name not in unwritten:
                del found[page.name]
                with suppress(OSError):
                    self._path(page.name).unlink()
        self._pages = {name: page for name, page in (found | unwritten).items() if page}

    def close(self) -> Mistake | None:
        """Write what is left, and tell if it couldn't be."""
        self._closing.set()
        self._thread.shutdown()
        self._write_all()
        return Mistake(self.trouble) if self.trouble else None

    def _path(self, name: str) -> Path:
        return self.folder / f"{name}.json"

    def _read(self, path: Path) -> SavedPage | None:
        """A page, unless it is out of reach, from a newer release, or damaged. A damaged one is set aside."""
        with suppress(OSError):
            try:
                return _decode(path.stem, path.read_bytes())
            except PARSE_ERRORS:
                self.notice = f"A saved page was damaged. It is set aside as {files.set_aside(path)}"
        return None

    def _schedule(self, name: str, page: SavedPage | None) -> None:
        with self._lock:
            self._unwritten[name] = page
            if not (self._writing or self._closing.is_set()):
                self._writing = True
                self._thread.submit(self._keep_writing)

    def _keep_writing(self) -> None:
        """Write, rest, and write again until nothing is left. This is the thread's work."""
        while True:
            self._write_all()
            self._closing.wait(RETRY_SECONDS if self.trouble else WRITE_SECONDS)
            with self._lock:
                exiting = self._closing.is_set() or not threading.main_thread().is_alive()
                if exiting or not self._unwritten:
                    self._writing = False
                    return

    def _write_all(self) -> None:
        with self._lock:
            unwritten = dict(self._unwritten)
        trouble = ""
        for name, page in unwritten.items():
            try:
                self._write(name, page)
            except Mistake as mistake:
                trouble = f"Your words are not being saved, so copy what you need. {mistake}"
                continue
            with self._lock:
                if self._unwritten[name] is page:  # nothing was typed in the meantime
                    del self._unwritten[name]
        self.trouble = trouble

    def _write(self, name: str, page: SavedPage | None) -> None:
        if page:
            files.save_private(self._path(name), _encode(page))
        else:
            with suppress(OSError):  # then it is merely still there
                self._path(name).unlink()


def _newest_first(pages: Iterable[SavedPage]) -> list[SavedPage]:
    return sorted(pages, key=lambda page: (page.typed_at, page.name), reverse=True)


def _surplus(pages: Iterable[SavedPage]) -> list[SavedPage]:
    """The pages to delete: those that a later page begins with, and the oldest of too many."""
    surplus: list[SavedPage] = []
    long_pages: list[SavedPage] = []
    scraps: list[SavedPage] = []
    for page in _newest_first(pages):
        is_scrap = page.authors.count(TYPED) < SCRAP_LENGTH
        kind = scraps if is_scrap else long_pages
        most = MOST_SCRAPS if is_scrap else MOST_PAGES
        if len(kind) == most or any(later.text.startswith(page.text) for later in kind):
            surplus.append(page)
        else:
            kind.append(page)
    return surplus


def _encode(page: SavedPage) -> bytes:
    stored = {
        "format": FORMAT,
        "source": page.source,
        "typed_at": page.typed_at.isoformat(),
        "text": page.text,
        "authors": page.authors,
    }
    return json.dumps(stored, indent=2, ensure_ascii=False).encode(errors="replace")


def _decode(name: str, content: bytes) -> SavedPage | None:
    """A page, or None if its format is newer. One of the `PARSE_ERRORS` is raised if it is damaged."""
    stored = json.loads(content)
    if stored["format"] > FORMAT:
        return None
    if stored["source"] not in get_args(Source):
        raise ValueError("unknown source")
    text, authors = _tidy_page(stored["text"], stored["authors"])
    typed_at = datetime.fromisoformat(stored["typed_at"]).astimezone(UTC)
    return SavedPage(name, stored["source"], text, authors, typed_at)


def _tidy_page(text: str, authors: str) -> tuple[str, str]:
    """A tidy text, with an author for each character. If the authors don't fit the text, all of it counts as typed."""
    tidied = tidy(text)
    if len(authors) != len(tidied) or not re.fullmatch(f"[{TYPED}{WRITTEN}{COPIED}{BREAK}]*", authors):
        return tidied, TYPED * len(tidied)
    return tidied, authors
