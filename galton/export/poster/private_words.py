"""The words that a private print doesn't carry, kept in the user's folder so that it can be drawn again."""

import glob
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from galton import model_store
from galton.export.poster.artwork import Artwork
from galton_model import files
from galton_model.errors import PARSE_ERRORS, Mistake
from galton_model.text.alphabet import Alphabet
from galton_model.text.cleaning import clean, tidy

FORMAT = 1


def keep_words(artwork: Artwork) -> None:
    """Store the prompt and the words of an artwork that has been drawn, under the hash of its text."""
    stored = {"format": FORMAT, "prompt": artwork.options.prompt, "words": artwork.options.words}
    files.save_private(_path(artwork.text_hash), json.dumps(stored, indent=2, ensure_ascii=False).encode())


def with_kept_words(artwork: Artwork, poster: Path, alphabet: Alphabet) -> Artwork:
    """Put back what the file `poster` withholds from its artwork, if that is found on this computer."""
    if artwork.withheld:
        for prompt, words in _candidates(artwork.text_hash, poster):
            with suppress(Mistake):  # the hash says that these are other words
                return artwork.supplied(alphabet, artwork.options.prompt or prompt, artwork.options.words or words)
    return artwork


def _path(text_hash: str) -> Path:
    return model_store.home() / "prints" / f"{text_hash}.json"


def _candidates(text_hash: str, poster: Path) -> Iterator[tuple[str, str]]:
    """Yield prompts and words that may be the poster's: those under its hash, then those that 0.1 saved beside it."""
    if re.fullmatch("[0-9a-f]+", text_hash):  # it comes from a file that anyone may have made
        with suppress(OSError, *PARSE_ERRORS):
            stored = json.loads(_path(text_hash).read_bytes())
            if stored["format"] <= FORMAT:
                yield tidy(stored["prompt"]), tidy(stored["words"])
    for beside in sorted(poster.parent.glob(f"{glob.escape(poster.name)}*.txt")):
        with suppress(OSError, UnicodeError):
            yield "", clean(beside.read_text(encoding="utf-8")).removesuffix("\n")
