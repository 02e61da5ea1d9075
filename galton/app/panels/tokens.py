"""The tokens that a recorded model was choosing among, as the board spells out the one that it drew."""

from typing import override

from pygame import FRect

from galton.app.navigation import Panel
from galton.app.sessions import Sessions
from galton.draw.boxes import take
from galton.draw.canvas import RIGHT, SMALL
from galton.draw.lettering import percent
from galton.draw.theme import mix
from galton.ui.widgets import Widgets
from galton.writing.recording import Recording
from galton_model.text.cleaning import sign

TYPE = 21


class TokensPanel(Panel):
    title = "The next token"

    def __init__(self, widgets: Widgets, sessions: Sessions) -> None:
        self._widgets = widgets
        self._sessions = sessions

    @override
    def width(self, room: float) -> float:
        return 230

    @override
    def draw(self, box: FRect) -> None:
        widgets = self._widgets
        model = self._sessions.active.model
        if not isinstance(model, Recording):
            widgets.words(box, "Each tile on the page is a token, if this is a token model.")
            return
        tokens = model.likeliest_tokens(self._sessions.player.place)
        widgets.words(box, "Its favourites, before temperature." if tokens else "The recording ends here.")
        for token, chance in tokens:
            self._draw_token(take(box, 32, 8), token, chance)
        take(box, 10)
        widgets.words(box, "A rare word takes several: Wimzo is W, im and zo.")
        widgets.words(box, f"This is one recorded run of {model.source}. For the live model, see the list of models.")

    def _draw_token(self, row: FRect, token: str, chance: float) -> None:
        canvas = self._widgets.canvas
        theme = canvas.theme
        text = sign(token.replace(" ", "", 1) or token)
        tile = FRect(row.topleft, (canvas.measure(text, TYPE, "serif") + 16, row.height))
        canvas.box(tile, mix(theme.panel, theme.focus, 0.3), 5)
        canvas.text(text, row.left + 8, row.centery - 2, theme.ink, TYPE, "serif")
        canvas.text(percent(chance), row.right, row.centery, theme.muted, SMALL, at=RIGHT)
