"""A small file of each kind that Galton reads, with its right text."""

import json
import textwrap

import documents as make
from documents import BOTH, CHAT, MORE, PROSE, SAID, VERSE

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
