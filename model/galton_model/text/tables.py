"""Files of two columns, as people and spreadsheets save them."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal

from galton_model.errors import Mistake
from galton_model.text.reading import Reading, plain_files, read_as_written

LONGEST_PAIR = 800  # characters
MOST_LABELS = 100
# The usual headings of the first column, of the second, and those that may stand over either.
_FIRST = r"source|src|input|text|line|sentence|question|original|review|message|comment|tweet|content"
_SECOND = r"target|tgt|output|label|class|author|answer|translation|category|sentiment|tag"
_EITHER = r"english|spanish|french|german|date|iso|column ?\d"


def read_pairs(paths: Sequence[Path]) -> Reading:
    found = plain_files(paths)
    return replace(
        found, text=as_lines([row for file in found.read for row in columns(read_as_written(file), str(file))])
    )


def read_labelled(file: Path) -> tuple[list[str], list[str]]:
    """A file's lines, and their labels. It has them if it is a .csv, or if its lines are split in two."""
    text = read_as_written(file)
    lines = _filled_lines(text)
    split_otherwise = file.suffix.lower() == ".tsv" and any(all(mark in line for line in lines) for mark in ",;")
    if not (file.suffix.lower() == ".csv" or _tabbed(lines) or split_otherwise):
        return lines, []
    rows = columns(text, str(file), longest=csv.field_size_limit())
    if len({label for _, label in rows}) > MOST_LABELS:
        raise Mistake(f"{file} has more than {MOST_LABELS} different labels. The label belongs in the second column.")
    return [line for line, _ in rows], [label for _, label in rows]


def as_lines(pairs: list[tuple[str, str]]) -> str:
    return "".join(f"{source}\t{target}\n" for source, target in pairs)


def columns(text: str, name: str = "the text", longest: int = LONGEST_PAIR) -> list[tuple[str, str]]:
    """The rows that aren't blank. If there are headings, they say which two columns to take, and in which order.

    The dialect is whichever best gives two columns.
    """
    text = re.sub(r"\Asep=.\n", "\n", text)
    dialects = [("\t", True), ("\t", False)] if _tabbed(_filled_lines(text)) else [(";", True), (",", True)]
    best = max(dialects, key=lambda dialect: sum(_fit(cells) for _, cells in _rows(text, *dialect)))
    rows, pairs = list(_rows(text, *best)), []
    top = next((at for at, (_, cells) in enumerate(rows) if _fit(cells)), 0)  # below any title
    places = _headed_places(rows[top][1]) if rows else None
    for line, row in rows[top + 1 :] if places else rows:
        cells = [cell for cell in row if cell]
        if places and not any(row[len(rows[top][1]) :]):
            cells = [cell for at in places for cell in row[at : at + 1] if cell]
        elif places and len(cells) == 2:
            raise Mistake(f"Line {line} of {name} has a cell with no heading above it.")
        if len(cells) != 2:
            found = f"{len(cells)} column{'s' * (len(cells) != 1)}" if row else "a stray quotation mark, or no end"
            raise Mistake(f"Line {line} of {name} has {found}. Each row needs two, split by a tab, comma or semicolon.")
        if len(cells[0]) + len(cells[1]) > longest:
            raise Mistake(f"Line {line} of {name} is longer than the limit of {longest} characters.")
        pairs.append((cells[0], cells[1]))
    return pairs


def _headed_places(row: list[str]) -> tuple[int, int] | None:
    """If the row is one of headings, where the source and the target stand."""
    firsts, seconds, eithers = (
        [at for at, cell in enumerate(row) if re.fullmatch(f"(?i)({kind})s?", cell)]
        for kind in (_FIRST, _SECOND, _EITHER)
    )
    if len(firsts) == len(seconds) == 1:
        return firsts[0], seconds[0]
    places = [*firsts, *eithers, *seconds]
    return (places[0], places[1]) if len(places) == sum(map(bool, row)) == 2 else None


def _filled_lines(text: str) -> list[str]:
    return [line for line in map(str.strip, text.split("\n")) if line]


def _tabbed(lines: list[str]) -> bool:
    """Whether most of them have a tab between two things."""
    return 2 * sum("\t" in line for line in lines) > len(lines)


def _fit(cells: list[str]) -> int:
    """Too many columns are a better sign of the right delimiter than one."""
    filled = sum(map(bool, cells))
    return 2 if filled == 2 else int(filled > 2)


def _rows(text: str, delimiter: str, quoted: bool) -> Iterator[tuple[int, list[str]]]:
    """Each row's line number and cells. A row that can't be read has no cells, and is the last."""
    quoting: Literal[0, 3] = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, quoting=quoting, skipinitialspace=True, strict=True)
    line = 1
    with suppress(csv.Error):
        for row in reader:
            if any(cells := [" ".join(cell.split()) for cell in row]):
                yield line, cells
            line = reader.line_num + 1
        return
    yield line, []
