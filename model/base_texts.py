"""Prepare novels for training a base: a model that knows a language, but has no characters or places of its own.

python model/base_texts.py nameless english.txt > base.txt     only the sentences that name nobody
python model/base_texts.py renamed english.txt > base.txt      every name swapped for an invented one
python model/base_texts.py whole french.txt german.txt > base.txt

In each file, two blank lines part one book from the next. docs/training.md has the commands that made the bases.
"""

import random
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

WORD = re.compile(r"[^\W\d_]+")
MID_SENTENCE = re.compile(r"(?<=[^\W\d_] |[,;] )[^\W\d_]+")
SENTENCE = re.compile(r".+?(?:(?<!\bMr)(?<!\bMrs)(?<!\bDr)(?<!\bSt)(?<!\b[A-Z])[.!?…]+[\"'”’»«]*(?: |$)|$)")
TYPEWRITER = str.maketrans("‘’“”", "''\"\"")
PASSAGE = 6  # paragraphs in which an invented name stays the same
RENAMED_COPIES = 3
RAREST = 1e-5  # the share of the text that a character needs to be in the alphabet


def names_by_book(books: list[str]) -> list[set[str]]:
    """A word is a name if the book capitalises it in mid-sentence, or if it is never written in lower case.

    German capitalises every noun, so there a name is a word that few other books have.
    """
    counts = [Counter(WORD.findall(book)) for book in books]
    spread = Counter(word for words in counts for word in words)
    inside = [Counter(MID_SENTENCE.findall(book)) for book in books]
    capitalised = sum(n for words in inside for word, n in words.items() if word.istitle())
    if capitalised > 0.15 * sum(words.total() for words in inside):
        return [
            {w for w, n in words.items() if w[0].isupper() and not spread[w.lower()] and n > 1.5 * spread[w]}
            for words in counts
        ]
    return [
        {w for w in words if w[0].isupper() and w != "I" and (mid[w] > words[w.lower()] or not spread[w.lower()])}
        for words, mid in zip(counts, inside, strict=True)
    ]


def nameless(books: list[str]) -> Iterator[list[str]]:
    """The paragraphs of each book, without the sentences that have a name."""
    for book, names in zip(books, names_by_book(books), strict=True):
        paragraphs = (SENTENCE.findall(paragraph) for paragraph in book.split("\n"))
        kept = ("".join(s for s in sentences if names.isdisjoint(WORD.findall(s))).strip() for sentences in paragraphs)
        yield [text for text in kept if text.count("“") == text.count("”") and text.count('"') % 2 == 0 and text]


def whole(books: list[str]) -> Iterator[list[str]]:
    return ([line for line in book.split("\n") if line] for book in books)


def renamed(books: list[str]) -> Iterator[list[str]]:
    """A name lasts for only a few paragraphs, so the only way to predict it is to copy it from the context."""
    all_names, following, chance = names_by_book(books), defaultdict(list), random.Random(0)
    for name in sorted({name.lower() for names in all_names for name in names if name.isascii()}):
        for end in range(len(name) + 1):
            following[f"^{name}"[end]].append(f"{name}$"[end])

    def invent() -> str:
        name = "^"
        while (letter := chance.choice(following[name[-1]])) != "$":
            name += letter
        return name[1:].title() if 4 <= len(name) <= 9 else invent()

    for paragraphs, names in [*zip(whole(books), all_names, strict=True)] * RENAMED_COPIES:
        done = []
        for first in range(0, len(paragraphs), PASSAGE):
            passage = re.sub(r"\b(Mrs?|Dr|St)\.? (?=[A-Z])", "", "\n".join(paragraphs[first : first + PASSAGE]))
            swaps = {name: invent() for name in sorted(names.intersection(WORD.findall(passage)))}
            done += "".join(swaps.get(part, part) for part in re.split(f"({WORD.pattern})", passage)).split("\n")
        yield done


def main(way: str, *files: str) -> str:
    """People's texts differ in their quotation marks and blank lines, so the books do too."""
    chance, texts = random.Random(0), []
    for file in files:
        books = Path(file).read_text(encoding="utf-8").split("\n\n\n")
        for paragraphs in {"nameless": nameless, "renamed": renamed, "whole": whole}[way](books):
            book = chance.choice(["\n", "\n\n"]).join(paragraphs)
            texts.append(book.translate(TYPEWRITER) if chance.random() < 0.4 else book)
    counts = Counter(text := "\n\n".join(texts))
    rare = {c for c, n in counts.items() if n < RAREST * len(text) and not c.isascii()}
    return "\n".join(filter(rare.isdisjoint, text.split("\n")))


if __name__ == "__main__":
    sys.stdout.buffer.write(main(*sys.argv[1:]).encode())
