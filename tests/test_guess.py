"""The game of Guess, in the window."""

from dataclasses import replace

import numpy as np
import pytest

from galton.app.panels import guess
from galton.writing.word_bins import LISTED
from galton.writing.writer import Writer


def play(window, game):
    window.key("ctrl+u")
    window.click(game)


def test_guess_scores_two_teams_against_the_machines_and_leaves_the_page_alone(open_window, prose):
    window = open_window()
    play(window, "Guess the letter")
    text = window.text
    window.click("2 teams")
    game = window.panel.game
    window.until(lambda: game.is_prepared)
    assert np.ptp(window.ui.board.scene.focus.odds) < 1e-9  # the pegs give nothing away
    for right in game.writer.options.words:
        window.type(right.upper())
        window.click(window.bin("z"))
    scores = {name: sum(hits) for name, hits in game.hits().items()}
    assert game.text in prose
    assert game.over
    assert scores["Team 2"] < 3 < scores["GPT"] < scores["Team 1"] == 20
    assert window.text == text


def test_words_are_guessed_among_bins_that_give_nothing_away(open_window, prose, monkeypatch):
    monkeypatch.setattr(guess, "fresh_seed", lambda: 3)
    window = open_window()
    sessions = window.state.sessions
    sessions.set_model(replace(sessions.active, text=prose))
    play(window, "Guess the word")
    game = window.panel.game
    window.until(lambda: game.is_prepared)
    for number, asked in enumerate(game.rounds):
        window.play(0.05)
        scene = window.ui.board.scene
        words = scene.labels[:LISTED]
        answer = game.passage[asked.start : asked.end]
        assert game.text == game.passage[: asked.start]
        assert list(words) == sorted(words, key=str.casefold)
        assert np.ptp(scene.focus.odds) < 1e-9
        if number % 2 and answer.isalpha() and answer in words:
            window.type(answer)
            window.key("return")
        else:
            window.click((window.layout.bin_middle([*words, answer].index(answer)), window.layout.labels))
        assert scene.preview.odds is asked.drop.odds
        window.key("return")
    assert game.hits()["You"] == [True] * 10
    assert sum(asked.drop.bin == LISTED for asked in game.rounds) < 5  # so that the last bin is no safe bet
    assert game.text in prose


@pytest.mark.parametrize("keys", ["ctrl+u down down return", "ctrl+f"])
def test_the_window_rests_while_people_think(open_window, keys, monkeypatch):
    monkeypatch.setattr(Writer, "most_tries", 1)
    window = open_window()
    window.key(*keys.split())
    window.key("ctrl+e", "delete")
    window.until(lambda: not window.window.busy)
    assert window.panel
    assert window.state.player.writer.scales is None
