"""What is peculiar to some apps' JSON exports. records.py reads them, and any other JSON, as a table."""

import html
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from galton_model.text.readers import markdown
from galton_model.text.readers.content import one_line
from galton_model.text.source import Source

type Record = dict[str, Any]
type Row = dict[str, str]  # a record's fields, as text

_TAKEN_BACK = ("is_unsent", "isUnsent", "isTrashed")  # flags
_OF_MESSAGES = {"from", "actor", "sender_name", "senderName", "author"}  # fields
_NOT_OWN_WORDS = {"forwarded_from", "call_duration"}  # fields of a message
# The types that Telegram, Meta and Discord give to what they write themselves.
_EVENTS = re.compile(
    r"service|placeholder|Subscribe|Unsubscribe|Call|Recipient(?:Add|Remove)|Channel\w+|GuildMemberJoin|ThreadCreated"
)
# Meta gives its notes no type. Each follows the sender's name, or "You".
_META_NOTE = re.compile(
    r"(?i)(?:sent an attachment|liked a message|reacted \S{1,12} to your message|(?:left|created) the group"
    r"|named the group .+|added .+ to the group|are now connected on Messenger)\.? ?"
)
_NOT_TWEETED = re.compile(r"\A(?:@\w+\s+)+|https?://t\.co/\w+")  # whom it replies to, and shortened links


@dataclass(frozen=True)
class App:
    sign: str  # a pattern that is found near the start of its export
    records: str  # the key of the list that holds them
    words: Callable[[Row], Row]  # from a record to its `text`, and its `sender` if it has one
    order: tuple[str, ...] = ()  # fields whose number grows with time, if the records aren't oldest first

    def recognises(self, source: Source) -> bool:
        return source.suffix in (".json", ".js", ".txt", "") and bool(re.search(self.sign, source.head or ""))

    def restore(self, rows: list[Row]) -> list[Row]:
        """The words as they were written, oldest first."""
        if self.order:
            rows = rows[::-1]  # most exports have the newest first, and the sort keeps the order of equal times
            rows.sort(key=lambda row: int(_first(row, *self.order) or 0))
        return [self.words(row) for row in rows]


def is_someones_words(record: Record) -> bool:
    """Whether a person wrote the record, and stands by it."""
    if any(record.get(flag) for flag in _TAKEN_BACK):
        return False
    if _OF_MESSAGES.isdisjoint(record):
        return True
    return _NOT_OWN_WORDS.isdisjoint(record) and not _EVENTS.fullmatch(str(record.get("type")))


def is_meta_note(sender: str, text: str) -> bool:
    """Whether Messenger or Instagram wrote a message, about something that the sender did."""
    subjects = (sender, sender.partition(" ")[0], "You", "")
    return any(text.startswith(who) and _META_NOTE.fullmatch(text[len(who) :].lstrip()) for who in subjects)


def _first(row: Row, *names: str) -> str:
    return next((row[name] for name in names if row.get(name)), "")


def _telegram_message(row: Row) -> Row:
    return {"sender": _first(row, "from") or "Unknown", "text": _first(row, "text")}


def _meta_message(row: Row) -> Row:
    """An encrypted conversation is exported with the second of each pair of keys."""
    sender = _fix_mojibake(_first(row, "sender_name", "senderName")) or "Unknown"
    text = _fix_mojibake(_first(row, "content", "text"))
    return {"sender": sender, "text": "" if is_meta_note(sender, text) else text}


def _fix_mojibake(text: str) -> str:
    """Meta writes each byte of UTF-8 as a character of its own, so that é arrives as Ã©."""
    with suppress(UnicodeError):
        return text.encode("latin-1").decode()
    return text


def _tweet(row: Row) -> Row:
    text = _first(row, "tweet.full_text", "full_text", "tweet.text", "text", "noteTweet.core.text")
    return {"text": "" if text.startswith("RT @") else one_line(html.unescape(_NOT_TWEETED.sub("", text)))}


def _journal_entry(row: Row) -> Row:
    text = markdown.text_of(_first(row, "text"))
    return {"text": text and f"{text}\n"}


TELEGRAM = App(
    r'(?s)\A\{(?=.*"messages").*"(?:(?:from_id|actor_id|date_unixtime)"|type"\s*:\s*"(?:personal_chat|saved_messages))'
    r'|\A\{\s*"about".{0,2000}Telegram',
    "messages",
    _telegram_message,
)
META = App(
    r'(?s)\A\{(?=.*"messages").*"(?:timestamp_ms|senderName)"',
    "messages",
    _meta_message,
    order=("timestamp_ms", "timestamp"),
)
TWITTER = App(
    r"\Awindow\.YTD\.(?:tweets?|note_tweet)\.part\d+ *=",
    "",
    _tweet,
    order=("tweet.id_str", "id_str", "tweet.id", "id", "noteTweet.noteTweetId"),
)
DAY_ONE = App(r'(?s)\A\{(?=.*"entries")(?=.*"creationDate").*"uuid"', "entries", _journal_entry)
