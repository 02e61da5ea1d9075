"""Marks as a vector PDF of one page. PNGs and previews are this page, rasterised."""

import zlib
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from galton.export.vector.canvas import Label, Mark, VectorCanvas, packed

POINTS = 72 / 25.4  # in a millimetre
# Coordinates are written as six digits, in hundredths of a unit, from an origin beyond the top left of any bleed.
_STEPS, _ORIGIN = 100, 2000
_HIGH = np.frombuffer(b"".join(b" %03d" % number for number in range(1000)), np.uint32)
_LOW = np.frombuffer(b"".join(b"%03d " % number for number in range(1000)), np.uint32)
_OPERATORS = {"M": b"    m   ", "L": b"    l   ", "C": b" " * 20 + b"c   "}  # four bytes after each coordinate
_FONT_CODES = 100  # the most that one list of a character map may have


def as_pdf(canvas: VectorCanvas, marks: list[Mark], metadata: str) -> bytes:
    """For a printer, with the type also as text that can be searched and copied."""
    characters = "".join(sorted({character for label in canvas.labels for character in label.text}))
    content = _drawing(canvas, marks) + "\n".join(_hidden_text(label, characters) for label in canvas.labels).encode()
    objects = [_stream(zlib.compress(content), "/Filter/FlateDecode"), _stream(b"1 0 0 0 1 1 d1")]
    fonts = ""
    for number, first in enumerate(range(0, len(characters), _FONT_CODES)):
        objects.append(_stream(_character_map(characters[first : first + _FONT_CODES])))
        fonts += f"/F{number}{_blank_font(4 + len(objects))}"
    return _document(canvas, marks, objects, fonts, metadata)


def bare_pdf(canvas: VectorCanvas, marks: list[Mark], pixel: float) -> bytes:
    """For the rasteriser. Round ends are slow, so a stroke that is thinner than a `pixel` has none."""
    return _document(canvas, marks, [_stream(_drawing(canvas, marks, pixel))], "", "")


def _drawing(canvas: VectorCanvas, marks: list[Mark], pixel: float = 0) -> bytes:
    scale = canvas.unit * POINTS
    left, top = (canvas.bleed - _ORIGIN) * scale, (canvas.height + canvas.bleed + _ORIGIN) * scale
    parts = [f"{scale / _STEPS:.9f} 0 0 {-scale / _STEPS:.9f} {left:.4f} {top:.4f} cm 1 j\n".encode()]
    if not canvas.design.transparent:
        parts.append(f"{_rgb(packed(canvas.theme.background))} rg 0 0 999999 999999 re f\n".encode())
    for mark in marks:
        paint = f"RG {mark.width * _STEPS:.1f} w {mark.width >= pixel:d} J" if mark.width else "rg"
        parts.append(f"/A{_alpha(mark)} gs {_rgb(mark.colour)} {paint}".encode())
        parts += _path(mark), b"\n" if mark.builds_up else b"S\n" if mark.width else b"f\n"
    return b"".join(parts)


def _path(mark: Mark) -> bytes:
    """By table look-up: formatting half a million numbers one by one would take longer than drawing them."""
    coordinates = np.ascontiguousarray(mark.figures.points).view(np.float64)
    high, low = np.divmod((coordinates * _STEPS + (_ORIGIN * _STEPS + 0.5)).astype(np.int32), 1000)
    cells = np.empty((*coordinates.shape, 3), np.uint32)
    cells[..., 0], cells[..., 1] = _HIGH.take(high, mode="clip"), _LOW.take(low)
    cells[..., 2] = _operators(mark.figures.verbs, mark.builds_up)
    return cells.tobytes()


@lru_cache(maxsize=4096)
def _operators(verbs: str, stroked: bool) -> NDArray[np.uint32]:
    operators = b"".join(map(_OPERATORS.__getitem__, verbs))
    return np.frombuffer(operators[:-2] + b"S " if stroked else operators, np.uint32)


def _alpha(mark: Mark) -> int:
    return round(mark.opacity * 255)


@lru_cache(maxsize=256)
def _rgb(colour: int) -> str:
    return " ".join(f"{channel / 255:.4f}" for channel in colour.to_bytes(3))


def _hidden_text(label: Label, characters: str) -> str:
    """Blank glyphs, spread evenly over the outlines."""
    step, origin = (label.end - label.start) / len(label.text) * _STEPS, (label.start + _ORIGIN * (1 + 1j)) * _STEPS
    up = -1j * step / max(abs(step), 1e-9) * 0.7 * label.size * _STEPS
    matrix = " ".join(f"{point.real:.1f} {point.imag:.1f}" for point in (step, up, origin))
    codes = (divmod(characters.index(character), _FONT_CODES) for character in label.text)
    return f"BT {matrix} Tm {' '.join(f'/F{font} 1 Tf <{code:02x}> Tj' for font, code in codes)} ET"


def _blank_font(character_map: int) -> str:
    return (
        "<</Type/Font/Subtype/Type3/FontBBox[0 0 1 1]/FontMatrix[1 0 0 1 0 0]/CharProcs<</blank 6 0 R>>"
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
    """The `streams` are objects 5 and on, and the first is the page's content."""
    bleed, width, height = canvas.design.bleed * POINTS, canvas.size.width * POINTS, canvas.size.height * POINTS
    whole = f"[0 0 {width + 2 * bleed:.3f} {height + 2 * bleed:.3f}]"
    trimmed = f"[{bleed:.3f} {bleed:.3f} {width + bleed:.3f} {height + bleed:.3f}]"
    alphas = "".join(f"/A{a}<</CA {a / 255:.4f}/ca {a / 255:.4f}>>" for a in sorted({*map(_alpha, marks)}))
    head = (
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox{whole}/BleedBox{whole}/TrimBox{trimmed}/Contents 5 0 R"
        f"/Resources<</ExtGState<<{alphas}>>/Font<<{fonts}>>>>>>",
        f"<</Producer(Galton)/galton<{metadata.encode('ascii').hex()}>>>",
    )
    return b"".join(_file([*map(str.encode, head), *streams]))


def _file(objects: list[bytes]) -> Iterator[bytes]:
    yield (part := b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n")
    offsets = [len(part)]
    for number, body in enumerate(objects, 1):
        yield (part := b"%d 0 obj\n%s\nendobj\n" % (number, body))
        offsets.append(offsets[-1] + len(part))
    yield b"xref\n0 %d\n0000000000 65535 f \n" % len(offsets)
    yield from (b"%010d 00000 n \n" % offset for offset in offsets[:-1])
    yield b"trailer\n<</Size %d/Root 1 0 R/Info 4 0 R>>\nstartxref\n%d\n%%%%EOF\n" % (len(offsets), offsets[-1])
