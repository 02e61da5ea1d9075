"""Working a window as a person does: with events, aimed at what is drawn."""

import time

import pygame


class Driver:
    def __init__(self, window):
        self.window, self.ui, self.state = window, window.ui, window.ui.state
        self.training = window.ui.training
        self.events = 0
        self.play(0.1)

    @property
    def text(self):
        return self.state.player.text

    def play(self, seconds, fps=20):
        for _ in range(round(seconds * fps)):
            self.window.frame(1 / fps)

    def until(self, condition, fps=20):
        deadline = time.monotonic() + 90
        while not condition():
            assert time.monotonic() < deadline, self.state.message
            self.window.frame(1 / fps)
            time.sleep(0.03 if self.training.busy else 0.002)  # so that a job's process gets the core

    def post(self, kind, **details):
        pygame.event.post(pygame.Event(kind, details))
        self.events += 1
        self.window.frame(0.001)

    def key(self, *names):
        for name in names:
            *held, name = name.split("+")
            mod = sum({"ctrl": pygame.KMOD_LCTRL, "shift": pygame.KMOD_LSHIFT}[key] for key in held)
            for kind in (pygame.KEYDOWN, pygame.KEYUP):
                self.post(kind, key=pygame.key.key_code(name), mod=mod, unicode="")

    def caret_to(self, offset):
        """Where to click, for the caret to stand at an offset."""
        return self.window.page.view.caret_box(offset).midleft

    def bin(self, label):
        layout = self.window.renderer.layout
        return layout.bin_middle(self.ui.scene.bins.labels.index(label)), layout.labels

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
