"""Train a base: a model that knows a language and copies names from its context, but has no names of its own.

python model/train_base.py START.safetensors OUTPUT.safetensors --minutes 100 english.txt

In each piece of text, every name is swapped for an invented one. Its first mention is not scored, so the model never
learns to make up a name, and it can get the later mentions only by copying.

In each file, two blank lines part one book from the next. docs/training.md has the commands that made the bases.
A new base needs an entry in galton_model/traits.py.
"""

import argparse
import math
import random
import re
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np

from galton_model.card import Card
from galton_model.checkpoint import Checkpoint
from galton_model.network.scoring import Batch
from galton_model.text.alphabet import Alphabet
from galton_model.text.pieces import NO_TARGET, Pieces
from galton_model.training.device import find_device
from galton_model.training.finetune import grown_weights
from galton_model.training.hyperparameters import Hyperparameters, schedule_at
from galton_model.training.optimiser import Optimiser
from galton_model.training.recipes import FromScratch
from galton_model.training.step import backpropagate

WORD = re.compile(r"([^\W\d_]+)")
MID_SENTENCE = re.compile(r"(?<=[^\W\d_] |[,;] )[^\W\d_]+")
TITLE = re.compile(r"\b(Mrs?|Dr|St|M|Sr)\.? (?=[A-Z])")
OPENING = re.compile(r"(?:\n|[.!?] )(?=\S)")
TYPEWRITER = str.maketrans("‘’“”", "''\"\"")
RAREST = 1e-5  # the share of the text that a character needs to be in the alphabet
HELD_OUT = 0.01  # the share of each book, from its end
ROWS = 32  # in a batch
DRILLS = 3  # of those rows. They are lists of names, which start the copying off
DRILLS_UNTIL = 1 / 3  # a share of the run
LEARNING_RATE = 0.7
WARM_UP = 50  # steps
SAVE_EVERY = 250  # steps
NAME_LENGTHS = range(4, 11)
TYPEWRITTEN_SHARE = 0.4  # of the books
GERMAN_CAPITALS = 0.15  # a language that capitalises more of the words in mid-sentence does so to its nouns
MENTIONS_PER_BOOK = 2.5  # there, a name is a word that one book uses this often for each book that has it

type Piece = list[tuple[str, bool]]  # stretches of text, and whether each is scored


class Inventor:
    """Makes up names with the same pairs of letters as real ones."""

    def __init__(self, names: set[str]) -> None:
        self.following = defaultdict(list)
        for name in sorted(map(str.lower, names)):
            for letter, after in zip(f"^{name}", f"{name}$", strict=True):
                self.following[letter].append(after)

    def __call__(self) -> str:
        name = "^"
        while (letter := random.choice(self.following[name[-1]])) != "$":
            name += letter
        return name[1:].title() if len(name) in NAME_LENGTHS else self()


@dataclass(frozen=True)
class Book:
    text: str
    held_out: str
    names: set[str]
    invent: Inventor

    def piece(self, start: int, length: int) -> Piece:
        """Cut a piece near `start`. Half open as writing does, with a newline and a sentence, and half at a word."""
        opening = OPENING.search(self.text, start) if random.random() < 0.5 else None
        if opening:
            return self.swap_names("\n" + self.text[opening.end() : opening.end() + length], self.names)
        start = self.text.find(" ", start) + random.randrange(2)  # with or without the space
        return self.swap_names(self.text[start : start + length], self.names)

    def drill(self, length: int) -> Piece:
        """Make a list in which a few names keep coming back."""
        names = [self.invent() for _ in range(random.randint(3, 9))]
        separator = random.choice([" ", ", ", "\n"])
        return self.swap_names(separator.join(random.choices(names, k=length // 4)), set(names))

    def swap_names(self, text: str, names: set[str]) -> Piece:
        """Put an invented name in the place of each of `names`, and leave its first mention unscored."""
        piece: Piece = []
        swaps: dict[str, str] = {}
        for part in WORD.split(text):
            is_first_mention = part in names and part not in swaps
            if is_first_mention:
                swaps[part] = self.invent()
            piece.append((swaps.get(part, part), not is_first_mention))
        return piece


def names_by_book(books: list[str]) -> list[set[str]]:
    """Find each book's names: the words that it capitalises in mid-sentence, or that are never in lower case.

    German capitalises every noun, so there a name is a word that few other books have.
    """
    counts = [Counter(WORD.findall(book)) for book in books]
    spread = Counter(word for words in counts for word in words)
    inside = [Counter(MID_SENTENCE.findall(book)) for book in books]
    capitalised = sum(n for words in inside for word, n in words.items() if word.istitle())
    capitalises_nouns = capitalised > GERMAN_CAPITALS * sum(words.total() for words in inside)

    def is_name(word: str, words: Counter[str], mid_sentence: Counter[str]) -> bool:
        if not word[0].isupper():
            return False
        never_lower = not spread[word.lower()]
        if capitalises_nouns:
            return never_lower and words[word] > MENTIONS_PER_BOOK * spread[word] - 1
        return word != "I" and (never_lower or mid_sentence[word] > words[word.lower()])

    return [
        {word for word in words if is_name(word, words, mid_sentence)}
        for words, mid_sentence in zip(counts, inside, strict=True)
    ]


def read_books(file: Path, alphabet: Alphabet) -> Iterator[Book]:
    """Read a file's books, and vary their quotation marks and blank lines, as people's texts do."""
    known = set(alphabet.characters)
    texts = []
    for book in TITLE.sub("", file.read_text(encoding="utf-8")).split("\n\n\n"):
        paragraphs = [line for line in book.split("\n") if line and known.issuperset(line)]
        text = random.choice(["\n", "\n\n"]).join(paragraphs)
        texts.append(text.translate(TYPEWRITER) if random.random() < TYPEWRITTEN_SHARE else text)
    all_names = names_by_book(texts)
    invent = Inventor(set().union(*all_names))
    for text, names in zip(texts, all_names, strict=True):
        end = int(len(text) * (1 - HELD_OUT))
        yield Book(text[:end], text[end:], names, invent)


def pieces(books: list[Book], context: int) -> Iterator[Piece]:
    """Yield pieces without end. Each pass over the books is cut anew and shuffled."""
    while True:
        offset = random.randrange(context)
        starts = [(book, start) for book in books for start in range(offset, len(book.text) - 4 * context, context)]
        random.shuffle(starts)
        yield from (book.piece(start, 2 * context) for book, start in starts)


def batch_of(rows: list[Piece], alphabet: Alphabet, context: int) -> Batch:
    inputs = np.zeros((len(rows), context), np.int64)
    targets = np.full((len(rows), context), NO_TARGET)
    for row, piece in enumerate(rows):
        marked = [(alphabet.token_of.get(letter, 0), scored) for text, scored in piece for letter in text]
        tokens, scored = np.array(marked[: context + 1]).T
        inputs[row, : len(tokens) - 1] = tokens[:-1]
        targets[row, : len(tokens) - 1] = np.where(scored, tokens, NO_TARGET)[1:]
    return Batch(inputs, targets)


def train(start: Checkpoint, files: list[Path], minutes: float, grams: int | None) -> Iterator[Checkpoint]:
    """Train from `start`, and yield the model now and then, and at the end."""
    letters = Counter("".join(file.read_text(encoding="utf-8") for file in files))
    common = [letter for letter, count in letters.items() if count >= RAREST * letters.total()]
    alphabet = start.card.alphabet.grown("".join(common))
    books = [book for file in files for book in read_books(file, alphabet)]
    config = replace(start.card.config, grams=grams or start.card.config.grams)
    training = Pieces.consecutive(alphabet.encode("\n".join(book.text for book in books)), config.context)
    held_out = Pieces.consecutive(alphabet.encode("\n".join(book.held_out for book in books)), config.context)
    counts = training.counts(len(alphabet))

    weights = grown_weights(start, alphabet, counts.letters)
    # A table that is repeated a whole number of times gives every n-gram the row that it had.
    weights["embedding.grams"] = np.resize(weights["embedding.grams"], (config.grams, config.width // 2))
    card = Card(
        task=start.card.task,
        config=config,
        alphabet=alphabet,
        counts=counts,
        held_out=held_out.counts(len(alphabet)),
        loss=None,
        lines=False,
        steps=start.card.steps,
        parameters=sum(array.size for array in weights.values()),
    )
    # Weights decay towards zero, so that the names which the start had learned fade away.
    decay = ROWS * config.context / training.characters
    hyper = Hyperparameters(
        config=config,
        finetune=False,
        batch=ROWS * config.context,
        passes=math.inf,
        learning_rate=LEARNING_RATE,
        weight_decay=decay,
        ngram_decay=FromScratch.NGRAM_DECAY * decay,
    )
    optimiser = Optimiser(weights, hyper, find_device("auto", repeatable=False).ops)

    stream = pieces(books, config.context)
    began = time.monotonic()
    share = 0.0
    losses = []
    while share < 1:
        drills = []
        if share < DRILLS_UNTIL:
            drills = [random.choice(books).drill(config.context) for _ in range(DRILLS)]
        batch = batch_of([*drills, *islice(stream, ROWS - len(drills))], alphabet, config.context)
        losses.append(backpropagate(optimiser.transformer, batch).item())
        warming_up = (optimiser.steps + 1) / WARM_UP
        optimiser.step(min(schedule_at(share), warming_up))
        steps = optimiser.steps
        share = (time.monotonic() - began) / (60 * minutes)
        if share >= 1 or steps % SAVE_EVERY == 0:
            print(f"{share:.0%}, {steps:,} steps, loss {np.mean(losses[-SAVE_EVERY:]):.3f}", flush=True)
            loss = card.task.score(optimiser.transformer, held_out).loss if share >= 1 else None
            yield Checkpoint(replace(card, loss=loss, steps=card.steps + steps), optimiser.weights())


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("start", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--minutes", type=float, required=True)
    parser.add_argument("--grams", type=int)
    asked = parser.parse_args()
    random.seed(0)
    for number, model in enumerate(train(Checkpoint.load(asked.start), asked.files, asked.minutes, asked.grams)):
        model.save(asked.output, replace=number > 0)


if __name__ == "__main__":
    main()
