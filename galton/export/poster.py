"""From an artwork's description to its picture."""

import io
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

import pygame
import resvg_py
from pygame import FRect

from galton.export import Report
from galton.export.artwork import SUFFIXES, Artwork, tagged_png
from galton.export.colours import theme_for
from galton.export.design import Design
from galton.export.drop_arrays import DropArrays
from galton.export.privacy import round_length, stand_in, surprise_levels
from galton.export.sizes import parse_size
from galton.export.styles import style_of, threads
from galton.export.svg import SvgCanvas, shorten
from galton.writing.drop import Drop
from galton.writing.modes import MODES
from galton.writing.options import Options
from galton.writing.presenters import writer_for
from galton_model import files
from galton_model.errors import require_choice
from galton_model.model import Model


def _let_fall(model: Model, options: Options, length: int, modes: tuple[str, ...], report: Report) -> list[DropArrays]:
    def counted(drops: Iterator[Drop], before: int) -> Iterator[Drop]:
        for number, drop in enumerate(islice(drops, length)):
            report((before + number / length) / len(modes))
            yield drop

    drops = []
    for number, mode in enumerate(modes):
        writer = writer_for(model, replace(options, mode=mode))
        drops.append(DropArrays.of(counted(writer.drops(writer.start()), number), writer.bins, mode))
    return drops


@dataclass(frozen=True)
class Poster:
    artwork: Artwork
    drops: list[DropArrays] = field(repr=False)

    @classmethod
    def make(cls, artwork: Artwork, model: Model, report: Report = lambda share: None) -> "Poster":
        """Let the balls fall. An artwork that was drawn before comes out the same, or not at all."""
        style, options = style_of(artwork.design.style), artwork.writing(model.card.alphabet)
        artwork.check()
        artwork.require_model(model)
        modes = tuple(MODES) if style.every_mode else (options.mode,)
        drops = _let_fall(model, options, len(options.words) or artwork.length, modes, report)
        return cls(artwork.sealed(drops[-1].text), drops)

    def redesigned(self, design: Design) -> "Poster":
        """The same balls with other looks. The style must stay the same."""
        return replace(self, artwork=self.artwork.redesigned(design))

    def preview(
        self, within: tuple[int, int], part: tuple[float, float, float, float] = (0, 0, 1, 1)
    ) -> pygame.Surface:
        """A `part` of the page (left, top, width and height, as shares of it), as large as fits `within`."""
        width, height = parse_size(self.artwork.design.size, "poster").pixels
        scale = min(within[0] / width / part[2], within[1] / height / part[3])
        whole = pygame.image.load(io.BytesIO(self.png((round(width * scale), round(height * scale)))))
        cut = [share * side for share, side in zip(part, whole.size * 2, strict=True)]
        return whole.subsurface(pygame.Rect(cut).clip(whole.get_rect()))

    def svg(self, pixels: tuple[int, int] | None = None) -> str:
        artwork, style = self.artwork, style_of(self.artwork.design.style)
        svg = SvgCanvas(parse_size(artwork.design.size, "poster"), theme_for(artwork.theme, artwork.design))
        box = FRect(0, 0, svg.width, svg.height).inflate(-20 * artwork.design.margin, -20 * artwork.design.margin)
        title, notes = self._caption()
        if title:
            svg.text(shorten(title, box.width, 25, "serif"), box.left, box.bottom - 26, 25, svg.theme.ink, "serif")
        if notes:
            svg.text(shorten(notes, box.width, 11.5, "sans"), box.left, box.bottom, 11.5, svg.theme.muted)
        box.height -= 56 * bool(notes) + 40 * bool(title)
        style.draw(svg, box, [self._stand_in()] if artwork.hidden else self.drops, artwork.options.seed)
        return svg.document(artwork.to_json(), pixels)

    def png(self, within: tuple[int, int] | None = None) -> bytes:
        """At 300 dpi, or shrunk to fit `within` so many pixels."""
        width, height = parse_size(self.artwork.design.size, "poster").pixels
        scale = min(within[0] / width, within[1] / height) if within else 1
        svg = self.svg((round(width * scale), round(height * scale)))
        return tagged_png(resvg_py.svg_to_bytes(svg, skip_system_fonts=True), self.artwork.to_json())

    def file(self, suffix: str) -> bytes:
        require_choice("The end of a poster's name", suffix.lower(), SUFFIXES)
        return self.svg().encode() if suffix.lower() == ".svg" else self.png()

    def save(self, path: Path | str, *, replace: bool = False) -> Path:
        files.check_writable(Path(path), replace=replace)
        return files.save(Path(path), self.file(Path(path).suffix), replace=replace)

    def _repr_png_(self) -> bytes:
        """How a notebook shows it."""
        return self.png(within=(900, 900))

    def _stand_in(self) -> DropArrays:
        (drops,), artwork = self.drops, self.artwork
        return stand_in(artwork.seal, self._length, surprise_levels(drops.surprise), artwork.options)

    @property
    def _length(self) -> int:
        """As the picture gives it away."""
        length = len(self.drops[-1])
        return round_length(length) if self.artwork.hidden and length > 1 else length

    def _caption(self) -> tuple[str, str]:
        artwork, options = self.artwork, self.artwork.options
        if artwork.design.caption == "":
            return "", ""
        title = artwork.design.caption or (
            _first_words(options.prompt + self.drops[-1].text) if artwork.open_words else ""
        )
        style = style_of(artwork.design.style)
        mode = "" if options.mode == "gpt" or style.every_mode else options.mode
        count = "One moment" if self._length == 1 else f"{self._length:,} characters"
        share = threads.every(self._length) if artwork.design.style == "threads" else 1
        legend = style.legend if share == 1 else f"a thread for every {share}"
        if artwork.hidden:
            count, legend = f"Up to {count}" if self._length > 1 else count, "kept private: every ball is a fresh draw"
        notes = f"{count}, {legend}", mode, artwork.model_name, f"seed {options.seed}"
        return " ".join(title.split()), "  ·  ".join(filter(None, notes))


def _first_words(text: str) -> str:
    """The first line that is long enough to be more than a heading or a speaker's name."""
    lines = text[:2000].splitlines()
    return next((line for line in lines if len(line) > 20 and not line.isupper()), " ".join(lines))
