"""The board where there is no display: live in a terminal, or failing that as a few printed lines."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice

from rich.console import Console
from rich.live import Live
from rich.segment import Segment, SegmentLines
from rich.text import Text

from galton.app.state import AppState
from galton.cli import output
from galton.draw.terminal import board_lines, style_of
from galton.scene.opening import CAPTIONS
from galton.writing.modes import MODES
from galton.writing.writer import Writer
from galton_model.text.cleaning import tidy

FRAME, LONGEST_STEP = 1 / 30, 0.1
GIBBERISH, LANGUAGE = 140, 420  # characters that are printed
KEYS = "g: random or GPT   1-5: modes   space: pause   q: quit"


def print_opening(writer: Writer, *, from_gibberish: bool) -> None:
    parts = {"random": GIBBERISH, "gpt": LANGUAGE} if from_gibberish else {writer.options.mode: LANGUAGE}
    for (mode, length), caption in zip(parts.items(), CAPTIONS, strict=False):
        each = writer.with_options(mode=mode)
        text = each.options.prompt * each.endless + each.text_of([*islice(each.drops(each.start()), length)])
        output.result(f"{caption}\n\n" * from_gibberish + f"{text.strip()}\n")
    output.result(
        "There is no display here for the board itself. For a film of it: galton render -o film.gif --opening"
    )


def play(state: AppState, seconds: float | None) -> None:
    """Until q or Ctrl-C, or for so many seconds."""
    console, began = Console(), time.perf_counter()
    with (
        _keyboard() as pressed,
        Live(console=console, screen=True, auto_refresh=False) as live,
        suppress(KeyboardInterrupt),
    ):
        last = began
        while (seconds is None or last - began < seconds) and not {*(keys := tidy(pressed()))} & {"q", "Q"}:
            for key in keys:
                _press(state, key.lower())
            before, last = last, time.perf_counter()
            state.advance(min(last - before, LONGEST_STEP))
            live.update(SegmentLines(_screen(state, console), new_lines=True), refresh=True)
            time.sleep(max(0, last + FRAME - time.perf_counter()))


def _press(state: AppState, key: str) -> None:
    if key == "g":
        state.swap_mode()
    elif key == " ":
        state.player.toggle_pause()
    elif key in (numbers := {str(number): mode for number, mode in enumerate(MODES, 1)}):
        state.set_mode(numbers[key])


def _screen(state: AppState, console: Console) -> list[list[Segment]]:
    (columns, rows), theme = console.size, state.theme
    ink, muted = (style_of(colour, theme.background) for colour in (theme.ink, theme.muted))
    height, room = max(2, rows // 6), max(10, min(columns - 4, 100))
    wrapped = Text(tidy(state.player.text[-height * room :]) + "▏").wrap(console, room, tab_size=4)
    page = [line.plain for line in wrapped][-height:]
    margin = " " * ((columns - room) // 2)
    caption = state.message.text if state.message else (state.opening and state.opening.caption) or KEYS
    lines = [
        *([Segment(margin + line, ink)] for line in page + [""] * (height + 1 - len(page))),
        *board_lines(state.scene, theme, columns, max(4, rows - height - 2)),
        [Segment(tidy(caption).center(columns), muted if caption == KEYS else ink)],
    ]
    return [Segment.adjust_line_length(line, columns, ink) for line in lines]


@contextmanager
def _keyboard() -> Iterator[Callable[[], str]]:
    """A function that gives the keys pressed since it was last called."""
    if sys.platform == "win32":
        import msvcrt

        yield lambda: msvcrt.getwch() if msvcrt.kbhit() else ""
    elif not sys.stdin.isatty():
        yield lambda: ""
    else:
        import select
        import termios
        import tty

        before = termios.tcgetattr(terminal := sys.stdin.fileno())
        tty.setcbreak(terminal)
        try:
            yield (
                lambda: os.read(terminal, 64).decode(errors="ignore") if select.select([terminal], [], [], 0)[0] else ""
            )
        finally:
            with suppress(termios.error):  # the terminal may have closed
                termios.tcsetattr(terminal, termios.TCSAFLUSH, before)
