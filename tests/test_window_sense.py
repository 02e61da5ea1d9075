"""Making a learned text make sense, in the window."""
# ruff: noqa: F811  (a test names the fixture that is imported for it)

import shutil
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest

import galton
from documents import write
from galton import model_store, sense
from galton.app import token_models, training_controller
from galton_model.tokens import hub, loaded
from galton_model.training import tuning
from job_threads import ThreadedQueue
from quick_training import quick_training  # noqa: F401
from test_tuning import NOTE, base  # noqa: F401
from tiny_token_model import empty_hub  # noqa: F401

MAKE_SENSE = "Make it make sense"
REVISION = "ab" * 20
FRENCH = "Le phare est allumé à six heures. Une mouette reste sur la rampe, et nous avons de la soupe pour le dîner. "


@pytest.fixture
def mock_hub(base, tmp_path, monkeypatch, training_gate):
    """Stands in for the download of the quick base. It waits half way while `open` is cleared."""
    cached = tmp_path / "hub" / "models--HuggingFaceTB--SmolLM2-135M"
    mock = SimpleNamespace(cached=cached, asked=[], open=threading.Event(), failure="")
    mock.open.set()

    def download(address, report):
        mock.asked.append(address)
        report(1, 2)
        while not mock.open.wait(0.01):
            report(1, 2)
        if mock.failure:
            raise galton.Mistake(mock.failure)
        shutil.copytree(base, cached / "snapshots" / REVISION)
        (cached / "refs").mkdir()
        (cached / "refs" / "main").write_text(REVISION, encoding="utf-8")
        return cached / "snapshots" / REVISION

    def options(**given):
        """Only a fine-tune is given its time."""
        return usual(**given) if "seconds" in given else brief(**given)

    brief = training_controller.TrainOptions
    usual = tuning.TrainOptions
    monkeypatch.setattr(training_controller, "TrainOptions", options)
    monkeypatch.setattr(tuning, "USUAL_STEPS", 8)
    monkeypatch.setattr(hub, "download", download)
    monkeypatch.setattr(token_models, "JobQueue", ThreadedQueue)
    return mock


def learn(window, name, text):
    window.drop(write(name, text))
    finish(window)


def finish(window):
    window.until(lambda: not window.training.busy)
    window.state.messages.clear()
    window.play(0.1)


def controls(window):
    return {control.name for control in window.ui.widgets.controls.all}


def test_a_learned_text_is_made_to_make_sense_and_the_result_is_a_model_like_any_other(
    open_window, mock_hub, training_gate
):
    window = open_window()
    learn(window, "log.txt", NOTE * 2)
    window.key("escape")
    window.click(MAKE_SENSE)
    assert not mock_hub.asked

    Path("log.txt").unlink()
    training_gate.clear()
    window.click("Quick")
    assert window.state.active.name == "log"
    window.until(lambda: window.state.active.card.base)
    assert (window.state.active.name, window.state.active.card.steps) == ("log-sense", 2)
    process = window.state.sessions.token_models.process
    training_gate.set()
    finish(window)
    assert window.state.active.path == model_store.own()["log-sense"]
    assert window.state.sessions.token_models.process is process
    assert len(window.training.run.snapshots) == 4

    window.click("Show the exact figures")
    window.click("Train for longer")
    finish(window)
    assert galton.load("log-sense-2").card.steps > 2 * galton.load("log-sense").card.steps
    assert mock_hub.asked == [model_store.SMALL_BASE]

    window.click("Games")
    window.click("Guess the word")
    window.until(lambda: window.panel.game.turn)
    assert window.panel.game.writer.card.base
    window.click("Inside")
    assert "is a token model" in window.message.text
    window.key("ctrl+d")
    window.click("Rename…")
    window.key("ctrl+a")
    window.type("keeper")
    window.key("return")
    assert window.state.settings.last_model().name == "keeper"
    window.click("Delete…")
    window.click("Yes, delete")
    assert set(model_store.own()) == {"log", "log-sense"}


def test_a_download_that_is_stopped_or_fails_loses_nothing_and_closing_keeps_what_was_learned(
    open_window, mock_hub, training_gate
):
    window = open_window()
    learn(window, "log.txt", NOTE * 2)
    mock_hub.open.clear()
    window.click("Quick")
    window.until(lambda: window.training.run.job.share == 0.5)
    window.click("stop")
    mock_hub.failure = "Can't download it."
    window.click("Quick")
    window.until(lambda: len(mock_hub.asked) == 2)
    mock_hub.open.set()
    window.until(lambda: not window.training.busy)
    assert (window.message.text, window.state.active.name) == (mock_hub.failure, "log")
    assert list(model_store.own()) == ["log"]

    mock_hub.failure = ""
    training_gate.clear()
    window.click("Quick")
    window.until(lambda: window.training.run.snapshots)
    assert window.ui.close() is None
    assert 0 < galton.load("log-sense").card.steps < 8


def test_a_base_that_was_said_to_be_here_is_never_downloaded(open_window, mock_hub):
    model_store.load(model_store.SMALL_BASE)
    window = open_window()
    learn(window, "log.txt", NOTE * 2)
    assert window.training.bases_here == {model_store.SMALL_BASE}
    shutil.rmtree(mock_hub.cached)
    window.click("Quick")
    window.until(lambda: not window.training.busy)
    assert "no longer on this computer" in window.message.text
    assert (len(mock_hub.asked), window.training.bases_here) == (1, set())


def test_the_list_offers_the_download_of_a_missing_base(open_window, mock_hub):
    path = galton.train(NOTE, model_store.SMALL_BASE, steps=1).save("note.safetensors")
    shutil.rmtree(mock_hub.cached)
    loaded.unload()
    window = open_window()
    window.drop(path)
    window.until(lambda: window.state.sessions.token_models.absent)
    assert "note needs SmolLM2-135M" in window.message.text
    assert len(mock_hub.asked) == 1
    window.key("ctrl+d")
    window.click("Download")
    window.until(lambda: window.state.active.name == "note" and not window.state.sessions.token_models.busy)
    assert mock_hub.asked[1:] == [f"{model_store.SMALL_BASE}@{REVISION}"]


def test_neither_another_language_nor_a_list_of_names_gets_the_offer(open_window, mock_hub):
    window = open_window()
    names = "".join(f"{word}\n" for word in dict.fromkeys(NOTE.replace(".", "").split()))
    for name, text in (("phare.txt", FRENCH * 2), ("words.txt", names)):
        learn(window, name, text)
        assert "Train for longer" in controls(window)
        assert "Quick" not in controls(window)
        window.key("escape")
        assert MAKE_SENSE not in controls(window)


@pytest.mark.usefixtures("mock_hub")
def test_the_command_and_python_warn_of_another_language(cli):
    command = f"train --steps 1 --json --from {model_store.SMALL_BASE}"
    assert sense.NOT_ENGLISH in " ".join(cli(command, write("phare.txt", FRENCH * 2)).err.split())
    with pytest.warns(match="look like English"):
        galton.train(FRENCH * 2, model_store.SMALL_BASE, steps=1)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mo: omg r u coming tonite?? 12:30 at the pub\nZed: yeah mate, running late lol 😂\n", True),
        ("Маяк зажгли в шесть часов. It was OK. Ветер повернул на север, и чайка сидела на перилах.", False),
        ("灯塔六点亮了。风转向北方，一只海鸥整天停在栏杆上。The end.", False),
        ("A title page in English. " * 50 + FRENCH * 200, False),
    ],
    ids=["chat", "russian", "chinese", "preface"],
)
def test_a_text_is_english_by_most_of_its_letters(text, expected):
    assert sense.is_english(text) == expected
