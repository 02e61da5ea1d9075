"""EPUB: the chapters in reading order, without the contents page."""

import posixpath
from urllib.parse import unquote
from xml.etree.ElementTree import Element, fromstring

from galton_model.text.readers import webpage
from galton_model.text.readers.archive import names_in
from galton_model.text.readers.gutenberg import without_licence
from galton_model.text.source import Source, locked

_CONTAINER, _ENCRYPTION = "META-INF/container.xml", "META-INF/encryption.xml"


def recognises(source: Source) -> bool:
    return source.suffix == ".epub" or _CONTAINER in names_in(source)


def read(source: Source) -> str:
    with source.members() as members:

        def parsed(name: str) -> Element:
            source.require_unpackable([members[name]])
            if b"<!ENTITY" in (data := members[name].data()):
                raise ValueError("An entity could name another file, or expand without end.")
            return fromstring(data)

        package_name = parsed(_CONTAINER).findall(".//{*}rootfile")[0].attrib["full-path"]
        package = parsed(package_name)
        items = {item.get("id"): item for item in package.findall(".//{*}item")}
        spine = [items[entry.get("idref")] for entry in package.findall(".//{*}itemref") if entry.get("linear") != "no"]
        names = [
            posixpath.normpath(posixpath.join(posixpath.dirname(package_name), unquote(item.attrib["href"])))
            for item in spine
            if "nav" not in item.get("properties", "").split() and "image" not in item.get("media-type", "")
        ]
        encrypted = parsed(_ENCRYPTION).findall(".//{*}CipherReference") if _ENCRYPTION in members else []
        if {unquote(entry.get("URI", "")) for entry in encrypted} & {*names}:  # free books often encrypt their fonts
            raise locked(source.path)
        chapters = [members[name] for name in dict.fromkeys(names) if name in members]  # nothing outside the book
        source.require_unpackable(chapters)
        return without_licence("\n\n".join(filter(None, (webpage.text_of(part.as_written()) for part in chapters))))
