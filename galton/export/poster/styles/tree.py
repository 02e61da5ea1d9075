"""A line, or two names, as the roots of a tree. Each twig is a word that the line might have turned into.

A strand rises from the letter at which its word leaves the line. The less expected that letter, the further its limb
reaches. A leaf's size is its word's chance.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pygame import FRect

from galton.board.pegs import Floats
from galton.draw.shaping import is_rtl
from galton.export import Report, ignore_progress
from galton.export.poster.material import Material, gather_drops, with_alternatives
from galton.export.poster.styles.parts import boldness_of, rim_distances, varied
from galton.export.vector.canvas import CENTRE, VectorCanvas, measure
from galton.export.vector.figures import Figures, Points, splines
from galton.export.vector.plotter import GOLDEN
from galton.export.vector.typesetting import Typesetter, word_spaces, words_of
from galton.writing.writer import Writer

KEY = (
    "From the letters rise the other words that they might have become: a strand and a leaf for each, larger if it was "
    "likelier. Some are spelled out. The more surprising a letter, the further its branch reaches."
)
EFFORT = 9000  # characters that the model reads for the whole line
MOST_LIMB_EFFORT = 1500
# A line of few letters or few words has a limb for each of the first letters of a word. A longer has one for each word.
MOST_LETTERS = 14
MOST_WORDS = 4
LIMBS_OF_A_WORD = 3

OPENINGS = 2.0, 1.65, 2.3  # radians of crown to either side, by variation
REFERENCE_RADIUS = 360  # of the crown, that the sizes of marks are meant for
GIRTH = 0.15  # of the trunk, as a share of that radius
TRUNK_KNOTS = 5  # a strand's curve has so many, then one at each fork, and then its tip
FORKS = 6

MOST_LEAVES = 1500
LEAST_LEAF = 6.5  # the length for no chance at all
LEAF_GROWTH = 44  # what a certain word adds to it
LEAF_POWER = 0.36  # of the chance, so that rare words can still be told apart
BUD = 0.75  # a mere beginning of a word has a leaf that is so much smaller
_LEAF_OUTLINE = np.array([0, 0.15 + 0.36j, 0.68 + 0.27j, 1, 0.68 - 0.27j, 0.15 - 0.36j, 0])

LARGEST_SIZE = 130  # of the line's type
NAME_SIZE = 13.5
LONGEST_NAME = 4.2  # ems
NAMES_ROOM = NAME_SIZE * LONGEST_NAME + 8  # around the crown


class _Leaf(NamedTuple):
    chance: float
    place: int  # in the text
    letters: str
    whole: bool


class _Leaves(NamedTuple):
    names: list[str]  # empty for a mere beginning
    places: NDArray[np.intp]  # in the text, in order
    chances: Floats
    reaches: Floats  # of their limbs, up to 1


class _Ground(NamedTuple):
    y: float
    roots: Points  # where that of each character begins
    root_width: float


class _Crown(NamedTuple):
    centre: complex
    radius: float
    rim: Points  # from the centre, for each leaf
    along: Floats  # how far through the leaves each is, from 0 to 1
    sides: Floats  # where each stands, from -0.5 on the left to 0.5 on the right


def gather(writer: Writer, length: int, report: Report) -> Material:
    fallen = gather_drops(writer, length, ignore_progress)
    words = [word for word in words_of(fallen.text) if word.letters]
    is_short = len(words) <= MOST_WORDS or sum(len(word.letters) for word in words) <= MOST_LETTERS
    limbs = LIMBS_OF_A_WORD if is_short else 1
    places = [word.start + letter for word in words for letter in range(min(limbs, len(word.letters)))]
    effort = min(MOST_LIMB_EFFORT, EFFORT // max(1, len(places)))
    return with_alternatives(fallen, writer, places, effort, report)


def draw(canvas: VectorCanvas, box: FRect, material: Material, variation: int) -> None:
    ground = _set_line(canvas, box, material.text)
    leaves = _leaves(material)
    if leaves is None:
        return
    count = len(leaves.names)
    crown = _shape_crown(box, ground, leaves, opening=varied(OPENINGS, variation), rtl=is_rtl(material.text))
    named = _pick_named(canvas, leaves, crown.rim, variation)
    scatter = (np.arange(count) * GOLDEN + 0.1 * np.log(leaves.chances)) % 1
    depths = np.where(named, 1, np.sqrt(0.08 + 0.76 * scatter))  # names stand on the rim, and leaves fill the crown
    tips = crown.centre + crown.rim * depths
    knots = _strand_knots(ground, crown, leaves.places, tips)

    colours_follow_text = varied((True, False), variation, every=3)
    hues = crown.along if colours_follow_text else 1 - depths**2
    scale = (crown.radius / REFERENCE_RADIUS) ** 0.5 * (MOST_LEAVES / count) ** 0.2  # fewer leaves are larger
    blades = _blades(leaves, knots, crown, scale).taken(~named)
    if canvas.for_plotter:  # a pen's lines would merge in the trunk, so most strands are only twigs
        whole = named | (leaves.chances > np.quantile(leaves.chances, 0.9))
        canvas.stroke(splines(knots[whole]), hues[whole], canvas.nib)
        canvas.stroke(splines(knots[~whole, -4:]), hues[~whole], canvas.nib)
        canvas.stroke(blades, hues[~named], canvas.nib)
    else:
        boldness = boldness_of(leaves.chances)
        canvas.stroke(splines(knots), hues, width=scale * (0.26 + 0.6 * boldness**2), opacity=0.3 + 0.55 * boldness)
        opacities = (0.45 + 0.9 * boldness + 0.25 * scatter).clip(0, 0.92)
        canvas.fill(blades, hues[~named], opacities[~named])

    canvas.dots(tips[named], 1.6, hues[named])
    for index in np.flatnonzero(named).tolist():
        outward = complex(crown.rim[index] / abs(crown.rim[index]))
        start = complex(tips[index]) + 6 * outward
        canvas.ray(leaves.names[index], start, outward, NAME_SIZE, canvas.shade(hues[index]))


def _set_line(canvas: VectorCanvas, box: FRect, text: str) -> _Ground:
    """Set the text at the foot of the box, and return the ground just above it."""
    words = words_of(text)
    widths = [measure(word.text, 1, canvas.face) for word in words]
    typesetter = Typesetter(words, widths, word_spaces(words), heights=[1.2] * len(words))
    size, rows = typesetter.fit((0.94 * box.width, 0.17 * box.height), largest=LARGEST_SIZE, keep_lines=1.7)
    top = box.bottom - size * rows[-1].bottom if rows else box.bottom
    xs = np.full(len(text), box.centerx)
    for row in rows:
        baseline = top + size * (row.top + 0.88)
        for index, ems in zip(row.words, row.lefts, strict=True):
            word = words[index]
            left = box.centerx + size * (ems - row.width / 2)
            width = size * widths[index]
            colour = canvas.theme.ink if word.letters else canvas.theme.surprise
            face = canvas.face if word.letters else canvas.emphasis
            canvas.text(word.text, left + width / 2, baseline, size, colour, face, at=CENTRE)
            edges = np.array([measure(word.letters[:end], size, face) for end in range(len(word.letters) + 1)])
            middles = (edges[:-1] + edges[1:]) / 2  # of the letters, from where the word begins
            xs[word.start : word.start + len(middles)] = left + (width - middles if row.rtl else middles)
    root_width = 0.42 * size
    if len(rows) > 1:  # roots from a lower row would cross the upper, so all are spread along the top
        direction = -1 if rows[0].rtl else 1
        xs = box.centerx + size * rows[0].width * np.linspace(-0.48, 0.48, len(text)) * direction
        root_width *= 0.6
    y = top - 4
    return _Ground(y, xs + 1j * y, root_width)


@lru_cache(maxsize=2)
def _leaves(material: Material) -> _Leaves | None:
    """The likeliest other words, in the order of the text, and from each place in the order of the alphabet."""
    candidates: list[_Leaf] = []
    limb_lengths = {}
    for place, begun, own in _limbs(material):
        limb_lengths[place] = material.drops[0].surprise[place : place + len(own)].sum() ** 0.6
        for other in material.alternatives[place]:
            if not other.letters.startswith(own):  # a word that goes on as the line does leaves it later
                candidates.append(_Leaf(other.chance, place, begun + other.letters, other.whole))
    if not candidates:
        return None
    likeliest = sorted(candidates, reverse=True)[:MOST_LEAVES]
    leaves = sorted(likeliest, key=lambda leaf: (leaf.place, leaf.letters.casefold()))
    places = np.array([leaf.place for leaf in leaves])
    return _Leaves(
        names=[leaf.letters if leaf.whole else "" for leaf in leaves],
        places=places,
        chances=np.array([leaf.chance for leaf in leaves]),
        reaches=_reaches(places, np.array([limb_lengths[leaf.place] for leaf in leaves])),
    )


def _limbs(material: Material) -> Iterator[tuple[int, str, str]]:
    """Yield each limb's place in the text, the letters of its word before that, and those that it stands for."""
    words = [word for word in words_of(material.text) if word.letters]
    for place in material.alternatives:
        word = [word for word in words if word.start <= place][-1]
        begun = word.letters[: place - word.start]
        rest = word.letters[place - word.start :]
        next_has_limb = place + 1 in material.alternatives
        yield place, begun, rest[:1] if next_has_limb else rest


def _within_limbs(places: NDArray[np.intp]) -> tuple[Floats, NDArray[np.intp]]:
    """How far across its own limb each leaf is, from 0 to 1, and how many leaves that limb has."""
    first = np.searchsorted(places, places)
    counts = np.searchsorted(places, places, "right") - first
    return (np.arange(len(places)) - first + 0.5) / counts, counts


def _reaches(places: NDArray[np.intp], limb_lengths: Floats) -> Floats:
    """The crown's outline at each leaf, up to 1: a lobe for each limb, smoothed where they meet."""
    within, counts = _within_limbs(places)
    rounding = 0.11 * (2 * within - 1) ** 2 * np.minimum(1, 12 * counts / len(places))
    reaches = (0.72 + 0.28 * limb_lengths / max(limb_lengths.max(), 1e-9)) * (1 - rounding)
    window = np.hanning(2 * (len(places) // 60) + 3)
    smoothed = np.convolve(np.pad(reaches, len(window) // 2, "edge"), window / window.sum(), "valid")
    outline: Floats = smoothed / smoothed.max()
    return outline


def _shape_crown(box: FRect, ground: _Ground, leaves: _Leaves, *, opening: float, rtl: bool) -> _Crown:
    """Fit a round crown above the ground, and stretch it sideways or upwards into any room that is left."""
    half_width = box.width / 2 - NAMES_ROOM
    height = ground.y - box.top - NAMES_ROOM
    radius = max(20, min(half_width, height / 1.95))
    wide = np.clip(half_width / radius, 1, 1.5)
    tall = np.clip(height / radius / 2.1, 1, 1.45)
    centre = complex(box.centerx, max(box.top + NAMES_ROOM + tall * radius, ground.y - 1.3 * radius))
    along = (np.arange(len(leaves.names)) + 0.5) / len(leaves.names)
    sides = 0.5 - along if rtl else along - 0.5
    angles = opening * 2 * sides  # from straight up
    ups = np.cos(angles) * np.where(np.cos(angles) > 0, tall, 1)
    rim = radius * leaves.reaches * (wide * np.sin(angles) - 1j * ups)
    return _Crown(centre, radius, rim, along, sides)


def _pick_named(canvas: VectorCanvas, leaves: _Leaves, rim: Points, variation: int) -> NDArray[np.bool]:
    """Pick the likeliest whole words that have room side by side on the rim, each only once."""
    chances = leaves.chances
    if variation:  # so that there is a way out of an unwelcome word
        chances = chances * np.random.default_rng(variation).lognormal(0, 1.2, len(rim))
    named = np.zeros(len(rim), bool)
    free = np.ones(len(rim), bool)
    seen = set()
    for index in np.argsort(-chances, kind="stable").tolist():
        name = leaves.names[index]
        if free[index] and name and name not in seen and measure(name, 1, canvas.emphasis) < LONGEST_NAME:
            named[index] = True
            free &= rim_distances(rim, index) > 0.95 * NAME_SIZE
            seen.add(name)
    return named


def _strand_knots(ground: _Ground, crown: _Crown, places: NDArray[np.intp], tips: Points) -> Points:
    """The points that each strand passes near: from its letter, up the trunk and through the forks, to its tip."""
    x, y = crown.centre.real, crown.centre.imag
    fork = complex(x, y + min(0.62 * crown.radius, 0.6 * (ground.y - y)))
    rise = ground.y - fork.imag
    girth = GIRTH * crown.radius
    across = girth * crown.sides
    within, _ = _within_limbs(places)
    knots = np.empty((len(tips), TRUNK_KNOTS + FORKS + 1), complex)
    knots[:, 0] = ground.roots[places] + ground.root_width * (within - 0.5)
    knots[:, 1] = 0.92 * knots[:, 0].real + 0.08 * x + 1j * (ground.y - 0.2 * rise)  # nearly straight up
    knots[:, 2] = x + 1.5 * across + 1j * (ground.y - 0.3 * rise)  # the trunk's foot
    knots[:, 3] = x + 0.8 * across + 1j * (ground.y - 0.68 * rise)  # its waist
    knots[:, 4] = fork + across
    knots[:, -1] = tips
    _branch(knots, np.arange(len(tips)), fork, column=TRUNK_KNOTS, spacing=girth / len(tips))
    return knots


def _branch(knots: Points, strands: NDArray[np.intp], start: complex, column: int, spacing: float) -> None:
    """Fill in the knots from `column` on: the strands part, and each bundle heads for the middle of its leaves."""
    tips = knots[strands, -1]
    if len(strands) <= 2 or column == knots.shape[1] - 1:
        shares = np.linspace(0, 1, knots.shape[1] - column + 1)[1:-1]
        knots[strands, column:-1] = start + np.outer(tips - start, shares)
        return
    if column == TRUNK_KNOTS:
        bundles = 5
    elif len(strands) > 40:
        bundles = 3
    else:
        bundles = 2
    bearings = np.angle((tips - start) * np.conj(tips.mean() - start))
    for bundle in np.array_split(strands[np.argsort(bearings, kind="stable")], bundles):
        if len(bundle):
            onward = complex(knots[bundle, -1].mean() - start)
            end = start + 0.36 * onward - 0.07j * abs(onward)  # a third of the way, and a little upwards
            sideways = 1j * onward / max(abs(onward), 1e-9) * spacing * 1.25
            knots[bundle, column] = end + sideways * (np.arange(len(bundle)) - len(bundle) / 2)
            _branch(knots, bundle, end, column + 1, 1.15 * spacing)


def _blades(leaves: _Leaves, knots: Points, crown: _Crown, scale: float) -> Figures:
    """The outline of each leaf. They point on from their twigs, a little to the left and the right in turn."""
    is_whole = [bool(name) for name in leaves.names]
    lengths = scale * (LEAST_LEAF + LEAF_GROWTH * leaves.chances**LEAF_POWER) * np.where(is_whole, 1, BUD)
    tips = knots[:, -1]
    onward = tips - knots[:, -2] + 0.15 * crown.rim
    turns = np.exp(0.5j * (-1) ** np.arange(len(tips)))
    directions = onward / np.abs(onward) * turns
    return Figures("MCC", tips[:, None] + np.outer(directions * lengths, _LEAF_OUTLINE))
