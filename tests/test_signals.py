"""A command that is told to end saves what it has, and leaves no scratch file."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from galton import model_store
from galton_model import files

posix = pytest.mark.skipif(sys.platform == "win32", reason="it has neither SIGHUP nor process groups")
GALTON = [sys.executable, "-m", "galton"]
LONG_FILM = "render -o film.mp4 --mode pairs --size 320x200 --seconds 300"


def scratch_files():
    return list(Path().rglob(".galton-*.tmp"))


def wait_for(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def film_has_begun():
    return any(path.stat().st_size for path in scratch_files())


@posix
@pytest.mark.parametrize("names", [["SIGHUP"], ["SIGTERM", "SIGHUP", "SIGHUP"]])
def test_a_render_that_is_told_to_end_leaves_nothing(names):
    with running([*GALTON, *LONG_FILM.split()]) as process:
        wait_for(film_has_begun)
        for name in names:
            process.send_signal(signal.Signals[name])
        assert process.wait(60) == 130
    assert list(Path().iterdir()) == []


@posix
def test_a_render_under_nohup_carries_on():
    with running(["nohup", *GALTON, *LONG_FILM.replace("300", "6").split()]) as process:
        wait_for(film_has_begun)
        process.send_signal(signal.SIGHUP)
        assert process.wait(90) == 0
    assert Path("film.mp4").exists()


@posix
@pytest.mark.parametrize(
    ("command", "sign", "models"),
    [("train diary.txt --steps 100000 --width 8", b"loss", ["diary"]), ("play --mode pairs", b"quit", [])],
)
def test_closing_the_terminal_ends_a_command_in_good_order(text_file, command, sign, models):
    terminal, its_end = os.openpty()
    environment = os.environ | {"TERM": "xterm", "SDL_VIDEODRIVER": "none"}
    attach = "import os, sys; os.login_tty(0); os.execv(sys.executable, [sys.executable, *sys.argv[1:]])"
    in_terminal = [sys.executable, "-c", attach, "-m", "galton", *command.split()]
    with running(in_terminal, stdin=its_end, env=environment) as process:
        os.close(its_end)
        wait_for(lambda: sign in os.read(terminal, 65536))
        os.close(terminal)
        assert process.wait(60) in (0, 130)
    assert list(model_store.own()) == models
    assert scratch_files() == []


SAVING_WINDOW = """
import sys
from functools import partial
from pathlib import Path
from galton.app import loop
from galton.cli import main
from galton.export.jobs import save_film

def run(window, seconds, run=loop.run):
    window.ui.state.type("Typed just before the end")
    window.ui.studio.open()
    draft = window.ui.studio.draft
    draft.seconds = 2
    window.ui.gallery.save(partial(save_film, draft.clip_request(gif=True), Path("clip.gif")))
    window.ui.navigation.show(None)
    return run(window, seconds)

loop.run = run
main()
"""


@posix
def test_a_window_finishes_saving_when_all_its_processes_are_hung_up_on():
    with running([sys.executable, "-c", SAVING_WINDOW, "--mode", "pairs"], process_group=0) as process:
        wait_for(lambda: list(Path().glob(".galton-*.tmp")))
        os.killpg(process.pid, signal.SIGHUP)
        assert process.wait(90) == 130
    assert Path("clip.gif").exists()
    assert scratch_files() == []


def make_old(path):
    os.utime(path, (0, 0))


def test_the_next_save_sweeps_only_what_a_killed_program_left():
    left, fresh, other = map(Path, (".galton-0123abcd.tmp", ".galton-4567abcd.tmp", ".galton-notes.tmp"))
    for path in (left, fresh, other):
        path.touch()
    make_old(left)
    make_old(other)
    files.save(Path("a.txt"), b"a")
    assert set(scratch_files()) == {fresh, other}


def test_a_file_that_is_still_being_written_is_not_swept():
    def write_slowly(file):
        make_old(*scratch_files())
        files.save(Path("quick.txt"), b"quick")
        file.write(b"slow")

    assert files.save(Path("slow.txt"), write_slowly).read_bytes() == b"slow"


def test_a_finished_file_that_could_not_be_renamed_is_not_swept(refused, monkeypatch):
    def fail(source, target):
        raise OSError(5, "Input/output error")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", fail)
        kept = Path(refused("render -o a.svg --mode pairs --length 5").partition("kept as ")[2])
    make_old(kept)
    files.save(Path("b.txt"), b"b")
    assert kept.exists()
