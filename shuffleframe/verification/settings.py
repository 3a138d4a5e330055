"""The options of a verification, checked and completed."""

import os
import secrets
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from shuffleframe import registry
from shuffleframe.contracts import Check, Layout, UsageError
from shuffleframe.contracts.text import unknown
from shuffleframe.contracts.values import whole
from shuffleframe.sources.target import Target
from shuffleframe.verification import schedule

ALPHA = 0.001
MAX_SAMPLES = 2**48
MAX_JOBS = 1024
EXPECTATIONS = ("uniform", "deterministic")

Names = str | Iterable[str]


@dataclass(frozen=True)
class Settings:
    """What `verify` was asked to do. `samples` is None for the default of each size."""

    layouts: list[Layout]
    sweep: bool
    expect: str
    backend: str | None
    left_out: frozenset[str]
    samples: int | None
    seed: int
    alpha: float
    jobs: int
    keep_going: bool

    def samples_for(self, layout: Layout) -> int:
        return self.samples or schedule.default_samples(layout, self.sweep)


def replay(target: Target, options: Mapping[str, Any], command: str = "verify") -> str | None:
    """The command that runs a target with these options; None and False are left out."""
    if target.argument is None:
        return None
    words = ["shuffleframe", command, target.argument]
    for plugin in registry.plugin_arguments():
        words += ["--plugin", plugin]
    for name, value in options.items():
        if value is not None and value is not False:
            words += [f"--{name}"] if value is True else [f"--{name}", str(value)]
    return shlex.join(words)


def check_names(names: Names | None) -> list[str]:
    """Some checks, from their names or from `position,parity`."""
    listed = names.split(",") if isinstance(names, str) else names or ()
    return [registry.checks[name.strip()].name for name in listed]


def left_out(chosen: list[str], skipped: list[str]) -> frozenset[str]:
    """Choosing narrows the statistical checks only; a structural one must be skipped by name."""
    statistical = {check.name for check in registry.checks if isinstance(check, Check)}
    return frozenset(skipped).union(statistical.difference(chosen) if chosen else ())


def checked_alpha(alpha: Any) -> float:
    if not (isinstance(alpha, float) and 1e-15 <= alpha <= 0.5):
        raise UsageError(f"alpha must be a chance from 1e-15 to 0.5, not {alpha!r}")
    return float(alpha)


def checked_seed(seed: Any) -> int:
    return secrets.randbits(32) if seed is None else whole("the seed", seed, 0, 2**256)


def checked_jobs(jobs: Any) -> int:
    if jobs is not None:
        return whole("jobs", jobs, 1, MAX_JOBS)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def expectation(target: Target, expect: str | None) -> str:
    if expect is None:
        return "deterministic" if target.routine and target.routine.deterministic else "uniform"
    if expect not in EXPECTATIONS:
        raise UsageError(unknown("expectation", expect, EXPECTATIONS))
    return expect
