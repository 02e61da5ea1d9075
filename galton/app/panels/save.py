"""Saving a poster, with a preview; or a film or a screenshot of what the board has just shown."""

from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

import pygame
from pygame import FRect

from galton.app.boxes import take
from galton.app.commissions import Preview, save_film, save_poster
from galton.app.desk import Desk
from galton.app.panels.chooser import Chooser
from galton.app.seat import Seat
from galton.draw.canvas import CENTRE
from galton.draw.theme import USUAL_THEME, find_theme
from galton.export.artwork import USUAL_SIZE, Artwork, plan
from galton.export.film import USUAL_SECONDS, Film
from galton.export.sizes import parse_size
from galton.export.styles import STYLES
from galton.scene.takes import Replay
from galton.writing.author import Author
from galton.writing.options import Options
from galton_model.mistakes import Mistake
from galton_model.text import clean, read_text

KINDS = {"poster": "A poster", "film": "A film"}
PAPERS = {size: size for size in ("A4", "A3", "A2", "A1")}
SOURCES = {"seed": "This seed", "page": "The page", "file": "A text…"}
SHAPES = {"landscape": "Wide", "square": "Square", "portrait": "Tall"}
GIF_SIZES = {"landscape": "800x450", "square": "600x600", "portrait": "450x800"}
ABOUT_FILMS = "The last twelve seconds of the page, falling again. Anyone who sees it can read the words."


class SavePanel:
    title = "Save"

    def __init__(self, reopened: Artwork | None = None) -> None:
        self.kind = "poster"
        self.reopened = reopened  # shown exactly as it was, until something about its balls is changed
        self.style, self.size = (reopened.style, reopened.size) if reopened else ("threads", USUAL_SIZE)
        self.caption, self.with_words = (reopened.caption, reopened.with_words) if reopened else (None, False)
        self.source, self.shape = "file" if reopened and reopened.options.words else "seed", "landscape"
        self._balls: tuple[Seat, Options] | None = None  # what the last poster was drawn from
        self._words = reopened.options.words if reopened else ""
        self._previewed: Preview | None = None

    def draw(self, desk: Desk, box: FRect) -> None:
        widgets = desk.widgets
        widgets.choice(take(box, 32, 16), KINDS, self.kind, partial(setattr, self, "kind"))
        (self._draw_poster if self.kind == "poster" else self._draw_film)(desk, box)
        row = take(box, 30)
        where = f"Folder: {desk.gallery.name or desk.gallery}"
        widgets.row(row.inflate(12, 0), "gallery", where, "change…", partial(self._choose_gallery, desk))
        if desk.saving:
            widgets.meter(take(box, 5), desk.saving[0].share)

    def resume(self, desk: Desk) -> None:
        """Open with the choices as they were left, and the page as it is now."""
        self._previewed = None
        if self.source == "page":
            self._set_source(desk, "page")
        desk.show(self)

    def cover(self, desk: Desk, area: FRect) -> bool:
        """Show the preview in the board's place, and say whether it did."""
        if self.kind != "poster":
            return False
        canvas, room = desk.widgets.canvas, desk.widgets.canvas.pixels(area.inflate(-60, -16))
        try:
            preview = Preview(*self._poster(desk), room.size)
            if preview != self._previewed and not desk.previewing:
                desk.previewing = desk.previews.submit("The preview", preview)
                desk.preview = desk.preview if self._previewed else None  # never one of an earlier panel's
                self._previewed = preview
        except Mistake as mistake:
            desk.preview, self._previewed = mistake, None
        if self._previewed and isinstance(desk.preview, pygame.Surface):
            frame = desk.preview.get_rect(center=room.center)
            canvas.surface.fill(canvas.theme.line, frame.inflate(2, 2))
            canvas.surface.blit(desk.preview, frame)
        elif isinstance(desk.preview, Mistake) and not desk.previewing:
            canvas.paragraph(str(desk.preview), area.centerx - 200, area.centery, 400, canvas.theme.muted, 14)
        if desk.previewing:
            canvas.card(FRect(0, 0, 150, 40).move_to(center=area.center))
            canvas.text(f"Drawing… {desk.previewing.share:.0%}", *area.center, canvas.theme.ink, at=CENTRE)
        return True

    def _draw_poster(self, desk: Desk, box: FRect) -> None:
        widgets, style = desk.widgets, STYLES[self.style]
        for names in (list(STYLES)[:2], list(STYLES)[2:]):
            widgets.choice(take(box, 32), {name: name.title() for name in names}, self.style, self._set_style)
        shown = style.readable or self.with_words
        reading = "The text can be read back from it." if shown else "It keeps the text to itself."
        widgets.words(take(box, 40, 8), f"{style.about} {reading}")
        widgets.choice(take(box, 32), SOURCES, self.source, partial(self._set_source, desk))
        desk.theme_choice(take(box, 32))
        turned = "-landscape" * self.size.endswith("-landscape")
        paper = self.size.removesuffix("-landscape")
        widgets.choice(take(box, 32), PAPERS, paper, lambda paper: setattr(self, "size", paper + turned))
        widgets.field(take(box, 32, 10), "caption", self.caption or "", self._set_caption, "A title of your own")
        other_way = paper if turned else f"{paper if paper in PAPERS else USUAL_SIZE}-landscape"
        widgets.switch(take(box, 26, 2), "Landscape", bool(turned), partial(setattr, self, "size", other_way))
        carry = partial(setattr, self, "with_words", not self.with_words)
        widgets.switch(take(box, 26, 12), "Let the file carry my own words", self.with_words, carry)
        saves = {f"Save {kind.upper()}": partial(self._save_poster, desk, kind) for kind in ("png", "svg")}
        widgets.buttons(take(box, 34), saves)

    def _draw_film(self, desk: Desk, box: FRect) -> None:
        widgets = desk.widgets
        widgets.words(box, ABOUT_FILMS)
        widgets.choice(take(box, 32), SHAPES, self.shape, partial(setattr, self, "shape"))
        desk.theme_choice(take(box, 32, 16))
        saves = {f"Save {kind.upper()}": partial(self._save_film, desk, kind) for kind in ("mp4", "gif")}
        widgets.buttons(take(box, 34), saves)
        widgets.button(take(box, 34), "Save a screenshot of the board", desk.screenshot)

    def _set_style(self, style: str) -> None:
        self.style, self.reopened = style, self.reopened if style == self.style else None

    def _set_source(self, desk: Desk, source: str) -> None:
        def draw(text: str) -> None:
            self.source, self.reopened, self._words = source, None, text.removesuffix("\n")

        def draw_file(file: Path) -> None:
            draw(read_text([file]))
            if notice := desk.toy.player.writer.but(prompt="", words=self._words).notice:
                desk.toy.complain(Mistake(notice))

        if source == "file":
            desk.show(Chooser(desk, "Choose a text to draw", draw_file))
        else:
            draw(clean(desk.toy.player.text) if source == "page" else "")

    def _set_caption(self, caption: str) -> None:
        self.caption = caption.strip() or None

    def _choose_gallery(self, desk: Desk) -> None:
        desk.show(Chooser(desk, "Where to save", desk.set_gallery))

    def _poster(self, desk: Desk) -> tuple[Artwork, Path]:
        """As it is set now, and its model."""
        toy = desk.toy
        if (path := toy.seat.path) is None:
            raise Mistake("A poster needs a saved model. It will appear here when the training has ended.")
        if self.source != "seed" and not self._words:
            raise Mistake("There are no words to draw there yet.")
        options = replace(toy.player.options, mode=toy.player.mode)
        options = replace(options, words=self._words, prompt="" if self._words else options.prompt)
        if self._balls not in (None, (toy.seat, options)):
            self.reopened = None
        self._balls = toy.seat, options
        planned = _planned(toy.seat, options, self.style, self.with_words)
        looks = replace(self.reopened or planned, size=self.size, caption=self.caption, theme=toy.theme.entries)
        return replace(looks, with_words=self.with_words, model_name=planned.model_name), path

    def _save_poster(self, desk: Desk, kind: str) -> None:
        artwork, model = self._poster(desk)
        path = desk.in_gallery(f"{self.style}-{artwork.options.seed}.{kind}")
        beside = self.source == "page" and not self.with_words  # they exist nowhere else, and a redrawing needs them
        desk.export(partial(save_poster, artwork, model, path, self._words if beside else ""))

    def _save_film(self, desk: Desk, kind: str) -> None:
        toy = desk.toy
        if not toy.scene.page.drops:
            raise Mistake("The page is empty. Let the board write something first.")
        pixels = parse_size(GIF_SIZES[self.shape] if kind == "gif" else self.shape, "film").pixels
        film = Film(Replay(toy.scene, USUAL_SECONDS), pixels, toy.theme, sound=bool(toy.speaker))
        desk.export(partial(save_film, film, desk.in_gallery(f"film-{toy.player.options.seed}.{kind}")))


def toggle_save(desk: Desk) -> None:
    if isinstance(desk.panel, SavePanel):
        desk.show(None)
        return
    panel = desk.save_panel if isinstance(desk.save_panel, SavePanel) else SavePanel()
    desk.save_panel = panel
    panel.resume(desk)


@lru_cache(maxsize=1)
def _planned(seat: Seat, options: Options, style: str, with_words: bool) -> Artwork:
    """It reads the model's file, which is too slow for every frame."""
    assert seat.path
    return plan(Author(seat.path), options, style, find_theme(USUAL_THEME), with_words=with_words)
