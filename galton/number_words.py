"""The pairs that the bundled `numbers` model learned: English number words to Spanish, from 0 to 999,999.

python -m galton.number_words > numbers.tsv            to learn from
python -m galton.number_words held-out > test.tsv      numbers that are never among those
"""

import random
import sys
from collections.abc import Iterator

_ONES = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
    "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
]  # fmt: skip
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_UNIDADES = [
    "cero", "uno", "dos", "tres", "cuatro", "cinco", "seis", "siete", "ocho", "nueve", "diez", "once", "doce",
    "trece", "catorce", "quince", "dieciséis", "diecisiete", "dieciocho", "diecinueve", "veinte", "veintiuno",
    "veintidós", "veintitrés", "veinticuatro", "veinticinco", "veintiséis", "veintisiete", "veintiocho",
    "veintinueve",
]  # fmt: skip
_DECENAS = ["treinta", "cuarenta", "cincuenta", "sesenta", "setenta", "ochenta", "noventa"]
_CIENTOS = [
    "ciento", "doscientos", "trescientos", "cuatrocientos", "quinientos", "seiscientos", "setecientos", "ochocientos",
    "novecientos",
]  # fmt: skip


def english(number: int, joint: str = " ") -> str:
    """A number in English words. `joint` stands before the last two digits: a space, or " and "."""
    if number < 20:
        return _ONES[number]
    if number < 100:
        tens, ones = divmod(number, 10)
        return f"{_TENS[tens - 2]}-{_ONES[ones]}" if ones else _TENS[tens - 2]
    unit, name = (100, "hundred") if number < 1000 else (1000, "thousand")
    many, rest = divmod(number, unit)
    head = f"{english(many, joint)} {name}"
    if not rest:
        return head
    gap = joint if rest < 100 else " "
    return head + gap + english(rest, joint)


def spanish(number: int) -> str:
    if number < 30:
        return _UNIDADES[number]
    if number < 100:
        tens, ones = divmod(number, 10)
        return f"{_DECENAS[tens - 3]} y {_UNIDADES[ones]}" if ones else _DECENAS[tens - 3]
    many, rest = divmod(number, 100 if number < 1000 else 1000)
    if number < 1000:
        head = "cien" if number == 100 else _CIENTOS[many - 1]
    elif many == 1:
        head = "mil"
    else:  # uno is cut short before a noun
        head = f"{spanish(many)} mil".replace("veintiuno ", "veintiún ").replace("uno mil", "un mil")
    return f"{head} {spanish(rest)}" if rest else head


def is_held_out(number: int) -> bool:
    """Whether a number is kept for testing, as one in thirteen is. Small and round ones have words of their own."""
    return number > 30 and number % 13 == 7 and len(str(number).strip("0")) > 1


def pairs(count: int, *, held_out: bool) -> Iterator[tuple[str, str]]:
    """Random numbers in both languages, with the English spelt in the ways that people spell it."""
    chance = random.Random(int(held_out))
    while count:
        number = _random_number(chance)
        if is_held_out(number) == held_out:
            words = english(number, chance.choice([" ", " and "]))
            if chance.random() < 0.1:
                words = words.replace("thousand ", "thousand, ")
            spaced = words.replace("-", " ")
            hyphenated = words.replace(" ", "-")
            yield chance.choice([words, words, spaced, spaced, hyphenated]), spanish(number)
            count -= 1


def _random_number(chance: random.Random) -> int:
    """Short numbers and round ones come often. Drawn evenly, nearly all would have six digits and no zeros."""
    (length,) = chance.choices(range(1, 7), weights=(1, 4, 6, 6, 6, 8))
    first = chance.choice("011234567890")
    rest = [chance.choice("00011234567890") for _ in range(length - 1)]
    return int(first + "".join(rest))


if __name__ == "__main__":
    testing = sys.argv[1:] == ["held-out"]
    lines = (f"{source}\t{target}\n" for source, target in pairs(5000 if testing else 60_000, held_out=testing))
    sys.stdout.buffer.write("".join(lines).encode())
