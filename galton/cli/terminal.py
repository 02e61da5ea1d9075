"""The board where there is no display: live in a terminal, or failing that as a few printed lines."""

import math
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
lazy import msvcrt
lazy import select
lazy import termios
lazy import tty

from rich.console import Console
from rich.live import Live
from rich.segment import Segment, SegmentLines
from rich.text import Text

from galton.app.state import AppState
from galton.cli import output
from galton.draw.terminal import board_lines, style_of
from galton.scene.opening import CAPTIONS
from galton.writing.line_writer import LineWriter
from galton.writing.modes import MODES
from galton.writing.writer import Writer
from galton_model.text.cleaning import tidy

FRAME = 1 / 30
LONGEST_STEP = 0.1  # after a stall, the scene carries on from where it was
GIBBERISH, LANGUAGE = 140, 420  # characters that are printed
NARROWEST_PAGE, WIDEST_PAGE = 10, 100  # columns
KEYS = "g: random or GPT   1-5: modes   space: pause   q: quit"
MODE_KEYS = frozendict({str(number): mode for number, mode in enumerate(MODES, 1)})


def print_opening(writer: Writer, *, from_gibberish: bool) -> None:
    if from_gibberish:
        output.result(f"{CAPTIONS[0]}\n\n{_passage(writer.with_options(mode='random'), GIBBERISH)}\n")
        output.result(f"{CAPTIONS[1]}\n\n{_passage(writer.with_options(mode='gpt'), LANGUAGE)}\n")
    else:
        output.result(f"{_passage(writer, LANGUAGE)}\n")
    output.result(
        "There is no display here for the board itself. For a film of it: galton render -o film.gif --opening"
    )


def _passage(writer: Writer, length: int) -> str:
    text = writer.text_of(list(islice(writer.drops(writer.start()), length)))
    if not isinstance(writer, LineWriter):  # whose prompt is worked on, not carried on
        text = writer.options.prompt + text
    return text.strip()


def play(state: AppState, seconds: float | None) -> None:
    """Run the board until q or Ctrl-C, or for so many seconds."""
    console = Console()
    last_frame = time.perf_counter()
    end = math.inf if seconds is None else last_frame + seconds
    with (
        _keyboard() as pressed,
        Live(console=console, screen=True, auto_refresh=False) as live,
        suppress(KeyboardInterrupt),
    ):
        while last_frame < end:
            keys = tidy(pressed()).lower()
            if "q" in keys:
                break
            for key in keys:
                _press(state, key)
            now = time.perf_counter()
            state.advance(min(now - last_frame, LONGEST_STEP))
            last_frame = now
            live.update(SegmentLines(_screen(state, console), new_lines=True), refresh=True)
            time.sleep(max(0, now + FRAME - time.perf_counter()))


def _press(state: AppState, key: str) -> None:
    if key == "g":
        state.swap_mode()
    elif key == " ":
        state.player.toggle_pause()
    elif key in MODE_KEYS:
        state.set_mode(MODE_KEYS[key])


def _screen(state: AppState, console: Console) -> list[list[Segment]]:
    """The lines of one frame: the page, an empty line, the board, and a caption."""
    columns, rows = console.size
    theme = state.theme
    ink = style_of(theme.ink, theme.background)
    muted = style_of(theme.muted, theme.background)
    page = _page_lines(state.player.text, console, height=max(2, rows // 6))
    lines = [[Segment(line, ink)] for line in [*page, ""]]
    lines += board_lines(state.scene, theme, columns, max(4, rows - len(page) - 2))
    caption = _caption(state)
    lines.append([Segment(tidy(caption).center(columns), muted if caption == KEYS else ink)])
    return [Segment.adjust_line_length(line, columns, ink) for line in lines]


def _page_lines(text: str, console: Console, height: int) -> list[str]:
    """The end of a text with a caret, in exactly so many lines, in the middle of the terminal."""
    width = max(NARROWEST_PAGE, min(console.width - 4, WIDEST_PAGE))
    margin = " " * ((console.width - width) // 2)
    wrapped = Text(tidy(text[-height * width :]) + "▏").wrap(console, width, tab_size=4)
    lines = [margin + line.plain for line in wrapped][-height:]
    return lines + [""] * (height - len(lines))


def _caption(state: AppState) -> str:
    if state.messages.current:
        return state.messages.current.text
    if state.opening and state.opening.caption:
        return state.opening.caption
    return KEYS


@contextmanager
def _keyboard() -> Iterator[Callable[[], str]]:
    """Give a function that returns the keys pressed since it was last called."""
    if sys.platform == "win32":
        yield lambda: msvcrt.getwch() if msvcrt.kbhit() else ""
    elif not sys.stdin.isatty():
        yield lambda: ""
    else:
        terminal = sys.stdin.fileno()
        before = termios.tcgetattr(terminal)
        tty.setcbreak(terminal)
        try:
            yield partial(_read_waiting, terminal)
        finally:
            with suppress(termios.error):  # the terminal may have closed
                termios.tcsetattr(terminal, termios.TCSAFLUSH, before)


def _read_waiting(terminal: int) -> str:
    readable, _, _ = select.select([terminal], [], [], 0)
    return os.read(terminal, 64).decode(errors="ignore") if readable else ""
