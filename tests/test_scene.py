"""The player and its scene, without a window."""

from collections import Counter
from concurrent.futures import Future
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

import galton
from galton.scene import page
from galton.scene.opening import Opening
from galton.scene.paces import PACES
from galton.scene.piles import mean_and_spread
from galton.scene.player import RunState
from galton.scene.text_player import TextPlayer
from galton.writing.options import Options
from galton.writing.writer import Writer


def play(player, seconds, fps=30):
    for _ in range(round(seconds * fps)):
        player.advance(1 / fps)
    return player.page.text


@pytest.mark.parametrize("pace", ["single", "step", "flow", "torrent"])
@pytest.mark.parametrize("fps", [20, 144])
def test_one_seed_writes_the_same_text_at_any_frame_rate_and_pace(new_player, model, pace, fps):
    player = new_player()
    player.scene.pace = PACES[pace]
    text = play(player, {"single": 5, "step": 12, "flow": 10, "torrent": 2.5}[pace], fps)
    assert len(text) >= 5
    assert text == galton.write(model, len(text), seed=7)


@pytest.mark.parametrize("pace", ["single", "flow"])
@pytest.mark.parametrize("stop", ["pause", "hold", "nothing"])
def test_a_replay_falls_in_order_and_the_page_goes_on_as_if_it_had_not(new_player, model, pace, stop):
    player = new_player()
    player.scene.pace = PACES[pace]
    before = play(player, 2)
    if stop == "pause":
        player.pause()
    drops = list(islice(player.writer.drops(player.writer.start(passage=5)), 12))
    player.replay(drops[::-1])
    play(player, 0.5)
    player.replay(drops)
    bins = []
    for _ in range(300):
        if stop == "hold":
            player.hold(call_back=True)
        player.advance(1 / 30)
        if player.replayed > len(bins):
            bins.append(player.scene.landings[-1].bin)
        if player.replayed == len(drops):
            break
    assert bins == [drop.bin for drop in drops]
    assert (player.text, player.paused) == (before, stop == "pause")
    player.go_on()
    text = play(player, 3)
    assert len(text) > len(before)
    assert text == galton.write(model, len(text), seed=7)


def test_the_beads_are_in_the_same_places_at_any_frame_rate(new_player):
    places = []
    for fps in (20, 144):
        player = new_player(mode="pairs")
        player.scene.pace = PACES["flow"]
        play(player, 3, fps)
        places.append(np.hstack([wave.beads.at(player.scene.clock - wave.start)[0] for wave in player.scene.waves]))
    assert places[0] == pytest.approx(places[1], abs=1e-3)


def test_the_opening_makes_the_bell_then_gibberish_and_hands_a_clean_context_to_the_gpt(new_player, model):
    player, opening = new_player(mode="random"), Opening()
    bell = None
    while not opening.over:
        if player.mode == "bell":
            bell = player.scene.piles.counts, player.text
        opening.advance(player)
        player.scene.pace = opening.pace(PACES["single"])
        player.advance(1 / 30)
    counts, text = bell
    assert (counts.sum() > 500, text) == (True, "")
    assert mean_and_spread(counts)[0] == pytest.approx((len(counts) - 1) / 2, abs=0.5)
    drops = player.page.drops[: player.page.written]
    assert sum(drop.place.mode == "random" for drop in drops) > 10
    written = "".join(drop.character for drop in drops if drop.place.mode == "gpt")
    assert written == galton.write(model, len(written), seed=7) != ""


class Late:
    """An executor that works only when it is told to."""

    def submit(self, work, *arguments):
        future = Future()
        self.finish = lambda: future.set_result(work(*arguments))
        return future


def test_a_late_gpt_skips_nothing(new_player, model):
    player = new_player()
    player.inference = Late()
    for _ in range(10):
        play(player, 1)
        player.inference.finish()
    assert player.page.text == galton.write(model, player.page.written, seed=7) != ""


def test_a_reply_from_before_a_change_of_mode_is_ignored(new_player):
    player = new_player()
    player.inference = Late()
    play(player, 0.1)
    player.begin(mode="bell")
    player.inference.finish()
    play(player, 3)
    assert {drop.place.mode for drop in player.page.drops} == {"bell"}


def test_rewinding_and_going_on_repeats_the_text(new_player):
    player = new_player()
    text = play(player, 10)
    player.seek(12)
    assert (play(player, 2), player.page.caret) == (text, 12)
    assert player.scene.focus.character == text[12]
    player.step()
    assert (play(player, 4), player.page.caret) == (text, 13)
    player.go_on()
    assert play(player, 10).startswith(text)


def test_dropping_again_forks_the_text_and_undo_brings_it_back(new_player):
    player = new_player(mode="random")
    text = play(player, 6)
    outcomes = set()
    player.seek(10)
    for _ in range(6):
        player.drop_again()
        outcomes.add(play(player, 2))
    assert len(outcomes) > 3
    assert {outcome[:-1] for outcome in outcomes} == {text[:10]}
    for _ in range(6):
        player.undo()
    assert player.page.text == text


def test_a_forced_ball_lands_in_its_bin_and_the_gpt_goes_on_from_there(new_player):
    player = new_player()
    text, bin = play(player, 4), player.scene.bins.labels.index("q")
    player.force(bin)
    assert play(player, 3).lower().startswith(text.lower() + "q")
    assert player.page.drops[len(text)].place.seen[-1].lower() == "q"


def test_a_slider_spares_the_balls_in_the_air(new_player):
    player = new_player()
    play(player, 3)
    falling = player.page.drops[: player.page.launched]
    player.tune(temperature=0)
    play(player, 4)
    assert player.page.drops[: len(falling)] == falling
    assert {drop.probability for drop in player.page.drops[len(falling) :]} == {1}


def test_while_paused_a_slider_solves_the_waiting_drop_again_with_the_same_coins(new_player):
    player = new_player()
    play(player, 3)
    player.pause()
    before = player.upcoming
    player.tune(temperature=2)
    play(player, 1)
    assert player.scene.focus.sampling_probs.max() < before.sampling_probs.max()
    player.tune(temperature=0.8)
    assert player.upcoming.path == before.path


def test_a_pour_converges_on_the_theory_and_writes_nothing(new_player):
    player = new_player(mode="bell", bias=0.3)
    player.scene.pace = replace(PACES["pour"], beads=20_000)
    play(player, 2.3)
    early, rows = player.scene.piles.distance, len(player.scene.bins) - 1
    assert play(player, 25) == ""
    assert player.scene.piles.distance < early / 3
    assert mean_and_spread(player.scene.piles.counts) == pytest.approx((0.3 * rows, (0.21 * rows) ** 0.5), abs=0.03)


def test_the_page_keeps_a_bounded_history_and_loses_no_text_with_it(new_player, model, monkeypatch):
    monkeypatch.setattr(page, "HISTORY", 100)
    player = new_player(mode="pairs", prompt="Wind")
    player.scene.pace = PACES["torrent"]
    text = play(player, 6)
    assert player.page.written <= 110 < 1000 < len(text)
    assert text == "Wind" + galton.write(model, len(text) - 4, mode="pairs", prompt="Wind", seed=7)


def test_a_full_page_forgets_its_oldest_text_but_not_what_was_typed(new_player, monkeypatch):
    monkeypatch.setattr(page, "HISTORY", 20)
    monkeypatch.setattr(page, "LONGEST", 400)
    player = new_player(mode="pairs", prompt="Wind")
    player.scene.pace = PACES["torrent"]
    text = play(player, 6)
    assert text.startswith("Wind")
    assert len(text) < 450
    assert text.endswith("".join(drop.character for drop in player.page.drops[: player.page.written]))


def test_one_ball_falls_at_a_time_and_the_board_shows_only_its_odds():
    player, frames = TextPlayer(Writer(galton.load(), Options(seed=1))), Counter()
    for _ in range(60 * 60):
        player.advance(1 / 60)
        (wave,), drop = player.scene.waves, player.upcoming
        frames[drop] += 1
        assert player.scene.focus is drop
        assert player.scene.setting_at(0).odds is player.scene.setting_at(30).odds is wave.setting.odds is drop.odds
        assert np.allclose(player.scene.piles.odds, drop.odds)
    assert 2 * 60 < len(player.page.text) < 3 * 60
    sure, open = ([n for drop, n in frames.items() if low <= drop.entropy < high] for low, high in ((0, 0.3), (3, 9)))
    assert np.mean(open) > 5 * np.mean(sure)


def test_a_stream_stands_still_when_paused_and_an_edit_calls_it_back(new_player):
    player = new_player(mode="pairs")
    player.scene.pace = PACES["flow"]
    text = play(player, 3)
    player.pause()
    assert (play(player, 3), player.state) == (text, RunState.FROZEN)
    player.type("e")
    assert (play(player, 3), player.state) == (text + "e", RunState.PAUSED)
    assert not player.scene.typed, "the typed character's ball has landed"


def test_a_hold_outlasts_the_wait_after_a_key(new_player):
    player = new_player(mode="pairs")
    player.type("Wind")
    for _ in range(90):
        player.hold()
        player.advance(1 / 30)
    assert player.page.launched == 0
    assert play(player, 2) != "Wind"


def test_the_piles_fill_when_a_ball_is_called_back_before_any_bead_has_landed(new_player):
    player = new_player()
    while not player.scene.waves:
        player.advance(0.01)
    player.pause()
    for _ in range(100):
        player.advance(0.05)
    assert player.scene.piles.counts.sum() == player.scene.piles.enough
