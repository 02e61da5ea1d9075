"""galton next"""

from dataclasses import replace
from typing import Annotated

from typer import Argument, Option

from galton.cli import output, shared
from galton.cli.flags import Flags
from galton.keywords import WritingKeywords
from galton.writing.next_words import MOST_WORDS, next_words
from galton.writing.options import Options
from galton.writing.writers import writer_for
from galton_model.model import require_task
from galton_model.text.cleaning import sign


def likeliest_words(
    *,
    text: Annotated[str, Argument(help="What comes before.")],
    count: Annotated[int, Option(min=1, max=MOST_WORDS, help="How many words.")] = 5,
    model: shared.ModelName = None,
    temperature: Annotated[float, Option(help="The window's is 0.8 unless you move it.")] = 1.0,
    writing: Annotated[WritingKeywords, Flags(Options, "Writing", only=("mode", "top_k", "top_p", "ban"))],
    json: shared.Json = False,
) -> None:
    """List the likeliest next words, with their chances."""
    loaded = shared.load_model(model)
    require_task(loaded, "next")
    writer = writer_for(loaded, replace(Options(**writing), prompt=text, temperature=temperature))
    output.notice(writer.notice)
    words = next_words(writer, writer.start(), count)
    if json:
        output.record(words=[[word.word, word.chance] for word in words])
    else:
        output.result("\n".join(f"{word.chance:7.2%}  {sign(word.word)}" for word in words))
