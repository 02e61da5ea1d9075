"""EPUB: the chapters in reading order, without the contents page."""

import posixpath
from urllib.parse import unquote
from xml.etree.ElementTree import Element, fromstring

from galton_model.text.readers import html_text
from galton_model.text.readers.archive import names_in
from galton_model.text.readers.content import Prose, lost_share
from galton_model.text.readers.gutenberg import without_licence
from galton_model.text.source import Source, locked

_CONTAINER = "META-INF/container.xml"
_ENCRYPTION = "META-INF/encryption.xml"
_FOOTNOTES = r"aside[epub\:type*=note], aside[role=doc-footnote]"


def recognises(source: Source) -> bool:
    return source.suffix == ".epub" or _CONTAINER in names_in(source)


def read(source: Source) -> Prose:
    with source.members() as members:
        spine = {name: is_linear for name, is_linear in _spine(members) if name in members}  # nothing outside the book
        if _encrypted(members) & spine.keys():  # free books often encrypt their fonts
            raise locked(source.path)
        source.require_unpackable(members[name] for name in spine)
        chapters = []
        everything = []
        for name, is_linear in spine.items():
            body = html_text.parse(members[name].as_written()).body
            everything.append(html_text.visible_text(body))
            if is_linear:
                has_notes = body is not None and body.css_first(_FOOTNOTES)
                chapters.append(html_text.visible_text(body, without=_FOOTNOTES) if has_notes else everything[-1])
    text = "\n\n".join(filter(None, chapters))
    return Prose(without_licence(text), lost_share(text, "".join(everything), "which are notes outside the chapters"))


def _spine(members: dict[str, Source]) -> list[tuple[str, bool]]:
    """The name of each file of text in reading order, and whether it is part of the main flow."""
    package_name = _xml(members[_CONTAINER]).findall(".//{*}rootfile")[0].attrib["full-path"]
    package = _xml(members[package_name])
    items = {item.get("id"): item for item in package.findall(".//{*}item")}
    spine = []
    for entry in package.findall(".//{*}itemref"):
        item = items[entry.get("idref")]
        if "nav" not in item.get("properties", "").split() and "image" not in item.get("media-type", ""):
            name = posixpath.join(posixpath.dirname(package_name), unquote(item.attrib["href"]))
            spine.append((posixpath.normpath(name), entry.get("linear") != "no"))
    return spine


def _encrypted(members: dict[str, Source]) -> set[str]:
    if _ENCRYPTION not in members:
        return set()
    return {unquote(entry.get("URI", "")) for entry in _xml(members[_ENCRYPTION]).findall(".//{*}CipherReference")}


def _xml(member: Source) -> Element:
    return fromstring(member.data())
