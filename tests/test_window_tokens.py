"""Token models in the window."""

# ruff: noqa: F811 (a fixture that is imported is also an argument)

import pickle
from concurrent.futures import Future
from types import SimpleNamespace

import pytest

import galton
from galton import model_store
from galton.app import token_models
from galton.app.session import ActiveModel
from galton.app.settings import Settings
from galton.jobs.child import Reply
from galton.jobs.queue import JobQueue
from galton.scene.text_player import TextPlayer
from galton.writing.recording import recorded_example
from galton.writing.writers import writer_for
from tiny_token_model import SMOL, empty_hub, reconfigured, tiny  # noqa: F401


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"model_type": "t5"}, "it is a t5 model, and Galton needs one that continues a text"),
        ({"model_type": "tomorrow"}, "transformers .* doesn't know tomorrow models"),
        ({"quantization_config": {"quant_method": "gptq", "bits": 4}}, "its weights are quantised"),
        ({"n_embd": 32}, "its weights don't fit its config.json"),
    ],
)
def test_a_model_that_cannot_run_says_why_everywhere(tiny, refused, open_window, monkeypatch, changes, cause):
    folder = reconfigured(tiny, "model", **changes)
    with pytest.raises(galton.Mistake, match=f"^model can't be used: {cause}") as caught:
        galton.write(galton.load(folder), 5)
    assert str(caught.value) in refused("generate -m", folder)
    monkeypatch.setattr(token_models, "JobQueue", QueueInThisProcess)
    window = open_window()
    window.drop(folder.absolute())
    window.until(lambda: window.state.active.name == model_store.DEFAULT)
    assert window.message.text == str(caught.value)


def test_the_window_asks_before_a_download_and_never_starts_one_to_remember(open_window):
    (settings := Settings()).remember(model=SMOL)
    assert settings.last_model().name == model_store.DEFAULT
    window = open_window()
    window.click("model")
    window.click(f"model:{len(model_store.bundled()) - len(model_store.PROPS)}")
    window.until(lambda: window.state.sessions.token_models.absent == SMOL)
    window.play(0.1)
    assert window.box("Download")


class QueueInThisProcess(JobQueue):
    """Jobs and results are pickled as usual, but no second process spends seconds importing transformers."""

    def _converse(self, job, pickled):
        try:
            return Reply(job.id, "result", pickle.loads(pickle.dumps(pickle.loads(pickled)(None))))
        except galton.Mistake as mistake:
            return Reply(job.id, "mistake", str(mistake))


def test_the_window_writes_what_generate_does_through_a_job_queue(tiny, open_window, monkeypatch):
    expected = "ab a" + galton.write(tiny.model, 12, seed=7, prompt="ab a")
    monkeypatch.setattr(token_models, "JobQueue", QueueInThisProcess)
    window = open_window(tiny.address, mode="gpt", prompt="ab a")
    assert window.state.player.writer.model.runner
    window.until(lambda: len(window.text) >= len(expected))
    assert window.text.startswith(expected)

    window.state.player.clear()
    window.type("ababa ab\nb")
    window.state.player.pause()
    window.until(lambda: window.pages.suggestions.words)
    assert window.state.player.page.token_starts == (0, 2, 5, 6, 8, 9)
    window.click("Inside")
    assert window.panel is None
    assert "is a token model" in window.message.text
    window.state.sessions.open(model_store.find("names"))
    window.play(0.1)
    assert window.state.sessions.token_models.process is None


def test_a_model_that_fails_to_load_leaves_the_board(tiny, open_window, monkeypatch):
    def fails(self, function):
        (future := Future()).set_exception(galton.Mistake("It can't be used."))
        return SimpleNamespace(future=future, done=True, outcome=future.exception)

    monkeypatch.setattr(token_models.TokenProcess, "_submit", fails)
    window = open_window()
    window.drop(tiny.folder)
    assert (window.state.active.name, window.message.text) == (model_store.DEFAULT, "It can't be used.")


def test_the_recorded_example_replays_on_the_board_and_stops():
    example = recorded_example()
    player = TextPlayer(writer_for(ActiveModel.of(example).model, example.options))
    for _ in range(2):
        player.tune(temperature=2)
        for _ in range(300):
            player.advance(0.1)
        assert player.text == "The capital of France is Paris, the biggest city of the country."
        assert player.page.token_starts[:8] == (0, 3, 11, 14, 21, 24, 30, 31)
        assert " Paris" in dict(example.likeliest_tokens(player.page.drops[3].place))
        player.again()
