"""The model's insides, in the page's column, under the sentence that they are working on."""

import math
from concurrent.futures import Future
from functools import partial
from typing import override

import numpy as np
from pygame import FRect

from galton.app.navigation import Navigation, Panel
from galton.app.state import AppState
from galton.app.training_controller import TrainingController
from galton.board.pegs import Floats
from galton.draw.boxes import take, take_left
from galton.draw.layout import Layout
from galton.draw.views import VIEWS, inspection_for
from galton.draw.views.overview import SOFTMAX_REACHED
from galton.draw.views.painter import Selection, ViewPainter
from galton.draw.views.training import NO_BATCH
from galton.export.jobs import take_training_step
from galton.jobs.queue import Job, JobQueue
from galton.ui.widgets import Widgets
from galton.writing.drop import Place
from galton_model.activations import Activations, TrainingStep, inspect
from galton_model.errors import Mistake

PASSING_SECONDS = 1.6  # that a character takes through the overview
WIDEST = 860
LEFT_TO_BOARD = 410
CURVE_POINTS = 40


class InsidePanel(Panel):
    side = "left"
    page_height = 78.0

    def __init__(self, widgets: Widgets, state: AppState, navigation: Navigation, training: TrainingController) -> None:
        self._widgets = widgets
        self._state = state
        self._navigation = navigation
        self._training = training
        self.selection = Selection()
        self._steps = JobQueue(keep_alive=True)  # a training step needs torch, which only another process imports
        self._arrived = 0.0  # the scene's time, when the moment on show was inspected
        self._reset(None)

    @property
    def view(self) -> str:
        return self.selection.view

    @override
    def width(self, room: float) -> float:
        return min(WIDEST, room - LEFT_TO_BOARD)

    @override
    def update(self) -> None:
        """Inspect the moment that the board shows, one request at a time."""
        state = self._state
        scene = state.scene
        try:
            state.active.model.checkpoint()
        except Mistake:
            self._navigation.close_panel()
            raise
        state.slow = not self._training.busy
        board = state.active.id, state.active.card.config, scene.bins
        if board != self._board:
            self._reset(board)
        self.busy = False
        if state.player.mode != "gpt":
            return
        waiting = scene.page.waiting if scene.resting else None
        if drop := waiting or scene.focus:
            self._update_activations(drop.place)
            if self.view == "training":
                self._update_step(drop.place)
        passing = self.view == "overview" and self._pass_through()
        stepping = self.view == "training" and self._stepping is not None
        self.busy = passing or stepping or self._inspecting is not None

    @override
    def close(self) -> None:
        self._steps.abort()
        self._board: object = None

    @override
    def draw(self, box: FRect) -> None:
        state = self._state
        widgets = self._widgets
        canvas = widgets.canvas
        canvas.rule(box.left, box.top - 8, box.width, 1, canvas.theme.line)
        take(box, 6, 0)
        if not state.sessions.touring:  # the tour's card says what there is to see
            self._draw_tabs(take(box, 30, 10))
            about_height = 20 if self.view in ("overview", "attention") else 38
            widgets.words(take(box, about_height, 8), VIEWS[self.view].about)
        if state.player.mode != "gpt":
            widgets.words(box, "The pegs are being set without the GPT, so there is nothing inside to see.")
            widgets.button(FRect(box.topleft, (190, 32)), "Let the GPT set them", partial(state.set_mode, "gpt"))
        elif self.activations:
            player = state.player
            painter = ViewPainter(
                widgets, player.writer, self.activations, self.step, self.selection, self._stop_here, player.toggle_head
            )
            with canvas.clipped(box.inflate(24, 16)):
                VIEWS[self.view].draw(painter, box)

    @override
    def draw_over(self, column: FRect | None, board: Layout) -> None:
        """In the overview, draw the way from the softmax to the top peg."""
        if not (self.view == "overview" and self.activations and column and self._state.player.mode == "gpt"):
            return
        canvas = self._widgets.canvas
        left = column.right - 12
        bottom = column.centery + 60
        right = board.apex[0] - 14
        top = board.apex[1] - 5
        x, y = _bezier([(left, bottom), (left + 70, bottom), (left + 10, top), (left + 40, top), (right, top)]).T
        share = (self.selection.phase - SOFTMAX_REACHED) / (1 - SOFTMAX_REACHED)
        canvas.curve(x, y, canvas.theme.muted if share > 0 else canvas.theme.line, 1.5)
        if 0 < share < 1:
            reached = int(CURVE_POINTS * share)
            canvas.disc(x[reached], y[reached], 5, canvas.theme.ball, halo=0.7)

    def _draw_tabs(self, row: FRect) -> None:
        widgets = self._widgets
        widths = {view: widgets.canvas.measure(view.title()) for view in VIEWS}
        padding = (row.width + 4 - sum(widths.values())) / len(widths) - 4
        for view, width in widths.items():
            choose = partial(setattr, self.selection, "view", view)
            widgets.button(take_left(row, width + padding, 4), view.title(), choose, on=view == self.view, name=view)

    def _pass_through(self) -> bool:
        """Have each ball wait until its character has come all the way. Say whether one is on its way."""
        player = self._state.player
        scene = player.scene
        if self._state.settings["calm"] or self._training.busy:
            self.selection.phase = 1.0
            return not player.stopped
        self.selection.phase = min(1.0, (scene.time - self._arrived) / PASSING_SECONDS)
        arrived = self.selection.phase == 1
        if not (player.stopped or player.just_edited):
            player.hold()
            if arrived and scene.resting and player.upcoming and not self._inspecting:
                scene.drop_one()
        return not player.stopped or not (arrived or scene.frozen)

    def _stop_here(self) -> None:
        """Stop at the moment that is on show."""
        player = self._state.player
        page = player.page
        index = page.written
        if not player.scene.resting:
            drops = page.drops[: page.launched + 1]
            index = next((number for number, drop in enumerate(drops) if drop is player.scene.focus), index)
        player.seek(index)

    def _reset(self, board: object) -> None:
        self._board = board  # everything here belongs to one board
        self.selection = Selection(self.view, arithmetic=self.selection.arithmetic)
        self.activations: Activations | None = None
        self.step: TrainingStep | str = "Taking a step…"
        self._inspecting: Future[Activations] | None = None
        self._stepping: Job[TrainingStep] | None = None
        self._inspected: object = None  # what the latest request was for
        self._stepped: object = None

    def _update_activations(self, place: Place) -> None:
        state = self._state
        if self._inspecting and self._inspecting.done():
            finished = self._inspecting
            self._inspecting = None
            self._show(finished.result())
        model = state.active.model.checkpoint()
        inspection = inspection_for(self.view, state.player.writer, place, self.selection)
        if not self._inspecting and self._inspected != (model, inspection):
            self._inspected = model, inspection
            self._inspecting = state.sessions.background.submit(inspect, model, inspection)

    def _show(self, activations: Activations) -> None:
        if self.activations is None or self.activations.text != activations.text:
            self._arrived = self._state.scene.time
        self.activations = activations
        if activations.inspection.head is None:  # once found, it stays on show as the text changes
            self.selection.head = self.selection.head or activations.head.place

    def _update_step(self, place: Place) -> None:
        if self._stepping and self._stepping.done:
            outcome = self._stepping.outcome()
            self._stepping = None
            self.step = str(outcome) if isinstance(outcome, Mistake) else outcome
        model = self._state.active.model
        # With no batch yet, each new place is tried, since the board's own text may have grown long enough for one.
        wanted = model, self.selection.batch, (place if self.step == NO_BATCH else None)
        if self._stepping or self._stepped == wanted:
            return
        self._stepped = wanted
        if rows := self._batch(place):
            self._stepping = self._steps.submit("The training step", partial(take_training_step, model, rows))
        else:
            self.step = NO_BATCH

    def _batch(self, place: Place) -> tuple[str, ...]:
        """The rows to take a step on. For a model in training, the first are those of its latest batch."""
        run = self._training.run
        number = self.selection.batch
        in_training = self._state.active.path is None
        if number == 0 and in_training and run and run.snapshots and run.snapshots[-1].batch:
            return run.snapshots[-1].batch
        return self._state.player.writer.example_batch(place, number)


def _bezier(corners: list[tuple[float, float]]) -> Floats:
    """Points along a Bézier curve, one to a row."""
    degree = len(corners) - 1
    t = np.linspace(0, 1, CURVE_POINTS)[:, None]
    weights = np.hstack([math.comb(degree, k) * t**k * (1 - t) ** (degree - k) for k in range(degree + 1)])
    return weights @ np.array(corners)
