"""What Windows needs to be told, with stand-ins for its side."""

import sys
from pathlib import Path
from unittest.mock import Mock

import pygame
import pytest

from galton.ui import dialog


def test_the_save_dialog_adds_the_extension(monkeypatch):
    tkinter = Mock()
    tkinter.filedialog.asksaveasfilename.return_value = ""
    monkeypatch.setitem(sys.modules, "tkinter", tkinter)
    dialog.ask("Save a copy", Path(), "diary.safetensors", False)
    assert tkinter.filedialog.asksaveasfilename.call_args.kwargs["defaultextension"] == ".safetensors"


@pytest.mark.parametrize(("driver", "scale"), [("windows", 1), ("cocoa", 0.5)])
def test_an_input_method_is_shown_the_caret_on_a_dense_screen(open_window, monkeypatch, driver, scale):
    window = open_window(size=(1100, 730))
    monkeypatch.setattr(window.window, "native", Mock(wraps=window.window.native, size=(550, 365)))
    monkeypatch.setattr(pygame.display, "get_driver", lambda: driver)
    monkeypatch.setattr(pygame.key, "set_text_input_rect", told := Mock())
    window.type("Some words")
    caret = window.pages.view.caret_box(window.state.player.page.caret)
    assert told.call_args.args[0] == pytest.approx([length * scale for length in caret], abs=1)
