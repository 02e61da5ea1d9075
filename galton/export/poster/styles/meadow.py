"""The text in a book face, and above each word a flower of the other words that the model saw there.

A stem leans by its word's place in the alphabet, and is as long as its word. Its seed's area is its chance.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pygame import FRect

from galton.board.pegs import Floats
from galton.export import Report, part_of
from galton.export.poster.material import Material, gather_drops, with_alternatives
from galton.export.poster.styles.parts import boldness_of, rim_distances, varied
from galton.export.vector.canvas import CENTRE, TOP, VectorCanvas, measure
from galton.export.vector.figures import Figures, Points, circles, curves, lines
from galton.export.vector.typesetting import Row, Typesetter, Word, is_verse, least_expected, word_surprise, words_of
from galton.writing.alternatives import Alternative
from galton.writing.writer import Writer

KEY = (
    "Above each word grow the others that might have stood there, coloured by their first letter; a larger seed was "
    "likelier. The ringed stem is the word itself, and more rings mark a repeat. The taller, the more surprising."
)
EFFORT = 7500  # characters that the model reads for the whole text
WORD_EFFORT = 45, 420  # the least and the most of them for one word
FALLING_SHARE = 0.1  # of the work. The rest is the search for other words

SPREADS = 0.76, 1.2, 0.44  # radians to either side, by variation
ACROSS = 0.9  # a flower is this much narrower than a fan of a circle
MOST_STEMS = 190  # of one flower
PLOTTED_STEMS = 1900  # on the whole sheet
LEAST_SEED = 0.5  # the radius for no chance at all, in type of the usual size
SEED_GROWTH = 8.5  # what a certain word adds to it
LARGEST_SEED = 0.065  # as a share of the longest stem
RING_WIDTHS = np.array([1.15, 0.6, 0.6])  # from the innermost

REFERENCE_SIZE = 34  # of type, that the widths of marks are meant for
LARGEST_SIZE = 92
MARKED_SHARE = 0.2  # of the words, at most, are set as surprising
FULL_ENOUGH = 0.72  # of the height
MOST_NAMED = 16  # in a text of up to so many words, the likeliest other words are set
NAME_CANDIDATES = 60
LEAST_NAME_SIZE = 8.0
# In ems:
ROOT = 0.95  # from a baseline up to its flowers
DESCENT = 0.48  # and down to the next row
NAME_SIZE = 0.24
NAME_ROOM = 0.6
LONGEST_NAME = 2.3  # in its own ems
MOST_LEADING = 0.9  # added between rows
MOST_AIR = 0.4  # added between words


class _Flower(NamedTuple):
    """A word's stems, likeliest first. The last is the word that was written."""

    names: list[str]  # empty for a mere beginning
    places: Floats  # in the alphabet, from 0 to 1
    reaches: Floats  # up to 1
    chances: Floats
    whole: NDArray[np.bool]
    before: int  # how often the word has come already


@dataclass(frozen=True)
class _Layout:
    size: float  # of the type. The other lengths are in ems
    rows: list[Row]
    widths: list[float]  # of each word with its flower
    radii: Floats  # of the flowers
    stretch: float  # by which share the flowers grow taller, to use spare height
    leading: float  # added between the rows, to use the rest
    top: float


def gather(writer: Writer, length: int, report: Report) -> Material:
    fallen = gather_drops(writer, length, part_of(report, 0, FALLING_SHARE))
    places = [word.start for word in words_of(fallen.text) if word.letters]
    effort = int(np.clip(EFFORT / max(1, len(places)), *WORD_EFFORT))
    return with_alternatives(fallen, writer, places, effort, part_of(report, FALLING_SHARE, 1))


def draw(canvas: VectorCanvas, box: FRect, material: Material, variation: int) -> None:
    words, bits, flowers = _flowers(material)
    if not words:
        return
    spread = varied(SPREADS, variation)
    colours_follow_text = varied((False, True), variation)
    centres_verse = varied((True, False), variation, every=3)
    marked = least_expected(bits, MARKED_SHARE)
    faces = [canvas.emphasis if mark else canvas.face for mark in marked]
    lengths = np.array([measure(word.text, 1, face) for word, face in zip(words, faces, strict=True)])
    layout = _lay_out_rows(box, words, lengths, bits, spread)
    size = layout.size
    for index, x, baseline in _place_words(box, layout, verse=is_verse(words), centres_verse=centres_verse):
        colour = canvas.theme.surprise if marked[index] else canvas.theme.ink
        canvas.text(words[index].text, x, baseline, size, colour, faces[index], at=CENTRE)
        if flower := flowers[index]:
            angles = spread * (2 * flower.places - 1)
            directions = ACROSS * np.sin(angles) - 1j * (1 + layout.stretch) * np.cos(angles)
            tips = size * layout.radii[index] * flower.reaches * directions
            hues = 0.8 * index / len(words) + 0.2 * flower.places if colours_follow_text else flower.places
            plant = _Plant(flower, complex(x, baseline - ROOT * size), tips, hues, size)
            plant.draw(canvas, flowers=len(words))


@lru_cache(maxsize=2)
def _flowers(material: Material) -> tuple[list[Word], Floats, list[_Flower | None]]:
    """The words, the surprise of each in bits, and its flower if it has letters."""
    words = words_of(material.text)
    bits = word_surprise(words, material.drops[0].surprise)
    stems = {place: alternatives[:MOST_STEMS] for place, alternatives in material.alternatives.items()}
    # The alphabet is spaced by how many stems each part of it has, so that a flower is about evenly full.
    alphabet = sorted(stem.letters.casefold() for alternatives in stems.values() for stem in alternatives)
    flowers: list[_Flower | None] = []
    seen = Counter[str]()
    for word, surprise in zip(words, bits.tolist(), strict=True):
        if not word.letters:
            flowers.append(None)
            continue
        others = [stem for stem in stems[word.start] if stem.letters != word.letters]
        written = Alternative(word.letters, chance=2**-surprise, whole=True)
        flowers.append(_flower([*others, written], alphabet, before=seen[word.letters.casefold()]))
        seen[word.letters.casefold()] += 1
    return words, bits, flowers


def _flower(stems: list[Alternative], alphabet: list[str], before: int) -> _Flower:
    chances = np.array([stem.chance for stem in stems])
    # A character of several bytes counts as longer, since such scripts have fewer of them to a word.
    lengths = np.array([len(stem.letters.encode()) ** 0.3 * len(stem.letters) ** 0.7 for stem in stems])
    rarity = (-np.log10(chances.clip(1e-5)) / 5) ** 2  # among words of one length, the rarer reach a little further
    reaches = 1 - 0.78 * np.exp(-(lengths + 2.5 * rarity) / 4.6)
    return _Flower(
        names=[stem.letters if stem.whole else "" for stem in stems],
        places=np.array([bisect_left(alphabet, stem.letters.casefold()) for stem in stems]) / max(1, len(alphabet)),
        reaches=reaches / max(0.8, reaches.max()),
        chances=chances,
        whole=np.array([stem.whole for stem in stems]),
        before=before,
    )


def _lay_out_rows(box: FRect, words: list[Word], lengths: Floats, bits: Floats, spread: float) -> _Layout:
    named = len(words) <= MOST_NAMED
    has_flower = np.array([bool(word.letters) for word in words])
    rarity = np.clip((bits - bits.min()) / max(1, np.quantile(bits, 0.95) - bits.min()), 0, 1.1)
    # Flowers are smaller in a longer text, and if they spread wider.
    usual = np.interp(len(words), (8, 60, 300), (1.3, 1, 0.66)) * (SPREADS[0] / spread) ** 0.35
    for shrinking in (1, 0.85, 0.72):  # where long lines leave height unused, smaller flowers allow larger type
        radii = np.where(has_flower, usual * shrinking * (1.05 + 2 * rarity), 0)
        rims = np.where(has_flower & named, radii + NAME_ROOM, radii)
        widths, gaps = _spacing(words, lengths, rims * np.sin(spread) * ACROSS, tucked=not named and spread < 1)
        typesetter = Typesetter(words, widths, gaps, heights=(rims + ROOT + DESCENT).tolist())
        size, rows = typesetter.fit(box.size, largest=LARGEST_SIZE, keep_lines=1.7)
        if size * rows[-1].bottom > FULL_ENOUGH * box.height:
            break

    # Spare height goes first to the flowers, then between the rows, and then above and below them.
    spare = box.height / size - rows[-1].top - rows[-1].height
    flower_heights = sum(radii[row.words].max() for row in rows)
    stretch = min(1.0, 0.7 * spare / max(flower_heights, 0.1))
    spare -= stretch * flower_heights
    leading = min(MOST_LEADING, spare / len(rows))
    spare -= leading * (len(rows) - 1)
    return _Layout(size, rows, widths, radii, stretch=stretch, leading=leading, top=spare / 2)


def _spacing(words: list[Word], lengths: Floats, flanks: Floats, tucked: bool) -> tuple[list[float], list[float]]:
    """Each word's width with its flower, and the gap after it. A `tucked` flower stands under a larger one's flank."""
    widths = np.maximum(lengths, 2 * flanks)
    small = np.minimum(flanks[:-1], flanks[1:])
    large = np.maximum(flanks[:-1], flanks[1:])
    flowers = np.clip(2.5 * small, large, small + large) if tucked else small + large
    spaces = np.array([0.36 if word.spaced else 0.08 for word in words[:-1]])
    apart = np.maximum((lengths[:-1] + lengths[1:]) / 2 + spaces, flowers + 0.12)  # from middle to middle
    gaps = apart - (widths[:-1] + widths[1:]) / 2
    return widths.tolist(), [*gaps.tolist(), 0]


def _place_words(
    box: FRect, layout: _Layout, *, verse: bool, centres_verse: bool
) -> Iterator[tuple[int, float, float]]:
    """Yield each word's index, the x of its middle, and its baseline. Prose is justified."""
    size = layout.size
    rows = layout.rows
    air = min(MOST_AIR, *((box.width / size - row.width) / max(1, len(row.words) - 1) for row in rows))
    widest = max(row.width + air * (len(row.words) - 1) for row in rows)
    y = box.top + size * layout.top
    for row in rows:
        y += size * layout.stretch * layout.radii[row.words].max()
        baseline = y + size * (row.bottom - DESCENT)
        gaps = len(row.words) - 1
        justified = row.full and gaps > 0 and not verse
        extra_gap = (widest - row.width) / gaps if justified else air
        indent = row.indent(widest - row.width - extra_gap * gaps, centred=verse and centres_verse)
        for number, (index, left) in enumerate(zip(row.words, row.lefts, strict=True)):
            middle = indent - widest / 2 + left + number * extra_gap + layout.widths[index] / 2
            yield index, box.centerx + size * middle, baseline
        y += size * layout.leading


@dataclass(frozen=True)
class _Plant:
    """A flower at its place on the page."""

    flower: _Flower
    root: complex
    tips: Points  # from the root
    hues: Floats
    size: float  # of the type

    @property
    def scale(self) -> float:
        """How much heavier than usual its marks are."""
        return float((self.size / REFERENCE_SIZE) ** 0.7)

    def draw(self, canvas: VectorCanvas, *, flowers: int) -> None:
        """Draw it as one of so many flowers."""
        self._draw_others(canvas, flowers)
        self._draw_written(canvas)
        name_size = NAME_SIZE * self.size
        if flowers <= MOST_NAMED and name_size >= LEAST_NAME_SIZE and not canvas.for_plotter:
            self._set_names(canvas, name_size)

    def _draw_others(self, canvas: VectorCanvas, flowers: int) -> None:
        """Draw a stem and a seed for as many of the other words as there is room for."""
        flower = self.flower
        scale = self.scale
        reach = float(np.abs(self.tips).max())
        room = int(1.5 * reach / max(scale, 0.8)) + 8
        shown = np.arange(min(len(self.tips) - 1, room))
        seeds = np.minimum(scale * (LEAST_SEED + SEED_GROWTH * np.sqrt(flower.chances)), LARGEST_SEED * reach)
        if canvas.for_plotter:  # a pen's line is far wider, so it draws only the likeliest whole words
            room = int(min(reach / canvas.nib / 2.4, PLOTTED_STEMS / flowers))
            shown = shown[flower.whole[shown]][:room]
            canvas.stroke(self._stems(self.tips[shown], start=0.07), self.hues[shown], canvas.nib)
            shown = shown[seeds[shown] > canvas.nib]
        else:
            boldness = boldness_of(flower.chances[shown])
            widths = scale * (0.26 + 0.4 * boldness**2)
            canvas.stroke(self._stems(self.tips[shown]), self.hues[shown], widths, opacity=0.45 + 0.4 * boldness)
        radii = np.where(flower.whole, seeds, LEAST_SEED * scale)
        canvas.dots(self.root + self.tips[shown], radii[shown], self.hues[shown], opacity=0.95)

    def _draw_written(self, canvas: VectorCanvas) -> None:
        """Draw the stem of the word that was written, with one more ring for each time that it came before."""
        rings = min(1 + self.flower.before, len(RING_WIDTHS))
        innermost = min(2.9 * self.scale, 0.095 * self.size)
        radii = innermost * (1 + 0.62 * np.arange(rings))
        tip = self.tips[-1]
        up_to_ring = max(0.1, 1 - radii[-1] / abs(tip))
        canvas.stroke(self._stems(self.tips[-1:] * up_to_ring), canvas.theme.ink, 1.25 * self.scale, level=TOP)
        canvas.stroke(circles(self.root + tip, radii), canvas.theme.ink, self.scale * RING_WIDTHS[:rings], level=TOP)

    def _stems(self, tips: Points, start: float = 0) -> Figures:
        """Curves that leave the root more upright than they end. They may `start` some way along, so as not to blot."""
        controls = 0.36 * tips.real + 0.56j * tips.imag
        return curves(self.root + np.column_stack([2 * start * controls, controls + start * (tips - controls), tips]))

    def _set_names(self, canvas: VectorCanvas, size: float) -> None:
        """Set the likeliest other words round the rim, each beyond its own stem."""
        rim = self.tips / self.flower.reaches
        free = np.ones(len(rim), bool)
        for index, name in enumerate(self.flower.names[:-1][:NAME_CANDIDATES]):
            if name and free[index] and measure(name, 1, canvas.emphasis) < LONGEST_NAME:
                free &= rim_distances(rim, index) > 1.05 * size
                outward = complex(rim[index] / abs(rim[index]))
                colour = canvas.shade(self.hues[index])
                canvas.ray(name, self.root + complex(rim[index]) + 0.45 * size * outward, outward, size, colour)
                leader = self.root + np.array([self.tips[index], rim[index] + 0.2 * size * outward])
                canvas.stroke(lines(leader), colour, width=0.3, opacity=0.6)
