"""What each poster style draws, and how its marks follow from the model."""

import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from galton.export.poster.styles import STYLES
from galton.writing.alternatives import Alternative
from galton.writing.counted import CountedPairs
from posters import POEM, pdf_text, poster, shown

SMALL = "--size 300x420"


def pixels(path):
    with Image.open(path) as image:
        return np.asarray(image.convert("RGB")).astype(int)


@pytest.mark.parametrize("style", STYLES)
def test_each_style_gives_another_picture_for_another_seed(cli, model_file, style):
    short = "--mode pairs --length 40" if STYLES[style].made_of_words else f"--length {min(STYLES[style].length, 150)}"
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


@pytest.mark.parametrize("style", ["meadow", "tree", "card", "threads", "exposure"])
def test_every_word_is_set_and_can_be_copied_from_the_pdf(model, style):
    text = "".join(pdf_text(poster(model, style, with_words=True, author="Zoë <b>)").pdf()).split())
    assert [word for word in [*POEM.split(), "Zoë<b>)"] if word not in text] == []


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


@pytest.mark.parametrize("size", ["A4", "A4-landscape"])
@pytest.mark.parametrize("style", STYLES)
def test_every_style_stays_on_the_page(model, style, size):
    canvas = poster(model, style, "The lamp is lit", size=size, mode="pairs", with_words=True).canvas()
    points = np.concatenate([mark.figures.points.ravel() for mark in canvas.marks()])
    assert 0 < points.real.min() < points.real.max() < canvas.width
    assert 0 < points.imag.min() < points.imag.max() < canvas.height


@pytest.mark.parametrize("style", ["meadow", "tree", "wreath", "card"])
@pytest.mark.parametrize("text", ["a", "..."])
def test_next_to_no_text_still_draws(model, style, text):
    assert shown(poster(model, style, text, small_print=False, author="Ann")).std() > 0


def with_chances(made, chances):
    """The poster's canvas, if the model had seen just these other words at its start."""
    others = [Alternative(word, chance, whole=True) for word, chance in chances.items()]
    return replace(made, material=replace(made.material, alternatives={0: others})).canvas()


def filled(canvas, verbs):
    """The points of each filled figure of one kind, in the order of drawing."""
    (batch,) = [batch for batch in canvas.batches() if batch.figures.verbs == verbs and not batch.widths.any()]
    return batch.figures.points


def test_a_meadows_seed_has_an_area_that_follows_its_words_chance():
    chances = {"bell": 0.16, "dusk": 0.04, "lamp": 0.01, "tide": 0.0025, "wind": 1e-30}
    canvas = with_chances(poster(CountedPairs.of("sea"), "meadow", "sea"), chances)
    radii = np.ptp(filled(canvas, "MCCCC").real, axis=1) / 2
    growth = radii[:-1] - radii[-1]  # beyond the speck that any word gets
    assert (growth / growth[0]) ** 2 == pytest.approx([1, 1 / 4, 1 / 16, 1 / 64])
    assert radii[0] / radii[-1] == pytest.approx(7.8)


def test_a_trees_leaf_has_a_length_that_follows_its_words_chance():
    chances = {"b" * 20: 0.01, "d" * 20: 0.5, "l" * 20: 0.1, "t" * 20: 1e-30}  # too long to be spelled out instead
    leaves = filled(with_chances(poster(CountedPairs.of("sea"), "tree", "sea"), chances), "MCC")
    lengths = np.abs(leaves[:, 3] - leaves[:, 0])  # from stalk to tip, in the order of the alphabet
    growth = lengths[:-1] - lengths[-1]
    assert growth / growth[1] == pytest.approx((np.array([0.01, 0.5, 0.1]) / 0.5) ** 0.36)
    assert lengths[1] / lengths[-1] == pytest.approx(6.27, abs=0.01)
