"""One diagram of the whole model, which leads to a view of each part."""

from concurrent.futures import Future
from dataclasses import replace
from functools import lru_cache, partial

from pygame import FRect

from galton.app.ui_state import Panel, UiState
from galton.draw.boxes import take
from galton.draw.canvas import CENTRE, SMALL
from galton.draw.views import VIEWS, inspection_for
from galton.draw.views.painter import Selection, ViewPainter
from galton.draw.views.training import NO_BATCH
from galton.export.jobs import take_training_step
from galton.jobs.queue import Job, JobQueue
from galton.writing.drop import Drop, Place
from galton.writing.writer import Writer
from galton_model.activations import Activations, TrainingStep, inspect
from galton_model.errors import Mistake

CHAIN = ("embeddings", "positions", "attention", "blocks", "output")


class InsidePanel(Panel):
    title = "Inside"

    def __init__(self, view: str = "attention") -> None:
        self.view = view
        self._steps = JobQueue(keep_alive=True)  # a training step needs torch, which only another process imports
        self._board: object = None
        self._reset(None)

    def width(self, room: float) -> float:
        return min(860, room - 430)

    def update(self, ui: UiState) -> None:
        """Inspect the moment that the board shows, one request at a time."""
        state, scene = ui.state, ui.state.scene
        state.slow = not ui.training.busy
        if self._board is not scene.bins:
            self._reset(scene.bins)
        if not scene.paused:
            self.selection.ablated = frozenset()
        waiting = scene.page.waiting if scene.resting else None
        if state.player.mode == "gpt" and (drop := waiting or scene.focus):
            self._update_activations(ui, drop.place)
            if self.view == "training":
                self._update_step(ui, drop.place)
        if waiting and (shown := self.activations) and shown.inspection.ablated and not self._inspecting:
            scene.preview = _ablated_drop(state.player.writer, waiting, shown)
        self.busy = state.player.mode == "gpt" and bool(
            self._inspecting or (self._stepping and self.view == "training")
        )

    def close(self) -> None:
        self._steps.abort()
        self._board = None

    def draw(self, ui: UiState, box: FRect) -> None:
        state, widgets = ui.state, ui.widgets
        widgets.button(FRect(box.right - 150, box.top - 39, 114, 28), "Save picture", ui.screenshot)
        self._diagram(ui, take(box, 62, 6))
        widgets.words(take(box, 40, 8), VIEWS[self.view].about)
        if state.player.mode != "gpt":
            widgets.words(box, "The pegs are being set without the GPT, so there is nothing inside to see.")
            widgets.button(FRect(box.topleft, (190, 32)), "Let the GPT set them", partial(state.set_mode, "gpt"))
            return
        if self.activations:
            hold = partial(self._hold, ui)
            painter = ViewPainter(widgets, state.player.writer, self.activations, self.step, self.selection, hold)
            VIEWS[self.view].draw(painter, box)
        else:
            widgets.words(box, "Waiting for the first ball…")

    def _diagram(self, ui: UiState, box: FRect) -> None:
        """Text goes in on the left and pegs come out on the right; training runs back along the bottom."""
        canvas, theme, config = ui.widgets.canvas, ui.widgets.canvas.theme, ui.state.active.card.config
        canvas.text("text", box.left, box.top + 15, theme.muted, SMALL)
        canvas.text("pegs", box.right - 31, box.top + 15, theme.muted, SMALL)
        pitch = (box.width - 82) / len(CHAIN)
        for place, name in enumerate((*CHAIN, "")):
            left = box.left + 46 + place * pitch
            canvas.text("›", left - 9, box.top + 14, theme.muted, 16, at=CENTRE)
            if name:
                title = f"Blocks ×{config.layers}" if name == "blocks" else name.title()
                self._link(ui, FRect(left, box.top, pitch - 16, 30), title, name)
        first, last, y = box.left + 37 + pitch / 2, box.left + 37 + (len(CHAIN) - 0.5) * pitch, box.top + 48
        canvas.rule(first, y, last - first, 1.4, theme.line)
        for x in (first, last):
            canvas.rule(x, box.top + 33, 1.4, 16, theme.line)
        button = FRect(0, 0, pitch - 18, 26).move_to(center=((first + last) / 2, y + 1))
        self._link(ui, button, "‹ Training", "training")

    def _link(self, ui: UiState, box: FRect, title: str, view: str) -> None:
        ui.widgets.button(box, title, partial(setattr, self, "view", view), on=view == self.view, name=view)

    def _hold(self, ui: UiState) -> None:
        """Stop at the moment that is on show."""
        player = ui.state.player
        drops = player.page.drops[: player.page.launched + 1]
        index = next((index for index, drop in enumerate(drops) if drop is player.scene.focus), player.page.written)
        player.seek(player.page.written if player.scene.resting else index)

    def _reset(self, board: object) -> None:
        self._board, self.selection = board, Selection()  # everything here belongs to one board
        self.activations: Activations | None = None
        self.step: TrainingStep | str = "Taking a step…"
        self._inspecting: Future[Activations] | None = None
        self._stepping: Job[TrainingStep] | None = None
        self._inspected: object = None
        self._stepped: object = None

    def _update_activations(self, ui: UiState, place: Place) -> None:
        if self._inspecting and self._inspecting.done():
            finished, self._inspecting = self._inspecting, None
            self.activations = finished.result()
        wanted = ui.state.active.model, inspection_for(self.view, ui.state.player.writer, place, self.selection)
        if not self._inspecting and self._inspected != wanted:
            self._inspected, self._inspecting = wanted, ui.state.inference.submit(inspect, *wanted)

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


@lru_cache(maxsize=1)
def _ablated_drop(writer: Writer, waiting: Drop, activations: Activations) -> Drop:
    """The waiting drop as it would fall with those heads off."""
    return writer.again(replace(waiting, model_probs=activations.probs), waiting.place.attempt)


def toggle_inside(ui: UiState) -> None:
    ui.toggle(InsidePanel)
    if ui.panel and ui.state.player.mode != "gpt":
        ui.state.set_mode("gpt")
