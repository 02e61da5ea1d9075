"""The keys of a text editor, on the page."""

import pygame
from pygame import Event

from galton.app.ui_state import UiState
from galton.draw.page import PageView
from galton.ui import clipboard, editing


def edit(ui: UiState, view: PageView, event: Event) -> bool:
    """Say whether the key was one of the page's."""
    state, player, page, name = ui.state, ui.state.player, ui.state.player.page, editing.key_name(event)
    selected = page.anchor is not None
    if (offset := editing.destination(view, page.text, page.caret, name)) is not None:
        select = bool(event.mod & pygame.KMOD_SHIFT)
        if selected and not select and name in ("left", "right"):
            offset = page.selection.start if offset < page.caret else page.selection.stop
        player.move_caret(offset, select=select)
    elif name.removeprefix("ctrl+") in ("backspace", "delete"):
        other = editing.step(page.text, page.caret, forwards="delete" in name, by_word="ctrl" in name)
        state.type("", None if selected else slice(*sorted((page.caret, other))))
    elif name == "return":
        state.type("\n")
    elif name == "ctrl+v":
        state.type(clipboard.read().replace("\r\n", "\n").replace("\r", "\n"))
    elif name == "ctrl+x" and selected:
        ui.copy()
        state.type("")
    elif name == "ctrl+a":
        player.move_caret(len(page.text))
        page.select_from(0)
    else:
        return False
    return True
