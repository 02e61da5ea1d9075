"""Typed words are never lost: not to a crash, another page, another window or a damaged file."""

import signal
import subprocess
import sys
import threading
from datetime import UTC, datetime, timedelta

import pytest

import galton
from galton import model_store
from galton.app import saved_pages
from galton.app.kept import Kept
from galton.app.saved_pages import SavedPage, SavedPages
from galton_model import files
from galton_model.errors import Mistake

WORDS = "These words are mine, and there are more than forty letters."


OTHERS = "Quite another paragraph, which is every bit as long as that!"


BRING_BACK = "Bring it back"


@pytest.fixture(autouse=True)
def quick_writes(monkeypatch):
    monkeypatch.setattr(saved_pages, "WRITE_SECONDS", 0.01)
    monkeypatch.setattr(saved_pages, "RETRY_SECONDS", 0.01)


def saved(window=None):
    """What another start would find, newest first, once a window that is still open has had its say."""
    if window:
        window.play(0.05)
        window.until(lambda: not window.ui.notebook.pages.busy, fps=1000)
    return [page.words for page in SavedPages().newest_first]


def controls(window):
    return [control.name for control in window.ui.widgets.controls.all]


def paused(window):
    window.state.player.pause()
    return window


@pytest.mark.parametrize(("keys", "source"), [((), "page"), (("ctrl+s",), "studio"), (("ctrl+t",), "tour")])
def test_words_are_saved_while_the_window_is_open_and_offered_at_the_next_start(open_window, keys, source):
    window = paused(open_window())
    window.key(*keys)
    window.type("Dear Zoë")
    assert saved(window) == ["Dear Zoë"]
    window = open_window()
    assert window.ui.notebook.offer.source == source
    window.click(BRING_BACK)
    assert (window.studio.draft.area.text if source == "studio" else window.text).endswith("Dear Zoë")
    assert BRING_BACK not in controls(window)


def test_a_page_comes_back_with_its_authors_and_is_not_listed_twice(open_window):
    window = open_window()
    window.type(WORDS)
    window.until(lambda: len(window.text.partition(WORDS)[2]) > 5)
    window.window.close()
    before = window.state.player.page
    window = open_window(model_store.find("numbers"), mode="gpt")
    window.click(BRING_BACK)
    assert (window.text, window.state.player.page.authors) == (before.text, before.authors)
    window.type("And more.")
    assert saved(window) == [window.text[window.text.index(WORDS) :]]


def test_a_folded_page_has_the_offer_under_the_board(open_window):
    window = paused(open_window())
    window.type(WORDS)
    window.key("ctrl+b")
    window.window.close()
    window = open_window()
    window.click(BRING_BACK)
    assert window.text.endswith(WORDS)


def test_a_declined_page_is_not_offered_again_but_stays_in_the_list(open_window):
    window = paused(open_window())
    window.type(WORDS)
    window.window.close()
    window = open_window()
    window.click("No, thanks")
    window.window.close()
    window = open_window()
    assert BRING_BACK not in controls(window)
    window.click("kept")
    window.click("Open")
    assert window.text.endswith(WORDS)


def test_a_prompt_or_a_file_was_never_typed(open_window, text_file):
    window = open_window(prompt=WORDS)
    window.key("ctrl+t", *["page down"] * 4, "backspace", "ctrl+t", "ctrl+s")
    window.drop(text_file)
    window.until(lambda: window.studio.draft.has_words)
    window.window.close()
    assert saved() == []


@pytest.mark.parametrize("in_studio", [False, True])
@pytest.mark.parametrize("keys", [["ctrl+a"], ["ctrl+a", "delete"], ["ctrl+z"], ["backspace"] * len(WORDS)], ids=len)
def test_a_page_that_is_wiped_in_any_way_stays_as_an_earlier_one(open_window, keys, in_studio):
    window = paused(open_window())
    if in_studio:
        window.key("ctrl+s")
    window.type(WORDS)
    window.key(*keys)
    window.type(OTHERS)
    assert saved(window) == [OTHERS, WORDS]


def test_a_short_page_outlasts_clearing_and_a_typo_does_not(open_window):
    window = paused(open_window())
    window.type("A haiku")
    window.key("ctrl+n")
    window.type("Teh")
    window.key("backspace", "backspace")
    window.type("he end")
    assert saved(window) == ["The end", "A haiku"]
    window.key("ctrl+shift+k")
    window.click("Remove")
    assert saved(window) == ["The end"]


def test_a_typed_page_outlasts_a_poster_that_takes_its_place(open_window):
    galton.poster("shakespeare", length=5).save("art.svg")
    window = paused(open_window())
    window.type(WORDS)
    window.drop("art.svg")
    window.until(lambda: WORDS not in window.text)
    assert saved(window) == [WORDS]


def test_frames_go_on_while_the_disk_hangs(open_window, monkeypatch):
    disk = threading.Event()
    save = files.save_private
    monkeypatch.setattr(files, "save_private", lambda *arguments: disk.wait(60) and save(*arguments))
    window = paused(open_window())
    for letter in "Non-stop":
        window.type(letter)
    assert saved() == []
    disk.set()
    assert saved(window) == ["Non-stop"]


def test_a_failed_write_is_shown_until_one_succeeds(open_window, home):
    home.mkdir()
    (home / "pages").write_bytes(b"in the way")
    window = paused(open_window())
    window.type(WORDS)
    window.until(lambda: "not being saved" in window.ui.notebook.pages.trouble, fps=1000)
    (home / "pages").unlink()
    window.until(lambda: not window.ui.notebook.pages.trouble, fps=1000)
    assert saved() == [WORDS]


def test_a_window_that_closes_with_unsaved_words_says_so(open_window, home):
    window = open_window()
    home.mkdir(exist_ok=True)
    (home / "pages").write_bytes(b"in the way")
    window.type(WORDS)
    with pytest.raises(Mistake, match="not being saved"):
        window.window.close()
    (home / "pages").unlink()


def test_two_windows_keep_each_others_pages(open_window):
    first = paused(open_window())
    second = paused(open_window())
    first.type(WORDS)
    second.type(OTHERS)
    assert saved(first) and saved(second) == [OTHERS, WORDS]
    first.key("ctrl+shift+k")
    assert [page.words for page in first.ui.notebook.earlier_pages] == [OTHERS]


def test_the_oldest_pages_give_way_but_never_to_scraps(monkeypatch):
    monkeypatch.setattr(saved_pages, "MOST_PAGES", 2)
    monkeypatch.setattr(saved_pages, "MOST_SCRAPS", 2)
    Kept().add("A kept line.", "small")
    pages = SavedPages()
    for number, text in enumerate([f"1 {WORDS}", f"2 {WORDS}", f"3 {WORDS}", "a", "b", "c"]):
        typed_at = datetime(2020, 1, 1, tzinfo=UTC) + timedelta(days=number)
        pages.save(SavedPage(str(number), "page", text, "t" * len(text), typed_at))
    pages.close()
    assert saved() == ["c", "b", f"3 {WORDS}", f"2 {WORDS}"]
    assert len(list(pages.folder.iterdir())) == 4
    assert len(Kept().lines) == 1


def test_files_of_a_newer_release_are_left_alone_and_a_damaged_page_is_set_aside(open_window, home):
    (home / "pages").mkdir(parents=True)
    newer = home / "kept.json", home / "pages" / "newer.json"
    for path in newer:
        path.write_bytes(b'{"format": 99}')
    (home / "pages" / "empty.json").touch()
    window = open_window(prompt="A line. " * 9)
    assert "empty.damaged" in window.message.text
    window.key("ctrl+k")
    assert "newer format" in window.message.text
    assert {path.read_bytes() for path in newer} == {b'{"format": 99}'}


TYPED_THEN_SIGNALLED = """
import os, sys
import pygame
from galton.app import loop
from galton.cli import main

def run(window, seconds, run=loop.run):
    pygame.event.post(pygame.Event(pygame.TEXTINPUT, text="My last words"))
    window.frame(0)
    while number == 9 and window.ui.notebook.pages.busy:
        window.frame(0)
    os.kill(os.getpid(), number)
    return run(window, seconds)

number = int(sys.argv.pop())
loop.run = run
main()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such signals")
@pytest.mark.parametrize(("name", "status"), [("SIGHUP", 130), ("SIGTERM", 130), ("SIGKILL", -9)])
def test_typed_words_outlast_the_process(home, name, status):
    command = [sys.executable, "-c", TYPED_THEN_SIGNALLED, str(signal.Signals[name].value)]
    assert subprocess.run(command, timeout=90).returncode == status
    assert saved() == ["My last words"]
    assert list(home.rglob("*.tmp")) == []


def test_the_last_page_is_kept_from_an_audience_and_offered_only_until_the_user_types(open_window):
    window = paused(open_window())
    window.type(WORDS)
    window.window.close()
    window = open_window()
    for key in ("ctrl+t", "f11"):
        window.key(key)
        assert BRING_BACK not in controls(window)
        window.key(key)
        assert BRING_BACK in controls(window)
    window.type("A")
    assert BRING_BACK not in controls(window)
