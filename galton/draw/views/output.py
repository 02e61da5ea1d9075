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
    _draw_table(painter, box, probs, odds)
    top = percent(solve(odds).right[0])
    painter.note(box, f"The bins set the pegs. The top one sends {top} of the balls to the right.", strong=True)
    _draw_bins(painter, box, odds)


def _draw_table(painter: ViewPainter, box: FRect, probs: Floats, odds: Floats) -> None:
    """Draw a line for each of the likeliest characters, cut from the top of `box`."""
    canvas = painter.canvas
    theme = painter.theme
    activations = painter.activations
    options = painter.writer.options
    channel = painter.selection.channel % len(activations.last)
    adjusted = options.top_k > 0 or options.top_p < 1 or painter.writer.scales is not None
    softmax = "softmax*" if adjusted else "softmax"
    headings = [f"[{channel}]", "+ bias", "logit", f"÷ {options.temperature:.2f}", softmax, "its bin"]
    left = box.left + 26
    width = box.width - COLUMN * len(headings) - 26

    row = take(box, 46, 6)
    painter.strip(FRect(left, row.top, width, row.height), "The last vector", activations.last, "last", height=20)
    row = take(box, 20, 2)
    canvas.text(canvas.shorten("times each character's row", width, SMALL), left, row.centery, theme.muted, SMALL)
    _draw_figures(painter, row, headings, muted=True)

    height = min(34.0, (box.height - 130) / len(activations.likeliest))
    limit = FULL_HEAT * float(activations.output_rows.std())
    for rank, token in enumerate(activations.likeliest):
        row = take(box, height, 0)
        weights = activations.output_rows[rank]
        logit = float(activations.logits[rank])
        painter.letter(painter.name(token), row.left + 7, row.centery, theme.ink, 17)
        painter.vector(FRect(left, row.top + 5, width, height - 10), weights, limit=limit)
        figures = [
            f"{weights[channel]:+.2f}",
            f"{activations.biases[rank]:+.2f}",
            f"{logit:+.2f}",
            f"{logit / options.temperature:+.2f}" if options.temperature >= COLDEST else "greedy",
            percent(probs[token]),
            percent(odds[painter.writer.bins.of[token]]),
        ]
        _draw_figures(painter, row, figures)
    painter.note(box, "* and then top-k, top-p or the marks that you moved" if adjusted else "")


def _draw_bins(painter: ViewPainter, box: FRect, odds: Floats) -> None:
    pitch = box.width / len(odds)
    floor = box.bottom - 20
    for bin, label in enumerate(painter.writer.bins.labels):
        height = max(1.0, (box.height - 26) * odds[bin] / odds.max())
        bar = FRect(box.left + (bin + 0.15) * pitch, floor - height, 0.7 * pitch, height)
        painter.canvas.box(bar, painter.theme.of_bin(bin, len(odds)), radius=2)
        if pitch > 12 or odds[bin] > 0.1:
            painter.letter(sign(label)[0], bar.centerx, floor + 11, painter.theme.muted, 12)


def _draw_figures(painter: ViewPainter, row: FRect, figures: list[str], *, muted: bool = False) -> None:
    """Write figures in columns at the right of a row. The first, which is only one channel's, is always muted."""
    for column, figure in enumerate(figures):
        colour = painter.theme.muted if muted or column == 0 else painter.theme.ink
        right = row.right - (len(figures) - 1 - column) * COLUMN
        painter.canvas.text(figure, right, row.centery, colour, SMALL, at=RIGHT)
