"""What becomes of a file or a text that is dropped on the window, chosen or pasted."""

import unicodedata
from collections.abc import Callable, Sequence
from pathlib import Path

from galton import model_store
from galton.app.navigation import Navigation
from galton.app.panels.chooser import Choosers
from galton.app.panels.reopen import ReopenPanel
from galton.app.panels.train import TrainPanel
from galton.app.sessions import Sessions
from galton.app.training_controller import TrainingController
from galton.export.poster.poster_file import is_poster
from galton.ui import clipboard
from galton_model.card import SUFFIX
from galton_model.errors import Mistake
from galton_model.text.cleaning import tidy

TITLE_WORDS = 4
LONGEST_TITLE = 28  # characters
SEARCHED = 2_000  # characters of a text, for its first words


class Intake:
    def __init__(
        self,
        navigation: Navigation,
        sessions: Sessions,
        training: TrainingController,
        choosers: Choosers,
        reopen_poster: Callable[[Path], None],
    ) -> None:
        self._navigation = navigation
        self._sessions = sessions
        self._training = training
        self._choosers = choosers
        self._reopen_poster = reopen_poster

    def receive(self, paths: Sequence[Path]) -> None:
        """Reopen a poster, play a model, or learn anything else."""
        first = paths[0]
        panel = self._navigation.panel
        if is_poster(first):
            self._reopen_poster(first)
        elif isinstance(panel, ReopenPanel):
            panel.take(first)
        elif first.suffix == SUFFIX or model_store.is_token_model(first):
            self._sessions.open(first)
        else:
            self.learn(first.absolute().stem, tuple(paths))

    def learn(self, title: str, text: str | tuple[Path, ...]) -> None:
        """Learn some files or a text. A text is named by its first words, and by `title` only if it has none."""
        if isinstance(text, str):
            title = _first_words(text) or title
        self._navigation.show(self._navigation.make(TrainPanel))
        self._training.train(title, text)

    def paste(self) -> None:
        text = clipboard.read()
        if not text:
            raise Mistake("There is no text on the clipboard. Copy some, and paste again.")
        self.learn("pasted", text)

    def choose_file(self) -> None:
        self._choosers.show("Choose a text", lambda path: self.receive([path]))


def _first_words(text: str) -> str:
    """A few words from the first line that has any, without their punctuation."""
    for line in tidy(text[:SEARCHED]).splitlines():
        unquoted = line.replace("'", "").replace("’", "")  # so that "don't" stays one word
        words = "".join(each if unicodedata.category(each)[0] in "LMN" else " " for each in unquoted).split()
        del words[TITLE_WORDS:]
        while len(words) > 1 and len(" ".join(words)) > LONGEST_TITLE:
            words.pop()
        if words:
            return " ".join(words)[:LONGEST_TITLE]
    return ""
