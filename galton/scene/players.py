"""The player for each kind of writer."""

from concurrent.futures import Executor

from galton.scene.line_player import LinePlayer
from galton.scene.player import Player
from galton.scene.text_player import TextPlayer
from galton.writing.line_writer import LineWriter
from galton.writing.writer import Writer


def player_class_for(writer_class: type[Writer]) -> type[TextPlayer | LinePlayer]:
    return LinePlayer if issubclass(writer_class, LineWriter) else TextPlayer


def player_for(writer: Writer, inference: Executor | None = None) -> Player:
    return player_class_for(type(writer))(writer, inference)
