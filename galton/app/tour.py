"""The tour: a card under the board, whose steps set the scene and say one thing each."""

import tomllib
from dataclasses import dataclass
from functools import cache, partial

from pygame import FRect

from galton import shelf
from galton.app.boxes import take, take_left
from galton.app.controls import Control
from galton.app.desk import Desk
from galton.app.panels.inside import InsidePanel
from galton.app.panels.train import TrainPanel
from galton.app.seat import Seat
from galton.app.toy import Toy
from galton.draw.canvas import BODY, CENTRE

WIDEST, PADDING = 1400.0, 18.0


@dataclass(frozen=True)
class Step:
    title: str
    words: str
    to_do: str
    model: str = ""  # by default, whichever GPT is on the board
    mode: str = "gpt"
    pace: str = "flow"
    view: str = ""  # of the inside, or "train" for that panel
    prompt: str = ""  # the board waits at the end of it
    lesson: bool = False  # offers to train the textbook model


@cache
def steps() -> list[Step]:
    return [Step(**step) for step in tomllib.loads((shelf.ASSETS / "tour.toml").read_text(encoding="utf-8"))["step"]]


def go_to(desk: Desk, number: int | None) -> None:
    """Enter a step. None, or a step past the last, leaves the tour."""
    toy = desk.toy
    toy.settings.remember(toured=True)
    if number is None or number >= len(steps()):
        toy.take_page_back()
        desk.tour, toy.pace = None, toy.settings["pace"]
        return
    if desk.tour is None:
        toy.set_page_aside()
    elif toy.endless and steps()[desk.tour].prompt:  # go on with a clean page
        toy.player.begin(prompt="")
        toy.player.clear()
    step = steps()[number]
    _bring(toy, step.model)
    if not (step.model or toy.endless):
        toy.open(shelf.find(shelf.DEFAULT))
    toy.set_mode(step.mode)
    toy.scene.pause(False)
    if step.prompt:  # its last character falls, which brings it all to the page
        toy.player.begin(prompt=step.prompt[:-1], words=step.prompt[-1])
        toy.player.step()
    desk.tour, toy.pace, toy.message = number, step.pace, None
    panel = TrainPanel() if step.view == "train" else InsidePanel(step.view) if step.view else None
    desk.show(panel, focus=desk.widgets.controls.focus)


def _bring(toy: Toy, model: str) -> None:
    """Put a bundled model on the board for now, or with no name the viewer's own again."""
    if model and toy.seat.path != (path := shelf.bundled()[model]):
        toy.put(Seat.of(path))
    elif not model and toy.visiting:
        toy.come_back()


def turn(desk: Desk, by: int) -> None:
    """For the keys that a presenter's clicker sends."""
    go_to(desk, 0 if desk.tour is None else max(0, desk.tour + by))


def toggle(desk: Desk) -> None:
    go_to(desk, 0 if desk.tour is None else None)


def card_for(desk: Desk, room: FRect) -> FRect:
    """At the foot of `room`, and as tall as the longest step needs, so that the board stays still."""
    width, canvas = min(WIDEST, room.width - 40), desk.widgets.canvas
    wrap = partial(canvas.wrap, room=width - 2 * PADDING, size=BODY)
    lines = max(len(wrap(step.words)) + len(wrap(step.to_do)) for step in steps())
    return FRect(0, 0, width, 21 * lines + 104).move_to(bottomleft=(room.left + 20, room.bottom))


def draw(desk: Desk, number: int, card: FRect) -> None:
    widgets, canvas, theme, step = desk.widgets, desk.widgets.canvas, desk.widgets.canvas.theme, steps()[number]
    widgets.add(Control("", card))
    canvas.card(card, 12)
    box = card.inflate(-2 * PADDING, -24)
    head = take(box, 26, 4)
    title = canvas.shorten(f"{number + 1}.  {step.title}", head.width - 34, 16)
    canvas.text(title, head.left, head.centery, theme.ink, 16)
    for text, colour in ((step.words, theme.faded(theme.ink, 0.8)), (step.to_do, theme.surprise)):
        take(box, canvas.paragraph(text, box.left, box.top, box.width, colour, BODY), 3)

    _draw_foot(desk, number, FRect(box.left, box.bottom - 30, box.width, 30))
    widgets.button(FRect(head.right - 26, head.top, 26, 26), "×", partial(go_to, desk, None), name="leave the tour")


def _draw_foot(desk: Desk, number: int, row: FRect) -> None:
    """Buttons from the left, where they stay put as the card changes width, and then a mark for each step."""
    widgets, canvas, theme, count = desk.widgets, desk.widgets.canvas, desk.widgets.canvas.theme, len(steps())
    onward = "Done" if number == count - 1 else "Next"
    widgets.button(take_left(row, 34), "‹", partial(go_to, desk, number - 1) if number else None, name="back")
    widgets.button(take_left(row, 64), onward, partial(go_to, desk, number + 1), on=True, name="next")
    if steps()[number].lesson:
        train = partial(desk.tutor.train, "lesson", (shelf.SAMPLE,), "lesson")
        widgets.button(take_left(row, 80), "Train it", None if desk.tutor.busy else train)
    row.width = min(row.width, 24 * count)
    pitch = row.width / count
    for other in range(count):
        x, colour = row.left + (other + 0.5) * pitch, theme.ink if other == number else theme.muted
        if pitch > 20:
            canvas.text(str(other + 1), x, row.centery, colour, 11.5, at=CENTRE)
        else:
            canvas.disc(x, row.centery, 3.5 if other == number else 2.2, colour)
    widgets.grid(row, "steps", (1, count), (0, number), lambda _, other: go_to(desk, other))
