import gc
import json
import logging
import os
from types import SimpleNamespace

import pytest
from hypothesis import settings

os.environ["SDL_VIDEODRIVER"] = os.environ["SDL_AUDIODRIVER"] = "dummy"
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"  # each core runs tests of its own
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each new process would compile all of the source

import galton
from driving import Driver
from galton import model_store
from galton.app import training_controller
from galton.app.panels import inside
from galton.app.settings import Settings
from galton.app.state import AppState
from galton.app.window import Window
from galton.cli.commands import run
from galton.scene.text_player import TextPlayer
from galton.writing.options import Options
from galton.writing.writer import Writer
from galton_model.training.options import TrainOptions
from job_threads import GatedContext, ThreadedQueue

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_collection_finish():
    gc.freeze()  # or each collection of garbage would go through all that torch and transformers have loaded


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Each test has its own working folder, models and settings."""
    monkeypatch.setenv("GALTON_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def one_core(monkeypatch):
    """The other cores are running other tests, and threads that wait for them would spin."""
    monkeypatch.setattr(os, "cpu_count", lambda: 1)
    monkeypatch.setenv("PYTHON_CPU_COUNT", "1")


@pytest.fixture(autouse=True)
def no_unexpected_errors(caplog):
    """The window turns a fault in another process into a message, but logs it. A test that means to must clear it."""
    yield
    assert [record.getMessage() for record in caplog.get_records("call") if record.levelno >= logging.ERROR] == []


@pytest.fixture(scope="session")
def prose():
    return model_store.SAMPLE.read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def model(prose):
    """A small model with a short context, so that tests run past the end of it."""
    return galton.train(prose, steps=150, layers=2, width=32, context=32)


@pytest.fixture(scope="session")
def model_file(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "small.safetensors"
    model.save(path)
    return path


@pytest.fixture
def text_file(prose, tmp_path):
    path = tmp_path / "diary.txt"
    path.write_text(prose[:3000], encoding="utf-8")
    return path


@pytest.fixture
def training_gate(monkeypatch):
    """The window trains briefly, on a thread. While this event is cleared, a run waits after its first weights."""

    def brief_options(*, preset=None, **given):
        if preset:
            return TrainOptions(preset=preset, seconds=0.2, **given)
        return TrainOptions(steps=20, layers=1, width=16, context=32, **given)

    monkeypatch.setattr(training_controller, "TrainOptions", brief_options)
    monkeypatch.setattr(training_controller, "JobQueue", ThreadedQueue)
    GatedContext.gate.set()
    return GatedContext.gate


@pytest.fixture
def threaded_steps(monkeypatch):
    """The view of a training step takes it on a thread, so that no new process imports torch."""
    monkeypatch.setattr(inside, "JobQueue", ThreadedQueue)


@pytest.fixture
def cli(capsys):
    """Run a command line: `cli("generate --length 5 -m", path)`."""

    def call(words, *more):
        status = run([*words.split(), *map(str, more)])
        out, err = capsys.readouterr()
        records = [json.loads(line) for line in out.splitlines()] if "--json" in words else None
        return SimpleNamespace(status=status, out=out, err=err, records=records)

    return call


@pytest.fixture
def refused(cli):
    """Run a command line that must fail with one line, and return that line."""

    def call(words, *more):
        result = cli(words, *more)
        assert result.status != 0
        assert not result.out
        (line,) = result.err.splitlines()
        return line

    return call


@pytest.fixture
def new_player(model):
    """A player whose GPT runs between its frames."""
    return lambda **options: TextPlayer(Writer(model, Options(**{"seed": 7} | options)))


@pytest.fixture
def open_window(model_file):
    """Open a window on a dummy display, and return a driver for it."""
    windows = []

    def make(path=model_file, size=(1100, 730), **options):
        windows.append(
            Window(AppState(galton.load(path), Options(**{"seed": 7, "mode": "pairs"} | options), Settings()), size)
        )
        return Driver(windows[-1])

    yield make
    for window in windows:
        window.close()
