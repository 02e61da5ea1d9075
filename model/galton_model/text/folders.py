"""Which files of a folder or an archive are worth reading."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

_DRAWINGS = (".svg", ".excalidraw", ".excalidraw.md", ".canvas")  # they are stored as text, but aren't writing
# The files that hold the messages of an export. The rest of its folder, the group, is attachments and settings.
_EXPORTS = [
    re.compile(pattern)
    for pattern in (
        r"(.*)/data/tweets?(?:-part\d+)?\.js",
        r"(.*?)(?:/your_\w+_activity)?/messages/\w+/[^/]+/message_\d+\.json",
        r"(.*/(?:Chat|Data)Export_[^/]*)/(?:result\.json|(?:chats/[^/]+/)?messages\d*\.html)",
        r"(.*/WhatsApp[^/]*)/(?:_chat|[^/]*WhatsApp[^/]*)\.txt",
    )
]


def files_in(path: Path) -> Iterator[Path]:
    """`path` itself, or the files in that folder and below it in the order of their names, hidden ones aside."""
    if not path.is_dir():
        yield path
        return
    for entry in sorted(path.iterdir(), key=lambda entry: entry.name):  # paths themselves sort otherwise on Windows
        if not is_hidden(entry.name) and (entry.is_file() or (entry.is_dir() and not entry.is_symlink())):
            yield from files_in(entry)


def is_hidden(name: str) -> bool:
    """Also the file that Word keeps beside an open document, and the folder that macOS adds to an archive."""
    return name.startswith((".", "~$")) or name.lower() in ("desktop.ini", "__macosx")


def attachments(files: Sequence[Path]) -> set[Path]:
    """Those that only accompany the writing: drawings, a saved page's scripts and the rest of an export."""
    names = {file: file.absolute().as_posix() for file in files}
    exports = {name: match[1] for name in names.values() for export in _EXPORTS if (match := export.fullmatch(name))}
    pages = (name.rpartition(".")[0] + "_files" for name in names.values() if name.endswith((".html", ".htm")))
    folders = tuple({f"{folder}/" for folder in (*exports.values(), *pages)})
    return {
        file
        for file, name in names.items()
        if name.lower().endswith(_DRAWINGS) or (name.startswith(folders) and name not in exports)
    }
