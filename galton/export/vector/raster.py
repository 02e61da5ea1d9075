"""Marks as pixels, by PDFium, which needs no display or graphics library."""

import struct
import zlib
from collections.abc import Iterator
from contextlib import closing

import numpy as np
import pypdfium2
from numpy.typing import NDArray
from pypdfium2 import raw

from galton.export.vector.canvas import Mark, VectorCanvas
from galton.export.vector.pdf import bare_pdf
from galton.export.vector.sizes import DPI, INCH, Size

type Part = tuple[float, float, float, float]  # left, top, width and height, as shares of the page with its bleed
type Pixels = NDArray[np.uint8]  # (rows, columns, RGB or RGBA)

WHOLE: Part = 0, 0, 1, 1
_ROWS_AT_ONCE = 256
_PNG_RGB, _PNG_RGBA = 2, 6  # its colour types
_COMPRESSION = 2  # of 9


def rasterised(canvas: VectorCanvas, marks: list[Mark], within: tuple[int, int] | None, part: Part = WHOLE) -> Pixels:
    """Paint a `part` of the page at 300 dpi, or as large as fits `within` so many pixels.

    There is an alpha channel if the page is transparent.
    """
    bleed = canvas.setup.bleed
    page = np.array(Size(canvas.size.width + 2 * bleed, canvas.size.height + 2 * bleed).pixels)
    if within:
        zoom = min(within / (page * part[2:]))
        page = (page * zoom).round()
    left, top = (page * part[:2]).round().astype(int).tolist()
    width, height = (page * part[2:]).round().clip(1).astype(int).tolist()
    pixel = (canvas.width + 2 * canvas.bleed) / page[0]  # in the canvas's units
    if part != WHOLE:
        corner = complex(left, top) * pixel - canvas.bleed * (1 + 1j)
        marks = list(_inside(marks, corner, corner + complex(width, height) * pixel))
    marks = [_pale_if_thin(mark, pixel) for mark in marks]

    transparent = canvas.setup.transparent
    pixels = np.zeros((height, width, 4 if transparent else 3), np.uint8)
    layout = raw.FPDFBitmap_BGRA if transparent else raw.FPDFBitmap_BGR
    bitmap = raw.FPDFBitmap_CreateEx(width, height, layout, pixels.ctypes.data, pixels.strides[0])
    with closing(pypdfium2.PdfDocument(bare_pdf(canvas, marks, pixel))) as document:
        page_box = -left, -top, int(page[0]), int(page[1])
        raw.FPDF_RenderPageBitmap(bitmap, document[0], *page_box, 0, raw.FPDF_REVERSE_BYTE_ORDER)
    raw.FPDFBitmap_Destroy(bitmap)
    return pixels


def _pale_if_thin(mark: Mark, pixel: float) -> Mark:
    """Make up for PDFium widening a stroke to a whole pixel.

    A thinner one is made paler, but not by quite as much, since widened strokes of one path overlap without adding up.
    """
    if 0 < mark.width < pixel:
        return mark._replace(opacity=mark.opacity * (mark.width / pixel) ** 0.8)
    return mark


def _inside(marks: list[Mark], low: complex, high: complex) -> Iterator[Mark]:
    """Yield the marks with only those figures that reach into the box between two corners."""
    for mark in marks:
        x, y = mark.figures.points.real, mark.figures.points.imag
        reach = mark.width
        seen = (x.max(1) > low.real - reach) & (x.min(1) < high.real + reach)
        seen &= (y.max(1) > low.imag - reach) & (y.min(1) < high.imag + reach)
        if seen.any():
            yield mark._replace(figures=mark.figures.taken(seen))


def as_png(pixels: Pixels, metadata: str = "") -> bytes:
    """Write pixels as a PNG of 300 dpi that carries `metadata`."""
    height, width, channels = pixels.shape
    colour_type = _PNG_RGBA if channels == 4 else _PNG_RGB
    per_metre = round(DPI / INCH * 1000)
    chunks = [
        b"IHDR" + struct.pack(">IIBB3x", width, height, 8, colour_type),
        b"sRGB\0",
        b"pHYs" + struct.pack(">IIB", per_metre, per_metre, 1),
    ]
    if metadata:
        chunks.append(b"tEXtgalton\0" + metadata.encode("ascii"))
    chunks += [b"IDAT" + _compress_rows(pixels), b"IEND"]
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def _compress_rows(pixels: Pixels) -> bytes:
    """Compress a PNG's rows unfiltered. For fine lines on a flat ground, that beats Pillow in both time and size."""
    compressor = zlib.compressobj(_COMPRESSION)
    rows = pixels.reshape(len(pixels), -1)
    parts = []
    for top in range(0, len(rows), _ROWS_AT_ONCE):
        band = np.pad(rows[top : top + _ROWS_AT_ONCE], ((0, 0), (1, 0)))  # a row begins with its filter: 0, for none
        parts.append(compressor.compress(band.data))
    return b"".join([*parts, compressor.flush()])
