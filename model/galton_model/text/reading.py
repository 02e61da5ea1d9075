"""From files, however they were saved, to one clean text."""

import io
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from galton_model.errors import Mistake
from galton_model.text.cleaning import OVERSTRUCK, TERMINAL_SEQUENCES, clean_stream, tidy

MOST_BYTES = 200 * 2**20
SAMPLE_BYTES = 2**16  # from the start of a file, which tell whether it is text


@dataclass(frozen=True)
class Reading:
    """The clean text of some files and folders."""

    text: str
    read: tuple[Path, ...] = ()
    skipped: tuple[Path, ...] = ()  # files in a folder that aren't text

    @property
    def notice(self) -> str:
        """A sentence on what was read, unless that was just one file."""
        if len(self.read) <= 1 and not self.skipped:
            return ""
        return f"Read {_listed(self.read)}." + f" Passed over {_listed(self.skipped)}: not text." * bool(self.skipped)


def read_files(paths: Iterable[Path]) -> Reading:
    read, skipped = text_files(paths)
    return Reading("".join(map(_read_clean, read)), read, skipped)


def read_text(paths: Iterable[Path]) -> str:
    return read_files(paths).text


def read_as_written(file: Path) -> str:
    """A file's tidy text, with its lines where they were."""
    with _decoded(file) as stream:
        return tidy(stream.read())


def text_files(paths: Iterable[Path]) -> tuple[tuple[Path, ...], tuple[Path, ...]]:
    """The files to read, and those to pass over. A file that was named is never passed over."""
    with _reporting_errors():
        found = [(file, file == path or _is_text(file)) for path in paths for file in files_in(path)]
        read, skipped = (tuple(file for file, wanted in found if wanted == kind) for kind in (True, False))
        _require_size(sum(file.stat().st_size for file in read))
    return read, skipped


def files_in(path: Path) -> Iterator[Path]:
    """`path` itself, or the files in that folder and below it in the order of their names, hidden ones aside."""
    if not path.is_dir():
        yield path
        return
    for entry in sorted(path.iterdir(), key=lambda entry: entry.name):  # paths themselves sort otherwise on Windows
        hidden = entry.name.startswith(".") or entry.name.lower() == "desktop.ini"
        if not hidden and (entry.is_file() or (entry.is_dir() and not entry.is_symlink())):
            yield from files_in(entry)


def _listed(files: tuple[Path, ...]) -> str:
    names = ", ".join(file.name for file in files[:5]) + f" and {len(files) - 5:,} more" * (len(files) > 5)
    return f"{len(files):,} file{'s' * (len(files) != 1)}" + f" ({names})" * bool(files)


def _require_size(size: int) -> None:
    if size > MOST_BYTES:
        raise Mistake(f"That is too much text: the limit is {MOST_BYTES >> 20} MB. Use a part.")


@contextmanager
def _reporting_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Mistake(f"Can't read {error.filename}: {error.strerror}.") from error


def _is_text(file: Path) -> bool:
    with file.open("rb") as stream:
        return _encoding(stream.read(SAMPLE_BYTES)) is not None


def _read_clean(file: Path) -> str:
    with _decoded(file) as stream:
        return clean_stream(stream)


@contextmanager
def _decoded(file: Path) -> Iterator[io.TextIOBase]:
    with _reporting_errors(), file.open("rb") as stream:
        _require_size(file.stat().st_size)
        data = stream.read(-1 if file.is_file() else MOST_BYTES + 1)  # a pipe may never end
    _require_size(len(data))
    if (encoding := _encoding(data)) is None:
        raise Mistake(f"{file} isn't plain text. Save it as .txt and try again.")
    try:
        yield io.TextIOWrapper(io.BytesIO(data), encoding)
    except UnicodeError as error:
        line = data.decode(encoding, "replace").partition("\ufffd")[0].count("\n") + 1
        raise Mistake(f"Line {line:,} of {file} has a byte that isn't {encoding.upper()}. Mend it there.") from error


def _encoding(data: bytes) -> str | None:
    """What chardet takes the bytes for, checked against the two ways in which it errs. None if they aren't text."""
    import chardet  # slow to import, and most commands read no text

    for marker, pattern in ((b"\x1b", TERMINAL_SEQUENCES), (b"\b", OVERSTRUCK)):  # it would take these for binary data
        data = re.sub(pattern.encode(), b"", data) if marker in data and b"\0" not in data else data
    encoding: str | None = chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True)["encoding"]
    if encoding is None or data.startswith(rb"{\rtf"):
        return None
    if encoding.lower().startswith(("utf-16", "utf-32")):  # almost any numbers can be read as these
        sample = data[:SAMPLE_BYTES].decode(encoding, "replace")
        strays = sum(unicodedata.category(c) in ("Cc", "Cn", "Co") and c not in "\t\n\r\x1b" for c in sample)
        return encoding if strays <= 0.03 * len(sample) else None
    return "utf-8" if not encoding.lower().startswith("utf") and _is_damaged_utf8(data, encoding) else encoding


def _is_damaged_utf8(data: bytes, guess: str) -> bool:
    """One stray byte makes chardet name an old encoding, in which every accent would be garbled.

    A file that is really in an old encoding has few sequences that are valid UTF-8, and a Western one next to none.
    """
    if data.isascii():
        return False
    sound = data.decode("utf-8", "ignore")
    valid, stray = len(sound) - len(sound.encode("ascii", "ignore")), len(data) - len(sound.encode())
    return valid > stray * (0.1 if guess.lower() == "windows-1252" else 0.7)
