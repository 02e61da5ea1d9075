"""galton fill and galton translate"""

from dataclasses import replace
from itertools import islice
from typing import Annotated

from typer import Argument, Option

from galton import model_store
from galton.cli import output, shared
from galton.cli.flags import Flags
from galton.keywords import WritingKeywords
from galton.writing.drop import Drop
from galton.writing.options import Options
from galton.writing.writer import Writer
from galton.writing.writers import writer_for
from galton_model.errors import Mistake
from galton_model.model import require_task

Writing = Annotated[WritingKeywords, Flags(Options, "Writing", only=("bins", "seed", "top_k", "top_p", "ban"))]
Greedy = Annotated[float, Option("--temperature", help="0 always takes the likeliest character.")]


def fill(
    *,
    line: Annotated[str, Argument(help=r"Text with _ for each blank. Write \_ for a real underscore.")],
    model: Annotated[str, Option("--model", "-m", help="A filler's name or file.")] = model_store.FILLER,
    temperature: Greedy = 0.0,
    writing: Writing,
    json: shared.Json = False,
) -> None:
    """Drop a ball for each blank in a line, surest first."""
    writer = _writer(model, "blank", replace(Options(**writing), prompt=line, temperature=temperature))
    if writer.over(writer.start()):
        raise Mistake('That line has no blanks. Mark each with _, as in "the qu_ck fox".')
    _print(writer, list(writer.drops(writer.start())), json)


def translate(
    *,
    line: Annotated[str, Argument(help="The text to translate.")],
    model: Annotated[str, Option("--model", "-m", help="A translator's name or file.")] = model_store.TRANSLATOR,
    length: Annotated[
        int | None, Option(min=1, help="The most characters to write.", show_default="its context")
    ] = None,
    temperature: Greedy = 0.0,
    writing: Writing,
    json: shared.Json = False,
) -> None:
    """Write a line's translation through the board."""
    writer = _writer(model, "translate", replace(Options(**writing), prompt=line, temperature=temperature))
    if len(writer.given) >= writer.card.config.context:
        raise Mistake(f"That is {len(writer.given)} characters, and this model reads {writer.card.config.context - 1}.")
    if not line.strip():
        raise Mistake("That line is empty.")
    if not writer.start().prompt.strip():
        raise Mistake("This model knows none of the characters of that line.")
    drops = list(islice(writer.drops(writer.start()), length))
    if drops[-1].character != "\n":
        output.notice(f"The translation was cut off at its limit of {len(drops)} characters.")
    _print(writer, drops, json)


def _writer(name: str, task: str, options: Options) -> Writer:
    model = model_store.load_checkpoint(name)
    require_task(model, task)
    return writer_for(model, options)


def _print(writer: Writer, drops: list[Drop], json: bool) -> None:
    output.notice(writer.notice)
    if json:
        output.record(text=writer.text_of(drops), probabilities=[drop.probability for drop in drops])
    else:
        output.result(writer.text_of(drops))
