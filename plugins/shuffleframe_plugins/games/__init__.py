"""The built-in games, for `--game`. docs/card-rooms.md describes them."""

import shuffleframe as sf
from shuffleframe_plugins.games.bridge import Bridge
from shuffleframe_plugins.games.holdem import Holdem


@sf.hookimpl
def shuffleframe_games() -> list[sf.Game]:
    return [Bridge(), Holdem()]
