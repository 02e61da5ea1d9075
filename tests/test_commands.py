"""What the commands import, report and refuse."""

import pygame
import pytest

from galton import model_store
from processes import galton_process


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


def test_play_reports_its_frames_and_saves_a_screenshot(cli, refused):
    (record,) = cli("--json --seconds 0.3 --size 900x600 --screenshot shot.png").records
    assert {"text", "frames", "first_frame_seconds", "frame_ms_median", "frame_ms_p99", "beads"} <= record.keys()
    assert pygame.image.load("shot.png").size == (900, 600)
    assert "already exists" in refused("--screenshot shot.png")


def test_info_lists_and_describes(cli, model, model_file):
    model.save(model_store.place_for("zoo"))
    names = [record["name"] for record in cli("info --json").records]
    assert names == ["zoo", "english", "europe", "names", "prose", "shakespeare", "copycat", "blanks", "numbers"]
    (facts,) = cli("info --json", model_file).records
    assert [facts[key] for key in ("task", "layers", "width", "context", "format")] == ["next", 2, 32, 32, 3]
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
