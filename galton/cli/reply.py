"""galton reply"""

from typing import Annotated

from typer import Argument, Option

from galton.cli import output, shared
from galton.writing.chat import Message, replies
from galton.writing.options import Options
from galton.writing.writers import writer_for


def reply(
    *,
    message: Annotated[str, Argument(help="What you say.")],
    speaker: Annotated[str | None, Option(help="Who answers.", show_default="anyone")] = None,
    count: Annotated[int, Option(help="How many different answers.")] = 1,
    model: shared.ModelName = None,
    writing: shared.Writing,
    json: shared.Json = False,
) -> None:
    """Answer a message, as someone in the chat that a model learned."""
    options = Options(**writing)
    writer = writer_for(shared.load_model(model), options)
    for answer in replies(writer, [Message("", message)], speaker, count):
        if json:
            output.record(speaker=answer.speaker, text=answer.text)
        else:
            output.result(f"{answer.speaker}: {answer.text}")
