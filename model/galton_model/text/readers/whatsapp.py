"""WhatsApp's export of a chat, from Android or an iPhone, in any language."""

import re

from galton_model.text.readers.content import Chat
from galton_model.text.source import Source

MARK = "\u200e"  # an iPhone puts it before whatever WhatsApp wrote itself
_DATE = r"\d{1,4}\u200f?[-./年] ?(?:\d{1,2}|[^\W\d]{3,4})\u200f?[-./月] ?\d{1,4}"
_TIME = r"\d{1,2}(?:[:.٫]| h )\d\d"
_WORDS = r"[^\d\n\[\]:]{0,18}?"  # commas, "klo", "p. m.", "下午" and the like
_IPHONE = rf"\[\u200f?(?:{_DATE}{_WORDS}{_TIME}(?:[:.]\d\d)?|{_WORDS}{_TIME}(?:[:.]\d\d)?{_WORDS}{_DATE}){_WORDS}\] "
_ANDROID = rf"(?:{_DATE}{_WORDS}{_TIME}|{_TIME}{_WORDS}{_DATE}){_WORDS} [-–] "
_OLD_IPHONE = rf"{_DATE},? {_TIME}:\d\d(?: [AP]M)?: "
_STAMP = re.compile(rf"(?m)^([\u200e\u200f]*)(?:{_IPHONE}|{_ANDROID}|{_OLD_IPHONE})")
_MESSAGE = re.compile(r'(?s)([^:\n"“]{1,60}?) ?:(?:\s|$)(.*)')
_LOG_LEVEL = re.compile(r"(?i)\b(?:trace|debug|info|notice|warn|warning|error|fatal|critical)\b")
# Android sets its own notes apart by no mark, so those that aren't in angle brackets are known by their words.
_NOTE = re.compile(
    r"\A(?:<[^\W\d][^<>\n]*>|\u200e?\S+\.\w{3,4} \([^()\n]+\)|null|(?:live )?location(?: shared|: https://\S+)"
    r"|(?:image|video|audio|sticker|GIF|document|Contact card) omitted|Missed (?:group )?(?:voice|video) call"
    r"|This message was deleted|You deleted this message|Waiting for this message|POLL:[\s\S]*"
    r"|Diese Nachricht wurde gelöscht|Du hast diese Nachricht gelöscht|Se eliminó este mensaje|Eliminaste este mensaje"
    r"|Ce message a été supprimé|Vous avez supprimé ce message|Questo messaggio è stato eliminato"
    r"|Hai eliminato questo messaggio|Mensagem apagada|Данное сообщение удалено|Вы удалили данное сообщение)"
    r"\.?(?:\n|\Z)"
    r"|<[^\W\d][^<>\n]* [^<>\n]*>\Z"  # that it was edited
)


def recognises(source: Source) -> bool:
    """Logs and diaries have stamps too, but not a few names that keep coming back."""
    if source.suffix not in ("", ".txt") or not (first := _STAMP.search(head := source.head or "", 0, 400)):
        return False
    entries = _STAMP.split(head)[2::2]
    names = [match[1] for entry in entries if (match := _MESSAGE.match(entry))]
    return (
        head.count("\n", 0, first.start()) <= 2
        and 2 * len(names) >= len(entries)
        and len(set(names)) <= max(3, min(len(names) - 1, 8 + len(names) / 2))
        and 2 * sum(bool(_LOG_LEVEL.search(name)) for name in names) < len(names)
    )


def read(source: Source) -> Chat:
    pieces = _STAMP.split(source.clean())
    messages = []
    for marks, entry in zip(pieces[1::2], pieces[2::2], strict=True):
        if (match := _MESSAGE.match(entry)) and not (words := match[2].strip()).startswith(MARK):
            if MARK in marks:  # an attachment, which may come after a caption or the name of a document
                words = re.sub(r"(?s)\A.*\.\w{3,4}(?: •.*)? *\Z", "", words.partition(MARK)[0])
            messages.append((match[1].lstrip("~ \u200e"), _NOTE.sub("", words)))
    return Chat.of(messages)
