"""From files, however they were saved, to one clean text."""

import io
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from galton_model.mistakes import Mistake

MOST_BYTES = 200 * 2**20
CHUNK = 2**20  # long texts are worked through in pieces of this many characters, to bound the memory
SAMPLE_BYTES = 2**16  # from the start of a file, which tell whether it is text

# ECMA-48's control sequences (colours, cursor movements) and its control strings (titles, links).
_SEQUENCES = r"\x1b(?:(?:\(B\x1b)?\[[0-?]*[ -/]*[@-~]|[]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\))"
_TERMINAL_CODES = re.compile(rf"{_SEQUENCES}|\x1b[ -/]*[0-~]")
_OVERSTRUCK = r"[^\n\x08]\x08"  # a character and a backspace: bold type or an underline in a manual page
# Control characters other than tab and newline, byte-order marks, and lone surrogates.
NOT_TEXT = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ufeff\ufdd0\ud800-\udfff]")
BLANK_SIGN = "\ufdd0"  # a code point that Unicode keeps free for a program's own use; here, a hidden character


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


def tidy(text: str) -> str:
    """One spelling for accents and spaces, and nothing that a terminal would take as a command."""
    text = _TERMINAL_CODES.sub("", text) if "\x1b" in text else text
    text = re.sub(_OVERSTRUCK, "", text) if "\b" in text else text
    return unicodedata.normalize("NFC", NOT_TEXT.sub("", text).replace("\u00a0", " ").replace("\u202f", " "))


def clean(text: str) -> str:
    """A tidy text whose every line ends in one newline, without trailing spaces or blank lines at either end."""
    return _clean_lines(io.StringIO(text, newline=None))


def read_files(paths: Iterable[Path]) -> Reading:
    """A file that isn't text is a mistake if it was named, and is passed over if it only lay in a folder."""
    with _reporting_errors():
        found = [(file, file == path or _is_text(file)) for path in paths for file in files_in(path)]
        read, skipped = (tuple(file for file, wanted in found if wanted == kind) for kind in (True, False))
        _require_size(sum(file.stat().st_size for file in read))
    return Reading("".join(map(_read_clean, read)), read, skipped)


def read_text(paths: Iterable[Path]) -> str:
    return read_files(paths).text


def read_as_written(file: Path) -> str:
    """A file's tidy text, with its lines where they were."""
    with _decoded(file) as stream:
        return tidy(stream.read())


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
        return _clean_lines(stream)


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

    for marker, pattern in ((b"\x1b", _SEQUENCES), (b"\b", _OVERSTRUCK)):  # it would take these for binary data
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


def _clean_lines(stream: io.TextIOBase) -> str:
    chunks: list[str] = []
    while chunk := stream.read(CHUNK) + stream.readline():
        chunk = "\n".join(map(str.rstrip, tidy(chunk).split("\n")))
        if chunk := chunk if chunks else chunk.lstrip("\n"):
            chunks.append(chunk)
    while chunks and not (last := chunks[-1].rstrip("\n")):  # chunk by chunk: stripping the whole would copy it
        chunks.pop()
    return "".join([*chunks[:-1], last, "\n"]) if chunks else ""
