"""Telegram Desktop's export of one chat or of all, as JSON or as HTML."""

import json
import re
from collections.abc import Iterator

from galton_model.text.readers.content import Chat
from galton_model.text.source import Source

_CHAT = re.compile(
    r'"(?:from_id|actor_id|date_unixtime)"\s*:|"type"\s*:\s*"(?:personal_chat|saved_messages|private_\w+)"'
)


def recognises(source: Source) -> bool:
    if source.suffix == ".html":
        return all(f'<div class="{name}"' in (source.head or "") for name in ("page_wrap", "history"))
    if source.suffix not in (".json", ".txt", "") or not (head := source.head or "").startswith("{"):
        return False
    whole_account = '"about"' in head[:50] and "Telegram" in head[:2000]
    return whole_account or ('"messages"' in head and bool(_CHAT.search(head)))


def read(source: Source) -> Chat:
    return Chat.of((_from_html if source.suffix == ".html" else _from_json)(source.as_written()))


def _from_json(text: str) -> Iterator[tuple[str, str]]:
    export = json.loads(text)
    for chat in [export, *(chat for key in ("chats", "left_chats") for chat in export.get(key, {}).get("list", []))]:
        for message in chat.get("messages", []):
            if message.get("type") != "service" and "forwarded_from" not in message:
                pieces = message.get("text", "")  # a list, if any of it is bold or a link
                words = (piece if isinstance(piece, str) else piece["text"] for piece in pieces)
                yield message.get("from") or "", pieces if isinstance(pieces, str) else "".join(words)


def _from_html(text: str) -> Iterator[tuple[str, str]]:
    from selectolax.lexbor import LexborHTMLParser

    name = ""  # it is given only when it changes
    for part in LexborHTMLParser(text.replace("<br>", " ")).css(".message > .body > :is(.from_name, .text)"):
        if part.attributes.get("class") == "from_name":
            name = part.text(deep=False)
        else:
            yield name, part.text()
