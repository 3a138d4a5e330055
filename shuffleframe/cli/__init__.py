"""The command line. The built-in commands come in through the commands hook, like any others."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shuffleframe.hookspecs import hookimpl

if TYPE_CHECKING:
    import click


@hookimpl
def shuffleframe_commands() -> list[click.Command]:
    from shuffleframe.cli import audit, deal, listing, mix, new, prove, report, shuffle, verify

    judges = [verify.verify, audit.audit, prove.prove, mix.mix]
    return [*judges, shuffle.shuffle, deal.deal, listing.listing, report.report, new.new]


def main() -> None:
    from shuffleframe.cli.group import group
    from shuffleframe.cli.streams import hang_up

    try:
        group(prog_name="shuffleframe")
    finally:
        hang_up()
