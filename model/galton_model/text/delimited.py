"""The one parser of CSV and TSV, as people, spreadsheets and sites save them."""

import csv
import io
import re
from _csv import Reader
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from galton_model.errors import Unreadable
from galton_model.text.source import MOST_BYTES

NO_DELIMITER = "\0"  # which clean text never has, so that each row is one cell
SAMPLE_ROWS = 200  # which show the delimiter
SAMPLE_CHARACTERS = 2**20
FEWEST_SPLIT = 0.7  # a delimiter splits more than this share of the rows


@dataclass(frozen=True, slots=True)
class Row:
    line: int  # of the file, on which it starts
    cells: list[str]


def without_hint(text: str) -> str:
    """Blank the `sep=;` line that Excel reads, and keep the other lines' numbers."""
    return re.sub(r'\A"?sep=."?\n', "\n", text)


def is_tabbed(text: str) -> bool:
    """Whether most lines have a tab between two things."""
    lines = [line.strip() for line in text[:SAMPLE_CHARACTERS].split("\n") if line.strip()]
    return 2 * sum("\t" in line for line in lines) > len(lines)


def find_delimiter(text: str, candidates: str = "\t;,|") -> str:
    """The candidate that splits most rows alike. Of equals it is the first, since prose has more commas than tabs."""
    if is_tabbed(text):
        return "\t"
    agreements = {candidate: _agreement(text[:SAMPLE_CHARACTERS], candidate) for candidate in candidates}
    best = max(agreements, key=agreements.__getitem__)
    return best if agreements[best] else NO_DELIMITER


def split_rows(text: str, delimiter: str, name: str) -> list[Row]:
    """The rows that aren't blank, with their cells stripped. `name` is for the message about a stray quotation mark."""
    rows = []
    line = 1
    reader = _reader(text, delimiter, strict=True)
    usual_limit = csv.field_size_limit(MOST_BYTES)
    try:
        for cells in reader:
            rows.append(Row(line, [cell.strip() for cell in cells]))
            line = reader.line_num + 1
    except csv.Error as error:
        if delimiter not in ("\t", NO_DELIMITER):
            raise Unreadable(f"Line {line} of {name} has a stray quotation mark. Mend it there.", "damaged") from error
        # Where prose can't hold the delimiter, many programs quote nothing.
        rows = list(_unquoted_rows(text, delimiter))
    finally:
        csv.field_size_limit(usual_limit)
    return [row for row in rows if any(row.cells)]


def _reader(text: str, delimiter: str, *, strict: bool) -> Reader:
    return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict)


def _unquoted_rows(text: str, delimiter: str) -> Iterator[Row]:
    for number, line in enumerate(text.split("\n"), 1):
        yield Row(number, [cell.strip() for cell in line.split(delimiter)])


def _agreement(text: str, delimiter: str) -> float:
    """The share of rows that have the usual number of cells, or 0 if the delimiter leaves many rows in one piece."""
    widths = []
    with suppress(csv.Error):
        for cells in islice(_reader(text, delimiter, strict=False), SAMPLE_ROWS):
            if any(cells):
                widths.append(len(cells))
    split = [width for width in widths if width > 1]
    if len(split) <= FEWEST_SPLIT * len(widths):
        return 0.0
    return max(Counter(split).values()) / len(widths)
