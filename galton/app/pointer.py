"""Hands on the board: clicking a bin, dragging its mark and pouring, with the mouse or with the arrow keys."""

from functools import partial

import pygame
from pygame import Event, FRect

from galton.app.ui_state import UiState
from galton.board.pegs import lattice, peg_number
from galton.draw.canvas import SMALL, Canvas
from galton.draw.lettering import percent
from galton.draw.renderer import SceneRenderer
from galton.scene.piles import scale_for_height
from galton.scene.scene import Scene
from galton.ui.controls import Control, Point
from galton.ui.widgets import ARROWS, ENTER
from galton_model.text.cleaning import sign

DRAG = 5.0  # points that the mouse must move, for a click to become a drag
FLOOR = 3.0  # points above the floor, within which a mark bans its bin


class BoardPointer:
    def __init__(self) -> None:
        self.row, self.column = 10**6, 0  # where the arrow keys are; the row below the last is the bins
        self._pressed: Point | None = None
        self._bin: int | None = None  # that was pressed; otherwise it was the pegs
        self._dragged = False

    def offer(self, ui: UiState, renderer: SceneRenderer) -> None:
        point, release, key = partial(self._point, ui, renderer), partial(self._release, ui), partial(self._key, ui)
        control = Control("board", renderer.layout.area, point=point, drags=True, release=release, key=key)
        ui.widgets.controls.all.append(control)

    def update(self, ui: UiState) -> None:
        """The text waits while the button is held."""
        held = ui.widgets.controls.held and (self._bin or 0) < len(ui.scene.bins)  # another model may have come
        self._pressed = self._pressed if held else None
        ui.scene.pouring = self._pressed is not None and self._bin is None and ui.scene is ui.state.scene
        if self._pressed:
            ui.state.player.hold()

    def draw_tip(self, ui: UiState, renderer: SceneRenderer) -> None:
        controls, canvas, layout, scene = ui.widgets.controls, ui.widgets.canvas, renderer.layout, ui.scene
        if by_keys := controls.focus == "board":
            self._move(len(scene.bins), 0, 0)
            x, y = layout.peg(peg_number(self.row, self.column))
            y += 20 * (self.row == layout.bins - 1)
        elif controls.hovers("board") and not scene.pouring:
            x, y = controls.mouse
        else:
            return
        bin = self._bin if self._pressed else layout.bin_at(x, y)
        if bin is not None and scene.focus:
            middle, colour = layout.bin_middle(bin), canvas.theme.of_bin(bin, layout.bins)
            canvas.box(FRect(middle - layout.pitch / 2, layout.labels + 11, layout.pitch, 2), colour, 1)
            lines = [*_about_bin(scene, bin), self._about_actions(ui, bin, by_keys)]
            _tip(canvas, middle + layout.pitch / 2, layout.piles.top - 8, lines)
        elif (peg := layout.peg_at(x, y)) is not None:
            x, y = layout.peg(peg)
            canvas.disc(x, y, 4, canvas.theme.focus, halo=0.8)
            _tip(canvas, x, y, _about_peg(scene, peg) + ["Hold to pour"] * (not by_keys and scene is ui.state.scene))

    def _about_actions(self, ui: UiState, bin: int, by_keys: bool) -> str:
        verb = "Enter" if by_keys else "Click"
        if ui.scene is not ui.state.scene:
            return f"{verb} to guess it"
        if not ui.state.scale_of(bin):
            return "Banned" if self._pressed else f"Banned. {verb} to allow it again"
        return "Enter writes it. Shift ↑ ↓ change its odds, Delete bans it" if by_keys else "Click to write it, or drag"

    def _point(self, ui: UiState, renderer: SceneRenderer, at: Point) -> None:
        layout, player = renderer.layout, ui.state.player
        if self._pressed is None:
            if (bin := layout.bin_at(*at)) is not None or layout.peg_at(*at) is not None:
                self._pressed, self._bin, self._dragged = at, bin, False
                player.hold(call_back=True)
        elif self._bin is not None and ui.scene is player.scene and (drop := player.upcoming):
            self._dragged |= abs(at[1] - self._pressed[1]) > DRAG
            if self._dragged:
                ui.state.scale_bin(self._bin, 1)
                odds = player.writer.again(drop, 0).odds
                height, full = layout.piles.bottom - at[1], renderer.piles.full_height / ui.widgets.canvas.scale
                ui.state.scale_bin(self._bin, 0 if height < FLOOR else scale_for_height(odds, self._bin, height / full))

    def _release(self, ui: UiState) -> None:
        if self._pressed and self._bin is not None and not self._dragged:
            _choose(ui, self._bin)
        self._pressed = None

    def _key(self, ui: UiState, event: Event) -> bool:
        bins, key = len(ui.scene.bins), event.key if event.type == pygame.KEYDOWN else 0
        self._move(bins, 0, 0)
        on_bin = self.row == bins - 1
        own = on_bin and ui.scene is ui.state.scene  # a game's odds can't be changed
        if own and key in (pygame.K_UP, pygame.K_DOWN) and event.mod & pygame.KMOD_SHIFT:
            ui.state.scale_bin(
                self.column, (ui.state.scale_of(self.column) or 1 / 16) * (2 if key == pygame.K_UP else 0.5)
            )
        elif own and key in (pygame.K_DELETE, pygame.K_BACKSPACE):
            ui.state.scale_bin(self.column, 0)
        elif on_bin and key in ENTER:
            _choose(ui, self.column)
        else:
            self._move(bins, *ARROWS.get(key, (0, 0)))
            return key in ARROWS
        return True

    def _move(self, bins: int, down: int, across: int) -> None:
        if self.row >= bins:
            self.row, self.column = bins - 1, bins // 2
        row = min(max(self.row + down, 0), bins - 1)
        self.row, self.column = row, min(max(self.column + across + row // 2 - self.row // 2, 0), row)


def _choose(ui: UiState, bin: int) -> None:
    if ui.panel and ui.panel.scene:
        ui.panel.choose_bin(ui, bin)
    elif not ui.state.scale_of(bin):
        ui.state.scale_bin(bin, 1)
    else:
        ui.state.opening = None
        ui.state.player.force(bin)


def _about_bin(scene: Scene, bin: int) -> list[str]:
    assert scene.focus
    probs, group = scene.focus.sampling_probs, scene.bins.groups[bin]
    likeliest = sorted(group, key=lambda token: -probs[token])
    shown = [likeliest[0], *(token for token in likeliest[1:4] if probs[token] >= 0.001)]
    each = "    ".join(f"“{sign(scene.bins.characters[token])}” {percent(probs[token])}" for token in shown)
    return [each] if len(shown) == 1 else [f"This bin: {percent(scene.focus.odds[bin])}", each]


def _about_peg(scene: Scene, peg: int) -> list[str]:
    setting = scene.setting_at(int(lattice(len(scene.bins)).row[peg]))
    right, flow = setting.right[peg], min(1.0, setting.flows[:, peg].sum())
    return [f"{percent(1 - right)} left, {percent(right)} right", f"{percent(flow)} of balls meet this peg"]


def _tip(canvas: Canvas, x: float, y: float, lines: list[str]) -> None:
    box = FRect(0, 0, max(canvas.measure(line, SMALL) for line in lines) + 24, 19 * len(lines) + 14)
    box.topleft = x + 14, y + 16
    box.right = box.right if box.right < canvas.area.right - 8 else x - 40
    canvas.card(box, 8)
    for number, line in enumerate(lines):
        colour = canvas.theme.muted if number == len(lines) - 1 else canvas.theme.ink
        canvas.text(line, box.left + 12, box.top + 16.5 + 19 * number, colour, SMALL)
