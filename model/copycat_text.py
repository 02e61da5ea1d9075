"""The lines that the bundled `copycat` model learned. Each repeats an invented name, which it can only get by copying.

python model/copycat_text.py drills > drills.txt     half of the lines are just a name, said over and over
python model/copycat_text.py > sentences.txt
"""

import random
import string
import sys

LINES = 60_000
VOWELS = "aeiouy"
CONSONANTS = "bcdfghjklmnprstvwz"
VOWEL_FIRST = 0.25  # the chance that a name which can be said begins with one
DOUBLED = 0.12  # the chance of each of its letters
ANIMALS = ["dog", "cat", "horse", "goat", "bird", "fox", "pig", "robot", "dragon"]
OPENINGS = ["The {} was called @.", "My {} is called @.", "We named the {} @.", "@ is a {}.", "I had a {} named @."]
CALLS = ["Come here, @!", "Sit down, @.", "Where is @?", "Good night, @.", "We all love @.", "Then @ ran away."]


def name(chance: random.Random) -> str:
    """Invent a name. Half can be said aloud, and half are any letters at all, so that no spelling helps."""
    length = chance.randint(3, 9)
    if chance.random() < 0.5:
        return "".join(chance.choices(string.ascii_lowercase, k=length)).title()
    sounds = [chance.choice(VOWELS if turn % 2 else CONSONANTS) for turn in range(length + 1)]
    if chance.random() < VOWEL_FIRST:
        sounds = sounds[1:]
    spelling = "".join(sound * 2 if chance.random() < DOUBLED else sound for sound in sounds)
    return spelling[:length].title()


def line(chance: random.Random, *, drill: bool) -> str:
    if drill:
        return " ".join([name(chance)] * 4)
    sentences = [chance.choice(OPENINGS).format(chance.choice(ANIMALS)), *chance.sample(CALLS, 2)]
    return " ".join(sentences).replace("@", name(chance))


if __name__ == "__main__":
    drills = sys.argv[1:] == ["drills"]
    chance = random.Random(len(sys.argv))  # so that the two files have different names in them
    sys.stdout.write("".join(line(chance, drill=drills and number % 2 == 0) + "\n" for number in range(LINES)))
