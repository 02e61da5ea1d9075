"""From files and folders, of whatever kind, to one clean text and a line on what was made of them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from galton_model.choices import check_choices, choice
from galton_model.errors import Field, Mistake
from galton_model.text.cleaning import clean
lazy from galton_model.text.collector import Collector, Part
lazy from galton_model.text.notice import counted, what_was_left_out, what_was_passed_over, what_was_read
lazy from galton_model.text.readers import PLAIN
lazy from galton_model.text.readers.content import Chat, Prose, find_name, listed
lazy from galton_model.text.readers.table import Table
lazy from galton_model.text.source import Source


@dataclass(frozen=True)
class ReadOptions:
    column: str | None = choice(None, "A table's column, by heading or number.", default_in_words="the one of prose")
    speaker: str | None = choice(None, "Keep only this person's messages of a chat.")
    raw: bool = choice(False, "Take each file as plain text, markup and all.")

    def __post_init__(self) -> None:
        check_choices(self)
        for name in ("column", "speaker"):
            if self.raw and getattr(self, name) is not None:
                raise Mistake(Field(name), " can't go with ", Field("raw"), ", which takes a file as it is.")


DEFAULT_READING = ReadOptions()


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


def read_files(paths: Iterable[Path], options: ReadOptions = DEFAULT_READING) -> Reading:
    """Read files, folders and archives as one text."""
    collector = Collector(options.raw)
    with _reporting_errors():
        for file in collector.find(paths):
            collector.add(file)
    return _join(collector.parts, collector.skipped, options)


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
        files = tuple(file.source.path for file in collector.find(paths))
    return Reading("", files, tuple(collector.skipped), _plain_notice(files, collector.skipped))


def _join(parts: list[Part], skipped: dict[Path, str], options: ReadOptions) -> Reading:
    """Take the wanted column of each table and the wanted speaker of each chat, and put all the texts together."""
    tables = [part.content for part in parts if isinstance(part.content, Table)]
    if options.column is not None and not tables:
        raise Mistake(Field("column"), " applies to a table (CSV or JSON), and there is none here.")
    columns = [table.choose(options.column) for table in tables]
    chosen = iter(columns)
    contents = [
        _take_column(part.content, next(chosen), options) if isinstance(part.content, Table) else part.content
        for part in parts
    ]

    chats = [content for content in contents if isinstance(content, Chat)]
    if options.speaker is not None and not chats:
        raise Mistake(Field("speaker"), " applies to a chat, and there is none here.")
    messages = Counter(name for chat in chats for name, _ in chat.messages)
    speakers = tuple(name for name, _ in messages.most_common() if name)
    speaker = None if options.speaker is None else find_name("speaker", options.speaker, speakers)

    details = []
    if speakers:
        count = messages[speaker] if speaker else messages.total()
        details.append(f"{counted(count, 'message')} from {speaker or listed(speakers, 3)}")
    if tables:
        details.append("the column " + listed([f'"{name}"' for name in dict.fromkeys(columns)]))

    files = tuple(dict.fromkeys(part.file for part in parts))
    converted = any(part.reader is not PLAIN for part in parts)
    if converted:
        losses = [(part.file, loss) for part, content in zip(parts, contents, strict=True) for loss in content.left_out]
        notice = what_was_read(files, [part.reader for part in parts], details)
        notice += what_was_left_out(losses, name_files=len(files) > 1) + what_was_passed_over(skipped)
    else:
        notice = _plain_notice(files, skipped)
    return Reading(
        text="".join(clean(each.text(speaker)) if isinstance(each, Chat) else each.text for each in contents),
        read=files,
        skipped=tuple(skipped),
        notice=notice,
        converted=converted,
        speakers=speakers,
        speaker=speaker,
        columns=_shared_columns(tables),
        column=columns[0] if columns else None,
    )


def _take_column(table: Table, column: str, options: ReadOptions) -> Prose | Chat:
    """A column with its speakers, if the table is a chat or one of them is asked for. Otherwise, the column alone."""
    wants_speakers = options.speaker is not None or (table.is_chat and options.column is None)
    if wants_speakers and table.people and column not in table.people:
        return table.chat(column)
    prose = table.prose(column)
    return Prose(clean(prose.text), prose.left_out if options.column is None else ())


def _shared_columns(tables: list[Table]) -> tuple[str, ...]:
    """The columns with words that every table has. A chat offers its speakers instead."""
    if not tables or tables[0].is_chat:
        return ()
    return tuple(name for name in tables[0].wordy if all(name in table.columns for table in tables))


def _plain_notice(files: Sequence[Path], skipped: dict[Path, str]) -> str:
    """Say which plain files were read, unless there was only one."""
    if len(files) <= 1 and not skipped:
        return ""
    return what_was_read(files, [], []) + what_was_passed_over(skipped)


@contextmanager
def _reporting_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Mistake(f"Can't read {error.filename}: {error.strerror}.") from error
