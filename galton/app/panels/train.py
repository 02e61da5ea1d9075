"""Giving the board a text, and watching it learn."""

import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
from pygame import FRect

from galton import shelf
from galton.app.desk import Desk
from galton.app.entry import clipboard
from galton.app.panels.chooser import Chooser
from galton.app.panels.reopen import ReopenPanel
from galton.app.trainer import Glimpse, Saved, Trainer
from galton.app.widgets import Widgets, take
from galton.draw.canvas import RIGHT, SMALL, Canvas
from galton.draw.theme import mix
from galton.export.artwork import SUFFIXES
from galton_model.card import SUFFIX, Card
from galton_model.mistakes import Mistake

INVITATION = (
    "Drop a text file on the window: a diary, a poem, a novel, in any language. "
    "In a few seconds the board writes like it. Nothing leaves this computer."
)
STARTS = {False: "Warm start", True: "Fresh start"}
ABOUT_STARTS = {
    False: "Builds on a model that knows English, where that helps. The best result.",
    True: "Starts from nothing, so you can watch noise turn into words.",
}
SAMPLES = 5


def receive(desk: Desk, paths: Sequence[Path]) -> None:
    """Files that were dropped or chosen: a poster is reopened, a model is played, and anything else is learned."""
    if paths[0].suffix.lower() in SUFFIXES:
        ReopenPanel(paths[0]).go_on(desk)
    elif isinstance(desk.panel, ReopenPanel):
        desk.panel.take(desk, paths[0])
    elif paths[0].suffix == SUFFIX:
        desk.toy.open(paths[0])
    else:
        learn(desk, paths[0].absolute().stem, tuple(paths))


def learn(desk: Desk, title: str, text: str | tuple[Path, ...]) -> None:
    desk.show(TrainPanel())
    desk.toy.train(title, text)


def paste(desk: Desk) -> None:
    if not (text := clipboard()):
        raise Mistake("There is no text on the clipboard. Copy some, and paste again.")
    learn(desk, "pasted", text)


def choose_file(desk: Desk) -> None:
    desk.show(Chooser(desk, "Choose a text", lambda path: receive(desk, [path])))


class TrainPanel:
    title = "Train on your text"

    def __init__(self) -> None:
        self.levels: tuple[Trainer | None, dict[str, float]] = None, {}

    def draw(self, desk: Desk, box: FRect) -> None:
        toy, widgets, trainer = desk.toy, desk.widgets, desk.toy.trainer
        if not toy.training:
            self._draw_offer(desk, box, brief=trainer is not None)
        if trainer is None:
            return
        if isinstance(trainer.outcome, Mistake):
            widgets.words(box, str(trainer.outcome), widgets.canvas.theme.warning)
            return
        self._draw_status(desk, box, trainer)
        if trainer.glimpses:
            if self.levels[0] is not trainer:
                self.levels = trainer, _levels(trainer.glimpses[0].card)
            _draw_curves(widgets.canvas, take(box, min(230, box.height - 136), 8), trainer, self.levels[1])
            _draw_samples(widgets, box, trainer.glimpses)

    def _draw_offer(self, desk: Desk, box: FRect, *, brief: bool) -> None:
        toy, widgets, fresh = desk.toy, desk.widgets, desk.toy.settings["fresh_start"]
        if not brief:
            widgets.words(box, INVITATION)
        sources = {
            "A file…": partial(choose_file, desk),
            "Paste": partial(paste, desk),
            "Sample": partial(receive, desk, [shelf.SAMPLE]),
        }
        widgets.buttons(take(box, 32, 6 if brief else 22), sources)
        widgets.choice(take(box, 32), STARTS, fresh, lambda fresh: toy.settings.remember(fresh_start=fresh))
        if not brief:
            widgets.words(box, ABOUT_STARTS[fresh])
        widgets.switch(
            take(box, 26, 12), "A list, with one item per line", toy.lines, lambda: setattr(toy, "lines", not toy.lines)
        )

    def _draw_status(self, desk: Desk, box: FRect, trainer: Trainer) -> None:
        toy, widgets, canvas, job = desk.toy, desk.widgets, desk.widgets.canvas, trainer.job
        saved = trainer.outcome if isinstance(trainer.outcome, Saved) else None
        doing = "Saving" if trainer.stopping else "Learning" if trainer.glimpses else "Reading"
        row = take(box, 20, 4)
        status = f"Saved as {saved.path.stem}" if saved else f"{doing} {job.title}"
        canvas.text(canvas.shorten(status, row.width - 50), row.left, row.centery, canvas.theme.ink)
        canvas.text(f"{trainer.share:.0%}", row.right, row.centery, canvas.theme.muted, at=RIGHT)
        bar = take(box, 5, 10)
        canvas.box(bar, canvas.theme.line, 2.5)
        canvas.box(FRect(bar.topleft, (bar.width * trainer.share, bar.height)), canvas.theme.focus, 2.5)
        if saved:
            longer = partial(toy.train_longer, saved.path, job) if saved.path.exists() else None
            again = partial(toy.train, job.title, job.text, "lesson" if saved.card.config.plain else None)
            widgets.buttons(take(box, 32, 12), {"Train for longer": longer, "Start again": again})
        else:
            widgets.button(take(box, 32, 12), "Stop, and keep the best", None if trainer.stopping else trainer.stop)


def _levels(card: Card) -> dict[str, float]:
    """What counting alone achieves on the held-out text."""
    if not card.held_out.letters.any():
        return {}
    return {"letters": card.held_out.loss(card.counts.anywhere), "pairs": card.held_out.pair_loss(card.counts)}


def _draw_curves(canvas: Canvas, box: FRect, trainer: Trainer, levels: dict[str, float]) -> None:
    theme = canvas.theme
    curves = {
        "training": (theme.of_bin(1, 8), [(point.share, point.loss) for point in trainer.points if point.loss]),
        "held out": (theme.surprise, [(point.share, point.held_out) for point in trainer.points if point.held_out]),
    }
    canvas.text("Surprise, in bits a character", box.left, take(box, 18, 4).centery, theme.muted, SMALL)
    plot = take(box, box.height - 24, 6)
    canvas.box(plot, theme.background, 8)
    plot = plot.inflate(-20, -22)
    losses = [*levels.values(), *(loss for _, points in curves.values() for _, loss in points)] or [1.0]
    least, most = min(losses) - 0.05, max(losses) + 0.15

    def height(loss: float) -> float:
        return plot.bottom - plot.height * (loss - least) / (most - least)

    for loss in levels.values():
        for x in np.arange(plot.left, plot.right - 3, 7).tolist():
            canvas.rule(x, height(loss), 3, 1, theme.faded(theme.muted, 0.6))
    left = box.left
    for name, (colour, points) in curves.items():
        if points:
            x, y = np.array([(plot.left + share * plot.width, height(loss)) for share, loss in points]).T
            canvas.curve(x, y, colour, 1.6)
            canvas.disc(x[-1], y[-1], 3, colour)
            left += 18 + canvas.text(f"● {name} {points[-1][1] / math.log(2):.2f}", left, box.centery, colour, SMALL)
    for (name, loss), side in zip(levels.items(), (-9, 9), strict=False):
        label = f"{name} {loss / math.log(2):.2f}"
        ground = FRect(0, 0, canvas.measure(label, 11) + 8, 14).move_to(midright=(plot.right + 4, height(loss) + side))
        canvas.box(ground, theme.background, 3)
        canvas.text(label, plot.right, ground.centery, theme.muted, 11, at=RIGHT)


def _draw_samples(widgets: Widgets, box: FRect, glimpses: list[Glimpse]) -> None:
    canvas, theme = widgets.canvas, widgets.canvas.theme
    widgets.label(take(box, 18, 3), "What the same coins wrote along the way")
    picks = np.unique(np.linspace(0, len(glimpses) - 1, SAMPLES).round().astype(int)).tolist()
    for number, pick in enumerate(picks, 1):
        row, glimpse = take(box, 20, 0), glimpses[pick]
        canvas.text(f"{glimpse.share:.0%}", row.left + 30, row.centery, theme.muted, 11, at=RIGHT)
        words = canvas.shorten(glimpse.sample, row.width - 38, SMALL, "mono")
        canvas.text(words, row.left + 38, row.centery, mix(theme.muted, theme.ink, number / len(picks)), SMALL, "mono")
