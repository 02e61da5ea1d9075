"""Files of two columns, as people and spreadsheets save them."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal

from galton_model.mistakes import Mistake
from galton_model.text import files_in, read_as_written

LONGEST_PAIR = 800  # characters
_HEADING = re.compile(
    r"(?i)(source|target|src|tgt|input|output|text|line|sentence|label|class|author|question|answer|original|translation"
    r"|english|spanish|french|german|date|iso|column ?\d)s?"
)


def read_pairs(paths: list[Path]) -> str:
    return as_lines(
        [row for path in paths for file in files_in(path) for row in columns(read_as_written(file), str(file))]
    )


def as_lines(pairs: list[tuple[str, str]]) -> str:
    return "".join(f"{source}\t{target}\n" for source, target in pairs)


def columns(text: str, name: str = "the text", longest: float = LONGEST_PAIR) -> list[tuple[str, str]]:
    """The rows, without blank ones or a heading. The dialect is whichever best gives two columns."""
    text = re.sub(r"\Asep=.\n", "\n", text)
    tabbed = 2 * len(re.findall(r"(?m)^[^\t\n]*\t", text)) > len(re.findall(r"(?m)^[^\S\n]*\S", text))
    dialects = [("\t", True), ("\t", False)] if tabbed else [(";", True), (",", True)]
    best = max(
        dialects, key=lambda dialect: sum((len(cells) > 1) + (len(cells) == 2) for _, cells in _rows(text, *dialect))
    )
    pairs = []
    for line, cells in _rows(text, *best):
        if len(cells) != 2:
            found = f"has {len(cells)} column{'s' * (len(cells) != 1)}" if cells else "has a stray quotation mark"
            raise Mistake(f"Line {line} of {name} {found}. Each row needs two, split by a tab, comma or semicolon.")
        if len(cells[0]) + len(cells[1]) > longest:
            raise Mistake(f"Line {line} of {name} is longer than the limit of {longest} characters.")
        pairs.append((cells[0], cells[1]))
    return pairs[1:] if pairs and all(map(_HEADING.fullmatch, pairs[0])) else pairs


def _rows(text: str, delimiter: str, quoted: bool) -> Iterator[tuple[int, list[str]]]:
    """Each row's line number and filled cells. A row that can't be read has no cells, and is the last."""
    quoting: Literal[0, 3] = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, quoting=quoting, skipinitialspace=True, strict=True)
    line = 1
    with suppress(csv.Error):
        for row in reader:
            if cells := [" ".join(cell.split()) for cell in row if cell.strip()]:
                yield line, cells
            line = reader.line_num + 1
        return
    yield line, []
