"""Giving the board a text, and watching it learn."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
from pygame import FRect

from galton import shelf
from galton.app import clipboard
from galton.app.boxes import take
from galton.app.desk import Desk
from galton.app.panels.chooser import Chooser
from galton.app.panels.curves import draw_curves
from galton.app.panels.reopen import ReopenPanel
from galton.app.trainer import Glimpse, Saved, Trainer
from galton.app.widgets import Widgets
from galton.draw.canvas import RIGHT, SMALL
from galton.draw.theme import mix
from galton.export.artwork import SUFFIXES
from galton_model.card import SUFFIX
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
    desk.tutor.train(title, text)


def paste(desk: Desk) -> None:
    if not (text := clipboard.read()):
        raise Mistake("There is no text on the clipboard. Copy some, and paste again.")
    learn(desk, "pasted", text)


def choose_file(desk: Desk) -> None:
    desk.show(Chooser(desk, "Choose a text", lambda path: receive(desk, [path])))


class TrainPanel:
    title = "Train on your text"

    def draw(self, desk: Desk, box: FRect) -> None:
        widgets, trainer = desk.widgets, desk.tutor.trainer
        if not desk.tutor.busy:
            self._draw_offer(desk, box, brief=trainer is not None)
        if trainer is None:
            return
        if isinstance(trainer.outcome, Mistake):
            widgets.words(box, str(trainer.outcome), widgets.canvas.theme.warning)
            return
        self._draw_status(desk, box, trainer)
        if trainer.card and trainer.glimpses:
            draw_curves(widgets.canvas, take(box, min(230, box.height - 136), 8), trainer.points, trainer.card)
            _draw_samples(widgets, box, trainer.glimpses)

    def _draw_offer(self, desk: Desk, box: FRect, *, brief: bool) -> None:
        tutor, widgets, settings = desk.tutor, desk.widgets, desk.toy.settings
        fresh = settings["fresh_start"]
        if not brief:
            widgets.words(box, INVITATION)
        sources = {
            "A file…": partial(choose_file, desk),
            "Paste": partial(paste, desk),
            "Sample": partial(receive, desk, [shelf.SAMPLE]),
        }
        widgets.buttons(take(box, 32, 6 if brief else 22), sources)
        widgets.choice(take(box, 32), STARTS, fresh, lambda fresh: settings.remember(fresh_start=fresh))
        if not brief:
            widgets.words(box, ABOUT_STARTS[fresh])
        switch = partial(setattr, tutor, "lines", not tutor.lines)
        widgets.switch(take(box, 26, 12), "A list, with one item per line", tutor.lines, switch)

    def _draw_status(self, desk: Desk, box: FRect, trainer: Trainer) -> None:
        tutor, widgets, canvas, assignment = desk.tutor, desk.widgets, desk.widgets.canvas, trainer.assignment
        saved = trainer.outcome if isinstance(trainer.outcome, Saved) else None
        doing = "Saving" if trainer.stopping else "Learning" if trainer.glimpses else "Reading"
        row = take(box, 20, 4)
        status = f"Saved as {saved.path.stem}" if saved else f"{doing} {assignment.title}"
        done = "cut short" if saved and not saved.finished else f"{trainer.share:.0%}"
        taken = canvas.text(done, row.right, row.centery, canvas.theme.muted, at=RIGHT)
        canvas.text(canvas.shorten(status, row.width - taken - 12), row.left, row.centery, canvas.theme.ink)
        widgets.meter(take(box, 5, 10), trainer.share)
        if saved:
            longer = partial(tutor.train_longer, saved, assignment)
            preset = "lesson" if trainer.card and trainer.card.config.plain else None
            again = partial(tutor.train, assignment.title, assignment.text, preset)
            widgets.buttons(take(box, 32, 12), {"Train for longer": longer, "Start again": again})
        else:
            widgets.button(take(box, 32, 12), "Stop, and keep the best", None if trainer.stopping else trainer.stop)


def _draw_samples(widgets: Widgets, box: FRect, glimpses: list[Glimpse]) -> None:
    canvas, theme = widgets.canvas, widgets.canvas.theme
    widgets.label(take(box, 18, 3), "What the same coins wrote along the way")
    picks = np.unique(np.linspace(0, len(glimpses) - 1, SAMPLES).round().astype(int)).tolist()
    for number, pick in enumerate(picks, 1):
        row, glimpse = take(box, 20, 0), glimpses[pick]
        canvas.text(f"{glimpse.share:.0%}", row.left + 30, row.centery, theme.muted, 11, at=RIGHT)
        words = canvas.shorten(glimpse.sample, row.width - 38, SMALL, "mono")
        canvas.text(words, row.left + 38, row.centery, mix(theme.muted, theme.ink, number / len(picks)), SMALL, "mono")
