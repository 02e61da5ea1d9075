import os
import subprocess
import sys

import pygame
import pytest

import galton


def galton_process(*arguments, **environment):
    environment = {name: value for name, value in (os.environ | environment).items() if value is not None}
    return subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, encoding="utf-8")


def test_only_training_imports_torch(text_file):
    commands = [
        "diary.txt --mode gpt --seconds 4",
        "--view attention --seconds 0.5",
        "generate --length 9",
        "eval diary.txt -m names",
        "fill a_d",
        "translate two",
        "embed diary.txt",
        "render -o a.png --size 300x300 --length 9",
        "render -o b.png --size 300x300 --view blocks",
        "render -o a.gif --size 300x300 --seconds 0.1",
    ]
    program = """if __name__ == "__main__":
        import sys, galton
        from galton.cli.commands import run
        statuses = {run(command.split()) for command in sys.argv[1:]}
        galton.write("names", 5), galton.poster("names", length=5).svg()
        print(statuses, "torch" in sys.modules)"""
    assert galton_process("-c", program, *commands).stdout.splitlines()[-1] == "{0} False"


def test_play_reports_when_the_gpt_first_set_the_pegs(cli):
    gpt, pairs = (cli(f"--json --seconds 0.7 --mode {mode}").records[0] for mode in ("gpt", "pairs"))
    assert gpt["first_gpt_seconds"] > gpt["first_frame_seconds"]
    assert pairs["first_gpt_seconds"] is None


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
        "import sys, pygame; from galton.cli import main, info; sys.stderr = info._list = None;"
        "pygame.display.message_box = print; sys.argv[1:] = ['info']; main()"
    )
    assert "faults.log" in galton_process("-c", script).stdout
    assert "TypeError" in (home / "faults.log").read_text(encoding="utf-8")


def test_play_reports_its_frames_and_saves_a_screenshot(cli, refused):
    (record,) = cli("--json --seconds 0.3 --size 900x600 --screenshot shot.png").records
    assert {"text", "frames", "first_frame_seconds", "frame_ms_median", "frame_ms_p99", "beads"} <= record.keys()
    assert pygame.image.load("shot.png").size == (900, 600)
    assert "already exists" in refused("--screenshot shot.png")


def test_info_lists_and_describes(cli, model, model_file):
    assert [record["name"] for record in cli("info --json").records] == [
        "blanks",
        "copycat",
        "english",
        "europe",
        "names",
        "numbers",
        "prose",
        "shakespeare",
    ]
    (facts,) = cli("info --json", model_file).records
    assert [facts[key] for key in ("task", "layers", "width", "context", "format")] == ["next", 2, 32, 32, 2]
    assert facts["parameters"] == sum(weights.size for weights in model.weights.values())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("generate --temperature -1", "--temperature"),
        ("generate --temperature nan", "--temperature"),
        ("generate --top-p 1.5", "--top-p"),
        ("generate --top-k -2", "--top-k"),
        ("generate --length 0", "--length"),
        ("generate --seed many", "--seed"),
        ("generate --mode poet", "random, bell"),
        ("generate --bins some", "folded, all"),
        ("generate --colour", "--colour"),
        ("eval nothing.txt", "nothing.txt"),
        ("train", "FILE"),
        ("trian", "neither a file nor a command"),
        ("--size big", "1280x800"),
        ("--size 10x10", "--size"),
        ("--pace dawdle", "step, flow"),
        ("-m \x1b[2Jnobody", "no model called nobody"),
    ],
)
def test_a_mistake_gets_one_line_that_names_it(refused, arguments, cause):
    assert cause in refused(arguments)


def test_a_seed_writes_one_text_whatever_order_python_gives_its_sets(cli, tmp_path):
    """The marks that share the last bins weigh exactly one bin here, so the order of a sum decides their number."""
    marks = "#" * 6 + "*" * 12 + "+" * 5 + "&=$/>" + "~~"
    (tmp_path / "notes.txt").write_text((marks + "the cold harbour was empty " * 20)[:398] + ".", encoding="utf-8")
    cli("train notes.txt --steps 1 --from english")
    command = "-m galton generate -m notes --mode random --length 60 --seed 1"
    texts = {galton_process(*command.split(), PYTHONHASHSEED=str(order)).stdout for order in range(8)}
    assert len(texts) == 1
    assert len(texts.pop()) == 61
