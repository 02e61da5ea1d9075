"""Chats that are exported as web pages: Telegram's, and Meta's for Messenger and Instagram."""

from galton_model.text.readers import html_text
from galton_model.text.readers.apps import is_meta_note
from galton_model.text.readers.content import Chat
from galton_model.text.source import Source

# The classes of Meta's markup.
_MESSAGE = "_a6-g"
_SENDER = "_a6-h"
_WORDS = "_a6-p"
_REACTIONS = "_a6-q"


def is_telegram(source: Source) -> bool:
    head = source.head or ""
    return source.suffix == ".html" and '<div class="page_wrap"' in head and '<div class="history"' in head


def read_telegram(source: Source) -> Chat:
    page = html_text.parse(source.as_written())
    messages = []
    sender = "Unknown"  # it is given only when it changes
    for part in page.css(".message > .body > :is(.from_name, .text)"):
        if part.attributes.get("class") == "from_name":
            sender = part.text(deep=False)
        else:
            messages.append((sender, html_text.visible_text(part)))
    return Chat.of(messages)


def is_meta(source: Source) -> bool:
    """Whether it is a conversation. The export's other pages, of posts or followers, have the same markup."""
    return source.suffix == ".html" and "message" in source.path.name and _MESSAGE.encode() in source.data()


def read_meta(source: Source) -> Chat:
    page = html_text.parse(source.as_written())
    messages = []
    for message in reversed(page.css(f".{_MESSAGE}")):  # the newest is first
        sender = html_text.visible_text(message.css_first(f".{_SENDER}"))
        words = html_text.visible_text(message.css_first(f".{_WORDS}"), without=f".{_REACTIONS}")
        if sender and not is_meta_note(sender, words):
            messages.append((sender, words))
    return Chat.of(messages)
