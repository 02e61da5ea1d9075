"""One diagram of the whole model, which leads to a view of each part."""

from concurrent.futures import Future
from dataclasses import replace
from functools import lru_cache, partial

from pygame import FRect

from galton.app.boxes import take
from galton.app.desk import Desk
from galton.app.inside.look import Look, Picks
from galton.app.inside.views import VIEWS, question_for
from galton.draw.canvas import CENTRE, SMALL
from galton.writing.drop import Drop
from galton.writing.writer import Writer
from galton_model.insight import Insight

CHAIN = ("embeddings", "positions", "attention", "blocks", "output")


class InsidePanel:
    title = "Inside"

    def __init__(self, view: str = "attention") -> None:
        self.view, self.picks = view, Picks()
        self.insight: Insight | None = None
        self._board: object = None  # that the insight and the picks belong to
        self._asked: object = None
        self._answer: Future[Insight] | None = None

    def draw(self, desk: Desk, box: FRect) -> None:
        toy, widgets = desk.toy, desk.widgets
        widgets.button(FRect(box.right - 150, box.top - 39, 114, 28), "Save picture", desk.screenshot)
        self._diagram(desk, take(box, 62, 6))
        widgets.words(take(box, 40, 8), VIEWS[self.view].about)
        if toy.player.mode != "gpt":
            widgets.words(box, "The pegs are being set without the GPT, so there is nothing inside to see.")
            widgets.button(FRect(box.topleft, (190, 32)), "Let the GPT set them", partial(toy.set_mode, "gpt"))
            return
        self._follow(desk)
        if self.insight:
            look = Look(widgets, toy.player.writer, self.insight, self.picks, partial(self._hold, desk))
            VIEWS[self.view].draw(look, box)
        else:
            widgets.words(box, "Waiting for the first ball…")

    def _diagram(self, desk: Desk, box: FRect) -> None:
        """Text goes in on the left and pegs come out on the right; training runs back along the bottom."""
        canvas, theme, config = desk.widgets.canvas, desk.widgets.canvas.theme, desk.toy.seat.card.config
        canvas.text("text", box.left, box.top + 15, theme.muted, SMALL)
        canvas.text("pegs", box.right - 31, box.top + 15, theme.muted, SMALL)
        pitch = (box.width - 82) / len(CHAIN)
        for place, name in enumerate((*CHAIN, "")):
            left = box.left + 46 + place * pitch
            canvas.text("›", left - 9, box.top + 14, theme.muted, 16, at=CENTRE)
            if name:
                title = f"Blocks ×{config.layers}" if name == "blocks" else name.title()
                self._link(desk, FRect(left, box.top, pitch - 16, 30), title, name)
        first, last, y = box.left + 37 + pitch / 2, box.left + 37 + (len(CHAIN) - 0.5) * pitch, box.top + 48
        canvas.rule(first, y, last - first, 1.4, theme.line)
        for x in (first, last):
            canvas.rule(x, box.top + 33, 1.4, 16, theme.line)
        button = FRect(0, 0, pitch - 18, 26).move_to(center=((first + last) / 2, y + 1))
        self._link(desk, button, "‹ Training", "training")

    def _link(self, desk: Desk, box: FRect, title: str, view: str) -> None:
        desk.widgets.button(box, title, partial(setattr, self, "view", view), on=view == self.view, name=view)

    def _hold(self, desk: Desk) -> None:
        """Stop at the moment that is on show."""
        player = desk.toy.player
        drops = player.page.drops[: player.page.launched + 1]
        index = next((index for index, drop in enumerate(drops) if drop is player.scene.focus), player.page.written)
        if not player.scene.resting:
            player.seek(index)

    def _follow(self, desk: Desk) -> None:
        """Ask about the moment that the board shows, one question at a time."""
        toy, scene = desk.toy, desk.toy.scene
        if self._board is not scene.bins:
            self._board, self.insight, self._answer, self._asked, self.picks = scene.bins, None, None, None, Picks()
        if not scene.paused:
            self.picks.silenced = frozenset()
        if self._answer and self._answer.done():
            answer, self._answer = self._answer, None
            self.insight = answer.result()
        waiting = scene.page.waiting if scene.resting else None
        if (drop := waiting or scene.focus) is None:
            return
        trainer = desk.tutor.trainer
        batch = trainer.glimpses[-1].batch if trainer and trainer.glimpses and toy.seat.path is None else ()
        question = question_for(self.view, toy.player.writer, drop.place, self.picks, batch)
        if not self._answer and self._asked != (toy.seat, question):
            self._asked, self._answer = (toy.seat, question), toy.worker.look(question)
        if waiting and self.insight and self.insight.question.silenced and self.insight.question.seen == question.seen:
            scene.supposed = _supposed(toy.player.writer, waiting, self.insight)


@lru_cache(maxsize=1)
def _supposed(writer: Writer, waiting: Drop, insight: Insight) -> Drop:
    """The waiting drop as it would fall with those heads off."""
    return writer.again(replace(waiting, belief=insight.belief), waiting.place.attempt)


def toggle_inside(desk: Desk) -> None:
    desk.toggle(InsidePanel)
    if desk.panel and desk.toy.player.mode != "gpt":
        desk.toy.set_mode("gpt")
