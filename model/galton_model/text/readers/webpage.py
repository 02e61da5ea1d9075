"""A saved web page: its main text, without the menus, teasers and comments around it."""

import re
import warnings
from itertools import pairwise

lazy import trafilatura

from galton_model.text.readers import html_text
from galton_model.text.readers.content import Prose, lost_share
from galton_model.text.readers.gutenberg import without_licence
from galton_model.text.source import Source

# What a page itself marks as not its main text.
_SURROUNDINGS = (
    "aside, footer:not(blockquote footer), header:not(article header, main header, section header), "
    "[role=navigation], [role=banner], [role=contentinfo], [role=complementary], [role=search], [role=dialog], "
    "#nav, #menu, #sidebar, #footer, #comments, .nav, .navbar, .menu, .sidebar, .footer, .cookie-banner"
)
TELLING_WORDS = 6  # a shorter line may be in the main text and in a menu too
LONGEST_OUTER_LINE = 80  # characters
LONGEST_ARTICLE = 300_000  # characters. A longer page is a book, and all of it is wanted


def recognises(source: Source) -> bool:
    if source.suffix in ("", ".doc"):
        return (source.head or "")[:14].lower().startswith(("<!doctype html", "<html"))
    return source.suffix in (".html", ".htm", ".xhtml") and source.head is not None


def read(source: Source) -> Prose:
    page = html_text.parse(source.as_written())
    everything = without_licence(html_text.visible_text(page.body))
    text = without_licence(html_text.visible_text(page.body, without=_SURROUNDINGS)) or everything
    marked = html_text.visible_text(page.css_first("main, [role=main]"), without=_SURROUNDINGS)
    if len(marked) > len(text) / 2:
        text = marked
    if len(text) <= LONGEST_ARTICLE and page.css_first("a[href]"):  # a page without links has no menus or teasers
        unlinked = html_text.visible_text(page.body, without="a[href]")
        text = _stretch_of(_article(page.html or ""), text, set(unlinked.split("\n")))
    return Prose(text, lost_share(text, everything, "which stand around the main text"))


def _article(html: str) -> str:
    """The text that trafilatura takes for the main one."""
    with warnings.catch_warnings(action="ignore"):  # its import warns that it lacks a proxy library, for downloads
        return trafilatura.extract(html, include_comments=False, favor_recall=True) or ""


def _stretch_of(article: str, text: str, unlinked_lines: set[str]) -> str:
    """The lines of `text` from where the article begins to where it ends.

    trafilatura finds the ends well, but it drops headings, verse and repeated paragraphs between them.
    Short lines next to either end, such as a title or a farewell, are kept too, as far as the first link.
    """
    article_words = _words(article)
    known = {*pairwise(article_words), *zip(article_words)}
    lines = text.split("\n")
    inside = [_is_known(_words(line), known) for line in lines]
    telling = [at for at, line in enumerate(lines) if inside[at] and len(_words(line)) >= TELLING_WORDS]
    if not telling:
        return text
    belongs = [
        is_inside or (line in unlinked_lines and len(line) <= LONGEST_OUTER_LINE)
        for line, is_inside in zip(lines, inside, strict=True)
    ]
    first = telling[0]
    while first > 0 and belongs[first - 1]:
        first -= 1
    end = telling[-1]
    while end < len(lines) and belongs[end]:
        end += 1
    return "\n".join(lines[first:end])


def _is_known(words: list[str], known: set[tuple[str, ...]]) -> bool:
    """Whether nearly all pairs of neighbouring words are known, or the word itself if there is only one."""
    runs: list[tuple[str, ...]] = [*pairwise(words)] or [*zip(words)]
    return sum(run in known for run in runs) >= 0.8 * len(runs)


def _words(text: str) -> list[str]:
    """Each ideograph or kana counts as a word."""
    return re.findall(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+", text)
