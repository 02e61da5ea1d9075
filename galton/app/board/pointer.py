"""Hands on the board: clicking a bin, dragging its mark and pouring, with the mouse or with the arrow keys."""

import sys
from functools import partial

import pygame
from pygame import Event, FRect

from galton.app.navigation import Navigation
from galton.app.state import AppState
from galton.board.pegs import lattice, peg_number
from galton.draw.canvas import SMALL, Canvas
from galton.draw.layout import Layout
from galton.draw.lettering import percent
from galton.draw.renderer import SceneRenderer
from galton.scene.piles import scale_for_height
from galton.scene.scene import Scene
from galton.ui.controls import Control, Point
from galton.ui.widgets import ARROWS, ENTER, Widgets
from galton.writing import word_bins
from galton.writing.drop import Drop
from galton_model.text.cleaning import sign

DRAG = 5.0  # points that the mouse must move, for a click to become a drag
FLOOR = 3.0  # points above the floor, within which a mark bans its bin
KEY_FACTORS = frozendict({pygame.K_UP: 2, pygame.K_DOWN: 0.5})  # by which a bin's odds change, with Shift
BANNED_SCALE = 1 / 16  # that those keys take a banned bin to have
MOST_CHARACTERS, LEAST_CHANCE = 4, 0.001  # of a bin's characters that its tip lists
TIP_LINE = 19


class BoardPointer:
    """What the mouse and keys do to the bins. In a panel's own scene, a bin can only be chosen."""

    def __init__(self, widgets: Widgets, state: AppState, navigation: Navigation) -> None:
        self._widgets = widgets
        self._state = state
        self._navigation = navigation
        # Where the arrow keys are. The row below the last is the bins, and one beyond that means the middle bin.
        self._row = sys.maxsize
        self._column = 0
        self._pressed: Point | None = None
        self._bin: int | None = None  # that was pressed; otherwise it was the pegs
        self._dragged = False
        self._layout: Layout | None = None  # as it was last drawn

    @property
    def _scene(self) -> Scene:
        return self._navigation.panel_scene or self._state.scene

    @property
    def _is_players_scene(self) -> bool:
        return self._navigation.panel_scene is None

    def add_control(self, renderer: SceneRenderer) -> None:
        self._layout = renderer.layout
        point = partial(self._point, renderer)
        control = Control("board", renderer.layout.area, point=point, drags=True, release=self._release, key=self._key)
        self._widgets.controls.all.append(control)

    def update(self) -> None:
        """Hold the text back while the button is held, and pour if it is held above the bins."""
        bin_is_gone = self._bin is not None and self._bin >= len(self._scene.labels)  # another model may have come
        if bin_is_gone or not self._widgets.controls.held:
            self._pressed = None
        pours = self._pressed is not None and self._bin is None and self._is_players_scene
        layout = self._layout
        is_current = layout is not None and layout.bins == len(self._scene.labels)
        self._scene.hand = layout.hand_at(*self._widgets.controls.mouse) if layout and pours and is_current else None
        if self._pressed:
            self._state.player.hold()

    def draw_tip(self, layout: Layout) -> None:
        controls = self._widgets.controls
        canvas = self._widgets.canvas
        scene = self._scene
        by_keys = controls.focus == "board"
        if by_keys:
            x, y = self._keys_position(layout)
        elif controls.hovers("board") and not scene.pouring:
            x, y = controls.mouse
        else:
            return
        bin = self._bin if self._pressed else layout.bin_at(x, y)
        peg = layout.peg_at(x, y)
        if bin is not None and scene.focus:
            middle = layout.bin_middle(bin)
            underline = FRect(middle - layout.pitch / 2, layout.labels + 23, layout.pitch, 2.5)
            canvas.box(underline, canvas.theme.of_bin(bin, layout.bins), 1)
            lines = [*_about_bin(scene, scene.focus, bin), self._about_actions(bin, by_keys=by_keys)]
            _draw_tip(canvas, middle + layout.pitch / 2, layout.piles.top - 8, lines)
        elif peg is not None:
            x, y = layout.peg(peg)
            canvas.disc(x, y, 4, canvas.theme.focus, halo=0.8)
            lines = _about_peg(scene, peg)
            if self._is_players_scene and not by_keys:
                lines.append("Hold to pour")
            _draw_tip(canvas, x, y, lines)

    def _keys_position(self, layout: Layout) -> Point:
        self._move(0, 0)
        x, y = layout.peg(peg_number(self._row, self._column))
        if self._row == layout.bins - 1:
            y += 20  # into the bin
        return x, y

    def _about_actions(self, bin: int, *, by_keys: bool) -> str:
        verb = "Enter" if by_keys else "Click"
        if not self._is_players_scene:
            return f"{verb} to guess it"
        if self._scene.shows_words and not self._state.player.word_in(bin):
            return "Letters then spell it" if bin == word_bins.LISTED else ""
        if self._state.player.scale_of(bin) == 0:
            return "Banned" if self._pressed else f"Banned. {verb} to allow it again"
        return "Enter writes it. Shift ↑ ↓ change its odds, Delete bans it" if by_keys else "Click to write it, or drag"

    def _point(self, renderer: SceneRenderer, at: Point) -> None:
        player = self._state.player
        if self._pressed is None:
            self._press(renderer.layout, at)
        elif self._bin is not None and self._is_players_scene and player.upcoming:
            if abs(at[1] - self._pressed[1]) > DRAG:
                self._dragged = True
            if self._dragged:
                self._drag_mark(renderer, self._bin, player.upcoming, at[1])

    def _press(self, layout: Layout, at: Point) -> None:
        bin = layout.bin_at(*at)
        if bin is not None or (FRect(layout.plate).collidepoint(at) and at[1] < layout.piles.top):
            self._pressed = at
            self._bin = bin
            self._dragged = False
            self._state.player.hold(call_back=True)

    def _drag_mark(self, renderer: SceneRenderer, bin: int, drop: Drop, y: float) -> None:
        """Scale a bin's odds, so that its mark stands at `y`."""
        player = self._state.player
        player.scale_bin(bin, 1)
        unscaled = word_bins.again(player.writer, drop, 0) if drop.words else player.writer.again(drop, 0)
        if len(unscaled.odds) != renderer.layout.bins:
            return
        height = renderer.layout.piles.bottom - y
        scale = 0 if height < FLOOR else scale_for_height(unscaled.odds, bin, height / renderer.layout.piles.height)
        player.scale_bin(bin, scale)

    def _release(self) -> None:
        if self._pressed and self._bin is not None and not self._dragged:
            self._choose(self._bin)
        self._pressed = None

    def _key(self, event: Event) -> bool:
        if event.type != pygame.KEYDOWN:
            return False
        self._move(0, 0)
        player = self._state.player
        bin = self._column
        on_bin = self._row == len(self._scene.labels) - 1
        adjustable = on_bin and self._is_players_scene
        if adjustable and event.key in KEY_FACTORS and event.mod & pygame.KMOD_SHIFT:
            player.scale_bin(bin, (player.scale_of(bin) or BANNED_SCALE) * KEY_FACTORS[event.key])
        elif adjustable and event.key in (pygame.K_DELETE, pygame.K_BACKSPACE):
            player.scale_bin(bin, 0)
        elif on_bin and event.key in ENTER:
            self._choose(bin)
        elif event.key in ARROWS:
            self._move(*ARROWS[event.key])
        else:
            return False
        return True

    def _move(self, down: int, across: int) -> None:
        """Move the arrow keys' place, and keep it on the board."""
        bins = len(self._scene.labels)
        if self._row >= bins:
            self._row = bins - 1
            self._column = bins // 2
        row = min(max(self._row + down, 0), bins - 1)
        drift = row // 2 - self._row // 2  # every second row starts a peg further left
        self._column = min(max(self._column + across + drift, 0), row)
        self._row = row

    def _choose(self, bin: int) -> None:
        panel = self._navigation.panel
        player = self._state.player
        if panel and panel.scene:
            panel.choose_bin(bin)
        elif player.scale_of(bin) == 0:
            player.scale_bin(bin, 1)
        else:
            self._state.end_opening()
            player.force(bin)


def _about_bin(scene: Scene, drop: Drop, bin: int) -> list[str]:
    if drop.words:
        word = f"“{sign(drop.words.labels[bin])}”" if bin < word_bins.LISTED else "Any other word:"
        return [f"{word} {percent(drop.odds[bin])}" if drop.words.labels[bin] else "No other word can come next"]
    probs = drop.sampling_probs
    likeliest, *others = sorted(scene.bins.groups[bin], key=lambda token: -probs[token])[:MOST_CHARACTERS]
    shown = [likeliest] + [token for token in others if probs[token] >= LEAST_CHANCE]
    chances = "    ".join(f"“{sign(scene.bins.characters[token])}” {percent(probs[token])}" for token in shown)
    if len(shown) == 1:
        return [chances]
    return [f"This bin: {percent(drop.odds[bin])}", chances]


def _about_peg(scene: Scene, peg: int) -> list[str]:
    row = int(lattice(len(scene.labels)).row[peg])
    setting = scene.setting_at(row)
    right = setting.right[peg]
    flow = min(1.0, setting.flows[:, peg].sum())
    return [f"{percent(1 - right)} left, {percent(right)} right", f"{percent(flow)} of balls meet this peg"]


def _draw_tip(canvas: Canvas, x: float, y: float, lines: list[str]) -> None:
    width = max(canvas.measure(line, SMALL) for line in lines) + 24
    box = FRect(x + 14, y + 16, width, TIP_LINE * len(lines) + 14)
    if box.right >= canvas.area.right - 8:
        box.right = x - 40
    canvas.card(box, 8)
    for number, line in enumerate(lines):
        colour = canvas.theme.muted if number == len(lines) - 1 else canvas.theme.ink
        canvas.text(line, box.left + 12, box.top + 16.5 + TIP_LINE * number, colour, SMALL)
