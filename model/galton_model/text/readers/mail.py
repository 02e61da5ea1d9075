"""An e-mail (.eml): what its sender wrote, without the headers, the quoted mail or the signature."""

import re
from collections.abc import Iterator
lazy from email import message_from_bytes, policy
lazy from email.message import EmailMessage, MIMEPart

from galton_model.text.decoding import encoding_of
from galton_model.text.readers import html_text
from galton_model.text.readers.content import Prose, lost_share
from galton_model.text.source import Source

_QUOTED_HTML = "blockquote[type=cite], .gmail_quote, .gmail_signature, .moz-cite-prefix, .moz-signature"
# "On 1 March, Tom <tom@example.org> wrote:", perhaps on two lines. In any language it has an address, a time or a year.
_ATTRIBUTION = r"^.*(?:\w@\w|\d:\d\d|\d{4}).*(?:\n.{0,40})?: ?\n+"
_QUOTED_LINES = re.compile(rf"(?m)(?:{_ATTRIBUTION})?(?:^>.*\n?)+")
# Outlook quotes a mail under its headers, with no mark on each line.
_FROM = "From|Von|De|Da|Van|Från|Fra|Od|От"
_QUOTED_HEADERS = rf"^(?:[-_]{{3,}}.*\n+)?(?:{_FROM}) ?: .+\n(?:\w[\w ]{{0,12}}: .+\n){{2,}}"
_END_OF_OWN_WORDS = re.compile(rf"(?m)^-- $|^-+ ?Original Message ?-+$|{_QUOTED_HEADERS}")


def recognises(source: Source) -> bool:
    return source.suffix == ".eml" and source.head is not None


def read(source: Source) -> Prose:
    data = re.sub(rb"\r\n?", b"\n", source.data())
    data = re.sub(rb"=[ \t]+\n", b"=\n", data)  # mail servers may pad a soft line break
    message: EmailMessage = message_from_bytes(data, policy=policy.default)
    own_parts = []
    whole = ""
    for part in _text_parts(message):
        content = _decode(part)
        if part.get_content_subtype() == "html":
            page = html_text.parse(content).body
            whole += html_text.visible_text(page)
            own_parts.append(html_text.visible_text(page, without=_QUOTED_HTML))
        else:
            whole += content
            own_parts.append(_QUOTED_LINES.sub("", _unflow(content, part)))
    text = _END_OF_OWN_WORDS.split("\n\n".join(own_parts), maxsplit=1)[0]
    return Prose(re.sub(r"\n{3,}", "\n\n", text), lost_share(text, whole, "which are quoted mail or a signature"))


def _text_parts(part: MIMEPart) -> Iterator[MIMEPart]:
    """Yield the parts of the body. A photo in the middle of the text divides it into several."""
    if part.get_content_type() == "multipart/mixed":
        for inner in part.iter_parts():
            yield from _text_parts(inner)
    elif body := part.get_body(("plain", "html")):
        yield body


def _decode(part: MIMEPart) -> str:
    if part.get_content_charset() in (None, "us-ascii", "unknown-8bit"):  # which says nothing of other bytes
        data = part.get_payload(decode=True)
        assert isinstance(data, bytes)
        text = data.decode(encoding_of(data) or "utf-8", "replace")
    else:
        text = part.get_content()
    return text.replace("\r\n", "\n")


def _unflow(text: str, part: MIMEPart) -> str:
    """Undo `format=flowed`, in which a space at the end of a line joins it to the next."""
    if str(part.get_param("format")).lower() != "flowed":
        return text
    joint = "" if str(part.get_param("delsp")).lower() == "yes" else " "
    return re.sub(r"(?<!^--)(?<!\n--) \n(?![\n>])", joint, text)
