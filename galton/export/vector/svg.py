"""Marks as SVG, in millimetres, with a layer for each colour."""

from collections.abc import Iterator
from html import escape
from itertools import groupby

from galton.draw.theme import code
from galton.export.vector.canvas import Mark, VectorCanvas

PAPER_LAYER = 99
_LAYER = 'inkscape:groupmode="layer" inkscape:label'
_COMMANDS = {"M": "M%.2f %.2f", "L": "L%.2f %.2f", "C": "C%.2f %.2f %.2f %.2f %.2f %.2f"}


def as_svg(canvas: VectorCanvas, marks: list[Mark], metadata: str) -> str:
    """Write the marks as an SVG that carries `metadata`, and has the type's words as its description."""
    bleed = canvas.bleed
    width = canvas.width + 2 * bleed
    height = canvas.height + 2 * bleed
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
    if not (canvas.setup.transparent or canvas.for_plotter):
        paper = f'x="{-bleed - 1:.0f}" y="{-bleed - 1:.0f}" width="{width + 3:.0f}" height="{height + 3:.0f}"'
        lines.append(f'<g {_LAYER}="{PAPER_LAYER} paper"><rect {paper} fill="{code(canvas.theme.background)}"/></g>')
    numbers: dict[int, int] = {}  # of the layers, by pen or by colour
    for (level, colour), layer in groupby(marks, lambda mark: (mark.level, mark.colour)):
        number = numbers.setdefault(level if canvas.for_plotter else colour, len(numbers) + 1)
        paths = (path for mark in layer for path in _paths(mark))
        lines += [f'<g {_LAYER}="{number} pen" stroke="#{colour:06x}">', *paths, "</g>"]
    return "\n".join([*lines, "</svg>\n"])


def _paths(mark: Mark) -> Iterator[str]:
    if mark.width:
        paint = f'stroke-width="{mark.width:.3g}"'
        opacity_attribute = "stroke-opacity"
    else:
        paint = f'stroke="none" fill="#{mark.colour:06x}"'
        opacity_attribute = "fill-opacity"
    if mark.opacity < 1:
        paint += f' {opacity_attribute}="{mark.opacity:.3g}"'
    template = "".join(_COMMANDS[verb] for verb in mark.figures.verbs)
    figures = [template % tuple(row) for row in mark.figures.coordinates().tolist()]
    paths = figures if mark.builds_up else ["".join(figures)]
    for path in paths:
        yield f'<path d="{path}" {paint}/>'
