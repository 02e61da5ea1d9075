"""Rich Text Format, as TextEdit and WordPad save it."""

import re

from galton_model.text.readers.paragraphs import spaced
from galton_model.text.source import Source, damaged

_BINARY = re.compile(rb"(?<!\\)\\bin(\d{1,9}) ?")


def recognises(source: Source) -> bool:
    return source.magic.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(rb"{\rtf")


def read(source: Source) -> str:
    from striprtf.striprtf import rtf_to_text

    data = _without_binary(source.data()).removeprefix(b"\xef\xbb\xbf").strip(b"\0 \t\r\n").replace(b"\r\n", b"\n")
    if not data.endswith(b"}") and data.count(b"{") > data.count(b"}"):
        raise damaged(source.path)
    # As escapes, bytes outside ASCII are decoded by the document's own code page.
    markup = re.sub(r"[\x80-\xff]", lambda byte: f"\\'{ord(byte[0]):x}", data.decode("latin-1"))
    markup = markup.replace(r"\fldinst{", r"\fldinst {")  # striprtf then sees no link, and doesn't add its address
    markup = re.sub(r"\\\\|\\(?:nest)?cell\b", lambda word: word[0] if word[0] == "\\\\" else r"\par", markup)
    text: str = rtf_to_text(markup, errors="ignore")  # type: ignore[no-untyped-call]
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")  # an emoji is written as two halves
    return spaced(text.replace("\r", "\n").replace("\xad", "").split("\n"))


def _without_binary(data: bytes) -> bytes:
    """A picture may be stored as a count and then so many bytes, which would be taken for markup."""
    kept, start = [], 0
    while match := _BINARY.search(data, start):
        kept.append(data[start : match.start()])
        start = match.end() + int(match[1])
    return b"".join([*kept, data[start:]])
