"""From files and folders, of whatever kind, to one clean text and a line on what was made of them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from galton_model.errors import Field, Mistake
from galton_model.text.cleaning import clean
from galton_model.text.collector import Collector, Part
from galton_model.text.readers import PLAIN, Reader
from galton_model.text.readers.content import Chat, Table, find_name, listed
from galton_model.text.source import Source


@dataclass(frozen=True)
class ReadOptions:
    column: str | None = None  # of a table: its heading or its number
    speaker: str | None = None  # in a chat
    raw: bool = False  # every file is plain text

    def __post_init__(self) -> None:
        for name in ("column", "speaker"):
            if (value := getattr(self, name)) is not None and self.raw:
                raise Mistake(Field(name), " can't go with ", Field("raw"), ", which takes a file as it is.")
            if not isinstance(value, str | None):
                raise Mistake(Field(name), f" must be a str, not {value!r:.40}.")


USUAL = ReadOptions()


@dataclass(frozen=True)
class Reading:
    """The clean text of some files and folders."""

    text: str = field(repr=False)
    read: tuple[Path, ...] = ()
    skipped: tuple[Path, ...] = ()  # files in a folder or an archive that gave no text
    notice: str = ""  # one line on what was read, unless that was just one plain file
    converted: bool = False  # some file wasn't taken as it is
    speakers: tuple[str, ...] = ()  # all that there are, those with the most messages first
    speaker: str | None = None  # the one who was kept
    columns: tuple[str, ...] = ()  # those with words in them
    column: str | None = None  # the one that was taken


def read_files(paths: Iterable[Path], options: ReadOptions = USUAL) -> Reading:
    collector = Collector(options.raw)
    with _reporting_errors():
        for source, reader, named in collector.find(paths):
            collector.add(source, reader, named=named)
    return _joined(collector.parts, collector.skipped, options)


def read_text(paths: Iterable[Path]) -> str:
    return read_files(paths).text


def read_as_written(file: Path) -> str:
    """A plain file's tidy text, with its lines where they were."""
    with _reporting_errors():
        return Source.of(file).as_written()


def plain_files(paths: Iterable[Path]) -> Reading:
    """Which files `raw` would read and pass over, without their text."""
    collector = Collector(raw=True)
    with _reporting_errors():
        read = tuple(source.path for source, _, _ in collector.find(paths))
    return Reading("", read, tuple(collector.skipped), _notice(read, [], [], collector.skipped))


def _joined(parts: list[Part], skipped: dict[Path, str], options: ReadOptions) -> Reading:
    chats = [part.content for part in parts if isinstance(part.content, Chat)]
    tables = [part.content for part in parts if isinstance(part.content, Table)]
    for name, present, kind in (("speaker", chats, "chat"), ("column", tables, "table (.csv or .tsv)")):
        if getattr(options, name) is not None and not present:
            raise Mistake(Field(name), f" applies to a {kind}, and there is none here.")
    counts = Counter(name for chat in chats for name, _ in chat.messages)
    speakers = tuple(name for name, _ in counts.most_common())
    speaker = None if options.speaker is None else find_name("speaker", options.speaker, speakers)
    texts, taken = [], []
    for part in parts:
        if isinstance(content := part.content, Table):
            taken.append(content.choose(options.column))
            texts.append(clean(content.text(taken[-1])))
        else:
            texts.append(clean(content.text(speaker)) if isinstance(content, Chat) else content)
    details = []
    if chats:
        messages = counts[speaker] if speaker else counts.total()
        details.append(f"{_counted(messages, 'message')} from {speaker or listed(speakers, 3)}")
    if tables:
        details.append("the column " + listed([f'"{name}"' for name in dict.fromkeys(taken)]))
    read = tuple(dict.fromkeys(part.file for part in parts))
    readers = [part.reader for part in parts]
    converted = any(reader is not PLAIN for reader in readers)
    notice = _notice(read, readers if converted else [], details, skipped)
    columns = (
        tuple(name for name in tables[0].wordy if all(name in table.columns for table in tables)) if tables else ()
    )
    column = taken[0] if taken else None
    return Reading("".join(texts), read, tuple(skipped), notice, converted, speakers, speaker, columns, column)


def _notice(read: Sequence[Path], readers: list[Reader], details: list[str], skipped: dict[Path, str]) -> str:
    if len(readers) == 1:
        said = f"Read {read[0].name} as {readers[0].one}: {details[0] if details else readers[0].keeps}."
    elif readers:
        kinds = [
            reader.one if count == 1 else _counted(count, reader.kind) for reader, count in Counter(readers).items()
        ]
        said = f"Read {_files(read)} as {listed(kinds, len(kinds))}{': ' * bool(details)}{'; '.join(details)}."
    else:
        said = f"Read {_files(read)}." * (len(read) > 1 or bool(skipped))
    reasons = " or ".join(dict.fromkeys(skipped.values()))
    return said + f" Passed over {_files([*skipped])}: {reasons}." * bool(skipped)


def _files(files: Sequence[Path]) -> str:
    names = ", ".join(file.name for file in files[:5]) + f" and {len(files) - 5:,} more" * (len(files) > 5)
    return _counted(len(files), "file") + f" ({names})" * bool(files)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


@contextmanager
def _reporting_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Mistake(f"Can't read {error.filename}: {error.strerror}.") from error
