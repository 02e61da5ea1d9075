"""Going through files, folders and archives, and giving each file to its reader."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from galton_model.errors import Unreadable
from galton_model.text.cleaning import clean
from galton_model.text.folders import attachments, files_in, is_hidden
from galton_model.text.readers import ARCHIVE, PLAIN, Reader, reader_for
from galton_model.text.readers.content import Content, Table
from galton_model.text.source import Source, reporting_damage, require_size


@dataclass(frozen=True)
class Part:
    file: Path  # on disk, so perhaps an archive
    reader: Reader
    content: Content


@dataclass
class Collector:
    raw: bool
    parts: list[Part] = field(default_factory=list)
    skipped: dict[Path, str] = field(default_factory=dict)  # and why
    size: int = 0  # of the parts

    def find(self, paths: Iterable[Path]) -> list[tuple[Source, Reader, bool]]:
        """Each file's reader, and whether the file was named. One that was is never passed over."""
        found = []
        for path in paths:
            if path.is_dir():
                found += [(*pair, False) for pair in self._sift([Source.of(file) for file in files_in(path)])]
            else:
                source = Source.of(path)
                found.append((source, PLAIN if self.raw else reader_for(source) or PLAIN, True))
        require_size(sum(source.size for source, reader, _ in found if not reader.binary))
        return found

    def add(self, source: Source, reader: Reader, *, named: bool) -> None:
        try:
            if reader is ARCHIVE:
                self._add_archive(source)
                return
            with reporting_damage(source.path):
                content = reader.read(source)
            if isinstance(content, str) and reader is not PLAIN:
                content = clean(content)
            if isinstance(content, Table) and not (named or content.wordy):
                raise Unreadable(f"{source.path} has only numbers.", "no text")
            if not content and reader is not PLAIN:
                raise Unreadable(f"{source.path} is {reader.one} with no text in it.", "no text")
        except Unreadable as trouble:
            if named:
                raise
            self.skipped[source.path] = trouble.why
            return
        self.size += len(content) if reader.binary and isinstance(content, str) else source.size
        require_size(self.size)
        self.parts.append(Part(source.archive or source.path, reader, content))

    def _sift(self, sources: Sequence[Source]) -> list[tuple[Source, Reader]]:
        unwanted = set() if self.raw else attachments([source.path for source in sources])
        found = []
        for source in sources:
            if source.path in unwanted:
                self.skipped[source.path] = "not writing"
            elif reader := (source.head is not None and PLAIN) if self.raw else reader_for(source):
                found.append((source, reader))
            else:
                self.skipped[source.path] = "not text"
        return found

    def _add_archive(self, archive: Source) -> None:
        """As a folder, except that an export's attachments and other archives are passed over."""
        with archive.members() as members:
            names = sorted((name for name in members if not any(map(is_hidden, name.split("/")))), key=_by_folder)
            found = self._sift([members[name] for name in names])
            exports = [pair for pair in found if pair[1].export]
            wanted = dict(exports or (pair for pair in found if pair[1] is not ARCHIVE))
            self.skipped |= {source.path: "attached" for source, _ in found if source not in wanted}
            archive.require_unpackable(wanted or members.values())
            before = len(self.parts)
            for source, reader in wanted.items():
                self.add(source, reader, named=len(wanted) == 1)
        if len(self.parts) == before:
            raise Unreadable(f"{archive.path} is an archive with no text in it.", "no text")


def _by_folder(name: str) -> list[str]:
    return name.split("/")
