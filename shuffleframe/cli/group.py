"""The `shuffleframe` command itself: it finds subcommands, and turns errors into exit statuses."""

import io
import logging
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from shuffleframe import __version__, registry
from shuffleframe.cli import options, status
from shuffleframe.cli.streams import muted
from shuffleframe.contracts import PluginWarning

BROKEN_PIPE = 141  # as a shell reports it


class _Group(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(registry.commands.entries())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if ctx.resilient_parsing and cmd_name not in registry.commands.entries():
            return None  # a shell is completing a line with a typo in it
        return registry.commands[cmd_name]

    def make_context(self, *args: Any, **kwargs: Any) -> click.Context:
        with _statuses():
            with muted():  # plugins may print as they load
                for catalogue in registry.CATALOGUES:
                    catalogue.entries()
            return super().make_context(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> Any:
        with _statuses():
            return super().invoke(ctx)


@contextmanager
def _statuses() -> Iterator[None]:
    """Turn errors, Ctrl-C and a closed pipe into exit statuses. Click's 1 would mean "biased"."""
    with warnings.catch_warnings():
        warnings.simplefilter("always", PluginWarning)
        warnings.showwarning = lambda message, *details: status.say(f"Warning: {message}")
        try:
            yield
        except click.exceptions.Exit:
            raise
        except click.ClickException as error:
            error.show(message := io.StringIO())
            status.say(message.getvalue().rstrip())
            sys.exit(status.USAGE if error.exit_code == status.FAIL else error.exit_code)
        except (KeyboardInterrupt, click.Abort):
            status.say("Stopped.")
            sys.exit(status.INCONCLUSIVE)
        except BrokenPipeError:
            sys.exit(BROKEN_PIPE)
        except Exception as error:
            sys.exit(status.explain(error))


@click.group(cls=_Group, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
@options.plugin
def group() -> None:
    """Tell whether a shuffle is fair and, if not, why.

    \b
    Example:
      shuffleframe verify game.py:shuffle

    \b
    Exit status: 0 pass, 1 fail, 2 wrong usage or unreadable input,
    3 inconclusive, 4 an error of our own.
    """
    if hasattr(sys.stdout, "reconfigure"):  # a name that the terminal cannot encode is no crash
        sys.stdout.reconfigure(errors="backslashreplace")
    logger = logging.getLogger("shuffleframe")
    logger.handlers, logger.propagate = [status.NoticeHandler()], False
    logger.setLevel(logging.INFO)
