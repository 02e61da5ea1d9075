"""With no display or no console, Galton still runs, and still says what went wrong."""

import os
import subprocess
import sys

import pytest

import galton
from processes import galton_process


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize("display", [None, ":987"])
def test_with_no_display_and_no_terminal_it_prints_the_opening(display):
    nowhere = {"SDL_VIDEODRIVER": None, "DISPLAY": display, "WAYLAND_DISPLAY": None}
    result = galton_process("-m", "galton", "--seed", "3", **nowhere)
    assert result.returncode == 0
    assert result.stdout.index("gibberish") < result.stdout.index(galton.write("shakespeare", 60, seed=3).strip())
    assert "galton render" in result.stdout
    assert "no display" in galton_process("-m", "galton", "--screenshot", "a.png", **nowhere).stderr


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_in_a_terminal_the_board_runs_until_q_and_leaves_it_as_it_was():
    import pty
    import termios

    ours, theirs = pty.openpty()
    before, screen = termios.tcgetattr(theirs), b""
    environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and "SDL" not in name}
    command = [sys.executable, "-m", "galton", "--seed", "3", "--mode", "random", "--seconds", "60"]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, env=environment | {"TERM": "xterm"}) as process:
        for wanted, key in (("●", b"4"), (galton.write("shakespeare", 3, mode="pairs", seed=3).strip(), b"q")):
            screen = b""
            while wanted.encode() not in screen:
                screen += os.read(ours, 2**16)
            os.write(ours, key)
        while b"\x1b[?1049l" not in screen:  # back to the main screen
            screen += os.read(ours, 2**16)
    assert (process.returncode, termios.tcgetattr(theirs)) == (0, before)


def test_without_a_console_a_crash_is_logged_and_shown(home):
    script = (
        "import sys, pygame; from galton.cli import main, info; sys.stderr = info._list_models = None;"
        "pygame.display.message_box = print; sys.argv[1:] = ['info']; main()"
    )
    assert "faults.log" in galton_process("-c", script).stdout
    assert "TypeError" in (home / "faults.log").read_text(encoding="utf-8")
