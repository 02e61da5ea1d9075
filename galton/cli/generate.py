"""galton generate"""

from pathlib import Path
from typing import Annotated

from typer import Option

from galton.cli import output, shared
from galton.writing.options import Options
from galton.writing.texts import texts
from galton.writing.writers import writer_for
from galton_model.errors import Mistake
from galton_model.model import require_task
from galton_model.text.reading import read_text

DEFAULT_ITEMS = 10


def generate(
    *,
    length: Annotated[int, Option(min=1, max=10**7, help="New characters in each text.")] = 500,
    count: Annotated[
        int | None,
        Option(
            min=1,
            max=10**6,
            help="How many texts.",
            show_default=f"1, or {DEFAULT_ITEMS} items of a list",
        ),
    ] = None,
    stop: Annotated[str, Option(help=r"End each text just before this. \n is a newline.", show_default=False)] = "",
    unlike: Annotated[Path | None, Option(help="Pass over the items that this list already has.")] = None,
    model: shared.ModelName = None,
    writing: shared.Writing,
    json: shared.Json = False,
) -> None:
    """Write text through the board, without a window."""
    options = Options(**writing)
    loaded = shared.load_model(model)
    require_task(loaded, "next")
    is_list = loaded.card.lines
    if unlike and not is_list:
        raise Mistake("--unlike is for a model of a list, such as names, or one trained with --lines.")
    writer = writer_for(loaded, options)
    output.notice(writer.notice)
    known = read_text([unlike]) if unlike else ""
    count = count or (DEFAULT_ITEMS if is_list else 1)
    for number, text in enumerate(texts(writer, length, count, stop.replace(r"\n", "\n"), known)):
        if json:
            output.record(text=str(text), probabilities=text.probabilities, seed=text.seed)
        else:
            divider = "\n* * *\n\n" if number and not is_list else ""
            output.result(f"{divider}{options.prompt}{text}")
