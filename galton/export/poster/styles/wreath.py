"""A whole book in a ring, clockwise from the top, around the words that are most its own.

Each chapter is a sheaf, and each passage a stem, as long as its opening was surprising. A word lies towards the parts
that use it, and has a thread to each place where it stands.
"""

import numpy as np
from numpy.typing import NDArray
from pygame import FRect

from galton.board.pegs import Floats
from galton.export import Report
from galton.export.poster.material import Material, gather_drops
from galton.export.poster.survey import Keyword, Survey
from galton.export.vector.canvas import VectorCanvas, measure
from galton.export.vector.figures import Points, curves
from galton.writing.writer import Writer

KEY = (
    "The text runs clockwise from the top, a sheaf to each of its parts. A stem is a passage: the longer, the less "
    "expected, with a seed for each great surprise. Within are the words that it uses far more than expected, each "
    "threaded to where it stands."
)
GAP = 0.05  # radians left open at the top
INNER = 0.7  # the ring's radius, where the longest stem reaches 1
SEED_BITS, MOST_THREADS, THREAD_STEPS = 7.5, 1400, 96
FADES = 4  # steps in which a thread pales as it nears a word
CELL = 2.0  # the side of a square in the map of where the words lie


def gather(writer: Writer, length: int, report: Report) -> Material:
    if writer.has_gpt:  # a survey runs its weights, so a model without them is refused before it writes
        writer.model.checkpoint()
    text = writer.options.words or gather_drops(writer, length, lambda share: report(0.6 * share)).text
    done = 0 if writer.options.words else 0.6
    return Material(
        text, writer.options.seed, survey=Survey.of(writer, text, lambda share: report(done + (1 - done) * share))
    )


def draw(canvas: VectorCanvas, box: FRect, material: Material) -> None:
    survey, variation = material.survey, canvas.design.variation
    assert survey
    radius = min(box.size) / 2 - 4
    oval = (1.28, 1.0)[variation % 2]
    half = complex(min(box.width / 2 - 4, oval * radius), min(box.height / 2 - 4, oval * radius))
    frame = _Frame(complex(*box.center), half)
    _sheaves(canvas, frame, survey, (0.45, 0.72, 0.12)[variation % 3], radius / 430)
    boxes = _set_keywords(canvas, frame, survey, radius / 430)
    _threads(canvas, frame, survey, boxes, (0.0, 0.5)[variation // 2 % 2])


class _Frame:
    """From the unit circle to the oval on the page."""

    def __init__(self, centre: complex, half: complex) -> None:
        self.centre, self.half = centre, half

    def __call__(self, points: Points) -> Points:
        placed: Points = self.centre + points.real * self.half.real + 1j * points.imag * self.half.imag
        return placed


def _around(shares: Floats) -> Points:
    directions: Points = -1j * np.exp(1j * (GAP + shares * (2 * np.pi - 2 * GAP)))
    return directions


def _sheaves(canvas: VectorCanvas, frame: _Frame, survey: Survey, gathering: float, scale: float) -> None:
    edges = np.array([*survey.parts, survey.length]) / survey.length
    along = (survey.starts + survey.length / len(survey.starts) / 2) / survey.length
    part = np.searchsorted(edges, along, "right") - 1
    middles, spans = (edges[part] + edges[part + 1]) / 2, edges[part + 1] - edges[part]
    aside = along - middles
    means = survey.surprise.mean(1)
    low, high = np.quantile(means, (0.02, 0.985))
    rarity = ((means - low) / max(high - low, 1e-6)).clip(0, 1)
    sheaves = (np.bincount(part, means) / np.bincount(part).clip(1))[part]
    sheaves = (sheaves - sheaves.min()) / max(np.ptp(sheaves), 1e-6) if np.ptp(sheaves) else np.ones(len(part))
    lengths = (1 - INNER) * (0.36 + 0.64 * rarity) * (0.62 + 0.38 * sheaves) * (1 - 0.3 * (2 * aside / spans) ** 2)
    drawn_in = np.minimum((1 - gathering) * np.abs(aside), 0.014) * np.sign(aside)
    roots = INNER * _around(along - drawn_in)
    controls = (INNER + 0.6 * lengths) * _around(along - 0.8 * drawn_in)
    tips = (INNER + lengths) * _around(along - 0.06 * drawn_in)
    sparse = (900 / len(along)) ** 0.3
    width = canvas.nib if canvas.design.pens else scale * sparse * (0.5 + 0.5 * rarity)
    canvas.stroke(
        curves(frame(np.column_stack([roots, controls, tips]))), along, width, 1 if canvas.design.pens else 0.85
    )
    stem, character = np.nonzero(survey.surprise > max(SEED_BITS, np.quantile(survey.surprise, 0.95)))
    t = 0.35 + 0.65 * (character + 1) / survey.surprise.shape[1]
    seeds = (1 - t) ** 2 * roots[stem] + 2 * t * (1 - t) * controls[stem] + t**2 * tips[stem]
    canvas.dots(
        frame(seeds), scale * sparse * np.minimum(3.2, 0.2 * survey.surprise[stem, character] - 0.4), along[stem], 0.9
    )
    canvas.dots(frame(tips), 0.9 * scale * sparse, along)


def _set_keywords(canvas: VectorCanvas, frame: _Frame, survey: Survey, scale: float) -> list[tuple[Keyword, FRect]]:
    """Heaviest first, each at the free place nearest to the mean of its own places round the ring."""
    turns = np.arange(2500)
    spiral = np.sqrt(turns / len(turns)) * np.exp(2.39996j * turns) * 1.3 * abs(frame.half) * INNER / 1.4
    inner = frame.half * (INNER - 0.055)
    boxes: list[tuple[Keyword, FRect]] = []
    for rank, keyword in enumerate(survey.keywords):
        face = canvas.emphasis if keyword.word.islower() else canvas.face
        size = scale * max(16, 92 * (keyword.weight / survey.keywords[0].weight) ** 0.36 / (1 + rank) ** 0.2)
        size = min(size, 1.1 * inner.real / max(0.1, measure(keyword.word, 1, face)))
        width, height = measure(keyword.word, size, face) + 0.3 * size + 9 * scale, 1.02 * size + 5 * scale
        mean = _around(keyword.places / survey.length).mean()
        spots = frame(np.array(INNER * 0.9 * mean * abs(mean) ** -0.35 if mean else 0j)) + spiral
        x, y = spots.real, spots.imag
        corner_x, corner_y = np.abs(x - frame.centre.real) + width / 2, np.abs(y - frame.centre.imag) + height / 2
        free = np.hypot(corner_x / inner.real, corner_y / inner.imag) < 1
        for _, other in boxes:
            apart = np.abs(x - other.centerx) > (width + other.width) / 2
            free &= apart | (np.abs(y - other.centery) > (height + other.height) / 2)
        if free.any():
            spot = complex(spots[free.argmax()])
            colour = canvas.theme.surprise if rank == 0 else canvas.theme.ink
            canvas.text(keyword.word, spot.real, spot.imag + 0.24 * size, size, colour, face, 0.5)
            boxes.append((keyword, FRect(0, 0, width, height).move_to(center=(spot.real, spot.imag))))
    return boxes


def _threads(
    canvas: VectorCanvas, frame: _Frame, survey: Survey, boxes: list[tuple[Keyword, FRect]], swirl: float
) -> None:
    """They fade as they pass behind a word, so each is drawn in pieces. A pen draws only those that are clear."""
    if not boxes:
        return
    most = 330 if canvas.design.pens else MOST_THREADS
    counts = np.array([len(keyword.places) for keyword, _ in boxes])
    counts = np.minimum(counts, np.ceil(most * counts**0.7 / (counts**0.7).sum())).astype(int)
    chosen = (k.places[np.arange(count) * len(k.places) // count] for (k, _), count in zip(boxes, counts, strict=True))
    along = np.concatenate([*chosen]) / survey.length
    starts = np.repeat([complex(*box.center) for _, box in boxes], counts)
    ends, controls = frame((INNER - 0.012) * _around(along)), frame(0.5 * INNER * _around(along) * np.exp(-1j * swirl))
    controls = 0.72 * controls + 0.28 * starts

    def at(rows: NDArray[np.intp], s: Floats, t: Floats) -> Points:
        """The curve's blossom: a point on it where `s` is `t`, and else the control of the piece between them."""
        points: Points = (1 - s) * (1 - t) * starts[rows] + (s + t - 2 * s * t) * controls[rows] + s * t * ends[rows]
        return points

    steps = np.linspace(0, 1, THREAD_STEPS + 1)
    middles = (steps[1:] + steps[:-1]) / 2
    points = at(np.arange(len(along))[:, None], middles, middles) / CELL
    clearness = _clearness(canvas, [box for _, box in boxes])[points.real.astype(int), points.imag.astype(int)]
    levels = (clearness > 0.3) * FADES if canvas.design.pens else (clearness * FADES).round().astype(int)
    rows, first = np.nonzero(np.diff(levels, prepend=-1))
    after = np.where(np.append(first[1:], 0) > 0, np.roll(first, -1), THREAD_STEPS)
    drawn = (levels[rows, first] > 0) & (after - first > 8 * bool(canvas.design.pens))
    rows, s, t, strength = rows[drawn], steps[first[drawn]], steps[after[drawn]], levels[rows, first][drawn] / FADES
    pieces = curves(np.column_stack([at(rows, s, s), at(rows, s, t), at(rows, t, t)]))
    if canvas.design.pens:
        canvas.stroke(pieces, along[rows], canvas.nib)
    else:
        few = (MOST_THREADS / len(along)) ** 0.22
        canvas.stroke(pieces, along[rows], min(0.8, 0.36 * few), min(0.9, 0.6 * few) * strength**1.5, level=-1)
        canvas.dots(ends, 0.8, along, 0.9)


def _clearness(canvas: VectorCanvas, boxes: list[FRect]) -> Floats:
    """For each cell of the page: 0 within a word, rising to 1 away from all of them."""
    xs, ys = (np.arange(0, side + CELL, CELL) for side in (canvas.width, canvas.height))
    clearness = np.ones((len(xs), len(ys)))
    for box in boxes:
        reach = 10 + 0.55 * box.height
        x, y = np.abs(xs - box.centerx) - box.width / 2 + 0.4 * box.height, np.abs(ys - box.centery) - 0.14 * box.height
        near = np.ix_(x < reach, y < reach)
        away = np.hypot.outer(x[x < reach].clip(0), y[y < reach].clip(0)) / reach
        clearness[near] = np.minimum(clearness[near], away)
    return clearness
