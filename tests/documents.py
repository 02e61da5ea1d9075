"""Small documents and exports, written as their programs write them."""

import io
import json
import zipfile
from pathlib import Path

PROSE = (
    "The keeper climbed the stairs at dusk and lit the great lamp, as he had done on every evening since the spring, "
    "and then he sat down by the window to watch the boats come home."
)
MORE = "Nobody came to the café that night — so he wrote it all down in the log, and went to bed before the tide."
BOTH = f"{PROSE}\n\n{MORE}\n"
VERSE = "The sea is grey,\nThe gulls are loud,\nThe boats are away\nUnder the cloud."
SAID = [("Zoé", "Are you coming to the café? 😀"), ("Tom Reed", "Yes: at six. Wait for me"), ("Zoé", "Good")]
CHAT = "".join(f"{name}: {words}\n" for name, words in SAID)


def encoded(content):
    return content if isinstance(content, bytes) else content.encode()


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(encoded(content))
    return path


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 1)
    return data.getvalue()


def word_part(name, content):
    return f'<w:{name} xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">{content}</w:{name}>'


def docx(body, prologue="", more=None):
    document = prologue + word_part("document", f"<w:body>{body}</w:body>")
    parts = {"[Content_Types].xml": "<Types/>", "word/document.xml": document, "word/header1.xml": "<p>Draft</p>"}
    return zipped(parts | (more or {}))


def merging_docx(name, content):
    """A document of one paragraph, after which another file has been merged in."""
    links = f'<Relationships><Relationship Id="chunk" Target="{name}"/></Relationships>'
    more = {"word/_rels/document.xml.rels": links, f"word/{name}": content}
    return docx(paragraphs(PROSE) + '<w:altChunk w:id="chunk"/>', more=more)


def flat_odt(body, styles=""):
    namespaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "text", "style")
    )
    content = f"<office:automatic-styles>{styles}</office:automatic-styles><office:body>{body}</office:body>"
    return f"<office:document {namespaces}>{content}</office:document>"


def odt(body, styles="", manifest="<manifest/>"):
    kind = "application/vnd.oasis.opendocument.text"
    return zipped({"mimetype": kind, "content.xml": flat_odt(body, styles), "META-INF/manifest.xml": manifest})


def paragraphs(text):
    return "".join(f"<w:p>\n  <w:r><w:t>{line}</w:t></w:r>\n</w:p>" for line in text.split("\n"))


def epub(chapters, more=None):
    """The archive holds the chapters in the opposite order to the one in which they are read."""
    items = "".join(f'<item id="{name}" href="{name.replace(" ", "%20")}"/>' for name in chapters)
    spine = "".join(f'<itemref idref="{name}"/>' for name in ["toc", *chapters])
    manifest = f'<manifest><item id="toc" href="toc.xhtml" properties="nav"/>{items}</manifest>'
    page = "<html><head><title/></head><body><p>{}</p></body></html>"
    files = {
        "META-INF/container.xml": '<container><rootfiles><rootfile full-path="OPS/book.opf"/></rootfiles></container>',
        "OPS/book.opf": f'<package xmlns="http://www.idpf.org/2007/opf">{manifest}<spine>{spine}</spine></package>',
        "OPS/toc.xhtml": page.format("Contents"),
    }
    pages = {f"OPS/{name}": page.format(text) for name, text in reversed(chapters.items()) if text}
    return zipped(files | pages | (more or {}))


def pdf(pages, trailer=""):
    """Each page is its lines as (x, y, text), in 10-point Courier."""
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding>>>>>>"
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for lines in pages:
        marks = "".join(f"BT /F 10 Tf {x} {y} Td ({text}) Tj ET\n" for x, y, text in lines) + "0 0 9 9 re f"
        page = f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources{font}/Contents {len(objects) + 2} 0 R>>"
        objects += [page, f"<</Length {len(marks)}>>\nstream\n{marks}\nendstream"]
    text, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{body}\nendobj\n"
    size = len(objects) + 1
    end = f"xref\n0 {size}\n{table}trailer\n<</Size {size}/Root 1 0 R{trailer}>>\nstartxref\n{len(text)}\n%%EOF\n"
    return (text + end).encode("cp1252")


def column(lines, top=760):
    return [(72, top - 12 * number, line) for number, line in enumerate(lines)]


def android(stamp="3/1/24, 1:47\u202fPM - "):
    entries = [
        "Messages and calls are end-to-end encrypted. No one outside of this chat can read them.",
        "Zoé: Are you coming to the café? 😀",
        "Tom Reed: <Media omitted>",
        "Tom Reed: IMG-20240301-WA0001.jpg (file attached)\nYes: at six.\nWait for me",
        'Zoé changed the subject to "Plans: Friday"',
        "Zoé: This message was deleted",
        "Zoé: Good <This message was edited>",
    ]
    return "".join(f"{stamp}{entry}\n" for entry in entries)


def iphone(stamp="[01/03/2024, 13:47:19] "):
    return (
        f"{stamp}Friends: \u200eMessages and calls are end-to-end encrypted.\r\n"
        f"{stamp}Zoé: Are you coming to the café? 😀\r\n"
        f"\u200e{stamp}Tom Reed: \u200eBild weggelassen\r\n"
        f"\u200e{stamp}Tom Reed: menu.pdf • \u200e2 pages \u200edocument omitted\r\n"
        f"\u200e{stamp}~\u202fTom Reed: Yes: at six.\nWait for me \u200e<attached: 0012-PHOTO.jpg>\r\n"
        f"{stamp}Zoé: Good \u200e<This message was edited>\r\n"
    )


def telegram():
    messages = [{"type": "message", "from": name, "from_id": "user1", "text": words} for name, words in SAID]
    messages[1]["text"] = ["Yes: at ", {"type": "bold", "text": "six"}, ".\nWait for me"]
    messages += [
        {"type": "service", "actor": "Zoé", "text": "pinned"},
        {"type": "message", "from": "Zoé", "photo": "a.jpg", "text": ""},
        {"type": "message", "from": "Zoé", "forwarded_from": "News", "text": "Not her words"},
    ]
    return {"name": "Zoé", "type": "personal_chat", "messages": messages}


def messenger():
    def garbled(text):
        return text.encode().decode("latin-1")

    said = enumerate([*SAID, ("Zoé", "Zoé sent an attachment.")])
    messages = [{"sender_name": garbled(who), "timestamp_ms": at, "content": garbled(what)} for at, (who, what) in said]
    photo = {"sender_name": "Tom Reed", "timestamp_ms": 9, "photos": []}
    return json.dumps({"participants": [{"name": "Tom Reed"}], "messages": [photo, *reversed(messages)]})


def meta_page(said):
    """Its newest message is first, and each has a reaction and a date."""
    message = (
        '<section class="_a6-g"><h2 class="_2ph_ _a6-h">{}</h2><div class="_a6-p"><div><div></div><div>{}</div>'
        '<ul class="_a6-q"><li>❤Tom Reed</li></ul></div></div><footer class="_a6-o">Mar 01, 2024</footer></section>'
    )
    return "<html><body><main>" + "".join(message.format(*pair) for pair in reversed(said))


def discord():
    messages = [
        {
            "type": "Default",
            "timestamp": "2024-03-01T09:05:00",
            "content": words,
            "author": {"name": "z", "nickname": name},
        }
        for name, words in SAID
    ]
    messages[1]["author"] = {"name": "Tom Reed"}
    call = messages[0] | {"type": "Call", "content": "Started a call that lasted 3 minutes."}
    return json.dumps({"guild": {"name": "Friends"}, "messages": [*messages, call]})


def tweets():
    texts = {10: "@tom @ann Fish &amp; chips\ntonight https://t.co/abc123", 9: "First light", 11: "RT @tom: not mine"}
    entries = [{"tweet": {"id_str": str(number), "full_text": text}} for number, text in texts.items()]
    return f"window.YTD.tweets.part0 = {json.dumps(entries)}"
