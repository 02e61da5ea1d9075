"""A CSV or TSV file as a table: its titles, its headings, and prose that nobody has quoted."""

import re
from collections import Counter
from statistics import median, mode

from galton_model.text.delimited import NO_DELIMITER, Row, find_delimiter, split_rows, without_hint
from galton_model.text.readers.content import one_line
from galton_model.text.readers.table import SAMPLE_ROWS, Table
from galton_model.text.source import Source

type Cells = list[str]

MOST_TITLES = 10  # rows above the headings
_HEADING = re.compile(
    r"(?i)(?:\w+[ _])?(?:id|date|time|name|title|text|body|content|message|comment|review|tweet|post|note|entry|line"
    r"|sentence|quote|description|label|author|source|target|question|answer|word)s?"
)


def recognises(source: Source) -> bool:
    return source.suffix in (".csv", ".tsv") and source.head is not None


def read(source: Source) -> Table:
    text = without_hint(source.as_written())
    delimiter = find_delimiter(text)
    if _only_punctuates(text, delimiter):
        delimiter = NO_DELIMITER
    rows = split_rows(text, delimiter, str(source.path))
    if not rows:
        return Table(source.path, {})
    body = _below_titles(_mend_prose(rows, text, delimiter))
    headings = body.pop(0) if _has_headings(body) else []
    width = len(headings) or mode(len(cells) for cells in body[:SAMPLE_ROWS])
    columns: dict[str, Cells] = {}
    for at in range(width):
        name = one_line(headings[at]) if at < len(headings) else ""
        if not name or name in columns:
            name = f"{name} {at + 1}".strip()
        end = at + 1 if at < width - 1 else None  # the last column takes any cells that are over
        columns[name] = [_rejoin(cells[at:end], delimiter) for cells in body]
    return Table(source.path, columns)


def _rejoin(cells: Cells, delimiter: str) -> str:
    """Put together the prose that unquoted delimiters have split, with no space inside a number such as 1,000."""
    text = ""
    for cell in filter(None, cells):
        if text:
            text += delimiter if text[-1].isdigit() and cell[0].isdigit() else f"{delimiter} "
        text += cell
    return text


def _only_punctuates(text: str, delimiter: str) -> bool:
    """Whether the file is one column of prose, whose commas or semicolons are the writer's.

    A writer puts a space or a line end after them. So do a few tables, but those have headings, numbers or quotes.
    """
    if delimiter not in ",;":
        return False
    lines = [line for line in text[: 2**16].split("\n") if delimiter in line]
    sign = re.compile(rf'{delimiter}[^\s\d"”’]|{delimiter} *"|"{delimiter}|^[\d\W]*\d[\d\W]*{delimiter}')
    if 2 * sum(bool(sign.search(line[:2000])) for line in lines) >= len(lines):
        return False
    rows = [[cell.strip() for cell in line.split(delimiter)] for line in lines]
    has_numbers = 2 * sum(cells[-1].isdigit() for cells in rows) > len(rows)
    has_headings = any(map(_HEADING.fullmatch, rows[0])) and all(len(cell.split()) < 3 for cell in rows[0])
    is_padded = 2 * sum(not any(cells[1:]) for cells in rows) > len(rows) and len(rows[0]) > 2
    return not (has_numbers or has_headings or is_padded)


def _mend_prose(rows: list[Row], text: str, delimiter: str) -> list[Cells]:
    """Split again each row that has too many cells, passing over the delimiters that have a space after them."""
    if delimiter not in ",;":
        return [row.cells for row in rows]
    lines = text.split("\n")
    tight = re.compile(f"{delimiter}(?! )")

    def mended(row: Row) -> Cells:
        line = lines[row.line - 1]
        is_quoted = line.startswith('"') or f'{delimiter}"' in line
        return row.cells if is_quoted else [cell.strip() for cell in tight.split(line)]

    width = mode([len(mended(row)) for row in rows[:SAMPLE_ROWS]])
    if width == 1:
        return [row.cells for row in rows]
    return [mended(row) if len(row.cells) > width == len(mended(row)) else row.cells for row in rows]


def _below_titles(rows: list[Cells]) -> list[Cells]:
    """Drop a title, and a row that names groups of columns. Each fills fewer cells than the headings under it."""
    filled = [sum(map(bool, cells)) for cells in rows[:SAMPLE_ROWS]]
    usual = Counter(filled).most_common(1)[0][0]
    first = next((at for at, count in enumerate(filled[:MOST_TITLES]) if count >= min(usual, 2)), 0)
    next_is_fuller = first + 1 < len(filled) and filled[first + 1] > filled[first]
    if next_is_fuller and not any(map(_HEADING.fullmatch, rows[first])) and _has_headings(rows[first + 1 :]):
        first += 1
    return rows[first:]


def _has_headings(rows: list[Cells]) -> bool:
    """Whether the first row is unlike the rest: usual headings, or words above numbers, or a few above many."""
    first = rows[0]
    if _is_number(first[0]):
        return False
    votes = 0
    for at, heading in enumerate(first):
        column = [cells[at] for cells in rows[1:SAMPLE_ROWS] if at < len(cells) and cells[at]]
        if _HEADING.fullmatch(heading) and heading not in column:
            return True
        if heading and column:
            votes += _vote(heading, column)
    return votes > 0


def _vote(top: str, column: Cells) -> int:
    """How strongly one column suggests that its top cell is a heading (above 0), or that it isn't (below)."""
    if 2 * sum(map(_is_number, column)) > len(column):
        return -2 if _is_number(top) else 2
    if top in column:
        return -1
    is_brief = len(top.split()) < 3 and 2 * len(top) < median(map(len, column))
    return 1 if is_brief else 0


def _is_number(cell: str) -> bool:
    """Whether a cell is a number, a date or an id."""
    start = cell[:60]
    return 3 * sum(map(str.isdigit, start)) > len(start)
