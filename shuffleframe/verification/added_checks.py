"""The checks that `--game` and `--statistic` add, for `verify` and `audit` alike."""

from dataclasses import replace
from typing import Any

from shuffleframe import registry
from shuffleframe.contracts import Check, Expectation, Layout, UsageError
from shuffleframe.engine.expectation import UNIFORM
from shuffleframe.items.spelling import normalize_item
from shuffleframe.loading import function_for
from shuffleframe.report.provenance import digests
from shuffleframe.subjects.target import resolve
from shuffleframe.util.values import require_int
from shuffleframe.verification.statistic import Statistic

MOST_PLAYERS = 1000  # a game sets its own limit


class AddedChecks:
    """What a command's `game`, `players` and `statistic` come to. It is false if none is given.

    spelt: the statistic as a command names it; a list if none can.
    sha256: the digest of the statistic's file.
    """

    def __init__(self, options: Any, expectation: Expectation) -> None:
        given = [name for name in ("game", "statistic") if getattr(options, name) is not None]
        if given and expectation is not UNIFORM:
            raise UsageError(
                f"--{given[0]} compares deals with those of a uniform shuffle, and this one is "
                f"expected to be {expectation.name}. Leave it out, or expect uniform"
            )
        if options.players is not None and options.game is None:
            raise UsageError("--players goes with a game, as in --game holdem --players 6")
        self._game = None if options.game is None else registry.games[str(options.game)]
        self._players = options.players
        if options.players is not None:
            self._players = require_int("players", options.players, 1, MOST_PLAYERS)
        self._function, self._argument = None, ""
        self.spelt: str | list[str] | None = None
        self.sha256: dict[str, str] = {}
        if options.statistic is not None:
            self._function = function_for("--statistic", options.statistic, "hand.py:lands")
            self.spelt = _spelt(options.statistic)
            self._argument = "".join(self.spelt)
            self.sha256 = digests([self._argument.rpartition(":")[0]])

    def __bool__(self) -> bool:
        return bool(self._game or self._function)

    def before(self, checks: list[Check], layout: Layout) -> list[Check]:
        """List the added checks for some records, and then those `checks` that they leave."""
        added = list(self._game.checks(layout, self._players)) if self._game else []
        if self._function:
            added.insert(0, Statistic(self._function, self._argument, layout))
        names = {check.name for check in added}
        return [*added, *(check for check in checks if check.name not in names)]

    def notes(self, layout: Layout) -> list[str]:
        """Say what was assumed about the deal."""
        return [self._game.dealing(layout, self._players)] if self._game else []


def with_named_items(layout: Layout) -> Layout:
    """Give a layout the items that its labels spell: those of a log or a pack."""
    return replace(layout, items=tuple(map(normalize_item, layout.labels or ())) or None)


def _spelt(given: Any) -> str | list[str]:
    if isinstance(given, str):
        return given
    with resolve(given) as target:
        return target.argument or [target.name]
