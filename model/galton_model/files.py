"""Writing a file so that it is either whole or absent, whatever happens on the way."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import BinaryIO

from galton_model.mistakes import Mistake


@contextmanager
def _scratch_beside(path: Path) -> Iterator[Path]:
    scratch = path.with_name(f".galton-{secrets.token_hex(4)}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise Mistake(f"Can't write {path}: {error.strerror}.") from error


@contextmanager
def atomically(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is complete."""
    with _scratch_beside(path) as scratch:
        with scratch.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        scratch.replace(path)


def write_atomically(path: Path, data: bytes) -> None:
    with atomically(path) as file:
        file.write(data)


def check_writable(path: Path, *, replace: bool = False) -> None:
    """Find out now, and not after the work, whether `path` can be written."""
    if path.is_dir():
        raise Mistake(f"{path} is a folder. Give the name of a file.")
    with _scratch_beside(path) as scratch:
        if path.exists() and not replace:
            raise Mistake(f"{path} already exists. Choose another name, or pass --force to replace it.")
        scratch.touch()


def unused(path: Path, first: int = 1) -> Path:
    """`path`, or the first of name-2, name-3... that is free."""
    numbered = (path if number == 1 else path.with_stem(f"{path.stem}-{number}") for number in count(first))
    return next(candidate for candidate in numbered if not candidate.exists())
