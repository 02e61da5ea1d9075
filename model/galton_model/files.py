"""Writing a file so that it is either whole or absent, and takes the place of another only when asked."""

import os
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

from galton_model.errors import Field, Mistake

Content = bytes | Callable[[BinaryIO], object]  # or what writes them, if they are too many to hold


RETRY_SECONDS = (0.05, 0.1, 0.2, 0.4, 0.8, 1.6, 3.2)  # the waits between attempts to rename a file that is held open


def save(path: Path, content: Content, *, replace: bool = False) -> Path:
    """Return where it went: `path`, or if that is taken by then, the first of name-2, name-3... that is free."""
    with _scratch_beside(path) as scratch, scratch.open("xb") as file:
        if isinstance(content, bytes):
            file.write(content)
        else:
            content(file)
        file.flush()
        os.fsync(file.fileno())
    try:
        return move(scratch, path, replace=replace)
    except OSError as error:
        raise Mistake(f"Can't write {path}: {error.strerror}. The finished file is kept as {scratch}") from error


def move(source: Path, path: Path, *, replace: bool = False) -> Path:
    """Rename a file, to a numbered name as `save` does if `path` is taken."""
    target = path if replace else next(filter(_claim, _numbered(path)))
    try:
        for seconds in RETRY_SECONDS:
            with suppress(PermissionError):  # on Windows, a virus scanner or OneDrive opens each new file for a moment
                return source.replace(target)
            time.sleep(seconds)
        return source.replace(target)
    except OSError:
        if not replace:
            _discard(target)
        raise


def check_writable(path: Path, *, replace: bool = False) -> None:
    """Find out now, and not after the work, whether `path` can be written."""
    with _scratch_beside(path) as scratch:
        if path.exists() and not replace:
            raise Mistake(
                f"{path} already exists. Choose another name, or use ", Field("replace"), " to write over it."
            )
        scratch.touch()
    _discard(scratch)


def unused(path: Path, first: int = 1) -> Path:
    return next(candidate for candidate in _numbered(path, first) if not candidate.exists())


def _numbered(path: Path, first: int = 1) -> Iterator[Path]:
    return (path if number == 1 else path.with_stem(f"{path.stem}-{number}") for number in count(first))


def _claim(path: Path) -> bool:
    """Of two programs that want one name, only one can create it."""
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        return False
    return True


def _discard(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


@contextmanager
def _scratch_beside(path: Path) -> Iterator[Path]:
    """A name for a temporary file, which is deleted if the block fails."""
    try:
        if path.is_dir():
            raise Mistake(f"{path} is a folder. Give the name of a file.")
        path.parent.mkdir(parents=True, exist_ok=True)
        scratch = path.with_name(f".galton-{secrets.token_hex(4)}.tmp")
        try:
            yield scratch
        except BaseException:
            _discard(scratch)
            raise
    except OSError as error:
        raise Mistake(f"Can't write {path}: {error.strerror or error}.") from error
