"""The text in a book face, and above each word a flower of the other words that the model saw there.

A stem leans by its word's place in the alphabet, and is as long as its word. Its seed's area is its chance.
"""

from bisect import bisect_left
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pygame import FRect

from galton.board.pegs import Floats
from galton.export import Report
from galton.export.poster.material import Material, gather_drops, with_alternatives
from galton.export.vector.canvas import TOP, VectorCanvas, measure
from galton.export.vector.figures import Figures, Points, circles, curves, lines
from galton.export.vector.typesetting import Word, fitted, is_verse, least_expected, word_surprise, words_of
from galton.writing.writer import Writer

KEY = (
    "Above each word grow the others that might have stood there, coloured by their first letter; a larger seed was "
    "likelier. The ringed stem is the word itself, and more rings mark a repeat. The taller, the more surprising."
)
SPREADS = 0.76, 1.2, 0.44  # radians to either side, for each variation in turn
EFFORT, MOST_STEMS = 7500, 190  # characters read for the whole text; stems of one flower
ROOT, DESCENT = 0.95, 0.48  # ems from a baseline up to its flowers, and down to the next row
ACROSS = 0.9  # a flower is this much narrower than a fan of a circle
MOST_NAMED, NAME_SIZE = 16, 0.24  # in a text of up to so many words, the likeliest others are set, in ems
LEAST_NAME = 8.0


class _Flower(NamedTuple):
    """Its stems, likeliest first. The last is the word that was written."""

    names: list[str]  # empty for a mere beginning
    places: Floats  # in the alphabet, from 0 to 1
    reaches: Floats  # up to 1
    chances: Floats
    whole: NDArray[np.bool]
    before: int  # how often the word has come already


def gather(writer: Writer, length: int, report: Report) -> Material:
    fallen = gather_drops(writer, length, lambda share: report(0.1 * share))
    places = [word.start for word in words_of(fallen.text) if word.letters]
    effort = int(np.clip(EFFORT / max(1, len(places)), 45, 420))
    return with_alternatives(fallen, writer, places, effort, lambda share: report(0.1 + 0.9 * share))


def draw(canvas: VectorCanvas, box: FRect, material: Material) -> None:
    words, bits, flowers = _flowers(material)
    if not words:
        return
    variation, theme, marked = canvas.design.variation, canvas.theme, least_expected(bits, 0.2)
    spread, named = SPREADS[variation % 3], len(words) <= MOST_NAMED
    faces = [canvas.emphasis if mark else canvas.face for mark in marked]
    rarity = np.clip((bits - bits.min()) / max(1, np.quantile(bits, 0.95) - bits.min()), 0, 1.1)
    lengths = np.array([measure(word.text, 1, face) for word, face in zip(words, faces, strict=True)])
    usual = np.interp(len(words), (8, 60, 300), (1.3, 1, 0.66)) * (SPREADS[0] / spread) ** 0.35
    for tall in usual * np.array(
        [1, 0.85, 0.72]
    ):  # where long lines leave height unused, smaller flowers allow larger type
        radii = tall * (1.05 + 2 * rarity) * [bool(word.letters) for word in words]
        rims = radii + named * 0.6 * (radii > 0)  # with room for the names
        widths, gaps = _spacing(words, lengths, rims * np.sin(spread) * ACROSS, tucked=not named and spread < 1)
        size, rows = fitted(words, widths, gaps, (rims + ROOT + DESCENT).tolist(), box.size, 92, 1.7)
        if size * (rows[-1].top + rows[-1].height) > 0.72 * box.height:
            break

    # Spare height goes first to the flowers, and then between the rows.
    spare = box.height / size - rows[-1].top - rows[-1].height
    tallest = [radii[row.words].max() for row in rows]
    stretch = min(1.0, 0.7 * spare / max(sum(tallest), 0.1))
    leading = min(0.9, (spare - stretch * sum(tallest)) / len(rows))
    y = box.top + size * (spare - stretch * sum(tallest) - leading * (len(rows) - 1)) / 2
    air = min(0.4, *((box.width / size - row.width) / max(1, len(row.words) - 1) for row in rows))  # and spare width
    widest, verse = max(row.width + air * (len(row.words) - 1) for row in rows), is_verse(words)
    for row, flower_height in zip(rows, tallest, strict=True):
        y += size * stretch * flower_height
        baseline, gaps_in_row = y + size * (row.top + row.height - DESCENT), len(row.words) - 1
        justify = (widest - row.width) / gaps_in_row if row.full and gaps_in_row and not verse else air
        slack = widest - row.width - justify * gaps_in_row
        indent = slack * (0.5 if verse and variation // 3 % 2 == 0 else row.rtl)
        for number, (index, left) in enumerate(zip(row.words, row.lefts, strict=True)):
            x = box.centerx + size * (indent - widest / 2 + left + number * justify + widths[index] / 2)
            colour = theme.surprise if marked[index] else theme.ink
            canvas.text(words[index].text, x, baseline, size, colour, faces[index], 0.5)
            if flower := flowers[index]:
                by_place = 0.8 * index / len(words) + 0.2 * flower.places
                angles = spread * (2 * flower.places - 1)
                ways = ACROSS * np.sin(angles) - 1j * (1 + stretch) * np.cos(angles)
                root, hues = complex(x, baseline - ROOT * size), by_place if variation % 2 else flower.places
                _grow(canvas, flower, root, size * radii[index] * flower.reaches * ways, hues, size, len(words))
        y += size * leading


def _spacing(words: list[Word], lengths: Floats, flanks: Floats, tucked: bool) -> tuple[list[float], list[float]]:
    """Each word's width with its flower, and the gap after it. A small flower can stand under a large one's flank."""
    widths = np.maximum(lengths, 2 * flanks)
    small, large = np.minimum(flanks[:-1], flanks[1:]), np.maximum(flanks[:-1], flanks[1:])
    flowers = np.clip(2.5 * small, large, small + large) if tucked else small + large
    spaces = np.array([0.36 if word.spaced else 0.08 for word in words[:-1]])
    apart = np.maximum((lengths[:-1] + lengths[1:]) / 2 + spaces, flowers + 0.12)
    return widths.tolist(), [*(apart - (widths[:-1] + widths[1:]) / 2).tolist(), 0]


@lru_cache(maxsize=2)
def _flowers(material: Material) -> tuple[list[Word], Floats, list[_Flower | None]]:
    words = words_of(material.text)
    bits = word_surprise(words, material.drops[0].surprise)
    stems = {place: alternatives[:MOST_STEMS] for place, alternatives in material.alternatives.items()}
    # The alphabet is spaced by how many stems each part of it has, so that a flower is about evenly full.
    alphabet = sorted(alternative.letters.casefold() for alternatives in stems.values() for alternative in alternatives)
    flowers: list[_Flower | None] = []
    seen = Counter[str]()
    for word, surprise in zip(words, bits.tolist(), strict=True):
        if not word.letters:
            flowers.append(None)
            continue
        others = [alternative for alternative in stems[word.start] if alternative.letters != word.letters]
        letters = [*(alternative.letters for alternative in others), word.letters]
        places = np.array([bisect_left(alphabet, each.casefold()) for each in letters]) / max(1, len(alphabet))
        chances = np.array([*(alternative.chance for alternative in others), 2**-surprise])
        whole = np.array([*(alternative.whole for alternative in others), True])
        lengths = np.array([len(each.encode("utf-8")) ** 0.3 * len(each) ** 0.7 for each in letters])
        rarity = (-np.log10(chances.clip(1e-5)) / 5) ** 2  # among words of one length, the rarer reach a little further
        reaches = 1 - 0.78 * np.exp(-(lengths + 2.5 * rarity) / 4.6)
        names = [each * is_whole for each, is_whole in zip(letters, whole.tolist(), strict=True)]
        flowers.append(
            _Flower(names, places, reaches / max(0.8, reaches.max()), chances, whole, seen[word.letters.casefold()])
        )
        seen[word.letters.casefold()] += 1
    return words, bits, flowers


def _grow(
    canvas: VectorCanvas,
    flower: _Flower,
    root: complex,
    tips: Points,
    hues: Floats,
    size: float,
    count: int,
) -> None:
    scale, reach = (size / 34) ** 0.7, float(np.abs(tips).max())
    shown = np.arange(len(tips) - 1)[: int(1.5 * reach / max(scale, 0.8)) + 8]
    chances = flower.chances[shown]
    seeds = np.minimum(scale * (0.5 + 8.5 * np.sqrt(chances)), 0.065 * reach)
    if canvas.design.pens:  # a pen's line is far wider, so it draws only the likeliest whole words
        shown = shown[flower.whole[shown]][: int(min(reach / canvas.nib / 2.4, 1900 / count))]
        canvas.stroke(_stems(root, tips[shown], 0.07), hues[shown], canvas.nib)
        shown = shown[seeds[shown] > canvas.nib]
    else:
        boldness = np.clip(np.log10(chances * 3000) / 2.5, 0, 1)
        canvas.stroke(_stems(root, tips[shown]), hues[shown], scale * (0.26 + 0.4 * boldness**2), 0.45 + 0.4 * boldness)
    canvas.dots(root + tips[shown], np.where(flower.whole[shown], seeds[shown], 0.5 * scale), hues[shown], 0.95)

    ring, rings = min(2.9 * scale, 0.095 * size), 1 + min(flower.before, 2)
    radii = ring * (1 + 0.62 * np.arange(rings))
    canvas.stroke(
        _stems(root, tips[-1:] * max(0.1, 1 - radii[-1] / abs(tips[-1]))), canvas.theme.ink, 1.25 * scale, level=TOP
    )
    canvas.stroke(
        circles(root + tips[-1], radii), canvas.theme.ink, scale * np.array([1.15, 0.6, 0.6])[:rings], level=TOP
    )
    if count <= MOST_NAMED and NAME_SIZE * size >= LEAST_NAME and not canvas.design.pens:
        _name(canvas, flower, root, tips, hues, NAME_SIZE * size)


def _stems(root: complex, tips: Points, start: float = 0) -> Figures:
    """They leave the root more upright than they end. With `start`, they begin so far along, so as not to blot."""
    controls = 0.36 * tips.real + 0.56j * tips.imag
    return curves(root + np.column_stack([2 * start * controls, controls + start * (tips - controls), tips]))


def _name(canvas: VectorCanvas, flower: _Flower, root: complex, tips: Points, hues: Floats, size: float) -> None:
    """The likeliest other words stand round the rim, each beyond its own stem."""
    rim = tips / flower.reaches
    free = np.ones(len(rim), bool)
    for index, name in enumerate(flower.names[:-1][:60]):
        if name and free[index] and measure(name, 1, canvas.emphasis) < 2.3:
            way, colour = complex(rim[index] / abs(rim[index])), canvas.shade(hues[index])
            free &= np.abs(np.angle(rim / way)) * np.minimum(np.abs(rim), abs(rim[index])) > 1.05 * size
            canvas.ray(name, root + complex(rim[index]) + 0.45 * size * way, way, size, colour)
            canvas.stroke(lines(root + np.array([tips[index], rim[index] + 0.2 * size * way])), colour, 0.3, 0.6)
