"""The options of a verification, checked and completed."""

import os
import secrets
import shlex
from dataclasses import dataclass
from typing import Any

from shuffleframe import registry
from shuffleframe.contracts import Layout, UsageError
from shuffleframe.contracts.text import unknown
from shuffleframe.contracts.values import whole
from shuffleframe.sources.target import Target

ALPHA = 0.001
MAX_SAMPLES = 2**48
MAX_JOBS = 1024
EXPECTATIONS = ("uniform", "deterministic")


@dataclass(frozen=True)
class Settings:
    """What `verify` was asked to do. `samples` is None for the default of the deck's size."""

    layout: Layout
    max_rank: int | None
    expect: str
    backend: str | None
    samples: int | None
    seed: int
    alpha: float
    jobs: int
    keep_going: bool

    def replay(self, target: Target, seeded: bool) -> str | None:
        """The command that runs the same verification again."""
        if target.argument is None:
            return None
        shape = self.layout.shape
        options = {
            "--max-rank": self.max_rank,
            "--shape": shape and "x".join(map(str, shape)),
            "--size": None if shape or self.max_rank else self.layout.size,
            "--expect": None if self.expect == expectation(target, None) else self.expect,
            "--backend": self.backend,
            "--samples": self.samples,
            "--alpha": None if self.alpha == ALPHA else self.alpha,
            "--seed": self.seed if seeded else None,
        }
        words = ["shuffleframe", "verify", target.argument]
        for plugin in registry.plugin_arguments():
            words += ["--plugin", plugin]
        for option, value in options.items():
            words += [] if value is None else [option, str(value)]
        return shlex.join(words + ["--keep-going"] * self.keep_going)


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
