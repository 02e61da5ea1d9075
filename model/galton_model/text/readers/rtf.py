"""Rich Text Format, as TextEdit, WordPad and Word save it."""

import re

lazy from striprtf.striprtf import rtf_to_text, specialchars

from galton_model.text.readers.content import Prose
from galton_model.text.readers.paragraphs import spaced
from galton_model.text.source import Source, damaged

_BYTE_ORDER_MARK = b"\xef\xbb\xbf"
_BINARY = re.compile(rb"(?<!\\)\\bin(\d{1,9}) ?")
_TOKEN = re.compile(r"(?s)\\(?P<word>[a-zA-Z]+)(?P<number>-?\d+)? ?|\\'..|\\.|[{}]|[^\\{}]+")
_HIDING = {"v", "deleted", "mvf"}  # the control words for hidden, deleted and moved-away text


def recognises(source: Source) -> bool:
    return source.magic.removeprefix(_BYTE_ORDER_MARK).lstrip().startswith(rb"{\rtf")


def read(source: Source) -> Prose:
    data = _without_binary(source.data()).removeprefix(_BYTE_ORDER_MARK).strip(b"\0 \t\r\n").replace(b"\r\n", b"\n")
    if not data.endswith(b"}") and data.count(b"{") > data.count(b"}"):
        raise damaged(source.path)
    # As escapes, bytes outside ASCII are decoded by the document's own code page.
    markup = re.sub(r"[\x80-\xff]", lambda byte: f"\\'{ord(byte[0]):x}", data.decode("latin-1"))
    markup = markup.replace(r"\fldinst{", r"\fldinst {")  # striprtf then sees no link, and doesn't add its address
    markup = re.sub(r"\\\\|\\(?:nest)?cell\b", lambda word: word[0] if word[0] == "\\\\" else r"\par", markup)
    text = rtf_to_text(_without_hidden_text(markup), errors="ignore")
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")  # an emoji is written as two halves
    return Prose(spaced(text.replace("\r", "\n").replace("\N{SOFT HYPHEN}", "").split("\n")))


def _without_binary(data: bytes) -> bytes:
    """Cut out each picture that is stored as a count and then so many bytes, which would be taken for markup."""
    kept = []
    start = 0
    while match := _BINARY.search(data, start):
        kept.append(data[start : match.start()])
        start = match.end() + int(match[1])
    return b"".join([*kept, data[start:]])


def _without_hidden_text(markup: str) -> str:
    """Cut out the characters that Word doesn't show, which striprtf would keep."""
    kept = []
    hiding: frozenset[str] = frozenset()  # the words in force
    outer = []  # those of each enclosing group
    for token in _TOKEN.finditer(markup):
        word = token["word"]
        if token[0] == "{":
            outer.append(hiding)
        elif token[0] == "}":
            hiding = outer.pop() if outer else hiding
        elif word == "plain":
            hiding = frozenset()
        elif word in _HIDING:
            hiding = hiding - {word} if token["number"] == "0" else hiding | {word}
        elif hiding and token[0] != r"\*" and (word in (None, "u") or word in specialchars):
            continue
        kept.append(token[0])
    return "".join(kept)
