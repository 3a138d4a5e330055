"""What a shell offers when Tab is pressed, beyond the commands and options that click knows."""

from collections.abc import Callable
from typing import Any

import click
from click.shell_completion import CompletionItem

from shuffleframe import registry
from shuffleframe.items.lists import PACKS

Completer = Callable[[click.Context, click.Parameter, str], list[CompletionItem]]


def names(catalogue: registry.Catalogue[Any]) -> Completer:
    """Complete the last of some names that commas part."""

    def complete(ctx: click.Context, param: click.Parameter, typed: str) -> list[CompletionItem]:
        before, comma, last = typed.rpartition(",")
        found = [name for name in catalogue.entries() if name.startswith(last)]
        return [CompletionItem(before + comma + name) for name in found]

    return complete


def files(ctx: click.Context, param: click.Parameter, typed: str) -> list[CompletionItem]:
    return [CompletionItem(typed, type="file")]


def subjects(ctx: click.Context, param: click.Parameter, typed: str) -> list[CompletionItem]:
    """Complete the name of a strategy, or else of a file: a shell cannot be given both."""
    return names(registry.strategies)(ctx, param, typed) or files(ctx, param, typed)


def packs(ctx: click.Context, param: click.Parameter, typed: str) -> list[CompletionItem]:
    named = [CompletionItem(name) for name in PACKS if name.startswith(typed)]
    return named or files(ctx, param, typed)
