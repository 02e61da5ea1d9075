"""PDF. It stores glyphs at places on pages, so words, lines and paragraphs are worked out from those places.

characters.py   PDFium's characters, and where each one is
visibility.py   the words that can't be seen
spelling.py     accents that are drawn apart, and right-to-left text
lines.py        characters to lines, and drop capitals
furniture.py    running heads and page numbers
layout.py       lines to paragraphs
seams.py        words that a hyphen or a drop capital divides
"""

from collections.abc import Iterator

lazy import pypdfium2

from galton_model.errors import Unreadable
from galton_model.text.readers.content import REAL_SHARE, Prose
from galton_model.text.readers.gutenberg import without_licence
from galton_model.text.readers.pdf.characters import Characters
from galton_model.text.readers.pdf.furniture import remove_furniture
from galton_model.text.readers.pdf.layout import find_paragraphs
from galton_model.text.readers.pdf.lines import Line, Page, find_lines
from galton_model.text.readers.pdf.seams import close_seams
from galton_model.text.readers.pdf.visibility import erase_hidden_words, survey
from galton_model.text.source import Source, damaged, locked, require_size


def recognises(source: Source) -> bool:
    return source.magic.lstrip().startswith(b"%PDF-") or (source.suffix == ".pdf" and source.head is None)


def read(source: Source) -> Prose:
    pages = list(_read_pages(source))
    bodies = remove_furniture(pages)
    if not any(bodies):
        if any(page.hidden_words for page in pages):
            raise Unreadable(f"{source.path} has no text that can be seen on its pages.", "no visible text")
        raise Unreadable(
            f"{source.path} has no text, so it is probably a scan. Run text recognition (OCR) on it first.", "a scan"
        )
    text = close_seams("\n\n".join(find_paragraphs(bodies)))
    return Prose(without_licence(text), tuple(_describe_omissions(pages, bodies)))


def _read_pages(source: Source) -> Iterator[Page]:
    """Read each page's visible lines. Forms and scripts stay off, as they are by default."""
    size = 0
    try:
        with source.open() as stream, pypdfium2.PdfDocument(source.data() if source.archive else stream) as document:
            for page in document:
                characters = Characters(page)
                size += len(characters.text)
                require_size(size)
                contents = survey(page)
                hidden_words = erase_hidden_words(page, characters, contents)
                _, bottom, _, top = page.get_bbox()
                yield Page(find_lines(characters), bottom, top, contents.has_graphics, hidden_words)
                page.close()
    except pypdfium2.PdfiumError as error:
        refused = error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
        raise (locked if refused else damaged)(source.path) from error


def _describe_omissions(pages: list[Page], bodies: list[list[Line]]) -> Iterator[str]:
    """Yield phrases that complete "Left out ..."."""
    scans = sum(page.has_graphics and not body for page, body in zip(pages, bodies, strict=True))
    if scans == 1:
        yield f"1 of {len(pages):,} pages, which has no text and may be a scan"
    elif scans:
        yield f"{scans:,} of {len(pages):,} pages, which have no text and may be scans"
    if hidden := sum(page.hidden_words for page in pages):
        yield f"{hidden:,} {'word' if hidden == 1 else 'words'} that can't be seen on the page"
    visible = sum(_count_words(page.lines) for page in pages)
    furniture = visible - sum(map(_count_words, bodies))
    if furniture > REAL_SHARE * visible:
        yield f"headers and footers, which have {furniture / visible:.0%} of the words"


def _count_words(lines: list[Line]) -> int:
    return sum(len(line.text.split()) for line in lines)
