"""The model's insides, in the page's column, under the sentence that they are working on."""

import math
from concurrent.futures import Future
from functools import partial

import numpy as np
from pygame import FRect

from galton.app.ui_state import Panel, UiState
from galton.draw.boxes import take, take_left
from galton.draw.layout import Layout
from galton.draw.views import VIEWS, inspection_for
from galton.draw.views.overview import SOFTMAX_REACHED
from galton.draw.views.painter import Selection, ViewPainter
from galton.draw.views.training import NO_BATCH
from galton.export.jobs import take_training_step
from galton.jobs.queue import Job, JobQueue
from galton.writing.drop import Place
from galton_model.activations import Activations, TrainingStep, inspect
from galton_model.errors import Mistake

PASSING_SECONDS = 1.6  # that a character takes through the overview


class InsidePanel(Panel):
    side, page_height = "left", 78.0

    def __init__(self, view: str = "overview", *, arithmetic: bool = False) -> None:
        self.selection = Selection(view, arithmetic=arithmetic)
        self._steps = JobQueue(keep_alive=True)  # a training step needs torch, which only another process imports
        self._board: object = None
        self._arrived = 0.0  # the scene's time, when the moment on show was inspected
        self._reset(None)

    @property
    def view(self) -> str:
        return self.selection.view

    def width(self, room: float) -> float:
        return min(860, room - 410)

    def update(self, ui: UiState) -> None:
        """Inspect the moment that the board shows, one request at a time."""
        state, scene = ui.state, ui.state.scene
        try:
            state.active.model.checkpoint()
        except Mistake:
            ui.show(None)
            raise
        state.slow = not ui.training.busy
        if self._board != (board := (state.active.id, state.active.card.config, scene.bins)):
            self._reset(board)
        waiting = scene.page.waiting if scene.resting else None
        if state.player.mode == "gpt" and (drop := waiting or scene.focus):
            self._update_activations(ui, drop.place)
            if self.view == "training":
                self._update_step(ui, drop.place)
        passing = state.player.mode == "gpt" and self.view == "overview" and self._pass_through(ui)
        working = self._inspecting or (self._stepping and self.view == "training")
        self.busy = state.player.mode == "gpt" and bool(working or passing)

    def close(self) -> None:
        self._steps.abort()
        self._board = None

    def draw(self, ui: UiState, box: FRect) -> None:
        state, widgets, canvas = ui.state, ui.widgets, ui.widgets.canvas
        canvas.rule(box.left, box.top - 8, box.width, 1, canvas.theme.line)
        take(box, 6, 0)
        if ui.tour is None:  # the tour's card says what there is to see
            self._draw_tabs(ui, take(box, 30, 10))
            widgets.words(take(box, 20 if self.view in ("overview", "attention") else 38, 8), VIEWS[self.view].about)
        if state.player.mode != "gpt":
            widgets.words(box, "The pegs are being set without the GPT, so there is nothing inside to see.")
            widgets.button(FRect(box.topleft, (190, 32)), "Let the GPT set them", partial(state.set_mode, "gpt"))
        elif self.activations:
            actions = partial(self._hold, ui), partial(switch_head, ui)
            painter = ViewPainter(widgets, state.player.writer, self.activations, self.step, self.selection, *actions)
            with canvas.clipped(box.inflate(24, 16)):
                VIEWS[self.view].draw(painter, box)

    def draw_over(self, ui: UiState, board: Layout) -> None:
        """In the overview, the softmax leads on to the top peg."""
        if self.view == "overview" and self.activations and ui.column and ui.state.player.mode == "gpt":
            canvas, way = ui.widgets.canvas, np.linspace(0, 1, 40)[:, None]
            start, end = np.array([ui.column.right - 12, ui.column.centery + 60]), np.array(board.apex) - (14, 5)
            corners = start, (start[0] + 70, start[1]), (start[0] + 10, end[1]), (start[0] + 40, end[1]), end
            x, y = (
                np.hstack([math.comb(4, k) * way**k * (1 - way) ** (4 - k) for k in range(5)]) @ np.array(corners)
            ).T
            share = (self.selection.phase - SOFTMAX_REACHED) / (1 - SOFTMAX_REACHED)
            canvas.curve(x, y, canvas.theme.muted if share > 0 else canvas.theme.line, 1.5)
            if 0 < share < 1:
                canvas.disc(x[int(40 * share)], y[int(40 * share)], 5, canvas.theme.ball, halo=0.7)

    def _draw_tabs(self, ui: UiState, row: FRect) -> None:
        widths = {view: ui.widgets.canvas.measure(view.title()) for view in VIEWS}
        padding = (row.width + 4 - sum(widths.values())) / len(widths) - 4
        for view, width in widths.items():
            choose = partial(setattr, self.selection, "view", view)
            ui.widgets.button(take_left(row, width + padding, 4), view.title(), choose, on=view == self.view, name=view)

    def _pass_through(self, ui: UiState) -> bool:
        """Each ball waits until its character has come all the way. Say whether one is on its way."""
        player = ui.state.player
        seconds = 0 if ui.state.settings["calm"] or ui.training.busy else PASSING_SECONDS
        self.selection.phase = min(1.0, (player.scene.time - self._arrived) / seconds) if seconds else 1.0
        if seconds and not (player.stopped or player.seconds_to_resume):
            player.hold()
            if self.selection.phase == 1 and player.scene.resting and player.upcoming and not self._inspecting:
                player.scene.drop_one()
        return (self.selection.phase < 1 and not player.scene.frozen) or not player.stopped

    def _hold(self, ui: UiState) -> None:
        """Stop at the moment that is on show."""
        player = ui.state.player
        drops = player.page.drops[: player.page.launched + 1]
        index = next((index for index, drop in enumerate(drops) if drop is player.scene.focus), player.page.written)
        player.seek(player.page.written if player.scene.resting else index)

    def _reset(self, board: object) -> None:
        self._board = board  # everything here belongs to one board
        self.selection = Selection(self.view, arithmetic=self.selection.arithmetic)
        self.activations: Activations | None = None
        self.step: TrainingStep | str = "Taking a step…"
        self._inspecting: Future[Activations] | None = None
        self._stepping: Job[TrainingStep] | None = None
        self._inspected: object = None
        self._stepped: object = None

    def _update_activations(self, ui: UiState, place: Place) -> None:
        if self._inspecting and self._inspecting.done():
            finished, self._inspecting, before = self._inspecting, None, self.activations
            self.activations = finished.result()
            if before is None or before.text != self.activations.text:
                self._arrived = ui.state.scene.time
            if self.activations.inspection.head is None:  # once found, it stays on show as the text changes
                self.selection.head = self.selection.head or self.activations.head.place
        model = ui.state.active.model.checkpoint()
        wanted = model, inspection_for(self.view, ui.state.player.writer, place, self.selection)
        if not self._inspecting and self._inspected != wanted:
            self._inspected, self._inspecting = wanted, ui.state.background.submit(inspect, *wanted)

    def _update_step(self, ui: UiState, place: Place) -> None:
        if self._stepping and self._stepping.done:
            outcome, self._stepping = self._stepping.outcome(), None
            self.step = str(outcome) if isinstance(outcome, Mistake) else outcome
        model, run, number = ui.state.active.model, ui.training.run, self.selection.batch
        wanted = model, number, place if self.step == NO_BATCH else None
        if self._stepping or self._stepped == wanted:
            return
        latest = run.snapshots[-1].batch if run and run.snapshots and model.path is None and not number else ()
        if rows := latest or ui.state.player.writer.example_batch(place, number):
            self._stepping = self._steps.submit("The training step", partial(take_training_step, model, rows))
        else:
            self.step = NO_BATCH
        self._stepped = wanted


def switch_head(ui: UiState, head: tuple[int, int]) -> None:
    player = ui.state.player
    player.switch_heads(tuple(sorted({*player.options.heads_off} ^ {head})))


def toggle_inside(ui: UiState) -> None:
    """It opens on a board that stands still."""
    ui.toggle(InsidePanel)
    if ui.panel and ui.state.player.mode != "gpt":
        ui.state.set_mode("gpt")
    if ui.panel:
        ui.state.player.seek(ui.state.player.page.written)
