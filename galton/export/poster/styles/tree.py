"""A line, or two names, as the roots of a tree. Each twig is a word that the line might have turned into.

A strand rises from the letter at which its word leaves the line. The less expected that letter, the further its limb
reaches. A leaf's size is its word's chance.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pygame import FRect

from galton.board.pegs import Floats
from galton.draw.shaping import is_rtl
from galton.export import Report
from galton.export.poster.material import Material, gather_drops, with_alternatives
from galton.export.vector.canvas import VectorCanvas, measure
from galton.export.vector.figures import Figures, Points, splines
from galton.export.vector.plotter import GOLDEN
from galton.export.vector.typesetting import fitted, words_of
from galton.writing.writer import Writer

KEY = (
    "From the letters rise the other words that they might have become: a strand and a leaf for each, larger if it was "
    "likelier. Some are spelled out. The more surprising a letter, the further its branch reaches."
)
EFFORT, LEAVES, FORKS = 9000, 1500, 6
MOST_LETTERS = 14  # a longer line has a limb for each word, not each letter
OPENINGS = 2.0, 1.65, 2.3  # radians of crown to either side, for each variation in turn
NAME_SIZE, NAME_ROOM = 13.5, 4.2  # the latter in ems


class _Leaves(NamedTuple):
    names: list[str]  # empty for a mere beginning
    places: NDArray[np.intp]  # in the text, in order
    chances: Floats
    reaches: Floats  # of their limbs, up to 1


def gather(writer: Writer, length: int, report: Report) -> Material:
    fallen = gather_drops(writer, length, lambda share: None)
    words = [word for word in words_of(fallen.text) if word.letters]
    depth = 3 if sum(len(word.letters) for word in words) <= MOST_LETTERS or len(words) < 5 else 1
    places = [word.start + letter for word in words for letter in range(min(depth, len(word.letters)))]
    return with_alternatives(fallen, writer, places, min(1500, EFFORT // max(1, len(places))), report)


def draw(canvas: VectorCanvas, box: FRect, material: Material) -> None:
    variation, leaves = canvas.design.variation, _leaves(material)
    roots, ground, fibres = _set_line(canvas, box, material.text)
    if not (count := len(leaves.names)):
        return
    opening, names = OPENINGS[variation % 3], NAME_SIZE * NAME_ROOM + 8
    height = ground - box.top
    radius = max(20, min(box.width / 2 - names, (height - names) / 1.95))
    tall = np.clip((height - names) / radius / 2.1, 1, 1.45)
    centre = complex(box.centerx, max(box.top + names + tall * radius, ground - 1.3 * radius))
    along = (np.arange(count) + 0.5) / count
    way, wide = -1 if is_rtl(material.text) else 1, np.clip((box.width / 2 - names) / radius, 1, 1.5)
    angles = opening * (2 * along - 1) * way
    rim = (
        radius * leaves.reaches * (wide * np.sin(angles) - 1j * np.cos(angles) * np.where(np.cos(angles) > 0, tall, 1))
    )
    scatter = (np.arange(count) * GOLDEN + 0.1 * np.log(leaves.chances)) % 1
    named = _named(canvas, leaves, rim)
    depths = np.where(named, 1, np.sqrt(0.08 + 0.76 * scatter))
    tips = centre + rim * depths

    fork = complex(box.centerx, centre.imag + min(0.62 * radius, 0.6 * (ground - centre.imag)))
    girth, starts = 0.15 * radius, roots[leaves.places]
    across = girth * (along - 0.5) * way
    rise = ground - fork.imag
    knots = np.empty((count, FORKS + 6), complex)
    first, after = np.searchsorted(leaves.places, leaves.places), np.searchsorted(leaves.places, leaves.places, "right")
    knots[:, 0] = starts + fibres * ((np.arange(count) - first + 0.5) / (after - first) - 0.5)
    knots[:, 1] = 0.92 * knots[:, 0].real + 0.08 * box.centerx + 1j * (ground - 0.2 * rise)
    knots[:, 2] = box.centerx + 1.5 * across + 1j * (ground - 0.3 * rise)
    knots[:, 3] = box.centerx + 0.8 * across + 1j * (ground - 0.68 * rise)
    knots[:, 4] = fork + girth * angles / opening / 2
    knots[:, -1] = tips
    _branch(knots, np.arange(count), fork, 5, girth / count)

    hues = along if variation // 3 % 2 == 0 else 1 - depths**2
    boldness = np.clip(np.log10(leaves.chances * 3000) / 2.5, 0, 1)
    scale = (radius / 360) ** 0.5 * (LEAVES / count) ** 0.2
    sizes = scale * (6.5 + 44 * leaves.chances**0.36) * np.where([bool(name) for name in leaves.names], 1, 0.75)
    ways = (last := tips - knots[:, -2] + 0.15 * rim) / np.abs(last) * np.exp(0.5j * (-1) ** np.arange(count))
    shown = np.ones(count, bool)
    if canvas.design.pens:  # a pen's lines would merge in the trunk
        shown = named | (leaves.chances > np.quantile(leaves.chances, 0.9))
        canvas.stroke(splines(knots[shown]), hues[shown], canvas.nib)
        canvas.stroke(splines(knots[~shown, -4:]), hues[~shown], canvas.nib)
        canvas.stroke(_leaf(tips, ways * sizes).taken(~named), hues[~named], canvas.nib)
    else:
        canvas.stroke(splines(knots), hues, scale * (0.26 + 0.6 * boldness**2), 0.3 + 0.55 * boldness)
        canvas.fill(
            _leaf(tips, ways * sizes).taken(~named),
            hues[~named],
            (0.45 + 0.9 * boldness + 0.25 * scatter)[~named].clip(0, 0.92),
        )
    canvas.dots(tips[named], 1.6, hues[named])
    for index in np.flatnonzero(named).tolist():
        out = complex(rim[index] / abs(rim[index]))
        canvas.ray(leaves.names[index], complex(tips[index]) + 6 * out, out, NAME_SIZE, canvas.shade(hues[index]))


def _set_line(canvas: VectorCanvas, box: FRect, text: str) -> tuple[Points, float, float]:
    """Return where each character's root begins, the height of that ground, and the width of a root."""
    words, face = words_of(text), canvas.face
    widths, gaps = [measure(word.text, 1, face) for word in words], [0.26 * word.spaced for word in words]
    size, rows = fitted(words, widths, gaps, [1.2] * len(words), (0.94 * box.width, 0.17 * box.height), 130, 1.7)
    top = box.bottom - size * sum(row.top + row.height for row in rows[-1:])
    xs = np.full(len(text), box.centerx)
    for row in rows:
        for index, left in zip(row.words, row.lefts, strict=True):
            word, x = words[index], box.centerx + size * (left - row.width / 2)
            style = (canvas.theme.ink, face) if word.letters else (canvas.theme.surprise, canvas.emphasis)
            canvas.text(word.text, x + size * widths[index] / 2, top + size * (row.top + 0.88), size, *style, 0.5)
            for letter in range(len(word.letters)):
                before, after = (measure(word.letters[:end], size, face) for end in (letter, letter + 1))
                xs[word.start + letter] = x + (
                    size * widths[index] - (before + after) / 2 if row.rtl else (before + after) / 2
                )
    if len(rows) > 1:  # roots from a lower row would cross the upper, so all are spread along the top
        xs = box.centerx + size * rows[0].width * np.linspace(-0.48, 0.48, len(text)) * (-1 if rows[0].rtl else 1)
    return xs + 1j * (top - 4), top - 4, 0.42 * size * (1 if len(rows) == 1 else 0.6)


@lru_cache(maxsize=2)
def _leaves(material: Material) -> _Leaves:
    """In the order of the text, and from each place in the order of the alphabet."""
    words, surprise, leaves = [word for word in words_of(material.text) if word.letters], material.drops[0].surprise, []
    reach = {}
    for place, alternatives in material.alternatives.items():
        word = [word for word in words if word.start <= place][-1]
        begun, rest = word.letters[: place - word.start], word.letters[place - word.start :]
        last = place + 1 if place + 1 in material.alternatives and len(rest) > 1 else place + len(rest)
        reach[place] = surprise[place:last].sum() ** 0.6
        # A word that goes on as the line does leaves it later, if there is a limb there.
        others = [
            alternative for alternative in alternatives if alternative.letters[: last - place] != rest[: last - place]
        ]
        leaves += [
            (alternative.chance, place, begun + alternative.letters, alternative.whole) for alternative in others
        ]
    leaves = sorted(sorted(leaves, reverse=True)[:LEAVES], key=lambda leaf: (leaf[1], leaf[2].casefold()))
    if not leaves:
        return _Leaves([], np.empty(0, np.intp), np.empty(0), np.empty(0))
    places = np.array([place for _, place, _, _ in leaves])
    limbs = np.array([reach[place] for place in places.tolist()])
    first, after = np.searchsorted(places, places), np.searchsorted(places, places, "right")
    within = 2 * (np.arange(len(places)) - first + 0.5) / (after - first) - 1
    rounding = 0.11 * within**2 * np.minimum(1, 12 * (after - first) / len(places))  # so that each limb is a lobe
    reaches = (0.72 + 0.28 * limbs / max(limbs.max(), 1e-9)) * (1 - rounding)
    window = np.hanning(2 * (len(places) // 60) + 3)
    reaches = np.convolve(np.pad(reaches, len(window) // 2, "edge"), window / window.sum(), "valid")
    names = [letters * whole for _, _, letters, whole in leaves]
    return _Leaves(names, places, np.array([leaf[0] for leaf in leaves]), reaches / reaches.max())


def _named(canvas: VectorCanvas, leaves: _Leaves, rim: Points) -> NDArray[np.bool]:
    """The likeliest whole words that have room side by side on the rim, each only once."""
    named, free, seen = np.zeros(len(rim), bool), np.ones(len(rim), bool), {""}
    variation = canvas.design.variation  # so that there is a way out of an unwelcome word
    luck = np.random.default_rng(variation).lognormal(0, 1.2 * bool(variation), len(rim))
    for index in np.argsort(-leaves.chances * luck, kind="stable").tolist():
        name = leaves.names[index]
        if free[index] and name not in seen and measure(name, 1, canvas.emphasis) < NAME_ROOM:
            named[index] = True
            free &= np.abs(np.angle(rim / rim[index])) * np.minimum(np.abs(rim), abs(rim[index])) > 0.95 * NAME_SIZE
            seen.add(name)
    return named


def _branch(knots: Points, strands: NDArray[np.intp], start: complex, column: int, spacing: float) -> None:
    """Fill in the knots from `column` on: the strands part in two, and each half heads for the middle of its leaves."""
    tips = knots[strands, -1]
    if len(strands) <= 2 or column == knots.shape[1] - 1:
        shares = np.linspace(0, 1, knots.shape[1] - column + 1)[1:-1]
        knots[strands, column:-1] = start + np.outer(tips - start, shares)
        return
    order = strands[np.argsort(np.angle((tips - start) * np.conj(tips.mean() - start)), kind="stable")]
    for part in np.array_split(order, 5 if column == 5 else 3 if len(order) > 40 else 2):
        if len(part):
            onward = complex(knots[part, -1].mean() - start)
            end = start + 0.36 * onward - 0.07j * abs(onward)
            sideways = 1j * onward / max(abs(onward), 1e-9) * spacing * 1.25 * (np.arange(len(part)) - len(part) / 2)
            knots[part, column] = end + sideways
            _branch(knots, part, end, column + 1, 1.15 * spacing)


def _leaf(stalks: Points, blades: Points) -> Figures:
    shape = np.array([0, 0.15 + 0.36j, 0.68 + 0.27j, 1, 0.68 - 0.27j, 0.15 - 0.36j, 0])
    return Figures("MCC", stalks[:, None] + np.outer(blades, shape))
