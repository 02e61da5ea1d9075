"""From files, however they were saved, to one clean text."""

import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from galton_model.mistakes import Mistake

MOST_BYTES = 200 * 2**20
CHUNK = 2**20  # long texts are worked through in pieces of this many characters, to bound the memory

# Terminal colour codes, control characters other than tab and newline, byte-order marks, and lone surrogates.
_COLOUR_CODES = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
NOT_TEXT = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ufeff\ufdd0\ud800-\udfff]")
BLANK_SIGN = "\ufdd0"  # a code point that Unicode keeps free for a program's own use; here, a hidden character


def tidy(text: str) -> str:
    """One spelling for accents and spaces, and nothing that a terminal would take as a command."""
    text = NOT_TEXT.sub("", _COLOUR_CODES.sub("", text)).replace("\u00a0", " ").replace("\u202f", " ")
    return unicodedata.normalize("NFC", text)


def clean(text: str) -> str:
    """A tidy text whose every line ends in one newline, without trailing spaces or blank lines at either end."""
    return _clean_lines(io.StringIO(text, newline=None))


def read_text(paths: Iterable[Path]) -> str:
    """The clean text of these files and folders, one after another."""
    return _read_all(paths, _clean_lines)


def read_as_written(file: Path) -> str:
    """A file's tidy text, with its lines where they were."""
    return _read_all([file], lambda stream: tidy(stream.read()))


def _read_all(paths: Iterable[Path], finish: Callable[[io.TextIOBase], str]) -> str:
    try:
        files = [(file, file == path) for path in paths for file in files_in(path)]
        _require_size(sum(file.stat().st_size for file, _ in files))
        return "".join(_read(file, named, finish) for file, named in files)
    except OSError as error:
        raise Mistake(f"Can't read {error.filename}: {error.strerror}.") from error


def _require_size(size: int) -> None:
    if size > MOST_BYTES:
        raise Mistake(f"That is too much text: the limit is {MOST_BYTES >> 20} MB. Use a part.")


def files_in(path: Path) -> Iterator[Path]:
    """`path` itself, or the files in that folder and below it in the order of their names, hidden ones aside."""
    if not path.is_dir():
        yield path
        return
    for entry in sorted(path.iterdir(), key=lambda entry: entry.name):  # paths themselves sort otherwise on Windows
        hidden = entry.name.startswith(".") or entry.name.lower() == "desktop.ini"
        if not hidden and (entry.is_file() or (entry.is_dir() and not entry.is_symlink())):
            yield from files_in(entry)


def _read(file: Path, named: bool, finish: Callable[[io.TextIOBase], str]) -> str:
    """A file that isn't text is a mistake if it was named, and is passed over if it only lay in a folder."""
    import chardet  # slow to import, and most commands read no text

    with file.open("rb") as stream:
        data = stream.read(-1 if file.is_file() else MOST_BYTES + 1)  # a pipe may never end
    _require_size(len(data))
    encoding = chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True)["encoding"]
    if encoding is not None and not data.startswith(rb"{\rtf"):
        try:
            return finish(io.TextIOWrapper(io.BytesIO(data), encoding))
        except UnicodeError as error:
            raise Mistake(f"{file} is cut short or mixes encodings. Save it again as UTF-8.") from error
    if named:
        raise Mistake(f"{file} isn't plain text. Save it as .txt and try again.")
    return ""


def _clean_lines(stream: io.TextIOBase) -> str:
    chunks: list[str] = []
    while chunk := stream.read(CHUNK) + stream.readline():
        chunk = "\n".join(map(str.rstrip, tidy(chunk).split("\n")))
        if chunk := chunk if chunks else chunk.lstrip("\n"):
            chunks.append(chunk)
    while chunks and not (last := chunks[-1].rstrip("\n")):  # chunk by chunk: stripping the whole would copy it
        chunks.pop()
    return "".join([*chunks[:-1], last, "\n"]) if chunks else ""
