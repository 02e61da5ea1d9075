"""An option of the command line for each choice in a poster's design."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any

from typer import Option

from galton.export.poster.design import CHOICES, DEFAULTS

_METAVARS = {"colour": "COLOUR", "colours": "COLOURS", "file": "FILE", "name": "NAME"}


def with_design_options[Command: Callable[..., None]](command: Command) -> Command:
    """For a command that ends in `**design`. An option that isn't given is None."""
    own = [p for p in inspect.signature(command).parameters.values() if p.kind is not p.VAR_KEYWORD]
    added = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=_annotation(name))
        for name in CHOICES
    ]
    command.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in (*own, *added)}
    return command


def _annotation(name: str) -> Any:
    choice, default = CHOICES[name], DEFAULTS[name]
    shown = ("on" if default is True else str(default)) if default else False
    option = Option(
        help=choice.help, show_default=shown, metavar=_METAVARS.get(choice.kind), rich_help_panel=choice.group
    )
    return Annotated[(str if default is None else type(default)) | None, option]
