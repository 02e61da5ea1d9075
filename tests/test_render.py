"""The render command: what it refuses, and that Python draws the same."""

from pathlib import Path

import numpy as np
import pytest

import galton


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("-o art.jpg", ".png, .svg, .pdf, .mp4 or .gif"),
        ("-o old.png", "already exists"),
        ("-o a.png --size 99999x99999", "too large"),
        ("-o a.png --size 3x3", "too small"),
        ("-o a.mp4 --size A1", "too large"),
        ("-o a.mp4 --size 301x300", "even"),
        ("-o a.png --style cubist", "threads, exposure"),
        ("-o a.png --style multiples --length 999", "--length"),
        ("-o a.png --theme broken.toml", "ink must be a colour"),
        ("-o a.png --theme old.png", "old.png"),
        ("-o a.png --theme mauve", "night"),
        ("-o a.png --seconds 3", "doesn't apply to a poster"),
        ("-o a.gif --sound", "no sound"),
        ("-o a.mp4 --seconds 1e9", "--seconds"),
        ("-o a.png --from old.png", "old.png"),
        ("-o a.png --from broken.toml", "broken.toml"),
        ("-o a.png --from old.png --seed 2", "another poster"),
        ("-o a.png --text nothing.txt", "nothing.txt"),
    ],
)
def test_a_mistake_gets_one_line_before_any_work(refused, tmp_path, arguments, cause):
    Path("old.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0")
    Path("broken.toml").write_text('ink = "blue"', encoding="utf-8")
    assert cause in refused(f"render {arguments}")
    assert len(list(tmp_path.iterdir())) == 2


def test_python_and_the_command_line_draw_the_same_poster(cli, model, model_file):
    for name, loaded in (("names", galton.load("names")), (model_file, model)):
        cli("render --force -o command.svg --seed 1 --length 40 -m", name)
        poster = galton.poster(loaded, seed=np.int64(1), length=np.int64(40))
        assert poster.save("python.svg", replace=True).read_bytes() == Path("command.svg").read_bytes()
    with pytest.raises(galton.Mistake, match="already exists"):
        poster.save("command.svg")
