"""For tests that start many training runs: a fixture that spares each run the costs that aren't its subject."""

from functools import cache

import pytest

from galton import training_run
from galton_model.training import device

TINY = "--layers 1 --width 16"
CLOSING_LENGTH = training_run.CLOSING_LENGTH
TRIAL = device._trial

_trial_once = cache(TRIAL)


@pytest.fixture(autouse=True)
def quick_training(monkeypatch):
    """The CPU is timed only once, and the closing sample is short."""
    monkeypatch.setattr(device, "_trial", _trial_once)
    monkeypatch.setattr(training_run, "CLOSING_LENGTH", 8)
