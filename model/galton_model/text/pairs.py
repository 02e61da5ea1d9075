"""Files of two columns: pairs for a translator, and labelled lines."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from galton_model.errors import Mistake
from galton_model.text.reading import Reading, plain_files, read_as_written
lazy from galton_model.text.delimited import NO_DELIMITER, find_delimiter, is_tabbed, split_rows, without_hint
lazy from galton_model.text.notice import counted

LONGEST_PAIR = 800  # characters
LONGEST_LABELLED = 2**17
MOST_LABELS = 100
# The usual headings of the first column, of the second, and those that may stand over either.
_FIRST = r"source|src|input|text|line|sentence|question|original|review|message|comment|tweet|content"
_SECOND = r"target|tgt|output|label|class|author|answer|translation|category|sentiment|tag"
_EITHER = r"english|spanish|french|german|date|iso|column ?\d"


def read_pairs(paths: Sequence[Path]) -> Reading:
    """Read a translator's pairs, as lines of a source, a tab and a target."""
    found = plain_files(paths)
    pairs = [pair for file in found.read for pair in columns(read_as_written(file), str(file))]
    return replace(found, text=as_lines(pairs))


def read_labelled(file: Path) -> tuple[list[str], list[str]]:
    """A file's lines, and their labels. It has them if it is a .csv, or if its lines are split in two."""
    text = read_as_written(file)
    lines = _filled_lines(text)
    split_otherwise = file.suffix.lower() == ".tsv" and any(all(mark in line for line in lines) for mark in ",;")
    if not (file.suffix.lower() == ".csv" or is_tabbed(text) or split_otherwise):
        return lines, []
    rows = columns(text, str(file), longest=LONGEST_LABELLED)
    if len({label for _, label in rows}) > MOST_LABELS:
        raise Mistake(f"{file} has more than {MOST_LABELS} different labels. The label belongs in the second column.")
    return [line for line, _ in rows], [label for _, label in rows]


def as_lines(pairs: list[tuple[str, str]]) -> str:
    return "".join(f"{source}\t{target}\n" for source, target in pairs)


def columns(text: str, name: str = "the text", longest: int = LONGEST_PAIR) -> list[tuple[str, str]]:
    """The pair in each row that isn't blank. Headings, if there are any, say which two columns to take."""
    text = without_hint(text)
    rows = split_rows(text, _delimiter(text), name)
    top = next((at for at, row in enumerate(rows) if len(_filled(row.cells)) > 1), 0)  # below any title
    headings = rows[top].cells if rows else []
    places = _headed_places(headings)
    if places:
        rows = rows[top + 1 :]
    pairs = []
    for row in rows:
        where = f"Line {row.line} of {name}"
        cells = _filled(row.cells)
        if places and not any(row.cells[len(headings) :]):
            cells = [row.cells[at] for at in places if at < len(row.cells) and row.cells[at]]
        elif places and len(cells) == 2:
            raise Mistake(f"{where} has a cell with no heading above it.")
        if len(cells) != 2:
            found = counted(len(cells), "column")
            raise Mistake(f"{where} has {found}. Each row needs two, split by a tab, comma or semicolon.")
        source, target = (" ".join(cell.split()) for cell in cells)
        if len(source) + len(target) > longest:
            raise Mistake(f"{where} is longer than the limit of {longest} characters.")
        pairs.append((source, target))
    return pairs


def _delimiter(text: str) -> str:
    """The delimiter that splits most rows, or else the commoner one, so that a message can name the first bad row."""
    delimiter = find_delimiter(text, ";,")
    return max(";,", key=text.count) if delimiter == NO_DELIMITER else delimiter


def _headed_places(row: list[str]) -> tuple[int, int] | None:
    """The columns of the source and the target, if the row is one of headings."""

    def matching(headings: str) -> list[int]:
        return [at for at, cell in enumerate(row) if re.fullmatch(f"(?i)({headings})s?", cell)]

    firsts = matching(_FIRST)
    seconds = matching(_SECOND)
    if len(firsts) == len(seconds) == 1:
        return firsts[0], seconds[0]
    places = firsts + matching(_EITHER) + seconds
    return (places[0], places[1]) if len(places) == len(_filled(row)) == 2 else None


def _filled(cells: list[str]) -> list[str]:
    return [cell for cell in cells if cell]


def _filled_lines(text: str) -> list[str]:
    return [line for line in map(str.strip, text.split("\n")) if line]
