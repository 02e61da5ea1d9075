"""From the last vector to logits, chances, bins and pegs."""

from pygame import FRect

from galton.app.boxes import take
from galton.app.inside.look import FULL_HEAT, Look
from galton.board.pegs import Floats, solve
from galton.draw.canvas import RIGHT, SMALL
from galton.draw.fonts import sign
from galton.draw.lettering import percent
from galton.writing.sampling import COLDEST, temper

COLUMN = 60.0


def draw(look: Look, box: FRect) -> None:
    options = look.writer.options
    chances = temper(look.insight.belief, options.temperature, options.top_k, options.top_p)
    odds = look.writer.bins.gather(chances)
    _table(look, box, chances, odds)
    top = percent(solve(odds).right[0])
    look.note(box, f"The bins set the pegs. The top one sends {top} of the balls to the right.", strong=True)
    _bins(look, box, odds)


def _table(look: Look, box: FRect, chances: Floats, odds: Floats) -> None:
    """A line for each of the likeliest characters, cut from the top of `box`."""
    insight, options, canvas, theme = look.insight, look.writer.options, look.canvas, look.theme
    channel, cut = look.picks.channel % len(insight.last), options.top_k > 0 or options.top_p < 1
    softmax = "softmax*" if cut else "softmax"
    headings = f"[{channel}]", "+ bias", "logit", f"÷ {options.temperature:.2f}", softmax, "its bin"
    left, width = box.left + 26, box.width - COLUMN * len(headings) - 26

    look.strip(FRect(left, take(box, 46, 6).top, width, 46), "The last vector", insight.last, "last", 20)
    row = take(box, 20, 2)
    canvas.text(canvas.shorten("times each character's row", width, SMALL), left, row.centery, theme.muted, SMALL)
    _figures(look, row, headings, muted=True)
    height, limit = min(34.0, (box.height - 130) / len(insight.likeliest)), FULL_HEAT * float(insight.output_rows.std())
    for rank, number in enumerate(insight.likeliest):
        row, weights, logit = take(box, height, 0), insight.output_rows[rank], float(insight.logits[rank])
        look.letter(look.name(number), row.left + 7, row.centery, theme.ink, 17)
        look.vector(FRect(left, row.top + 5, width, height - 10), weights, limit=limit)
        terms = (f"{term:+.2f}" for term in (weights[channel], insight.biases[rank], logit))
        cooled = f"{logit / options.temperature:+.2f}" if options.temperature >= COLDEST else "greedy"
        _figures(look, row, (*terms, cooled, percent(chances[number]), percent(odds[look.writer.bins.of[number]])))
    look.note(box, "* and cut by top-k or top-p" if cut else "")


def _bins(look: Look, box: FRect, odds: Floats) -> None:
    pitch, floor = box.width / len(odds), box.bottom - 20
    for bin, label in enumerate(look.writer.bins.labels):
        tall = max(1.0, (box.height - 26) * odds[bin] / odds.max())
        bar = FRect(box.left + (bin + 0.15) * pitch, floor - tall, 0.7 * pitch, tall)
        look.canvas.box(bar, look.theme.of_bin(bin, len(odds)), 2)
        if pitch > 12 or odds[bin] > 0.1:
            look.letter(sign(label)[0], bar.centerx, floor + 11, look.theme.muted, 12)


def _figures(look: Look, row: FRect, figures: tuple[str, ...], *, muted: bool = False) -> None:
    for back, figure in enumerate(reversed(figures)):
        colour = look.theme.muted if muted or back == len(figures) - 1 else look.theme.ink
        look.canvas.text(figure, row.right - back * COLUMN, row.centery, colour, SMALL, at=RIGHT)
