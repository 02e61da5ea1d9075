"""From bytes, however they were saved, to characters."""

import io
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

lazy import chardet

from galton_model.errors import Unreadable
from galton_model.text.cleaning import OVERSTRUCK, TERMINAL_SEQUENCES

SAMPLE_BYTES = 2**16  # from the start of a file, which tell whether it is text
SHORT_BYTES = 200  # fewer say too little to tell one old encoding from the next
MOST_STRAYS = 0.03  # the share of a UTF-16 or UTF-32 text that may be control, unassigned or private characters
# A file is damaged UTF-8 if it has more valid sequences than these for each stray byte.
VALID_IN_WESTERN = 0.1
VALID_IN_OTHERS = 0.7


@contextmanager
def decoded(data: bytes, file: Path) -> Iterator[io.TextIOBase]:
    """Open a file's bytes as text, in whichever encoding they are, or say in one line why not."""
    encoding = encoding_of(data)
    if encoding is None:
        raise Unreadable(f"{file} isn't plain text. Save it as .txt and try again.")
    if len(data) < SHORT_BYTES and _is_doubtful(data, encoding):
        raise Unreadable(
            f"{file} is too short to show which encoding it is in. Save it as UTF-8.", "an unclear encoding"
        )
    try:
        yield io.TextIOWrapper(io.BytesIO(data), encoding)
    except UnicodeError as error:
        before, _, _ = data.decode(encoding, "replace").partition("\N{REPLACEMENT CHARACTER}")
        line = before.count("\n") + 1
        message = f"Line {line:,} of {file} has a byte that isn't {encoding.upper()}. Mend it there."
        raise Unreadable(message, "damaged") from error


def encoding_of(data: bytes) -> str | None:
    """What chardet takes the bytes for, checked against the two ways in which it errs. None if they aren't text."""
    for marker, pattern in ((b"\x1b", TERMINAL_SEQUENCES), (b"\b", OVERSTRUCK)):  # it would take these for binary data
        if marker in data and b"\0" not in data:
            data = re.sub(pattern.encode(), b"", data)
    era = chardet.EncodingEra.MODERN_WEB if len(data) < SHORT_BYTES else chardet.EncodingEra.ALL
    encoding = chardet.detect(data, encoding_era=era, max_bytes=len(data) + 1, prefer_superset=True)["encoding"]
    if encoding is None:
        return None
    if encoding.lower().startswith(("utf-16", "utf-32")):  # almost any numbers can be read as these
        sample = data[:SAMPLE_BYTES].decode(encoding, "replace")
        strays = sum(unicodedata.category(c) in ("Cc", "Cn", "Co") and c not in "\t\n\r\x1b" for c in sample)
        return encoding if strays <= MOST_STRAYS * len(sample) else None
    if not encoding.lower().startswith("utf") and _is_damaged_utf8(data, encoding):
        return "utf-8"
    return encoding


def _is_damaged_utf8(data: bytes, guess: str) -> bool:
    """Whether this is UTF-8 with a few stray bytes, and not the old encoding that chardet guessed.

    One stray byte makes chardet name an old encoding, in which every accent would be garbled. A file that is really in
    one has few sequences that are valid UTF-8, and a Western one next to none.
    """
    if data.isascii():
        return False
    sound = data.decode("utf-8", "ignore")
    valid = len(sound) - len(sound.encode("ascii", "ignore"))
    stray = len(data) - len(sound.encode())
    threshold = VALID_IN_WESTERN if guess.lower() == "windows-1252" else VALID_IN_OTHERS
    return valid > stray * threshold


def _is_doubtful(data: bytes, guess: str) -> bool:
    """Whether a line in Latin letters would read otherwise in Windows-1252, the commonest old encoding by far."""
    if guess.lower().startswith("utf"):
        return False
    text = data.decode(guess, "replace")
    letters = [character for character in text if character.isalpha()]
    is_latin = 3 * sum(map(str.isascii, letters)) > len(letters)
    return is_latin and text != data.decode("cp1252", "replace")
