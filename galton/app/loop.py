"""The clock: sixty frames a second while anything moves, and next to no work while nothing does."""

import time
from collections import deque
from dataclasses import dataclass, field

import pygame

from galton.app.window import Window

FRAME = 1 / 60
LONGEST_STEP = 0.1  # after a stall, the scene carries on from where it was
SETTLING = 1.5  # seconds for everything to finish easing
MEASURED = 36_000  # frames


@dataclass
class Timings:
    frames: int = 0
    first_frame: float = 0.0  # by `time.perf_counter`
    first_gpt: float | None = None  # the end of the first frame with the GPT's odds on the pegs
    work: deque[float] = field(default_factory=lambda: deque(maxlen=MEASURED))  # seconds, for the latest frames
    beads: deque[int] = field(default_factory=lambda: deque(maxlen=MEASURED))


def run(window: Window, seconds: float | None = None) -> Timings:
    """Until the window is closed, or for so many seconds."""
    state, timings = window.ui.state, Timings()
    window.frame(0)
    timings.first_frame = last = due = last_activity = time.perf_counter()
    while not window.ui.closing and (seconds is None or last - timings.first_frame < seconds):
        if window.hidden or last - last_activity > SETTLING:
            event = pygame.event.wait(250)
            if event.type == pygame.NOEVENT and not window.ui.training.busy:
                last = time.perf_counter()
                continue
            window.events.append(event)
        due = max(due + FRAME, time.perf_counter() - FRAME)
        time.sleep(max(0.0, due - time.perf_counter()))
        now = time.perf_counter()
        window.events += pygame.event.get()
        if window.busy or window.events:
            last_activity = now
        window.frame(min(now - last, LONGEST_STEP))
        last = now
        if timings.first_gpt is None and state.scene.focus and state.scene.focus.place.mode == "gpt":
            timings.first_gpt = time.perf_counter()
        timings.frames += 1
        timings.beads.append(state.scene.beads)
        timings.work.append(time.perf_counter() - now)
    return timings
