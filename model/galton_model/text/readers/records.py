"""JSON and JSON Lines as a table. It finds the records wherever they are, and makes a column of each field."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from galton_model.errors import NoProse, Unreadable
from galton_model.text.readers.apps import App, Record, is_someones_words
from galton_model.text.readers.content import Chat, Prose
from galton_model.text.readers.table import SAMPLE_ROWS, Table
from galton_model.text.source import Source

MOST_COLUMNS = 60  # the commonest fields
SUFFIXES = (".json", ".jsonl", ".ndjson")
_ASSIGNMENT = re.compile(r"\Awindow\.[\w.]+ *=")  # X stores its JSON as a script
_NOT_SPACE = re.compile(r"\S")
_RICH_TEXT = ("text", "content", "parts")  # fields that may be a list of pieces, if some are bold or a link


def recognises(source: Source) -> bool:
    return source.suffix in SUFFIXES and source.head is not None


def read(source: Source) -> Table:
    document = _parse(source)
    return _table(source.path, _rows(document, _where_prose_is(document, source.path)))


def read_export(app: App, source: Source) -> Chat | Prose:
    """The same, where an app is known to keep its records in a certain list, and to spell their text in its own way."""
    rows = _rows(_parse(source), app.records)
    table = _table(source.path, app.restore(rows))
    if not table:
        return Prose("")
    return table.chat("text") if "sender" in table.columns else table.prose("text")


def _rows(document: Any, key: str) -> list[dict[str, str]]:
    """The records of all lists with that key."""
    records = (record for found, record in _walk(document) if found == key)
    return [_flatten(record) for record in records if is_someones_words(record)]


def _parse(source: Source) -> Any:
    """Parse one JSON value, or several in a row, which become a list."""
    text = _ASSIGNMENT.sub("", source.as_written()).rstrip("; \n\t")
    # Telegram writes a control character as \x01, which JSON doesn't allow.
    text = re.sub(r"(\\\\)|\\x[0-9a-fA-F]{2}", r"\1", text) if "\\x" in text else text
    decoder = json.JSONDecoder(strict=False)
    values = []
    end = 0
    while start := _NOT_SPACE.search(text, end):
        try:
            value, end = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            message = f"{source.path} is damaged or cut short: line {error.lineno:,} isn't JSON."
            raise Unreadable(message, "damaged") from error
        values.append(value)
    return values[0] if len(values) == 1 else values


def _walk(value: Any, key: str = "", most: int | None = None) -> Iterator[tuple[str, Record]]:
    """Yield every record in the order of the file, with the key of the list that holds it.

    It takes at `most` so many from each list.
    """
    if isinstance(value, dict) and not _is_index(value):
        items = [value]
    elif isinstance(value, dict | list):
        items = list(value.values() if isinstance(value, dict) else value)[:most]
    else:
        return
    for item in items:
        if isinstance(item, str):
            yield key, {key or "text": item}
        elif isinstance(item, list):
            yield from _walk(item, key, most)
        elif isinstance(item, dict):
            yield key, item
            for name, inner in _lists_in(item):
                yield from _walk(inner, name, most)


def _lists_in(record: Record) -> Iterator[tuple[str, Any]]:
    """Yield the lists among a record's fields, at any depth."""
    for name, value in record.items():
        if isinstance(value, list) or (isinstance(value, dict) and _is_index(value)):
            yield name, value
        elif isinstance(value, dict):
            yield from _lists_in(value)


def _is_index(fields: Record) -> bool:
    """Whether an object stands for a list, with an id or a date as the key of each item."""
    return len(fields) > 1 and 2 * sum(any(map(str.isdigit, key)) for key in fields) > len(fields)


def _where_prose_is(document: Any, file: Path) -> str:
    """The key of the records with the most prose. An outer list wins over one inside it that repeats its words."""
    groups: defaultdict[str, list[dict[str, str]]] = defaultdict(list)
    for key, record in _walk(document, most=SAMPLE_ROWS):
        if len(groups[key]) < SAMPLE_ROWS:
            groups[key].append(_flatten(record))
    letters = {key: max(_table(file, rows).letters.values(), default=0) for key, rows in groups.items()}
    if not any(letters.values()):
        raise NoProse(f"{file} has no words in it.")
    return next(key for key, count in letters.items() if count >= 0.8 * max(letters.values()))


def _flatten(record: Record, prefix: str = "") -> dict[str, str]:
    """A record's fields as text, with names such as `author.nickname` for those inside others."""
    fields = {}
    for key, value in record.items():
        if isinstance(value, str | int | float):
            fields[prefix + key] = str(value)
        elif isinstance(value, dict) and not _is_index(value):
            fields |= _flatten(value, f"{prefix}{key}.")
        elif isinstance(value, list) and key in _RICH_TEXT:
            fields[prefix + key] = _join_pieces(value)
    return fields


def _join_pieces(pieces: list[Any]) -> str:
    """Plain strings are paragraphs. Among objects, they are the runs of one text."""
    if all(isinstance(piece, str) for piece in pieces):
        return "\n".join(pieces)
    runs = (piece.get("text") if isinstance(piece, dict) else piece for piece in pieces)
    return "".join(run for run in runs if isinstance(run, str))


def _table(file: Path, rows: list[dict[str, str]]) -> Table:
    counts = Counter(name for row in rows for name in row)
    wanted = {name for name, _ in counts.most_common(MOST_COLUMNS)}
    names = [name for name in counts if name in wanted]
    return Table(file, {name: [row.get(name, "") for row in rows] for name in names})
