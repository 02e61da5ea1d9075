"""Teaching the toy a text. The board takes up the new weights as they come, unless another model is picked."""

from dataclasses import replace
from pathlib import Path

from galton import shelf
from galton.app.toy import Toy
from galton.app.trainer import Assignment, Saved, Trainer
from galton.app.worker import Pupil
from galton_model.mistakes import Mistake
from galton_model.order import Order

LONGEST_SECONDS = 3600.0


class Tutor:
    def __init__(self, toy: Toy) -> None:
        self.toy = toy
        self.trainer: Trainer | None = None  # of the latest run, which may be over
        self.lines = False  # whether the next text is a list
        self._version = 0  # of the board's model, when the tutor last saw it

    @property
    def busy(self) -> bool:
        return self.trainer is not None and self.trainer.outcome is None

    def train(self, title: str, text: str | tuple[Path, ...], preset: str | None = None) -> None:
        start = shelf.SCRATCH if self.toy.settings["fresh_start"] else None
        self._begin(Assignment(title, text, Order(lines=self.lines, preset=preset), start))

    def train_longer(self, path: Path, earlier: Assignment) -> None:
        order = replace(earlier.order, preset=None, seconds=min(2 * earlier.order.time_allowed, LONGEST_SECONDS))
        self._begin(replace(earlier, start=path, order=order))

    def poll(self) -> None:
        toy = self.toy
        if not (self.trainer and (news := self.trainer.poll())):
            return
        if toy.worker.version == self._version:
            self._follow(self.trainer.assignment, news)
            self._version = toy.worker.version
        if isinstance(news, Mistake):
            toy.complain(news)
        elif isinstance(news, Saved):
            toy.say(f"Saved as {news.path.stem}. {news.words}".strip())

    def close(self) -> None:
        if self.trainer:
            self.trainer.close()

    def _begin(self, assignment: Assignment) -> None:
        if self.trainer and self.busy:
            raise Mistake(f"Still learning {self.trainer.assignment.title}. Stop that first.")
        self.close()
        self.trainer, self._version = Trainer(assignment), self.toy.worker.version

    def _follow(self, assignment: Assignment, news: Pupil | Saved | Mistake) -> None:
        toy = self.toy
        if isinstance(news, Mistake):
            if toy.path is None:
                toy.come_home()
            return
        if toy.path:
            toy.new_board(news.card, mode="gpt")
            if news.card.steps and assignment.start is None:
                toy.say("It starts from a model of old English novels, whose voice fades as it learns yours.")
        toy.player.refresh(news.card)
        if isinstance(news, Pupil):
            toy.seat(news, assignment.title)
            return
        toy.adopt(news.path)
        if not toy.scene.paused:  # a new passage, free of what the half-trained model wrote
            toy.player.begin()
