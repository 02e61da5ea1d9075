"""OpenDocument text, as LibreOffice saves it: the body without hidden or deleted text, notes or comments."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from galton_model.text.readers.archive import names_in
from galton_model.text.readers.content import Prose, lost_share
from galton_model.text.readers.paragraphs import spaced
from galton_model.text.readers.xml_blocks import attribute, blocks, name_of
from galton_model.text.source import Source, locked

MOST_SPACES = 200  # in a row, which a file gives as a count
_TEXT = b"application/vnd.oasis.opendocument.text"
_PARAGRAPHS = ("p", "h")
_SIGNS = {"tab": "\t", "line-break": "\n"}
_UNSEEN = {
    *("annotation", "tracked-changes", "hidden-text", "script", "note-citation", "ruby-text"),
    *("master-styles", "meta", "binary-data", "object", "title", "desc"),  # headers, and what goes with a picture
}


def recognises(source: Source) -> bool:
    if source.suffix in (".odt", ".ott", ".fodt"):
        return True
    if "mimetype" not in names_in(source):
        return False
    with source.members() as parts:
        return parts["mimetype"].data().startswith(_TEXT)


def read(source: Source) -> Prose:
    if source.suffix == ".fodt":  # the flat form: one XML file
        return _Document([source]).read(source)
    with source.members() as parts:
        manifest = parts.get("META-INF/manifest.xml")
        styled = [parts[name] for name in ("styles.xml", "content.xml") if name in parts]
        source.require_unpackable(styled)
        if manifest and b"encryption-data" in manifest.data():
            raise locked(source.path)
        return _Document(styled).read(parts["content.xml"])


class _Document:
    """What a document's styles hide, and the footnotes that have been passed over."""

    def __init__(self, styled: list[Source]) -> None:
        self._notes: list[str] = []
        self._display: dict[str | None, str | None] = {}  # by style
        self._parents: dict[str | None, str | None] = {}
        for part in styled:
            for style in blocks(part, ("style",)):
                name = attribute(style, "name")
                self._display[name] = attribute(style.find("{*}text-properties"), "display")
                self._parents[name] = attribute(style, "parent-style-name")

    def read(self, content: Source) -> Prose:
        outermost = blocks(content, _PARAGRAPHS, skip=_is_unseen)
        text = spaced([paragraph for block in outermost for paragraph in self._paragraphs(block)])
        return Prose(text, lost_share(text, text + "".join(self._notes), "which are in footnotes"))

    def _paragraphs(self, paragraph: Element) -> list[str]:
        """The paragraphs of any frames in it, and then its own text, unless it is hidden."""
        if attribute(paragraph.find(".//{*}hidden-paragraph"), "is-hidden") == "true":
            return []
        frames: list[str] = []
        text = "".join(self._pieces(paragraph, frames, hidden=False))
        return frames if not text and self._hides(paragraph, inherited=False) else [*frames, text]

    def _pieces(self, element: Element, frames: list[str], *, hidden: bool) -> Iterator[str]:
        """Yield the text inside a paragraph or a span, and add the paragraphs inside it to `frames`."""
        hidden = self._hides(element, inherited=hidden)
        yield "" if hidden else _collapse(element.text)
        for child in element:
            name = name_of(child)
            if name == "note-body":
                self._notes += child.itertext()
            elif name in _PARAGRAPHS:
                frames += [] if hidden else self._paragraphs(child)
            elif name == "s" and not hidden:
                yield " " * min(int(attribute(child, "c") or 1), MOST_SPACES)
            elif name in _SIGNS and not hidden:
                yield _SIGNS[name]
            elif not _is_unseen(child):
                yield from self._pieces(child, frames, hidden=hidden)
            yield "" if hidden else _collapse(child.tail)

    def _hides(self, element: Element, *, inherited: bool) -> bool:
        """Whether its style, or the nearest ancestor of that style that says, hides it."""
        style = attribute(element, "style-name")
        for _ in self._parents:  # no more steps than there are styles, even if they form a ring
            if style is None:
                break
            if display := self._display.get(style):
                return display == "none"
            style = self._parents.get(style)
        return inherited


def _is_unseen(element: Element) -> bool:
    name = name_of(element)
    is_hidden_section = name == "section" and (
        attribute(element, "display") == "none" or attribute(element, "is-hidden") == "true"
    )
    return is_hidden_section or (name in _UNSEEN and not element.tag.endswith(("text:1.0}title", "text:1.0}meta")))


def _collapse(text: str | None) -> str:
    """Any run of white space in the XML is one space. More are written as elements."""
    return re.sub(r"[ \t\r\n]+", " ", text or "")
