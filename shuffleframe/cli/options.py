"""Options that mean the same in every command that has them."""

import re
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path
from typing import Any, TypeVar

import click

from shuffleframe import registry
from shuffleframe.cards.packs import PACKS
from shuffleframe.cli import completion
from shuffleframe.cli.help import OTHER, heading
from shuffleframe.cli.streams import muted

F = TypeVar("F", bound=Callable[..., Any])

_SCALES = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "b": 10**9}


def count(text: str) -> int:
    """Read 1000000, 1,000,000, 1_000_000, 1e6, 1M or 2^20."""
    plain = text.strip().lower().replace("_", "").replace("**", "^")
    if re.fullmatch(r"\d{1,3}(,\d{3})+", plain):
        plain = plain.replace(",", "")
    if power := re.fullmatch(r"(\d{1,9})\^(\d{1,2})", plain):
        return int(int(power[1]) ** int(power[2]))
    if scaled := re.fullmatch(r"(\d{1,20}(?:\.\d{1,20})?(?:e\+?\d{1,2})?) ?([kmgb]?)", plain):
        number = Decimal(scaled[1]) * _SCALES[scaled[2]]
        # 1.000 is a thousand to half of the world.
        if number == int(number) and not re.fullmatch(r"\d+\.\d{3}", plain):
            return int(number)
    raise ValueError(f"{text!r} is not a count; write it as 1000000, 1e6, 1M or 2^20")


def counts(text: str) -> list[int]:
    """Read 2,3,52. Commas part the counts here, so 1,000 is refused rather than misread."""
    pieces = [piece.strip() for piece in text.split(",")]
    if any(piece.startswith("0") for piece in pieces[1:]) or (pieces[0] == "1" and pieces[1:]):
        raise ValueError(f"commas separate sizes, so write {text!r} without them, or as 1k")
    return [count(piece) for piece in pieces]


def _register(context: click.Context, option: click.Parameter, plugins: tuple[str, ...]) -> None:
    with muted():
        for each in plugins:
            registry.register(each)


def _together(*decorators: Callable[[F], F]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def plugin(command: F) -> F:
    option = click.option(
        "--plugin",
        multiple=True,
        metavar="FILE_OR_MODULE",
        is_eager=True,
        expose_value=False,
        callback=_register,
        shell_complete=completion.files,
        help="Load a plugin; may be repeated.",
    )
    return heading(OTHER)(option(command))


seed = click.option("--seed", type=click.IntRange(0), metavar="N", help="Make the run repeatable.")

alpha = click.option(
    "--alpha",
    type=float,
    default=0.001,
    show_default=True,
    help="The chance of a false alarm, all checks together.",
)

as_json = click.option("--json", "as_json", is_flag=True, help="Print only JSON, a line each.")


def board(command: F) -> F:
    return _together(
        click.option("--max-rank", type=int, metavar="R", help="Shuffle 4 x R cards, ace to R."),
        click.option("--shape", metavar="RxC", help="Shuffle a board of R rows and C columns."),
    )(command)


def deck(command: F) -> F:
    size = click.option("--size", type=count, metavar="N", help="Shuffle N items.  [default: 52]")
    return size(board(command))


pack = click.option(
    "--pack",
    metavar="NAME|FILE",
    shell_complete=completion.packs,
    help=f"The cards: {', '.join(PACKS)}, or a file that lists any items.",
)

packs = click.option("--packs", type=int, metavar="N", help="Shuffle N identical packs together.")


def output(command: F) -> F:
    return _together(
        heading("Reports"),
        click.option(
            "--out",
            type=click.Path(file_okay=False, path_type=Path),
            default="reports",
            show_default=True,
            metavar="DIR",
            help="Where to write the reports.",
        ),
        click.option(
            "--format",
            "formats",
            default="html,json",
            show_default=True,
            metavar="NAMES",
            shell_complete=completion.names(registry.reporters),
            help="The formats to write; see `list reporters`.",
        ),
        click.option("--no-report", is_flag=True, help="Write no file."),
        as_json,
    )(command)
