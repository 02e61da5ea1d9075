"""A choice is declared once, as a field of a dataclass. Its flag, its keyword, its control and its check all follow."""

import re
from collections.abc import Callable, Collection
from dataclasses import MISSING, dataclass, field, fields
from functools import cache
from pathlib import Path
from types import NoneType
from typing import Any, Literal, TypedDict, Unpack, get_args, overload

from galton_model.errors import Field, Mistake, require_choice, require_range
from galton_model.text.cleaning import tidy

type Kind = Literal["name", "text", "colour", "colours", "file", "number", "switch"]

_COLOUR = "#[0-9a-fA-F]{6}"


@dataclass(frozen=True)
class Choice:
    """One field that people may set."""

    value_type: type
    optional: bool  # None leaves it open
    default: Any  # None too, if a fresh one is made each time
    help: str
    title: str = ""  # of its control in the window
    kind: Kind = "name"  # of that control
    group: str = ""  # the heading that it stands under
    limits: tuple[float, float] = (0, 0)  # of a number
    slider: tuple[float, float, float] | None = None  # its two ends and its step, if the window has one
    one_of: Collection[str] = ()  # the only names that it takes
    presets: Callable[[], Collection[str]] = tuple  # names to offer, where others are allowed too
    suffixes: tuple[str, ...] = ()  # of the files that it takes
    default_in_words: str = ""  # for the help, where the value itself says nothing


class Details(TypedDict, total=False):
    """The fields of `Choice` that a declaration may give."""

    title: str
    kind: Kind
    group: str
    limits: tuple[float, float]
    slider: tuple[float, float, float]
    one_of: Collection[str]
    presets: Callable[[], Collection[str]]
    suffixes: tuple[str, ...]
    default_in_words: str


@overload
def choice[T](default: Callable[[], T], help: str, **details: Unpack[Details]) -> T: ...
@overload
def choice[T](default: T, help: str, **details: Unpack[Details]) -> T: ...
def choice(default: Any, help: str, **details: Unpack[Details]) -> Any:
    """Declare a field of a dataclass. If `default` is a function, it is called for each new value."""
    metadata = {"choice": {"help": help, **details}}
    if callable(default):
        return field(default_factory=default, metadata=metadata)
    return field(default=default, metadata=metadata)


@cache
def choices_of(options: type) -> frozendict[str, Choice]:
    """The declared choices of a dataclass, by name."""
    found = {}
    for declared in fields(options):
        if "choice" in declared.metadata:
            types: list[Any] = list(get_args(declared.type)) or [declared.type]  # `int | None` has two
            default = None if declared.default is MISSING else declared.default
            found[declared.name] = Choice(types[0], NoneType in types, default, **declared.metadata["choice"])
    return frozendict(found)


def check_choices(options: object) -> None:
    """Refuse a wrong value in a frozen dataclass, and give each right one its declared type."""
    kind: type = type(options)
    for name, declared in choices_of(kind).items():
        value = getattr(options, name)
        if not (value is None and declared.optional):
            check = _CHECKS[declared.value_type]
            object.__setattr__(options, name, check(Field(name), value, declared))


def _check_switch(name: Field, value: Any, declared: Choice) -> bool:
    if value not in (False, True):
        raise Mistake(name, f" must be True or False, not {value!r:.40}.")
    return bool(value)


def _check_number(name: Field, value: Any, declared: Choice) -> float:
    require_range(name, value, *declared.limits)
    return float(value)


def _check_whole_number(name: Field, value: Any, declared: Choice) -> int:
    require_range(name, value, *declared.limits)
    if value != int(value):
        raise Mistake(name, f" must be a whole number, not {value}.")
    return int(value)


def _check_string(name: Field, value: Any, declared: Choice) -> str:
    if declared.suffixes and isinstance(value, Path):
        return str(value)
    if not isinstance(value, str):
        raise Mistake(name, f" must be a string, not {value!r:.40}.")
    if declared.one_of:
        require_choice(name, value, declared.one_of)
    if declared.kind == "colour" and not re.fullmatch(f"({_COLOUR})?", value):
        raise Mistake(name, f' must be a colour such as "#1a2b3c", not {value!r:.40}.')
    if declared.kind == "colours" and not re.fullmatch(f"({_COLOUR}(, ?{_COLOUR}){{0,63}})?", value):
        raise Mistake(name, f' must be colours with commas between, such as "#0e7a78,#d1352b", not {value!r:.40}.')
    return tidy(value) if declared.kind == "text" else value


_CHECKS: dict[type, Callable[[Field, Any, Choice], object]] = {
    bool: _check_switch,
    float: _check_number,
    int: _check_whole_number,
    str: _check_string,
}
