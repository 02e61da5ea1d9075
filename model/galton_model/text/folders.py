"""Which files of a folder or an archive are worth reading."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

_DRAWINGS = (".svg", ".excalidraw", ".excalidraw.md", ".canvas")  # they are stored as text, but aren't writing
# The files that hold the messages of an export. The rest of its folder, the group, is attachments and settings.
_EXPORTS = [
    re.compile(pattern)
    for pattern in (
        r"(.*)/data/(?:tweets?|note-tweet)(?:-part\d+)?\.js",
        r"(.*?)(?:/your_\w+_activity)?/messages/\w+/[^/]+/message_\d+\.(?:json|html)",
        r"(.*/(?:Chat|Data)Export_[^/]*)/(?:result\.json|(?:chats/[^/]+/)?messages\d*\.html)",
        r"(.*/WhatsApp[^/]*)/(?:_chat|[^/]*WhatsApp[^/]*)\.txt",
    )
]
_META_PART = re.compile(r"message_(\d+)\.(?:json|html)")  # the first is the newest
_TELEGRAM_PART = re.compile(r"messages(\d*)\.html")  # the first is the oldest


def is_package(path: Path) -> bool:
    """Whether a folder is really one document. Apple Books keeps an EPUB in that way."""
    return path.suffix.lower() == ".epub" and (path / "META-INF" / "container.xml").is_file()


def files_in(path: Path, *, whole_packages: bool = False) -> Iterator[Path]:
    """`path` itself, or the files in that folder and below it in the order of their names, hidden ones aside."""
    if not path.is_dir() or (whole_packages and is_package(path)):
        yield path
        return
    for entry in sorted(path.iterdir(), key=lambda entry: entry.name):  # paths themselves sort otherwise on Windows
        if not is_hidden(entry.name) and (entry.is_file() or (entry.is_dir() and not entry.is_symlink())):
            yield from files_in(entry, whole_packages=whole_packages)


def oldest_first(files: Sequence[Path]) -> list[int]:
    """The order in which to read some files: as given, except that the parts of a long chat go by their age."""
    order = list(range(len(files)))
    chats: defaultdict[Path, dict[int, int]] = defaultdict(dict)  # by folder, the age of the part at each place
    for place, file in enumerate(files):
        if match := _META_PART.fullmatch(file.name):
            chats[file.parent][place] = int(match[1])
        elif match := _TELEGRAM_PART.fullmatch(file.name):
            chats[file.parent][place] = -int(match[1] or 1)
    for ages in chats.values():
        for place, part in zip(ages, sorted(ages, key=ages.__getitem__, reverse=True), strict=True):
            order[place] = part
    return order


def is_hidden(name: str) -> bool:
    """Whether a system hides a file, or it is Word's lock file or the folder that macOS adds to an archive."""
    return name.startswith((".", "~$")) or name.lower() in ("desktop.ini", "__macosx")


def attachments(files: Sequence[Path]) -> set[Path]:
    """The files that only accompany the writing: drawings, a saved page's scripts and the rest of an export."""
    names = {file: file.absolute().as_posix() for file in files}
    exports = {}  # for each file of messages, its export's folder
    for name in names.values():
        for export in _EXPORTS:
            if match := export.fullmatch(name):
                exports[name] = match[1]
    pages = (name.rpartition(".")[0] + "_files" for name in names.values() if name.endswith((".html", ".htm")))
    folders = tuple({f"{folder}/" for folder in (*exports.values(), *pages)})
    return {
        file
        for file, name in names.items()
        if name.lower().endswith(_DRAWINGS) or (name.startswith(folders) and name not in exports)
    }
