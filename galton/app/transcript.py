"""A conversation as text, with a line for each message: to copy, to save, and to print."""

from collections.abc import Sequence
from typing import NamedTuple

from galton.export.poster.conversation import OWN_NAMES, chat_text
from galton.scene.page import TYPED, WRITTEN
from galton.writing.chat import Message


class Transcript(NamedTuple):
    text: str
    authors: str  # one for each character, as in `Page`
    typed: str  # the user's own words


def own_name(speakers: Sequence[str]) -> str:
    """What the user is called. An export may have a speaker who is called You already."""
    return next((name for name in OWN_NAMES if name not in speakers), "Yourself")


def transcript_of(messages: Sequence[Message], speakers: Sequence[str]) -> Transcript:
    lines = []
    authors = []
    for message in messages:
        label = f"{message.speaker or own_name(speakers)}: "
        author = WRITTEN if message.speaker else TYPED
        lines.append(label + message.text)
        authors.append(WRITTEN * len(label) + author * len(message.text))
    typed = "".join(message.text for message in messages if not message.speaker)
    return Transcript("\n".join(lines), WRITTEN.join(authors), typed)


def messages_in(text: str, authors: str, speakers: Sequence[str]) -> list[Message]:
    """The messages of a saved page, if it is the transcript of a conversation with these speakers."""
    messages = []
    for line in text.split("\n"):
        name, _, said = line.partition(": ")
        messages.append(Message(name if name in speakers else "", said))
    again = transcript_of(messages, speakers)
    return messages if (again.text, again.authors) == (text, authors) else []


def card_text(messages: Sequence[Message], speakers: Sequence[str]) -> str:
    """The words for a `card` that shows these messages in bubbles."""
    return chat_text((message.speaker or own_name(speakers), message.text) for message in messages)
