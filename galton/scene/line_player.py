"""The player for a model that works on one line: a filler or a translator."""

from typing import override

from galton.scene.player import Player
from galton.writing.drop import Drop, Place
from galton.writing.line_writer import LineWriter


class LinePlayer(Player):
    """Plays a line that is given whole, as the prompt. The user can rewind the work on it, but has no caret in it."""

    writer: LineWriter

    @property
    @override
    def text(self) -> str:
        return self.writer.line(self.place)

    @property
    @override
    def sentence(self) -> str:
        return self.text

    @property
    @override
    def typed_passage(self) -> str:
        return ""

    @property
    @override
    def caret_is_inside(self) -> bool:
        return False

    @override
    def text_after(self, prompt: str) -> str:
        return self.text

    @override
    def type(self, text: str, span: slice | None = None) -> None:
        """Start the line again, since typed words have no place in it."""
        self.remember()
        self._leave_to_user()
        self.begin(mode=self.mode if self._heeds_the_text else "gpt")

    @override
    def again(self) -> None:
        self.begin()
        self.go_on()

    @override
    def _force(self, drop: Drop, token: int) -> None:
        self._overwrite(self.page.written, self.writer.forced(drop, token))

    @override
    def _first_place(self, passage: int) -> Place:
        return self.writer.start(passage)
