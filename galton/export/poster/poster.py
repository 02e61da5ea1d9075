"""From an artwork's description to its picture."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import pygame
from pygame import FRect

from galton.export import Report, ignore_progress
from galton.export.poster.artwork import Artwork
from galton.export.poster.caption import Caption, set_caption
from galton.export.poster.colours import theme_for
from galton.export.poster.drop_arrays import DropArrays
from galton.export.poster.material import Material
from galton.export.poster.poster_file import SUFFIXES
from galton.export.poster.privacy import round_length, stand_in, surprise_levels
from galton.export.vector.canvas import SHORT_SIDE, Mark, PageSetup, VectorCanvas, shorten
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

NOTEBOOK_PIXELS = 900, 900
TITLE_SEARCH = 2000  # characters at the start of the text, in which a title is looked for
LONGEST_HEADING = 20  # characters


@dataclass(frozen=True)
class Poster:
    """An artwork with the material that its model gave. It can be drawn again and again without that model."""

    artwork: Artwork
    material: Material = field(repr=False)

    @classmethod
    def make(cls, artwork: Artwork, model: Model, report: Report = ignore_progress) -> Poster:
        """Let the balls fall. An artwork that was drawn before comes out the same, or not at all."""
        options = artwork.writing(model.card.alphabet)
        artwork.check()
        artwork.design.require_font()
        artwork.require_model(model)
        if artwork.model == COUNTED:  # of just the words that are drawn, since a redrawing has no others
            model = CountedPairs.of(options.words)
        length = len(options.words) or artwork.length
        material = artwork.style.gather(writer_for(model, options), length, report)
        return cls(artwork.with_hash_of(material.text), material)

    @property
    def drops(self) -> list[DropArrays]:
        return self.material.drops

    def canvas(self) -> VectorCanvas:
        """Draw the caption and the picture."""
        artwork = self.artwork
        design = artwork.design
        setup = PageSetup(design.face, bleed=design.bleed, transparent=design.transparent, pens=design.pens)
        canvas = VectorCanvas(parse_size(design.size, "poster"), theme_for(artwork.theme, design), setup)
        margin = design.margin * (SHORT_SIDE / 100)
        box = FRect(0, 0, canvas.width, canvas.height).inflate(-2 * margin, -2 * margin)
        caption = Caption(
            title=self._title(box.width),
            author=design.author,
            notes=self._small_print(),
            title_size=artwork.style.title_size,
            centred=artwork.style.made_of_words,
        )
        box = set_caption(canvas, box, caption)
        artwork.style.module().draw(canvas, box, self._shown_material(), design.variation)
        return canvas

    def preview(self, within: tuple[int, int], part: Part = WHOLE) -> pygame.Surface:
        """Paint a `part` of the page (left, top, width and height, as shares of it), as large as fits `within`.

        A transparent poster's surface has an alpha channel.
        """
        pixels = self._pixels(within, part)
        height, width, channels = pixels.shape
        return pygame.image.frombytes(pixels.tobytes(), (width, height), "RGBA" if channels == 4 else "RGB")

    def png(self, within: tuple[int, int] | None = None) -> bytes:
        """The poster as a PNG: at 300 dpi, or shrunk to fit `within` so many pixels."""
        return as_png(self._pixels(within, WHOLE), self.artwork.to_json())

    def svg(self) -> str:
        return as_svg(*self._for_a_file(), self.artwork.to_json())

    def pdf(self) -> bytes:
        return as_pdf(*self._for_a_file(), self.artwork.to_json())

    def file(self, suffix: str) -> bytes:
        """The poster as the kind of file whose name ends so."""
        suffix = suffix.lower()
        require_choice("The end of a poster's name", suffix, SUFFIXES)
        if suffix == ".svg":
            return self.svg().encode()
        return self.pdf() if suffix == ".pdf" else self.png()

    def save(self, path: Path | str, *, replace: bool = False) -> Path:
        files.check_writable(Path(path), replace=replace)
        return files.save(Path(path), self.file(Path(path).suffix), replace=replace)

    def _repr_png_(self) -> bytes:
        """Show it in a notebook."""
        return self.png(within=NOTEBOOK_PIXELS)

    def _pixels(self, within: tuple[int, int] | None, part: Part) -> Pixels:
        canvas = self.canvas()
        return rasterised(canvas, plotted(canvas) if canvas.for_plotter else canvas.marks(), within, part)

    def _for_a_file(self) -> tuple[VectorCanvas, list[Mark]]:
        canvas = self.canvas()
        if canvas.for_plotter:
            return canvas, list(in_plotting_order(plotted(canvas)))
        return canvas, canvas.marks()

    def _shown_material(self) -> Material:
        """What the style is given. For a private text that is a stand-in."""
        artwork = self.artwork
        if artwork.hidden:
            (drops,) = self.drops
            return stand_in(artwork.text_hash, self._length, surprise_levels(drops.surprise), artwork.options)
        if artwork.sets_words:
            return replace(self.material, with_words=True)
        return self.material

    @property
    def _length(self) -> int:
        """The text's length, as far as the picture may give it away."""
        length = len(self.material.text)
        return round_length(length) if self.artwork.hidden and length > 1 else length

    def _title(self, room: float) -> str:
        """The chosen title, or else the first words, if they are open and aren't in the picture."""
        artwork = self.artwork
        if artwork.design.caption is not None:
            return artwork.design.caption
        if artwork.style.made_of_words or artwork.sets_words or not artwork.open_words:
            return ""
        first_words = _first_words(artwork.options.prompt + self.material.text)
        return shorten(first_words, room, artwork.style.title_size, artwork.design.face)

    def _small_print(self) -> list[str]:
        """The notes that say how to read the picture, and what it was drawn from."""
        artwork = self.artwork
        style = artwork.style
        options = artwork.options
        if not artwork.design.small_print or artwork.design.caption == "":
            return []
        mode = "" if options.mode == "gpt" or style.every_mode else options.mode
        model = artwork.model_name
        seed = f"seed {options.seed}"
        if artwork.model == COUNTED and not artwork.hidden:
            mode = ""
            model = "odds counted from the text’s own pairs of characters"
        elif style.made_of_words and model:
            model = f"as read by the model “{model}”"
        if style.made_of_words:
            facts = self._count(), model, mode, "" if options.words else seed  # given words owe nothing to the seed
            return [style.key, " · ".join(filter(None, facts))]
        facts = f"{self._count()}, {self._legend()}", mode, model, seed
        return ["  ·  ".join(filter(None, facts))]

    def _count(self) -> str:
        if self._length == 1:
            return "One moment"
        count = f"{self._length:,} characters"
        return f"Up to {count}" if self.artwork.hidden else count

    def _legend(self) -> str:
        artwork = self.artwork
        if artwork.hidden:
            return "kept private: every ball is a fresh draw"
        return artwork.style.legend_for(self._length, with_words=artwork.with_words and bool(artwork.options.words))


def _first_words(text: str) -> str:
    """The first line that is long enough to be more than a heading or a speaker's name."""
    lines = text[:TITLE_SEARCH].splitlines()
    long_lines = (line for line in lines if len(line) > LONGEST_HEADING and not line.isupper())
    first = next(long_lines, " ".join(lines))
    return " ".join(first.split())
