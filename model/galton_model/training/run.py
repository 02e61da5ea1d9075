"""What every training run shares: the loop of steps and validations, its progress, and the ways in which it ends."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

LOSS_WINDOW = 10  # steps, over which the training loss is smoothed

type Ending = Literal["done", "overfitting", "out of time", "stopped", "diverged"]


@dataclass(frozen=True)
class Progress:
    share: float  # of the run that is done
    steps: int
    seconds: float
    loss: float  # on the latest batches
    held_out: float | None  # set on the steps that ended with a validation


class Run(ABC):
    """One run. Iterate over `run()` to carry it out."""

    def __init__(self, time_limit: float) -> None:
        self.time_limit = time_limit
        self.steps = 0  # that this run has taken
        self.seconds = 0.0
        self.ending: Ending = "done"

    @property
    def finished(self) -> bool:
        """Whether it did all the training that was planned, or all that did any good."""
        return self.ending in ("done", "overfitting")

    @property
    def interrupted(self) -> bool:
        return self.ending in ("stopped", "diverged")

    def run(self, stopped: Callable[[], bool] = lambda: False) -> Iterator[Progress]:
        """Yield after every step, until the time or the plan is used up, or `stopped()`."""
        began = time.perf_counter()
        share = 0.0  # of the run that is done
        loss = 0.0
        while self.ending == "done" and share < 1:
            batch_loss = self._step(share)
            self.steps += 1
            loss += (batch_loss - loss) / min(self.steps, LOSS_WINDOW)
            self.seconds = time.perf_counter() - began
            if not math.isfinite(loss):
                self.ending = "diverged"
                return

            share_of_plan = self._share_of_plan()
            share = min(1.0, max(share_of_plan, self.seconds / self.time_limit))
            if stopped():
                self.ending = "stopped"
            elif share == 1 and share_of_plan < 1:
                self.ending = "out of time"
            is_last = share == 1 or self.ending == "stopped"

            held_out = None
            if is_last or self._validation_is_due(share):
                held_out = self._validate(share)
                if self._only_memorises(loss, held_out) and not is_last:
                    self.ending = "overfitting"
            yield Progress(share, self.steps, self.seconds, loss, held_out)

    @abstractmethod
    def _step(self, share: float) -> float:
        """Learn from a batch, once this share of the run is done, and return the loss on it."""

    @abstractmethod
    def _share_of_plan(self) -> float:
        """How much is done of the training that was planned, whatever the time."""

    @abstractmethod
    def _validation_is_due(self, share: float) -> bool: ...

    @abstractmethod
    def _validate(self, share: float) -> float | None:
        """Give the held-out loss, if any text is held out, and keep the weights if they are the ones to save."""

    def _only_memorises(self, loss: float, held_out: float | None) -> bool:
        """Whether a validation shows that the run should end early."""
        return False
