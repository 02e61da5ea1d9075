"""The tour, as a class would go through it."""

import numpy as np
import pytest

import galton
from driving import Driver
from galton.app import tour
from galton.app.settings import Settings
from galton.app.state import AppState
from galton.app.window import Window
from galton.writing.options import Options

NAMES = "Anna Bella Biscuit Fido Giovanni Isabella Joanne Max Mohammed Ngozi Oluwaseun Priya Rex Siobhan Xiaoming Zoë"


def go_to(window, title):
    window.ui.tour.go_to([step.title for step in tour.steps()].index(title))
    ready(window)


def ready(window):
    window.play(0.1)
    window.until(lambda: window.state.player.upcoming)
    window.play(0.1)
    window.until(lambda: not (isinstance(window.panel, tour.InsidePanel) and window.panel._inspecting))
    window.play(0.1)


def test_the_tour_is_offered_once_and_its_ten_minute_path_is_short(open_window):
    window, visited = open_window(), []
    window.click("How does it work?")
    while window.ui.tour.number is not None:
        visited.append(window.ui.tour.number)
        window.click("next")
    assert visited == [number for number, step in enumerate(tour.steps()) if step.short]
    assert 6 < len(visited) <= 10
    assert "How does it work?" not in [control.name for control in window.ui.widgets.controls.all]


def test_every_step_is_the_same_paused_example_by_any_route_and_its_button_works(open_window):
    window, seen = open_window(size=(900, 600)), {}
    numbers = [number for number, step in enumerate(tour.steps()) if step.view != "training"]  # which starts torch
    for number in numbers + numbers[::-1]:
        step = tour.steps()[number]
        go_to(window, step.title)
        assert window.state.scene.resting
        example = window.text, window.state.player.upcoming.path
        assert seen.setdefault(number, example) == example
        if step.button and step.action not in ("train", "choose file"):
            window.click("do it")
        window.key("ctrl+up")
        window.play(1, fps=2)
        assert not (window.message and window.message.trouble)
    assert Settings()["temperature"] == Options.temperature


def test_the_copying_head_is_found_points_at_the_next_letter_and_is_needed(open_window):
    window, right = open_window(), {"on": [], "off": []}
    go_to(window, "Attention looks back")
    for name in NAMES.split():
        window.click("name")
        window.type(name)
        window.key("return")
        ready(window)
        seen, writer, place = window.panel.activations, window.state.player.writer, window.state.player.place
        wanted = len("\nThe dog was called ") + max(2, len(name) - 2)
        assert seen.text[seen.head.pattern[-1].argmax()] == seen.text[wanted]
        for state, off in (("on", ()), ("off", (seen.head.place,))):
            probs = writer.with_options(heads_off=off).probs_at([place])[0]
            right[state].append(writer.bins.characters[probs.argmax()] == seen.text[wanted])
    assert np.mean(right["on"]) > 0.95
    assert np.mean(right["off"]) < 0.3
    go_to(window, "Without that head")
    z = window.state.scene.bins.labels.index("z")
    assert window.state.scene.focus.odds[z] > 0.99
    window.click("do it")
    ready(window)
    assert window.state.scene.focus.odds[z] < 0.05


def test_three_temperatures_write_what_each_would_alone(open_window):
    window = open_window()
    go_to(window, "Temperature")
    window.click("do it")
    window.until(lambda: all(len(board.player.text) > 32 for board in window.panel.boards))
    for board, temperature in zip(window.panel.boards, (0.2, 0.8, 2), strict=True):
        alone = galton.write("shakespeare", 9, prompt=window.text, seed=1, temperature=temperature)
        assert board.player.text.startswith(window.text + alone)


def test_a_tour_begun_during_the_opening_leaves_the_gpt_writing(model):
    window = Driver(Window(AppState(model, Options(seed=1), Settings(), opening=True)))
    window.key("ctrl+t", "ctrl+t")
    window.window.close()
    assert window.state.player.mode == "gpt"


@pytest.mark.usefixtures("training_gate")
def test_the_board_takes_up_a_text_that_was_dropped_while_the_tour_showed_another_model(open_window, text_file):
    window = open_window()
    window.ui.tour.go_to(next(number for number, step in enumerate(tour.steps()) if step.model == "numbers"))
    window.drop(text_file)
    window.click("next")
    window.until(lambda: not window.training.busy)
    window.click("leave the tour")
    assert window.state.active.name == "diary"


def test_the_studio_takes_the_users_model_in_the_place_of_a_recording(open_window):
    window = open_window()
    go_to(window, "Tokens")
    window.key("ctrl+s")
    assert window.studio.draft.model is window.state.sessions.own.active.model


def test_a_clicker_turns_the_tour(open_window):
    window = open_window()
    window.key("ctrl+t", "page down", "page down", "page up")
    assert window.ui.tour.number == 1


def test_the_tour_leaves_the_page_and_its_undo_history_alone(open_window):
    window = open_window()
    window.play(3)
    first = window.text
    window.key("left", "left", "left", "ctrl+shift+r")
    window.play(3)
    forked = window.text
    window.key("ctrl+t", *["page down"] * 6, "ctrl+t")
    assert (window.text, window.state.active.name) == (forked, "small")
    window.key("ctrl+z")
    assert window.text == first


def test_the_tours_lesson_leaves_the_users_model_on_their_board(open_window, training_gate):
    training_gate.clear()
    window = open_window()
    window.ui.tour.go_to(next(number for number, step in enumerate(tour.steps()) if step.action == "train"))
    window.play(0.1)
    window.click("do it")
    window.until(lambda: window.state.active.name == "lesson")
    window.click("leave the tour")
    assert (window.state.active.name, window.panel) == ("small", None)
    window.key("ctrl+l")
    assert window.training.run is None, "the lesson's losses would pass for those of the user's text"


def test_escape_leaves_each_steps_panel_open_and_leads_back_to_it(open_window):
    window = open_window()
    for number, step in enumerate(tour.steps()):
        if step.view and step.view != "training":  # which starts torch
            window.ui.tour.go_to(number)
            panel = window.panel
            window.key("escape", "escape")
            assert window.panel is panel
            window.key("ctrl+d", "escape")
            assert window.panel is panel


def test_the_three_boards_stop_on_escape_and_come_back_with_the_steps_button(open_window):
    window = open_window()
    go_to(window, "Temperature")
    panel = window.panel
    window.key("ctrl+d")
    window.click("do it")
    assert window.panel is panel
    assert panel.writing
    window.key("escape")
    assert not panel.writing
