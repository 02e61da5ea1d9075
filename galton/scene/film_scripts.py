"""A scene that plays by itself for a while, to be filmed."""

from typing import Protocol

from galton.scene.opening import Opening
from galton.scene.paces import Pace
from galton.scene.player import Player
from galton.scene.scene import Scene
from galton.writing.writer import Writer

SHORTEST_REPLAY = 2.0  # seconds


class FilmScript(Protocol):
    scene: Scene
    seconds: float

    def advance(self, dt: float) -> str:
        """Move the scene on, and give the caption to show."""


class NewText:
    """The board as it writes; with `opening`, from gibberish to language."""

    def __init__(self, writer: Writer, pace: Pace, seconds: float, *, opening: bool = False) -> None:
        self._opening, self._pace = Opening() if opening else None, pace
        self._player = Player(writer.with_options(mode="random") if opening else writer)
        self.scene, self.seconds = self._player.scene, seconds
        self.scene.pace = pace

    def advance(self, dt: float) -> str:
        if self._opening:
            self._opening.advance(self._player)
            self.scene.pace = self._pace.faster(self._opening.speed)
        self._player.advance(dt)
        return self._opening.caption if self._opening else ""


class Replay:
    """The drops that a scene wrote last, falling again, for at most so many seconds."""

    def __init__(self, live: Scene, seconds: float) -> None:
        rate = live.pace.characters / live.pace.interval
        again = min(live.page.written, round(seconds * rate))
        self.seconds = min(seconds, max(SHORTEST_REPLAY, again / rate)) if again else seconds
        self.scene = Scene(live.bins, live.page.copy(), live.presenter)
        self.scene.seek(live.page.written - again)
        self.scene.pace = live.pace

    def advance(self, dt: float) -> str:
        self.scene.advance(dt)
        return ""
