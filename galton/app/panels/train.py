"""Giving the board a text, and watching it learn."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Protocol, override

import numpy as np
from pygame import FRect

from galton import model_store
from galton.app.navigation import Panel
from galton.app.panels.curves import draw_curves
from galton.app.panels.text_preview import TextPreview
from galton.app.settings import Settings
from galton.app.training_controller import Run, TrainingController
from galton.app.training_job import Snapshot
from galton.draw.boxes import take
from galton.draw.canvas import RIGHT, SMALL
from galton.draw.theme import mix
from galton.ui.controls import Action
from galton.ui.widgets import Widgets
from galton_model.errors import Mistake

INVITATION = (
    "Drop a file on the window: a diary, a Word file, a PDF, a chat export, in any language. "
    "In a few seconds the board writes like it. Nothing leaves this computer."
)
STARTS = frozendict({False: "Warm start", True: "Fresh start"})
ABOUT_WARM = "Builds on a model that knows the language, where that helps. The best result."
ABOUT_FRESH = "Starts from nothing, so you can watch noise turn into words."
FEWEST_SAMPLES = 2
MOST_SAMPLES = 5
SAMPLE_ROW = 20
FEWEST_SAMPLES_ROOM, MOST_SAMPLES_ROOM = 70, 136  # the heights that they need, with their heading
LOWEST_CURVES = 150
TALLEST_CURVES = 230


class TextSources(Protocol):
    """The ways to get a text to learn."""

    def choose_file(self) -> None: ...
    def paste(self) -> None: ...
    def receive(self, paths: Sequence[Path]) -> None: ...


class TrainPanel(Panel):
    title = "Train on your text"

    def __init__(
        self, widgets: Widgets, settings: Settings, training: TrainingController, sources: TextSources
    ) -> None:
        self._widgets = widgets
        self._settings = settings
        self._training = training
        self._sources = sources
        self._preview = TextPreview(widgets, training.read_again)
        self._run: Run | None = None

    @override
    def update(self) -> None:
        if self._training.run is not self._run:  # another run has other speakers and columns
            self._run = self._training.run
            self._preview.listing = ""

    @override
    def draw(self, box: FRect) -> None:
        widgets = self._widgets
        run = self._training.run
        if not self._training.busy:
            self._draw_offer(box, brief=run is not None)
        if run is None:
            return
        failed = isinstance(run.outcome, Mistake)
        if failed:
            widgets.words(box, str(run.outcome), widgets.canvas.theme.warning)
        else:
            self._draw_status(box, run)
        if run.preview and run.preview.notice:
            self._preview.draw(box, run.preview, run.request.reading)
        if failed or self._preview.listing or not (run.card and run.snapshots):
            return
        if box.height >= LOWEST_CURVES + FEWEST_SAMPLES_ROOM:
            height = max(LOWEST_CURVES, min(TALLEST_CURVES, box.height - MOST_SAMPLES_ROOM))
            saved_loss = run.saved.model.card.loss if run.saved else None
            draw_curves(widgets.canvas, take(box, height, 8), run.points, run.card, saved_loss)
        self._draw_samples(box, run.snapshots)

    def _draw_offer(self, box: FRect, *, brief: bool) -> None:
        widgets = self._widgets
        training = self._training
        fresh = self._settings["fresh_start"]
        if not brief:
            widgets.words(box, INVITATION)
        sources: dict[str, Action] = {
            "A file…": self._sources.choose_file,
            "Paste": self._sources.paste,
            "Sample": partial(self._sources.receive, [model_store.SAMPLE]),
        }
        widgets.buttons(take(box, 32, 6 if brief else 22), sources)
        widgets.choice(take(box, 32), STARTS, fresh, lambda chosen: self._settings.remember(fresh_start=chosen))
        if not brief:
            widgets.words(box, ABOUT_FRESH if fresh else ABOUT_WARM)
        switch = partial(setattr, training, "lines", not training.lines)
        widgets.switch(take(box, 26, 12), "A list, with one item per line", training.lines, switch)

    def _draw_status(self, box: FRect, run: Run) -> None:
        widgets = self._widgets
        canvas = widgets.canvas
        saved = run.saved
        row = take(box, 20, 4)
        progress = "cut short" if saved and not saved.finished else f"{run.share:.0%}"
        taken = canvas.text(progress, row.right, row.centery, canvas.theme.muted, at=RIGHT)
        canvas.text(canvas.shorten(_status(run), row.width - taken - 12), row.left, row.centery, canvas.theme.ink)
        widgets.meter(take(box, 5, 10), run.share)
        if saved:
            longer = partial(self._training.train_longer, saved, run.request)
            again = partial(self._training.train_again, run)
            widgets.buttons(take(box, 32, 12), {"Train for longer": longer, "Start again": again})
        else:
            widgets.button(take(box, 32, 12), "Stop, and keep the best", None if run.job.cancelled else run.stop)

    def _draw_samples(self, box: FRect, snapshots: list[Snapshot]) -> None:
        """Draw as many samples as fit, spread evenly over the run."""
        canvas = self._widgets.canvas
        theme = canvas.theme
        self._widgets.label(take(box, 18, 3), "What it wrote along the way, with the same luck")
        count = max(FEWEST_SAMPLES, min(MOST_SAMPLES, int(box.height / SAMPLE_ROW)))
        indices = sorted({round(index) for index in np.linspace(0, len(snapshots) - 1, count)})
        for number, index in enumerate(indices, 1):
            snapshot = snapshots[index]
            row = take(box, SAMPLE_ROW, 0)
            canvas.text(f"{snapshot.share:.0%}", row.left + 30, row.centery, theme.muted, 11, at=RIGHT)
            words = canvas.shorten(snapshot.sample, row.width - 38, SMALL, "mono")
            ink = mix(theme.muted, theme.ink, number / len(indices))
            canvas.text(words, row.left + 38, row.centery, ink, SMALL, "mono")


def _status(run: Run) -> str:
    if run.saved:
        return f"Saved as {run.saved.model.name}"
    if run.job.cancelled:
        return f"Saving {run.request.title}"
    if run.snapshots:
        return f"Learning {run.request.title}"
    return f"Reading {run.request.title}"
