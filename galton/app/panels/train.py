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
from galton.app.panels.sense_offer import draw_offer
from galton.app.panels.text_preview import TextPreview
from galton.app.settings import Settings
from galton.app.token_models import amount_downloaded
from galton.app.training_controller import Run, TrainingController
from galton.app.training_job import Snapshot
from galton.draw.boxes import take
from galton.draw.canvas import RIGHT, SMALL
from galton.draw.theme import mix
from galton.ui.controls import Action, Control
from galton.ui.widgets import Widgets
from galton_model.errors import Mistake

INVITATION = (
    "Drop a file on the window: a diary, a Word file, a PDF, a chat export, in any language. "
    "In a few seconds the board writes like it. Nothing leaves this computer."
)
FROM_NOTHING = "Watch it learn from nothing"
ABOUT_FROM_NOTHING = "Or see noise turn into words, as a new model reads the sample."
ABOUT_DOWNLOAD = "{name} comes from huggingface.co, only this once. Your text is not sent anywhere."
ABOUT_WAITING = "The board changes over as soon as there is something to show."
CORRECTIONS = frozendict({True: "Not a list? Learn it as running text", False: "Is it a list? Learn it line by line"})
EXACT = "Show the exact figures"
MOST_SAMPLES = 5
SAMPLE_ROW = 20
SAMPLES_HEADING = 21
SWITCH_ROW = 26
LOWEST_CURVES = 140
TALLEST_CURVES = 240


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
        if run is None:
            self._draw_invitation(box)
            return
        if run.outcome:
            self._draw_sources(take(box, 32, 14))
        if isinstance(run.outcome, Mistake):
            widgets.words(box, str(run.outcome), widgets.canvas.theme.warning)
        else:
            self._draw_status(box, run)
            self._draw_actions(box, run)
        if run.preview and run.preview.notice:
            curves_need_room = run.saved and self._settings["exact"]
            self._preview.draw(box, run.preview, run.request.reading, with_text=not curves_need_room)
        if run.snapshots and not (isinstance(run.outcome, Mistake) or self._preview.listing):
            self._draw_progress(box, run)

    def _draw_invitation(self, box: FRect) -> None:
        widgets = self._widgets
        widgets.words(box, INVITATION)
        self._draw_sources(take(box, 32, 22))
        widgets.words(box, ABOUT_FROM_NOTHING)
        widgets.button(take(box, 32), FROM_NOTHING, self._training.train_from_nothing)

    def _draw_sources(self, row: FRect) -> None:
        sources: dict[str, Action] = {
            "A file…": self._sources.choose_file,
            "Paste": self._sources.paste,
            "Sample": partial(self._sources.receive, [model_store.SAMPLE]),
        }
        self._widgets.buttons(row, sources)

    def _draw_status(self, box: FRect, run: Run) -> None:
        canvas = self._widgets.canvas
        row = take(box, 20, 4)
        note = "cut short" if run.saved and not run.saved.finished else ""
        taken = canvas.text(note, row.right, row.centery, canvas.theme.muted, at=RIGHT)
        canvas.text(canvas.shorten(_status(run), row.width - taken - 12), row.left, row.centery, canvas.theme.ink)
        share = run.job.share if run.downloading else run.share
        self._widgets.meter(take(box, 5, 10), 1.0 if run.saved and run.saved.finished else share)

    def _draw_actions(self, box: FRect, run: Run) -> None:
        widgets = self._widgets
        if run.saved is None:
            title = "Stop, and keep the best" if run.worth_keeping else "Stop"
            widgets.button(take(box, 32, 12), title, None if run.job.cancelled else self._training.stop, name="stop")
            if run.downloading:
                widgets.words(box, ABOUT_DOWNLOAD.format(name=model_store.name_in(run.request.base)))
            elif not run.worth_keeping:
                widgets.words(box, ABOUT_WAITING)
            return
        draw_offer(widgets, box, self._training, run)
        longer = partial(self._training.train_longer, run.saved, run.request)
        widgets.button(take(box, 32), "Train for longer", longer)
        widgets.button(take(box, 32), FROM_NOTHING, self._training.train_from_nothing)
        card = run.saved.model.card
        is_chat = run.preview and run.preview.speakers
        may_be_misread = card.lines or not (is_chat or card.config.plain)  # a chat or the lesson needs no second guess
        if may_be_misread and not card.base:
            correct = partial(self._training.train_again, run.request, lines=not card.lines)
            self._draw_link(take(box, 22, 0), CORRECTIONS[card.lines], correct)
        take(box, 0, 8)

    def _draw_link(self, row: FRect, text: str, press: Action) -> None:
        widgets = self._widgets
        canvas = widgets.canvas
        width = canvas.measure(text, SMALL)
        widgets.add(Control(text, FRect(row.left - 4, row.top, width + 8, row.height), press))
        ink = canvas.theme.ink if widgets.controls.hovers(text) else canvas.theme.muted
        canvas.text(text, row.left, row.centery, ink, SMALL)
        canvas.rule(row.left, row.centery + 8, width, 1, canvas.theme.faded(ink, 0.5))

    def _draw_progress(self, box: FRect, run: Run) -> None:
        """Draw the samples, and the curves if exact figures are on, as far as there is room above their switch."""
        exact = self._settings["exact"]
        if box.height < SWITCH_ROW:
            return
        above = take(box, box.height - SWITCH_ROW, 0)
        curves_height = 0.0
        if exact and above.height >= LOWEST_CURVES:
            spare = above.height - SAMPLES_HEADING - MOST_SAMPLES * SAMPLE_ROW
            curves_height = max(LOWEST_CURVES, min(TALLEST_CURVES, spare))
        count = min(MOST_SAMPLES, int((above.height - curves_height - SAMPLES_HEADING) / SAMPLE_ROW))
        if count > 0:
            self._draw_samples(take(above, SAMPLES_HEADING + count * SAMPLE_ROW, 0), run.snapshots, count)
        if curves_height and run.card:
            saved_loss = run.saved.model.card.loss if run.saved else None
            area = take(above, curves_height).inflate(0, -12)
            draw_curves(self._widgets.canvas, area, run.points, run.card, saved_loss)
        self._widgets.switch(box, EXACT, exact, partial(self._settings.toggle, "exact"))

    def _draw_samples(self, box: FRect, snapshots: list[Snapshot], count: int) -> None:
        """Draw so many samples, spread evenly over the run up to its latest."""
        canvas = self._widgets.canvas
        theme = canvas.theme
        self._widgets.label(take(box, 18, 3), "What it wrote along the way, with the same luck")
        indices = sorted({round(index) for index in np.linspace(len(snapshots) - 1, 0, count)})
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
        return f"Saving {run.request.name}"
    if run.downloading:
        return f"Downloading: {amount_downloaded(run.request.base, run.job.share)}"
    if run.request.is_tuning:
        return f"Making sense of {run.request.title}" if run.card else "Loading the model…"
    if run.snapshots:
        return f"Learning {run.request.title}"
    return f"Reading {run.request.title}"
