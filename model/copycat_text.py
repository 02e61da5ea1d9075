"""The lines that the bundled `copycat` model learned. Each repeats an invented name, which it can only get by copying.

python model/copycat_text.py drills > drills.txt     half of the lines are just a name, said over and over
python model/copycat_text.py > sentences.txt
"""

import random
import string
import sys

LINES = 60_000
ANIMALS = ["dog", "cat", "horse", "goat", "bird", "fox", "pig", "robot", "dragon"]
OPENINGS = ["The {} was called @.", "My {} is called @.", "We named the {} @.", "@ is a {}.", "I had a {} named @."]
CALLS = ["Come here, @!", "Sit down, @.", "Where is @?", "Good night, @.", "We all love @.", "Then @ ran away."]


def name(chance: random.Random) -> str:
    """Half can be said aloud, and half are any letters at all, so that no spelling helps."""
    length = chance.randint(3, 9)
    if chance.random() < 0.5:
        return "".join(chance.choices(string.ascii_lowercase, k=length)).title()
    sounds = [chance.choice("aeiouy" if turn % 2 else "bcdfghjklmnprstvwz") for turn in range(length + 1)]
    doubled = "".join(sound * (1 + (chance.random() < 0.12)) for sound in sounds[chance.random() < 0.25 :])
    return doubled[:length].title()


def line(chance: random.Random, *, drill: bool) -> str:
    if drill:
        return " ".join([name(chance)] * 4)
    sentences = [chance.choice(OPENINGS).format(chance.choice(ANIMALS)), *chance.sample(CALLS, 2)]
    return " ".join(sentences).replace("@", name(chance))


if __name__ == "__main__":
    chance, drills = random.Random(len(sys.argv)), sys.argv[1:] == ["drills"]
    sys.stdout.write("".join(line(chance, drill=drills and number % 2 == 0) + "\n" for number in range(LINES)))
