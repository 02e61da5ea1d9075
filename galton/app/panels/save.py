"""Saving a poster, with a preview; or a film or a screenshot of what the board has just shown."""

from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

import pygame
from pygame import FRect

from galton.app.panels.chooser import Chooser
from galton.app.ui_state import Panel, UiState
from galton.draw.boxes import take
from galton.draw.canvas import CENTRE
from galton.export.artwork import Artwork, plan
from galton.export.design import Design
from galton.export.film import USUAL_SECONDS, Film, writing_seconds
from galton.export.jobs import Pixels, Preview, save_film, save_poster
from galton.export.styles import STYLES
from galton.jobs.queue import Job, JobQueue
from galton.scene.film_scripts import FilmScript
from galton.writing.options import Options
from galton_model.errors import Mistake
from galton_model.model import Model
from galton_model.text.cleaning import clean
from galton_model.text.reading import read_text

KINDS = {"poster": "A poster", "film": "A film"}
PAPERS = {size: size for size in ("A4", "A3", "A2", "A1")}
SOURCES = {"seed": "This seed", "page": "The page", "file": "A text…"}
SHAPES = {"landscape": "Wide", "square": "Square", "portrait": "Tall"}
GIF_SIZES = {"landscape": "800x450", "square": "600x600", "portrait": "450x800"}
ABOUT_FILMS = "The page, written again in twelve seconds. Anyone who sees it can read the words."


class SavePanel(Panel):
    title, hint = "Make", ""

    def __init__(self, reopened: Artwork | None = None) -> None:
        self.kind = "poster"
        self.reopened = reopened  # shown exactly as it was, until its model, options or style change
        self.style, self.size = (reopened.design.style, reopened.design.size) if reopened else ("threads", Design.size)
        self.caption, self.with_words = (reopened.design.caption, reopened.with_words) if reopened else (None, False)
        self.source, self.shape = "file" if reopened and reopened.options.words else "seed", "landscape"
        self._last_inputs: tuple[Model, Options] | None = None  # what the last poster was drawn from
        self._words = reopened.options.words if reopened else ""
        self.preview: pygame.Surface | Mistake | None = None
        self._previews = JobQueue(keep_alive=True)
        self._previewed: Preview | None = None
        self._job: Job[Pixels] | None = None

    def update(self, ui: UiState) -> None:
        """Keep the preview up with the choices, one drawing at a time."""
        if self._job and self._job.done:
            outcome, self._job = self._job.outcome(), None
            self.preview = outcome.surface() if isinstance(outcome, Pixels) else outcome
        if self.kind == "poster" and not self._job:
            try:
                wanted = Preview(*self._poster(ui), _preview_room(ui).size)
                if wanted != self._previewed:
                    self._previewed, self._job = wanted, self._previews.submit("The preview", wanted)
            except Mistake as mistake:
                self.preview, self._previewed = mistake, None
        self.busy = bool(self._job)

    def close(self) -> None:
        self._previews.abort()
        self.preview = self._previewed = self._job = None

    def draw(self, ui: UiState, box: FRect) -> None:
        widgets = ui.widgets
        widgets.choice(take(box, 32, 16), KINDS, self.kind, partial(setattr, self, "kind"))
        (self._draw_poster if self.kind == "poster" else self._draw_film)(ui, box)
        row = take(box, 30)
        where = f"Folder: {ui.gallery.name or ui.gallery}"
        widgets.row(row.inflate(12, 0), "gallery", where, "change…", partial(self._choose_gallery, ui))
        if ui.saving:
            widgets.meter(take(box, 5), ui.saving[0].share)

    def resume(self, ui: UiState) -> None:
        """Open with the choices as they were left, and the page as it is now."""
        if self.source == "page":
            self._set_source(ui, "page")
        ui.show(self)

    def cover(self, ui: UiState, area: FRect) -> bool:
        if self.kind != "poster":
            return False
        canvas = ui.widgets.canvas
        if isinstance(self.preview, pygame.Surface):
            frame = self.preview.get_rect(center=_preview_room(ui).center)
            canvas.surface.fill(canvas.theme.line, frame.inflate(2, 2))
            canvas.surface.blit(self.preview, frame)
        elif self.preview and not self._job:
            canvas.paragraph(str(self.preview), area.centerx - 200, area.centery, 400, canvas.theme.muted, 14)
        if self._job:
            canvas.card(FRect(0, 0, 150, 40).move_to(center=area.center))
            canvas.text(f"Drawing… {self._job.share:.0%}", *area.center, canvas.theme.ink, at=CENTRE)
        return True

    def _draw_poster(self, ui: UiState, box: FRect) -> None:
        widgets, style = ui.widgets, STYLES[self.style]
        for names in (list(STYLES)[:2], list(STYLES)[2:]):
            widgets.choice(take(box, 32), {name: name.title() for name in names}, self.style, self._set_style)
        shown = style.readable or self.with_words
        reading = "The text can be read back from it." if shown else "It keeps the text to itself."
        widgets.words(take(box, 40, 8), f"{style.about} {reading}")
        widgets.choice(take(box, 32), SOURCES, self.source, partial(self._set_source, ui))
        ui.theme_choice(take(box, 32))
        turned = "-landscape" * self.size.endswith("-landscape")
        paper = self.size.removesuffix("-landscape")
        widgets.choice(take(box, 32), PAPERS, paper, lambda paper: setattr(self, "size", paper + turned))
        widgets.field(take(box, 32, 10), "caption", self.caption or "", self._set_caption, "A title of your own")
        other_way = paper if turned else f"{paper if paper in PAPERS else Design.size}-landscape"
        widgets.switch(take(box, 26, 2), "Landscape", bool(turned), partial(setattr, self, "size", other_way))
        carry = partial(setattr, self, "with_words", not self.with_words)
        widgets.switch(take(box, 26, 12), "Let the file carry my own words", self.with_words, carry)
        saves = {f"Save {kind.upper()}": partial(self._save_poster, ui, kind) for kind in ("png", "svg")}
        widgets.buttons(take(box, 34), saves)

    def _draw_film(self, ui: UiState, box: FRect) -> None:
        widgets = ui.widgets
        widgets.words(box, ABOUT_FILMS)
        widgets.choice(take(box, 32), SHAPES, self.shape, partial(setattr, self, "shape"))
        ui.theme_choice(take(box, 32, 16))
        saves = {f"Save {kind.upper()}": partial(self._save_film, ui, kind) for kind in ("mp4", "gif")}
        widgets.buttons(take(box, 34), saves)
        widgets.button(take(box, 34), "Save a screenshot of the board", ui.screenshot)

    def _set_style(self, style: str) -> None:
        self.style, self.reopened = style, self.reopened if style == self.style else None

    def _set_source(self, ui: UiState, source: str) -> None:
        def draw(text: str) -> None:
            if (words := text.removesuffix("\n")) != self._words:  # consent was for the other text
                self.with_words = False
            self.source, self.reopened, self._words = source, None, words

        def draw_file(file: Path) -> None:
            draw(read_text([file]))
            if notice := ui.state.player.writer.with_options(prompt="", words=self._words).notice:
                ui.state.complain(Mistake(notice))

        if source == "file":
            ui.show(Chooser(ui, "Choose a text to draw", draw_file))
        else:
            draw(clean(ui.state.player.text) if source == "page" else "")

    def _set_caption(self, caption: str) -> None:
        self.caption = caption.strip() or None

    def _choose_gallery(self, ui: UiState) -> None:
        ui.show(Chooser(ui, "Where to save", ui.set_gallery))

    def _poster(self, ui: UiState) -> tuple[Artwork, Model]:
        """As it is set now, and its model."""
        state, model = ui.state, ui.state.active.model
        if model.path is None:
            raise Mistake("A poster needs a saved model. It will appear here when the training has ended.")
        if self.source != "seed" and not self._words:
            raise Mistake("There are no words to draw there yet.")
        options = replace(state.player.options, mode=state.player.mode)
        options = replace(options, words=self._words, prompt="" if self._words else options.prompt)
        if self._last_inputs not in (None, (model, options)):
            self.reopened = None
        if self._last_inputs and self._last_inputs[0] is not model:
            self.with_words = False
        self._last_inputs = model, options
        if isinstance(planned := _planned(model, options, self.style, self.with_words), Mistake):
            raise planned.with_traceback(None)
        design = replace((self.reopened or planned).design, size=self.size, caption=self.caption)
        looks = replace(self.reopened or planned, design=design, theme=state.theme.entries)
        return replace(looks, with_words=self.with_words, model_name=planned.model_name), model

    def _save_poster(self, ui: UiState, kind: str) -> None:
        artwork, model = self._poster(ui)
        path = ui.in_gallery(f"{self.style}-{artwork.options.seed}.{kind}")
        beside = self.source == "page" and not self.with_words  # they exist nowhere else, and a redrawing needs them
        ui.export(partial(save_poster, artwork, model, path, self._words if beside else ""))

    def _save_film(self, ui: UiState, kind: str) -> None:
        state = ui.state
        if not state.scene.page.drops:
            raise Mistake("The page is empty. Let the board write something first.")
        writer = state.player.writer.with_options(prompt="", words=clean(state.player.text).removesuffix("\n"))
        design = Design(size=GIF_SIZES[self.shape] if kind == "gif" else self.shape)
        script = FilmScript.write(writer, writing_seconds(USUAL_SECONDS))
        film = Film(script, USUAL_SECONDS, design, state.theme.entries, sound=bool(state.speaker))
        ui.export(partial(save_film, film, ui.in_gallery(f"film-{state.player.options.seed}.{kind}")))


def toggle_save(ui: UiState) -> None:
    if isinstance(ui.panel, SavePanel):
        ui.show(None)
        return
    panel = ui.save_panel if isinstance(ui.save_panel, SavePanel) else SavePanel()
    ui.save_panel = panel
    panel.resume(ui)


def _preview_room(ui: UiState) -> pygame.Rect:
    return ui.widgets.canvas.pixels(ui.board_area.inflate(-60, -16))


@lru_cache(maxsize=1)
def _planned(model: Model, options: Options, style: str, with_words: bool) -> Artwork | Mistake:
    """It goes through all of the words, which is too slow for every frame."""
    try:
        return plan(model, options, Design(style), with_words=with_words)
    except Mistake as mistake:
        return mistake
