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
from galton.export.vector.sizes import DPI, Size

Part = tuple[float, float, float, float]  # left, top, width and height, as shares of the page with its bleed
Pixels = NDArray[np.uint8]  # (rows, columns, RGB or RGBA)

WHOLE: Part = 0, 0, 1, 1
_ROWS_AT_ONCE = 256


def rasterised(canvas: VectorCanvas, marks: list[Mark], within: tuple[int, int] | None, part: Part = WHOLE) -> Pixels:
    """At 300 dpi, or as large as fits `within` so many pixels. There is an alpha channel if it is transparent."""
    page = np.array(
        Size(canvas.size.width + 2 * canvas.design.bleed, canvas.size.height + 2 * canvas.design.bleed).pixels
    )
    if within:
        page = (page * min(within / (page * part[2:]))).round()
    (left, top), (width, height) = (page * part[:2]).round().astype(int), (page * part[2:]).round().clip(1).astype(int)
    pixel = (canvas.width + 2 * canvas.bleed) / page[0]
    if part != WHOLE:
        corner = complex(left, top) * pixel - canvas.bleed * (1 + 1j)
        marks = list(_inside(marks, corner, corner + complex(width, height) * pixel))
    # PDFium widens a stroke to a whole pixel, so a thinner one is made paler: not by quite as much, since
    # widened strokes of one path overlap without adding up.
    marks = [m._replace(opacity=m.opacity * (m.width / pixel) ** 0.8) if 0 < m.width < pixel else m for m in marks]
    clear = canvas.design.transparent
    pixels = np.zeros((height, width, 4 if clear else 3), np.uint8)
    layout = raw.FPDFBitmap_BGRA if clear else raw.FPDFBitmap_BGR
    bitmap = raw.FPDFBitmap_CreateEx(int(width), int(height), layout, pixels.ctypes.data, pixels.strides[0])
    with closing(pypdfium2.PdfDocument(bare_pdf(canvas, marks, pixel))) as document:
        place = map(int, (-left, -top, *page))
        raw.FPDF_RenderPageBitmap(bitmap, document[0], *place, 0, raw.FPDF_REVERSE_BYTE_ORDER)
    raw.FPDFBitmap_Destroy(bitmap)
    return pixels


def _inside(marks: list[Mark], low: complex, high: complex) -> Iterator[Mark]:
    for mark in marks:
        x, y, reach = mark.figures.points.real, mark.figures.points.imag, mark.width
        seen = (x.max(1) > low.real - reach) & (x.min(1) < high.real + reach)
        seen &= (y.max(1) > low.imag - reach) & (y.min(1) < high.imag + reach)
        if seen.any():
            yield mark._replace(figures=mark.figures.taken(seen))


def as_png(pixels: Pixels, metadata: str = "") -> bytes:
    """Unfiltered: for fine lines on a flat ground, that is both quicker and smaller than Pillow's choice of filters."""
    height, width, channels = pixels.shape
    packer, rows = zlib.compressobj(2), pixels.reshape(height, -1)
    bands = (np.pad(rows[top : top + _ROWS_AT_ONCE], ((0, 0), (1, 0))) for top in range(0, height, _ROWS_AT_ONCE))
    chunks = (
        b"IHDR" + struct.pack(">IIBB3x", width, height, 8, 6 if channels == 4 else 2),
        b"sRGB\0",
        b"pHYs" + struct.pack(">IIB", *[round(DPI / 0.0254)] * 2, 1),
        *([b"tEXtgalton\0" + metadata.encode("ascii")] if metadata else []),
        b"".join([b"IDAT", *(packer.compress(band.data) for band in bands), packer.flush()]),
        b"IEND",
    )
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)
