"""The system's own file dialog, which Tk shows on Windows and macOS."""

import sys
from pathlib import Path
lazy import tkinter
lazy from tkinter import filedialog

import pygame


def is_native() -> bool:
    """Whether Tk shows the system's dialog here. Elsewhere it draws a dated one of its own."""
    return sys.platform in ("win32", "darwin") and pygame.display.get_driver() != "dummy"


def ask(title: str, folder: Path, save_as: str, wants_folder: bool, context: object = None) -> Path | None:
    """Ask for a file or a folder, and return None if the user cancels.

    Run it as a job: like SDL, Tk needs a main thread to itself.
    """
    try:
        root = tkinter.Tk()
    except ImportError as error:  # some builds of Python come without it
        raise OSError("Tk is not installed") from error
    root.withdraw()
    root.attributes("-topmost", True)
    if save_as:
        chosen = filedialog.asksaveasfilename(
            title=title,
            initialdir=folder,
            initialfile=save_as,
            defaultextension=Path(save_as).suffix,  # or Windows leaves a name that is typed without one as it is
            confirmoverwrite=False,
        )
    elif wants_folder:
        chosen = filedialog.askdirectory(title=title, initialdir=folder)
    else:
        chosen = filedialog.askopenfilename(title=title, initialdir=folder)
    root.destroy()
    return Path(chosen) if chosen else None
