"""One whole visit, in a real window on a virtual X display, watched only through the clipboard and the disk."""

import json
import os
import shutil
import subprocess
import sys
import time

import pytest

from galton import model_store
from galton.app.kept import Kept
from galton.app.settings import Settings
from galton.scene.paces import FASTEST_RATE

pytestmark = pytest.mark.skipif(
    not all(map(shutil.which, ("Xvfb", "xdotool", "xclip"))), reason="needs Xvfb, xdotool and xclip"
)


BRIEFLY_TRAINING = """
from functools import partial
from galton.app import training_controller
from galton.cli import main

training_controller.TrainOptions = partial(training_controller.TrainOptions, steps=8, layers=1, width=32)
main()
"""


@pytest.fixture
def display(monkeypatch):
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="ascii") as server:
        monkeypatch.setenv("DISPLAY", f":{server.stdout.readline().strip()}")
        monkeypatch.delenv("SDL_VIDEODRIVER")
        monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
        yield
        server.terminate()


def run(*command):
    output = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=60).stdout
    time.sleep(0.2)
    return output


def wait_for(find):
    deadline = time.monotonic() + 90
    while not (found := find()):
        assert time.monotonic() < deadline
        time.sleep(0.2)
    return found


def page():
    run("xdotool", "key", "ctrl+c")
    return run("xclip", "-o", "-selection", "clipboard")


def test_open_switch_mode_train_type_edit_keep_and_quit(display, text_file):
    text_file.write_text(text_file.read_text(encoding="utf-8")[:120], encoding="utf-8")
    settings = Settings()
    settings.remember(rate=FASTEST_RATE, calm=True)  # so that it writes quickly, and draws little
    settings.save()
    command = [sys.executable, "-c", BRIEFLY_TRAINING, "--json", "--mode", "random", "--seconds", "200"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", env=os.environ) as window:
        try:
            found = wait_for(lambda: run("xdotool", "search", "--onlyvisible", "--pid", str(window.pid)).split())
            run("xdotool", "windowfocus", "--sync", found[0])
            gibberish = wait_for(page)

            run("xdotool", "key", "ctrl+g")
            wait_for(lambda: len(page()) > len(gibberish) + 20)

            run("xdotool", "key", "ctrl+o")
            run("xdotool", "mousemove", "--window", found[0], "1100", "170", "click", "1")
            run("xdotool", "key", "ctrl+a")
            run("xdotool", "type", "--delay", "2", str(text_file))
            run("xdotool", "key", "Return")
            wait_for(lambda: "diary" in model_store.own())

            run("xdotool", "key", "Escape", "ctrl+a")
            run("xdotool", "type", "Marc 30. Wind")
            wait_for(lambda: len(page().partition("Marc 30. Wind")[2]) > 6)
            run("xdotool", "key", "ctrl+p")
            run("xdotool", "key", "ctrl+Home", "ctrl+Right", "h", "ctrl+a", "ctrl+k", "ctrl+q")
            text = json.loads(window.communicate(timeout=60)[0])["text"]
            assert "March 30. Wind" in text
            assert Kept().lines[0].text == text.strip()
            assert window.returncode == 0
        finally:
            window.kill()
