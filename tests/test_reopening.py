"""A poster that is dropped on the window brings its scene back."""

from pathlib import Path

from galton import model_store
from galton.draw.theme import bundled_themes
from galton.export.poster.artwork import read_artwork

SAVED = Path(__file__).with_name("saved")


def test_a_script_that_no_bundled_model_reads_is_drawn_and_reopens(open_window, cli):
    Path("haiku.txt").write_text("古池や\n蛙飛び込む\n水の音", encoding="utf-8")
    assert cli("render -o a.gif --size 200x200 --seconds 0.2 --text haiku.txt").status == 0
    cli("render -o a.svg --style card --text haiku.txt")
    window = open_window(model_store.find("english"))
    window.drop("a.svg")
    assert window.state.active.name == "english"
    assert window.studio.draft.print_request().artwork().text_hash == read_artwork(Path("a.svg")).text_hash
    window.type("や")
    assert window.studio.draft.print_request().artwork().model == read_artwork(Path("a.svg")).model


def test_a_poster_of_the_first_format_reopens_in_the_studio(open_window):
    window = open_window()
    window.drop(SAVED / "poster-1.svg")
    if window.panel:
        window.drop(SAVED / "model-1.safetensors")
    old, new = read_artwork(SAVED / "poster-1.svg"), window.studio.draft.print_request().artwork()
    assert (new.format, new.text_hash, new.theme, new.length) == (1, old.text_hash, old.theme, old.length)


def test_dropping_a_poster_restores_its_scene_once_its_model_and_words_are_given(
    open_window, cli, model_file, text_file
):
    cli("render -o art.svg --seed 5 --theme brass --bins all --prompt Fog --text diary.txt --length 9 -m", model_file)
    window = open_window(model_store.find("names"))
    window.drop("art.svg")
    window.drop(model_store.find("english"))
    assert "isn't the model" in window.message.text
    window.drop(model_file)
    window.drop(text_file)
    assert window.state.active.name == "names"
    window.click("its prompt")
    window.type("Fog")
    window.key("return")
    assert window.studio.draft.area.text == "The Log o"
    assert window.studio.draft.print_request().artwork().text_hash == read_artwork(Path("art.svg")).text_hash
    window.click("close")
    window.until(lambda: len(window.text) > 12)
    assert window.text.startswith("FogThe Log o")
    assert (window.state.player.options.bins, window.state.theme) == ("all", bundled_themes()["brass"])
    assert not window.training.run


def test_the_window_too_reopens_a_poster_of_a_file_as_it_is(cli, open_window):
    Path("vow.md").write_text("I *do*", encoding="utf-8")
    cli("render --text vow.md --raw -m names --style multiples -o old.svg")
    window = open_window()
    window.drop(Path("old.svg"))
    window.drop(Path("vow.md"))
    assert window.studio.draft.area.text == "I *do*"
