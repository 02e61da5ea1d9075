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
    name, place = pygame.key.name(event.key), event.dict.get("scancode", 0)
    if event.key > 127 and pygame.KSCAN_A <= place <= pygame.KSCAN_Z:  # another script: the Latin letter there
        name = chr(ord("a") + place - pygame.KSCAN_A)
    # AltGr, which types characters, arrives on Windows as Ctrl with Alt.
    commanded = event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI) and not event.mod & pygame.KMOD_ALT
    shifted = event.mod & pygame.KMOD_SHIFT and len(name) == 1 and name.isalpha()
    return ("ctrl+" + "shift+" * bool(shifted)) * bool(commanded) + _KEYPAD.get(name, name)


def label(keys: str) -> str:
    """As this system's keyboard has them."""
    return keys.replace("Ctrl", "⌘") if sys.platform == "darwin" else keys
