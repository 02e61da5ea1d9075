"""Give me 20, in the window."""

from queue import SimpleQueue
from threading import Event

import pygame
import pytest

from galton import model_store
from galton.app.kept import Kept
from galton.app.panels import suggest_sheet
from galton.ui import clipboard
from galton.writing.suggestions import Shortlist, Suggestion
from galton_model.errors import Mistake


def texts(window):
    return [row.text for row in window.panel.sheet.rows]


def finish(window):
    window.until(lambda: not window.panel.sheet.searching)
    return texts(window)


def point_in_row(window, number, across=100):
    """A point in a row of one line. The star is at the left."""
    box = window.box("suggestions")
    return box.left + across, box.top + 42.4 * (number + 0.5)


class Script:
    """Stands in for the search, and finds what a test tells it to."""

    def __init__(self):
        self.steps = SimpleQueue()
        self.asked = []
        self.ended = Event()

    def shortlists(self, writer, wish, *, seen, round):
        self.asked.append((writer.options.prompt, wish))
        try:
            while (step := self.steps.get(timeout=30)) is not None:
                if isinstance(step, Mistake):
                    raise step
                yield step
        finally:
            self.ended.set()

    def find(self, window, words):
        written = window.panel.sheet.written + 1
        self.steps.put(Shortlist(tuple(Suggestion(word, 0, ()) for word in words.split()), written, "and th"))
        window.until(lambda: window.panel.sheet.written == written)
        return " ".join(texts(window))

    def end(self, window, how=None):
        self.steps.put(how)
        return " ".join(finish(window))


@pytest.fixture
def script(monkeypatch):
    script = Script()
    monkeypatch.setattr(suggest_sheet, "shortlists", script.shortlists)
    return script


def test_a_list_gives_twenty_to_replay_star_copy_and_print(open_window):
    window = open_window(model_store.find("names"), mode="gpt")
    window.play(1)
    window.click("Give me 20 new ones")
    page = window.text
    first = finish(window)
    assert len(set(first)) == 20

    window.click(point_in_row(window, 2))
    scene = window.ui.board.scene
    drops = window.panel.chosen.drops
    window.until(lambda: not scene.replaying)
    assert "".join(drop.character for drop in drops).strip() == first[2]
    assert (scene.replayed, scene.landings[-1].bin, window.text) == (len(drops), drops[-1].bin, page)

    window.click(point_in_row(window, 0, across=15))
    window.key("space", "down", "space", "down", "space", "space")
    starred = [first[0], *first[2:4]]
    assert [line.text for line in Kept().lines] == starred[::-1]

    window.click("More like ★")
    second = finish(window)
    assert (second[:3], window.panel.sheet.wish.like) == (starred, tuple(starred))
    assert second[3:]
    assert not set(second[3:]) & set(first)

    window.click("Copy ★")
    assert clipboard.read().splitlines() == starred
    window.click("Print ★")
    assert window.studio.is_open
    assert window.studio.draft.area.text.splitlines() == starred
    window.key("escape", "ctrl+f")
    assert texts(window) == second


def test_rows_keep_their_places_as_they_come_and_are_ranked_below_the_pointer(open_window, script):
    window = open_window()
    window.key("ctrl+f")
    assert script.find(window, "a b c d") == "a b c d"
    assert script.find(window, "e d c a") == "a e c d"
    window.point(point_in_row(window, 1))
    assert script.find(window, "f g d h") == "a e f d g h"
    assert script.end(window) == "a e f g d h"


def test_the_list_scrolls_by_the_wheel_and_follows_the_keys(open_window, script):
    window = open_window()
    window.key("ctrl+f")
    script.find(window, " ".join("abcdefghijklmnopqrst"))
    script.end(window)
    window.point(point_in_row(window, 0))
    window.post(pygame.MOUSEWHEEL, y=-2)
    window.click(point_in_row(window, 0))
    assert window.panel.chosen.text == "e"
    window.key("home")
    window.click(point_in_row(window, 1))
    assert window.panel.chosen.text == "b"


def test_the_fields_are_asked_for_by_keyboard_and_a_bad_one_is_refused(open_window, script):
    window = open_window()
    window.key("ctrl+f")
    script.end(window)
    window.key("shift+tab")
    window.type("ten")
    window.key("return")
    assert "number" in window.message.text
    window.key("ctrl+a")
    for typed in ("30", "sea", "The "):
        window.type(typed)
        window.key("return" if typed == "The " else "shift+tab")
    script.end(window, Mistake("That can't be done."))
    _, (beginning, wish) = script.asked
    assert (beginning, wish.containing, wish.longest) == ("The ", "sea", 30)
    assert window.panel.sheet.trouble == "That can't be done."


@pytest.mark.parametrize(
    ("typed", "beginning", "page"),
    [("It rained. Wind", "Wind", "It rained. Windward\n"), ("It rained.", "", "It rained.\nWindward\n")],
)
def test_a_row_goes_on_the_page_and_finishes_what_was_typed(open_window, script, typed, beginning, page):
    window = open_window(mode="gpt", prompt=typed)
    window.key("ctrl+p", "ctrl+f")
    script.find(window, "Windward")
    script.end(window)
    window.key("down", "return")
    assert (script.asked[0][0], window.text, window.panel) == (beginning, page, None)
    window.key("ctrl+z")
    assert window.text == typed


@pytest.mark.parametrize("how", ["closing", "another model"])
def test_the_work_stops(open_window, script, how):
    window = open_window()
    window.key("ctrl+f")
    script.find(window, "a")
    if how == "closing":
        window.key("escape")
    else:
        window.state.sessions.open(model_store.find("names"))
        window.play(0.1)
    script.steps.put(Shortlist((), 2, ""))
    assert script.ended.wait(10)
    assert window.panel is None


def test_a_model_that_works_on_one_line_says_that_it_has_none(open_window):
    window = open_window(model_store.find("blanks"))
    window.key("ctrl+f")
    assert window.panel is None
    assert "needs a model that writes on" in window.message.text
