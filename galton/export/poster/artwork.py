"""What a poster says about itself, so that it can be drawn again. poster_file.py has its stored form."""

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from galton import model_store
from galton.draw import fonts
from galton.export.poster import poster_file
from galton.export.poster.colours import base_entries
from galton.export.poster.design import Design
from galton.export.poster.poster_file import NO_QUIRKS, Quirks
from galton.export.poster.privacy import round_length
from galton.export.poster.styles import Style, style_of
from galton.export.vector.sizes import parse_size
from galton.export.vector.typesetting import opening
from galton.writing.counted import COUNTED, CountedPairs
from galton.writing.options import Options
from galton.writing.writers import writer_for
from galton_model.errors import Field, Mistake
from galton_model.model import Model, require_task
from galton_model.text.alphabet import Alphabet
from galton_model.text.cleaning import tidy
from galton_model.text.reading import ReadOptions, read_files

HASH_ROUNDS = 200_000
HASH_BYTES = 8


@dataclass(frozen=True)
class Artwork:
    """All that a poster follows from, apart from the weights of its model."""

    design: Design
    length: int
    options: Options
    theme: dict[str, Any] = field(hash=False)  # its colours themselves, so that a user's own theme needs no file
    model: str  # a fingerprint
    model_name: str = ""
    public: bool = False  # a bundled model wrote it with no prompt, so its words are nobody's own
    with_words: bool = False  # their owner lets the file carry them
    withheld: tuple[str, ...] = ()  # which of "prompt" and "words" were left out of the file
    text_hash: str = ""  # shows whether a redrawing has the same text
    quirks: Quirks = NO_QUIRKS

    @property
    def style(self) -> Style:
        return style_of(self.design.style)

    @property
    def format(self) -> int:
        """The format that it was first saved in, only to be shown. What follows from that is in `quirks`."""
        return poster_file.first_format(self.quirks)

    @property
    def open_words(self) -> bool:
        """Whether the file may carry the words."""
        return self.public or self.with_words

    @property
    def sets_words(self) -> bool:
        """Whether a style that can do without the words is to set them."""
        if self.style.readable or self.quirks.keeps_abstract_styles_wordless:
            return False
        return self.with_words and bool(self.options.words)

    @property
    def hidden(self) -> bool:
        """Whether the text is private, and the style promises to keep it so."""
        return not (self.open_words or self.style.readable)

    @property
    def warning(self) -> str:
        """A sentence, if the style shows private words although the file wasn't asked to carry them."""
        agreed = self.open_words or self.hidden or self.style.made_of_words
        return "" if agreed else f"Anyone who sees a {self.design.style} poster can read its words."

    def notice(self, model: Model) -> str:
        """A sentence or two, if the model or the fonts lack some of the characters."""
        words = "" if self.hidden else self.options.words
        shown = words + (self.design.caption or "") + self.design.author
        unread = writer_for(model, self.options).notice
        return " ".join(filter(None, (unread, fonts.notice(shown))))

    def check(self) -> None:
        """Refuse a size or a length that can't be drawn."""
        parse_size(self.design.size, "poster")
        longest = self.style.longest
        if not 1 <= self.length <= longest:
            raise Mistake(
                f"For {self.design.style}, ", Field("length"), f" must be from 1 to {longest:,}, not {self.length}."
            )

    @property
    def subject(self) -> object:
        """All that the balls and the searches follow from. Artworks with equal subjects differ only in their looks."""
        return self.model, self.options, self.length, self.design.style, self.quirks

    def redesigned(self, design: Design) -> Artwork:
        """Give it other looks in the same style. The saved colours stay until another theme or photo is chosen."""
        if design.style != self.design.style:
            raise Mistake("Another ", Field("style"), " makes another poster.")
        same = (design.theme, design.photo) == (self.design.theme, self.design.photo)
        return replace(self, design=design, theme=self.theme if same else base_entries(design))

    def supplied(self, alphabet: Alphabet, prompt: str, words: str, file: Path | None = None) -> Artwork:
        """Put back the words that the poster didn't carry, as far as they are given.

        If those that were read from a `file` aren't the ones, it is tried as it is, as earlier releases drew it.
        """
        try:
            return self._put_back(alphabet, prompt, words)
        except Mistake as mismatch:
            with suppress(Mistake):
                if file:
                    raw = read_files([file], ReadOptions(raw=True)).text
                    return self._put_back(alphabet, prompt, raw.removesuffix("\n"))
            raise mismatch from None

    def _put_back(self, alphabet: Alphabet, prompt: str, words: str) -> Artwork:
        if self.quirks.skips_unknown_characters:
            words = alphabet.known(words)
        words = words[: self.length]
        options = replace(self.options, prompt=prompt or self.options.prompt, words=words or self.options.words)
        withheld = tuple(name for name in self.withheld if not getattr(options, name))
        artwork = replace(self, options=options, withheld=withheld)
        if options.words and not withheld:
            return artwork.with_hash_of(options.words)
        return artwork

    def writing(self, alphabet: Alphabet) -> Options:
        """The options that write its text."""
        if self.quirks.skips_unknown_characters:
            return replace(self.options, prompt=alphabet.known(self.options.prompt))
        return self.options

    @property
    def left_out(self) -> tuple[str, ...]:
        """Which of "prompt" and "words" it has, but keeps out of its file."""
        if self.open_words:
            return ()
        private = ("prompt",) if self.style.shows_every_word else ("prompt", "words")
        return tuple(name for name in private if getattr(self.options, name))

    def to_json(self) -> str:
        """Describe it for a file. The owner's words are left out unless they are open, or the picture has them all."""
        blanks: dict[str, Any] = dict.fromkeys(self.left_out, "")
        shown = replace(self, options=replace(self.options, **blanks), withheld=self.left_out)
        return poster_file.describe(vars(shown))

    def with_hash_of(self, text: str) -> Artwork:
        """Give it the hash of its whole text, which must be the one that it had, if any.

        The hash is slow on purpose, so that a short prompt can't be found by trying all of them.
        """
        words = json.dumps([self.options.prompt, text]).encode()
        salt = f"{self.model} {self.options.seed}".encode()
        text_hash = hashlib.pbkdf2_hmac("sha256", words, salt, HASH_ROUNDS, HASH_BYTES).hex()
        if self.text_hash not in ("", text_hash):
            raise Mistake("These aren't the words that this poster was drawn from, so it would come out differently.")
        return replace(self, text_hash=text_hash)

    def find_model(self) -> Model | None:
        """Look for the model that drew it, among the bundled ones and the user's own."""
        if self.model == COUNTED:
            return CountedPairs.of(self.options.words)
        return model_store.with_fingerprint(self.model)

    def require_model(self, model: Model) -> None:
        if model.fingerprint != self.model:
            raise Mistake(f"{model.name} isn't the model that drew this poster.")


def plan(
    model: Model, options: Options, design: Design, length: int | None = None, with_words: bool = False
) -> Artwork:
    """Describe a new poster. Given words, it draws as many of them as its style can hold."""
    require_task(model, "next")
    writer = writer_for(model, options)
    writer.require_readable_words()
    style = style_of(design.style)
    if style.every_mode and not writer.has_gpt:
        raise Mistake("The modes need a GPT that knows this script. Train one on it first: galton train FILE")
    public = is_public(model, options)
    private = not (style.readable or with_words or public)
    if private:  # a bin's characters tell which the text has
        writer = writer_for(model, replace(options, scales=()))
    length = _length_to_draw(style, options.words, length, private=private)
    own_name = tidy(model.name) if with_words else ""
    return Artwork(
        design=design,
        length=length,
        options=replace(writer.options, words=options.words[:length]),
        theme=base_entries(design),
        model=model.fingerprint,
        model_name=model_store.bundled_name(model.fingerprint) or own_name,
        public=public,
        with_words=with_words,
    )


def _length_to_draw(style: Style, words: str, asked: int | None, *, private: bool) -> int:
    if not words:
        return asked or style.length
    stated = round_length(len(words)) if private else len(words)
    length = min(asked or style.longest, stated)
    if style.made_of_words:  # so that it doesn't end within a word
        return len(opening(words, length))
    return length


def is_public(model: Model, options: Options) -> bool:
    """Whether a bundled model writes with no prompt, so that the words are nobody's own."""
    return not (options.prompt or options.words) and bool(model_store.bundled_name(model.fingerprint))


def read_artwork(path: Path) -> Artwork:
    """Read what a poster of any format says about itself."""
    return Artwork(**poster_file.read_fields(path))
