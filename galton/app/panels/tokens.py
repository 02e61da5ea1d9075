"""The tokens that a recorded model was choosing among, as the board spells out the one that it drew."""

from pygame import FRect

from galton.app.ui_state import Panel, UiState
from galton.draw.boxes import take
from galton.draw.canvas import RIGHT, SMALL
from galton.draw.lettering import percent
from galton.draw.theme import mix
from galton.writing.recording import Recording
from galton_model.text.cleaning import sign


class TokensPanel(Panel):
    title = "The next token"

    def width(self, room: float) -> float:
        return 230

    def draw(self, ui: UiState, box: FRect) -> None:
        model, canvas, theme = ui.state.active.model, ui.widgets.canvas, ui.widgets.canvas.theme
        if not isinstance(model, Recording):
            ui.widgets.words(box, "Each tile on the page is a token, if this is a token model.")
            return
        tokens = model.likeliest_tokens(ui.state.player.place)
        ui.widgets.words(box, "Its favourites, before temperature." if tokens else "The recording ends here.")
        for token, chance in tokens:
            row, text = take(box, 32, 8), sign(token.replace(" ", "", 1) or token)
            canvas.box(
                FRect(row.topleft, (canvas.measure(text, 21, "serif") + 16, 32)), mix(theme.panel, theme.focus, 0.3), 5
            )
            canvas.text(text, row.left + 8, row.centery - 2, theme.ink, 21, "serif")
            canvas.text(percent(chance), row.right, row.centery, theme.muted, SMALL, at=RIGHT)
        take(box, 10)
        ui.widgets.words(box, "A rare word takes several: Wimzo is W, im and zo.")
        ui.widgets.words(
            box, f"This is one recorded run of {model.source}. For the live model, see the list of models."
        )
