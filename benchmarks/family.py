"""How well the filler and the translator do.

python benchmarks/family.py CORPORA
"""

import datetime
import random
import re
import sys
import tempfile
from pathlib import Path

from galton import number_words
from running import galton, report

DATES = ("%d %B %Y", "%B %d, %Y", "%A, %d %b %Y", "%b %d %Y", "%d.%m.%Y", "%a %d %B, %Y")


def write_rows(path: Path, rows: list[tuple[str, str]]) -> None:
    path.write_text("".join(f"{first}\t{second}\n" for first, second in rows), encoding="utf-8")


def blanks(folder: Path, corpora: Path) -> None:
    (folder / "alice.txt").write_bytes((corpora / "other" / "alice.txt").read_bytes())
    marks = galton(folder, "eval alice.txt -m blanks")
    report("Single blanks in Alice", f"{marks['accuracy']:.1%}; the GPT {marks['gpt_accuracy']:.1%}")


def authors(folder: Path, corpora: Path) -> None:
    rows = []
    for author, book in (("Austen", "austen-emma"), ("Melville", "melville-moby-dick")):
        text = (corpora / "english" / f"{book}.txt").read_text(encoding="utf-8")
        sentences = [sentence for sentence in re.split(r"(?<=[.!?])\s+|\n", text) if 60 < len(sentence) < 160]
        rows += [(sentence, author) for sentence in random.Random(0).sample(sentences, 1000)]
    write_rows(folder / "authors.tsv", rows)
    found = galton(folder, "embed authors.tsv")
    report("Austen or Melville", ", ".join(f"{key} {found[key]:.1%}" for key in ("accuracy", "untrained", "majority")))


def numbers(folder: Path) -> None:
    """Held-out numbers, drawn evenly within each magnitude, and written in every way."""
    chance = random.Random(0)
    for digits in range(2, 7):
        held = [number for number in range(10 ** (digits - 1), 10**digits) if number_words.is_held_out(number)]
        rows = []
        for number in chance.choices(held, k=600):
            words = number_words.english(number, chance.choice([" ", " and "]))
            words = chance.choice([words, words.replace("-", " "), words.replace(" ", "-")])
            rows.append((chance.choice([words, words.title(), words.upper()]), number_words.spanish(number)))
        write_rows(folder / "test.tsv", rows)
        report(f"Numbers of {digits} digits", f"{galton(folder, 'eval test.tsv -m numbers')['accuracy']:.1%}")


def dates(folder: Path) -> None:
    chance = random.Random(0)
    days = [datetime.date(1900, 1, 1) + datetime.timedelta(day) for day in chance.sample(range(55_000), 21_000)]
    rows = [(day.strftime(chance.choice(DATES)), day.isoformat()) for day in days]
    write_rows(folder / "dates.tsv", rows[1000:])
    write_rows(folder / "test.tsv", rows[:1000])
    run = galton(folder, "train dates.tsv --task translate --seconds 60")
    report(
        "Dates to ISO form", f"{galton(folder, 'eval test.tsv -m dates')['accuracy']:.1%} after {run['seconds']:.0f} s"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        blanks(Path(scratch), Path(sys.argv[1]))
        authors(Path(scratch), Path(sys.argv[1]))
        numbers(Path(scratch))
        dates(Path(scratch))
