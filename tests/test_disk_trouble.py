"""A full disk, a held file or a name that is taken damages nothing."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
lazy import resource

import pytest

import galton
from galton import model_store


def test_two_copies_at_once_keep_both_models(text_file):
    command = [sys.executable, "-m", "galton", "train", "diary.txt", "--steps", "2", "--width", "8"]
    copies = [subprocess.Popen(command) for _ in range(2)]
    assert [copy.wait() for copy in copies] == [0, 0]
    assert sorted(model_store.own()) == ["diary", "diary-2"]


@pytest.mark.parametrize("name", ["a.png", "a.svg"])
def test_a_file_that_appears_during_a_render_is_spared(cli, monkeypatch, name):
    monkeypatch.setattr(os, "fsync", lambda descriptor: Path(name).write_bytes(b"precious"))
    saved = cli(f"render -o {name} --size 300x300 --mode pairs --length 9").out.strip()
    assert (Path(saved).stem, Path(name).read_bytes()) == ("a-2", b"precious")
    assert cli("info", saved).status == 0


@contextmanager
def files_limited_to(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.skipif(sys.platform != "linux", reason="a limit on the size of files stands in for a full disk")
@pytest.mark.parametrize(
    "command",
    [
        "render --mode pairs --size 400x400 -o old.png",
        "render --mode pairs -o old.svg",
        "render --mode pairs --size 640x360 --seconds 4 --sound -o old.mp4",
        "render --mode pairs --size 320x200 --seconds 1 -o old.gif",
        "render --view output -o old.png",
        "embed diary.txt -o old.png",
        "train diary.txt --steps 1 --width 32 -o old.safetensors",
        "play --seconds 0.1 --mode pairs --screenshot old.png",
    ],
)
def test_a_full_disk_gets_one_line_and_damages_nothing(cli, monkeypatch, text_file, tmp_path, command):
    old = tmp_path / command.split()[-1]
    old.write_bytes(b"precious")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    with files_limited_to(9000):
        result = cli(command, "--force")
    assert result.status == 1
    assert result.err.splitlines()[-1] == f"galton: Can't write {old.name}: File too large."
    assert "Traceback" not in result.err
    assert old.read_bytes() == b"precious"
    assert {path for path in tmp_path.iterdir() if path.is_file()} == {old, text_file}


@pytest.fixture
def held_open(monkeypatch):
    """Make the next so many renames fail, as on Windows while a scanner has the new file open."""

    def hold(times):
        failures, rename = iter(range(times)), Path.replace

        def replace(source, target):
            if next(failures, None) is not None:
                raise PermissionError(13, "The file is being used by another process")
            return rename(source, target)

        monkeypatch.setattr(Path, "replace", replace)
        monkeypatch.setattr(time, "sleep", lambda seconds: None)

    return hold


def test_a_file_that_a_scanner_holds_for_a_moment_is_saved(cli, held_open, text_file):
    held_open(3)
    assert cli("train diary.txt --steps 1 --width 8").status == 0
    assert galton.load("diary").card.steps == 1


def test_a_finished_file_that_cant_be_renamed_is_kept_and_named(refused, held_open):
    held_open(99)
    kept = refused("render -o a.gif --size 320x200 --seconds 0.2 --mode pairs").partition("kept as ")[2]
    assert Path(kept).read_bytes().startswith(b"GIF89a")
    assert not Path("a.gif").exists()
