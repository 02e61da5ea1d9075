"""The tour: a card under the board, whose steps set the scene and say one thing each."""

import tomllib
from dataclasses import dataclass
from functools import cache, partial

from pygame import FRect

from galton import model_store
from galton.app.panels.inside import InsidePanel
from galton.app.panels.train import TrainPanel
from galton.app.session import ActiveModel
from galton.app.state import AppState
from galton.app.ui_state import UiState
from galton.draw.boxes import take, take_left
from galton.draw.canvas import BODY, CENTRE
from galton.ui.controls import Control

WIDEST, PADDING = 1400.0, 18.0


@dataclass(frozen=True)
class Step:
    title: str
    words: str
    to_do: str
    model: str = ""  # by default, whichever GPT is on the board
    mode: str = "gpt"
    pace: str = "single"
    view: str = ""  # of the inside, or "train" for that panel
    prompt: str = ""  # the board waits at the end of it
    lesson: bool = False  # offers to train the textbook model


@cache
def steps() -> list[Step]:
    return [
        Step(**step) for step in tomllib.loads((model_store.ASSETS / "tour.toml").read_text(encoding="utf-8"))["step"]
    ]


def go_to(ui: UiState, number: int | None) -> None:
    """Enter a step. None, or a step past the last, leaves the tour."""
    state = ui.state
    state.settings.remember(toured=True)
    if number is None or number >= len(steps()):
        state.leave_tour()
        ui.tour = None
        ui.show(None if isinstance(ui.panel, InsidePanel) else ui.panel)
        return
    if ui.tour is None:
        state.enter_tour()
    elif state.endless and steps()[ui.tour].prompt:  # go on with a clean page
        state.player.clear()
    step = steps()[number]
    _bring(state, step.model)
    state.set_mode(step.mode)
    state.player.go_on()
    if step.prompt:
        state.player.type(step.prompt)
        state.player.pause()
    ui.tour, state.pace, state.message = number, step.pace, None
    panel = TrainPanel() if step.view == "train" else InsidePanel(step.view) if step.view else None
    ui.show(panel, focus=ui.widgets.controls.focus)


def _bring(state: AppState, name: str) -> None:
    """Put a bundled model on the tour's board; or with no name the viewer's own, if that is a GPT."""
    if name or not state.own.player.writer.endless:
        wanted = ActiveModel.of(model_store.load_bundled(name or model_store.DEFAULT))
    else:
        wanted = state.own.active
    if wanted.model is not state.active.model and (wanted.path is None or wanted.path != state.active.path):
        state.session.set_model(wanted)


def turn(ui: UiState, by: int) -> None:
    """For the keys that a presenter's clicker sends."""
    go_to(ui, 0 if ui.tour is None else max(0, ui.tour + by))


def toggle(ui: UiState) -> None:
    go_to(ui, 0 if ui.tour is None else None)


def card_for(ui: UiState, room: FRect) -> FRect:
    """At the foot of `room`, and as tall as the longest step needs, so that the board stays still."""
    width, canvas = min(WIDEST, room.width - 40), ui.widgets.canvas
    wrap = partial(canvas.wrap, room=width - 2 * PADDING, size=BODY)
    lines = max(len(wrap(step.words)) + len(wrap(step.to_do)) for step in steps())
    return FRect(0, 0, width, 21 * lines + 104).move_to(bottomleft=(room.left + 20, room.bottom))


def draw(ui: UiState, number: int, card: FRect) -> None:
    widgets, canvas, theme, step = ui.widgets, ui.widgets.canvas, ui.widgets.canvas.theme, steps()[number]
    widgets.add(Control("", card))
    canvas.card(card, 12)
    box = card.inflate(-2 * PADDING, -24)
    head = take(box, 26, 4)
    title = canvas.shorten(f"{number + 1}.  {step.title}", head.width - 34, 16)
    canvas.text(title, head.left, head.centery, theme.ink, 16)
    for text, colour in ((step.words, theme.faded(theme.ink, 0.8)), (step.to_do, theme.surprise)):
        take(box, canvas.paragraph(text, box.left, box.top, box.width, colour, BODY), 3)

    _draw_foot(ui, number, FRect(box.left, box.bottom - 30, box.width, 30))
    widgets.button(FRect(head.right - 26, head.top, 26, 26), "×", partial(go_to, ui, None), name="leave the tour")


def _draw_foot(ui: UiState, number: int, row: FRect) -> None:
    """Buttons from the left, where they stay put as the card changes width, and then a mark for each step."""
    widgets, canvas, theme, count = ui.widgets, ui.widgets.canvas, ui.widgets.canvas.theme, len(steps())
    onward = "Done" if number == count - 1 else "Next"
    widgets.button(take_left(row, 34), "‹", partial(go_to, ui, number - 1) if number else None, name="back")
    widgets.button(take_left(row, 64), onward, partial(go_to, ui, number + 1), on=True, name="next")
    if steps()[number].lesson:
        widgets.button(take_left(row, 80), "Train it", None if ui.training.busy else ui.training.train_lesson)
    row.width = min(row.width, 24 * count)
    pitch = row.width / count
    for other in range(count):
        x, colour = row.left + (other + 0.5) * pitch, theme.ink if other == number else theme.muted
        if pitch > 20:
            canvas.text(str(other + 1), x, row.centery, colour, 11.5, at=CENTRE)
        else:
            canvas.disc(x, row.centery, 3.5 if other == number else 2.2, colour)
    widgets.grid(row, "steps", (1, count), (0, number), lambda _, other: go_to(ui, other))
