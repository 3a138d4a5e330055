"""Helpers for a plugin's commands. This imports click, so import it inside the hook."""

from shuffleframe.cli.help import Command, heading
from shuffleframe.cli.options import as_json as json_option
from shuffleframe.cli.options import plugin as plugin_option
from shuffleframe.cli.options import seed as seed_option
from shuffleframe.cli.streams import muted
from shuffleframe.cli.table import blaming, layout_of
from shuffleframe.cli.table import strategy as strategy_option
from shuffleframe.util.values import count

__all__ = [
    "Command",
    "blaming",
    "count",
    "heading",
    "json_option",
    "layout_of",
    "muted",
    "plugin_option",
    "seed_option",
    "strategy_option",
]
