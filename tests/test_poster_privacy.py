"""What a poster gives away of a user's own words."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pypdfium2
import pytest

import galton
from galton import model_store
from galton.export.poster.poster_file import is_poster
from galton.export.poster.styles import STYLES
from posters import SECRET, pdf_text, poster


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


@pytest.mark.parametrize("style", ["threads", "exposure"])
def test_without_consent_no_format_has_the_words(model, style):
    private = poster(model, style, pens=2)
    assert "zebras" not in private.svg() + pdf_text(private.pdf())


def test_choosing_a_style_of_words_is_consent_and_its_pdf_is_drawn_again_without_them(cli, model_file):
    Path("poem.txt").write_text("The tide comes in.", encoding="utf-8")
    assert cli("render --style card --text poem.txt -o a.pdf --author Ann --no-small-print -m", model_file).err == ""
    assert cli("render --from a.pdf -o b.pdf -m", model_file).status == 0
    assert Path("a.pdf").read_bytes() == Path("b.pdf").read_bytes()
    assert pdf_text(Path("a.pdf").read_bytes()).split() == ["Ann", "The", "tide", "comes", "in."]
    pypdfium2.PdfDocument.new().save("essay.pdf")
    assert (is_poster(Path("a.pdf")), is_poster(Path("essay.pdf"))) == (True, False)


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


@pytest.mark.parametrize(
    "what", ["--style tapestry --length 9 -o a.svg", "--seconds 0.1 -o a.gif", "--view output -o a.png"]
)
def test_what_shows_private_words_says_so(cli, what):
    assert "can read its words" in cli(f"render --size 320x200 --prompt Dearest {what}").err
    assert "can read" not in cli(f"render --size 320x200 --force {what}").err


def test_the_picture_owes_nothing_to_a_private_prompt_but_its_hash(model):
    first, second = (galton.poster(model, prompt=prompt, length=50, seed=1) for prompt in ("Dear q", "Dear J"))
    rehashed = replace(second, artwork=replace(second.artwork, text_hash=first.artwork.text_hash))
    assert marks(first) == marks(rehashed)
