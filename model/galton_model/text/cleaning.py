"""One spelling for any text, with nothing in it that a terminal would obey."""

import io
import re
import unicodedata

CHUNK = 2**20  # long texts are worked through in pieces of this many characters, to bound the memory

# ECMA-48's control sequences (colours, cursor movements) and its control strings (titles, links).
TERMINAL_SEQUENCES = r"\x1b(?:(?:\(B\x1b)?\[[0-?]*[ -/]*[@-~]|[]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\))"
_TERMINAL_CODES = re.compile(rf"{TERMINAL_SEQUENCES}|\x1b[ -/]*[0-~]")
OVERSTRUCK = r"[^\n\x08]\x08"  # a character and a backspace: bold type or an underline in a manual page
# Control characters other than tab and newline, byte-order marks, and lone surrogates.
NOT_TEXT = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ufeff\ufdd0\ud800-\udfff]")
BLANK_SIGN = "\ufdd0"  # a code point that Unicode keeps free for a program's own use; here, a hidden character
SIGNS = {" ": "␣", "\n": "↵", "\t": "⇥", BLANK_SIGN: "_"}


def sign(text: str) -> str:
    """`text` with a visible sign for each space of any kind."""
    return "".join(SIGNS.get(character, "⍽" if character.isspace() else character) for character in text)


def tidy(text: str) -> str:
    """Give accents and spaces one spelling, and remove whatever a terminal would take as a command."""
    if "\x1b" in text:
        text = _TERMINAL_CODES.sub("", text)
    if "\b" in text:
        text = re.sub(OVERSTRUCK, "", text)
    text = NOT_TEXT.sub("", text)
    text = text.replace("\N{NO-BREAK SPACE}", " ").replace("\N{NARROW NO-BREAK SPACE}", " ")
    return unicodedata.normalize("NFC", text)


def clean(text: str) -> str:
    """A tidy text whose every line ends in one newline, without trailing spaces or blank lines at either end."""
    return clean_stream(io.StringIO(text, newline=None))


def clean_stream(stream: io.TextIOBase) -> str:
    """Clean a text as it is read, a chunk of whole lines at a time."""
    chunks: list[str] = []
    while chunk := stream.read(CHUNK) + stream.readline():
        chunk = "\n".join(map(str.rstrip, tidy(chunk).split("\n")))
        if not chunks:
            chunk = chunk.lstrip("\n")
        if chunk:
            chunks.append(chunk)
    while chunks:  # the end is stripped chunk by chunk, since stripping the whole would copy it
        if last := chunks.pop().rstrip("\n"):
            return "".join([*chunks, last, "\n"])
    return ""
