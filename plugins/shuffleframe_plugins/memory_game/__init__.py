"""The memory game. `board` and `rules` need no screen; `app` is the one on Textual."""

from __future__ import annotations

from typing import TYPE_CHECKING

import shuffleframe as sf

if TYPE_CHECKING:
    import click


@sf.hookimpl
def shuffleframe_commands() -> list[click.Command]:
    from shuffleframe_plugins.memory_game.command import play

    return [play]
