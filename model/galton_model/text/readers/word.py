"""Word's .docx: the body as it reads with all changes accepted, without headers, footnotes or comments."""

import re
from xml.etree.ElementTree import XMLParser

from galton_model.errors import Unreadable
from galton_model.text.readers.archive import is_zip, names_in
from galton_model.text.readers.paragraphs import spaced
from galton_model.text.source import Source, damaged, locked

_BODY = re.compile(r"word/document\d*\.xml")
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # the container of an old .doc, and of an encrypted .docx
_SIGNS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Deleted and moved text, field codes, a text box's second copy, pronunciation guides, and properties.
_UNSEEN = {"del", "moveFrom", "instrText", "rt", "pPr", "rPr", "Fallback", "sdtPr"}


def recognises(source: Source) -> bool:
    if source.suffix in (".docx", ".doc"):
        return source.head is None or is_zip(source)
    return any(map(_BODY.fullmatch, names_in(source)))


def read(source: Source) -> str:
    if source.magic.startswith(_COMPOUND_FILE):
        if source.suffix == ".docx":
            raise locked(source.path)
        raise Unreadable(f"{source.path} is in Word's old format. Save it as .docx and try again.", "an old format")
    with source.members() as members:
        if not (bodies := [members[name] for name in members if _BODY.fullmatch(name)]):
            raise damaged(source.path)
        source.require_unpackable(bodies)
        parser = XMLParser(target=(body := _Body()))  # it builds no tree, which would take many times the memory
        parser.feed(bodies[0].data())
        parser.close()
    return spaced(body.paragraphs)


class _Body:
    """Gathers paragraphs from the parser's events."""

    def __init__(self) -> None:
        self.paragraphs: list[str] = []
        self._open: list[list[str]] = [[]]  # the pieces of each unfinished paragraph: a text box's is inside another
        self._unseen = 0  # how deep it is in an element that isn't shown
        self._inside = ""  # the element that was just opened

    def doctype(self, *_: object) -> None:
        raise ValueError("Word writes no DOCTYPE, and its entities could name other files.")

    def start(self, tag: str, _: object) -> None:
        name = tag.rpartition("}")[2]
        if self._inside == "p" and not self._unseen:  # what came before a paragraph's first element is indentation
            self._open[-1].clear()
        self._inside = name
        if self._unseen or name in _UNSEEN:
            self._unseen += 1
        elif name == "p":
            self._open.append([])
        elif name in _SIGNS:
            self._open[-1].append(_SIGNS[name])

    def data(self, text: str) -> None:
        if self._inside in ("t", "p") and not self._unseen:
            self._open[-1].append(text)

    def end(self, tag: str) -> None:
        self._inside = ""
        if self._unseen:
            self._unseen -= 1
        elif tag.rpartition("}")[2] == "p":
            self.paragraphs.append("".join(self._open.pop()))
