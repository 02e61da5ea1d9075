"""From HTML to the text that a browser would show, in paragraphs and lines."""

import re
from collections.abc import Iterator

lazy from selectolax.lexbor import LexborHTMLParser, LexborNode

# What a reader of the page doesn't see, or doesn't take for part of the text.
_UNSEEN = (
    "script, style, noscript, template, svg, math, iframe, object, video, audio, canvas, rt, rp, en-crypt, "
    "nav, button, select, textarea, dialog, [hidden], [aria-hidden=true], "
    "[style*='display:none' i], [style*='display: none' i], "
    "[style*='visibility:hidden' i], [style*='visibility: hidden' i], "
    r"[role=doc-pagebreak], [epub\:type~=pagebreak], .pagenum, [role=doc-noteref], [epub\:type~=noteref], "
    "sup.reference, .pg-boilerplate, .headerlink, .mw-editsection"
)
_LINES = ("div", "li", "tr", "dt", "dd", "caption", "figcaption", "summary", "address")
_PARAGRAPHS = (
    *("p", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "pre", "hr", "center"),
    *("ul", "ol", "dl", "table", "figure", "section", "article", "header", "footer", "aside", "main"),
)
_LINE_ENDS = dict.fromkeys(_LINES, 1) | dict.fromkeys(_PARAGRAPHS, 2)  # that set each element apart
_SEPARATORS = {"br": "\n", "td": " ", "th": " "}
# In XML `<audio/>` is empty. An HTML parser would take it for a start, and put the rest of the page inside it.
_EMPTY_ELEMENT = re.compile(r"""<(?!br\b)([\w:-]++)((?:\s+[\w:.-]+\s*=\s*(?:"[^"]*"|'[^']*'))*+)\s*/>""", re.IGNORECASE)


def parse(html: str) -> LexborHTMLParser:
    """Parse HTML or XHTML."""
    return LexborHTMLParser(_EMPTY_ELEMENT.sub(r"<\1\2></\1>", html))


def text_of(html: str) -> str:
    """The visible text of a whole document."""
    return visible_text(parse(html).body)


def visible_text(root: LexborNode | None, without: str = "") -> str:
    """The text inside an element. `without` is a CSS selector for more to leave out."""
    if root is None:
        return ""
    unwanted = root.css(f"{_UNSEEN}, {without}" if without else _UNSEEN)
    return _join(_pieces(root, {node.mem_id for node in unwanted} - {root.mem_id}))


def _pieces(root: LexborNode, unwanted: set[int]) -> Iterator[str | int]:
    """Yield text, and the number of line ends that belong between. It doesn't recurse, since pages can nest deeply."""
    stack: list[tuple[LexborNode | int, bool]] = [(root, False)]
    while stack:
        node, preformatted = stack.pop()
        if isinstance(node, int):
            yield node
        elif node.is_text_node:
            text = (node.text_content or "").replace("\N{SOFT HYPHEN}", "")
            yield text if preformatted else re.sub(r"[ \t\n]+", " ", text)
        elif node.is_element_node and node.mem_id not in unwanted:
            tag = node.tag or ""
            line_ends = _LINE_ENDS.get(tag, 0)
            yield _SEPARATORS.get(tag, line_ends)
            stack.append((line_ends, False))
            children = list(node.iter(include_text=True))
            stack += [(child, preformatted or tag == "pre") for child in reversed(children)]


def _join(pieces: Iterator[str | int]) -> str:
    """Put the pieces together, with single spaces and at most one blank line in a row."""
    parts: list[str] = []
    owed = 0  # line ends, before the next words
    for piece in pieces:
        if isinstance(piece, int):
            owed = max(owed, piece)
        elif piece == "\n":
            owed += 1
        elif piece.strip() or not owed:
            parts += ["\n" * min(owed, 2), piece]
            owed = 0
    lines = (" ".join(line.split()) for line in "".join(parts).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()
