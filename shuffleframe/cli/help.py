"""A `--help` with its options under headings."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from shuffleframe.util.options import Heading

F = TypeVar("F", bound=Callable[..., Any])


def heading(title: str) -> Callable[[F], F]:
    """Put a title over the options below this decorator, down to the next one."""

    def decorate(function: F) -> F:
        for option in getattr(function, "__click_params__", ()):
            vars(option).setdefault("heading", title)
        return function

    return decorate


class Command(click.Command):
    """A command whose `--help` groups its options under their headings.

    function: does the same from Python.
    """

    def __init__(self, *args: Any, function: Callable[..., Any] | None = None, **kwargs: Any):
        super().__init__(*args, **kwargs)
        self.function = function

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {}
        for option in self.get_params(ctx):
            if isinstance(option, click.Option) and (row := option.get_help_record(ctx)):
                sections.setdefault(getattr(option, "heading", Heading.OTHER), []).append(row)
        width = max((len(name) for rows in sections.values() for name, _ in rows), default=0)
        for title in sorted(sections, key=lambda title: title == Heading.OTHER):
            with formatter.section(title if len(sections) > 1 else "Options"):
                formatter.write_dl([(name.ljust(width), text) for name, text in sections[title]])
