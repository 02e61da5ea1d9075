"""A whole book in a ring, clockwise from the top, around the words that are most its own.

Each chapter is a sheaf, and each passage a stem, as long as its opening was surprising. A word lies towards the parts
that use it, and has a thread to each place where it stands.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pygame import FRect

from galton.board.pegs import Floats
from galton.export import Report, part_of
from galton.export.poster.material import Material, gather_drops
from galton.export.poster.styles.parts import varied
from galton.export.poster.survey import PASSAGES, Keyword, Survey
from galton.export.vector.canvas import BEHIND, CENTRE, VectorCanvas, measure
from galton.export.vector.figures import Points, curves
from galton.writing.writer import Writer

KEY = (
    "The text runs clockwise from the top, a sheaf to each of its parts. A stem is a passage: the longer, the less "
    "expected, with a seed for each great surprise. Within are the words that it uses far more than expected, each "
    "threaded to where it stands."
)
# By variation:
OVALS = 1.28, 1.0  # how much longer than a circle the ring may be
GATHERINGS = 0.45, 0.72, 0.12  # a sheaf's width at its roots, as a share of that at its tips
SWIRLS = 0.0, 0.5  # radians by which the threads curl

WRITING_SHARE = 0.6  # of the work, if the model must write the text first
MARGIN = 4
REFERENCE_RADIUS = 430  # that the sizes of type and marks are meant for
GAP = 0.05  # radians left open at the top
INNER = 0.7  # the ring's radius, where the longest stem reaches 1
MOST_DRAWN_IN = 0.014  # of the way round: how far a root moves towards the middle of its sheaf
SEED_BITS = 7.5  # the least surprise that gets a seed

LARGEST_WORD = 92
SMALLEST_WORD = 16
SPOTS = 2500  # that are tried for each word
GOLDEN_ANGLE = 2.39996

MOST_THREADS = 1400
MOST_PLOTTED_THREADS = 330
THREAD_STEPS = 96
SHORTEST_PLOTTED = 8  # steps. A pen leaves out a piece of thread that is no longer
FADES = 4  # steps in which a thread pales as it nears a word
CELL = 2.0  # the side of a square in the map of where the words lie


@dataclass(frozen=True)
class _Oval:
    centre: complex
    half: complex  # its half width and half height
    scale: float  # of type and marks

    def place(self, points: Points) -> Points:
        """Map points from the unit circle to the page."""
        placed: Points = self.centre + points.real * self.half.real + 1j * points.imag * self.half.imag
        return placed


class _SetWord(NamedTuple):
    keyword: Keyword
    box: FRect


class _Threads(NamedTuple):
    """Quadratic curves."""

    starts: Points
    controls: Points
    ends: Points

    def blossom(self, rows: NDArray[np.intp], s: Floats, t: Floats) -> Points:
        """A point on each curve where `s` is `t`, and else the control of the piece between the two."""
        starts, controls, ends = (points[rows] for points in self)
        points: Points = (1 - s) * (1 - t) * starts + (s + t - 2 * s * t) * controls + s * t * ends
        return points


def gather(writer: Writer, length: int, report: Report) -> Material:
    if writer.has_gpt:  # a survey runs its weights, so a model without them is refused before it writes
        writer.model.checkpoint()
    text = writer.options.words
    if not text:
        text = gather_drops(writer, length, part_of(report, 0, WRITING_SHARE)).text
        report = part_of(report, WRITING_SHARE, 1)
    return Material(text, writer.options.seed, survey=Survey.of(writer, text, report))


def draw(canvas: VectorCanvas, box: FRect, material: Material, variation: int) -> None:
    survey = material.survey
    assert survey
    radius = min(box.size) / 2 - MARGIN
    longest = varied(OVALS, variation) * radius
    half = complex(min(box.width / 2 - MARGIN, longest), min(box.height / 2 - MARGIN, longest))
    oval = _Oval(complex(*box.center), half, scale=radius / REFERENCE_RADIUS)
    _draw_sheaves(canvas, oval, survey, gathering=varied(GATHERINGS, variation))
    if words := _set_keywords(canvas, oval, survey):
        _draw_threads(canvas, oval, survey, words, swirl=varied(SWIRLS, variation, every=2))


def _around(shares: Floats) -> Points:
    """The points of the unit circle that stand for places in the text, given as shares of its length."""
    directions: Points = -1j * np.exp(1j * (GAP + shares * (2 * np.pi - 2 * GAP)))
    return directions


def _draw_sheaves(canvas: VectorCanvas, oval: _Oval, survey: Survey, gathering: float) -> None:
    edges = np.array([*survey.parts, survey.length]) / survey.length
    along = (survey.starts + survey.length / len(survey.starts) / 2) / survey.length  # the middle of each passage
    part = np.searchsorted(edges, along, "right") - 1
    aside = along - (edges[part] + edges[part + 1]) / 2  # from the middle of its sheaf
    spans = edges[part + 1] - edges[part]

    rarity, sheaf_rarity = _rarities(survey.surprise.mean(1), part)
    dome = 1 - 0.3 * (2 * aside / spans) ** 2  # a sheaf is shorter at its sides
    lengths = (1 - INNER) * (0.36 + 0.64 * rarity) * (0.62 + 0.38 * sheaf_rarity) * dome
    drawn_in = np.minimum((1 - gathering) * np.abs(aside), MOST_DRAWN_IN) * np.sign(aside)
    roots = INNER * _around(along - drawn_in)
    controls = (INNER + 0.6 * lengths) * _around(along - 0.8 * drawn_in)
    tips = (INNER + lengths) * _around(along - 0.06 * drawn_in)
    stems = curves(oval.place(np.column_stack([roots, controls, tips])))
    weight = oval.scale * (PASSAGES / len(along)) ** 0.3  # fewer stems are heavier
    if canvas.for_plotter:
        canvas.stroke(stems, along, canvas.nib)
    else:
        canvas.stroke(stems, along, width=weight * (0.5 + 0.5 * rarity), opacity=0.85)

    stem, character = np.nonzero(survey.surprise > max(SEED_BITS, np.quantile(survey.surprise, 0.95)))
    t = 0.35 + 0.65 * (character + 1) / survey.surprise.shape[1]  # how far up its stem each seed is
    seeds = (1 - t) ** 2 * roots[stem] + 2 * t * (1 - t) * controls[stem] + t**2 * tips[stem]
    radii = weight * np.minimum(3.2, 0.2 * survey.surprise[stem, character] - 0.4)
    canvas.dots(oval.place(seeds), radii, along[stem], opacity=0.9)
    canvas.dots(oval.place(tips), 0.9 * weight, along)


def _rarities(bits: Floats, part: NDArray[np.intp]) -> tuple[Floats, Floats]:
    """How surprising each passage is among the passages, and its part among the parts, from 0 to 1."""
    low, high = np.quantile(bits, (0.02, 0.985))
    rarity = ((bits - low) / max(high - low, 1e-6)).clip(0, 1)
    part_bits = (np.bincount(part, bits) / np.bincount(part).clip(1))[part]
    if not np.ptp(part_bits):
        return rarity, np.ones(len(part))
    return rarity, (part_bits - part_bits.min()) / max(np.ptp(part_bits), 1e-6)


def _set_keywords(canvas: VectorCanvas, oval: _Oval, survey: Survey) -> list[_SetWord]:
    """Set the words, heaviest first, each at the free spot nearest to the mean of its own places round the ring."""
    turns = np.arange(SPOTS)
    spiral = np.sqrt(turns / SPOTS) * np.exp(GOLDEN_ANGLE * 1j * turns) * 1.3 * abs(oval.half) * INNER / 1.4
    inside = _Oval(oval.centre, oval.half * (INNER - 0.055), oval.scale)
    words: list[_SetWord] = []
    for rank, keyword in enumerate(survey.keywords):
        face = canvas.emphasis if keyword.word.islower() else canvas.face
        weight = keyword.weight / survey.keywords[0].weight
        size = oval.scale * max(SMALLEST_WORD, LARGEST_WORD * weight**0.36 / (1 + rank) ** 0.2)
        size = min(size, 1.1 * inside.half.real / max(0.1, measure(keyword.word, 1, face)))
        width = measure(keyword.word, size, face) + 0.3 * size + 9 * oval.scale  # with some air around it
        height = 1.02 * size + 5 * oval.scale

        mean = _around(keyword.places / survey.length).mean()
        home = INNER * 0.9 * mean * abs(mean) ** -0.35 if mean else 0j  # pushed outwards, to spread the words
        spots = oval.place(np.array(home)) + spiral
        free = _has_room(spots, width, height, inside, words)
        if free.any():
            spot = complex(spots[free.argmax()])
            colour = canvas.theme.surprise if rank == 0 else canvas.theme.ink
            canvas.text(keyword.word, spot.real, spot.imag + 0.24 * size, size, colour, face, at=CENTRE)
            words.append(_SetWord(keyword, FRect(0, 0, width, height).move_to(center=(spot.real, spot.imag))))
    return words


def _has_room(spots: Points, width: float, height: float, inside: _Oval, words: list[_SetWord]) -> NDArray[np.bool]:
    """Whether a box that is centred on each spot lies inside the oval, and clear of the words."""
    x, y = spots.real, spots.imag
    corner_x = np.abs(x - inside.centre.real) + width / 2
    corner_y = np.abs(y - inside.centre.imag) + height / 2
    free: NDArray[np.bool] = np.hypot(corner_x / inside.half.real, corner_y / inside.half.imag) < 1
    for _, other in words:
        beside = np.abs(x - other.centerx) > (width + other.width) / 2
        above_or_below = np.abs(y - other.centery) > (height + other.height) / 2
        free &= beside | above_or_below
    return free


def _draw_threads(canvas: VectorCanvas, oval: _Oval, survey: Survey, words: list[_SetWord], swirl: float) -> None:
    """Draw threads from the words to the ring. They fade as they pass behind a word, so each is drawn in pieces."""
    places = _thread_places(words, most=MOST_PLOTTED_THREADS if canvas.for_plotter else MOST_THREADS)
    along = np.concatenate(places) / survey.length
    starts = np.repeat([complex(*word.box.center) for word in words], [len(own) for own in places])
    ends = oval.place((INNER - 0.012) * _around(along))
    halfway = oval.place(0.5 * INNER * _around(along) * np.exp(-1j * swirl))
    threads = _Threads(starts, 0.72 * halfway + 0.28 * starts, ends)

    steps = np.linspace(0, 1, THREAD_STEPS + 1)
    middles = (steps[1:] + steps[:-1]) / 2
    cells = threads.blossom(np.arange(len(along))[:, None], middles, middles) / CELL
    clearness = _clearness(canvas, [word.box for word in words])[cells.real.astype(int), cells.imag.astype(int)]
    if canvas.for_plotter:  # a pen draws only what is clear
        rows, first, after, levels = _runs(np.where(clearness > 0.3, FADES, 0), longer_than=SHORTEST_PLOTTED)
    else:
        rows, first, after, levels = _runs((clearness * FADES).round().astype(int), longer_than=0)

    s, t = steps[first], steps[after]
    pieces = curves(np.column_stack([threads.blossom(rows, *pair) for pair in ((s, s), (s, t), (t, t))]))
    if canvas.for_plotter:
        canvas.stroke(pieces, along[rows], canvas.nib)
    else:
        weight = (MOST_THREADS / len(along)) ** 0.22  # fewer threads are heavier
        opacities = min(0.9, 0.6 * weight) * (levels / FADES) ** 1.5
        canvas.stroke(pieces, along[rows], width=min(0.8, 0.36 * weight), opacity=opacities, level=BEHIND)
        canvas.dots(ends, 0.8, along, opacity=0.9)


def _thread_places(words: list[_SetWord], most: int) -> list[NDArray[np.intp]]:
    """Pick about `most` places in the text to get a thread, evenly from those of each word."""
    places = [word.keyword.places for word in words]
    uses = np.array([len(own) for own in places])
    claims = uses**0.7  # a rare word gets more than its share
    counts = np.minimum(uses, np.ceil(most * claims / claims.sum())).astype(int)
    return [own[np.arange(count) * len(own) // count] for own, count in zip(places, counts, strict=True)]


def _runs(levels: NDArray[np.intp], longer_than: int) -> tuple[NDArray[np.intp], ...]:
    """Find the runs of one level above 0 in each row. Return their rows, starts, stops and levels."""
    rows, starts = np.nonzero(np.diff(levels, prepend=-1))
    next_starts = np.append(starts[1:], 0)
    stops = np.where(next_starts > 0, next_starts, levels.shape[1])
    run_levels = levels[rows, starts]
    kept = (run_levels > 0) & (stops - starts > longer_than)
    return rows[kept], starts[kept], stops[kept], run_levels[kept]


def _clearness(canvas: VectorCanvas, boxes: list[FRect]) -> Floats:
    """How clear of words each cell of the page is: 0 within one, rising to 1 away from all of them."""
    xs = np.arange(0, canvas.width + CELL, CELL)
    ys = np.arange(0, canvas.height + CELL, CELL)
    clearness = np.ones((len(xs), len(ys)))
    for box in boxes:
        reach = 10 + 0.55 * box.height
        # The distances from a bar through the middle of the word.
        x = np.abs(xs - box.centerx) - box.width / 2 + 0.4 * box.height
        y = np.abs(ys - box.centery) - 0.14 * box.height
        near = np.ix_(x < reach, y < reach)
        away = np.hypot.outer(x[x < reach].clip(0), y[y < reach].clip(0)) / reach
        clearness[near] = np.minimum(clearness[near], away)
    return clearness
