"""What the window remembers from one day to the next."""

import json

import pytest

import galton
from galton.app.settings import Settings


def test_settings_are_remembered_but_never_change_what_a_seed_writes(open_window, cli, model, model_file):
    window = open_window()
    window.key("ctrl+up", "ctrl+up", "ctrl+shift+b", "ctrl+shift+p", "ctrl+,")
    window.click("Calm: less motion")
    window.window.close()
    assert [Settings()[name] for name in ("temperature", "bins", "calm", "pace")] == [0.9, "all", True, "step"]
    text = cli("play --json --seconds 2 --mode pairs --seed 3 -m", model_file).records[0]["text"]
    assert text == galton.write(model, len(text), mode="pairs", seed=3) != ""


@pytest.mark.parametrize(
    "stored", ["", "{", "[1]", "[" * 9999, json.dumps({"temperature": "hot", "rate": 0, "bins": [], "model": "\0"})]
)
def test_a_damaged_settings_file_is_no_obstacle(cli, home, stored):
    home.mkdir()
    (home / "settings.json").write_text(stored, encoding="utf-8")
    assert cli("play --json --seconds 0.05").records[0]["frames"] > 0


def test_two_windows_keep_each_others_settings():
    first, second = Settings(), Settings()
    first.remember(calm=True)
    second.remember(theme="paper")
    first.save()
    second.save()
    assert (Settings()["calm"], Settings()["theme"]) == (True, "paper")
