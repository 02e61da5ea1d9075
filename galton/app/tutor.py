"""Teaching the toy a text. The board takes up the new weights as they come, unless another model is chosen."""

from dataclasses import replace
from pathlib import Path

from galton import shelf
from galton.app.seat import Seat
from galton.app.toy import Toy
from galton.app.trainer import Assignment, Saved, Trainer
from galton_model.mistakes import Mistake
from galton_model.order import Order

LONGEST_SECONDS = 3600.0


class Tutor:
    def __init__(self, toy: Toy) -> None:
        self.toy = toy
        self.trainer: Trainer | None = None  # of the latest run, which may be over
        self.lines = False  # whether the next text is a list
        self.device = "auto"
        self._before = toy.chosen  # as the run began

    @property
    def busy(self) -> bool:
        return self.trainer is not None and self.trainer.outcome is None

    def train(self, title: str, text: str | tuple[Path, ...], preset: str | None = None) -> None:
        start = shelf.SCRATCH if self.toy.settings["fresh_start"] else None
        order = Order(lines=self.lines and not preset, preset=preset, device=self.device)
        self._begin(Assignment(title, text, order, start))

    def train_longer(self, saved: Saved, earlier: Assignment) -> None:
        """The result is a new model. The earlier one may have been renamed since, so it is found by its content."""
        if (path := shelf.with_fingerprint(saved.fingerprint)) is None:
            raise Mistake(f"{saved.path.stem} has been deleted. Start again instead.")
        order = replace(earlier.order, preset=None, seconds=min(2 * earlier.order.time_allowed, LONGEST_SECONDS))
        self._begin(replace(earlier, start=path, order=order))

    def poll(self) -> None:
        toy = self.toy
        if not (self.trainer and (news := self.trainer.poll())):
            return
        if toy.chosen is self._before and not toy.visiting:
            self._follow(self.trainer, news)
        elif toy.chosen is self._before and isinstance(news, Saved):
            toy.choose(Seat.of(news.path))
        if isinstance(news, Mistake):
            toy.complain(news)
        elif isinstance(news, Saved):
            toy.say(f"Saved as {news.path.stem}. {news.words}".strip())

    def close(self) -> Mistake | None:
        """Wait for the model to be saved, and tell if it couldn't be."""
        return self.trainer.close() if self.trainer else None

    def _begin(self, assignment: Assignment) -> None:
        if self.trainer and self.busy:
            raise Mistake(f"Still learning {self.trainer.assignment.title}. Stop that first.")
        self.close()
        if self.toy.visiting:
            self.toy.come_back()
        self.trainer, self._before = Trainer(assignment), self.toy.chosen

    def _follow(self, trainer: Trainer, news: Seat | Saved | Mistake) -> None:
        toy, following = self.toy, self.toy.seat.path is None
        if isinstance(news, Mistake):
            if following:
                toy.come_back()
            return
        seat = Seat.of(news.path) if isinstance(news, Saved) else news
        if following:
            toy.update(seat)
        else:
            toy.put(seat)
            if trainer.assignment.start is None and trainer.card and trainer.card.steps:
                toy.say("It starts from a model of old English novels, whose voice fades as it learns yours.")
        if isinstance(news, Saved):
            toy.choose(seat)
            if following and not toy.scene.paused:  # a new passage, free of what the half-trained model wrote
                toy.player.begin()
