"""Project Gutenberg's plain-text books."""

import re
from itertools import pairwise

from galton_model.text.readers.content import Prose
from galton_model.text.readers.paragraphs import first_word, is_verse, unwrapped, width
from galton_model.text.source import Source

_START = re.compile(
    r"(?im)^ *(?:\*{3} ?START OF (?:THE|THIS) PROJECT GUTENBERG[^*]{0,300}\*{3}|\*END\*? ?THE SMALL PRINT!.*)"
)
_END = re.compile(r"(?im)^ *(?:\*{3} ?)?END OF (?:THE |THIS )?PROJECT GUTENBERG")
_CREDITS = re.compile(r"\A\s*(?:Produced|E-?text prepared|Transcribed) (?:by|from) .*(?:\n.+)*")
_ILLUSTRATION = re.compile(r"\[Illustration[^][]*\]")
_ITALICS = re.compile(r"(?<!\w)_([^_\s][^_]{0,500})_(?!\w)")
NARROWEST = 60  # columns that prose is wrapped at


def recognises(source: Source) -> bool:
    return source.suffix in ("", ".txt", ".utf-8", ".utf8") and bool(_START.search(source.head or ""))


def read(source: Source) -> Prose:
    book = _ITALICS.sub(r"\1", _ILLUSTRATION.sub("", without_licence(source.clean())))
    blocks = [block.strip("\n").split("\n") for block in re.split(r"\n *\n", book) if block.strip()]
    widths = sorted(width(line) for block in blocks for line in block[:-1]) or [0]
    margin = max(NARROWEST, widths[len(widths) * 9 // 10])
    paragraphs = (unwrapped(block) if _is_wrapped(block, margin) else "\n".join(block) for block in blocks)
    return Prose("\n\n".join(paragraphs))


def without_licence(text: str) -> str:
    """The book itself, if the text is one of Project Gutenberg's, in any format."""
    start = _START.search(text)
    if not start:
        return text
    end = _END.search(text, start.end())
    return _CREDITS.sub("", text[start.end() : end.start() if end else None])


def _is_wrapped(lines: list[str], margin: int) -> bool:
    """Whether some lines are prose, in which a line ends only when the next word would come near the margin."""
    full = sum(width(line) + width(first_word(after)) >= 0.8 * margin for line, after in pairwise(lines))
    stopped = len(lines) > 3 or all(line[-1:] in ",;:.!?" for line in lines[:-1])
    indented = all(line.startswith(" ") for line in lines)
    if len(lines) == 1 or (is_verse(lines) and (stopped or indented)):
        return False
    return full >= 0.75 * (len(lines) - 1)
