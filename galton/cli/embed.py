"""galton embed"""

import re
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from galton import model_store
from galton.cli import output, shared
from galton_model.errors import Mistake, require_range
from galton_model.files import check_writable, save, unused
from galton_model.model import require_task
from galton_model.text.pairs import read_labelled
lazy from galton.draw.theme import DEFAULT_THEME, find_theme
lazy from galton.export.map import draw_map
lazy from galton_model.linear_probe import character_vectors, classify, line_vectors, untrained

MOST_LINES = 100_000
MOST_WORDS = 150
ABOUT = "Each dot is a line. Those that the encoder finds alike lie close together."


def embed(
    file: Annotated[Path, Argument(help="Lines of text, each perhaps with a tab and a label.")],
    out: Annotated[
        Path | None, Option("--output", "-o", help="The map, as a .png.", show_default="FILE-map.png")
    ] = None,
    model: Annotated[str, Option("--model", "-m", help="A filler's name or file.")] = model_store.FILLER,
    character: Annotated[str | None, Option(help="Map this one character in different words, instead.")] = None,
    theme: shared.Theme = None,
    force: Annotated[bool, Option("--force", help="Replace an existing map.")] = False,
    json: shared.Json = False,
) -> None:
    """Draw a map of a file's lines by an encoder's vectors, and see whether they tell the labels apart."""
    filler = model_store.load_checkpoint(model)
    colours = find_theme(theme or DEFAULT_THEME)
    require_task(filler, "blank")
    out = out or unused(Path(f"{file.stem}-map.png"))
    if out.suffix.lower() != ".png":
        raise Mistake(f"The map's name must end in .png, not {out.name}.")
    lines, labels = read_labelled(file)
    require_range(f"The number of lines in {file}", len(lines), 1 if character else 3, MOST_LINES)
    check_writable(out, replace=force)

    encoder = filler.transformer
    alphabet = filler.card.alphabet
    if character:
        text = alphabet.known("\n".join(lines))
        lines, places = _occurrences(text, character, file)
        labels = []
        vectors = character_vectors(encoder, alphabet, text, places)
        title = f"One “{character}” in {len(lines)} words"
        notes = ["The same row of the table, moved by its context."]
    else:
        vectors = line_vectors(encoder, alphabet, lines)
        title = f"{len(lines):,} lines"
        notes = [ABOUT]

    facts = {}
    if len(set(labels)) > 1:
        verdict = classify(vectors, labels)
        chance = classify(line_vectors(untrained(encoder), alphabet, lines), labels)
        facts = {"accuracy": verdict.accuracy, "majority": verdict.majority, "untrained": chance.accuracy}
        notes = [
            f"A linear classifier labels {verdict.accuracy:.1%} of held-out lines rightly.",
            f"The commonest label gives {verdict.majority:.1%}, and an untrained encoder {chance.accuracy:.1%}.",
        ]
    out = save(out, draw_map(vectors, lines, labels, title, " ".join(notes), colours), replace=force)
    if json:
        output.record(map=str(out), lines=len(lines), **facts)
    else:
        output.result("\n".join([*notes, f"The map is in {out}"]))


def _occurrences(text: str, character: str, file: Path) -> tuple[list[str], list[int]]:
    """Different words that have the character, each with it in brackets, and where it is in the text."""
    found: dict[str, int] = {}
    for word in re.finditer(r"\w+" if character.isalpha() else r"\S+", text):
        if len(character) == 1 and character in word[0] and len(found) < MOST_WORDS:
            marked = word[0].replace(character, f"[{character}]", 1)
            found.setdefault(marked, word.start() + word[0].index(character))
    if len(found) < 3:
        raise Mistake(f"--character needs one character that is in at least three words of {file}.")
    return list(found), list(found.values())
