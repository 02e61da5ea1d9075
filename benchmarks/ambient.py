"""The memory of `galton play --ambient` over a day, on a simulated clock, with a visitor every hour.

python benchmarks/ambient.py [HOURS [STEP]]

STEP is the simulated seconds of a frame. A longer one is quicker, but has fewer balls in the day, since a frame starts
at most one. The clock waits for the model and for each print. Not on Windows.
"""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

lazy import pygame

from running import report
lazy from galton import model_store
lazy from galton.app.ambient.programme import Act
lazy from galton.app.ambient.window import AmbientWindow
lazy from galton.app.settings import Settings
lazy from galton.app.state import AppState
lazy from galton.writing.options import Options

HOUR = 3600
DRAWN_EVERY = 20.0  # simulated seconds


def megabytes() -> float:
    """This process's resident memory."""
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(os.getpid())])) / 1024


def play_an_hour(window: AmbientWindow, step: float) -> None:
    for number in range(round(HOUR / step)):
        window.frame(step, drawn=number % round(DRAWN_EVERY / step) == 0)
        window.state.sessions.inference.submit(int).result()
        while window.programme.printing:
            time.sleep(0.05)


def main(hours: float = 24, step: float = 0.1) -> None:
    state = AppState(model_store.load(), Options(seed=1), Settings(), opening=True)
    with closing(AmbientWindow(state, (1280, 800))) as window:
        state.set_sound(True)
        programme = window.programme
        for hour in range(1, round(hours) + 1):
            pygame.event.post(pygame.Event(pygame.TEXTINPUT, text=f"Visitor {hour} was here, and "))
            play_an_hour(window, step)
            assert programme.act is not Act.VISIT
            counts = f"{programme.passages} passages, {programme.prints} prints"
            report(f"After {hour} h", f"{megabytes():.0f} MB, {counts}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(GALTON_HOME=home, SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
        main(*map(float, sys.argv[1:]))
        report("Files saved", str(sum(path.is_file() for path in Path(home).rglob("*"))))
