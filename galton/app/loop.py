"""The clock: sixty frames a second while anything moves, and next to no work while nothing does."""

import gc
import math
import time
from collections import deque
from dataclasses import dataclass, field

import pygame

from galton.app.window import Window
from galton.scene.scene import Scene

FRAME = 1 / 60
LONGEST_STEP = 0.1  # after a stall, the scene carries on from where it was
SETTLING = 1.5  # seconds for everything to finish easing
IDLE_MILLISECONDS = 250  # that an idle window waits for an event at a time
MEASURED = 36_000  # frames


@dataclass
class Timings:
    frames: int = 0
    first_frame: float = 0.0  # by `time.perf_counter`
    first_gpt: float | None = None  # the end of the first frame with the GPT's odds on the pegs
    work: deque[float] = field(default_factory=lambda: deque(maxlen=MEASURED))  # seconds, for the latest frames
    beads: deque[int] = field(default_factory=lambda: deque(maxlen=MEASURED))

    def record(self, scene: Scene, began: float) -> None:
        """Note a frame that has just ended."""
        if self.first_gpt is None and scene.focus and scene.focus.place.mode == "gpt":
            self.first_gpt = time.perf_counter()
        self.frames += 1
        self.beads.append(scene.beads)
        self.work.append(time.perf_counter() - began)


def run(window: Window, seconds: float | None = None) -> Timings:
    """Draw frames until the window is closed, or for so many seconds."""
    ui = window.ui
    window.frame(0)
    timings = Timings(first_frame=time.perf_counter())
    gc.freeze()  # all that there is by now stays, and a search through it would cost a frame
    gc.collect(0)  # which is then quick, and has the next come as soon as usual
    end = math.inf if seconds is None else timings.first_frame + seconds
    last_frame = last_activity = due = timings.first_frame
    while not ui.navigation.closing and last_frame < end:
        if window.hidden or last_frame - last_activity > SETTLING:
            event = pygame.event.wait(IDLE_MILLISECONDS)
            if event.type == pygame.NOEVENT and not ui.training.busy:
                last_frame = time.perf_counter()
                continue
            window.events.append(event)
        due = max(due + FRAME, time.perf_counter() - FRAME)
        time.sleep(max(0.0, due - time.perf_counter()))
        now = time.perf_counter()
        window.events += pygame.event.get()
        if window.busy or window.events:
            last_activity = now
        window.frame(min(now - last_frame, LONGEST_STEP))
        last_frame = now
        timings.record(ui.state.scene, began=now)
    return timings
