"""Pointing at the board and the page, with the mouse or with the arrow keys."""

from functools import partial

import pygame
from pygame import Event, FRect

from galton.app.ui_state import UiState
from galton.board.pegs import lattice, peg_number
from galton.draw.canvas import SMALL, Canvas
from galton.draw.lettering import percent
from galton.draw.line import LinePainter
from galton.draw.renderer import SceneRenderer
from galton.scene.scene import Scene
from galton.ui.controls import Control, Point
from galton.ui.widgets import ARROWS, ENTER
from galton_model.text.cleaning import sign

FIELD = 360.0  # the width of the one for a line to work on


class BoardPointer:
    def __init__(self) -> None:
        self.row, self.column = 10**6, 0  # where the arrow keys are; the row below the last is the bins

    def offer(self, ui: UiState, renderer: SceneRenderer) -> None:
        """Make the board and the page clickable, and say so under the page."""
        layout, state, player, widgets = renderer.layout, ui.state, ui.state.player, ui.widgets
        click = partial(self._click, ui, renderer)
        widgets.controls.all.append(Control("board", layout.area, point=click, key=partial(self._key, ui)))
        x, y = layout.page.left, layout.page.bottom + 8
        if not state.endless:
            beside_board = layout.page.bottom > layout.apex[1]
            field = FRect(x, y, min(FIELD, layout.room_beside(y + 44)) if beside_board else FIELD, 32)
            widgets.field(field, "line", player.options.prompt, state.set_prompt, "Type a line, then Enter")
            y += 40
        elif player.scene.paused and player.page.reached:
            widgets.button(FRect(x, y, 104, 30), "Drop again", player.drop_again)
            if player.branches:
                corner = (x + 110, y) if layout.room_beside(y + 30) > 174 else (x, y + 36)
                widgets.button(FRect(corner, (64, 30)), "Undo", player.undo, name="undo")
            return
        for number, hint in enumerate(player.writer.hints):
            if widgets.canvas.measure(hint, SMALL) > layout.room_beside(y + 20 * number + 22):
                break
            widgets.canvas.text(hint, x, y + 20 * number + 14, widgets.canvas.theme.muted, SMALL)

    def draw_tip(self, ui: UiState, renderer: SceneRenderer) -> None:
        controls, canvas, layout, scene = ui.widgets.controls, ui.widgets.canvas, renderer.layout, ui.state.scene
        if controls.focus == "board":
            self._move(len(scene.bins), 0, 0)
            x, y = layout.peg(peg_number(self.row, self.column))
            y += 20 * (self.row == layout.bins - 1)
        elif controls.hovers("board"):
            x, y = controls.mouse
        else:
            return
        if (index := renderer.page.index_at(scene, x, y)) is not None:
            drop = scene.page.drops[index]
            chance = f"{sign(drop.character)}  had a chance of {percent(drop.probability)}"
            again = scene.paused and index == scene.page.written
            action = "Click to drop it again" if again else "Click to see its board"
            _tip(canvas, x, y, [chance + ", and was forced" * drop.forced, action])
        elif (bin := layout.bin_at(x, y)) is not None and scene.focus:
            middle, colour = layout.bin_middle(bin), canvas.theme.of_bin(bin, layout.bins)
            canvas.box(FRect(middle - layout.pitch / 2, layout.labels + 11, layout.pitch, 2), colour, 1)
            verb = "Enter" if controls.focus == "board" else "Click"
            _tip(canvas, middle, layout.piles.top, [*_about_bin(scene, bin), f"{verb} to force it"], above=True)
        elif (peg := layout.peg_at(x, y)) is not None:
            x, y = layout.peg(peg)
            canvas.disc(x, y, 4, canvas.theme.focus, halo=0.8)
            _tip(canvas, x, y, _about_peg(scene, peg))

    def _click(self, ui: UiState, renderer: SceneRenderer, at: Point) -> None:
        player = ui.state.player
        if (index := renderer.page.index_at(player.scene, *at)) is not None:
            if player.scene.paused and index == player.page.written:
                player.drop_again()
            else:
                player.seek(index)
        elif (bin := renderer.layout.bin_at(*at)) is not None:
            player.force(bin)
        elif isinstance(line := renderer.page, LinePainter):
            slot = line.slot_at(*at)
            if slot is not None and (prompt := line.presenter.prompt_on_click(player.place, slot)):
                ui.state.set_prompt(prompt)

    def _key(self, ui: UiState, event: Event) -> bool:
        bins, key = len(ui.state.scene.bins), event.key if event.type == pygame.KEYDOWN else 0
        self._move(bins, *ARROWS.get(key, (0, 0)))
        if key in ENTER and self.row == bins - 1:
            ui.state.player.force(self.column)
        return key in (*ARROWS, *ENTER)

    def _move(self, bins: int, down: int, across: int) -> None:
        if self.row >= bins:
            self.row, self.column = bins - 1, bins // 2
        row = min(max(self.row + down, 0), bins - 1)
        self.row, self.column = row, min(max(self.column + across + row // 2 - self.row // 2, 0), row)


def _about_bin(scene: Scene, bin: int) -> list[str]:
    assert scene.focus
    probs, group = scene.focus.sampling_probs, scene.bins.groups[bin]
    likeliest = sorted(group, key=lambda number: -probs[number])[:4]
    each = "    ".join(f"{sign(scene.bins.characters[number])} {percent(probs[number])}" for number in likeliest)
    if len(group) == 1:
        return [each]
    more = f"    and {len(group) - 4:,} more" * (len(group) > 4)
    return [f"This bin: {percent(scene.focus.odds[bin])}", each + more]


def _about_peg(scene: Scene, peg: int) -> list[str]:
    setting = scene.setting_at(int(lattice(len(scene.bins)).row[peg]))
    right, flow = setting.right[peg], min(1.0, setting.flows[:, peg].sum())
    return [f"{percent(1 - right)} left, {percent(right)} right", f"{percent(flow)} of balls meet this peg"]


def _tip(canvas: Canvas, x: float, y: float, lines: list[str], *, above: bool = False) -> None:
    box = FRect(0, 0, max(canvas.measure(line, SMALL) for line in lines) + 24, 19 * len(lines) + 14)
    box = box.move_to(midbottom=(x, y - 2)) if above else box.move_to(topleft=(x + 14, y + 16))
    box.clamp_ip(canvas.area.inflate(-16, -16))
    canvas.card(box, 8)
    for number, line in enumerate(lines):
        colour = canvas.theme.muted if number == len(lines) - 1 else canvas.theme.ink
        canvas.text(line, box.left + 12, box.top + 16.5 + 19 * number, colour, SMALL)
