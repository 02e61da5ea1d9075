"""Evernote's export (.enex): the text of each note, without its attachments."""

from galton_model.text.readers import html_text
from galton_model.text.readers.content import Prose
from galton_model.text.readers.xml_blocks import blocks
from galton_model.text.source import Source


def recognises(source: Source) -> bool:
    return source.suffix == ".enex"


def read(source: Source) -> Prose:
    notes = (html_text.text_of(content.text or "") for content in blocks(source, ("content",)))
    return Prose("\n\n".join(filter(None, notes)))
