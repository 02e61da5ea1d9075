"""tweets.js, from the archive of a Twitter or X account: its own tweets, oldest first and one to a line."""

import html
import json
import re

from galton_model.text.readers.content import one_line
from galton_model.text.source import Source

_START = re.compile(r"window\.YTD\.tweets?\.part\d+ *=")
_NOT_WRITTEN = re.compile(r"\A(?:@\w+\s+)+|https?://t\.co/\w+")  # whom it replies to, and shortened links


def recognises(source: Source) -> bool:
    return source.suffix in (".js", ".json", ".txt", "") and bool(_START.match(source.head or ""))


def read(source: Source) -> str:
    tweets = [entry.get("tweet", entry) for entry in json.loads(source.as_written().partition("=")[2].rstrip("; \n"))]
    tweets.sort(key=lambda tweet: int(tweet.get("id_str", tweet.get("id", 0))))  # ids grow with time
    texts = (tweet.get("full_text") or tweet.get("text", "") for tweet in tweets)
    lines = (one_line(html.unescape(_NOT_WRITTEN.sub("", text))) for text in texts if not text.startswith("RT @"))
    return "\n".join(filter(None, lines))
