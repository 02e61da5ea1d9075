"""Markdown, with what Obsidian adds to it. A line ends where it did, so that verse keeps its lines."""

import html
import re
from functools import cache
from itertools import pairwise

lazy from markdown_it import MarkdownIt
lazy from markdown_it.rules_block import StateBlock, fence, html_block
lazy from markdown_it.token import Token

from galton_model.text.readers import html_text
from galton_model.text.readers.content import Prose, lost_share
from galton_model.text.source import Source

# Front matter has only keys, what is indented or listed under them, and comments. A page may also open with a rule.
_YAML_LINE = r"(?:[\w\"'][^:\n]{0,40}:(?: .*)?|[ \t#].*|- .*|(?!\n[^\Wa-z]))"
_FRONT_MATTER = re.compile(rf"\A(?:---\n(?!\n)(?:{_YAML_LINE}\n)*?(?:---|\.\.\.)|\+\+\+\n(?s:.*?)\n\+\+\+)(?=\n|\Z)")
# Obsidian's comments. At each place, the first of these that fits is taken.
_COMMENT = re.compile(
    r"(?sm)(?P<code>^[ \t>]*```.*?(?:^[ \t>]*```|\Z)|`[^`\n]+`)"  # in which %% is only itself
    r"|%%(?:(?!\n\n).)*?%%"  # within a paragraph
    r"|(?P<percent>(?<=\d)%%)"  # "100%% true" begins no longer one
    r"|%%.*?%%"  # over several paragraphs
    r"|^%%.*"  # to the end of the note
)
# What CommonMark doesn't know, and what is left of each.
_EXTENSIONS = {
    r"!\[\[[^][\n]*\]\]": "",  # an embedded file
    r"\[\[[^][|\n]*\|([^][\n]*)\]\]": r"\1",  # a link with its own words
    r"\[\[([^][#\n]*)(?:#[^][\n]*)?\]\]": r"\1",  # a link
    r"==([^=\s][^=\n]*)==": r"\1",  # a highlight
    r"(?m)^([ \t]*[-*+] )\[[ xX/-]\] ": r"\1",  # a task's box
    r"(?m)^(> ?)\[!\w+\][+-]? ?": r"\1",  # a callout's kind
    r"\[\^[^][\s]+\]:? ?(?<=: )|\[\^[^][\s]+\]": "",  # a footnote's number
    r"(?m)^\[(?=[^]\n]+\]: +[^\s./#<:]*[.!?]*$)": r"\\[",  # "[Anna]: Hello" defines no link
    r"(?m) \^[\w-]+$": "",  # a block's id
    r"(?m)^(?:#[^\s#]+ )*#[^\s#]+$": "",  # a line of tags
}
_CODE_BETWEEN_TILDES = re.compile(r"~{3,} ?(?:[a-z][\w+#-]*|\{.*\})")  # it names its language
# Anything else in angle brackets, in a line of prose, is more likely to be part of it.
_INLINE_HTML = re.compile(
    r"(?i)<!--|</?(a|abbr|b|big|br|center|cite|code|del|div|em|font|i|img|ins|kbd|mark|p|s|small|span|strong|su[bp]|u)\b"
)
_BLOCK_HTML = re.compile(
    r"(?i)<[!?]|</?(article|aside|audio|blockquote|d[dlt]|details|fig\w+|footer|h[1-6r]|header|iframe|li|[ou]l|picture"
    r"|pre|script|section|source|style|summary|svg|t[dhr]|table|tbody|thead|video)\b"
)


def recognises(source: Source) -> bool:
    return source.suffix in (".md", ".markdown", ".mdown") and source.head is not None


def read(source: Source) -> Prose:
    tokens = _parse(_FRONT_MATTER.sub("", source.clean()))
    text = _render(tokens)
    code = "".join(token.content for token in tokens if token.type == "fence")
    return Prose(text, lost_share(text, text + code, "which are fenced as code"))


def text_of(markdown: str) -> str:
    """The words of a piece of Markdown."""
    return _render(_parse(markdown))


def _parse(markdown: str) -> list[Token]:
    if "%%" in markdown:
        markdown = _COMMENT.sub(r"\g<code>\g<percent>", markdown)
    for pattern, replacement in _EXTENSIONS.items():
        markdown = re.sub(pattern, replacement, markdown)
    tokens = _parser().parse(markdown)
    _keep_meaningful_numbers(tokens)
    return tokens


def _render(tokens: list[Token]) -> str:
    parser = _parser()
    return html_text.text_of(parser.renderer.render(tokens, parser.options, {}))


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"])
    parser.disable("code")  # writers indent verse and quotations more often than code
    parser.block.ruler.at("fence", _code_fence, {"alt": ["paragraph", "reference", "blockquote", "list"]})
    parser.block.ruler.at("html_block", _known_html_block, {"alt": ["paragraph", "reference", "blockquote"]})
    parser.add_render_rule("fence", lambda *_: "")
    parser.add_render_rule("html_inline", lambda _, tokens, at, *__: _markup_or_text(tokens[at].content))
    return parser


def _code_fence(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """CommonMark's rule for fenced code, except that a bare row of tildes is a break between scenes."""
    opening = _text_of_line(state, line)
    if opening.startswith("~") and not _CODE_BETWEEN_TILDES.fullmatch(opening):
        return False
    return fence(state, line, end, silent)


def _known_html_block(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """CommonMark's rule for a block of HTML, except that a line such as <sigh> is prose."""
    opening = _text_of_line(state, line)
    return bool(_BLOCK_HTML.match(opening) or _INLINE_HTML.match(opening)) and html_block(state, line, end, silent)


def _text_of_line(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def _keep_meaningful_numbers(tokens: list[Token]) -> None:
    """Put an item's number back in its text, unless its list counts 1, 2, 3. "12. März" is a date."""
    lists: list[list[int]] = []  # the places of the items of each unfinished list
    for at, token in enumerate(tokens):
        if token.type == "ordered_list_open":
            lists.append([])
        elif token.type == "list_item_open" and token.info:
            lists[-1].append(at)
        elif token.type == "ordered_list_close":
            items = lists.pop()
            numbers = [int(tokens[item].info) for item in items]
            counts_up = numbers[0] == 1 and all(after - before in (0, 1) for before, after in pairwise(numbers))
            if len(items) == 1 or not counts_up:
                for item in items:
                    _show_number(tokens[item], tokens[item + 1 : item + 3])


def _show_number(item: Token, following: list[Token]) -> None:
    if following[-1].children is not None:
        following[-1].children.insert(0, Token("text", "", 0, content=f"{item.info}{item.markup} "))


def _markup_or_text(tag: str) -> str:
    return tag if _INLINE_HTML.match(tag) else html.escape(tag)
