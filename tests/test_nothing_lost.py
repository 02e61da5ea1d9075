"""A reader keeps what it isn't sure of, and says so when it leaves out a real share of the words."""

import io
import json
import zipfile

import pytest

import documents as make
import galton
from documents import BOTH, MORE, PROSE, write


def cues(*texts):
    return "".join(f"{number}\n00:00:01,000 --> 00:00:02,000\n{text}\n\n" for number, text in enumerate(texts, 1))


def stamped(*entries, stamp="3/1/24, 9:00 - "):
    return "".join(f"{stamp}{entry}\n" for entry in entries)


def lines(*texts):
    return "".join(f"{text}\n" for text in texts)


def meta(*texts, first=0):
    messages = [{"sender_name": "Zoe", "timestamp_ms": at, "content": text} for at, text in enumerate(texts, first)]
    return json.dumps({"messages": messages[::-1]})


NICKNAMES = ("Zoé: One", 'Tom "Red" Reed: Two', "Ann :): Three", "Zoé: <sigh>", "Zoé: Five")
DIARY = (f"Weather: {PROSE}", MORE, "Mood: calm", "Weather: fine")
SCENES = f"{PROSE}\n\n~~~\n\n{MORE}\n\n~~~\n\nThe end.\n"
POEM = lines("Slowly, the lamp comes round,", "and I, half asleep, with it,", "the cat, of course, does not.")
CHAPTER = f'{PROSE}</p><audio src="a.mp3"/><header><p>{MORE}<span epub:type="pagebreak">417</span></p></header><p>'
GESTURES = ("Zoé: <hugs you tight>", "Tom: amazon.com (the US one)", "Zoé: Good")
INVITATION = lines("Do come.", "When: Friday", "Where: here", "Bring: wine", "", "--- Part Two ---", MORE)
PHOTO_IN_MAIL = lines(
    "Content-Type: multipart/mixed; boundary=B\n",
    f"--B\nContent-Type: text/plain\n\n{PROSE}",
    "--B\nContent-Type: image/png\n\nQUJD",
    f"--B\nContent-Type: text/plain; charset=utf-8\n\n{MORE}",
    "--B--",
)

# Each file, what it holds, and its text.
WHOLE = {
    "nicknames.txt": (stamped(*NICKNAMES), lines(*NICKNAMES)),
    "seconds.txt": (stamped(*NICKNAMES, stamp="01.03.24, 14:20:07 - "), lines(*NICKNAMES)),
    "diary.txt": (stamped(*DIARY), lines(*DIARY)),
    "scenes.md": (f"{SCENES}\n~~~python\ngo()\n~~~", SCENES),
    "date.md": (f"12. März\n\n{MORE}\n\n1. tea\n2. oil", f"12. März\n\n{MORE}\n\ntea\noil\n"),
    "rule.md": (f"---\nMonday: {PROSE}\n\nTuesday: {MORE}\n\n---\n", f"Monday: {PROSE}\n\nTuesday: {MORE}\n"),
    "audio.epub": (make.epub({"a.xhtml": CHAPTER}), BOTH),
    "heart.srt": (cues("I <3 you, and you > them", "<i>No.</i>", "No."), "I <3 you, and you > them\nNo.\nNo.\n"),
    "scrolling.srt": (cues("One", "One\nTwo", "Two\nThree", "Three\nFour"), "One\nTwo\nThree\nFour\n"),
    "poem.csv": (POEM * 2, POEM * 2),
    "commas.csv": (
        "id,text,likes\n1,Well, it rained,5\n2,Oh, no, not again,7\n",
        "Well, it rained\nOh, no, not again\n",
    ),
    "left.json": (meta("I left the group because it buzzed"), "Zoe: I left the group because it buzzed\n"),
    "control.json": (r'{"messages": [{"from": "Zoé", "from_id": 1, "text": "a\x01 \\x01"}]}', "Zoé: a \\x01\n"),
    "thousands.csv": ("id,text\n1,We paid 1,000\n2,It sold 2,500 copies\n", "We paid 1,000\nIt sold 2,500 copies\n"),
    "talks.csv": (f'Speaker,Abstract\nAnn,"{PROSE}"\nBo,"{MORE}"\n', lines(PROSE, MORE)),
    "kinds.json": (
        json.dumps([{"type": "service", "text": PROSE}, {"text": MORE}]),
        lines(PROSE, MORE),
    ),
    "paragraphs.json": (json.dumps([{"content": [PROSE, MORE]}]), lines(PROSE, MORE)),
    "percent.md": ("It was 100%% true.\n\nTwo.\n\n%%a note%%\n\nThree.", "It was 100%% true.\n\nTwo.\n\nThree.\n"),
    "gesture.md": ("<sigh>\nI went *home*.\n\n[Anna]: Hello", "<sigh>\nI went home.\n\n[Anna]: Hello\n"),
    "gesture.txt": (stamped(*GESTURES), lines(*GESTURES)),
    "year.txt": ('[LINE]\n\n10:01\tBen\t"My list\n\nuntil 2025"\n', "Ben: My list until 2025\n"),
    "invitation.eml": (f"Subject: Party\n\n{INVITATION}", INVITATION),
    "answer.eml": ("Subject: Re\n\nAt 5, café.\nAs you asked:\n> When?\n", "At 5, café.\nAs you asked:\n"),
    "photo.eml": (PHOTO_IN_MAIL, BOTH),
    "short.txt": ("Zoë & René".encode("cp1252"), "Zoë & René\n"),
}


@pytest.mark.parametrize("name", WHOLE)
def test_no_words_vanish_or_change(name):
    content, text = WHOLE[name]
    assert galton.read(write(name, content)).text == text


def test_a_short_line_in_a_doubtful_encoding_is_refused_and_not_garbled(refused):
    assert "Save it as UTF-8" in refused("read", write("note.txt", "Dzień dobry, żono".encode("cp1250")))


def test_an_epub_that_is_a_folder_gives_its_chapters_in_order():
    zipfile.ZipFile(io.BytesIO(make.epub({"z.xhtml": PROSE, "a.xhtml": MORE}))).extractall("books/Log.epub")
    assert galton.read("books/Log.epub").text == galton.read("books").text == BOTH


def test_the_parts_of_a_long_chat_are_joined_oldest_first():
    for part in range(1, 12):
        write(f"meta/message_{part}.json", meta(f"part {part}"))
    assert galton.read("meta").text == lines(*(f"Zoe: part {part}" for part in range(11, 0, -1)))


FOOTNOTES = {"word/footnotes.xml": make.word_part("footnotes", make.paragraphs(MORE))}
NOTE = f"<text:note><text:note-body><text:p>{MORE}</text:p></text:note-body></text:note>"
PARTLY = {
    "code.md": (f"{PROSE}\n\n```\n{MORE}\n```", "about 37% of its words, which are fenced as code"),
    "notes.docx": (make.docx(make.paragraphs(PROSE), more=FOOTNOTES), "about 37% of its words, which are in footnotes"),
    "notes.odt": (make.odt(f"<text:p>{PROSE}{NOTE}</text:p>"), "about 37% of its words, which are in footnotes"),
    "merged.docx": (make.merging_docx("a.bin", bytes(range(256))), "an embedded file"),
    "two.csv": (f'question,answer\n"{MORE}","{PROSE}"\n', 'the words under "question"'),
}


@pytest.mark.parametrize("name", PARTLY)
def test_the_notice_says_when_a_real_share_is_left_out(name):
    content, said = PARTLY[name]
    reading = galton.read(write(name, content))
    assert reading.text == f"{PROSE}\n"
    assert f"Left out {said}" in reading.notice
