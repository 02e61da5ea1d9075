"""What a key is called, on any keyboard.

With Ctrl held, SDL says nothing of what a key would type. It gives the sign that the key bears without Shift, in the
layout that is on, and the key's place.
"""

import sys

import pygame
from pygame import Event

_KEYPAD = {"enter": "return", "[+]": "+", "[-]": "-", **{f"[{digit}]": digit for digit in "0123456789"}}


def name_of(event: Event) -> str:
    """pygame's name for the key, after "ctrl+" if Ctrl or ⌘ is held. With a letter, "ctrl+shift+" is told apart."""
    name = pygame.key.name(event.key)
    place = event.dict.get("scancode", 0)
    if event.key > 127 and pygame.KSCAN_A <= place <= pygame.KSCAN_Z:  # another script: the Latin letter there
        name = chr(ord("a") + place - pygame.KSCAN_A)
    # AltGr, which types characters, arrives on Windows as Ctrl with Alt.
    commanded = event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI) and not event.mod & pygame.KMOD_ALT
    shifted_letter = event.mod & pygame.KMOD_SHIFT and len(name) == 1 and name.isalpha()
    name = _KEYPAD.get(name, name)
    if not commanded:
        return name
    return f"ctrl+shift+{name}" if shifted_letter else f"ctrl+{name}"


def label(keys: str) -> str:
    """Write a shortcut as this system's keyboard has it."""
    return keys.replace("Ctrl", "⌘") if sys.platform == "darwin" else keys
