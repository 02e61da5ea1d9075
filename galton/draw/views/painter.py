"""What every view draws with: vectors as coloured strips, tables as heat maps, predictions as bars."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import pygame
from pygame import FRect

from galton.board.pegs import Floats
from galton.draw.boxes import take
from galton.draw.canvas import CENTRE, RIGHT, SMALL, Canvas
from galton.draw.lettering import percent
from galton.draw.theme import Colour, Theme
from galton.writing.writer import Writer
from galton_model.activations import Activations, TrainingStep
from galton_model.network.config import Config
from galton_model.network.ops import Floats32
from galton_model.text.cleaning import sign

FULL_HEAT = 2.2  # standard deviations


class Inputs(Protocol):
    """What a view offers the viewer to pick with. `galton.ui.widgets.Widgets` provides them."""

    canvas: Canvas

    def words(self, box: FRect, text: str) -> None: ...
    def button(self, box: FRect, text: str, press: Callable[[], object]) -> None: ...
    def switch(self, box: FRect, text: str, on: bool, press: Callable[[], object], name: str = "") -> None: ...
    def hotspot(self, box: FRect, press: Callable[[], object]) -> None: ...
    def grid(
        self, box: FRect, name: str, shape: tuple[int, ...], at: tuple[int, int] | None,
        choose: Callable[[int, int], object], *, bounded: bool = True,
    ) -> None: ...  # fmt: skip


@dataclass
class Selection:
    """What the viewer has chosen to look at."""

    view: str = "overview"
    phase: float = 1.0  # how far the newest character has come through the overview
    layer: int = 0
    head: tuple[int, int] | None = None  # with its layer first. By default, the one that matters most
    arithmetic: bool = False
    token: int | None = None
    channel: int = 0  # whose number is written beside every strip
    place: int = 0
    cell: tuple[str, int, int] | None = None  # a text, and a query and a key in it
    batch: int = 0


@dataclass(frozen=True)
class ViewPainter:
    """What a view shows, and the ways of drawing that the views share."""

    inputs: Inputs
    writer: Writer
    activations: Activations
    step: TrainingStep | str  # for the training view; or why there is none
    selection: Selection
    hold: Callable[[], object] = lambda: None  # pauses the board, so that the text stays as it is
    switch_head: Callable[[tuple[int, int]], object] = lambda head: None

    def choose_cell(self, query: int, key: int) -> None:
        last = len(self.activations.text) - 1
        query = min(max(query, 0), last)
        key = min(max(key, 0), last)
        self.selection.cell = self.activations.text, query, key
        self.hold()

    def choose_query(self, query: int) -> None:
        self.choose_cell(query, int(self.activations.head.pattern[query].argmax()))

    @property
    def canvas(self) -> Canvas:
        return self.inputs.canvas

    @property
    def theme(self) -> Theme:
        return self.inputs.canvas.theme

    @property
    def config(self) -> Config:
        return self.writer.card.config

    def name(self, token: int) -> str:
        return sign(self.writer.bins.characters[token])

    def colour(self, token: int) -> Colour:
        return self.theme.of_bin(int(self.writer.bins.of[token]), len(self.writer.bins))

    def note(self, box: FRect, text: str, right: str = "", *, strong: bool = False) -> None:
        """Write a line cut from the top of `box`, with a figure at its end."""
        row = take(box, 19, 1)
        used = self.canvas.text(right, row.right, row.centery, self.theme.ink, SMALL, "mono", RIGHT)
        text = self.canvas.shorten(text, row.width - used - 8, SMALL)
        self.canvas.text(text, row.left, row.centery, self.theme.ink if strong else self.theme.muted, SMALL)

    def heat(self, box: FRect, values: Floats32, limit: float | None = None) -> None:
        """Draw a table as colours: warm above zero and cool below, at full strength from `limit` on."""
        theme = self.theme
        limit = limit or FULL_HEAT * float(values.std()) + 1e-9
        strength = (values / limit).clip(-1, 1).T[..., None]  # (x, y, 1)
        warm = theme.of_bin(6, 8)
        cool = theme.of_bin(1, 8)
        full_change = np.where(strength > 0, warm, cool) - np.array(theme.background)
        colours = theme.background + np.abs(strength) * full_change
        small = pygame.surfarray.make_surface(colours.astype(np.uint8))
        rect = self.canvas.pixels(box)
        shrinks = small.width > rect.width or small.height > rect.height
        resize = pygame.transform.smoothscale if shrinks else pygame.transform.scale
        self.canvas.surface.blit(resize(small, rect.size), rect)

    def vector(self, box: FRect, values: Floats32, name: str = "", limit: float | None = None) -> None:
        """Draw a strip in which any channel can be picked."""

        def choose(row: int, channel: int) -> None:
            self.selection.channel = channel

        self.heat(box, values[None], limit)
        self.inputs.grid(box, name, (1, len(values)), (0, self.selection.channel % len(values)), choose)

    def strip(self, box: FRect, label: str, values: Floats32, name: str = "", height: float = 16) -> None:
        """Draw a labelled vector cut from the top of `box`, with the picked channel's number."""
        channel = self.selection.channel % len(values)
        self.note(box, label, f"[{channel}] {values[channel]:+.2f}")
        self.vector(take(box, height, 7), values, name)

    def bars(self, box: FRect, probs: Floats, count: int = 5, height: float = 22) -> None:
        """Draw the likeliest characters and their chances, in rows cut from the top of `box`."""
        for token in np.argsort(-probs, kind="stable")[:count].tolist():
            row = take(box, height, 0)
            self.letter(self.name(token), row.left + 7, row.centery, self.theme.ink)
            bar = FRect(row.left + 22, row.centery - 3, max(3, (row.width - 84) * probs[token]), 6)
            self.canvas.box(bar, self.colour(token), radius=3)
            self.canvas.text(percent(probs[token]), row.right, row.centery, self.theme.ink, SMALL, at=RIGHT)

    def letter(self, character: str, x: float, y: float, colour: Colour, size: float = 15) -> None:
        self.canvas.text(sign(character), x, y, colour, size, "mono", CENTRE)


def around(place: int, length: int, size: int) -> range:
    """Up to `size` places of `length`, with `place` among them and most of them before it."""
    start = max(0, min(place + 1 - size * 3 // 4, length - size))
    return range(start, min(length, start + size))
