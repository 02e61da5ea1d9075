"""CSV and TSV, as spreadsheets and sites export them."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from itertools import islice
from statistics import median

from galton_model.errors import Unreadable
from galton_model.text.readers.content import SAMPLE_ROWS, Table, one_line
from galton_model.text.source import MOST_BYTES, Source

_HEADING = re.compile(
    r"(?i)(?:\w+[ _])?(?:id|date|time|name|title|text|body|content|message|comment|review|tweet|post|note|entry|line"
    r"|sentence|quote|description|label|author|source|target|question|answer|word)s?"
)

_CLAUSES = re.compile(r"(?m)^[^,\n]*\w [^,\n]+(?:, [^,\n]+)+[.!?…]$")


def recognises(source: Source) -> bool:
    return source.suffix in (".csv", ".tsv") and source.head is not None


def read(source: Source) -> Table:
    text = re.sub(r'\A"?sep=.\"?\n', "\n", source.as_written())
    usual_limit = csv.field_size_limit(MOST_BYTES)
    try:
        delimiter = max("\t;,|", key=lambda delimiter: _shape(text, delimiter))
        agreement, width = (0.0, 1) if delimiter == "," and _is_prose(text) else _shape(text, delimiter)
        rows = _rows(source, text, delimiter if agreement else "\0")
    finally:
        csv.field_size_limit(usual_limit)
    if not rows:
        return Table(source.path, {})
    width = width if agreement else 1
    rows = _below_titles(rows)
    headings = rows.pop(0) if _has_headings(rows) else []
    width = max(width, len(headings))
    columns: dict[str, list[str]] = {}
    for at in range(width):
        name = one_line(headings[at]) if at < len(headings) else ""
        cells = [row[at] if at < len(row) else "" for row in rows]
        if at == width - 1:  # unquoted delimiters in the last column's prose split it into more cells
            cells = [f"{delimiter} ".join(filter(None, row[at:])) for row in rows]
        columns[f"{name} {at + 1}".strip() if not name or name in columns else name] = cells
    return Table(source.path, columns)


def _is_prose(text: str) -> bool:
    """Whether its commas are those of sentences, one to a line, which nobody has quoted."""
    lines = [line for line in text[: 2**16].split("\n")[:SAMPLE_ROWS] if "," in line]
    return sum(bool(_CLAUSES.match(line[:2000])) for line in lines) > 0.8 * len(lines) > 0


def _shape(text: str, delimiter: str) -> tuple[float, int]:
    """The share of rows that have the usual number of cells, and that number. The share is 0 for a single column."""
    widths: list[int] = []
    with suppress(csv.Error):
        for row in islice(csv.reader(io.StringIO(text[: 2**20]), delimiter=delimiter, skipinitialspace=True), 200):
            widths += [len(row)] * any(row)
    width, count = Counter(widths or [1]).most_common(1)[0]
    split = sum(found >= width for found in widths)
    return (count / len(widths) if width > 1 and split > 0.7 * len(widths) else 0.0), width


def _rows(source: Source, text: str, delimiter: str) -> list[list[str]]:
    rows: list[list[str]] = []
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for row in reader:
            rows.append([cell.strip() for cell in row])
            line = reader.line_num + 1
    except csv.Error as error:
        if delimiter not in "\t\0":
            message = f"Line {line:,} of {source.path} has a stray quotation mark. Mend it there."
            raise Unreadable(message, "damaged") from error
        # Where prose can't hold the delimiter, many programs quote nothing.
        rows = [[cell.strip() for cell in row.split(delimiter)] for row in text.split("\n")]
    return [row for row in rows if any(row)]


def _below_titles(rows: list[list[str]]) -> list[list[str]]:
    """A title, or a row that names groups of columns, fills fewer cells than the headings under it."""
    filled = [sum(map(bool, row)) for row in rows[:SAMPLE_ROWS]]
    usual = Counter(filled).most_common(1)[0][0]
    first = next((at for at, count in enumerate(filled[:10]) if count >= min(usual, 2)), 0)
    groups = sum(filled[first + 1 : first + 2]) > filled[first] and not any(map(_HEADING.fullmatch, rows[first]))
    return rows[first + (groups and _has_headings(rows[first + 1 :])) :]


def _has_headings(rows: list[list[str]]) -> bool:
    """Whether the first row is unlike the rest: usual headings, or words above numbers, or a few above many."""
    first, rest = rows[0], rows[1:SAMPLE_ROWS]
    if _is_number(first[0]):
        return False
    signs = []
    for at, heading in enumerate(first):
        cells = [row[at] for row in rest if at < len(row) and row[at]]
        if _HEADING.fullmatch(heading) and heading not in cells:
            return True
        if heading and cells:
            if 2 * sum(map(_is_number, cells)) > len(cells):
                signs.append(-2 if _is_number(heading) else 2)
            elif heading in cells:
                signs.append(-1)
            elif len(heading.split()) < 3 and 2 * len(heading) < median(map(len, cells)):
                signs.append(1)
    return sum(signs) > 0


def _is_number(cell: str) -> bool:
    """Or a date, or an id."""
    return 3 * sum(map(str.isdigit, cell[:60])) > len(cell[:60])
