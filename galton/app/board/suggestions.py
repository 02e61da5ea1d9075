"""What the page suggests: the likely next words."""

from functools import partial

from galton.app.latest import Latest
from galton.app.sessions import Sessions
from galton.writing.drop import Place
from galton.writing.next_words import NextWord, next_words
from galton.writing.writer import Writer
from galton_model.errors import Mistake

WORDS = 5  # that branch from the caret


class Suggestions:
    """The next words. They are searched for on another thread, and are empty until then."""

    def __init__(self, sessions: Sessions) -> None:
        self._sessions = sessions
        self.words: list[NextWord] = []
        self.busy = False  # words are being searched for
        self._words = Latest[list[NextWord]](sessions.background)

    def update(self, *, with_words: bool) -> None:
        player = self._sessions.player
        if with_words and player.mode in ("gpt", "pairs"):
            writer = player.writer
            place = player.place
            key = writer.model, writer.options, place.mode, place.seen
            self.words = self._words.get(key, partial(_words_at, writer, place)) or []
            self.busy = self._words.pending
        else:
            self.words = []
            self.busy = False


def _words_at(writer: Writer, place: Place) -> list[NextWord]:
    """Search for the next words. If a token model's process has failed, it is the player that says so."""
    try:
        return next_words(writer.with_options(), place, WORDS)
    except Mistake:
        return []
