"""How hard one run looks: its checks, looks, alpha and time."""

import math
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from shuffleframe import registry
from shuffleframe.contracts import Check, StructuralCheck, UsageError
from shuffleframe.util.values import require_int

ALPHA = 0.001
MAX_JOBS = 1024
LEFT_OUT = "Some checks were left out on request, so the flaws that they catch were not looked for."
Names = str | Iterable[str]
Progress = Callable[[int, int], object]  # told the work done, and the work planned


def statistical_checks() -> list[Check]:
    """List the registered checks that judge batches."""
    return [check for check in registry.checks if isinstance(check, Check)]


@dataclass(frozen=True, kw_only=True)
class Plan:
    """What the engine is to do with one source.

    looks: the numbers of records at which to judge. The last is the most to draw.
    alpha: the most that the chance of failing a fair source may be, over all looks.
    checks, left_out: the statistical checks, and the names of those not to run.
    keep_going: whether to draw on after a failure.
    seconds: when to stop, however far it has come.
    patience: the seconds of drawing after which a slow source stops, once it could pass.
    watched: whether a timeout is kept by watching this process, so that no other may draw.
    """

    looks: list[int]
    alpha: float
    seed: int = 0
    checks: list[Check] = field(default_factory=statistical_checks)
    left_out: frozenset[str] = frozenset()
    jobs: int = 1
    keep_going: bool = False
    seconds: float = math.inf
    patience: float = math.inf
    watched: bool = False

    @property
    def samples(self) -> int:
        return self.looks[-1]


def check_names(names: Names | None) -> list[str]:
    """Look up some checks, from their names or from `position,parity`."""
    listed = names.split(",") if isinstance(names, str) else names or ()
    return [registry.checks[name.strip()].name for name in listed]


def left_out(chosen: list[str], skipped: list[str]) -> frozenset[str]:
    """Name the checks not to run. Choosing some leaves out only the other statistical ones."""
    statistical = {each.name for each in registry.checks if not isinstance(each, StructuralCheck)}
    return frozenset(skipped).union(statistical.difference(chosen) if chosen else ())


def checked_alpha(alpha: Any) -> float:
    if not (isinstance(alpha, float) and 1e-15 <= alpha <= 0.5):
        raise UsageError(f"alpha must be a chance from 1e-15 to 0.5, not {alpha!r}")
    return float(alpha)


def checked_jobs(jobs: Any) -> int:
    """Return the user's number of jobs, or else the number of cores."""
    if jobs is not None:
        return require_int("jobs", jobs, 1, MAX_JOBS)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
