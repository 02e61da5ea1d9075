"""Markdown, with what Obsidian adds to it. A line ends where it did, so that verse keeps its lines."""

import html
import re

from galton_model.text.readers import webpage
from galton_model.text.source import Source

_FRONT_MATTER = re.compile(
    r"\A(?:---\n(?=[\w-]+ ?:|#|---).*?^(?:---|\.\.\.)|\+\+\+\n.*?^\+\+\+)$", re.DOTALL | re.MULTILINE
)
# What CommonMark doesn't know, and what is left of each.
_EXTENSIONS = {
    r"(?sm)^%%.{0,5000}?%%|%%[^\n]{0,5000}?%%": "",  # a comment
    r"!\[\[[^][\n]*\]\]": "",  # an embedded file
    r"\[\[[^][|\n]*\|([^][\n]*)\]\]": r"\1",  # a link with its own words
    r"\[\[([^][#\n]*)(?:#[^][\n]*)?\]\]": r"\1",  # a link
    r"==([^=\s][^=\n]*)==": r"\1",  # a highlight
    r"(?m)^([ \t]*[-*+] )\[[ xX/-]\] ": r"\1",  # a task's box
    r"(?m)^(> ?)\[!\w+\][+-]? ?": r"\1",  # a callout's kind
    r"\[\^[^][\s]+\]:? ?(?<=: )|\[\^[^][\s]+\]": "",  # a footnote's number
    r"(?m) \^[\w-]+$": "",  # a block's id
    r"(?m)^(?:#[^\s#]+ )*#[^\s#]+$": "",  # a line of tags
}

# Anything else in angle brackets, in a line of prose, is more likely to be part of it.
_INLINE_HTML = re.compile(
    r"(?i)<!--|</?(a|abbr|b|big|br|center|cite|code|del|div|em|font|i|img|ins|kbd|mark|p|s|small|span|strong|su[bp]|u)\b"
)


def recognises(source: Source) -> bool:
    return source.suffix in (".md", ".markdown", ".mdown") and source.head is not None


def read(source: Source) -> str:
    from markdown_it import MarkdownIt

    text = _FRONT_MATTER.sub("", source.clean())
    for pattern, replacement in _EXTENSIONS.items():
        text = re.sub(pattern, replacement, text)
    # Writers indent verse and quotations more often than code.
    parser = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"]).disable("code")
    parser.add_render_rule("fence", lambda *_: "")
    parser.add_render_rule("html_inline", lambda _, tokens, at, *__: _markup_or_text(tokens[at].content))
    return webpage.text_of(parser.render(text))


def _markup_or_text(tag: str) -> str:
    return tag if _INLINE_HTML.match(tag) else html.escape(tag)
