"""Working a window as a person does: with events, aimed at what is drawn."""

import time

import pygame

MODIFIERS = {"ctrl": pygame.KMOD_LCTRL, "shift": pygame.KMOD_LSHIFT}
UNDRAWN_FRAMES = 4  # between two that are drawn, while a test waits
PATIENCE = 90  # seconds


class Driver:
    def __init__(self, window):
        self.window = window
        self.ui = window.ui
        self.state = window.ui.state
        self.training = window.ui.training
        self.studio = window.ui.studio
        self.pages = window.ui.board.pages
        self.events = 0
        self.play(0.1)

    @property
    def text(self):
        return self.state.player.text

    @property
    def message(self):
        return self.state.messages.current

    @property
    def panel(self):
        return self.ui.navigation.panel

    @property
    def layout(self):
        return self.ui.board.renderer.layout

    def play(self, seconds, fps=20):
        """Let time pass. The first frame and the last ones are drawn, and of the rest only a few."""
        count = round(seconds * fps)
        for number in range(count):
            self._frame(1 / fps, drawn=number % (UNDRAWN_FRAMES + 1) == 0 or number >= count - 2)

    def until(self, condition, fps=20):
        """Let time pass until a condition holds, and leave the window drawn as it is then."""
        deadline = time.monotonic() + PATIENCE
        frames = 0
        while not condition():
            assert time.monotonic() < deadline, self.message
            self._frame(1 / fps, drawn=frames % (UNDRAWN_FRAMES + 1) == 0)
            frames += 1
            time.sleep(0.03 if self._waits_for_a_job() else 0.002)  # so that the job gets the core
        if frames:
            self._draw_again()

    def post(self, kind, **details):
        pygame.event.post(pygame.Event(kind, details))
        self.events += 1
        self.window.frame(0.001)

    def key(self, *names):
        for name in names:
            *held, key = name.split("+")
            details = {"key": pygame.key.key_code(key), "mod": sum(MODIFIERS[each] for each in held), "unicode": ""}
            self.post(pygame.KEYDOWN, **details)
            self.window.events.append(pygame.Event(pygame.KEYUP, details))  # for the next frame
            self.events += 1

    def caret_to(self, offset):
        """Where to click, for the caret to stand at an offset."""
        return self.pages.view.caret_box(offset).midleft

    def bin(self, label):
        return self.layout.bin_middle(self.ui.board.scene.labels.index(label)), self.layout.labels

    def type(self, text):
        self.post(pygame.TEXTINPUT, text=text)

    def box(self, name):
        return next(control.box for control in self.ui.widgets.controls.all if control.name == name)

    def pixel(self, point):
        return tuple(round(length * self.ui.widgets.canvas.scale) for length in point)

    def point(self, point):
        self.post(pygame.MOUSEMOTION, pos=self.pixel(point), rel=(1, 1), buttons=(0, 0, 0))

    def click(self, where, drag_to=None):
        pos = self.pixel(self.box(where).center if isinstance(where, str) else where)
        self.post(pygame.MOUSEBUTTONDOWN, pos=pos, button=1)
        if drag_to:
            self.point(drag_to)
        self.post(pygame.MOUSEBUTTONUP, pos=pos, button=1)

    def drop(self, path):
        self.post(pygame.DROPFILE, file=str(path))

    def _waits_for_a_job(self):
        in_studio = self.studio.is_open and (self.studio.stage.drawing or self.studio.words.busy)
        return in_studio or self.training.busy or self.ui.gallery.saving or self.state.sessions.token_models.fetch

    def _frame(self, dt, *, drawn):
        """Drawing is most of a frame's cost, so it can be left out."""
        screen = self.ui.screen
        if not drawn:
            screen.draw = lambda dt: None
        try:
            self.window.frame(dt)
        finally:
            vars(screen).pop("draw", None)

    def _draw_again(self):
        self.ui.screen.draw(0)
        if self.ui.navigation.popup:
            self.ui.navigation.popup()
