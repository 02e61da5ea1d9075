"""WhatsApp's export of a chat, from Android or an iPhone, in any language."""

import re

from galton_model.text.readers.content import Chat, lost_share
from galton_model.text.readers.whatsapp_notes import NOTES
from galton_model.text.source import Source

MARK = "\N{LEFT-TO-RIGHT MARK}"  # an iPhone puts it before whatever WhatsApp wrote itself
_DATE = r"\d{1,4}\u200f?[-./年] ?(?:\d{1,2}|[^\W\d]{3,4})\u200f?[-./月] ?\d{1,4}"
_TIME = r"\d{1,2}(?:[:.٫]| h )\d\d(?:[:.]\d\d)?"
_WORDS = r"[^\d\n\[\]:]{0,18}?"  # commas, "klo", "p. m.", "下午" and the like
_IPHONE = rf"\[\u200f?(?:{_DATE}{_WORDS}{_TIME}|{_WORDS}{_TIME}{_WORDS}{_DATE}){_WORDS}\] "
_ANDROID = rf"(?:{_DATE}{_WORDS}{_TIME}|{_TIME}{_WORDS}{_DATE}){_WORDS} [-–] "
_OLD_IPHONE = rf"{_DATE},? \d{{1,2}}[:.]\d\d:\d\d(?: [AP]M)?: "
_STAMP = re.compile(rf"(?m)^([\u200e\u200f]*)(?:{_IPHONE}|{_ANDROID}|{_OLD_IPHONE})")

_MESSAGE = re.compile(r"(?s)([^\n]{1,80}?) ?:(?:\s|$)(.*)")
_QUOTES = '"“”„«»'
_LOG_LEVEL = re.compile(r"(?i)\b(?:trace|debug|info|notice|warn|warning|error|fatal|critical)\b")
_GESTURE = r"(?![^>]*omit)[a-z ]+>"  # such as <hugs you>. WhatsApp begins its own notes with a capital
# Android's notes that have the same shape in every language.
_PLACEHOLDER = re.compile(
    rf"\A(?:<(?!{_GESTURE})[^\W\d][^<>\n]*>"  # <Media omitted>
    r"|\u200e?\S+\.(?!com|org|net)\w{3,4} \([^()\n]+\)"  # IMG-1.jpg (file attached)
    r"|[^:\n]{1,20}: https://maps\.google\.com/\?q=\S+"  # a location
    r"|POLL:[\s\S]*"
    r")(?:\n|\Z)"
    rf"|<(?!{_GESTURE})[^\W\d][^<>\n]* [^<>\n]*>\Z"  # <This message was edited>
)
_DOCUMENT = re.compile(r"(?s)\A.*\.\w{3,4}(?: •.*)? *\Z")  # its name, and perhaps its number of pages


def recognises(source: Source) -> bool:
    """Whether this is a WhatsApp export. Logs and diaries have stamps too, but not a few names that come back."""
    head = source.head or ""
    first = _STAMP.search(head, 0, 400)
    if source.suffix not in ("", ".txt") or not first or head.count("\n", 0, first.start()) > 2:
        return False
    entries = _STAMP.split(head)[2::2]
    names = [name for name, _ in map(_split_entry, entries) if name]
    most_people = max(3, min(len(names) - 1, 8 + len(names) / 2))
    log_levels = sum(bool(_LOG_LEVEL.search(name)) for name in names)
    return 2 * len(names) >= len(entries) and len(set(names)) <= most_people and 2 * log_levels < len(names)


def read(source: Source) -> Chat:
    """Keep an entry that has no sender, unless WhatsApp surely wrote the file. It may be a diary in the same form."""
    title, *pieces = _STAMP.split(source.clean())
    messages = [("", title)]
    has_notes = False
    for marks, entry in zip(pieces[::2], pieces[1::2], strict=True):
        name, words = _split_entry(entry)
        own_words = _without_notes(words, attached=MARK in marks)
        has_notes |= own_words != words
        messages.append((name, own_words))
    opening = source.path.name + title + "".join(pieces[:2])
    if not (has_notes or re.search(r"WhatsApp|end-to-end|_chat\.txt", opening)):
        return Chat.of(messages)
    said = [(name, words) for name, words in messages if name]
    return Chat.of(said, lost_share(_all_words(said), _all_words(messages), "which have no sender"))


def _split_entry(entry: str) -> tuple[str, str]:
    """The sender, if there is one, and the words."""
    entry = entry.strip()
    match = _MESSAGE.match(entry)
    if match is None:
        return "", entry
    name, words = match.groups()
    # The colon may be inside a quotation, as in: Zoé changed the subject to "Plans: Friday"
    if sum(map(name.count, _QUOTES)) % 2 and any(quote in words for quote in _QUOTES):
        return "", entry
    return name.lstrip(f"~ {MARK}"), words.strip()


def _without_notes(words: str, *, attached: bool) -> str:
    if words.startswith(MARK) or words.rstrip(".。") in NOTES:
        return ""
    if attached:  # on an iPhone, the attachment comes after a caption or the name of a document
        words = _DOCUMENT.sub("", words.partition(MARK)[0])
    return _PLACEHOLDER.sub("", words)


def _all_words(messages: list[tuple[str, str]]) -> str:
    return " ".join(words for _, words in messages)
