"""From an artwork's description to its picture."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import pygame
from pygame import FRect

from galton.export import Report
from galton.export.poster.artwork import SUFFIXES, Artwork
from galton.export.poster.caption import set_caption
from galton.export.poster.colours import theme_for
from galton.export.poster.drop_arrays import DropArrays
from galton.export.poster.material import Material
from galton.export.poster.privacy import round_length, stand_in, surprise_levels
from galton.export.poster.styles import style_of, threads
from galton.export.vector.canvas import Mark, VectorCanvas, shorten
from galton.export.vector.pdf import as_pdf
from galton.export.vector.plotter import in_plotting_order, plotted
from galton.export.vector.raster import WHOLE, Part, Pixels, as_png, rasterised
from galton.export.vector.sizes import parse_size
from galton.export.vector.svg import as_svg
from galton.writing.counted import COUNTED, CountedPairs
from galton.writing.writers import writer_for
from galton_model import files
from galton_model.errors import require_choice
from galton_model.model import Model


@dataclass(frozen=True)
class Poster:
    artwork: Artwork
    material: Material = field(repr=False)

    @classmethod
    def make(cls, artwork: Artwork, model: Model, report: Report = lambda share: None) -> Poster:
        """Let the balls fall. An artwork that was drawn before comes out the same, or not at all."""
        style, options = style_of(artwork.design.style), artwork.writing(model.card.alphabet)
        artwork.check()
        artwork.design.require_font()
        artwork.require_model(model)
        if artwork.model == COUNTED:  # of just the words that are drawn, since a redrawing has no others
            model = CountedPairs.of(options.words)
        material = style.gather(writer_for(model, options), len(options.words) or artwork.length, report)
        return cls(artwork.with_hash_of(material.text), material)

    @property
    def drops(self) -> list[DropArrays]:
        return self.material.drops

    def canvas(self) -> VectorCanvas:
        artwork, design, style = self.artwork, self.artwork.design, style_of(self.artwork.design.style)
        canvas = VectorCanvas(parse_size(design.size, "poster"), theme_for(artwork.theme, design), design)
        box = FRect(0, 0, canvas.width, canvas.height).inflate(-20 * design.margin, -20 * design.margin)
        notes = self._small_print() if design.small_print and design.caption != "" else []
        box = set_caption(canvas, box, self._title(box.width, canvas), notes, style.title_size, 0.5 * bool(style.key))
        material = replace(self.material, with_words=True) if artwork.sets_words else self.material
        style.draw(canvas, box, self._stand_in() if artwork.hidden else material)
        return canvas

    def preview(self, within: tuple[int, int], part: Part = WHOLE) -> pygame.Surface:
        """A `part` of the page (left, top, width and height, as shares of it), as large as fits `within`.

        A transparent poster's surface has an alpha channel.
        """
        height, width, channels = (pixels := self._pixels(within, part)).shape
        return pygame.image.frombytes(pixels.tobytes(), (width, height), "RGBA" if channels == 4 else "RGB")

    def png(self, within: tuple[int, int] | None = None) -> bytes:
        """At 300 dpi, or shrunk to fit `within` so many pixels."""
        return as_png(self._pixels(within, WHOLE), self.artwork.to_json())

    def svg(self) -> str:
        return as_svg(*self._for_a_file(), self.artwork.to_json())

    def pdf(self) -> bytes:
        return as_pdf(*self._for_a_file(), self.artwork.to_json())

    def file(self, suffix: str) -> bytes:
        require_choice("The end of a poster's name", suffix := suffix.lower(), SUFFIXES)
        return self.svg().encode() if suffix == ".svg" else self.pdf() if suffix == ".pdf" else self.png()

    def save(self, path: Path | str, *, replace: bool = False) -> Path:
        files.check_writable(Path(path), replace=replace)
        return files.save(Path(path), self.file(Path(path).suffix), replace=replace)

    def _repr_png_(self) -> bytes:
        """How a notebook shows it."""
        return self.png(within=(900, 900))

    def _pixels(self, within: tuple[int, int] | None, part: Part) -> Pixels:
        canvas = self.canvas()
        return rasterised(canvas, plotted(canvas) if canvas.design.pens else canvas.marks(), within, part)

    def _for_a_file(self) -> tuple[VectorCanvas, list[Mark]]:
        canvas = self.canvas()
        return canvas, [*in_plotting_order(plotted(canvas))] if canvas.design.pens else canvas.marks()

    def _stand_in(self) -> Material:
        (drops,), artwork = self.drops, self.artwork
        return stand_in(artwork.text_hash, self._length, surprise_levels(drops.surprise), artwork.options)

    @property
    def _length(self) -> int:
        """As the picture gives it away."""
        length = len(self.material.text)
        return round_length(length) if self.artwork.hidden and length > 1 else length

    def _title(self, room: float, canvas: VectorCanvas) -> str:
        """By default the first words, if they are open and aren't in the picture."""
        artwork, style = self.artwork, style_of(self.artwork.design.style)
        if artwork.design.caption is not None or style.key or artwork.sets_words or not artwork.open_words:
            return artwork.design.caption or ""
        return shorten(_first_words(artwork.options.prompt + self.material.text), room, style.title_size, canvas.face)

    def _small_print(self) -> list[str]:
        artwork, options, style = self.artwork, self.artwork.options, style_of(self.artwork.design.style)
        mode, name = "" if options.mode == "gpt" or style.every_mode else options.mode, artwork.model_name
        if artwork.model == COUNTED and not artwork.hidden:
            mode, name = "", "odds counted from the text’s own pairs of characters"
        count = "One moment" if self._length == 1 else f"{self._length:,} characters"
        share = threads.every(self._length) if artwork.design.style == "threads" else 1
        legend = style.legend if share == 1 else f"a thread for every {share}"
        if artwork.design.style == "exposure" and artwork.with_words and options.words:
            legend = "a petal for each line, clockwise from the top; the brighter a path, the more beads took it"
        if artwork.hidden:
            count, legend = f"Up to {count}" if self._length > 1 else count, "kept private: every ball is a fresh draw"
        if style.key:  # with given words, these styles owe nothing to the seed
            name = f"as read by the model “{name}”" if name and artwork.model != COUNTED else name
            return [
                style.key,
                " · ".join(filter(None, (count, name, mode, f"seed {options.seed}" * (not options.words)))),
            ]
        return ["  ·  ".join(filter(None, (f"{count}, {legend}", mode, name, f"seed {options.seed}")))]


def _first_words(text: str) -> str:
    """The first line that is long enough to be more than a heading or a speaker's name."""
    lines = text[:2000].splitlines()
    return " ".join(next((line for line in lines if len(line) > 20 and not line.isupper()), " ".join(lines)).split())
