"""Meta's JSON export of a Messenger or Instagram conversation."""

import json
import re

from galton_model.text.readers.content import Chat
from galton_model.text.source import Source

_NOTE = re.compile(
    r".{1,60} sent an attachment\.|(?:.{1,60} r|R)eacted .{1,12} to your message ?|(?:.{1,60} l|L)iked a message"
    r"|You are now connected on Messenger\.?|.{1,60} (?:left|named|created) the group\b.*|.{1,99} to the group\."
)


def recognises(source: Source) -> bool:
    head = source.head or "" if source.suffix in (".json", ".txt", "") else ""
    return head.startswith("{") and '"messages"' in head and bool(re.search('"(?:timestamp_ms|senderName)"', head))


def read(source: Source) -> Chat:
    """Encrypted conversations are exported with the second of each pair of keys."""
    messages = json.loads(source.as_written())["messages"]
    messages.reverse()  # most exports have the newest first, and the sort keeps the order of equal times
    messages.sort(key=lambda message: message.get("timestamp_ms", message.get("timestamp", 0)))
    said = (
        (
            message.get("sender_name") or message.get("senderName") or "",
            message.get("content") or message.get("text") or "",
        )
        for message in messages
        if not (message.get("is_unsent") or message.get("isUnsent") or "call_duration" in message)
        and message.get("type") not in ("Subscribe", "Unsubscribe", "placeholder")
    )
    return Chat.of((_repaired(name), words) for name, text in said if not _NOTE.fullmatch(words := _repaired(text)))


def _repaired(text: str) -> str:
    """Meta writes each byte of UTF-8 as a character of its own, so that é arrives as Ã©."""
    try:
        return text.encode("latin-1").decode()
    except UnicodeError:
        return text
