"""From plain files, however they were saved, to one clean text."""

import io
import shutil
import unicodedata
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from galton import model_store
from galton_model.text import cleaning, source
from galton_model.text.cleaning import clean
from galton_model.text.reading import read_text
from quick_training import quick_training  # noqa: F401

FRENCH = "L’été dernier, Zoé a goûté la crème brûlée près du château.\nÇa coûte déjà très cher — dix euros !\n" * 8
SAVED = {
    "byte-order mark": FRENCH.encode("utf-8-sig"),
    "Notepad's Unicode": FRENCH.replace("\n", "\r\n").encode("utf-16"),
    "Windows-1252": FRENCH.replace("\n", "\r\n").encode("cp1252"),
    "decomposed accents": unicodedata.normalize("NFD", FRENCH).encode(),
    "old Mac line ends": FRENCH.replace("\n", "\r").encode(),
    "no-break spaces": FRENCH.replace(" !", "\u00a0!").encode(),
    "no last newline": FRENCH.rstrip().encode(),
    "trailing spaces and blank lines": ("\n" + FRENCH.replace("\n", " \t\n") + "\n\n").encode(),
}


@pytest.mark.parametrize("way", SAVED)
def test_no_ordinary_way_of_saving_a_text_changes_the_model(cli, tmp_path, way):
    for name, data in (("clean", FRENCH.encode()), ("other", SAVED[way])):
        (tmp_path / name).write_bytes(data)
        assert cli(f"train {name} --steps 2 --width 8 -o {name}.model").status == 0
    assert (tmp_path / "other.model").read_bytes() == (tmp_path / "clean.model").read_bytes()


@given(st.text(st.characters() | st.sampled_from("\r\n \x1b\x00\ufeffe\u0301")))
def test_a_clean_text_is_safe_to_print_and_stays_as_it_is(text):
    cleaned = clean(text)
    assert clean(cleaned) == cleaned
    assert all(unicodedata.category(character) != "Cc" or character in "\n\t" for character in cleaned)


def zipped():
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("word/document.xml", FRENCH)
    return data.getvalue()


@pytest.mark.parametrize(
    "data",
    [zipped(), b"%PDF-1.4\n" + b"1 0 obj\n" * 99, b"\x89PNG\r\n\x1a\n" + bytes(range(256))],
    ids=["docx", "pdf", "png"],
)
def test_what_is_not_plain_text_is_never_trained_on(refused, tmp_path, data):
    (tmp_path / "essay").write_bytes(data)
    assert "Save it as .txt" in refused("train essay --raw")


def test_a_folder_gives_its_texts_in_order_and_nothing_else(tmp_path):
    (tmp_path / "b").mkdir()
    for name, data in {
        "c.md": b"three",
        "a.txt": b"one\r\n",
        "b/z.txt": b"two",
        ".secret": b"no",
        "desktop.ini": b"[Folder]",
        "d.docx": zipped(),
    }.items():
        (tmp_path / name).write_bytes(data)
    assert read_text([tmp_path]) == "one\ntwo\nthree\n"


def test_too_much_text_is_refused_before_it_is_read(refused, tmp_path):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(source.MOST_BYTES + 2**20)
    assert "limit is 200 MB" in refused("train huge.txt")


def test_a_text_that_spans_many_chunks_is_cleaned_like_a_short_one(monkeypatch):
    monkeypatch.setattr(cleaning, "CHUNK", 7)
    assert clean(unicodedata.normalize("NFD", FRENCH).replace("\n", "  \r\n")) == FRENCH


@pytest.mark.parametrize("stray", [b"\x92", b"\xe9", b"\xff"])
def test_one_stray_byte_is_pointed_out_and_garbles_nothing(refused, tmp_path, stray):
    (tmp_path / "story.txt").write_bytes(FRENCH.encode() * 4 + b"It" + stray + b"s late.\n" + FRENCH.encode())
    assert "Line 65 of story.txt has a byte that isn't UTF-8" in refused("train story.txt --steps 1")


@pytest.mark.parametrize(
    ("line", "encoding"),
    [
        ("Съешь же ещё этих мягких французских булок, да выпей чаю.\n", "cp1251"),
        ("Съешь же ещё этих мягких французских булок, да выпей чаю.\n", "cp866"),
        ("今天早上我和姐姐一起去市场，我们买了面包和奶酪，然后沿着河边走回家。\n", "gbk"),
        ("今天早上我和姐姐一起去市场，我们买了面包和奶酪，然后沿着河边走回家。\n", "utf-16"),
        ("今朝は姉と市場へ行って、パンとチーズを買ってから川沿いを歩いて帰りました。\n", "shift_jis"),
    ],
)
def test_a_sound_file_in_an_old_encoding_is_not_taken_for_damaged(tmp_path, line, encoding):
    (tmp_path / "old.txt").write_bytes((line * 9).encode(encoding))
    assert read_text([tmp_path / "old.txt"]) == line * 9


@pytest.mark.parametrize(
    "coded",
    [
        "\x1b[32mPASS\x1b[0m",
        "\x1b[?25l\x1b[38:5:2mPASS\x1b(B\x1b[m",
        "\x1b]0;a title\x07\x1b]8;;file:///a\x1b\\PASS\x1b]8;;\x1b\\",
        "P\bPA\bA_\bS_\bS",
    ],
    ids=["colour", "cursor", "title and link", "overstrike"],
)
def test_a_log_gives_its_words_without_any_terminal_code(tmp_path, coded):
    (tmp_path / "run.log").write_bytes(f"{coded} it went well\n".encode() * 12)
    assert read_text([tmp_path / "run.log"]) == "PASS it went well\n" * 12


def test_a_model_and_a_large_video_in_a_folder_are_passed_over_and_named(cli, refused, tmp_path, text_file):
    (folder := tmp_path / "notes").mkdir()
    text_file.rename(folder / "diary.txt")
    shutil.copy(model_store.find("names"), folder / "weights")
    with (folder / "holiday.mp4").open("wb") as file:
        file.write(b"\0\0\0\x18ftypmp42")
        file.truncate(source.MOST_BYTES + 2**20)
    result = cli("train notes --json --steps 1 --width 8")
    assert result.records[0]["characters"] == len(read_text([folder / "diary.txt"]))
    assert "Read 1 file (diary.txt). Passed over 2 files (holiday.mp4, weights)" in result.err
    assert "isn't plain text" in refused("train notes/weights")
