"""The table of readers. Each imports its library lazily, so that only a file that needs it waits for it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from galton_model.text.readers import (
    apps,
    archive,
    chat_pages,
    epub,
    evernote,
    gutenberg,
    line,
    mail,
    markdown,
    markup,
    opendocument,
    pdf,
    records,
    rtf,
    spreadsheet,
    subtitles,
    webpage,
    whatsapp,
    word,
)
from galton_model.text.readers.content import Chat, Prose
from galton_model.text.readers.table import Table
from galton_model.text.source import Source

type Content = Prose | Chat | Table


@dataclass(frozen=True)
class Reader:
    kind: str
    recognises: Callable[[Source], bool]
    read: Callable[[Source], Content]
    keeps: str = "its text, without markup"
    embeds_media: bool = False  # so the size of its file says little of the size of its text
    export: bool = False  # in an archive, the other files are its attachments

    @property
    def one(self) -> str:
        """Its kind, after "a" or "an"."""
        article = "an" if self.kind.upper().startswith(("A", "E", "I", "O", "RTF")) else "a"
        return f"{article} {self.kind}"


def _export(kind: str, app: apps.App, keeps: str = "") -> Reader:
    return Reader(kind, app.recognises, partial(records.read_export, app), keeps, export=True)


def _as_it_is(source: Source) -> Prose:
    return Prose(source.clean())


PLAIN = Reader("text file", lambda source: source.head is not None, _as_it_is)
MARKUP = Reader(
    "structured file", markup.recognises, _as_it_is, "all of it, markup too, as no prose could be picked out"
)
ARCHIVE = Reader("zip archive", archive.recognises, _as_it_is, embeds_media=True)  # opened as a folder

# The first that recognises a file reads it.
READERS = (
    Reader("PDF", pdf.recognises, pdf.read, "its paragraphs, without headers or page numbers", embeds_media=True),
    Reader("RTF document", rtf.recognises, rtf.read),
    Reader("Word document", word.recognises, word.read, embeds_media=True),
    Reader("OpenDocument text", opendocument.recognises, opendocument.read, embeds_media=True),
    Reader("EPUB book", epub.recognises, epub.read, "its chapters, without markup", embeds_media=True),
    ARCHIVE,
    Reader(
        "Evernote notebook", evernote.recognises, evernote.read, "its notes, without attachments", embeds_media=True
    ),
    Reader("e-mail", mail.recognises, mail.read, "its body, without headers"),
    _export("Telegram chat", apps.TELEGRAM),
    _export("Messenger chat", apps.META),
    _export("Twitter archive", apps.TWITTER, "its tweets, without retweets or links"),
    _export("Day One journal", apps.DAY_ONE, "its entries, without markup"),
    Reader("Telegram chat", chat_pages.is_telegram, chat_pages.read_telegram, export=True),
    Reader("Messenger chat", chat_pages.is_meta, chat_pages.read_meta, export=True),
    Reader("web page", webpage.recognises, webpage.read, "its main text, without markup or menus"),
    Reader("Markdown file", markdown.recognises, markdown.read, "its text, without markup or code"),
    Reader("table", spreadsheet.recognises, spreadsheet.read),
    Reader("JSON file", records.recognises, records.read),
    Reader("subtitle file", subtitles.recognises, subtitles.read, "the spoken words"),
    Reader("LINE chat", line.recognises, line.read, export=True),
    Reader("WhatsApp chat", whatsapp.recognises, whatsapp.read, export=True),
    Reader("Gutenberg book", gutenberg.recognises, gutenberg.read, "unwrapped, without its header and licence"),
    MARKUP,
    PLAIN,
)


def reader_for(source: Source) -> Reader | None:
    return next((reader for reader in READERS if reader.recognises(source)), None)
