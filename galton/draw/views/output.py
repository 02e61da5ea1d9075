"""From the last vector to logits, chances, bins and pegs."""

from pygame import FRect

from galton.board.pegs import Floats, solve
from galton.draw.boxes import take
from galton.draw.canvas import RIGHT, SMALL
from galton.draw.lettering import percent
from galton.draw.views.painter import FULL_HEAT, ViewPainter
from galton.writing.sampling import COLDEST
from galton_model.text.cleaning import sign

COLUMN = 60.0


def draw(painter: ViewPainter, box: FRect) -> None:
    probs = painter.writer.sampling_probs(painter.activations.probs)
    odds = painter.writer.bins.gather(probs)
    _table(painter, box, probs, odds)
    top = percent(solve(odds).right[0])
    painter.note(box, f"The bins set the pegs. The top one sends {top} of the balls to the right.", strong=True)
    _bins(painter, box, odds)


def _table(painter: ViewPainter, box: FRect, probs: Floats, odds: Floats) -> None:
    """A line for each of the likeliest characters, cut from the top of `box`."""
    activations, options, canvas, theme = painter.activations, painter.writer.options, painter.canvas, painter.theme
    channel, cut = painter.selection.channel % len(activations.last), options.top_k > 0 or options.top_p < 1
    cut = cut or painter.writer.scales is not None
    softmax = "softmax*" if cut else "softmax"
    headings = f"[{channel}]", "+ bias", "logit", f"÷ {options.temperature:.2f}", softmax, "its bin"
    left, width = box.left + 26, box.width - COLUMN * len(headings) - 26

    painter.strip(FRect(left, take(box, 46, 6).top, width, 46), "The last vector", activations.last, "last", 20)
    row = take(box, 20, 2)
    canvas.text(canvas.shorten("times each character's row", width, SMALL), left, row.centery, theme.muted, SMALL)
    _figures(painter, row, headings, muted=True)
    height, limit = (
        min(34.0, (box.height - 130) / len(activations.likeliest)),
        FULL_HEAT * float(activations.output_rows.std()),
    )
    for rank, number in enumerate(activations.likeliest):
        row, weights, logit = take(box, height, 0), activations.output_rows[rank], float(activations.logits[rank])
        painter.letter(painter.name(number), row.left + 7, row.centery, theme.ink, 17)
        painter.vector(FRect(left, row.top + 5, width, height - 10), weights, limit=limit)
        terms = (f"{term:+.2f}" for term in (weights[channel], activations.biases[rank], logit))
        cooled = f"{logit / options.temperature:+.2f}" if options.temperature >= COLDEST else "greedy"
        _figures(painter, row, (*terms, cooled, percent(probs[number]), percent(odds[painter.writer.bins.of[number]])))
    painter.note(box, "* and then top-k, top-p or the marks that you moved" if cut else "")


def _bins(painter: ViewPainter, box: FRect, odds: Floats) -> None:
    pitch, floor = box.width / len(odds), box.bottom - 20
    for bin, label in enumerate(painter.writer.bins.labels):
        tall = max(1.0, (box.height - 26) * odds[bin] / odds.max())
        bar = FRect(box.left + (bin + 0.15) * pitch, floor - tall, 0.7 * pitch, tall)
        painter.canvas.box(bar, painter.theme.of_bin(bin, len(odds)), 2)
        if pitch > 12 or odds[bin] > 0.1:
            painter.letter(sign(label)[0], bar.centerx, floor + 11, painter.theme.muted, 12)


def _figures(painter: ViewPainter, row: FRect, figures: tuple[str, ...], *, muted: bool = False) -> None:
    for back, figure in enumerate(reversed(figures)):
        colour = painter.theme.muted if muted or back == len(figures) - 1 else painter.theme.ink
        painter.canvas.text(figure, row.right - back * COLUMN, row.centery, colour, SMALL, at=RIGHT)
