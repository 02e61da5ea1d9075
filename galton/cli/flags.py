"""From declared choices to the flags of a command.

A command asks for them with one parameter, and gets the values that were typed:

    def generate(writing: Annotated[WritingKeywords, Flags(Options)]) -> None:
        options = Options(**writing)
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from inspect import Parameter
from typing import Annotated, Any, get_args

from typer import Option

from galton_model.choices import Choice, choices_of

_METAVARS = {"colour": "COLOUR", "colours": "COLOURS", "file": "FILE"}


@dataclass(frozen=True)
class Flags:
    """Marks a parameter that stands for the choices of a dataclass."""

    options: type
    heading: str | None = None  # in the help, for the choices that have no group of their own
    only: tuple[str, ...] = ()  # or else all of them

    @property
    def choices(self) -> dict[str, Choice]:
        declared = choices_of(self.options)
        return {name: declared[name] for name in self.only or declared}


def with_flags(command: Callable[..., None]) -> Callable[..., None]:
    """The command as typer must see it, with a parameter for each flag."""
    groups: dict[str, Flags] = {}
    parameters = []
    for parameter in inspect.signature(command).parameters.values():
        marks = [mark for mark in get_args(parameter.annotation) if isinstance(mark, Flags)]
        if marks:
            flags = groups[parameter.name] = marks[0]
            parameters += [_parameter(name, choice, flags.heading) for name, choice in flags.choices.items()]
        else:
            parameters.append(parameter.replace(kind=Parameter.KEYWORD_ONLY))

    @wraps(command)
    def call(**arguments: Any) -> None:
        for group, flags in groups.items():
            values = {name: arguments.pop(name) for name in flags.choices}
            arguments[group] = {name: value for name, value in values.items() if value is not None}
        command(**arguments)

    call.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    call.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return call


def _parameter(name: str, choice: Choice, heading: str | None) -> Parameter:
    """A flag that is None unless it is typed."""
    is_one_way = choice.value_type is bool and choice.kind != "switch"  # a switch also has --no-NAME
    option = Option(
        *([f"--{name.replace('_', '-')}"] if is_one_way else []),
        help=choice.help,
        show_default=_shown_default(choice),
        metavar=_METAVARS.get(choice.kind),
        rich_help_panel=choice.group or heading,
    )
    annotation = Annotated[choice.value_type | None, option]  # type: ignore[name-defined]
    return Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


def _shown_default(choice: Choice) -> str | bool:
    if choice.default_in_words or not choice.default:
        return choice.default_in_words or False
    return "on" if choice.default is True else str(choice.default)
