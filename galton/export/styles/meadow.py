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
from galton.export.figures import Figures, Points, circles, curves
from galton.export.material import Material, let_fall, with_rivals
from galton.export.typesetting import Word, fitted, least_expected, word_surprise, words_of
from galton.export.vector_canvas import TOP, VectorCanvas, measure
from galton.writing.writer import Writer

KEY = (
    "Above each word grow the others that might have stood there; a larger seed was likelier. The ringed stem is the "
    "one that was written, with a ring more if it has come before. The less expected the word, the taller its flower."
)
SPREADS = 0.72, 1.2, 0.42  # radians to either side, for each variation in turn
EFFORT, MOST_STEMS = 7500, 190  # characters read for the whole text; stems of one flower
ROOT, DESCENT = 0.95, 0.42  # ems from a baseline up to its flowers, and down to the next row
NAMED_SIZE = 9.0  # the least at which other words are set beside their seeds


class _Flower(NamedTuple):
    """Its stems, likeliest first. The last is the word that was written."""

    names: list[str]  # empty for a mere beginning
    places: Floats  # in the alphabet, from 0 to 1
    reaches: Floats  # up to 1
    chances: Floats
    whole: NDArray[np.bool]
    before: int  # how often the word has come already


def gather(writer: Writer, length: int, report: Report) -> Material:
    fallen = let_fall(writer, length, lambda share: report(0.1 * share))
    places = [word.start for word in words_of(fallen.text) if word.letters]
    effort = int(np.clip(EFFORT / max(1, len(places)), 45, 420))
    return with_rivals(fallen, writer, places, effort, lambda share: report(0.1 + 0.9 * share))


def draw(canvas: VectorCanvas, box: FRect, material: Material) -> None:
    words, bits, flowers = _flowers(material)
    if not words:
        return
    variation, theme, marked = canvas.design.variation, canvas.theme, least_expected(bits, 0.2)
    spread, flush, by_place = (
        SPREADS[variation % 3],
        variation // 3 % 2,
        variation // 6 % 2 != variation % 2 * (variation > 2),
    )
    faces = [canvas.emphasis if mark else canvas.face for mark in marked]
    vigour = np.clip((bits - bits.min()) / max(1, np.quantile(bits, 0.95) - bits.min()), 0, 1.1) ** 0.9
    named = len(words) <= 24
    tall = np.interp(len(words), (8, 60, 300), (1.5, 1, 0.72)) * (0.72 / spread) ** 0.35
    radii = tall * (0.85 + 1.9 * vigour) * [bool(word.letters) for word in words]
    rims = radii + named * 0.75 * (radii > 0)  # with room for the names
    widths = np.maximum(
        [measure(word.text, 1, face) for word, face in zip(words, faces, strict=True)], 2 * rims * np.sin(spread) * 0.94
    )
    gaps = [0.3 if word.spaced else 0.08 for word in words]
    size, rows = fitted(words, widths.tolist(), gaps, (rims + ROOT + DESCENT).tolist(), box.size, 92)

    # Spare height goes first to the flowers, and then between the rows.
    spare = box.height / size - rows[-1].top - rows[-1].height
    tallest = [radii[row.words].max() for row in rows]
    stretch = min(0.55, 0.7 * spare / max(sum(tallest), 0.1))
    leading = min(0.7, (spare - stretch * sum(tallest)) / len(rows))
    y = box.top + size * (spare - stretch * sum(tallest) - leading * (len(rows) - 1)) / 2
    widest = max(row.width for row in rows)
    for row, flower_height in zip(rows, tallest, strict=True):
        y += size * stretch * flower_height
        baseline = y + size * (row.top + row.height - DESCENT)
        indent = (widest - row.width) * (row.rtl if flush or len(rows) > 4 + 2 * (words[-1].line + 1) else 0.5)
        for index, left in zip(row.words, row.lefts, strict=True):
            x = box.centerx + size * (indent - widest / 2 + left + widths[index] / 2)
            canvas.text(
                words[index].text, x, baseline, size, theme.surprise if marked[index] else theme.ink, faces[index], 0.5
            )
            if flower := flowers[index]:
                hues = 0.8 * index / len(words) + 0.2 * flower.places if by_place else flower.places
                angles = spread * (2 * flower.places - 1)
                tips = (
                    size * radii[index] * flower.reaches * (np.sin(angles) * 0.92 - 1j * (1 + stretch) * np.cos(angles))
                )
                _grow(canvas, flower, complex(x, baseline - ROOT * size), tips, hues, size, named, len(words))
        y += size * leading


@lru_cache(maxsize=2)
def _flowers(material: Material) -> tuple[list[Word], Floats, list[_Flower | None]]:
    words = words_of(material.text)
    bits = word_surprise(words, material.drops[0].surprise)
    stems = {place: rivals[:MOST_STEMS] for place, rivals in material.rivals.items()}
    # The alphabet is spaced by how many stems each part of it has, so that a flower is about evenly full.
    alphabet = sorted(rival.letters.casefold() for rivals in stems.values() for rival in rivals)
    flowers: list[_Flower | None] = []
    seen = Counter[str]()
    for word, surprise in zip(words, bits.tolist(), strict=True):
        if not word.letters:
            flowers.append(None)
            continue
        others = [rival for rival in stems[word.start] if rival.letters != word.letters]
        letters = [*(rival.letters for rival in others), word.letters]
        places = np.array([bisect_left(alphabet, each.casefold()) for each in letters]) / max(1, len(alphabet))
        chances = np.array([*(rival.chance for rival in others), 2**-surprise])
        whole = np.array([*(rival.whole for rival in others), True])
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
    named: bool,
    count: int,
) -> None:
    scale, reach = (size / 34) ** 0.7, float(np.abs(tips).max())
    shown = np.arange(len(tips) - 1)[: int(reach * (1 + 0.5 * named) * 2.6)]
    chances = flower.chances[shown]
    seeds = scale * np.minimum(0.55 + 11 * np.sqrt(chances), 0.1 * reach / scale)
    if canvas.design.pens:  # a pen's line is far wider, so it draws only the likeliest whole words
        shown = shown[flower.whole[shown]][: int(min(reach / canvas.nib / 2.4, 1900 / count))]
        canvas.stroke(_stems(root, tips[shown], 0.14), hues[shown], canvas.nib)
        shown = shown[seeds[shown] > canvas.nib]
    else:
        boldness = np.clip(np.log10(chances * 3000) / 2.5, 0, 1)
        canvas.stroke(_stems(root, tips[shown]), hues[shown], scale * (0.3 + 0.55 * boldness**2), 0.42 + 0.5 * boldness)
    canvas.dots(root + tips[shown], np.where(flower.whole[shown], seeds[shown], 0.5 * scale), hues[shown], 0.95)

    ring, rings = 2.9 * scale, 1 + min(flower.before, 2)
    radii = ring * (1 + 0.62 * np.arange(rings))
    canvas.stroke(
        _stems(root, tips[-1:] * max(0.1, 1 - radii[-1] / abs(tips[-1]))), canvas.theme.ink, 1.25 * scale, level=TOP
    )
    canvas.stroke(
        circles(root + tips[-1], radii), canvas.theme.ink, scale * np.array([1.15, 0.6, 0.6])[:rings], level=TOP
    )
    if named and 0.2 * size >= NAMED_SIZE and not canvas.design.pens:
        _name(canvas, flower, root, tips, hues, 0.2 * size)


def _stems(root: complex, tips: Points, start: float = 0) -> Figures:
    """They leave the root more upright than they end. With `start`, they begin so far along, so as not to blot."""
    controls = 0.36 * tips.real + 0.56j * tips.imag
    return curves(root + np.column_stack([2 * start * controls, controls + start * (tips - controls), tips]))


def _name(canvas: VectorCanvas, flower: _Flower, root: complex, tips: Points, hues: Floats, size: float) -> None:
    """The likeliest other words stand round the rim, each beyond its own stem."""
    rim = tips / flower.reaches
    taken: list[complex] = []
    for index, name in enumerate(flower.names[:-1][:60]):
        way = complex(rim[index] / abs(rim[index]))
        start = complex(rim[index]) + way * 0.7 * size
        if (
            name
            and measure(name, 1, canvas.emphasis) < 3
            and all(
                abs((start - other) / way).real >= 0 and abs(((start - other) / way).imag) > 1.15 * size
                for other in taken
            )
        ):
            taken.append(start)
            heading = way if way.real >= 0 else -way
            anchor = root + start + 0.22j * size * heading
            colour = canvas.shade(hues[index])
            canvas.text(name, anchor.real, anchor.imag, size, colour, canvas.emphasis, way.real < 0, heading)
            canvas.stroke(
                curves(
                    [root + tips[index], root + (tips[index] + rim[index]) / 2, root + rim[index] + way * 0.4 * size]
                ),
                colour,
                0.3,
                0.6,
            )
