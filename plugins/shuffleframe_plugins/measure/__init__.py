"""`measure`: how well a long list is mixed, for loaders and playlists that are not uniform."""

from __future__ import annotations

from typing import TYPE_CHECKING

import shuffleframe as sf

if TYPE_CHECKING:
    import click


@sf.hookimpl
def shuffleframe_commands() -> list[click.Command]:
    from shuffleframe_plugins.measure.command import command

    return [command]
