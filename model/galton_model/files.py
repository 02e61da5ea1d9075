"""Writing a file so that it is either whole or absent, and takes the place of another only when asked."""

import os
import secrets
import stat
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

from galton_model.errors import Field, Mistake

if sys.platform != "win32":
    lazy import fcntl

type Content = bytes | Callable[[BinaryIO], object]  # or what writes them, if they are too many to hold

RETRY_SECONDS = (0.05, 0.1, 0.2, 0.4, 0.8, 1.6, 3.2)  # the waits between attempts to rename a file that is held open
SCRATCH_NAME = ".galton-{}.tmp"
STALE_SECONDS = 60  # longer than a scratch file is ever left unlocked by a program that is still running


def save(path: Path, content: Content, *, replace: bool = False) -> Path:
    """Write a file, and return where: `path`, or if that is taken by then, the first free one of name-2, name-3..."""
    with _scratch_beside(path) as scratch:
        _write(scratch, content)
        try:
            return move(scratch, path, replace=replace)
        except OSError as error:
            scratch.chmod(stat.S_IREAD)  # it may be hours of work, and a read-only file is never swept
            failure = error
    raise Mistake(f"Can't write {path}: {failure.strerror}. The finished file is kept as {scratch}") from failure


def save_private(path: Path, content: bytes) -> None:
    """Write or replace one of the program's own files, which other users of the computer can't read."""
    with _scratch_beside(path) as scratch:
        _write(scratch, content, permissions=0o600)
        move(scratch, path, replace=True)


def set_aside(path: Path) -> Path:
    """Rename a damaged file to a free name that ends in .damaged, and return that."""
    return move(path, path.with_suffix(".damaged"))


def move(source: Path, path: Path, *, replace: bool = False) -> Path:
    """Rename a file, to a numbered name as `save` does if `path` is taken."""
    target = path if replace else next(filter(_claim, _numbered(path)))
    try:
        for seconds in RETRY_SECONDS:
            with suppress(PermissionError):  # on Windows, a virus scanner or OneDrive opens each new file for a moment
                return source.replace(target)
            time.sleep(seconds)
        return source.replace(target)
    except BaseException:
        if not replace and source.exists():  # the target is still the empty file that claimed the name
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
    """The first of name, name-2, name-3... that no file has, counting from `first`."""
    return next(candidate for candidate in _numbered(path, first) if not candidate.exists())


def _numbered(path: Path, first: int = 1) -> Iterator[Path]:
    return (path if number == 1 else path.with_stem(f"{path.stem}-{number}") for number in count(first))


def _claim(path: Path) -> bool:
    """Take a name if it is free, with an empty file. Of two programs that want one name, only one can create it."""
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        return False
    return True


def _discard(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def _write(scratch: Path, content: Content, permissions: int = 0o666) -> None:
    with open(scratch, "xb", opener=lambda name, flags: os.open(name, flags, permissions)) as file:
        with suppress(OSError):  # some network disks have no locks
            _lock(file)
        if isinstance(content, bytes):
            file.write(content)
        else:
            content(file)
        file.flush()
        os.fsync(file.fileno())


def _lock(file: BinaryIO) -> None:
    """Mark a file as in use until it is closed, or raise OSError. Windows needs no mark: it deletes no open file."""
    if sys.platform != "win32":
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _sweep(folder: Path) -> None:
    """Delete the scratch files that a killed program left in a folder."""
    for scratch in folder.glob(SCRATCH_NAME.format("[0-9a-f]" * 8)):
        with suppress(OSError):  # it is in use, or gone, or someone else's
            status = scratch.stat()
            if status.st_mode & stat.S_IWRITE and time.time() - status.st_mtime > STALE_SECONDS:
                with scratch.open("r+b") as file:
                    _lock(file)
                scratch.unlink()


@contextmanager
def _scratch_beside(path: Path) -> Iterator[Path]:
    """A name for a temporary file, which is deleted if the block fails."""
    try:
        if path.is_dir():
            raise Mistake(f"{path} is a folder. Give the name of a file.")
        path.parent.mkdir(parents=True, exist_ok=True)
        _sweep(path.parent)
        scratch = path.with_name(SCRATCH_NAME.format(secrets.token_hex(4)))
        try:
            yield scratch
        except BaseException:
            _discard(scratch)
            raise
    except OSError as error:
        raise Mistake(f"Can't write {path}: {error.strerror or error}.") from error
