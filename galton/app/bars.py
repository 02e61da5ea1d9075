"""How the window is shared out: the controls at the top, the line under the board, and the frame of a panel."""

from collections.abc import Callable
from functools import partial

from pygame import FRect

from galton.app import keys, last_page, tour
from galton.app.panels.guess import GuessPanel
from galton.app.panels.inside import InsidePanel, toggle_inside
from galton.app.panels.models import ModelsPanel
from galton.app.panels.options import OptionsPanel, slider_track
from galton.app.panels.train import TrainPanel
from galton.app.studio.panel import StudioPanel, toggle_studio
from galton.app.ui_state import Panel, UiState
from galton.draw.boxes import GAP, take, take_left
from galton.draw.canvas import CENTRE, RIGHT, SMALL
from galton.draw.theme import mix
from galton.ui.controls import Control
from galton.writing.modes import MODES
from galton_model.text.cleaning import sign

TOP, BOTTOM, EDGE = 58.0, 46.0, 24.0
NARROWEST_BOARD = 480.0  # the page folds away, rather than leave the board less
BOARD_HINT = "Click a bin to write it. Drag it to change its odds"
_BUTTON = 32.0
_PANELS: dict[str, tuple[type, Callable[[UiState], None]]] = {
    "Guess": (GuessPanel, lambda ui: ui.toggle(GuessPanel)),
    "Inside": (InsidePanel, toggle_inside),
    "Make": (StudioPanel, toggle_studio),
    "···": (OptionsPanel, keys.toggle_options),
}


def page_column(ui: UiState) -> FRect | None:
    area, panel, side = ui.area, ui.panel, ui.panel.side if ui.panel else "right"
    if panel and side == "left":
        return FRect(0, 0, panel.width(area.width) or _column_width(area), area.height)
    crowded = side == "whole" or area.width - _column_width(area) - _panel_width(ui) < NARROWEST_BOARD
    return None if ui.state.settings["folded"] or crowded else FRect(0, 0, _column_width(area), area.height)


def board_room(ui: UiState) -> FRect:
    left = ui.column.right if ui.column else 0
    return FRect(left, TOP, ui.area.width - left - _panel_width(ui), ui.area.height - TOP - BOTTOM)


def draw_column(ui: UiState, column: FRect) -> None:
    """A wide one begins below the bar, since the modes would stand across its edge."""
    canvas, wide = ui.widgets.canvas, column.width > _column_width(ui.area)
    if wide:
        canvas.box(FRect(-12, TOP + 6, column.width + 12, column.height - TOP + 6), canvas.theme.panel, 12)
    else:
        canvas.box(column, canvas.theme.panel)


def _column_width(area: FRect) -> float:
    return min(max(area.width - 736, 0.3 * area.width), 0.35 * area.width, 600)


def _panel_width(ui: UiState) -> float:
    return ui.panel.width(ui.area.width) if ui.panel and ui.panel.side == "right" else 0


def draw_top(ui: UiState) -> None:
    area = ui.widgets.canvas.area
    row = FRect(EDGE + 4, 18, area.width - 2 * EDGE - 4, _BUTTON)
    _draw_model(ui, take_left(row, _column_width(area) - EDGE - 16, EDGE + 12))
    _draw_modes(ui, row)
    widths = {name: max(38, ui.widgets.canvas.measure(name) + 24) for name in _PANELS}
    _draw_slider(ui, take_left(row, row.width - sum(widths.values()) - GAP * len(widths)))
    for name, (kind, toggle) in _PANELS.items():
        ui.widgets.button(take_left(row, widths[name]), name, partial(toggle, ui), on=type(ui.panel) is kind)


def _draw_model(ui: UiState, row: FRect) -> None:
    state, training, widgets, canvas = ui.state, ui.training, ui.widgets, ui.widgets.canvas
    learn = f"Learning… {training.run.share:.0%}" if training.run and training.busy else "Learn your text…"
    learning = canvas.measure("Learn your text…") + 24
    name = canvas.shorten(
        state.active.name[:1].upper() + state.active.name[1:], row.width - learning - 32 - 2 * GAP - 40
    )
    box, listing = take_left(row, canvas.measure(f"{name}  ▾") + 24), isinstance(ui.panel, ModelsPanel)
    widgets.button(box, f"{name}  ▾", partial(ui.toggle, ModelsPanel), on=listing, name="model")
    box, on = take_left(row, learning), isinstance(ui.panel, TrainPanel)
    widgets.button(box, learn, partial(ui.toggle, TrainPanel), on=on, name="learn")
    box = FRect(row.right - 32 if ui.column else row.left, row.top, 32, row.height)
    widgets.button(box, "‹" if ui.column else "›", partial(keys.fold, ui), name="fold")


def _draw_modes(ui: UiState, row: FRect) -> None:
    widgets, canvas, theme = ui.widgets, ui.widgets.canvas, ui.widgets.canvas.theme
    widths = {name: canvas.measure(mode.title) + (28 if row.width > 760 else 20) for name, mode in MODES.items()}
    group = take_left(row, sum(widths.values()) + 6)
    canvas.box(group.inflate(0, 4), ground := mix(theme.background, theme.control, 0.7), 10)
    take_left(group, 3, 0)
    for name, width in widths.items():
        box, title, on = take_left(group, width, 0).inflate(0, -2), MODES[name].title, name == ui.state.player.mode
        widgets.add(Control(title, box, partial(ui.state.set_mode, name)), theme.ink if on else ground)
        canvas.text(title, *box.center, theme.background if on else mix(theme.muted, theme.ink, 0.65), at=CENTRE)


def _draw_slider(ui: UiState, room: FRect) -> None:
    """The temperature in plain words; or the bell's bias."""
    canvas, name = ui.widgets.canvas, keys.main_slider(ui)
    box = FRect(0, 0, min(0.6 * room.width + 38, 210), room.height).move_to(center=room.center)
    for text, x, at in zip(
        ("Left", "Right") if name == "bias" else ("Safe", "Wild"), (box.left, box.right), (0, RIGHT), strict=True
    ):
        canvas.text(text, x, box.centery, canvas.theme.muted, SMALL, at=at)
    slider_track(ui, box.inflate(-62, -6), name, f"{name} in the bar")


def draw_bottom(ui: UiState, board: FRect) -> None:
    """A message, or else what can be done with the board. A long message grows upwards, over the piles at most."""
    state, canvas, theme = ui.state, ui.widgets.canvas, ui.widgets.canvas.theme
    row = FRect(board.left + 16, board.bottom, board.width - 32, BOTTOM - 6)
    opening = state.opening.caption if state.opening and not isinstance(ui.panel, StudioPanel) else ""
    text = state.message.text if state.message else state.pages.trouble or opening
    trouble = state.message.trouble if state.message else bool(state.pages.trouble)
    folded_offer = last_page.offered(ui) if not (ui.column or ui.panel or state.message or trouble) else None
    if folded_offer:
        title = f"{last_page.TITLES[folded_offer.source]} is saved."
        _draw_hint(ui, row, title, last_page.BRING_BACK, partial(last_page.bring_back, ui, folded_offer))
    elif text:
        size = 16 if canvas.measure(text, 16) < row.width else 13
        lines = canvas.wrap(text, row.width - 16, size)[:6]
        box = FRect(0, 0, row.width, max(row.height, 18 * len(lines) + 4)).move_to(midbottom=row.midbottom)
        if len(lines) > 2:
            canvas.card(box.inflate(0, 6))
        colour = theme.warning if trouble else theme.ink
        for number, line in enumerate(lines):
            canvas.text(line, box.centerx, box.centery + 18 * (number - (len(lines) - 1) / 2), colour, size, at=CENTRE)
    elif ui.panel and ui.panel.hint is not None:
        _draw_hint(ui, row, ui.panel.hint)
    elif state.endless and not state.player.page.at_end:
        _draw_hint(ui, row, "It waits while the caret is inside the text.", "Go on at the end", state.player.go_on)
    elif off := len(state.player.options.heads_off):
        back = partial(state.player.switch_heads, ())
        _draw_hint(ui, row, f"{off} heads are off." if off > 1 else "One head is off.", "Switch on again", back)
    elif state.player.writer.scales is not None:
        _draw_hint(ui, row, _about_scales(ui), "Put them back", partial(state.player.tune, ban="", scales=()))
    else:
        offer = not state.settings["toured"]
        hint = BOARD_HINT + ("." if row.width < 540 + 130 * offer else ", or down to the floor to ban it.")
        hint = hint if row.width > 330 + 130 * offer else "Click a bin to write it."
        _draw_hint(ui, row, hint, "How does it work?", partial(tour.toggle, ui) if offer else None)


def _draw_hint(ui: UiState, row: FRect, text: str, link: str = "", press: Callable[[], object] | None = None) -> None:
    canvas, theme = ui.widgets.canvas, ui.widgets.canvas.theme
    button = canvas.measure(link, SMALL) + 20 if press else 0
    width = canvas.measure(text := canvas.shorten(text, row.width - button - 8, SMALL), SMALL)
    canvas.text(text, left := row.centerx - (width + button) / 2, row.centery, theme.muted, SMALL)
    if press:
        ui.widgets.add(
            Control(link, box := FRect(left + width + 6, row.centery - 13, button, 26), press), theme.background
        )
        canvas.text(link, *box.center, theme.surprise, SMALL, at=CENTRE)


def _about_scales(ui: UiState) -> str:
    scales = {sign(label): ui.state.scale_of(bin) for bin, label in enumerate(ui.state.scene.bins.labels)}
    kinds = {
        "Banned": [label for label, scale in scales.items() if not scale],
        "Rarer": [label for label, scale in scales.items() if 0 < scale < 1],
        "Likelier": [label for label, scale in scales.items() if scale > 1],
    }
    said = [f"{kind}: {' '.join(labels)}" for kind, labels in kinds.items() if labels]
    return "     ".join(said) or f"Banned: {sign(ui.state.player.options.ban)}"


def draw_panel(ui: UiState, panel: Panel) -> None:
    widgets, canvas, width = ui.widgets, ui.widgets.canvas, _panel_width(ui)
    if panel.side == "left" and ui.column:
        top = TOP + 6 + panel.page_height
        box = FRect(8, top, ui.column.width - 8, ui.area.height - top)
    elif width:
        box = FRect(ui.area.right - width - 14, TOP + 6, width, ui.area.height - TOP - 20)
        canvas.box(box, canvas.theme.panel, 12)
    else:
        return
    widgets.add(Control("", box))
    if not panel.title:  # it lays out all of its box
        panel.draw(ui, box.inflate(-40, -20))
        return
    with canvas.clipped(box):
        inside = box.inflate(-40, -28)
        head = take(inside, 30, 10)
        canvas.text(panel.title, head.left, head.centery, canvas.theme.ink, 17)
        panel.draw(ui, inside)
        widgets.button(FRect(head.right - 28, head.top + 1, 28, 28), "×", partial(ui.show, None), name="close")
