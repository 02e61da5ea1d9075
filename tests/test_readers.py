import json
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import documents as make
import galton
from documents import BOTH, CHAT, MORE, PROSE, SAID, VERSE, write
from galton import model_store
from galton_model.text import source

WORD = make.paragraphs(PROSE) + (
    '<w:p><w:pPr><w:tabs><w:tab w:pos="9"/></w:tabs></w:pPr><w:r><w:instrText>PAGE</w:instrText></w:r>'
    f"<w:del><w:r><w:t>Gone</w:t></w:r></w:del><w:r><w:t>{MORE[:9]}</w:t></w:r>"
    f"<w:ins><w:r><w:t>{MORE[9:]}</w:t></w:r></w:ins></w:p>"
)
WRAPPED = textwrap.wrap(PROSE, 50) + textwrap.wrap(MORE, 50)
PAGES = [
    [(72, 800, "The Log of Tern Rock"), *make.column(lines), (290, 40, f"- {number} -")]
    for number, lines in enumerate([WRAPPED[:2], WRAPPED[2:5], WRAPPED[5:]], 1)
]
HYPHENATED = [
    "The sea was calm and the night was long in the light-",
    "house, where a well-known keeper kept a very well-",
]
RTF = (
    rb"{\rtf1\ansi\ansicpg1251{\fonttbl\f0 Arial;}{\header Draft}\f0 {\b \'cc\'e8}" + b"\xf0"
    rb" \u-10179?\u-8704?{\pict\bin3 }}x}\par "
    rb'{\field{\*\fldinst{HYPERLINK "https://example.org"}}{\fldrslt the link}}}'
)
PAGE = (
    "<html><head><title>Log</title><style>p{}</style></head><body><nav>Home</nav><div>Subscribe</div><main>"
    f"<script>go()</script><p>{textwrap.fill(PROSE, 30)}<p hidden>Cookies<p>{MORE.replace('é', '<b>&eacute;</b>')}"
    f"<p>{VERSE.replace(chr(10), '<br>' + chr(10))}</main><footer>Legal</footer>"
)
NOTE = (
    "---\ntags: [daily]\n---\n# Monday\n\nI **met** [[People/Tom|Tom]] at [the pier](https://example.org).[^1]\n"
    f"![[photo.png]] %%check this%%\n\n"
    f"```js\ngo()\n```\n\n- [x] buy ==oil==\n- see [[Tuesday]]\n\n{VERSE}\n\n#log #sea\n"
)
SIGNS_IN_PROSE = "I use the <script> tag, and so x<y or a>b.\n\nIt is 100%% true.\n\nDear <name>, it is 5%% false.\n"
UNQUOTED = "I woke early, and it rained.\nWe had tea, but no milk.\nIt cleared up, so we walked, slowly.\n"
LONG_VERSE = (
    "This is the light on the headland, that burns through the winter,\n"
    "Over the boats in the bay and the nets that are drying,\n"
    "Over the roofs of the town where the children are sleeping."
)
BOOK = (
    "The Project Gutenberg eBook of The Log\n\n*** START OF THE PROJECT GUTENBERG EBOOK THE LOG ***\n\n"
    f"Produced by Some\nVolunteers\n\n{textwrap.fill(PROSE.replace('great', '_great_'), 70)}\n\n"
    f"[Illustration: A lamp]\n\n{textwrap.fill(MORE, 70)}\n\n\n{VERSE}\n\n{LONG_VERSE}\n\n"
    "*** END OF THE PROJECT GUTENBERG EBOOK THE LOG ***\nLicence"
)
SRT = (
    "1\r\n00:00:01,000 --> 00:00:03,000\r\n{\\an8}<i>Is the lamp\r\nlit?</i>\r\n\r\n"
    "2\r\n00:00:04,000 --> 00:00:05,000\r\n[door creaks]\r\n\r\n"
    "3\r\n00:00:06,000 --> 00:00:07,000\r\n- Since 6.\r\n- Good.\r\n"
)
VTT = (
    "WEBVTT\n\nNOTE by a machine\n\nintro\n00:01.000 --> 00:02.000 align:start\n"
    "<v Tom>fish &amp;<00:01.500><c> chips</c>\n\n"
    "00:02.000 --> 00:03.000\nfish &amp; chips\nfor two\n"
)
TELEGRAM_PAGE = (
    '<div class="page_wrap"><div class="history"><div class="message service"><div class="body">1 March</div></div>'
    '<div class="message default"><div class="body"><div class="date">10:00</div><div class="from_name"> Zoé </div>'
    '<div class="text">One<br>two</div></div></div>'
    '<div class="message default joined"><div class="body"><div class="text">Three</div></div></div></div></div>'
)
POSTS = f'id,link,mood,text\n1,https://example.org/{"long-" * 90},calm,"{PROSE}"\n2,,tired,"{MORE}"\n'
LINES, TWEETS = f"{PROSE}\n{MORE}\n", "First light\nFish & chips tonight\n"
EVERY_CHAT = {"about": "Here is the data you requested. Telegram", "chats": {"list": [make.telegram()]}}
ODT = f"<text:h>{PROSE}</text:h><text:p>{MORE[:6]}<text:s/><text:span>{MORE[7:]}</text:span></text:p>"
ASS = (
    "[Script Info]\nScriptType: v4.00+\n\n[Events]\n"
    "Dialogue: 0,0:00:04.00,0:00:05.00,Default,,0,0,0,,Since six, {\\i1}I{\\i0} think.\n"
    "Comment: 0,0:00:02.00,0:00:03.00,Default,,0,0,0,,check this line\n"
    "Dialogue: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,Is the lamp\\Nlit?\n"
)
TRANSCRIPT = "WEBVTT\n\n" + "".join(f"a1/7-0\n0:0:1.0 --> 0:0:2.5\n<v {name}>{words}</v>\n\n" for name, words in SAID)
TEAMS = "".join(f"<w:p><w:r><w:t>{name}   0:03</w:t><w:br/><w:t>{words}</w:t></w:r></w:p>" for name, words in SAID)
LINE = (
    "[LINE] Chat history with Zoé\nSaved on: 05/03/2024, 10:00\n\nFri, 01/03/2024\n"
    '9:00\tZoé\tAre you coming to the café? 😀\n9:01\tTom Reed\t"Yes: at six.\nWait for me"\n\n'
    "Sat, 02/03/2024\n9:00PM\tZoé\t[Sticker]\n9:01PM\t\tAnn joined the chat\n9:02PM\tZoé\tGood\n"
)
MAIL = (
    "From: zoe@example.org\nSubject: News\nContent-Type: text/plain; charset=utf-8; format=flowed\n"
    "Content-Transfer-Encoding: quoted-printable\n\nTr=C3=A8s bien, I will=20\ncome.\n\n"
    "On 1 March, Tom <tom@example.org> wrote:\n> Will you come?\n\n--=20\nZo=C3=A9\n"
)
EVERNOTE = "<en-export>{}</en-export>".format(
    "".join(
        f"<note><content><![CDATA[<en-note><en-media/><div>{text}</div></en-note>]]></content>"
        "<resource><data>QUJD</data></resource></note>"
        for text in (PROSE, MORE)
    )
)
ENTRIES = [
    {"uuid": "A1", "creationDate": "2024-03-01", "richText": '{"a":"b"}', "text": f"![](a://b)\n{text[:-1]}\\."}
    for text in (PROSE, MORE)
]
REVIEWS = "".join(json.dumps({"stars": 4, "review": {"words": text}}) + "\n" for text in (PROSE, MORE))
LONG_POST = "window.YTD.note_tweet.part0 = " + json.dumps([{"noteTweet": {"noteTweetId": "1", "core": {"text": MORE}}}])

# Each file, what it holds, its text, and words of the line about it.
KINDS = {
    "essay.docx": (make.docx(WORD), BOTH, "a Word document"),
    "poem.docx": (make.docx(make.paragraphs(f"{VERSE}\n\n{VERSE}")), f"{VERSE}\n\n{VERSE}\n", "Word"),
    "no-suffix": (make.docx(WORD), BOTH, "Word"),
    "story.PDF": (make.pdf(PAGES), BOTH, "a PDF"),
    "poem.pdf": (make.pdf([make.column(f"{LONG_VERSE}\n{LONG_VERSE}".split("\n"))]), f"{LONG_VERSE}\n" * 2, "PDF"),
    "hyphens.pdf": (
        make.pdf([make.column([*HYPHENATED, "known log."])]),
        "The sea was calm and the night was long in the lighthouse, "
        "where a well-known keeper kept a very well-known log.\n",
        "PDF",
    ),
    "story.epub": (make.epub({"z one.xhtml": PROSE, "a.xhtml": MORE}), BOTH, "an EPUB book"),
    "essay.odt": (make.odt(ODT), BOTH, "an OpenDocument text"),
    "essay.fodt": (make.flat_odt(ODT), BOTH, "an OpenDocument text"),
    "merged.docx": (make.merging_docx("a.html", f"<p>{MORE}"), BOTH, "a Word document"),
    "film.ass": (ASS, "Is the lamp lit?\nSince six, I think.\n", "the spoken words"),
    "meeting.vtt": (TRANSCRIPT, CHAT, "3 messages from Zoé and Tom Reed"),
    "meeting.docx": (make.docx(TEAMS), CHAT, "3 messages from Zoé and Tom Reed"),
    "line.txt": (LINE, CHAT, "a LINE chat"),
    "message_1.html": (make.meta_page([*SAID, ("Zoé", "Zoé sent an attachment.")]), CHAT, "a Messenger chat"),
    "discord.json": (make.discord(), CHAT, "3 messages from Zoé and Tom Reed"),
    "news.eml": (MAIL, "Très bien, I will come.\n", "which are quoted mail"),
    "notes.enex": (EVERNOTE, BOTH, "an Evernote notebook"),
    "journal.json": (json.dumps({"entries": ENTRIES}), BOTH, "a Day One journal"),
    "reviews.jsonl": (REVIEWS, LINES, 'the column "review.words"'),
    "note-tweet.js": (LONG_POST, f"{MORE}\n", "a Twitter archive"),
    "letter.rtf": (RTF, "Мир 😀\nthe link\n", "an RTF document"),
    "page.html": (PAGE, f"{BOTH}\n{VERSE}\n", "a web page"),
    "note.md": (NOTE, f"Monday\n\nI met Tom at the pier.\n\nbuy oil\nsee Tuesday\n\n{VERSE}\n", "Markdown"),
    "signs.md": (SIGNS_IN_PROSE.replace("so", "<b>so</b>"), SIGNS_IN_PROSE, "Markdown"),
    "book.txt": (BOOK, f"{BOTH}\n{VERSE}\n\n{LONG_VERSE}\n", "a Gutenberg book"),
    "film.srt": (SRT, "Is the lamp lit?\nSince 6.\nGood.\n", "the spoken words"),
    "talk.vtt": (VTT, "fish & chips\nfor two\n", "the spoken words"),
    "posts.csv": (POSTS, LINES, 'the column "text"'),
    "excel.csv": (f"sep=;\nMy posts;\n;\nNr;Beitrag\n1;{PROSE}\n2;{MORE}\n".encode("utf-16"), LINES, '"Beitrag"'),
    "groups.csv": (f"Details,,Values,\n{POSTS}", LINES, 'the column "text"'),
    "bare.tsv": (f'1\t"Oh" she said\n2\t{MORE}\n', f'"Oh" she said\n{MORE}\n', 'the column "2"'),
    "names.csv": ("Anna\nBob\nSmith, Jo\nCy\n", "Anna\nBob\nSmith, Jo\nCy\n", "a table"),
    "unquoted.csv": (UNQUOTED, UNQUOTED, "a table"),
    "notes.zip": (make.zipped({"a.txt": MORE, "b.txt": MORE.encode() * 9 + b"It\x92s"}), f"{MORE}\n", "(b.txt)"),
    "android.txt": (make.android(), CHAT, "a WhatsApp chat: 3 messages from Zoé and Tom Reed"),
    "iphone.zip": (make.zipped({"_chat.txt": make.iphone(), "menu.pdf": make.pdf(PAGES)}), CHAT, "(menu.pdf)"),
    "result.json": (json.dumps(make.telegram()), CHAT, "a Telegram chat"),
    "account.json": (json.dumps(EVERY_CHAT), CHAT, "a Telegram chat"),
    "messages.html": (TELEGRAM_PAGE, "Zoé: One two\nZoé: Three\n", "a Telegram chat"),
    "message_1.json": (make.messenger(), CHAT, "a Messenger chat"),
    "tweets.js": (make.tweets(), TWEETS, "a Twitter archive"),
    "twitter.zip": (make.zipped({"data/tweets.js": make.tweets(), "data/like.js": "[]"}), TWEETS, "Twitter"),
    "essays.zip": (
        make.zipped({"b.txt": MORE, "a.docx": make.docx(make.paragraphs(PROSE)), "__MACOSX/a.txt": "no"}),
        LINES,
        "as a Word document and a text file.",
    ),
}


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
    "stamp",
    [
        "01.03.24, 13:47",
        "2024-03-01, 1:47 p. m.",
        "1/3/2024 13:47",
        "1.3.2024 klo 13.47",
        "2024/3/1 下午1:47",
        "2024. 3. 1. 오후 1:47",
        "2024-03-01 13 h 47",
        "1.03.24 г., 13:47 ч.",
        "١\u200f/٣\u200f/٢٠٢٤، ١:٤٧ م",
        "13:47, 01/03/2024",
    ],
)
def test_whatsapp_is_read_in_any_date_style(stamp):
    for export in (make.android(f"{stamp} - "), make.iphone(f"[{stamp}] ")):
        assert galton.read(write("chat.txt", export)).text == CHAT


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


def test_a_speaker_is_chosen_by_any_part_of_the_name_across_files(cli, refused):
    write("a.txt", make.android())
    write("b.txt", "3/1/24, 1:47 - Tom Hale: hello\n")
    assert cli("read a.txt b.txt --speaker reed").out == "Tom Reed: Yes: at six. Wait for me\n"
    assert "The speakers are Tom Reed and Tom Hale" in refused("read a.txt b.txt --speaker tom")
    assert "The speakers are Zoé and Tom Reed" in refused("read a.txt --speaker Ann")
    assert "--column applies to a table" in refused("read a.txt --column text")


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


def test_the_window_previews_a_chat_and_starts_over_with_one_speaker(open_window):
    window = open_window()
    window.drop(write("chat.txt", make.android() * 2))
    window.until(lambda: window.training.run.preview)
    assert window.training.run.preview.text == CHAT * 2
    window.click("Tom Reed")
    window.until(lambda: not window.training.busy)
    assert window.training.run.preview.text == "Tom Reed: Yes: at six. Wait for me\n" * 2
    assert "at least 100" in window.state.message.text
    assert (model_store.own(), window.state.active.name) == ({}, "small")


@given(
    st.lists(
        st.tuples(st.sampled_from(["Zoé", "王伟"]), st.text("a1 :,\"'é😀-/", max_size=30).map("a{}z".format)),
        min_size=2,
        max_size=5,
    )
)
@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_every_export_of_a_chat_gives_the_same_lines(said):
    messages = [{"from": name, "from_id": "", "text": words} for name, words in said]
    whatsapp = write("chat.txt", "".join(f"3/1/24, 1:47 - {name}: {words}\n" for name, words in said))
    telegram = write("result.json", json.dumps({"messages": messages}))
    assert galton.read(whatsapp).text == galton.read(telegram).text
    assert galton.read(whatsapp).text.count("\n") == len(said)
