"""The contract of a battery: the checks that some rules ask for."""

from collections.abc import Sequence
from dataclasses import dataclass

from shuffleframe.contracts.check import Check


@dataclass(frozen=True)
class Rule:
    """One thing that a `source`, such as a standard, asks for, and the checks that answer it.

    `checks` may name any check of the report. `otherwise` is shown if none of them is there.
    """

    source: str
    name: str
    checks: tuple[str, ...] = ()
    otherwise: str = "Not tested."


@dataclass(frozen=True, kw_only=True)
class Battery:
    """Checks that `--battery` runs in place of the default ones, with one look and this `alpha`.

    notice: what the result is not. Every format shows it.
    method: how the rules were read, shown beside their table.
    """

    name: str
    description: str = ""
    checks: Sequence[Check]
    rules: Sequence[Rule] = ()
    alpha: float = 0.001
    notice: str = ""
    method: str = ""
