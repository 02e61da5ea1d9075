"""The window itself: it turns events into actions and the toy into frames."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pygame
from pygame import Event, FRect

from galton.app import bars, keys, tour
from galton.app.commissions import Pixels, save_screenshot
from galton.app.desk import Desk
from galton.app.display import open_window
from galton.app.panels.inside import InsidePanel
from galton.app.panels.save import SavePanel
from galton.app.panels.train import learn, receive
from galton.app.touch import Touch
from galton.app.toy import Toy
from galton.app.widgets import Widgets
from galton.draw.canvas import Canvas
from galton.draw.stage import Stage
from galton_model.mistakes import Mistake


class Window:
    def __init__(self, toy: Toy, size: tuple[int, int] | None = None) -> None:
        self.native = open_window(size, toy.theme)
        self.desk = Desk(toy, Widgets(Canvas.fitted(self.native.get_surface(), toy.theme)))
        self.stage: Stage | None = None
        self.hidden = False
        self.events: deque[Event] = deque()
        self._touch = Touch()
        self._held: set[int] = set()
        self._typing = self._full_screen = False

    def frame(self, dt: float) -> None:
        """All the work of one frame."""
        self.events += pygame.event.get()
        while self.events:
            event = self.events.popleft()
            with self.forgiving():
                self._handle(event)
            clicked = event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT  # not the wheel
            if clicked or event.type in (pygame.KEYDOWN, pygame.DROPFILE):
                break  # it may have changed the controls, which the next event must meet as they are drawn
        with self.forgiving():
            self.desk.poll()
            self.desk.toy.advance(0 if self.hidden else dt)
        if not self.hidden:
            self._draw()
            self.native.flip()
        self._follow_desk()

    def close(self) -> None:
        self.native.destroy()
        unsaved = self.desk.close()
        pygame.mixer.quit()
        pygame.display.quit()
        if unsaved:
            raise unsaved

    @contextmanager
    def forgiving(self) -> Iterator[None]:
        """What the user can put right becomes a message, and the board goes on."""
        try:
            yield
        except (Mistake, OSError) as trouble:
            self.desk.toy.complain(trouble)

    def _handle(self, event: Event) -> None:
        desk, controls = self.desk, self.desk.widgets.controls
        if "pos" in event.dict and event.dict.get("rel") != (0, 0):  # a mouse that was already there points at nothing
            # On a high-density screen, the mouse counts in larger units than pixels.
            points = desk.widgets.canvas.area.width / self.native.size[0]
            controls.mouse = event.pos[0] * points, event.pos[1] * points
        repeated = event.type == pygame.KEYDOWN and event.key in self._held
        match event.type:
            case pygame.QUIT | pygame.WINDOWCLOSE:
                desk.quit()
            case pygame.WINDOWMINIMIZED | pygame.WINDOWRESTORED | pygame.WINDOWMAXIMIZED:
                self.hidden = event.type == pygame.WINDOWMINIMIZED
            case pygame.WINDOWLEAVE:
                controls.mouse = (-1, -1)
            case pygame.DROPFILE:
                files = [event, *(other for other in self.events if other.type == pygame.DROPFILE)]
                self.events = deque(other for other in self.events if other.type != pygame.DROPFILE)
                receive(desk, [Path(dropped.file) for dropped in files])
            case pygame.DROPTEXT:
                learn(desk, "dropped", event.text)
            case pygame.KEYUP:
                self._held.discard(event.key)
            case pygame.KEYDOWN:
                self._held.add(event.key)
                if not controls.handle(event):
                    keys.press(desk, event, repeated=repeated)
            case _:
                controls.handle(event)

    def _draw(self) -> None:
        desk, toy, widgets = self.desk, self.desk.toy, self.desk.widgets
        canvas = widgets.canvas = Canvas.fitted(self.native.get_surface(), toy.theme, large=desk.full_screen)
        room = bars.board_room(desk)
        card = None if desk.tour is None else tour.card_for(desk, room)
        area = FRect(room.topleft, (room.width, (card.top - 6 if card else room.bottom) - room.top))
        if not (self.stage and self.stage.suits(canvas, area, toy.scene)):
            self.stage = Stage(canvas, area, toy.scene)
        canvas.surface.fill(canvas.theme.background)
        widgets.controls.begin_frame()
        toy.slow, toy.scene.supposed = isinstance(desk.panel, InsidePanel) and not desk.tutor.busy, None
        bars.draw_top(desk)
        if desk.panel:
            with self.forgiving():
                bars.draw_panel(desk, desk.panel)
        if not (isinstance(desk.panel, SavePanel) and desk.panel.cover(desk, area)):
            self._touch.offer(desk, self.stage)
            self.stage.paint(canvas, toy.scene)
        if desk.wants_screenshot:
            self._screenshot(area)
        if card and desk.tour is not None:
            tour.draw(desk, desk.tour, card)
        bars.draw_bottom(desk, room)
        self._draw_caption(self.stage)
        if desk.popup:
            desk.popup(desk)
        else:
            self._touch.draw_tip(desk, self.stage)

    def _draw_caption(self, stage: Stage) -> None:
        toy, canvas = self.desk.toy, self.desk.widgets.canvas
        if toy.message:
            stage.caption(canvas, toy.message.text, toy.theme.warning if toy.message.trouble else toy.theme.ink)
        elif toy.opening and toy.opening.caption:
            stage.caption(canvas, toy.opening.caption, toy.theme.ink)
        elif toy.player.mode == "gpt" and toy.worker.waking:
            stage.caption(canvas, "Waking the GPT…", toy.theme.muted)

    def _screenshot(self, board: FRect) -> None:
        """Without the controls; but the insides, if they are open, belong in the picture."""
        desk, canvas = self.desk, self.desk.widgets.canvas
        whole = FRect(board.topleft, (canvas.area.width, canvas.area.height - board.top))
        area, name = (whole, desk.panel.view) if isinstance(desk.panel, InsidePanel) else (board, "board")
        picture = canvas.surface.subsurface(canvas.pixels(area).clip(canvas.surface.get_rect()))
        desk.export(partial(save_screenshot, Pixels.of(picture), desk.in_gallery(f"{name}.png")))
        desk.wants_screenshot = False

    def _follow_desk(self) -> None:
        """Input methods are on only in a field, since elsewhere they would swallow the keys."""
        field = self.desk.widgets.controls.focused
        typing = field is not None and field.types
        if field and typing and not self._typing:
            units = self.native.size[0] / self.desk.widgets.canvas.area.width
            pygame.key.set_text_input_rect([round(length * units) for length in field.box])
            pygame.key.start_text_input()
        elif self._typing and not typing:
            pygame.key.stop_text_input()
        if self.desk.full_screen and not self._full_screen:
            self.native.set_fullscreen(desktop=True)
        elif self._full_screen and not self.desk.full_screen:
            self.native.set_windowed()
        self._typing, self._full_screen = typing, self.desk.full_screen
