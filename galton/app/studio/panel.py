"""An earlier way to open the studio, for scripts that drive the window. `StudioScreen.open` replaces it."""

from typing import Protocol

from galton.app.studio.screen import StudioScreen


class HasStudio(Protocol):
    studio: StudioScreen


def open_studio(ui: HasStudio) -> StudioScreen:
    ui.studio.open()
    return ui.studio
