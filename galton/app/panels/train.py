"""Giving the board a text, and watching it learn."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
from pygame import FRect

from galton import model_store
from galton.app.panels.chooser import Chooser
from galton.app.panels.curves import draw_curves
from galton.app.panels.reopen import ReopenPanel
from galton.app.panels.text_preview import TextPreview
from galton.app.training_controller import Run
from galton.app.training_job import Saved, Snapshot
from galton.app.ui_state import Panel, UiState
from galton.draw.boxes import take
from galton.draw.canvas import RIGHT, SMALL
from galton.draw.theme import mix
from galton.export.poster.artwork import is_poster
from galton.ui import clipboard
from galton.ui.widgets import Widgets
from galton_model.card import SUFFIX
from galton_model.errors import Mistake

INVITATION = (
    "Drop a file on the window: a diary, a Word file, a PDF, a chat export, in any language. "
    "In a few seconds the board writes like it. Nothing leaves this computer."
)
STARTS = {False: "Warm start", True: "Fresh start"}
ABOUT_STARTS = {
    False: "Builds on a model that knows the language, where that helps. The best result.",
    True: "Starts from nothing, so you can watch noise turn into words.",
}
SAMPLES = 5
LOWEST_CURVES = 150


def receive(ui: UiState, paths: Sequence[Path]) -> None:
    """Files that were dropped or chosen: a poster is reopened, a model is played, and anything else is learned."""
    if is_poster(paths[0]):
        ReopenPanel(paths[0]).go_on(ui)
    elif isinstance(ui.panel, ReopenPanel):
        ui.panel.take(ui, paths[0])
    elif paths[0].suffix == SUFFIX or model_store.is_token_model(paths[0]):
        ui.state.open(paths[0])
    else:
        learn(ui, paths[0].absolute().stem, tuple(paths))


def learn(ui: UiState, title: str, text: str | tuple[Path, ...]) -> None:
    ui.show(TrainPanel())
    ui.training.train(title, text)


def paste(ui: UiState) -> None:
    if not (text := clipboard.read()):
        raise Mistake("There is no text on the clipboard. Copy some, and paste again.")
    learn(ui, "pasted", text)


def choose_file(ui: UiState) -> None:
    ui.show(Chooser(ui, "Choose a text", lambda path: receive(ui, [path])))


class TrainPanel(Panel):
    title = "Train on your text"

    def __init__(self) -> None:
        self.preview = TextPreview()
        self._run: Run | None = None

    def update(self, ui: UiState) -> None:
        if ui.training.run is not self._run:  # another run has other speakers and columns
            self._run, self.preview.listing = ui.training.run, ""

    def draw(self, ui: UiState, box: FRect) -> None:
        widgets, run = ui.widgets, ui.training.run
        if not ui.training.busy:
            self._draw_offer(ui, box, brief=run is not None)
        if run is None:
            return
        if failed := isinstance(run.outcome, Mistake):
            widgets.words(box, str(run.outcome), widgets.canvas.theme.warning)
        else:
            self._draw_status(ui, box, run)
        if run.preview and run.preview.notice:
            self.preview.draw(ui, box, run, run.preview)
        if run.card and run.snapshots and not (failed or self.preview.listing):
            if box.height >= LOWEST_CURVES + 70:  # with room for two samples
                height = max(LOWEST_CURVES, min(230, box.height - 136))
                saved_loss = run.outcome.model.card.loss if isinstance(run.outcome, Saved) else None
                draw_curves(widgets.canvas, take(box, height, 8), run.points, run.card, saved_loss)
            _draw_samples(widgets, box, run.snapshots)

    def _draw_offer(self, ui: UiState, box: FRect, *, brief: bool) -> None:
        training, widgets, settings = ui.training, ui.widgets, ui.state.settings
        fresh = settings["fresh_start"]
        if not brief:
            widgets.words(box, INVITATION)
        sources = {
            "A file…": partial(choose_file, ui),
            "Paste": partial(paste, ui),
            "Sample": partial(receive, ui, [model_store.SAMPLE]),
        }
        widgets.buttons(take(box, 32, 6 if brief else 22), sources)
        widgets.choice(take(box, 32), STARTS, fresh, lambda fresh: settings.remember(fresh_start=fresh))
        if not brief:
            widgets.words(box, ABOUT_STARTS[fresh])
        switch = partial(setattr, training, "lines", not training.lines)
        widgets.switch(take(box, 26, 12), "A list, with one item per line", training.lines, switch)

    def _draw_status(self, ui: UiState, box: FRect, run: Run) -> None:
        training, widgets, canvas, request = ui.training, ui.widgets, ui.widgets.canvas, run.request
        saved = run.outcome if isinstance(run.outcome, Saved) else None
        doing = "Saving" if run.job.cancelled else "Learning" if run.snapshots else "Reading"
        row = take(box, 20, 4)
        status = f"Saved as {saved.model.name}" if saved else f"{doing} {request.title}"
        done = "cut short" if saved and not saved.finished else f"{run.share:.0%}"
        taken = canvas.text(done, row.right, row.centery, canvas.theme.muted, at=RIGHT)
        canvas.text(canvas.shorten(status, row.width - taken - 12), row.left, row.centery, canvas.theme.ink)
        widgets.meter(take(box, 5, 10), run.share)
        if saved:
            longer = partial(training.train_longer, saved, request)
            preset = "lesson" if run.card and run.card.config.plain else None
            again = partial(training.train, request.title, request.text, preset, request.reading)
            widgets.buttons(take(box, 32, 12), {"Train for longer": longer, "Start again": again})
        else:
            widgets.button(take(box, 32, 12), "Stop, and keep the best", None if run.job.cancelled else run.stop)


def _draw_samples(widgets: Widgets, box: FRect, snapshots: list[Snapshot]) -> None:
    canvas, theme = widgets.canvas, widgets.canvas.theme
    widgets.label(take(box, 18, 3), "What it wrote along the way, with the same luck")
    fit = max(2, min(SAMPLES, int(box.height / 20)))
    selection = np.unique(np.linspace(0, len(snapshots) - 1, fit).round().astype(int)).tolist()
    for number, pick in enumerate(selection, 1):
        row, snapshot = take(box, 20, 0), snapshots[pick]
        canvas.text(f"{snapshot.share:.0%}", row.left + 30, row.centery, theme.muted, 11, at=RIGHT)
        words = canvas.shorten(snapshot.sample, row.width - 38, SMALL, "mono")
        canvas.text(
            words, row.left + 38, row.centery, mix(theme.muted, theme.ink, number / len(selection)), SMALL, "mono"
        )
