"""A file that gives no text gets one line, and no file can reach another or fill the memory."""

from pathlib import Path

import pytest

import documents as make
import galton
from documents import CHAT, PROSE, write
from galton_model.text import source
from samples import KINDS, ODT, PAGES


def with_password(archive):
    flags = archive.index(b"PK\x01\x02") + 8
    return archive[:flags] + b"\x01" + archive[flags + 1 :]


ENCRYPTED = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'11' * 32}>/U<{'22' * 32}>>>/ID[<00><00>]"
PROTECTED = {"META-INF/encryption.xml": '<encryption><CipherReference URI="OPS/a.xhtml"/></encryption>'}
ENTITIES = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(9))
ENDLESS = f'<!DOCTYPE d [<!ENTITY e0 "ha">{ENTITIES}]>'
REFUSED = {
    "scan.pdf": (make.pdf([[(290, 40, "1")], []]), "probably a scan"),
    "locked.pdf": (make.pdf(PAGES, ENCRYPTED), "is locked"),
    "locked.docx": (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "is locked"),
    "locked.epub": (make.epub({"a.xhtml": PROSE}, PROTECTED), "is locked"),
    "locked.zip": (with_password(make.zipped({"_chat.txt": make.iphone()})), "is locked"),
    "locked.odt": (make.odt(ODT, manifest="<manifest><encryption-data/></manifest>"), "is locked"),
    "endless.docx": (make.docx(make.paragraphs("&e9;"), ENDLESS), "damaged"),
    "old.doc": (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "Save it as .docx"),
    "blank.docx": (make.docx(""), "no text"),
    "photos.zip": (make.zipped({"a.png": b"\x89PNG\r\n\x1a\n" + bytes(range(256))}), "no text"),
    "sheet.xlsx": (make.zipped({"[Content_Types].xml": "<Types/>"}), "isn't plain text"),
    "headings.csv": ("id,likes,text\n", "no text"),
    "numbers.csv": ("id,likes,text\n1,5,\n2,7,\n", "Choose one with --column: id, likes and text"),
    "comma.jsonl": ('{"text": "one"}\n{"text": "two"} and\n', "line 2 isn't JSON"),
    "quote.csv": ('id,text\n1,one\n2,two\n3,three\n4,"four\n', "Line 5"),
} | {
    name: (KINDS[name][0][: len(KINDS[name][0]) // 2], "damaged or cut short")
    for name in (
        "essay.docx",
        "story.PDF",
        "story.epub",
        "letter.rtf",
        "iphone.zip",
        "result.json",
        "tweets.js",
        "essay.odt",
        "notes.enex",
    )
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_file_that_gives_no_text_gets_one_line(refused, name):
    content, said = REFUSED[name]
    assert said in refused("train", write(name, content))


@pytest.mark.parametrize("name", ["big.zip", "big.docx", "big.epub"])
def test_an_archive_that_unpacks_past_the_limit_is_refused(refused, monkeypatch, name):
    monkeypatch.setattr(source, "MOST_BYTES", 2**20)
    half = "word " * 2**17
    parts = {"a.txt": half, "b.txt": half}
    made = {"big.zip": make.zipped(parts), "big.docx": make.docx(half * 2), "big.epub": make.epub(parts)}
    assert f"{name} unpacks to too much text" in refused("read", write(name, made[name]))


def test_attachments_count_for_nothing_against_the_limit(monkeypatch):
    monkeypatch.setattr(source, "MOST_BYTES", 2**20)
    archive = make.zipped({"_chat.txt": make.iphone(), "a.mp4": b"\0\0\0\x18ftypmp42" + bytes(2**21)})
    assert galton.read(write("chat.zip", archive)).text == CHAT


def test_no_document_reaches_another_file(cli):
    secret = write("secret.xhtml", "SECRET").absolute()
    entity = f'<!DOCTYPE d [<!ENTITY x SYSTEM "{secret.as_uri()}">]>'
    files = {
        "entity.docx": make.docx(make.paragraphs("Words &x;"), entity),
        "outside.epub": make.epub({"a.xhtml": "Words", "../secret.xhtml": "", secret.as_posix(): ""}),
        "frame.html": f'{entity}<p>Words &x;<iframe src="secret.xhtml"></iframe><object data="secret.xhtml">',
        "embed.md": "Words ![[secret.xhtml]] ![](secret.xhtml)",
        "escape.zip": make.zipped({"a.txt": "Words", "../b.txt": "Words", secret.as_posix(): "Words"}),
    }
    for name, content in files.items():
        result = cli("read", write(name, content))
        assert "SECRET" not in result.out + result.err
        assert "Words" in result.out or "damaged" in result.err
    assert {path.name for path in Path().iterdir()} == {*files, secret.name}
    assert secret.read_bytes() == b"SECRET"


def test_a_damaged_page_with_a_chats_name_is_passed_over_in_a_folder(cli):
    write("notes/a.txt", PROSE)
    write("notes/message_1.html", "<p>Un café très serré, déjà.".encode() * 20 + b"It\x92s")
    result = cli("read notes")
    assert result.out == f"{PROSE}\n"
    assert "(message_1.html): damaged" in result.err
