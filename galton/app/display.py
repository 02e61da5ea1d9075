"""Opening a window on whatever screen there is."""

import ctypes
import os
import sys

import pygame

from galton.draw.canvas import Canvas
from galton.draw.theme import Theme

DEFAULT_SIZE = (1280, 800)
SMALLEST_SIZE = (640, 420)
KEY_DELAY, KEY_INTERVAL = 350, 45  # milliseconds, before a held key repeats and between its repeats
SDL_HINTS = {  # its defaults suit a game
    "SDL_WINDOWS_DPI_SCALING": "1",  # a window is measured in points, as on a Mac, and drawn with all its pixels
    "SDL_IME_SHOW_UI": "1",  # Windows shows an input method's candidates
    "SDL_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR": "0",
    "SDL_VIDEO_X11_WMCLASS": "galton",  # by which a desktop finds the window's icon and name
    "SDL_VIDEO_WAYLAND_WMCLASS": "galton",
}


def open_window(size: tuple[int, int] | None, theme: Theme) -> pygame.Window:
    open_display()
    native = pygame.Window("Galton", size or _first_size(), resizable=True, allow_high_dpi=True)
    native.minimum_size = SMALLEST_SIZE
    native.set_icon(icon(theme))
    pygame.display.set_allow_screensaver(True)
    pygame.key.set_repeat(KEY_DELAY, KEY_INTERVAL)
    pygame.key.start_text_input()
    return native


def open_display() -> bool:
    """Open the display, and say whether there is one. SDL, left to choose, would fall back on an invisible window."""
    desktop = {"darwin": "cocoa", "win32": "windows"}.get(sys.platform, "x11")
    os.environ.setdefault("SDL_VIDEODRIVER", f"wayland,{desktop}" if _wayland_suits() else desktop)
    for name, value in SDL_HINTS.items():
        os.environ.setdefault(name, value)
    try:
        pygame.display.init()
    except pygame.error:
        return False
    if pygame.display.get_driver() == "x11":  # frames go straight to X: through OpenGL they took twice as long
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
    return True


def text_input_width(native: pygame.Window) -> int:
    """The window's width in the units of an input method's rectangle.

    Those are the mouse's, except on Windows: there SDL hands the rectangle on unscaled, to be read as pixels.
    """
    return native.get_surface().width if pygame.display.get_driver() == "windows" else native.size[0]


def _wayland_suits() -> bool:
    """Whether to open the window through Wayland.

    XWayland is blurred on a scaled screen, but is still better than what SDL shows without libdecor: no title bar.
    SDL also needs EGL there, to show any pixels at all.
    """
    if not os.environ.get("WAYLAND_DISPLAY"):
        return False
    try:
        ctypes.CDLL("libEGL.so.1")
        ctypes.CDLL("libdecor-0.so.0")
    except OSError:
        return not os.environ.get("DISPLAY")
    return True


def _first_size() -> tuple[int, int]:
    """The usual size, but smaller if the screen is, and larger on a screen with very many pixels."""
    if pygame.display.get_driver() == "dummy":
        return DEFAULT_SIZE
    width, height = pygame.display.get_desktop_sizes()[0]
    fit = min(width / DEFAULT_SIZE[0], height / DEFAULT_SIZE[1])
    scale = min(0.9 * fit, max(1.0, 0.7 * fit))
    return round(DEFAULT_SIZE[0] * scale), round(DEFAULT_SIZE[1] * scale)


def icon(theme: Theme, pixels: int = 128) -> pygame.Surface:
    canvas = Canvas(pygame.Surface((pixels, pixels), pygame.SRCALPHA), theme, pixels / 64)
    canvas.box(canvas.area, canvas.theme.background, 14)
    for row in range(3):
        for column in range(row + 1):
            colour = canvas.theme.of_bin(3 - row + 2 * column, 7) if row else canvas.theme.ball
            canvas.disc(32 + 17 * column - 8.5 * row, 17 + 15 * row, 6, colour)
    return canvas.surface
