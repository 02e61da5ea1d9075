"""Going through files, folders and archives, and giving each file to its reader."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from galton_model.errors import NoProse, Unreadable
from galton_model.text.cleaning import clean
from galton_model.text.folders import attachments, files_in, is_hidden, is_package, oldest_first
from galton_model.text.readers import ARCHIVE, MARKUP, PLAIN, Content, Reader, reader_for
from galton_model.text.readers.content import Prose
from galton_model.text.readers.table import Table
from galton_model.text.source import Source, reporting_damage, require_size


@dataclass(frozen=True)
class Found:
    """A file that is yet to be read."""

    source: Source
    reader: Reader
    named: bool  # by the user. Such a file is never passed over


@dataclass(frozen=True)
class Part:
    """A file that has been read."""

    file: Path  # on disk, so perhaps an archive
    reader: Reader
    content: Content


@dataclass
class Collector:
    """Gathers the contents of files: `find` them, and then `add` each."""

    raw: bool  # every file is plain text
    parts: list[Part] = field(default_factory=list)
    skipped: dict[Path, str] = field(default_factory=dict)  # and why
    size: int = 0  # of the parts

    def find(self, paths: Iterable[Path]) -> list[Found]:
        """The files to read, in order, each with its reader."""
        found = []
        for path in paths:
            if path.is_dir() and (self.raw or not is_package(path)):
                found += self._sift([Source.of(file) for file in files_in(path, whole_packages=not self.raw)])
            else:
                source = Source.of(path)
                reader = PLAIN if self.raw else reader_for(source) or PLAIN
                found.append(Found(source, reader, named=True))
        require_size(sum(file.source.size for file in found if not file.reader.embeds_media))
        return self._in_order(found)

    def add(self, file: Found) -> None:
        """Read a file, or note why it is passed over."""
        try:
            if file.reader is ARCHIVE:
                self._add_archive(file.source)
                return
            part = _read(file)
        except Unreadable as trouble:
            if file.named:
                raise
            self.skipped[file.source.path] = trouble.why
            return
        if file.reader.embeds_media and isinstance(part.content, Prose):  # a document's pictures don't count
            self.size += len(part.content.text)
        else:
            self.size += file.source.size
        require_size(self.size)
        self.parts.append(part)

    def _sift(self, sources: Sequence[Source]) -> list[Found]:
        """Pick out the files of a folder or an archive that have writing in them."""
        unwanted = set() if self.raw else attachments([source.path for source in sources])
        found = []
        for source in sources:
            if source.path in unwanted:
                self.skipped[source.path] = "not writing"
            elif reader := self._reader_for(source):
                found.append(Found(source, reader, named=False))
            else:
                self.skipped[source.path] = "not text"
        return found

    def _reader_for(self, source: Source) -> Reader | None:
        if self.raw:
            return PLAIN if PLAIN.recognises(source) else None
        return reader_for(source)

    def _in_order(self, found: list[Found]) -> list[Found]:
        if self.raw:
            return found
        order = oldest_first([file.source.path for file in found])
        return [found[index] for index in order]

    def _add_archive(self, archive: Source) -> None:
        """Read an archive as a folder, except that an export's attachments and other archives are passed over."""
        with archive.members() as members:
            names = sorted((name for name in members if not any(map(is_hidden, name.split("/")))), key=_by_folder)
            found = self._sift([members[name] for name in names])
            exports = [file for file in found if file.reader.export]
            wanted = exports or [file for file in found if file.reader is not ARCHIVE]
            kept = {file.source for file in wanted}
            self.skipped |= {file.source.path: "attached" for file in found if file.source not in kept}
            archive.require_unpackable(kept or members.values())
            before = len(self.parts)
            for file in self._in_order(wanted):
                self.add(replace(file, named=len(wanted) == 1))
        if len(self.parts) == before:
            raise Unreadable(f"{archive.path} is an archive with no text in it.", "no text")


def _read(file: Found) -> Part:
    source = file.source
    reader = file.reader
    if reader is MARKUP and not file.named:
        raise Unreadable(f"{source.path} is data or markup.", "data or markup")
    try:
        with reporting_damage(source.path):
            content = reader.read(source)
    except NoProse:
        return _read(replace(file, reader=MARKUP))
    if isinstance(content, Prose) and reader not in (PLAIN, MARKUP):
        content = replace(content, text=clean(content.text))
    if isinstance(content, Table) and not (file.named or content.wordy):
        raise Unreadable(f"{source.path} has only numbers.", "no text")
    if not content and reader is not PLAIN:
        raise Unreadable(f"{source.path} is {reader.one} with no text in it.", "no text")
    return Part(source.archive or source.path, reader, content)


def _by_folder(name: str) -> list[str]:
    return name.split("/")
