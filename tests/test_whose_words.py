"""What an author can't see, and what other people wrote, stays out of the text."""

import pytest

import documents as make
import galton
from documents import BOTH, MORE, PROSE, write

SECRET = "the safe is behind the clock"


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def word(middle):
    styles = (
        '<w:style w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style>'
        '<w:style w:styleId="Aside"><w:basedOn w:val="Secret"/></w:style>'
    )
    shown = run(MORE, '<w:rStyle w:val="Secret"/><w:vanish w:val="0"/>')
    body = f"{make.paragraphs(PROSE)}{middle}<w:p>{shown}</w:p>"
    return make.docx(body, more={"word/styles.xml": make.word_part("styles", styles)})


def opendocument(middle):
    styles = (
        '<style:style style:name="Secret"><style:text-properties text:display="none"/></style:style>'
        '<style:style style:name="Aside" style:parent-style-name="Secret"/>'
    )
    return make.odt(f"<text:p>{PROSE}</text:p>{middle}<text:p>{MORE}</text:p>", styles)


def rtf(middle):
    return rf"{{\rtf1\ansi {PROSE}{middle}\par {MORE}}}".encode("cp1252")


HIDDEN = {
    "direct.docx": word(f"<w:p>{run(SECRET, '<w:vanish/>')}</w:p>"),
    "character-style.docx": word(f"<w:p>{run(SECRET, '<w:rStyle w:val="Aside"/>')}</w:p>"),
    "paragraph-style.docx": word(f'<w:p><w:pPr><w:pStyle w:val="Aside"/></w:pPr>{run(SECRET)}</w:p>'),
    "span.odt": opendocument(f'<text:p><text:span text:style-name="Aside">{SECRET}</text:span></text:p>'),
    "section.odt": opendocument(f'<text:section text:display="none"><text:p>{SECRET}</text:p></text:section>'),
    "comment.odt": opendocument(f"<text:p><office:annotation><text:p>{SECRET}</text:p></office:annotation></text:p>"),
    "deleted.odt": opendocument(f"<text:tracked-changes><text:p>{SECRET}</text:p></text:tracked-changes>"),
    "group.rtf": rtf(rf"{{\v {SECRET}\par \'e9\u8212?{{\b {SECRET}}}}}"),
    "switch.rtf": rtf(rf"\v {SECRET}\v0 "),
    "plain.rtf": rtf(rf"\v {SECRET}\plain "),
    "deleted.rtf": rtf(rf"{{\deleted\revauthdel1 {SECRET}}}"),
    "mid-line.md": f"{PROSE} %% note:\n\n{SECRET} %%\n\n{MORE}",
    "after-a-link.md": f"{PROSE}[](a)%% {SECRET}\n%%\n\n{MORE}",
    "unclosed.md": f"{BOTH}\n%%\n{SECRET}",
    "after-code.md": f"{PROSE}\n\n```\n%%time\n```\n\n%% {SECRET} %%\n{MORE}",
    "styled.html": f"<p>{PROSE}<span style='DISPLAY: none'>{SECRET}</span><p>{MORE}",
}


def test_a_comment_right_after_a_number_is_left_out():
    assert galton.read(write("a.md", "See page 12%%really 13%% for more.")).text == "See page 12 for more.\n"


@pytest.mark.parametrize("name", HIDDEN)
def test_hidden_text_is_left_out_and_nothing_else(name):
    text = galton.read(write(name, HIDDEN[name])).text
    assert text == BOTH


POST = "<h1>A long night</h1>" + f"<p>{PROSE}</p><p>{MORE}</p>" * 4 + "<p>Home,<br>at last.</p>" + f"<p>{PROSE}</p>"
TEASER = (
    '<article><h3><a href="/more">Read on</a></h3><p>Nine ways to polish a brass lamp, with pictures.</p></article>'
)
COMMENT = (
    '<li class="comment"><a href="/me">A reader</a><p>What a lovely piece, and do come to see my own site.</p></li>'
)


@pytest.mark.parametrize(
    "page",
    [
        f'<div class="post-body">{POST}</div><div class="related">{TEASER * 6}</div>',
        f'<main><article>{POST}</article><div class="comments-area"><ol>{COMMENT * 6}</ol></div></main>',
    ],
    ids=["teasers", "comments"],
)
def test_a_post_is_read_whole_without_what_stands_around_it(page):
    reading = galton.read(write("post.html", f"<!doctype html><html><body>{page}</body></html>"))
    assert reading.text == "A long night\n\n" + f"{BOTH}\n" * 4 + f"Home,\nat last.\n\n{PROSE}\n"
    assert "of its words, which stand around the main text" in reading.notice


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("plain", f"{PROSE}\n\nFrom: Tom\nSent: Friday\nTo: Zoe\n\n{SECRET}"),
        ("plain", f"{PROSE}\n\n-----Original Message-----\n{SECRET}"),
        ("html", f'<p>{PROSE}</p><div class="gmail_quote">{SECRET}</div>'),
    ],
)
def test_the_mail_that_is_answered_is_left_out(kind, body):
    assert galton.read(write("a.eml", f"Subject: Re\nContent-Type: text/{kind}\n\n{body}")).text == f"{PROSE}\n"


@pytest.mark.parametrize("note", ["Tato zpráva byla odstraněna", "Cevapsız sesli arama", "这条消息已被删除。"])
def test_whatsapps_notes_are_left_out_in_other_languages(note):
    export = f"1.3.24 14:20 - Zoé: Ano\n1.3.24 14:21 - Tom: {note}\n1.3.24 14:22 - Zoé: {note}?\n"
    assert galton.read(write("chat.txt", export)).text == f"Zoé: Ano\nZoé: {note}?\n"
