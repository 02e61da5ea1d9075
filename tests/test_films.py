from dataclasses import replace
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image

from galton import model_store
from galton.draw.renderer import SceneRenderer
from galton.draw.theme import bundled_themes


def frames(path):
    with av.open(str(path)) as film:
        return np.array([frame.to_ndarray(format="rgb24") for frame in film.decode(video=0)]).astype(int)


def test_an_mp4_is_h264_with_the_themes_colours_and_sound_if_asked(cli, model_file):
    assert cli("render -o a.mp4 --size 320x480 --seconds 1 --sound --opening --theme paper -m", model_file).status == 0
    with av.open("a.mp4") as film:
        assert [stream.codec_context.name for stream in film.streams] == ["h264", "aac"]
        sound = np.hstack([frame.to_ndarray() for frame in film.decode(audio=0)])
    assert 0.05 < np.abs(sound).max() <= 1
    pictures = frames("a.mp4")
    assert pictures.shape == (30, 480, 320, 3)
    assert pictures[0, 1, 1] == pytest.approx(bundled_themes()["paper"].background, abs=4)
    assert np.abs(np.diff(pictures, axis=0)).mean((1, 2, 3)).min() > 0.1, "every frame moves"


def test_a_gif_loops_and_a_seed_repeats_it(cli):
    for name in ("a.gif", "b.gif"):
        cli(f"render -o {name} --size 320x200 --seconds 1 --mode pairs --seed 1")
    assert Path("a.gif").read_bytes() == Path("b.gif").read_bytes()
    with Image.open("a.gif") as gif:
        assert (gif.n_frames, gif.info["loop"], gif.info["duration"]) == (25, 0, 40)
    pictures = frames("a.gif")
    assert np.abs(pictures[-1] - pictures[0]).mean() < np.abs(pictures[1] - pictures[0]).mean()


def test_an_interrupted_film_leaves_no_half_file_and_spares_the_old_one(cli, tmp_path, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    (path := tmp_path / "a.mp4").write_bytes(b"precious")
    monkeypatch.setattr(SceneRenderer, "paint", interrupt)
    assert cli("render -o a.mp4 --force --size 320x200 --mode pairs").status == 130
    assert [(file, file.read_bytes()) for file in tmp_path.iterdir()] == [(path, b"precious")]


def test_the_window_saves_a_poster_a_film_and_a_screenshot_while_it_plays(open_window, cli, tmp_path):
    window = open_window()
    window.ui.set_gallery(tmp_path)
    window.play(3)
    window.key("f12", "f12", "ctrl+s")
    window.until(lambda: window.ui.panel.preview)
    assert window.ui.panel.preview.height > 500
    for name in ("Multiples", "Paper", "Save SVG", "A film", "Save GIF"):
        window.click(name)
    window.window.close()
    names = {"galton-board.png", "galton-board-2.png", "galton-multiples-7.svg", "galton-film-7.gif"}
    assert {file.name for file in tmp_path.glob("galton-*")} == names
    (facts,) = cli("info --json galton-multiples-7.svg").records
    assert (facts["theme"], facts["mode"], facts["seed"]) == ("paper", "pairs", 7)


def test_a_poster_of_the_page_can_be_drawn_again_from_the_words_saved_beside_it(open_window, cli, model_file, tmp_path):
    window = open_window(prompt="a " * 70)  # longer than the style holds, and cut at a space
    window.ui.set_gallery(tmp_path)
    window.play(4)
    window.key("ctrl+s")
    for name in ("The page", "Multiples", "Save SVG"):
        window.click(name)
    window.ui.close()
    cli("render --from galton-multiples-7.svg --text galton-multiples-7.svg.txt -o again.svg -m", model_file)
    assert Path("again.svg").read_bytes() == Path("galton-multiples-7.svg").read_bytes()


def test_the_window_comes_to_rest_after_a_preview_is_abandoned(open_window):
    window = open_window()
    window.key("ctrl+p", "ctrl+s")
    assert window.ui.busy
    window.key("escape")
    window.until(lambda: not window.ui.busy)


def test_dropping_a_poster_restores_its_scene_once_its_model_and_words_are_given(
    open_window, cli, model_file, text_file
):
    cli("render -o art.svg --seed 5 --theme brass --bins all --prompt Fog --text diary.txt --length 9 -m", model_file)
    window = open_window(model_store.find("names"))
    window.drop("art.svg")
    window.drop(model_store.find("english"))
    assert "isn't the model" in window.state.message.text
    window.drop(model_file)
    window.drop(text_file)
    assert window.state.active.name == "names"
    window.click("its prompt")
    window.type("Fog")
    window.key("return")
    window.until(lambda: len(window.text) > 12)
    assert window.text.startswith("FogThe Log o")
    assert (window.state.player.options.bins, window.state.theme) == ("all", bundled_themes()["brass"])
    assert not window.training.run


def test_the_save_panel_keeps_its_choices_while_it_is_closed(open_window):
    window = open_window()
    window.key("ctrl+s")
    window.click("A2")
    window.key("ctrl+d", "ctrl+s")
    assert window.ui.panel.size == "A2"


def test_a_fault_in_one_export_is_named_and_spares_those_behind_it(open_window, tmp_path, caplog):
    window = open_window()
    window.ui.set_gallery(tmp_path)
    window.play(1)
    window.key("ctrl+s")
    window.click("A film")
    theme, window.state.theme = window.state.theme, replace(window.state.theme, ramp=())
    window.ui.panel._save_film(window.ui, "gif")
    window.state.theme = theme
    window.key("f12")
    window.until(lambda: window.state.message and window.state.message.trouble)
    assert "IndexError" in window.state.message.text
    assert "Traceback" in caplog.text
    caplog.clear()
    window.ui.close()
    assert (tmp_path / "galton-board.png").exists()
