"""The table of readers. Each has a module, which imports its library only when a file needs it."""

from collections.abc import Callable
from dataclasses import dataclass

from galton_model.text.readers import (
    archive,
    epub,
    gutenberg,
    markdown,
    messenger,
    pdf,
    rtf,
    spreadsheet,
    subtitles,
    telegram,
    twitter,
    webpage,
    whatsapp,
    word,
)
from galton_model.text.readers.content import Content
from galton_model.text.source import Source


@dataclass(frozen=True)
class Reader:
    kind: str
    recognises: Callable[[Source], bool]
    read: Callable[[Source], Content]
    keeps: str = "its text, without markup"
    binary: bool = False  # the size of its file says little of the size of its text
    export: bool = False  # in an archive, the other files are its attachments

    @property
    def one(self) -> str:
        return f"{'an' if self.kind.startswith(('EPUB', 'RTF')) else 'a'} {self.kind}"


PLAIN = Reader("text file", lambda source: source.head is not None, Source.clean)
ARCHIVE = Reader("zip archive", archive.recognises, Source.clean, binary=True)  # the collector opens it, as a folder

# The first that recognises a file reads it.
READERS = (
    Reader("PDF", pdf.recognises, pdf.read, "its paragraphs, without headers or page numbers", binary=True),
    Reader("RTF document", rtf.recognises, rtf.read),
    Reader("Word document", word.recognises, word.read, binary=True),
    Reader("EPUB book", epub.recognises, epub.read, "its chapters, without markup", binary=True),
    ARCHIVE,
    Reader("Telegram chat", telegram.recognises, telegram.read, export=True),
    Reader("Messenger chat", messenger.recognises, messenger.read, export=True),
    Reader("Twitter archive", twitter.recognises, twitter.read, "its tweets, without retweets or links", export=True),
    Reader("web page", webpage.recognises, webpage.read, "its text, without markup or menus"),
    Reader("Markdown file", markdown.recognises, markdown.read, "its text, without markup or code"),
    Reader("table", spreadsheet.recognises, spreadsheet.read),
    Reader("subtitle file", subtitles.recognises, subtitles.read, "the spoken words"),
    Reader("WhatsApp chat", whatsapp.recognises, whatsapp.read, export=True),
    Reader("Gutenberg book", gutenberg.recognises, gutenberg.read, "unwrapped, without its header and licence"),
    PLAIN,
)


def reader_for(source: Source) -> Reader | None:
    return next((reader for reader in READERS if reader.recognises(source)), None)
