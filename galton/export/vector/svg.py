"""Marks as SVG, in millimetres, with a layer for each colour."""

from collections.abc import Iterator
from html import escape
from itertools import groupby

import numpy as np

from galton.draw.theme import code
from galton.export.vector.canvas import Mark, VectorCanvas

PAPER_LAYER = 99
_LAYER = 'inkscape:groupmode="layer" inkscape:label'
_COMMANDS = {"M": "M%.2f %.2f", "L": "L%.2f %.2f", "C": "C%.2f %.2f %.2f %.2f %.2f %.2f"}


def as_svg(canvas: VectorCanvas, marks: list[Mark], metadata: str) -> str:
    design, bleed = canvas.design, canvas.bleed
    width, height = canvas.width + 2 * bleed, canvas.height + 2 * bleed
    words = " ".join(label.text for label in canvas.labels)
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"',
        f' width="{width * canvas.unit:.6g}mm" height="{height * canvas.unit:.6g}mm"',
        f' viewBox="{0 - bleed:.3f} {0 - bleed:.3f} {width:.3f} {height:.3f}"',
        ' fill="none" stroke-linecap="round" stroke-linejoin="round">',
        f'<metadata id="galton">{escape(metadata, quote=False)}</metadata>',
        f"<desc>{escape(''.join(filter(str.isprintable, words)), quote=False)}</desc>",
    ]
    if not (design.transparent or design.pens):
        paper = f'x="{-bleed - 1:.0f}" y="{-bleed - 1:.0f}" width="{width + 3:.0f}" height="{height + 3:.0f}"'
        lines.append(f'<g {_LAYER}="{PAPER_LAYER} paper"><rect {paper} fill="{code(canvas.theme.background)}"/></g>')
    numbers: dict[int, int] = {}
    for (level, colour), layer in groupby(marks, lambda mark: (mark.level, mark.colour)):
        number = numbers.setdefault(level if design.pens else colour, len(numbers) + 1)
        paths = (path for mark in layer for path in _paths(mark))
        lines += [f'<g {_LAYER}="{number} pen" stroke="#{colour:06x}">', *paths, "</g>"]
    return "\n".join([*lines, "</svg>\n"])


def _paths(mark: Mark) -> Iterator[str]:
    paint = f'stroke-width="{mark.width:.3g}"' if mark.width else f'stroke="none" fill="#{mark.colour:06x}"'
    if mark.opacity < 1:
        paint += f' {"stroke" if mark.width else "fill"}-opacity="{mark.opacity:.3g}"'
    template = "".join(map(_COMMANDS.__getitem__, mark.figures.verbs))
    figures = [template % tuple(row) for row in np.ascontiguousarray(mark.figures.points).view(np.float64).tolist()]
    for path in figures if mark.builds_up else ["".join(figures)]:
        yield f'<path d="{path}" {paint}/>'
