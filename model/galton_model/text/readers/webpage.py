"""HTML: the words that a browser would show of the main content."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from galton_model.text.readers.gutenberg import without_licence
from galton_model.text.source import Source

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

_UNSEEN = (
    "script, style, noscript, template, svg, math, iframe, object, video, audio, canvas, rt, rp, "
    "[hidden], [aria-hidden=true], [style*='display:none'], [style*='display: none']"
)
_FURNITURE = (
    "nav, aside, footer, header:not(article header, main header, section header), button, select, textarea, dialog, "
    "[role=navigation], [role=banner], [role=contentinfo], [role=complementary], [role=search], [role=dialog], "
    "[role=doc-noteref], [role=doc-pagebreak], #nav, #menu, #sidebar, #footer, .nav, .navbar, .menu, .sidebar, "
    ".footer, .cookie-banner, .pg-boilerplate, .pagenum, .headerlink, .mw-editsection, sup.reference"
)
# How many line ends set each element apart.
_BREAKS = dict.fromkeys(["div", "li", "tr", "dt", "dd", "caption", "figcaption", "summary", "address"], 1)
_BREAKS |= dict.fromkeys(["p", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "pre", "hr", "center"], 2)
_BREAKS |= dict.fromkeys(["ul", "ol", "dl", "table", "figure", "section", "article", "header", "main"], 2)


def recognises(source: Source) -> bool:
    if source.suffix in ("", ".doc"):
        return (source.head or "")[:14].lower().startswith(("<!doctype html", "<html"))
    return source.suffix in (".html", ".htm", ".xhtml") and source.head is not None


def read(source: Source) -> str:
    return without_licence(text_of(source.as_written(), page=True))


def text_of(html: str, *, page: bool = False) -> str:
    """Of a whole `page`, only the main content or the articles are kept, if it marks any."""
    from selectolax.lexbor import LexborHTMLParser

    html = re.sub(r"<(title|script|style|a|div|span)\b([^<>]*)/>", r"<\1\2></\1>", html)  # XHTML's empty elements
    if (body := LexborHTMLParser(html).body) is None:
        return ""
    unwanted = {node.mem_id for node in body.css(f"{_UNSEEN}, {_FURNITURE}")} - {body.mem_id}
    whole = _laid_out(_pieces([body], unwanted))
    if not page:
        return whole
    main = _laid_out(_pieces(body.css("main, [role=main]") or body.css("article"), unwanted))
    return main if len(main) > len(whole) / 5 else whole  # less than that is a teaser beside the real text


def _pieces(roots: list["LexborNode"], unwanted: set[int]) -> Iterator[str | int]:
    """Text, and the number of line ends that belong between. It doesn't recurse, since pages can nest deeply."""
    stack: list[tuple[LexborNode | int, bool]] = [(root, False) for root in reversed(roots)]
    seen = set(unwanted)  # one root may be inside another
    while stack:
        node, preformatted = stack.pop()
        if isinstance(node, int):
            yield node
        elif node.is_text_node:
            text = (node.text_content or "").replace("\xad", "")
            yield text if preformatted else re.sub(r"[ \t\n]+", " ", text)
        elif node.is_element_node and node.mem_id not in seen:
            seen.add(node.mem_id)
            tag = node.tag or ""
            yield "\n" if tag == "br" else " " if tag in ("td", "th") else _BREAKS.get(tag, 0)
            stack.append((_BREAKS.get(tag, 0), False))
            stack += [(child, preformatted or tag == "pre") for child in reversed([*node.iter(include_text=True)])]


def _laid_out(pieces: Iterator[str | int]) -> str:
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
    return re.sub(r"\n{3,}", "\n\n", "\n".join(" ".join(line.split()) for line in "".join(parts).split("\n"))).strip()
