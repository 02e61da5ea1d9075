"""From the last vector to logits, chances, bins and pegs."""

from pygame import FRect

from galton.app.inside.look import Look
from galton.app.widgets import take
from galton.board.pegs import solve
from galton.draw.canvas import RIGHT, SMALL
from galton.draw.corner import percent
from galton.draw.fonts import sign
from galton.writing.sampling import COLDEST, temper

COLUMN = 60.0


def draw(look: Look, box: FRect) -> None:
    insight, options, bins, canvas, theme = look.insight, look.writer.options, look.writer.bins, look.canvas, look.theme
    chances = temper(insight.belief, options.temperature, options.top_k, options.top_p)
    odds, channel = bins.gather(chances), look.picks.channel % len(insight.last)
    cut = "*" * (options.top_k > 0 or options.top_p < 1)
    headings = f"[{channel}]", "+ bias", "logit", f"÷ {options.temperature:.2f}", "softmax" + cut, "its bin"
    strips = box.width - COLUMN * len(headings) - 26

    top = FRect(box.left + 26, take(box, 46, 6).top, strips, 46)
    look.strip(top, "The last vector", insight.last, "last", 20)
    row = take(box, 20, 2)
    canvas.text(
        canvas.shorten("times each character's row", strips, SMALL), row.left + 26, row.centery, theme.muted, SMALL
    )
    _figures(look, row, headings, muted=True)
    height = min(34.0, (box.height - 130) / len(insight.likeliest))
    for number, weights, bias, logit in zip(
        insight.likeliest, insight.output_rows, insight.biases.tolist(), insight.logits.tolist(), strict=True
    ):
        row = take(box, height, 0)
        look.letter(look.name(number), row.left + 7, row.centery, theme.ink, 17)
        look.vector(
            FRect(row.left + 26, row.top + 5, strips, height - 10),
            weights,
            limit=2.2 * float(insight.output_rows.std()),
        )
        cooled = f"{logit / options.temperature:+.2f}" if options.temperature >= COLDEST else "greedy"
        _figures(
            look,
            row,
            (
                f"{weights[channel]:+.2f}",
                f"{bias:+.2f}",
                f"{logit:+.2f}",
                cooled,
                percent(chances[number]),
                percent(odds[bins.of[number]]),
            ),
        )

    look.note(box, "* and cut by top-k or top-p" if cut else "")
    look.note(
        box,
        f"The bins set the pegs. The top one sends {percent(solve(odds).right[0])} of the balls to the right.",
        strong=True,
    )
    pitch, floor = box.width / len(bins), box.bottom - 20
    for bin, label in enumerate(bins.labels):
        tall = max(1.0, (box.height - 26) * odds[bin] / odds.max())
        canvas.box(
            FRect(box.left + (bin + 0.15) * pitch, floor - tall, 0.7 * pitch, tall), theme.of_bin(bin, len(bins)), 2
        )
        if pitch > 12 or odds[bin] > 0.1:
            look.letter(sign(label)[0], box.left + (bin + 0.5) * pitch, floor + 11, theme.muted, 12)


def _figures(look: Look, row: FRect, figures: tuple[str, ...], *, muted: bool = False) -> None:
    for back, figure in enumerate(reversed(figures)):
        colour = look.theme.muted if muted or back == len(figures) - 1 else look.theme.ink
        look.canvas.text(figure, row.right - back * COLUMN, row.centery, colour, SMALL, at=RIGHT)
