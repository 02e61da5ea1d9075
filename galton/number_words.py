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
    """`joint` stands before the last two digits: a space, or " and "."""
    if number < 20:
        return _ONES[number]
    if number < 100:
        return _TENS[number // 10 - 2] + f"-{_ONES[number % 10]}" * (number % 10 > 0)
    unit, name = (100, "hundred") if number < 1000 else (1000, "thousand")
    many, rest = divmod(number, unit)
    return f"{english(many, joint)} {name}" + ((joint if rest < 100 else " ") + english(rest, joint)) * (rest > 0)


def spanish(number: int) -> str:
    if number < 30:
        return _UNIDADES[number]
    if number < 100:
        return _DECENAS[number // 10 - 3] + f" y {_UNIDADES[number % 10]}" * (number % 10 > 0)
    many, rest = divmod(number, 100 if number < 1000 else 1000)
    if number < 1000:
        head = "cien" if number == 100 else _CIENTOS[many - 1]
    elif many == 1:
        head = "mil"
    else:  # uno is cut short before a noun
        head = f"{spanish(many)} mil".replace("veintiuno ", "veintiún ").replace("uno mil", "un mil")
    return head + f" {spanish(rest)}" * (rest > 0)


def is_held_out(number: int) -> bool:
    """One in thirteen. Those up to thirty and the round ones are words of their own, which can't be worked out."""
    return number > 30 and number % 13 == 7 and len(str(number).strip("0")) > 1


def pairs(count: int, *, held_out: bool) -> Iterator[tuple[str, str]]:
    """Short numbers and round ones come often: drawn evenly, nearly all would have six digits and no zeros."""
    chance = random.Random(int(held_out))
    while count:
        digits = chance.choices(range(1, 7), (1, 4, 6, 6, 6, 8))[0]
        number = int("".join(chance.choice("00011234567890"[2 * (place == 0) :]) for place in range(digits)))
        if is_held_out(number) == held_out:
            words = english(number, chance.choice([" ", " and "]))
            words = words.replace("thousand ", "thousand, ") if chance.random() < 0.1 else words
            spaced, hyphenated = words.replace("-", " "), words.replace(" ", "-")
            yield chance.choice([words, words, spaced, spaced, hyphenated]), spanish(number)
            count -= 1


if __name__ == "__main__":
    testing = sys.argv[1:] == ["held-out"]
    lines = (f"{source}\t{target}\n" for source, target in pairs(5000 if testing else 60_000, held_out=testing))
    sys.stdout.buffer.write("".join(lines).encode())
