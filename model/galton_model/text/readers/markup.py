"""Structured files that no reader understands. One that the user names is learned as it is, and the notice says so."""

from galton_model.text.source import Source

_SUFFIXES = (
    ".xml",
    ".opml",
    ".rss",
    ".atom",
    ".plist",
    ".mbox",
    ".mht",
    ".mhtml",
    ".ics",
    ".vcf",
    ".ipynb",
    ".yaml",
    ".yml",
)
_OPENINGS = ("<?xml", "window.YTD.", '{"', '[{"')


def recognises(source: Source) -> bool:
    if source.head is None:
        return False
    opening = "".join(source.head[:100].split())
    return source.suffix in _SUFFIXES or opening.startswith(_OPENINGS)
