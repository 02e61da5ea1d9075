"""Spelling a line from where its glyphs are, for the lines whose order in the file can't be trusted.

TeX draws an accent as a glyph of its own. Arabic and Hebrew are drawn in any order, which PDFium only partly undoes.
"""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

lazy import bidi

from galton_model.text.readers.pdf.characters import LEAST_HEIGHT, RIGHT_TO_LEFT, Characters, Glyph

# In ems:
WORD_GAP = 0.17  # a wider gap between two glyphs is a space
LEAST_WORD_GAP = 0.04  # so is one this wide, if the file has a space beside both glyphs
GAP_BY_VOWEL = 0.6  # a letter with a vowel sign may seem narrower than it is, so there it takes this much
HEBREW_WIDTH = 0.5  # of most of its letters
SAME_PLACE = 0.02  # between the origins of the parts of a ligature
_COMBINING = dict(
    zip(
        "`´ˆ˜¯˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
ACCENT = re.compile(f"[{''.join(_COMBINING)}]")
_DOTTED = str.maketrans("ıȷ", "ij")  # an accent takes the place of the dot
# Lam-alef and "Allah". Files often give these as one code, which PDFium spells out in the right order.
_WHOLE_LIGATURE = re.compile("\u0644[\u0622\u0623\u0625\u0627]|\u0627\u0644\u0644\u0647")
_HEBREW_LETTER = re.compile("[\u05d0-\u05ea]")
_CURLY_QUOTES = str.maketrans("“”‘’", "”“’‘")  # PDFium mirrors them, though Unicode doesn't
_OPENING = str.maketrans(")]}»", "([{«")
_CLOSING = str.maketrans("([{«", ")]}»")


@dataclass
class _Cluster:
    """The characters of one glyph, in reading order. A ligature has several."""

    text: str
    glyph: Glyph
    index: int  # of its first character
    beside_space: bool


def join_accents(characters: Characters) -> None:
    """Join each accent that comes just before its letter. Most do, and this is much quicker than `respell`."""

    def join(pair: re.Match[str]) -> str:
        accent, letter = pair.groups()
        box = characters.box(pair.start() + 1)
        if _is_letter(letter) and box.left <= characters.ink_centre(pair.start()) <= box.right:
            return _add_accent(letter, accent)
        return pair[0]

    characters.text = re.sub(rf"({ACCENT.pattern})(\w)", join, characters.text)


def respell(characters: Characters, indices: Sequence[int], *, right_to_left: bool) -> str:
    """Put the characters of one line in reading order, with each accent on its letter."""
    clusters = _find_clusters(characters, indices)
    for cluster in clusters:
        if _is_backwards(characters, cluster):
            cluster.text = cluster.text[::-1]
    clusters.sort(key=lambda cluster: cluster.glyph.start)
    visual = _join_clusters(_attach_marks(characters, clusters))
    if not right_to_left and not RIGHT_TO_LEFT.search(visual):
        return visual
    # Laying out text that is already laid out puts it back in reading order.
    text = str(bidi.get_display(visual, base_dir="R" if right_to_left else "L"))
    return _face_brackets(text.translate(_CURLY_QUOTES)) if right_to_left else text


def _find_clusters(characters: Characters, indices: Sequence[int]) -> list[_Cluster]:
    """Group the characters that come from one glyph, and drop the spaces."""
    text = characters.text
    clusters: list[_Cluster] = []
    for index in indices:
        character = text[index]
        if character.isspace():
            continue
        glyph = characters.glyph(index)
        glyph = glyph._replace(end=_find_end(characters, index, glyph))
        beside_space = any(map(characters.is_space, (index - 1, index + 1)))
        last = clusters[-1] if clusters else None
        is_accent = character in _COMBINING or (last and last.text in _COMBINING)
        if last and not is_accent and abs(glyph.start - last.glyph.start) < SAME_PLACE * glyph.size:
            last.text += character
            last.beside_space |= beside_space
            last.glyph = last.glyph._replace(end=max(last.glyph.end, glyph.end))
        else:
            clusters.append(_Cluster(character, glyph, index, beside_space))
    return clusters


def _find_end(characters: Characters, index: int, glyph: Glyph) -> float:
    """Where a glyph ends. A Hebrew letter may come with the box of its vowel sign, and then it is a guess."""
    if _HEBREW_LETTER.match(characters.text, index):
        box = characters.box(index)
        if box.top - box.bottom < LEAST_HEIGHT * glyph.size:
            return glyph.start + HEBREW_WIDTH * glyph.size
    return glyph.end


def _is_backwards(characters: Characters, cluster: _Cluster) -> bool:
    """Whether PDFium reversed the letters of a right-to-left ligature, as if each were a glyph."""
    text = cluster.text
    if len(text) == 1 or not RIGHT_TO_LEFT.search(text):
        return False
    letters = "".join(filter(str.isalpha, text))
    if _WHOLE_LIGATURE.fullmatch(letters):
        return False
    if _WHOLE_LIGATURE.fullmatch(letters[::-1]) or (_is_mark(text[0]) and not _is_mark(text[-1])):
        return True
    return not _is_mark(text[-1]) and characters.box(cluster.index) == characters.box(cluster.index + 1)


def _attach_marks(characters: Characters, clusters: list[_Cluster]) -> list[_Cluster]:
    """Add each accent or vowel sign to the letter that it is over or under. The clusters go from left to right."""
    letters = [cluster for cluster in clusters if any(map(_is_letter, cluster.text))]
    starts = [letter.glyph.start for letter in letters]
    by_origin = dict(zip(starts, letters, strict=True))  # some files give a letter and its signs one origin
    remaining = []
    for cluster in clusters:
        is_accent = cluster.text in _COMBINING
        if letters and (is_accent or all(map(_is_mark, cluster.text))):
            centre = characters.ink_centre(cluster.index)
            letter = letters[max(0, bisect_right(starts, centre) - 1)]
            if not is_accent:
                by_origin.get(cluster.glyph.start, letter).text += cluster.text
                continue
            if letter.glyph.start <= centre <= letter.glyph.end:
                letter.text = _add_accent(letter.text, cluster.text)
                letter.beside_space |= cluster.beside_space
                continue
        remaining.append(cluster)
    return remaining


def _join_clusters(clusters: list[_Cluster]) -> str:
    """Spell the line as it is seen from left to right, with a space in each gap."""
    has_spaces = any(cluster.beside_space for cluster in clusters)
    pieces = []
    previous = None
    reach = float("-inf")
    for cluster in clusters:
        if previous:
            least = WORD_GAP
            if previous.beside_space and cluster.beside_space:
                least = LEAST_WORD_GAP
            elif has_spaces and RIGHT_TO_LEFT.match(previous.text) and _is_mark(previous.text[-1]):
                least = GAP_BY_VOWEL
            if cluster.glyph.start - reach > least * cluster.glyph.size:
                pieces.append(" ")
        pieces.append(_reverse_letters(cluster.text) if RIGHT_TO_LEFT.search(cluster.text) else cluster.text)
        reach = max(reach, cluster.glyph.end)
        previous = cluster
    return "".join(pieces)


def _reverse_letters(text: str) -> str:
    """Reverse the order of the letters, each with its marks still after it."""
    letters = [""]
    for character in text:
        if _is_mark(character):
            letters[-1] += character
        else:
            letters.append(character)
    return "".join(reversed(letters))


def _face_brackets(text: str) -> str:
    """Turn each bracket towards the word that it touches. Files differ in whether they store them mirrored."""
    text = re.sub(r"(?<!\S)[)\]}»](?=[^\s.,،])", lambda bracket: bracket[0].translate(_OPENING), text)
    return re.sub(r"(?<=\S)[(\[{«](?![^\s.,،:;؛!?؟])", lambda bracket: bracket[0].translate(_CLOSING), text)


def _add_accent(letter: str, accent: str) -> str:
    return letter.translate(_DOTTED) + _COMBINING[accent]


def _is_mark(character: str) -> bool:
    return unicodedata.category(character) == "Mn"


def _is_letter(character: str) -> bool:
    return character.isalpha() and character not in _COMBINING
