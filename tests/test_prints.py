"""The styles that are made of the words, the choices of a design, and the files for printers and plotters."""

import json
import re
import shutil
import warnings
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pygame
import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import galton
from galton import model_store
from galton.draw.fonts import font_of
from galton.draw.shaping import shape
from galton.export.poster.artwork import is_poster
from galton.export.poster.design import CHOICES
from galton.export.poster.styles import STYLES
from galton.export.vector.centrelines import centrelines
from galton.writing.counted import CountedPairs

POEM = "The lamp is lit at dusk,\nand the tide comes in.\n\nQuixotic zebras wait\nby the old stone stair."
JAPANESE = "古池や\n蛙飛び込む\n水の音"


def poster(model, style, text=POEM, **options):
    with warnings.catch_warnings(action="ignore"):
        return galton.poster(model, style, text=text, **{"seed": 1} | options)


def restyled(made, **choices):
    return replace(made, artwork=made.artwork.redesigned(replace(made.artwork.design, **choices)))


def shown(made, *part):
    return pygame.surfarray.array3d(made.preview((240, 240), *part)).astype(int)


def pdf_text(data):
    return pypdfium2.PdfDocument(data)[0].get_textpage().get_text_range()


@pytest.fixture(scope="module")
def meadow(model):
    return poster(model, "meadow")


@pytest.mark.parametrize("style", ["meadow", "tree", "card", "threads", "exposure"])
def test_every_word_is_set_and_can_be_copied_from_the_pdf(model, style):
    text = "".join(pdf_text(poster(model, style, with_words=True, author="Zoë <b>)").pdf()).split())
    assert [word for word in [*POEM.split(), "Zoë<b>)"] if word not in text] == []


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


def test_the_other_words_have_the_models_own_chances(model):
    text = "The lamp is lit by the sea"
    alternatives = poster(model, "meadow", text).material.alternatives
    for place in (0, 4, 12):
        for word, chance, _ in [alternative for alternative in alternatives[place] if alternative.whole][:3]:
            steps = [model.probabilities(text[:place] + word[:end]) for end in range(len(word) + 1)]
            ending = sum(p for character, p in steps[-1].items() if not (character.isalnum() or character in "'’"))
            assert chance == pytest.approx(ending * np.prod([*map(dict.get, steps, word, strict=False)]), rel=1e-3)


def test_a_wreath_has_a_books_chapters_and_its_own_words(model, prose):
    book = "".join(f"Chapter {number}\n{prose[:400]} Zyx met Zyx.\n" for number in range(1, 5))
    wreath = poster(model, "wreath", book, mode="pairs")
    assert [book[start : start + 9] for start in wreath.material.survey.parts] == [f"Chapter {n}" for n in "1234"]
    words = [label.text for label in wreath.canvas().labels]
    assert ("Zyx" in words, "the" in words, "Zyx" in wreath.artwork.to_json()) == (True, False, False)


def test_a_chat_is_set_in_bubbles_on_two_sides(model):
    labels = {label.text: label for label in poster(model, "card", "Ana: tea?\nBen: yes\nAna: good").canvas().labels}
    assert labels["tea?"].start.real == labels["good"].start.real < 500 < labels["yes"].start.real


def corners(label):
    up = -1j * (label.end - label.start) / abs(label.end - label.start) * label.size
    start, end = label.start + 0.001j * up, label.end - 0.001j * up  # the pieces of a long word touch
    return np.array([start - 0.12 * up, end - 0.12 * up, end + 0.62 * up, start + 0.62 * up])


def overlap(first, second):
    """Two rectangles are apart if they are along one of their sides."""
    sides = first[1] - first[0], first[2] - first[1], second[1] - second[0], second[2] - second[1]
    return not any(
        (a := (first / side).real).max() <= (b := (second / side).real).min() or b.max() <= a.min() for side in sides
    )


WORDS = st.sampled_from(
    ["a", "the", "tide,", "Lighthouse", "—", "w" * 30, "\n", "\n\n", "море", "猫である。", "שלום", "Al:"]
)


@pytest.mark.parametrize("style", ["meadow", "tree", "wreath", "card", "threads"])
@settings(max_examples=4)
@given(
    st.lists(WORDS, min_size=1, max_size=12).map(" ".join),
    st.sampled_from([1, 2, 8]),
    st.sampled_from(["A4", "A4-landscape", "square", "300x900"]),
    st.integers(0, 11),
)
def test_at_any_length_type_stays_on_the_page_and_off_other_type(style, text, times, size, variation):
    text = f"Sea {text} " * times
    made = poster(CountedPairs.of(text), style, text, size=size, variation=variation, with_words=True, caption=text)
    canvas = made.canvas()
    boxes = np.array([corners(label) for label in canvas.labels])
    points = np.concatenate([mark.figures.points.ravel() for mark in canvas.marks()])
    assert 0 < points.real.min() < points.real.max() < canvas.width
    assert 0 < points.imag.min() < points.imag.max() < canvas.height
    middles, radii = boxes.mean(1), np.abs(boxes[:, 0] - boxes[:, 2]) / 2
    near = np.argwhere(np.triu(np.abs(middles[:, None] - middles) < radii[:, None] + radii, 1))
    assert [(canvas.labels[a], canvas.labels[b]) for a, b in near if overlap(boxes[a], boxes[b])] == []
    if style == "meadow":  # nor does any flower reach a word
        stems = np.concatenate([batch.figures.points.ravel() for batch in canvas.batches()])
        for label, (low, _, high, _) in zip(canvas.labels, boxes, strict=True):
            inside = (
                (low.real < stems.real) & (stems.real < high.real) & (high.imag < stems.imag) & (stems.imag < low.imag)
            )
            assert label.start.imag != label.end.imag or not inside.any()


@pytest.mark.parametrize("style", ["meadow", "tree", "wreath", "card"])
@pytest.mark.parametrize("text", ["a", "..."])
def test_next_to_no_text_still_draws(model, style, text):
    assert shown(poster(model, style, text, small_print=False, author="Ann")).std() > 0


def test_the_model_that_suits_the_text_is_picked_unless_one_is_named(monkeypatch):
    monkeypatch.setattr(model_store, "BASES", ("names", "english"))
    assert poster(None, "card", POEM).artwork.model_name == "english"
    assert poster(None, "card", "emma\nolivia\nava\nisabella\nsophia\nmia\namelia").artwork.model_name == "names"
    assert poster("shakespeare", "card").artwork.model_name == "shakespeare"


def test_a_script_that_no_model_knows_is_counted_and_the_poster_says_so(cli):
    Path("ja.txt").write_text(JAPANESE, encoding="utf-8")
    assert "counted from the text" in cli("render --text ja.txt --style meadow -o a.svg").err
    assert re.search("counted from the text.*水の", ElementTree.parse("a.svg").find("{*}desc").text)
    cli("render --text ja.txt -o private.svg")
    assert cli("info --json private.svg").records[0]["fingerprint"] == "counted"
    assert cli("render --from private.svg --text ja.txt -o again.svg").status == 0
    assert Path("again.svg").read_bytes() == Path("private.svg").read_bytes()


@pytest.mark.parametrize(
    "choice",
    [
        {"variation": 1}, {"margin": 20}, {"theme": "night"}, {"background": "#ffc0c0"}, {"ink": "#0000ff"},
        {"accent": "#00a000"}, {"palette": "#000000,#0000ff"}, {"font": "mono"}, {"caption": "Dusk"},
        {"author": "Ann"}, {"small_print": False}, {"pens": 2},
    ],
    ids=str,
)  # fmt: skip
def test_each_choice_changes_the_picture(meadow, choice):
    assert np.abs(shown(restyled(meadow, **choice)) - shown(meadow)).max() > 30


def test_a_zoomed_part_is_that_part_of_the_whole(meadow):
    whole = pygame.surfarray.array3d(meadow.preview((480, 480))).astype(int)
    part = shown(meadow, (0.5, 0.25, 0.5, 0.5))
    left = round(len(whole) / 2)
    assert np.abs(whole[left:, 120:360] - part[: len(whole) - left]).mean() < 0.5 < part.std()


def test_every_choice_is_an_option_and_every_style_a_choice(cli):
    assert set(CHOICES["style"].presets()) == set(STYLES)
    usage = cli("render --help").out
    assert [name for name in CHOICES if f"--{name.replace('_', '-')}" not in usage] == []


def test_a_photo_and_a_font_are_used_but_their_paths_are_not_saved(cli, refused):
    Path("secret").mkdir()
    shutil.copy(font_of("mono").path, "secret/own.ttf")
    Image.new("RGB", (9, 9), "#20a040").save("secret/garden.png")
    cli("render --mode pairs --length 30 --photo secret/garden.png --font secret/own.ttf -o a.svg")
    assert "secret" not in (svg := Path("a.svg").read_text(encoding="utf-8"))
    ramp = [
        bytes.fromhex(stop[1:])
        for stop in json.loads(ElementTree.parse("a.svg").find("{*}metadata").text)["theme"]["ramp"]
    ]
    assert all(green > max(red, blue) for red, green, blue in ramp)
    assert "own.ttf" in refused("render --from a.svg -o b.svg")
    cli("render --from a.svg -o b.svg --font secret/own.ttf")
    assert Path("b.svg").read_text(encoding="utf-8") == svg


def test_bleed_lies_outside_the_trim_and_has_the_background(meadow):
    page = pypdfium2.PdfDocument(restyled(meadow, size="4x6in", bleed=6.35).pdf())[0]
    assert (page.get_mediabox(), page.get_trimbox()) == ((0, 0, 324, 468), (18, 18, 306, 450))
    assert page.render(scale=0.5, rev_byteorder=True).to_numpy()[0, 0, :3].tolist() == [0xF5, 0xF0, 0xE4]
    assert pypdfium2.raw.FPDF_PAGEOBJ_IMAGE not in {item.type for item in page.get_objects()}


def test_a_transparent_poster_has_no_paper(meadow):
    clear = restyled(meadow, size="300x420", transparent=True)
    with Image.open(clear.save("a.png")) as image:
        alpha = np.asarray(image.getchannel("A"))
    assert (alpha[0, 0], "<rect" in clear.svg()) == (0, False)
    assert alpha.max() > 200


@pytest.mark.parametrize(("style", "pens"), [*zip(STYLES, (4, 1, 6, 12, 3, 2, 5, 4, 3), strict=True)])
def test_a_plot_has_exactly_its_pens_plain_strokes_and_about_an_hours_work(model, prose, style, pens):
    text = prose[: 1500 if style in ("threads", "tapestry") else 60]
    svg = poster(model, style, text, mode="pairs", with_words=True, pens=pens).svg()
    layers = ElementTree.fromstring(svg).findall("{*}g")
    assert len(layers) == len({layer.get("stroke") for layer in layers if len(layer)}) == pens
    paths = [path for layer in layers for path in layer]
    assert {(*path.attrib, path.get("stroke-width")) for path in paths} == {("d", "stroke-width", "1.43")}
    strokes = (np.array(re.findall(r"-?[\d.]+", path.get("d")), float).view(complex) for path in paths)
    assert sum(np.abs(np.diff(stroke)).sum() * 0.21 / 40 + 0.3 for stroke in strokes) < 3700


def test_a_plotted_letter_is_one_line_and_not_an_outline():
    (stem,) = centrelines((glyph := shape("l", "sans").glyphs[0]).font, glyph.id)
    assert np.abs(np.diff(stem.points)).sum() == pytest.approx(0.66, abs=0.06)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--pens 99", "--pens"),
        ("--background red", "--background"),
        ("--palette #123456;", "--palette"),
        ("--margin nan", "--margin"),
        ("--photo notes.txt", "notes.txt"),
        ("--font notes.txt", "as a font"),
        ("--font fraktur", "serif, italic"),
        ("--from notes.pdf", "notes.pdf"),
    ],
)
def test_a_bad_choice_gets_one_line(refused, arguments, cause):
    for name in ("notes.txt", "notes.pdf"):
        Path(name).write_text("notes", encoding="utf-8")
    assert cause in refused(f"render -o a.pdf {arguments}")


def test_the_window_too_reopens_a_poster_of_a_file_as_it_is(cli, open_window):
    Path("vow.md").write_text("I *do*", encoding="utf-8")
    cli("render --text vow.md --raw -m names --style multiples -o old.svg")
    window = open_window()
    window.drop(Path("old.svg"))
    window.drop(Path("vow.md"))
    assert window.ui.panel.draft.area.text == "I *do*"
