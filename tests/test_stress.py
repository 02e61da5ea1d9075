"""Rough handling. docs/measurements.md says how to run these for much longer."""

import multiprocessing
import os
import random
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pygame
import pytest

import galton
from galton import model_store
from galton.app.panels.chooser import Chooser
from galton.app.settings import Settings
from galton.app.studio.panel import StudioPanel

EVENTS, KILLS = int(os.environ.get("GALTON_EVENTS", 1500)), int(os.environ.get("GALTON_KILLS", 2))
SAVED = Path(__file__).with_name("saved")
KEYS = [
    f"ctrl+{key}" for key in [*"g12345p.rfkzycnbeloduits,=-avx", "left", "right", "up", "down", "home", "backspace"]
]
KEYS += [f"ctrl+shift+{key}" for key in "rkznpbvt"] + [f"shift+{key}" for key in ("tab", "left", "up", "down", "end")]
KEYS += ["space", "left", "right", "up", "down", "tab", "return", "escape", "backspace", "delete", "home", "f1", "f12"]
KEYS += ["page down", "page up"]


@pytest.mark.parametrize("in_studio", [False, True])
def test_random_events_break_nothing(open_window, model_file, text_file, home, tmp_path, in_studio):
    (home / "models").mkdir(parents=True)
    window, chance = open_window(shutil.copy(model_file, home / "models" / "own.safetensors")), random.Random(0)
    files = [text_file, tmp_path / "missing.txt", SAVED / "poster-1.svg", model_file, *model_store.bundled().values()]
    while window.events < EVENTS / (5 if in_studio else 1):
        ui = window.ui
        if in_studio and not isinstance(ui.panel, StudioPanel):
            window.key("escape", "ctrl+s")
        area, controls = ui.widgets.canvas.area, ui.widgets.controls.all
        anywhere = chance.uniform(-9, area.width + 9), chance.uniform(-9, area.height + 9)
        ui.set_gallery(tmp_path)
        if not ui.folder.is_relative_to(tmp_path):  # keep the file chooser at home
            ui.folder = tmp_path
            ui.show(None if isinstance(getattr(ui.panel, "chooser", ui.panel), Chooser) else ui.panel)
        if len(ui.saving) > 1:
            ui.exports.abort()
            ui.saving.clear()
        match chance.choices(range(7), (1, 1, 90 if in_studio else 25, 10, 14, 8, 50))[0]:
            case 0:
                window.window.native.size = chance.randrange(640, 1500), chance.randrange(420, 900)
            case 1:
                window.drop(chance.choice(files))
            case 2:
                box = chance.choice(controls).box
                window.click((chance.uniform(box.left, box.right), chance.uniform(box.top, box.bottom)), anywhere)
            case 3:
                window.point(anywhere)
            case 4:
                window.type(chance.choice(["a", "7", "\0", "é\u0301", "_", "龍", " ", "2", "שלום 👨‍👩‍👧\n"]))
                window.post(pygame.MOUSEWHEEL, y=chance.randrange(-9, 9))
            case 5:
                window.play(0.9, fps=3)
            case _:
                window.key(chance.choice(KEYS))
        page, waves = window.state.player.page, window.state.scene.waves
        assert 0 <= page.written <= page.launched <= len(page.drops)
        assert 0 <= page.caret <= len(page.text) == len(page.authors) >= (page.anchor or 0)
        assert [page.text[at] for at in page.offsets[-9:]] == [d.character for d in page.drops[: page.reached][-9:]]
        assert page.written <= page.reached <= len(page.drops)
        assert all(len(drop.odds) == len(window.state.scene.bins) for drop in page.drops[-3:])
        assert sum(len(wave.drops) - wave.balls.landed for wave in waves) == page.launched - page.written
    window.ui.exports.abort()
    window.ui.close()
    assert not multiprocessing.active_children()


KILLED_WHILE_WRITING = """
import os, sys
from galton.cli import main
from galton_model import files

def save(path, content, **options):
    def write_a_part(file):
        file.write(content) if isinstance(content, bytes) else content(file)
        file.flush()
        file.truncate(int(file.tell() * share))
        os._exit(9)

    return real_save(path, write_a_part, **options)

share, real_save, files.save = float(sys.argv.pop(1)), files.save, save
main()
"""


@pytest.mark.parametrize("attempt", range(KILLS))
def test_a_kill_in_the_middle_of_a_write_damages_no_file(text_file, attempt):
    output, command = [
        ("old.safetensors", "train diary.txt --steps 2 --width 8"),
        ("old.mp4", "render --mode pairs --size 320x200 --seconds 1"),
    ][attempt % 2]
    Path(output).write_bytes(b"precious")
    share = str(random.Random(attempt).random())
    killed = subprocess.run(
        [sys.executable, "-c", KILLED_WHILE_WRITING, share, *command.split(), "--force", "-o", output]
    )
    assert killed.returncode == 9
    assert Path(output).read_bytes() == b"precious"


def test_two_copies_at_once_keep_both_models(text_file):
    command = [sys.executable, "-m", "galton", "train", "diary.txt", "--steps", "2", "--width", "8"]
    copies = [subprocess.Popen(command) for _ in range(2)]
    assert [copy.wait() for copy in copies] == [0, 0]
    assert sorted(model_store.own()) == ["diary", "diary-2"]


def test_two_windows_keep_each_others_settings():
    first, second = Settings(), Settings()
    first.remember(calm=True)
    second.remember(theme="paper")
    first.save()
    second.save()
    assert (Settings()["calm"], Settings()["theme"]) == (True, "paper")


@pytest.mark.parametrize("name", ["a.png", "a.svg"])
def test_a_file_that_appears_during_a_render_is_spared(cli, monkeypatch, name):
    monkeypatch.setattr(os, "fsync", lambda descriptor: Path(name).write_bytes(b"precious"))
    saved = cli(f"render -o {name} --size 300x300 --mode pairs --length 9").out.strip()
    assert (Path(saved).stem, Path(name).read_bytes()) == ("a-2", b"precious")
    assert cli("info", saved).status == 0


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
        "train diary.txt --steps 1 -o old.safetensors",
        "play --seconds 0.1 --mode pairs --screenshot old.png",
    ],
)
def test_a_full_disk_gets_one_line_and_damages_nothing(text_file, tmp_path, command):
    (old := tmp_path / command.split()[-1]).write_bytes(b"precious")
    limited = ["prlimit", "--fsize=9000", sys.executable, "-B", "-m", "galton", *command.split(), "--force"]
    result = subprocess.run(limited, capture_output=True, encoding="utf-8")
    assert result.returncode == 1
    assert result.stderr.splitlines()[-1] == f"galton: Can't write {old.name}: File too large."
    assert "Traceback" not in result.stderr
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
