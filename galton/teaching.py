"""A training run from its start to its file, the same for the command line, the window and Python."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from galton import shelf
from galton.writing.options import Options
from galton.writing.writer import Writer
from galton_model.files import unused
from galton_model.mistakes import Mistake
from galton_model.model import Model
from galton_model.order import Order
from galton_model.training import Progress, Training

DRAFT_SECONDS = 10.0
ENDINGS = {
    "stopped": "Stopped. The best model so far is kept.",
    "memorising": "Stopped early, since more passes only memorised the text.",
    "diverged": "Stopped, since the loss became infinite. The last good model is kept.",
}


def begin(text: str, order: Order, start: str | Path | Model | None = None) -> Training:
    """`start` is a model, its name, or "scratch". By default it is the base, where that is the better start."""
    if start == shelf.SCRATCH or (start is None and order.size):
        return Training(text, order)
    if order.size:
        raise Mistake(f"--{next(iter(order.size))} makes a new model, so it can't go with --from.")
    model = start if isinstance(start, Model) else Model.load(shelf.find(str(start or shelf.BASE)))
    return Training(text, order, model, may_decline=start is None)


def sample(model: Model, length: int = 80) -> str:
    """A line in the model's voice. The coins are always the same, so that only learning changes it."""
    writer = Writer(model.card, Options(seed=1), model.reader())
    text = "".join(drop.character for drop in islice(writer.drops(writer.start()), length))
    return text.replace("\n", ", ") if model.card.lines else " ".join(text.split())


class Keeper:
    """Sees to it that what is learned reaches the disk, and that nothing already there is harmed."""

    def __init__(self, training: Training, output: Path, *, replace: bool = False) -> None:
        self.training, self.output, self.replace = training, output, replace
        self.draft: Path | None = None

    def run(self, stopped: Callable[[], bool]) -> Iterator[Progress]:
        """Train, saving the best model so far beside the output every now and then."""
        saved, saved_at = self.training.best, time.monotonic()
        for progress in self.training.run(stopped):
            if progress.share < 1 and self.training.best is not saved and time.monotonic() - saved_at > DRAFT_SECONDS:
                saved, saved_at = self.training.best, time.monotonic()
                with suppress(Mistake):  # the disk may have room again by the end
                    draft = self.draft or self._unfinished()
                    saved.save(draft, replace=True)
                    self.draft = draft
            yield progress

    def keep(self) -> Path:
        """Save the best model, and say where. Only a run that finished takes the place of an existing file."""
        path = self.output
        if path.exists() and not (self.replace and self.training.finished):
            path = (self.draft or self._unfinished()) if self.replace else unused(path)
        try:
            self.training.best.save(path, replace=True)
        except Mistake as error:
            raise Mistake(f"{error} An earlier draft is in {self.draft}." if self.draft else str(error)) from error
        if self.draft and self.draft != path:
            self.draft.unlink(missing_ok=True)
        return path

    def _unfinished(self) -> Path:
        return unused(self.output.with_stem(f"{self.output.stem}-unfinished"))
