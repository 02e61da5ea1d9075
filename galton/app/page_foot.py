"""Under the page: its buttons, a hint or the next words, and who speaks next in a chat."""

from functools import partial

from pygame import FRect

from galton.app.bars import EDGE
from galton.app.panels.kept import KeptPanel
from galton.app.panels.takes import TakesPanel
from galton.app.state import AppState
from galton.app.ui_state import UiState
from galton.draw.boxes import take_left
from galton.draw.canvas import CENTRE, RIGHT, SMALL
from galton.draw.lettering import percent
from galton.draw.page import PageView, author_colours, speaker_colour
from galton.scene.page import COPIED, TYPED
from galton.ui.controls import Action, Control
from galton.writing.next_words import NextWord
from galton_model.text.cleaning import sign

FOOT, CHAT_ROW = 84.0, 40.0  # heights
CLUTTER = 200  # characters, from which on the page offers to be cleared


def draw(ui: UiState, column: FRect, view: PageView, words: list[NextWord], speakers: tuple[str, ...]) -> None:
    state, player, widgets, canvas = ui.state, ui.state.player, ui.widgets, ui.widgets.canvas
    foot = FRect(EDGE + 4, column.bottom - FOOT, column.width - 2 * EDGE - 8, FOOT)
    if speakers:
        _draw_speakers(ui, speakers, FRect(foot.left, foot.top - CHAT_ROW + 4, foot.width, 30))
    line = FRect(foot.left + 4, foot.top + 4, foot.width - 4, 22)
    links: dict[str, tuple[str, Action]] = {}
    if kept := len(state.kept.lines) + len(state.earlier_pages):
        links["kept"] = f"{kept} kept", partial(ui.toggle, KeptPanel)
    if state.endless and len(player.page.text) > CLUTTER:
        links["clear"] = "Clear", player.clear
    for name, (title, press) in links.items():
        link = FRect(0, 0, canvas.measure(title, SMALL) + 14, 22).move_to(midright=line.midright)
        widgets.add(Control(name, link, press), canvas.theme.panel)
        canvas.text(title, link.right - 7, link.centery, canvas.theme.ink, SMALL, at=RIGHT)
        line.width -= link.width
    if words and not player.page.at_end:
        _draw_word_row(ui, line, words)
    else:
        _draw_hint(ui, line, view)
    actions: dict[str, Action] = {
        "Go on" if player.stopped else "Pause": player.toggle_pause,
        "Again": player.again,
        **({"Five takes": partial(ui.toggle, TakesPanel)} if state.endless else {}),
        "Keep": ui.keep,
        "Copy": ui.copy,
    }
    row = FRect(foot.left, foot.top + 32, foot.width, 32)
    widths = [canvas.measure("Pause" if number == 0 else text) for number, text in enumerate(actions)]
    padding = min(26.0, (row.width + 6 - sum(widths)) / len(widths) - 6)
    for number, (text, press) in enumerate(actions.items()):
        lit = (text == "Go on") or (text == "Five takes" and isinstance(ui.panel, TakesPanel))
        widgets.button(take_left(row, widths[number] + padding), text, press, on=lit, name=text if number else "pause")


def _draw_word_row(ui: UiState, line: FRect, words: list[NextWord]) -> None:
    """Inside the text, branches would cover it, so the words stand in a row at the foot."""
    canvas, theme = ui.widgets.canvas, ui.widgets.canvas.theme
    for number, word in enumerate(words):
        text, chance = sign(word.word), percent(word.chance)
        if (width := canvas.measure(text, 17, "serif") + canvas.measure(chance, 11) + 16) > line.width:
            break
        box = take_left(line, width, 2).move(-4, 0)
        ui.widgets.add(Control(f"word {number}", box, partial(ui.state.type, word.addition)), theme.panel)
        left = box.left + 9 + canvas.text(text, box.left + 5, box.centery - 1, theme.ink, 17, "serif")
        canvas.text(chance, left, box.centery + 1, theme.muted, 11)


def _draw_hint(ui: UiState, line: FRect, view: PageView) -> None:
    state, page, canvas, controls = ui.state, ui.state.player.page, ui.widgets.canvas, ui.widgets.controls
    at = view.character_at(*controls.mouse) if state.endless and not ui.popup else None
    parts = [(state.player.writer.hint, canvas.theme.muted)]
    if at is not None and (drop := page.drop_at(at)):
        before = f" ({percent(drop.model_probs[drop.token])} before temperature)" * state.settings["exact"]
        parts = [(f"“{sign(drop.character)}” had a chance of {percent(drop.probability)}{before}", canvas.theme.ink)]
    elif state.endless and COPIED in page.authors[view.rows[0].start : view.rows[-1].end]:
        colours = author_colours(canvas.theme)
        parts = [("● typed", colours[TYPED]), ("● copied from what it learned", colours[COPIED])]
    elif state.endless and state.player.stopped:
        parts = [("Paused. You can still type.", canvas.theme.muted)]
    elif canvas.measure(parts[0][0], SMALL) > line.width:
        parts = [(parts[0][0].partition(". ")[0] + ".", canvas.theme.muted)]
    for text, colour in parts:
        take_left(line, canvas.text(canvas.shorten(text, line.width, SMALL), *line.midleft, colour, SMALL), 14)


def _draw_speakers(ui: UiState, speakers: tuple[str, ...], row: FRect) -> None:
    canvas, theme = ui.widgets.canvas, ui.widgets.canvas.theme
    take_left(row, 4 + canvas.text("Next to speak", row.left + 4, row.centery, theme.muted, SMALL), 10)
    room = row.width / len(speakers) - 6
    for number, name in enumerate(speakers):
        box = take_left(row, min(room, canvas.measure(name) + 22))
        ui.widgets.add(Control(f"reply {name}", box, partial(_reply, ui.state, speakers, name)), theme.control)
        canvas.text(canvas.shorten(name, box.width - 6), *box.center, speaker_colour(theme, number), at=CENTRE)


def _reply(state: AppState, speakers: tuple[str, ...], name: str) -> None:
    """Begin their line, for the user to type in or the board to finish. Another's bare name gives way."""
    state.player.go_on()
    text = state.player.page.text
    last = text[text.rfind("\n") + 1 :]
    bare = any(f"{speaker}: ".startswith(last) for speaker in speakers)
    state.type("\n" * (not bare) + f"{name}: ", slice(len(text) - len(last) * bare, len(text)))
