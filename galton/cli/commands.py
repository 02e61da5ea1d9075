"""The table of commands, and the one place where mistakes become messages."""

import os
from collections.abc import Callable
from functools import cache

import typer

from galton.cli import output
from galton.cli.embed import embed
from galton.cli.evaluate import evaluate
from galton.cli.fill import fill, translate
from galton.cli.flags import with_flags
from galton.cli.generate import generate
from galton.cli.info import info
from galton.cli.next_words import likeliest_words
from galton.cli.play import play
from galton.cli.read import read
from galton.cli.render import render
from galton.cli.reply import reply
from galton.cli.suggest import suggest
from galton.cli.train import train
from galton_model.errors import OUT_OF_MEMORY, Mistake, is_out_of_memory

COMMANDS: dict[str, Callable[..., None]] = {
    "play": play,
    "train": train,
    "read": read,
    "generate": generate,
    "suggest": suggest,
    "reply": reply,
    "next": likeliest_words,
    "eval": evaluate,
    "render": render,
    "fill": fill,
    "translate": translate,
    "embed": embed,
    "info": info,
}
OWN_OPTIONS = ("-h", "--help", "--install-completion", "--show-completion")


@cache
def _parser(first_argument: str) -> Callable[..., int | None]:
    """Build the parser. That takes a while for each command, so only --help and completion get them all."""
    app = typer.Typer(
        help="A Galton board that writes. With no command, it opens the window.",
        context_settings={"help_option_names": ["-h", "--help"]},
        pretty_exceptions_enable=False,
    )
    app.callback()(lambda: None)  # or typer would take a lone command for the whole program
    wants_all = first_argument not in COMMANDS or "_GALTON_COMPLETE" in os.environ
    for name in COMMANDS if wants_all else [first_argument]:
        app.command(name)(with_flags(COMMANDS[name]))
    return typer.main.get_command(app)


def run(arguments: list[str]) -> int:
    """Carry out a command line, and return its exit status."""
    output.prepare()
    output.log_faults()
    if not arguments or arguments[0] not in (*COMMANDS, *OWN_OPTIONS):
        arguments = ["play", *arguments]
    try:
        return _parser(arguments[0])(arguments, prog_name="galton", standalone_mode=False) or 0
    except Mistake as mistake:
        output.trouble(mistake.spelled(output.flag))
        return 1
    except typer.TyperException as error:
        output.trouble(f"{error.format_message().rstrip('.')}. See: galton {arguments[0]} --help")
        return 2
    except OSError as error:
        output.trouble(str(error))
        return 1
    except Exception as error:
        if not is_out_of_memory(error):
            output.fault(error)
            raise
        output.trouble(OUT_OF_MEMORY)
        return 1
