"""Three boards side by side, which carry on the page's text at three temperatures."""

from dataclasses import dataclass, field

from pygame import FRect

from galton.app.ui_state import Panel, UiState
from galton.draw.boxes import split, take
from galton.draw.canvas import RIGHT, SMALL
from galton.draw.page import PageView
from galton.draw.renderer import SceneRenderer
from galton.draw.text_layout import TextLayout
from galton.scene.paces import PACES
from galton.scene.player import Player

TEMPERATURES = {"Safe": 0.2, "Usual": 0.8, "Wild": 2.0}
LENGTH, LINES = 70, 2  # after which a board stops, so that the beginning that they share stays in view
SPEED = 3.0  # so that the texts part ways within seconds


@dataclass
class Board:
    player: Player
    view: PageView = field(default_factory=PageView)
    renderer: SceneRenderer | None = None


class TemperaturesPanel(Panel):
    side, hint = "whole", "The same GPT and the same luck. Only the temperature differs."

    def __init__(self) -> None:
        self.boards: list[Board] = []
        self.writing = False
        self._text: str | None = None
        self._time = 0.0

    def update(self, ui: UiState) -> None:
        source, canvas = ui.state.player, ui.widgets.canvas
        if not ui.state.endless:
            ui.show(None)
            return
        source.hold(call_back=True)
        dt, self._time = min(max(source.scene.time - self._time, 0), 0.1), source.scene.time
        if self._text != source.page.passage or self.boards[0].player.writer.model is not source.writer.model:
            self._text, self.writing = source.page.passage, False
            writers = (
                source.writer.with_options(prompt=self._text[-500:], temperature=t) for t in TEMPERATURES.values()
            )
            self.boards = [Board(Player(writer, ui.state.inference)) for writer in writers]
        for board, area in zip(self.boards, _areas(ui.board_area), strict=True):
            player = board.player
            player.paused = not self.writing or player.page.written >= LENGTH or player.text.count("\n") > LINES
            player.scene.pace = PACES["single"].faster(SPEED)
            player.advance(dt)
            if not (board.renderer and board.renderer.suits(canvas, area, player.scene, with_page=True)):
                board.renderer = SceneRenderer(canvas, area, player.scene, with_page=True)
            board.view.update(TextLayout(player.text, board.renderer.layout.page, 19), player.page.caret, dt)
        self.busy = any(board.player.busy for board in self.boards)

    def pause(self) -> None:
        self.writing = False

    def cover(self, ui: UiState, area: FRect) -> bool:
        canvas, theme = ui.widgets.canvas, ui.widgets.canvas.theme
        for board, (title, temperature) in zip(self.boards, TEMPERATURES.items(), strict=False):
            if board.renderer:
                page = board.renderer.layout.page
                canvas.text(title, page.left, page.top - 26, theme.ink, 17)
                canvas.text(f"temperature {temperature}", page.right, page.top - 25, theme.muted, SMALL, at=RIGHT)
                canvas.rule(page.left, page.top - 9, page.width, 1, theme.line)
                board.renderer.paint(canvas, board.player.scene, corner=False)
                board.view.paint(canvas, board.player.scene)
        return True


def _areas(room: FRect) -> list[FRect]:
    take(room := room.copy(), 30)
    return split(room, len(TEMPERATURES), -16)
