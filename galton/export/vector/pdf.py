"""Marks as a vector PDF of one page. PNGs and previews are this page, rasterised."""

import zlib
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from galton.export.vector.canvas import Label, Mark, VectorCanvas, packed
from galton.export.vector.sizes import INCH

POINTS = 72 / INCH  # in a millimetre
# Coordinates are written as six digits, in hundredths of a unit, from an origin beyond the top left of any bleed.
_STEPS = 100
_ORIGIN = 2000
_HIGH = np.frombuffer(b"".join(b" %03d" % number for number in range(1000)), np.uint32)
_LOW = np.frombuffer(b"".join(b"%03d " % number for number in range(1000)), np.uint32)
_OPERATORS = {"M": b"    m   ", "L": b"    l   ", "C": b" " * 20 + b"c   "}  # four bytes after each coordinate
_FONT_CODES = 100  # the most that one list of a character map may have
_FIRST_STREAM = 5  # the number of its object. The catalogue, the pages, the page and the information come first
_BLANK_GLYPH = b"1 0 0 0 1 1 d1"
_TEXT_HEIGHT = 0.7  # ems that are highlighted when type is selected


def as_pdf(canvas: VectorCanvas, marks: list[Mark], metadata: str) -> bytes:
    """Write a PDF for a printer, with the type also as text that can be searched and copied."""
    characters = "".join(sorted({character for label in canvas.labels for character in label.text}))
    text = "\n".join(_hidden_text(label, characters) for label in canvas.labels)
    content = _drawing(canvas, marks) + text.encode()
    streams = [_stream(zlib.compress(content), "/Filter/FlateDecode"), _stream(_BLANK_GLYPH)]
    fonts = ""
    for number, first in enumerate(range(0, len(characters), _FONT_CODES)):
        fonts += f"/F{number}{_blank_font(character_map=_FIRST_STREAM + len(streams))}"
        streams.append(_stream(_character_map(characters[first : first + _FONT_CODES])))
    return _document(canvas, marks, streams, fonts, metadata)


def bare_pdf(canvas: VectorCanvas, marks: list[Mark], pixel: float) -> bytes:
    """Write a PDF for the rasteriser. Round ends are slow, so a stroke that is thinner than a `pixel` has none."""
    return _document(canvas, marks, [_stream(_drawing(canvas, marks, pixel))], fonts="", metadata="")


def _drawing(canvas: VectorCanvas, marks: list[Mark], pixel: float = 0) -> bytes:
    """The page's content stream: its transform, its background and its marks."""
    scale = canvas.unit * POINTS
    left = (canvas.bleed - _ORIGIN) * scale
    top = (canvas.height + canvas.bleed + _ORIGIN) * scale
    parts = [f"{scale / _STEPS:.9f} 0 0 {-scale / _STEPS:.9f} {left:.4f} {top:.4f} cm 1 j\n".encode()]
    if not canvas.setup.transparent:
        parts.append(f"{_rgb(packed(canvas.theme.background))} rg 0 0 999999 999999 re f\n".encode())
    for mark in marks:
        if mark.width:
            round_ends = mark.width >= pixel
            paint = f"RG {mark.width * _STEPS:.1f} w {round_ends:d} J"
            ending = b"\n" if mark.builds_up else b"S\n"  # `_path` strokes each figure of a mark that builds up
        else:
            paint = "rg"
            ending = b"f\n"
        parts += [f"/A{_alpha(mark)} gs {_rgb(mark.colour)} {paint}".encode(), _path(mark), ending]
    return b"".join(parts)


def _path(mark: Mark) -> bytes:
    """Write a mark's coordinates and operators.

    It looks them up in tables: formatting half a million numbers one by one would take longer than drawing them.
    """
    coordinates = mark.figures.coordinates()
    steps = (coordinates * _STEPS + (_ORIGIN * _STEPS + 0.5)).astype(np.int32)
    high, low = np.divmod(steps, 1000)
    cells = np.empty((*coordinates.shape, 3), np.uint32)
    cells[..., 0] = _HIGH.take(high, mode="clip")
    cells[..., 1] = _LOW.take(low)
    cells[..., 2] = _operators(mark.figures.verbs, mark.builds_up)
    return cells.tobytes()


@lru_cache(maxsize=4096)
def _operators(verbs: str, stroked: bool) -> NDArray[np.uint32]:
    operators = b"".join(_OPERATORS[verb] for verb in verbs)
    if stroked:
        operators = operators[:-2] + b"S "
    return np.frombuffer(operators, np.uint32)


def _alpha(mark: Mark) -> int:
    return round(mark.opacity * 255)


@lru_cache(maxsize=256)
def _rgb(colour: int) -> str:
    return " ".join(f"{channel / 255:.4f}" for channel in colour.to_bytes(3))


def _hidden_text(label: Label, characters: str) -> str:
    """Write a label as blank glyphs, spread evenly over its outlines."""
    step = (label.end - label.start) / len(label.text) * _STEPS
    origin = (label.start + _ORIGIN * (1 + 1j)) * _STEPS
    up = -1j * step / max(abs(step), 1e-9) * _TEXT_HEIGHT * label.size * _STEPS
    matrix = " ".join(f"{point.real:.1f} {point.imag:.1f}" for point in (step, up, origin))
    codes = (divmod(characters.index(character), _FONT_CODES) for character in label.text)
    glyphs = " ".join(f"/F{font} 1 Tf <{code:02x}> Tj" for font, code in codes)
    return f"BT {matrix} Tm {glyphs} ET"


def _blank_font(character_map: int) -> str:
    return (
        "<</Type/Font/Subtype/Type3/FontBBox[0 0 1 1]/FontMatrix[1 0 0 1 0 0]"
        f"/CharProcs<</blank {_FIRST_STREAM + 1} 0 R>>"
        f"/Encoding<</Differences[0{'/blank' * _FONT_CODES}]>>/FirstChar 0/LastChar {_FONT_CODES - 1}"
        f"/Widths[{'1 ' * _FONT_CODES}]/ToUnicode {character_map} 0 R>>"
    )


def _character_map(characters: str) -> bytes:
    pairs = (f"<{code:02x}> <{c.encode('utf-16-be', 'replace').hex()}>" for code, c in enumerate(characters))
    return (
        "/CIDInit /ProcSet findresource begin 12 dict begin begincmap /CMapName /Galton def /CMapType 2 def\n"
        f"1 begincodespacerange <00> <ff> endcodespacerange\n"
        f"{len(characters)} beginbfchar {' '.join(pairs)} endbfchar\n"
        "endcmap CMapName currentdict /CMap defineresource pop end end"
    ).encode()


def _stream(data: bytes, entries: str = "") -> bytes:
    return b"<</Length %d%s>>\nstream\n%s\nendstream" % (len(data), entries.encode(), data)


def _document(canvas: VectorCanvas, marks: list[Mark], streams: list[bytes], fonts: str, metadata: str) -> bytes:
    """Put the whole file together. The first of the `streams` is the page's content."""
    bleed = canvas.setup.bleed * POINTS
    width = canvas.size.width * POINTS
    height = canvas.size.height * POINTS
    whole = f"[0 0 {width + 2 * bleed:.3f} {height + 2 * bleed:.3f}]"
    trimmed = f"[{bleed:.3f} {bleed:.3f} {width + bleed:.3f} {height + bleed:.3f}]"
    alphas = "".join(f"/A{a}<</CA {a / 255:.4f}/ca {a / 255:.4f}>>" for a in sorted(set(map(_alpha, marks))))
    head = (
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox{whole}/BleedBox{whole}/TrimBox{trimmed}/Contents {_FIRST_STREAM} 0 R"
        f"/Resources<</ExtGState<<{alphas}>>/Font<<{fonts}>>>>>>",
        f"<</Producer(Galton)/galton<{metadata.encode('ascii').hex()}>>>",
    )
    return b"".join(_file([*map(str.encode, head), *streams]))


def _file(objects: list[bytes]) -> Iterator[bytes]:
    """Yield the header, the numbered objects, and the table of where each begins."""
    header = b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n"
    yield header
    offsets = [len(header)]
    for number, body in enumerate(objects, 1):
        part = b"%d 0 obj\n%s\nendobj\n" % (number, body)
        yield part
        offsets.append(offsets[-1] + len(part))
    yield b"xref\n0 %d\n0000000000 65535 f \n" % len(offsets)
    yield from (b"%010d 00000 n \n" % offset for offset in offsets[:-1])
    yield b"trailer\n<</Size %d/Root 1 0 R/Info 4 0 R>>\nstartxref\n%d\n%%%%EOF\n" % (len(offsets), offsets[-1])
