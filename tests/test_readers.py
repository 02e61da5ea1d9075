"""Each kind of file gives its words, through each command that reads one."""

import subprocess
import sys
from pathlib import Path

import pytest

import documents as make
import galton
from documents import PROSE, write
from samples import KINDS, NOTE, POSTS, TWEETS


@pytest.mark.parametrize("name", KINDS)
def test_each_kind_of_file_gives_its_words_and_a_line_that_says_so(cli, name):
    content, text, said = KINDS[name]
    result = cli("read", write(name, content))
    assert result.out == text
    (line,) = result.err.splitlines()
    assert said in line


@pytest.mark.parametrize("name", ["line.txt", "android.txt", "news.eml", "meeting.vtt", "film.ass"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_any_line_ends_give_the_same_words(name, line_end):
    content, text, _ = KINDS[name]
    assert galton.read(write(name, content.replace("\n", line_end))).text == text


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("notes.txt", "# Monday\n**bold** and <b>tags</b>, a, b\n"),
        ("page.php", "<!DOCTYPE html>\n<p><?= $name ?></p>\n"),
        ("log.txt", "[2024-03-01 10:00:00] INFO: started\n[2024-03-01 10:00:01] ERROR: stopped\n" * 3),
        ("diary.txt", "".join(f"{day}/3/24, 10:00 - Day {day}: rain again\n" for day in range(1, 9))),
        ("essay.txt", f"{PROSE}\n" * 5 + make.android("3/1/24, 1:47 - ")),
    ],
)
def test_an_ordinary_text_or_source_file_is_learned_as_it_is(cli, name, text):
    result = cli("read", write(name, text))
    assert (result.out, result.err) == (text, "")


def test_raw_turns_the_readers_off(cli, refused):
    result = cli("read --raw --json", write("note.md", NOTE))
    assert (result.records, result.err) == ([{"text": NOTE, "read": ["note.md"], "skipped": []}], "")
    assert "--speaker can't go with --raw" in refused("read note.md --raw --speaker Tom")


def test_a_column_is_chosen_by_heading_or_number(cli, refused):
    write("posts.csv", POSTS)
    assert cli("read posts.csv --column MOOD").out == cli("read posts.csv --column 3").out == "calm\ntired\n"
    assert "are id, link, mood and text" in refused("read posts.csv --column body")
    assert "--speaker applies to a chat" in refused("read posts.csv --speaker Tom")


def test_a_folder_gives_its_writing_and_names_the_rest(cli):
    written = {"a.md": "**one**", "b/data/tweets.js": make.tweets(), "c.html": "<p>two"}
    rest = {"b/data/like.js": "[]", "c_files/a.js": "go()", "d.excalidraw.md": "YnRd", "e.svg": "<svg/>"}
    for name, content in (written | rest | {"f.pdf": make.pdf([[]]), "g.csv": "1,2\n3,4", "~$a.docx": "owner"}).items():
        write(f"vault/{name}", content)
    result = cli("read vault --json")
    read, skipped = ([str(Path("vault", name)) for name in names] for names in (written, [*rest, "f.pdf", "g.csv"]))
    assert result.records == [{"text": f"one\n{TWEETS}two\n", "read": read, "skipped": skipped}]
    assert "not writing or a scan" in result.err


def test_plain_text_imports_no_library_for_documents(text_file):
    program = f"import galton, sys; galton.read({str(text_file)!r}); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert not {"pypdfium2", "selectolax", "striprtf", "markdown_it", "trafilatura", "pysubs2", "torch"} & {*modules}


def test_train_eval_and_render_take_what_read_prints(cli):
    write("chat.txt", make.android() * 9)
    write("plain.txt", cli("read chat.txt --speaker Zoé").out)
    commands = {
        "train {} --steps 1 --width 8 -o {}.model": "model",
        "render --text {} -m names --style multiples --length 3 --seed 1 -o {}.svg": "svg",
    }
    for command, suffix in commands.items():
        assert "18 messages from Zoé" in cli(command.format("chat.txt --speaker Zoé", "a")).err
        cli(command.format("plain.txt", "b"))
        assert Path(f"a.{suffix}").read_bytes() == Path(f"b.{suffix}").read_bytes()
    assert cli("eval chat.txt --speaker Zoé -m names").out == cli("eval plain.txt -m names").out != ""


def test_python_takes_the_same_options_and_warns_of_what_it_made():
    posts = write("posts.csv", POSTS + "3,,zzz,\n" * 30)
    with pytest.warns(UserWarning, match='the column "mood"'):
        model = galton.train(posts, column="mood", steps=1, width=8)
    assert model.card.alphabet.unknown("kz") == "k"
    assert not galton.train(posts, raw=True, steps=1, width=8).card.alphabet.unknown("kz/")
    with pytest.raises(galton.Mistake, match="speaker applies to a chat"):
        galton.poster(model, text=posts, speaker="Tom")


def test_a_poster_of_a_file_as_it_is_can_be_drawn_again(cli):
    write("vow.md", "I *do*")
    cli("render --text vow.md --raw -m names --style multiples -o old.svg")
    assert cli("render --from old.svg --text vow.md -o new.svg").status == 0
    assert Path("new.svg").read_bytes() == Path("old.svg").read_bytes()


@pytest.mark.parametrize("name", [*(name for name in KINDS if "." in name), "missing.htm"])
def test_a_files_name_is_never_taken_for_the_text(name):
    if name in KINDS:
        write(name, "")
    with pytest.raises(galton.Mistake, match=r"as a pathlib\.Path"):
        galton.train(name)
