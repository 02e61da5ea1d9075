"""Three boards side by side, which carry on the page's text at three temperatures."""

from dataclasses import dataclass, field
from typing import override

from pygame import FRect

from galton.app.navigation import Panel, Regions
from galton.app.sessions import Sessions
from galton.draw.boxes import split, take
from galton.draw.canvas import RIGHT, SMALL
from galton.draw.page import PageView
from galton.draw.renderer import SceneRenderer
from galton.draw.text_layout import TextLayout
from galton.scene.paces import PACES
from galton.scene.text_player import TextPlayer
from galton.ui.controls import Action
from galton.ui.widgets import Widgets

TEMPERATURES = frozendict(Safe=0.2, Usual=0.8, Wild=2.0)
LENGTH, LINES = 70, 2  # after which a board stops, so that the beginning that they share stays in view
SPEED = 3.0  # so that the texts part ways within seconds
LONGEST_PROMPT = 500  # characters
LONGEST_STEP = 0.1  # seconds


@dataclass
class Board:
    player: TextPlayer
    view: PageView = field(default_factory=PageView)
    renderer: SceneRenderer | None = None


class TemperaturesPanel(Panel):
    side = "whole"
    hint = "The same GPT and the same luck. Only the temperature differs."

    def __init__(self, widgets: Widgets, sessions: Sessions, regions: Regions, leave: Action) -> None:
        self._widgets = widgets
        self._sessions = sessions
        self._regions = regions
        self._leave = leave
        self.boards: list[Board] = []
        self.writing = False
        self._text: str | None = None  # that the boards carry on
        self._time = 0.0  # of the page's own scene, which is their clock

    @override
    def update(self) -> None:
        source = self._sessions.player
        if not isinstance(source, TextPlayer):
            self._leave()
            return
        source.hold(call_back=True)
        dt = min(max(source.scene.time - self._time, 0), LONGEST_STEP)
        self._time = source.scene.time
        if self._text != source.page.passage or self.boards[0].player.writer.model is not source.writer.model:
            self._start(source)
        room = self._regions.board.copy()
        take(room, 30)
        for board, area in zip(self.boards, split(room, len(TEMPERATURES), -16), strict=True):
            self._advance(board, area, dt)
        self.busy = any(board.player.busy for board in self.boards)

    @override
    def pause(self) -> None:
        self.writing = False

    @override
    def cover(self, area: FRect) -> bool:
        canvas = self._widgets.canvas
        theme = canvas.theme
        for board, (title, temperature) in zip(self.boards, TEMPERATURES.items(), strict=False):
            if board.renderer:
                page = board.renderer.layout.page
                canvas.text(title, page.left, page.top - 26, theme.ink, 17)
                canvas.text(f"temperature {temperature}", page.right, page.top - 25, theme.muted, SMALL, at=RIGHT)
                canvas.rule(page.left, page.top - 9, page.width, 1, theme.line)
                board.renderer.paint(canvas, board.player.scene, corner=False)
                board.view.paint(canvas, board.player.scene)
        return True

    def _start(self, source: TextPlayer) -> None:
        self._text = source.page.passage
        self.writing = False
        self.boards = []
        for temperature in TEMPERATURES.values():
            writer = source.writer.with_options(prompt=self._text[-LONGEST_PROMPT:], temperature=temperature)
            self.boards.append(Board(TextPlayer(writer, self._sessions.inference)))

    def _advance(self, board: Board, area: FRect, dt: float) -> None:
        canvas = self._widgets.canvas
        player = board.player
        finished = player.page.written >= LENGTH or player.text.count("\n") > LINES
        if finished or not self.writing:
            player.hold()
        player.scene.pace = PACES["single"].faster(SPEED)
        player.advance(dt)
        if not (board.renderer and board.renderer.suits(canvas, area, player.scene, with_page=True)):
            board.renderer = SceneRenderer(canvas, area, player.scene, with_page=True)
        board.view.update(TextLayout(player.text, board.renderer.layout.page, 19), player.page.caret, dt)
