"""Word's .docx: the body as it prints with all changes accepted, without hidden text, headers, notes or comments."""

import posixpath
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from galton_model.errors import Unreadable
from galton_model.text.readers import html_text, mail, rtf
from galton_model.text.readers.archive import is_zip, names_in
from galton_model.text.readers.content import Chat, Prose, lost_share
from galton_model.text.readers.paragraphs import spaced
from galton_model.text.readers.xml_blocks import attribute, blocks, name_of
from galton_model.text.source import Source, damaged, locked

_BODY = re.compile(r"word/document\d*\.xml")
_NOTES = ("word/footnotes.xml", "word/endnotes.xml")
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # the container of an old .doc, and of an encrypted .docx
_SIGNS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Deleted and moved text, a text box's second copy, pronunciation guides, and properties.
_UNSEEN = {"del", "moveFrom", "rt", "Fallback", "pPr", "rPr", "sdtPr"}
_TEAMS_TURN = re.compile(r"(?s)\s*([^\n]{1,60}?) {2,}\d+:\d\d(?::\d\d)?\n(.*)")  # a name, a time, and what was said


def recognises(source: Source) -> bool:
    if source.suffix in (".docx", ".doc"):
        return source.head is None or is_zip(source)
    return any(map(_BODY.fullmatch, names_in(source)))


def read(source: Source) -> Prose | Chat:
    if source.magic.startswith(_COMPOUND_FILE):
        if source.suffix == ".docx":
            raise locked(source.path)
        raise Unreadable(f"{source.path} is in Word's old format. Save it as .docx and try again.", "an old format")
    with source.members() as parts:
        body = next(filter(_BODY.fullmatch, parts), None)
        if body is None:
            raise damaged(source.path)
        source.require_unpackable(part for name, part in parts.items() if not re.search("/media/|/embeddings/", name))
        document = _Document(parts)
        paragraphs = list(document.paragraphs(body))
        notes = [paragraph for name in _NOTES if name in parts for paragraph in document.paragraphs(name)]
    turns = [match for match in map(_TEAMS_TURN.match, paragraphs) if match]
    if sum(len(turn[0]) for turn in turns) > 0.8 * sum(map(len, paragraphs)):
        return Chat.of((turn[1], turn[2]) for turn in turns)
    text = spaced(paragraphs)
    return Prose(text, (*document.left_out, *lost_share(text, text + "".join(notes), "which are in footnotes")))


class _Document:
    """The parts of a .docx, and what its styles hide."""

    def __init__(self, parts: dict[str, Source]) -> None:
        self.left_out: set[str] = set()
        self._parts = parts
        self._hiding_styles = _hiding_styles(parts.get("word/styles.xml"))

    def paragraphs(self, part: str) -> Iterator[str]:
        unfinished = ""
        for block in blocks(self._parts[part], ("p", "altChunk"), skip=lambda element: name_of(element) in _UNSEEN):
            if name_of(block) == "altChunk":
                yield from self._merged_file(part, attribute(block, "id")).split("\n\n")
                continue
            *text_boxes, text = self._paragraph(block)
            yield from text_boxes
            unfinished += text
            if not self._lacks_its_end(block):
                yield unfinished
                unfinished = ""
        yield unfinished

    def _paragraph(self, paragraph: Element) -> list[str]:
        """The paragraphs of any text boxes in it, and then its own text."""
        style = attribute(paragraph.find("{*}pPr/{*}pStyle"), "val")
        text_boxes = []
        pieces = [paragraph.text or ""] if len(paragraph) == 0 else []
        stack = list(reversed(paragraph))
        while stack:
            element = stack.pop()
            name = name_of(element)
            if name == "t":
                pieces.append(element.text or "")
            elif name in _SIGNS:
                pieces.append(_SIGNS[name])
            elif name == "p":
                text_boxes += self._paragraph(element)
            elif name not in _UNSEEN and not (name == "r" and self._is_hidden(element.find("{*}rPr"), style)):
                stack += reversed(element)
        return [*text_boxes, "".join(pieces)]

    def _is_hidden(self, properties: Element | None, paragraph_style: str | None) -> bool:
        """Whether a run is hidden: by its own properties, or else by its style or its paragraph's."""
        if properties is None:
            return paragraph_style in self._hiding_styles
        hidden = _vanish(properties)
        if hidden is not None:
            return hidden
        return bool({attribute(properties.find("{*}rStyle"), "val"), paragraph_style} & self._hiding_styles)

    def _lacks_its_end(self, paragraph: Element) -> bool:
        """Whether the mark that ends a paragraph is deleted or hidden, so that the next one carries it on."""
        mark = paragraph.find("{*}pPr/{*}rPr")
        is_deleted = mark is not None and any(name_of(change) in ("del", "moveFrom") for change in mark)
        return is_deleted or self._is_hidden(mark, attribute(paragraph.find("{*}pPr/{*}pStyle"), "val"))

    def _merged_file(self, part: str, link: str | None) -> str:
        """The text of a file that was merged into the document, which Word converts only when it opens it."""
        folder, name = posixpath.split(part)
        links = blocks(self._parts[f"{folder}/_rels/{name}.rels"], ("Relationship",))
        targets = {entry.get("Id"): entry.get("Target", "") for entry in links}
        file = self._parts.get(posixpath.normpath(posixpath.join(folder, targets[link])).lstrip("/"))
        text = _text_of_merged(file) if file else None
        if text is None:
            self.left_out.add("an embedded file that Galton can't read")
        return text or ""


def _text_of_merged(file: Source) -> str | None:
    """The text of any kind of file that Word can merge. None if it is of another kind."""
    if rtf.recognises(file):
        return rtf.read(file).text
    if file.suffix in (".mht", ".mhtml"):
        return mail.read(file).text
    if file.suffix == ".docx":
        content = read(file)
        return content.text if isinstance(content, Prose) else content.text(speaker=None)
    if file.head is None or file.suffix == ".xml":
        return None
    return file.clean() if file.suffix == ".txt" else html_text.text_of(file.as_written())


def _hiding_styles(styles: Source | None) -> set[str | None]:
    """The ids of the styles that hide their text, or that are based on one that does."""
    hidden: dict[str | None, bool | None] = {}
    based_on: dict[str | None, str | None] = {}
    for style in blocks(styles, ("style",)) if styles else ():
        hidden[attribute(style, "styleId")] = _vanish(style.find("{*}rPr"))
        based_on[attribute(style, "styleId")] = attribute(style.find("{*}basedOn"), "val")
    hiding = {name for name, is_hidden in hidden.items() if is_hidden}
    while heirs := {name for name in hidden.keys() - hiding if hidden[name] is None and based_on[name] in hiding}:
        hiding |= heirs
    return hiding


def _vanish(properties: Element | None) -> bool | None:
    """Whether some properties hide text. None if they don't say."""
    switch = None if properties is None else properties.find("{*}vanish")
    return None if switch is None else attribute(switch, "val") not in ("0", "false", "off")
