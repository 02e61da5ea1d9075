import json
import re
import shutil
from dataclasses import replace
from itertools import islice
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import galton
from galton import model_store
from galton.draw.theme import bundled_themes, find_theme, theme_of, to_oklab
from galton.export.poster.styles import STYLES
from galton.export.vector.sizes import parse_size

SMALL = "--size 300x420"
SECRET = "Meet me at the old lighthouse when the fog bell rings, and bring the peas.\n" * 3


def pixels(path):
    with Image.open(path) as image:
        return np.asarray(image.convert("RGB")).astype(int)


@pytest.mark.parametrize("style", STYLES)
def test_each_style_gives_another_picture_for_another_seed(cli, model_file, style):
    short = "--length 40 --mode pairs" * bool(STYLES[style].key)
    for seed in (1, 2):
        assert cli(f"render {SMALL} --style {style} --seed {seed} -o {seed}.png {short} -m", model_file).status == 0
    assert (np.abs(pixels("1.png") - pixels("2.png")).max(-1) > 40).mean() > 0.02


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("options", ["--length 1 --mode bell --bias 0", "--length 100 --bins all --temperature 0"])
def test_each_style_draws_the_extremes_as_valid_svg(cli, model_file, style, options):
    assert cli(f"render --size A5-landscape --style {style} {options} -o art.svg -m", model_file).status == 0
    drawing = " ".join(path.get("d") for path in ElementTree.parse("art.svg").iterfind(".//{*}path"))
    assert drawing
    assert not re.search("nan|inf", drawing)


def test_a_poster_draws_the_text_that_generate_writes(model, model_file):
    (falls,) = galton.poster(model_file, seed=1, length=90, prompt="Wind").drops
    assert falls.text == galton.write(model, 90, seed=1, prompt="Wind")


def test_own_words_land_in_their_bins_with_the_models_own_surprise(model):
    (falls,) = galton.poster(model, text=SECRET, seed=1).drops
    assert falls.text == SECRET.strip()
    assert falls.landed.tolist() == falls.bins.of[model.card.alphabet.encode(SECRET)[1:-1]].tolist()
    for place in (0, 1, 31, 32, 33, 200):
        assert 2 ** -falls.surprise[place] == pytest.approx(
            model.probabilities(SECRET[:place])[SECRET[place]], rel=1e-3
        )


def test_after_the_given_words_the_board_writes_on(model):
    drops = list(islice(galton.drops(model, words="Lamp lit at ", seed=1), 20))
    assert [drop.forced for drop in drops] == [True] * 12 + [False] * 8
    assert drops[12].place.seen == "\nLamp lit at "


def test_a_png_has_its_size_and_dpi_and_an_svg_its_paper_and_pens(cli):
    for name in ("a.png", "a.svg"):
        cli(f"render --mode pairs --length 99 --size A5 -o {name}")
    with Image.open("a.png") as image:
        assert (image.size, round(image.info["dpi"][0])) == ((1748, 2480), 300)
    svg = ElementTree.parse("a.svg").getroot()
    assert (svg.get("width"), svg.get("height"), svg.find(".//{*}text")) == ("148mm", "210mm", None)
    pens = {
        (layer.get("{http://www.inkscape.org/namespaces/inkscape}label"), layer.get("stroke"))
        for layer in svg.iterfind("{*}g")
    }
    assert len(pens) == len({label for label, _ in pens}) == len({colour for _, colour in pens}) > 5


def test_markup_and_control_characters_leave_the_svg_valid(cli):
    nasty = "<b>&amp; ]]> \x01\x1b[31m \ufffe 龍"
    cli("render --mode pairs --style multiples --with-words -o a.svg --caption", nasty, "--prompt", nasty)
    assert json.loads(ElementTree.parse("a.svg").find("{*}metadata").text)["design"]["caption"].startswith(
        "<b>&amp; ]]>"
    )


@pytest.mark.parametrize("suffix", ["png", "svg", "pdf"])
def test_a_poster_is_drawn_again_exactly(cli, suffix):
    Path("mine.toml").write_text('background = "#203040"', encoding="utf-8")
    cli(f"render {SMALL} --length 70 --temperature 1.1 --theme mine.toml -o first.{suffix}")
    Path("mine.toml").unlink()
    assert cli(f"render --from first.{suffix} -o second.{suffix}").status == 0
    assert Path(f"second.{suffix}").read_bytes() == Path(f"first.{suffix}").read_bytes()
    (facts,) = cli(f"info --json first.{suffix}").records
    assert (facts["model"], facts["temperature"], facts["length"]) == ("shakespeare", 1.1, 70)


def test_a_private_poster_carries_no_words_and_asks_for_what_it_needs(cli, refused, model_file, tmp_path):
    Path("letter.txt").write_text(SECRET, encoding="utf-8")
    Path("other.txt").write_text(SECRET.replace("peas", "pies"), encoding="utf-8")
    cli("render --text letter.txt --prompt Dearest -o art.svg -m", model_file)
    svg = Path("art.svg").read_text(encoding="utf-8")
    assert not any(word in svg for word in ("lighthouse", "Dearest", '"small"', "letter", tmp_path.name))

    assert "with -m" in refused("render --from art.svg -o again.svg")
    assert "isn't the model" in refused(
        "render --from art.svg -o again.svg --prompt Dearest --text letter.txt -m english"
    )
    shutil.copy(model_file, (model_store.home() / "models").mkdir(parents=True) or model_store.place_for("renamed"))
    assert "--prompt and --text" in refused("render --from art.svg -o again.svg")
    assert "aren't the words" in refused("render --from art.svg -o again.svg --prompt Dearest --text other.txt")
    cli("render --from art.svg -o again.svg --prompt Dearest --text letter.txt")
    assert Path("again.svg").read_text(encoding="utf-8") == svg

    cli("render --from art.svg -o open.svg --prompt Dearest --text letter.txt --with-words")
    assert "lighthouse" in cli("info open.svg").out
    assert cli("render --from open.svg -o big.svg --size A1").status == 0


def marks(poster):
    return poster.svg().partition("</metadata>")[2]


@pytest.mark.parametrize("style", [name for name, style in STYLES.items() if not style.readable])
def test_the_picture_of_a_short_private_text_follows_from_its_hash_alone(model, style):
    note = galton.poster(model, style, text=SECRET[:126], seed=1)
    other = galton.poster("english", style, text="zzz quiz " * 19, seed=1)
    rehashed = replace(other, artwork=replace(other.artwork, text_hash=note.artwork.text_hash, model_name=""))
    assert marks(note) == marks(rehashed) != marks(other)
    assert note.artwork.length == other.artwork.length == 200


@pytest.mark.parametrize("text", ["", SECRET])
def test_a_private_poster_doesnt_list_the_characters_of_a_dragged_bin(model, text):
    poster = galton.poster(model, text=text or None, length=50, scales=(("q", 2.0),))
    assert json.loads(poster.artwork.to_json())["options"]["scales"] == []


def test_the_picture_of_a_long_private_text_shows_only_where_it_is_surprising(model, prose):
    plain, odd = prose[:300], "".join(reversed(prose[:300])).strip("\n").ljust(300, "x")
    first = galton.poster(model, text=odd + plain[:-1] + "x", seed=1)

    def rehashed(text):
        poster = galton.poster(model, text=text, seed=1)
        return marks(replace(poster, artwork=replace(poster.artwork, text_hash=first.artwork.text_hash)))

    assert rehashed("kv" * 150 + prose[900:1199] + "x") == marks(first) != rehashed(plain + odd)


@pytest.mark.parametrize("what", ["--style tapestry -o a.svg", "--seconds 0.1 -o a.gif", "--view output -o a.png"])
def test_what_shows_private_words_says_so(cli, what):
    assert "can read its words" in cli(f"render --size 320x200 --prompt Dearest {what}").err
    assert "can read" not in cli(f"render --size 320x200 --force {what}").err


@pytest.mark.parametrize("name", bundled_themes())
def test_a_themes_ramp_is_even_and_its_text_is_legible(name):
    theme = bundled_themes()[name]
    steps = np.linalg.norm(np.diff(to_oklab(theme.ramp), axis=0), axis=1)
    assert np.abs(steps / np.median(steps) - 1).mean() < 0.1
    ink, muted, background = to_oklab([theme.ink, theme.muted, theme.background])[:, 0]
    assert abs(ink - background) > abs(muted - background) > 0.4


@given(
    st.dictionaries(
        st.sampled_from(["ink", "ramp", "inc"]), st.recursive(st.text() | st.integers() | st.just("#00ff00"), st.lists)
    )
)
def test_any_theme_loads_or_gets_one_line(entries):
    try:
        assert len(theme_of(bundled_themes()["night"].entries | entries).ramp) == 48
    except galton.Mistake as mistake:
        assert "\n" not in str(mistake)


@given(st.from_regex(r"[0-9.]{0,6}[x×]?[0-9.]{0,6}(mm|cm|in|-landscape)?|[aA][0-9]", fullmatch=True))
def test_any_size_is_sane_or_refused(text):
    try:
        width, height = parse_size(text, "poster").pixels
        assert 200**2 <= width * height <= 71e6
    except galton.Mistake as mistake:
        assert text in str(mistake)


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


@given(st.from_regex("#[0-9a-f]{6}", fullmatch=True) | st.just("#f7f3ea"))
def test_what_a_theme_leaves_out_shows_on_its_background(background):
    Path("mine.toml").write_text(f'background = "{background}"', encoding="utf-8")
    theme = find_theme("mine.toml")
    ground, panel, *marks = to_oklab([theme.background, theme.panel, theme.ink, theme.muted, theme.ball])[:, 0]
    assert abs(panel - ground) < 0.15 < 0.2 < min(abs(mark - ground) for mark in marks)


def test_words_are_drawn_as_typed_and_read_as_the_nearest_that_the_model_knows():
    typed, plain = "Noël’s café — “it’s open” 👍", "Noel's cafe - \"it's open\"  "
    with pytest.warns(match="never saw"):
        (falls,) = galton.poster("english", "multiples", text=typed + ".", with_words=True).drops
    (expected,) = galton.poster("english", "multiples", text=plain + ".", with_words=True).drops
    assert falls.text == typed + "."
    assert falls.surprise == pytest.approx(expected.surprise)


@pytest.mark.parametrize("name", ["a.svg", "a.gif"])
def test_a_text_in_a_script_that_the_model_never_saw_gets_one_line(refused, name):
    Path("hindi.txt").write_text("रविवार को छोटी लड़की, 2 बजे.\n" * 5, encoding="utf-8")
    assert "Train one on it first" in refused(f"render -m english --text hindi.txt --size 320x200 -o {name}")
