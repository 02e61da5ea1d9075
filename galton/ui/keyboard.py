"""What a key is called, on any keyboard.

Outside a field, SDL says nothing of what a key would type. It gives the sign that the key bears without Shift, in the
layout that is on, and the key's place.
"""

import pygame
from pygame import Event

_QUESTION_MARK_ABOVE = "/ß,'+"  # on American, German, French, Spanish and Swedish keyboards, and those like them
_KEYPAD = {"enter": "return", "[+]": "+", "[-]": "-", **{f"[{digit}]": digit for digit in "0123456789"}}


def name_of(event: Event) -> str:
    """pygame's name for the key, after "ctrl+" if Ctrl or ⌘ is held."""
    name, place = pygame.key.name(event.key), event.dict.get("scancode", 0)
    if event.mod & pygame.KMOD_SHIFT and event.key in map(ord, _QUESTION_MARK_ABOVE):
        return "?"
    if not name.isalpha() and pygame.KSCAN_A <= place <= pygame.KSCAN_Z:  # another script: the Latin letter there
        name = chr(ord("a") + place - pygame.KSCAN_A)
    # AltGr, which types characters, arrives on Windows as Ctrl with Alt.
    commanded = event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI) and not event.mod & pygame.KMOD_ALT
    return f"ctrl+{name}" if commanded else _KEYPAD.get(name, name)
