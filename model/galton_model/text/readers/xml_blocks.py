"""Going through a large XML document one paragraph or note at a time."""

from collections.abc import Callable, Collection, Iterator
from xml.etree.ElementTree import Element, iterparse

from galton_model.text.source import Source


def name_of(element: Element) -> str:
    """Its tag, without the namespace."""
    return element.tag.rpartition("}")[2]


def attribute(element: Element | None, name: str) -> str | None:
    """An attribute in any namespace. None if it or the element is missing."""
    attributes = {} if element is None else element.attrib
    return next((value for key, value in attributes.items() if key.rpartition("}")[2] == name), None)


def blocks(source: Source, names: Collection[str], skip: Callable[[Element], bool] | None = None) -> Iterator[Element]:
    """Yield each outermost element with one of the names, and nothing from inside one that `skip` is true of.

    Each is emptied afterwards, since a whole tree takes many times the memory of its file.
    The parser follows no entity to another file, and refuses entities that expand without end.
    """
    outermost: Element | None = None
    with source.open() as stream:
        for event, element in iterparse(stream, ("start", "end")):
            if event == "start":
                if outermost is None and (name_of(element) in names or (skip and skip(element))):
                    outermost = element
                continue
            if outermost is not None and element is outermost:
                outermost = None
                if name_of(element) in names:
                    yield element
            if outermost is None:
                element.clear()
