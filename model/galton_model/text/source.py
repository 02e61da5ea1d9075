"""A file to read, on disk or inside a zip archive, and the limit on their size."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import IO

from galton_model.errors import PARSE_ERRORS, Mistake, Unreadable
from galton_model.text.cleaning import clean_stream, tidy
from galton_model.text.decoding import SAMPLE_BYTES, decoded, encoding_of
from galton_model.text.folders import files_in, is_package

MOST_BYTES = 200 * 2**20
_ENCRYPTED = 0x1  # among the flags of a zip archive's entry


def locked(file: Path) -> Unreadable:
    return Unreadable(f"{file} is locked. Save a copy without its password or copy protection.", "locked")


def damaged(file: Path) -> Unreadable:
    return Unreadable(f"{file} is damaged or cut short. Save or export it again.", "damaged")


def require_size(size: int) -> None:
    if size > MOST_BYTES:
        raise Mistake(f"That is too much text: the limit is {MOST_BYTES >> 20} MB. Use a part.")


@contextmanager
def reporting_damage(file: Path) -> Iterator[None]:
    """Turn whatever a parser raises on a damaged file into one line."""
    try:
        yield
    except (*PARSE_ERRORS, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise damaged(file) from error
    except OSError as error:
        if error.filename:  # otherwise it came from a seek to an offset that the file gave
            raise
        raise damaged(file) from error


@dataclass(frozen=True, eq=False)
class Source:
    """A file that can be opened any number of times, wherever its bytes are."""

    path: Path  # for a member of an archive, as if that were a folder; it is never opened
    size: int
    open: Callable[[], IO[bytes]]
    archive: Path | None = None
    files: tuple[Path, ...] = ()  # of a folder that stands for one document

    @classmethod
    def of(cls, file: Path) -> Source:
        if is_package(file):
            return cls(file, 0, io.BytesIO, files=tuple(files_in(file)))
        if file.is_file():
            return cls(file, file.stat().st_size, lambda: file.open("rb"))
        with file.open("rb") as pipe:  # which can be read only once, and may never end
            data = pipe.read(MOST_BYTES + 1)
        return cls(file, len(data), lambda: io.BytesIO(data))

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @cached_property
    def magic(self) -> bytes:
        """Its first bytes, by which a binary format is known."""
        return self._read(16)

    @cached_property
    def head(self) -> str | None:
        """How it begins, or None if it isn't text."""
        sample = self._read(SAMPLE_BYTES)
        encoding = encoding_of(sample)
        if encoding is None:
            return None
        text = io.TextIOWrapper(io.BytesIO(sample), encoding, "replace").read()  # with any kind of line end as \n
        return text.lstrip("\ufeff \t\n")

    def data(self) -> bytes:
        require_size(self.size)
        return self._read(self.size)  # an archive may understate the size, so never "all of it"

    def as_written(self) -> str:
        """Its tidy text, with its lines where they were."""
        with decoded(self.data(), self.path) as stream:
            return tidy(stream.read())

    def clean(self) -> str:
        with decoded(self.data(), self.path) as stream:
            return clean_stream(stream)

    @contextmanager
    def members(self) -> Iterator[dict[str, Source]]:
        """The files of a zip archive or a package, by name. They are unpacked only when read, and only into memory."""
        if self.files:
            yield {file.relative_to(self.path).as_posix(): Source.of(file) for file in self.files}
            return
        with self.open() as stream, reporting_damage(self.path), zipfile.ZipFile(stream) as archive:
            yield {
                entry.filename: Source(
                    path=Path(f"{self.path}/{entry.filename}"),
                    size=entry.file_size,
                    open=partial(self._unpack, archive, entry),
                    archive=self.path,
                )
                for entry in archive.infolist()
                if not entry.is_dir()
            }

    def require_unpackable(self, members: Iterable[Source]) -> None:
        if sum(member.size for member in members) > MOST_BYTES:
            raise Mistake(f"{self.path} unpacks to too much text: the limit is {MOST_BYTES >> 20} MB. Use a part.")

    def _unpack(self, archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
        if entry.flag_bits & _ENCRYPTED:
            raise locked(self.path)
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # zipfile can't bound the others
            raise Unreadable(f"{self.path} is compressed in an unusual way. Unzip it first.", "unusual compression")
        return archive.open(entry)

    def _read(self, size: int) -> bytes:
        with self.open() as stream:
            return stream.read(size)
