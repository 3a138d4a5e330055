"""Options declared once, as the fields of a frozen dataclass.

A field made by `option` is at once a keyword of the Python function, a flag of the command, a
line in the help of both, and a part of the replay command.
"""

import functools
import inspect
import textwrap
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from enum import StrEnum
from typing import Any, Literal, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")
R = TypeVar("R")

# What an option changes: what is asked, how hard to look, or only where the work is done.
Role = Literal["question", "effort", "resource"]


class Heading(StrEnum):
    """The sections of `--help`, in order."""

    DECK = "What is shuffled"
    CALL = "How it is called"
    PLACE = "Where the records are"
    POOL = "What was drawn from"
    SELECTION = "Which records to judge"
    READING = "How to read them"
    CHECKS = "What to check"
    EFFORT = "How hard to look"
    LONG_RUNS = "Long runs"
    REPORTS = "Reports"
    OTHER = "Other options"


@dataclass(frozen=True)
class Option:
    """How a field is offered. One with no `metavar` is a switch, and takes no value."""

    default: Any
    heading: Heading
    help: str
    metavar: str | None
    parse: Callable[[str], Any]
    flag: str | None  # unless it is the field's name with dashes
    role: Role


def option(
    heading: Heading,
    help: str,
    metavar: str | None = None,
    *,
    default: Any = None,
    parse: Callable[[str], Any] = str,
    flag: str | None = None,
    role: Role = "question",
) -> Any:
    """Declare a dataclass field as an option. `parse` reads its value on the command line."""
    declared = Option(default, heading, help, metavar, parse, flag, role)
    return field(default=default, metadata={"option": declared})


def same_option(kind: type, name: str) -> Any:
    """Declare a field as the option of that name in another class."""
    declared = options_of(kind)[name]
    return field(default=declared.default, metadata={"option": declared})


def options_of(kind: type) -> dict[str, Option]:
    """List a dataclass's options by name, in the order of `--help`."""
    found = {each.name: each.metadata["option"] for each in fields(kind) if each.metadata}
    return dict(sorted(found.items(), key=lambda pair: list(Heading).index(pair[1].heading)))


def option_values(options: object, role: Role) -> dict[str, Any]:
    """Map each option of a role to its value, or to None where it has its default."""
    return {
        name: _unless_default(getattr(options, name), declared.default)
        for name, declared in options_of(type(options)).items()
        if declared.role == role
    }


def _unless_default(value: Any, default: Any) -> Any:
    return None if default is not None and value == default else value  # it may be an array


def as_flags(kind: type, values: Mapping[str, Any]) -> dict[str, Any]:
    """Spell a class's options as a command does: True for a switch, and nothing for None."""
    flags: dict[str, Any] = {}
    for name, declared in options_of(kind).items():
        if (value := values.get(name)) is not None:
            on, _, off = (declared.flag or f"--{name.replace('_', '-')}").partition("/")
            flags[off if off and not value else on] = value if declared.metavar else True
    return flags


def narrowed(options: object, kind: type[T]) -> T:
    """Copy just the options that another class has too."""
    shared = options_of(kind).keys() & options_of(type(options)).keys()
    return kind(**{name: getattr(options, name) for name in shared})


def takes(kind: Callable[P, T]) -> Callable[[Callable[[T], R]], Callable[P, R]]:
    """Turn a function of one options value into a function of that class's arguments."""

    def decorate(function: Callable[[T], R]) -> Callable[P, R]:
        @functools.wraps(function)
        def call(*args: P.args, **kwargs: P.kwargs) -> R:
            return function(kind(*args, **kwargs))

        returns = inspect.signature(function).return_annotation
        vars(call)["__signature__"] = inspect.signature(kind).replace(return_annotation=returns)
        call.__doc__ = f"{inspect.getdoc(function)}\n\n{_documented(kind)}"
        return call

    return decorate


def _documented(kind: Any) -> str:
    lines = (
        f"{name}{'=False' if declared.default is True else ''}: {declared.help}"
        for name, declared in options_of(kind).items()
    )
    return "\n".join(textwrap.fill(line, 96, subsequent_indent="    ") for line in lines)
