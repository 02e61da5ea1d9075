"""Rough handling. docs/measurements.md says how to run these for much longer."""

import multiprocessing
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pygame
import pytest

from galton import model_store
from galton.app.panels.chooser import Chooser

EVENTS, KILLS = int(os.environ.get("GALTON_EVENTS", 600)), int(os.environ.get("GALTON_KILLS", 2))


SAVED = Path(__file__).with_name("saved")


KEYS = [
    f"ctrl+{key}" for key in [*"g12345p.rfkzycnbeloduits,=-avx", "left", "right", "up", "down", "home", "backspace"]
]


KEYS += [f"ctrl+shift+{key}" for key in "rkznpbvt"] + [f"shift+{key}" for key in ("tab", "left", "up", "down", "end")]


KEYS += ["space", "left", "right", "up", "down", "tab", "return", "escape", "backspace", "delete", "home", "f1", "f12"]


KEYS += ["page down", "page up"]


@pytest.mark.usefixtures("training_gate", "threaded_steps")
@pytest.mark.parametrize("in_studio", [False, True])
def test_random_events_break_nothing(open_window, model_file, text_file, home, tmp_path, in_studio):
    (home / "models").mkdir(parents=True)
    window, chance = open_window(shutil.copy(model_file, home / "models" / "own.safetensors")), random.Random(0)
    files = [text_file, tmp_path / "missing.txt", SAVED / "poster-1.svg", model_file, *model_store.bundled().values()]
    while window.events < EVENTS / (5 if in_studio else 1):
        ui = window.ui
        if in_studio and not window.studio.is_open:
            window.key("escape", "ctrl+s")
        area, controls = ui.widgets.canvas.area, ui.widgets.controls.all
        anywhere = chance.uniform(-9, area.width + 9), chance.uniform(-9, area.height + 9)
        ui.gallery.set_folder(tmp_path)
        if not ui.choosers.folder.is_relative_to(tmp_path):  # keep the file chooser at home
            ui.choosers.folder = tmp_path
            if window.studio.chooser or isinstance(window.panel, Chooser):
                ui.navigation.close_panel()
        if len(ui.gallery.saving) > 1:
            ui.gallery.queue.abort()
            ui.gallery.saving.clear()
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
        assert all(len(drop.odds) == len(window.state.scene.bins) for drop in page.drops[-3:] if not drop.words)
        assert sum(len(wave.drops) - wave.balls.landed for wave in waves) == page.launched - page.written
    window.ui.gallery.queue.abort()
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
