"""PDFs, made here one drawing operation at a time. The font is Courier, whose letters are 0.6 ems wide."""

import textwrap
from pathlib import Path

import pytest

import galton

FIRST = (
    "The keeper climbed the stairs at dusk, and he trimmed the wick of the great lamp. "
    "Nobody had told him that the boats were late, but he knew it from the gulls."
)
SECOND = (
    "By midnight the wind had gone round to the north, and the glass was falling fast. "
    "He wrote that down in the log, and then he put the kettle on for the third time."
)
THIRD = "At dawn the first sail showed beyond the reef, and after it came all the others in a line."
ARABIC = "سلامرحبهعوكت"
HEBREW = "שלוםע"
SHADDA = "\u0651"
# The font X has these glyphs. Two of them are ligatures.
GLYPHS = [*ARABIC, *HEBREW, SHADDA, "لا", "لله", *" .()0124"]
PICTURE = "q 500 0 0 700 40 90 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID e0> EI Q\n"


def stream(content):
    return f"<</Length {len(content)}>>\nstream\n{content}\nendstream"


def document(pages, page_entries=""):
    """Each page is its drawing operations. F is Courier, X has `GLYPHS`, and T has bitmap fonts' nameless glyphs."""
    meanings = "".join(f"<{code:02x}> <{text.encode('utf-16-be').hex()}>\n" for code, text in enumerate(GLYPHS, 65))
    courier = "/Type/Font/Subtype/Type1/BaseFont/Courier"
    names = "/g" * 128
    bitmap = (
        f"/Type/Font/Subtype/Type3/FontMatrix[.001 0 0 .001 0 0]/FontBBox[0 0 600 700]/CharProcs<</g 4 0 R>>"
        f"/Encoding<</Differences[0{names}]>>/FirstChar 0/LastChar 127/Widths[{'600 ' * 128}]"
    )
    fonts = f"/F<<{courier}/Encoding/WinAnsiEncoding>>/X<<{courier}/ToUnicode 3 0 R>>/T<<{bitmap}>>"
    kids = " ".join(f"{5 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}/MediaBox[0 0 595 842]/Resources<</Font<<{fonts}>>>>>>",
        stream(f"begincmap {len(GLYPHS)} beginbfchar\n{meanings}endbfchar endcmap"),
        stream("600 0 0 0 600 700 d1 50 0 500 700 re f"),
    ]
    for operations in pages:
        objects.append(f"<</Type/Page/Parent 2 0 R{page_entries}/Contents {len(objects) + 2} 0 R>>")
        objects.append(stream(operations))
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    path = Path("document.pdf")
    path.write_bytes(f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF\n".encode("cp1252"))
    return path


def put(text, x=72, y=700, size=10, style="", font="F"):
    return f"q {style} BT /{font} {size} Tf {x} {y} Td ({text}) Tj ET Q\n"


def column(lines, x=72, top=700, leading=12):
    """An empty line leaves a gap, and leading spaces are an indent."""
    return "".join(
        put(line.lstrip(), x + 6 * (len(line) - len(line.lstrip())), top - leading * row)
        for row, line in enumerate(lines)
        if line
    )


def wrapped(*paragraphs, width=50, indent="", gap=False):
    lines = []
    for paragraph in paragraphs:
        lines += textwrap.wrap(paragraph, width, initial_indent=indent)
        lines += [""] if gap else []
    return lines


def from_the_right(glyphs, y=700):
    """Draw glyphs that are given from right to left. As in most files, the leftmost is drawn first."""
    codes = "".join(chr(65 + GLYPHS.index(glyph)) for glyph in reversed(glyphs))
    return put(codes.replace("\\", "\\\\"), 500 - 6 * len(glyphs), y, font="X")


def read(*pages, **options):
    return galton.read(document(pages, **options))


def paragraphs(*pages, **options):
    return read(*pages, **options).text.strip().split("\n\n")


@pytest.mark.parametrize("leading", [12, 15, 24])
@pytest.mark.parametrize("marks", [{"indent": "   "}, {"gap": True}, {}])
def test_paragraphs_stay_whole_however_they_are_set_apart(leading, marks):
    texts = [FIRST, "Was it?", "It was.", SECOND, "“No,” he said.", "“Yes.”", "“No.”", "“Yes!”", "“Well.”", THIRD]
    assert paragraphs(column(wrapped(*texts, **marks), top=760, leading=leading)) == texts


def test_a_few_wrapped_lines_among_short_ones_are_still_joined():
    texts = [*["Is it lit?", "Not yet."] * 5, THIRD, FIRST]
    assert paragraphs(column(wrapped(*texts, indent="  "))) == texts


def test_a_line_that_overruns_the_margin_splits_no_paragraph():
    title = put("A title that runs the whole way across the top of the page", y=740)
    lines = wrapped("We met Tom Reed and Ann Hale and Joe Marsh and Sue Lund and Ben Haas at Tern Rock.", width=28)
    assert paragraphs(title + column([*lines, "", *wrapped(FIRST, width=28)]))[1:] == [" ".join(lines), FIRST]


def test_a_paragraph_goes_on_past_a_column_a_footnote_and_a_page():
    lines = wrapped(FIRST, SECOND, width=34, indent="  ")
    note = "1 As the log has it."
    page = column(lines[:3]) + column(lines[3:7], x=320) + put(note, 320, 100, size=8)
    assert paragraphs(page, column(lines[7:])) == [FIRST, SECOND, note]


def test_a_page_that_is_stored_sideways_is_read_upright():
    page = "0 1 -1 0 595 0 cm " + column(wrapped(FIRST, SECOND, gap=True), top=500)
    assert paragraphs(page, page_entries="/Rotate 90") == [FIRST, SECOND]


def test_a_document_that_never_divides_words_keeps_its_hyphens():
    lines = wrapped(FIRST, SECOND, gap=True)
    ending = ["The keeper of the great lamp was a very wind-", "blown man."]
    assert "wind-blown" in read(*[column(lines * 2, top=700 - shift) for shift in range(9)], column(ending)).text


@pytest.mark.parametrize("heading_size", [10, 16])
def test_a_refrain_and_a_heading_that_recur_are_kept(heading_size):
    refrain = "And still the sea came in."
    days = [
        put(f"Day {day}", y=760, size=heading_size) + column([*wrapped(text), "", refrain], top=730)
        for day, text in enumerate([FIRST, SECOND, FIRST, SECOND], 1)
    ]
    text = read(*days).text
    assert text.count(refrain) == text.count("Day ") == 4


def test_running_heads_go_even_if_one_chapter_is_short_and_the_notice_says_so():
    lines = wrapped(FIRST, SECOND, THIRD, indent="  ")
    heads = ["The Lamp"] * 4 + ["The Boats"]
    pages = [
        put(f"{head} {number + 1}", y=750) + column(lines[2 * number : 2 * number + 2])
        for number, head in enumerate(heads)
    ]
    reading = read(*pages)
    assert reading.text == f"{FIRST}\n\n{SECOND}\n\n{THIRD}\n"
    assert "headers and footers" in reading.notice


def test_text_that_is_where_other_pages_have_a_running_head_is_kept():
    lines = wrapped(FIRST, SECOND)
    pages = [put("The Lamp", y=800) + column([line]) for line in lines[:3]]
    assert lines[3] in read(*pages, column(lines[3:], top=800, leading=24)).text


def test_pages_without_text_are_counted_but_blank_ones_are_not():
    assert "2 of 4 pages, which have no text" in read(put(THIRD[:40]), PICTURE, PICTURE + put("3", y=40), "").notice


def test_accents_that_are_drawn_apart_join_their_letters():
    shown = "[(Un caf´) 600 (e, c) 600 (¸a va `) 600 (a l') ] TJ"
    page = f"BT /F 10 Tf 72 700 Td {shown} ET" + put("´", 186, 703) + put("Ecole de `ls`.", 186)
    assert paragraphs(page) == ["Un café, ça va à l'École de `ls`."]


def test_the_ligatures_of_a_bitmap_font_are_spelt_out():
    assert paragraphs(put(r"The \034rst o\036ce", font="T")) == ["The first office"]


@pytest.mark.parametrize("drawn_first", [True, False])
@pytest.mark.parametrize("text", [FIRST, f"A {FIRST[4:]} The keeper slept.", f"After {FIRST}"])
def test_a_drop_capital_joins_its_word_unless_it_is_one(text, drawn_first):
    beside = textwrap.wrap(text[1:].lstrip(), 45)[:3]
    below = textwrap.wrap(text[1:].lstrip().removeprefix(" ".join(beside)).lstrip(), 50)
    parts = [put(text[0], y=676, size=44), column(beside, x=102) + column(below, top=664)]
    assert paragraphs("".join(parts if drawn_first else reversed(parts))) == [text]


@pytest.mark.parametrize(
    ("glyphs", "text"),
    [
        (["س", "لا", "م", " ", "ا", "لله", "."], "سلام الله."),
        ([*"عام ", *"4202", *" )مرحبا(."], "عام 2024 (مرحبا)."),
        ([*"שלום עולם ", *"21", "."], "שלום עולם 12."),
    ],
)
def test_right_to_left_text_is_in_reading_order(glyphs, text):
    assert paragraphs(from_the_right(glyphs)) == [text]


def test_a_vowel_sign_follows_its_letter_whenever_it_is_drawn():
    sign = put(chr(65 + GLYPHS.index(SHADDA)), 488.5, 703, font="X")
    assert paragraphs(from_the_right("علم كتب") + sign) == [f"عل{SHADDA}م كتب"]


def test_right_to_left_paragraphs_end_at_their_short_lines():
    full = "שלום עולם " * 4 + "שלום"
    lines = [full, "עולם.", full, full, "שלום."]
    page = "".join(from_the_right(line, 700 - 12 * row) for row, line in enumerate(lines))
    assert paragraphs(page) == [" ".join(lines[:2]), " ".join(lines[2:])]


SECRET = "the key is here"
HIDDEN = {
    "white": put(SECRET, y=600, style="1 g"),
    "unpainted": put(SECRET, y=600, style="3 Tr"),
    "unpainted, over other words": put(SECRET, y=700.5, x=80, style="3 Tr"),
    "blacked out": put(SECRET, y=600) + "70 595 100 16 re f",
    "whited out": put(SECRET, y=600) + "1 g 70 595 100 16 re f",
    "black on black": "70 595 100 16 re f " + put(SECRET, y=600),
    "off the page": put(SECRET, x=700),
    "microscopic": put(SECRET, y=600, size=0.5),
}


@pytest.mark.parametrize("how", HIDDEN)
def test_what_cannot_be_seen_stays_out(how):
    reading = read(put("I lit the lamp.") + HIDDEN[how])
    assert reading.text == "I lit the lamp.\n"
    assert "4 words that can't be seen" in reading.notice


@pytest.mark.parametrize(
    "page",
    [
        "0 0 595 842 re f " + put("I lit the lamp - at 1.", style="1 g"),
        put("I lit the lamp - at 1.", style="0.85 g"),
        PICTURE + put("I lit the lamp - at 1.", style="3 Tr"),
    ],
    ids=["white on black", "pale", "a recognised scan"],
)
def test_what_can_be_seen_is_kept(page):
    assert read(page).text == "I lit the lamp - at 1.\n"


def test_a_page_that_is_cropped_to_nothing_is_still_read():
    assert paragraphs(put("I lit the lamp."), page_entries="/CropBox[900 900 950 950]") == ["I lit the lamp."]


def test_a_file_with_only_hidden_words_is_refused(refused):
    assert "no text that can be seen" in refused("read", document([HIDDEN["white"]]))


def test_a_sentence_goes_on_after_a_ragged_line_even_with_a_capital():
    lines = [
        "The keeper climbed the stairs at dusk, and he trimmed",
        "the wick of the great lamp, as he had been taught to",
        "do. Nobody had told him, in all that time, that",
        "I was waiting with the boats, but he knew it from the",
        "gulls, and so he put the kettle on for the third time",
        "that night.",
    ]
    assert galton.read(document([column(lines)])).text == " ".join(lines) + "\n"
