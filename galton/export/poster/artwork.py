"""What a poster says about itself, so that it can be drawn again. docs/formats.md describes it."""

import hashlib
import json
from contextlib import closing, suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from galton import model_store
from galton.draw import fonts
from galton.draw.theme import theme_of
from galton.export.poster.colours import base_entries
from galton.export.poster.design import Design
from galton.export.poster.privacy import round_length
from galton.export.poster.styles import style_of
from galton.export.vector.sizes import parse_size
from galton.export.vector.typesetting import opening
from galton.writing.counted import COUNTED, CountedPairs
from galton.writing.options import Options
from galton.writing.writers import writer_for
from galton_model.errors import PARSE_ERRORS, Field, Mistake
from galton_model.model import Model, require_task
from galton_model.text.alphabet import Alphabet
from galton_model.text.cleaning import tidy
from galton_model.text.reading import ReadOptions, read_files

FORMAT = 3
SUFFIXES = (".png", ".svg", ".pdf")


@dataclass(frozen=True)
class Artwork:
    design: Design
    length: int
    options: Options
    theme: dict[str, Any] = field(hash=False)  # its colours themselves, so that a user's own theme needs no file
    model: str  # a fingerprint
    model_name: str = ""
    public: bool = False  # a bundled model wrote it with no prompt, so its words are nobody's own
    with_words: bool = False  # their owner lets the file carry them
    withheld: tuple[str, ...] = ()  # which of "prompt" and "words" were left out of the file
    seal: str = ""  # shows whether a redrawing has the same text
    format: int = FORMAT  # that it was first saved in. Format 1 left out the characters that the model didn't know

    @property
    def open_words(self) -> bool:
        return self.public or self.with_words

    @property
    def sets_words(self) -> bool:
        """Whether a style that can do without the words is to set them. In earlier formats, none did."""
        allowed = self.with_words and bool(self.options.words) and self.format > 2
        return allowed and not style_of(self.design.style).readable

    @property
    def hidden(self) -> bool:
        """Whether the text is private, and the style promises to keep it so."""
        return not (self.open_words or style_of(self.design.style).readable)

    @property
    def warning(self) -> str:
        """For a style that shows private words although the file wasn't asked to carry them."""
        agreed = self.open_words or self.hidden or style_of(self.design.style).key
        return "" if agreed else f"Anyone who sees a {self.design.style} poster can read its words."

    def notice(self, model: Model) -> str:
        """About characters that the model or the fonts lack, if there are any."""
        shown = f"{self.options.words * (not self.hidden)}{self.design.caption or ''}{self.design.author}"
        unread = writer_for(model, self.options).notice
        return " ".join(filter(None, (unread, fonts.notice(shown))))

    def check(self) -> None:
        parse_size(self.design.size, "poster")
        longest = style_of(self.design.style).longest
        if not 1 <= self.length <= longest:
            raise Mistake(
                f"For {self.design.style}, ", Field("length"), f" must be from 1 to {longest:,}, not {self.length}."
            )

    @property
    def subject(self) -> object:
        """All that the balls and the searches follow from. Artworks with equal subjects differ only in their looks."""
        return self.model, self.options, self.length, self.design.style, self.format

    def redesigned(self, design: Design) -> Artwork:
        """With other looks in the same style. The saved colours stay until another theme or photo is chosen."""
        if design.style != self.design.style:
            raise Mistake("Another ", Field("style"), " makes another poster.")
        same = (design.theme, design.photo) == (self.design.theme, self.design.photo)
        return replace(self, design=design, theme=self.theme if same else base_entries(design))

    def supplied(self, alphabet: Alphabet, prompt: str, words: str, file: Path | None = None) -> Artwork:
        """With the words that the poster didn't carry, as far as they are given.

        If those that were read from a `file` aren't the ones, it is tried as it is, as earlier releases drew it.
        """
        try:
            return self._supplied(alphabet, prompt, words)
        except Mistake as mismatch:
            with suppress(Mistake):
                if file:
                    raw = read_files([file], ReadOptions(raw=True)).text
                    return self._supplied(alphabet, prompt, raw.removesuffix("\n"))
            raise mismatch from None

    def _supplied(self, alphabet: Alphabet, prompt: str, words: str) -> Artwork:
        words = (alphabet.known(words) if self.format == 1 else words)[: self.length]
        options = replace(self.options, prompt=prompt or self.options.prompt, words=words or self.options.words)
        withheld = tuple(name for name in self.withheld if not getattr(options, name))
        artwork = replace(self, options=options, withheld=withheld)
        return artwork.sealed(options.words) if options.words and not withheld else artwork

    def writing(self, alphabet: Alphabet) -> Options:
        """The options that write its text."""
        return replace(self.options, prompt=alphabet.known(self.options.prompt)) if self.format == 1 else self.options

    @property
    def left_out(self) -> tuple[str, ...]:
        """Which of "prompt" and "words" it has, but keeps out of its file."""
        if self.open_words:
            return ()
        private = ("prompt",) if style_of(self.design.style).whole else ("prompt", "words")
        return tuple(name for name in private if getattr(self.options, name))

    def to_json(self) -> str:
        """The owner's words are left out unless they are open, or the picture has them all."""
        blanks: dict[str, Any] = dict.fromkeys(self.left_out, "")
        shown = replace(self, options=replace(self.options, **blanks), withheld=self.left_out)
        return json.dumps(
            asdict(shown) | {"design": self.design.saved(), "format": FORMAT, "first_format": self.format}
        )

    def sealed(self, text: str) -> Artwork:
        """With the seal of its whole text, which must be the one that it had, if any.

        The seal is slow on purpose, so that a short prompt can't be found by trying all of them.
        """
        words, salt = json.dumps([self.options.prompt, text]).encode(), f"{self.model} {self.options.seed}".encode()
        seal = hashlib.pbkdf2_hmac("sha256", words, salt, 200_000, 8).hex()
        if self.seal not in ("", seal):
            raise Mistake("These aren't the words that this poster was drawn from, so it would come out differently.")
        return replace(self, seal=seal)

    def find_model(self) -> Model | None:
        return (
            CountedPairs.of(self.options.words) if self.model == COUNTED else model_store.with_fingerprint(self.model)
        )

    def require_model(self, model: Model) -> None:
        if model.fingerprint != self.model:
            raise Mistake(f"{model.name} isn't the model that drew this poster.")


def plan(
    model: Model, options: Options, design: Design, length: int | None = None, with_words: bool = False
) -> Artwork:
    """Describe a new poster. Given words, it draws as many of them as its style can hold."""
    require_task(model, "next")
    writer_for(model, options).require_readable_words()
    kind, words = style_of(design.style), options.words
    stated = len(words) if with_words or kind.readable else round_length(len(words))
    length = min(length or kind.longest, stated) if words else length or kind.length
    if kind.key and words:  # so that it doesn't end within a word
        length = len(opening(words, length))
    if kind.every_mode and not writer_for(model, options).has_gpt:
        raise Mistake("The modes need a GPT that knows this script. Train one on it first: galton train FILE")
    if not (kind.readable or with_words or is_public(model, options)):  # a bin's characters tell which the text has
        options = replace(options, scales=())
    return Artwork(
        design,
        length,
        replace(writer_for(model, options).options, words=words[:length]),
        base_entries(design),
        model=model.fingerprint,
        model_name=model_store.bundled_name(model.fingerprint) or tidy(model.name) * with_words,
        public=is_public(model, options),
        with_words=with_words,
    )


def is_public(model: Model, options: Options) -> bool:
    """Whether a bundled model writes with no prompt, so that the words are nobody's own."""
    return not (options.prompt or options.words) and bool(model_store.bundled_name(model.fingerprint))


def is_poster(path: Path) -> bool:
    """Whether to open it as one. A PDF is more often a text to read."""
    try:
        return _description(path) is not None if path.suffix.lower() == ".pdf" else path.suffix.lower() in SUFFIXES
    except (OSError, *PARSE_ERRORS):
        return False


def read_artwork(path: Path) -> Artwork:
    try:
        if (description := _description(path)) is None:
            raise Mistake(f"{path} isn't a poster from Galton, or has lost its description on the way.")
        fields = json.loads(description)
        if fields["format"] > FORMAT:
            raise Mistake(f"{path} is in a newer format. Upgrade Galton to open it.")
        return _checked(fields)
    except (OSError, *PARSE_ERRORS) as error:
        reason = getattr(error, "strerror", None) or "it is damaged, or not a poster from Galton"
        raise Mistake(f"Can't read {path}: {reason}.") from error


def _description(path: Path) -> str | None:
    if path.suffix.lower() == ".png":
        from PIL.PngImagePlugin import PngImageFile

        with PngImageFile(path) as image:
            return image.info.get("galton")
    if path.suffix.lower() == ".pdf":
        from pypdfium2 import PdfDocument

        with closing(PdfDocument(path.read_bytes())) as document:
            return str(document.get_metadata_value("galton")) or None
    with path.open("rb") as file:
        return next((element.text for _, element in ElementTree.iterparse(file) if element.get("id") == "galton"), None)


def _checked(fields: dict[str, Any]) -> Artwork:
    try:
        earlier = {name: fields.pop(name) for name in ("style", "size", "caption") if "design" not in fields}
        design = Design(**fields.get("design", earlier))
        if design.saved() != asdict(design):
            raise ValueError("a poster holds no path")
        fields["format"] = fields.pop("first_format", fields["format"])
        fields.update(design=design, options=Options(**fields["options"]), withheld=tuple(fields["withheld"]))
        artwork = Artwork(**fields)
        theme_of(artwork.theme)
    except Mistake as error:
        raise ValueError(error) from error
    options = artwork.options
    texts = design.size, design.font, design.theme, artwork.model, artwork.model_name, artwork.seal
    whole = all(type(number) is int for number in (artwork.format, artwork.length))
    tidied = all(tidy(text) == text for text in (*texts, options.words))
    if not (whole and tidied and {*artwork.withheld} <= {"prompt", "words"}):
        raise ValueError("not an artwork")
    return artwork
