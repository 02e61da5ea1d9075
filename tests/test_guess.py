"""The game of Guess, in the window."""

import numpy as np
import pytest


def test_guess_scores_two_teams_against_the_machines_and_leaves_the_page_alone(open_window, prose):
    window = open_window()
    window.key("ctrl+u")
    text = window.text
    window.click("2 teams")
    game = window.panel.game
    assert np.ptp(window.ui.board.scene.focus.odds) < 1e-9  # the pegs give nothing away
    for right in game.writer.options.words:
        window.type(right.upper())
        window.click(window.bin("z"))
    scores = {name: sum(hits) for name, hits in game.hits().items()}
    assert game.text in prose
    assert game.turn is None
    assert scores["Team 2"] < 3 < scores["GPT"] < scores["Team 1"] == 20
    assert window.text == text


@pytest.mark.parametrize("key", ["ctrl+u", "ctrl+f"])
def test_the_window_rests_while_people_think(open_window, key):
    window = open_window()
    window.key(key, "ctrl+e", "delete")
    window.until(lambda: not window.window.busy)
    assert window.panel
    assert window.state.player.writer.scales is None
