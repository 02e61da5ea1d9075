"""LINE's export of a chat: a line for each day, and then a time, a name and a message with tabs between them."""

import re

from galton_model.text.readers.content import Chat
from galton_model.text.source import Source

_TIME = r"(?:[^\W\d]{2} ?)?\d{1,2}:\d\d(?: ?[^\W\d]{2})?"  # perhaps with AM or 午後
_STAMP = re.compile(rf"(?m)^{_TIME}\t")
_NEXT_DAY = re.compile(r'\n\n.{0,30}\d{4}[^"\n]{0,30}\n\Z')  # a message's own last paragraph ends in a quotation mark
_NOTE = re.compile(r"\[[^][\n]{1,20}\]|☎.*")  # a sticker, a photo or a call


def recognises(source: Source) -> bool:
    head = source.head or ""
    return source.suffix in ("", ".txt") and head.startswith("[LINE]") and bool(_STAMP.search(head))


def read(source: Source) -> Chat:
    messages = []
    for entry in _STAMP.split(source.as_written())[1:]:
        sender, _, words = _NEXT_DAY.sub("", entry).rstrip().partition("\t")
        if "\n" in words and words.startswith('"') and words.endswith('"'):  # quoted, as in a CSV file
            words = words[1:-1].replace('""', '"')
        if sender and not _NOTE.fullmatch(words):
            messages.append((sender, words))
    return Chat.of(messages)
