"""The page, as the keys of a text editor see it."""

from galton.app.ui_state import UiState


class PageEditor:
    """For one key."""

    def __init__(self, ui: UiState) -> None:
        self.player, page = ui.state.player, ui.state.player.page
        self.text, self.caret, self.selection = page.text, page.caret, page.selection
        self.move_caret, self.insert, self.copy = self.player.move_caret, ui.state.type, ui.copy

    def select_all(self) -> None:
        self.move_caret(len(self.text))
        self.player.page.select_from(0)
