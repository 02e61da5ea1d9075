"""galton suggest"""

from typing import Annotated

from typer import Option

from galton.cli import output, shared
from galton.writing.options import Options
from galton.writing.suggestions import Wish, about_shortlist, suggestions
from galton.writing.writers import writer_for


def suggest(
    *,
    count: Annotated[int, Option(help="How many.")] = Wish.count,
    like: Annotated[list[str] | None, Option(help="A line to resemble. Repeat it for several.")] = None,
    containing: Annotated[str, Option(help="A word that each must have.", show_default=False)] = "",
    longest: Annotated[int | None, Option(help="The most characters in each.")] = None,
    model: shared.ModelName = None,
    writing: shared.Writing,
    json: shared.Json = False,
) -> None:
    """Suggest new lines, items or sentences, the best first. Each begins with --prompt."""
    wish = Wish(count, tuple(like or ()), containing, longest)
    options = Options(**writing)
    writer = writer_for(shared.load_model(model), options)
    output.notice(writer.notice)
    shortlist = suggestions(writer, wish)
    for each in shortlist.best:
        if json:
            output.record(text=each.text, score=each.score, written=shortlist.written)
        else:
            output.result(each.text)
    output.notice(f"{len(shortlist.best)} of {shortlist.written:,} written. {about_shortlist(writer, wish, shortlist)}")
