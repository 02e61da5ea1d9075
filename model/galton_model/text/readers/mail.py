"""An e-mail (.eml): what its sender wrote, without the headers, the quoted mail or the signature."""

import re
lazy from email import message_from_bytes, policy

from galton_model.text.readers import html_text
from galton_model.text.readers.content import Prose, lost_share
from galton_model.text.source import Source

_QUOTED_HTML = "blockquote[type=cite], .gmail_quote, .gmail_signature, .moz-cite-prefix, .moz-signature"
# Quoted lines, and the "On Monday, Zoé wrote:" before them, which has a date or an address in any language.
_QUOTED_LINES = re.compile(r"(?m)(?:^.*[\d@].*(?:\n.{0,80})?: ?\n+)?(?:^>.*\n?)+")
_END_OF_OWN_WORDS = re.compile(
    r"(?m)^-- $"  # a signature
    r"|^-{3,} ?\w+ \w+(?: \w+)? ?-{3,}$"  # -----Original Message-----
    r"|^(?:_{10,}\n+)?\w{2,5} ?: .+\n(?:\w[\w ]{0,12}: .+\n){2,}"  # Outlook's From, Sent and To above a quotation
)


def recognises(source: Source) -> bool:
    return source.suffix == ".eml" and source.head is not None


def read(source: Source) -> Prose:
    data = re.sub(rb"=[ \t]+\n", b"=\n", re.sub(rb"\r\n?", b"\n", source.data()))  # mail servers may pad a soft break
    message = message_from_bytes(data, policy=policy.default)
    body = message.get_body(("plain", "html"))
    if body is None:
        return Prose("")
    content = body.get_content().replace("\r\n", "\n")
    if body.get_content_subtype() == "html":
        page = html_text.parse(content).body
        whole = html_text.visible_text(page)
        text = html_text.visible_text(page, without=_QUOTED_HTML)
    else:
        if str(body.get_param("format")).lower() == "flowed":  # a space at the end of a line joins it to the next
            joint = "" if str(body.get_param("delsp")).lower() == "yes" else " "
            content = re.sub(r"(?<!^--)(?<!\n--) \n(?![\n>])", joint, content)
        whole = content
        text = _QUOTED_LINES.sub("", content)
    text = _END_OF_OWN_WORDS.split(text, maxsplit=1)[0]
    return Prose(re.sub(r"\n{3,}", "\n\n", text), lost_share(text, whole, "which are quoted mail or a signature"))
