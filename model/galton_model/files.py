"""Writing a file so that it is either whole or absent, and takes the place of another only when asked."""

import os
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import BinaryIO

from galton_model.mistakes import Mistake

Content = bytes | Callable[[BinaryIO], object]  # or what writes them, if they are too many to hold


def save(path: Path, content: Content, *, replace: bool = False) -> Path:
    """Return where it went: `path`, or if that is taken by then, the first of name-2, name-3... that is free."""
    with _scratch_beside(path) as scratch:
        with scratch.open("xb") as file:
            if isinstance(content, bytes):
                file.write(content)
            else:
                content(file)
            file.flush()
            os.fsync(file.fileno())
        if replace:
            return scratch.replace(path)
        claimed = next(filter(_claim, _numbered(path)))
        try:
            return scratch.replace(claimed)
        except OSError:
            claimed.unlink()
            raise


def check_writable(path: Path, *, replace: bool = False) -> None:
    """Find out now, and not after the work, whether `path` can be written."""
    with _scratch_beside(path) as scratch:
        if path.exists() and not replace:
            raise Mistake(f"{path} already exists. Choose another name, or pass --force to replace it.")
        scratch.touch()


def require_free(path: Path) -> None:
    """For Python's callers, who have no --force."""
    if path.exists():
        raise Mistake(f"{path} already exists. Choose another name, or pass replace=True.")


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


@contextmanager
def _scratch_beside(path: Path) -> Iterator[Path]:
    try:
        if path.is_dir():
            raise Mistake(f"{path} is a folder. Give the name of a file.")
        path.parent.mkdir(parents=True, exist_ok=True)
        scratch = path.with_name(f".galton-{secrets.token_hex(4)}.tmp")
        try:
            yield scratch
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise Mistake(f"Can't write {path}: {error.strerror or error}.") from error
