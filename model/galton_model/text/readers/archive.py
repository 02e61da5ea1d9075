"""Telling a zip archive of files from the documents that are zip archives too."""

from contextlib import suppress

from galton_model.errors import Unreadable
from galton_model.text.source import Source

_OF_DOCUMENTS = {"[Content_Types].xml", "mimetype", "Index/Document.iwa"}  # Office, OpenDocument and Pages


def is_zip(source: Source) -> bool:
    return source.magic.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def names_in(source: Source) -> set[str]:
    """The names of its members, if it is a sound zip archive."""
    if is_zip(source):
        with suppress(Unreadable), source.members() as members:
            return set(members)
    return set()


def recognises(source: Source) -> bool:
    return is_zip(source) and source.suffix in (".zip", "") and not names_in(source) & _OF_DOCUMENTS
