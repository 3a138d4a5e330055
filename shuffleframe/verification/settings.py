"""The options of a verification, checked and completed."""

import os
import secrets
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from shuffleframe import registry
from shuffleframe.cards.layouts import layout_for
from shuffleframe.contracts import Layout, StructuralCheck, UsageError
from shuffleframe.engine import schedule
from shuffleframe.items.lists import read_pack
from shuffleframe.shuffling.routine import Routine
from shuffleframe.subjects.options import SubjectOptions
from shuffleframe.subjects.program.source import Program
from shuffleframe.subjects.target import Target
from shuffleframe.util.options import options_of
from shuffleframe.util.text import unknown
from shuffleframe.util.values import duration, require_int
from shuffleframe.verification.sizes import chosen_sizes

ALPHA = 0.001
MAX_JOBS = 1024
EXPECTATIONS = ("uniform", "deterministic")

Names = str | Iterable[str]

_FORM = ("start", "take", "ordered", "items", "setup", "reuse", "key", "rng", "container")


@dataclass(frozen=True)
class Settings:
    """What `verify` was asked to do. `samples` is None for the default of each size.

    `question` holds the options that say what is asked, as a command would give them.
    """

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
    form: SubjectOptions = field(default_factory=SubjectOptions)
    reproducible: bool = False
    forks: bool = False
    quick: bool = False
    time: float | None = None
    diagnose: bool = True
    question: Mapping[str, Any] = field(default_factory=dict)

    @property
    def random(self) -> bool:
        return self.expect == "uniform"

    @property
    def reference(self) -> str | None:
        """The shuffle whose exact order is expected, if any."""
        return None if self.expect in EXPECTATIONS else self.expect

    @property
    def effort(self) -> dict[str, Any]:
        """The options that say how hard to look."""
        return {
            "samples": self.samples,
            "quick": self.quick and not self.samples,
            "time": self.time and f"{self.time:.9g}s",
            "alpha": None if self.alpha == ALPHA else self.alpha,
            "timeout": self.form.timeout and f"{self.form.timeout:g}",
            "keep_going": self.keep_going,
            "no_diagnosis": not self.diagnose,
        }

    def samples_for(self, layout: Layout) -> int:
        if self.time and not self.samples:
            return schedule.most_samples(layout)
        return self.samples or schedule.default_samples(layout, self.sweep or self.quick)


def settings_for(routine: Routine | None, given: Mapping[str, Any]) -> Settings:
    """From the arguments of `verify`, by name."""
    sizes = chosen_sizes(given["size"], given["sweep"])
    pack = None if given["pack"] is None else read_pack(given["pack"], "--pack")
    deck = [given[name] for name in ("max_rank", "shape", "packs", "pairs")] + [pack]
    if len(sizes) > 1 and (given["shape"] or given["max_rank"]):
        raise UsageError("a shape or a max rank fixes the size, so it cannot go with several")
    if given["forks"] and given["reproducible"]:
        raise UsageError("--reproducible leaves launches out, so it cannot go with --forks")
    layouts = [layout_for(routine, size, *deck) for size in sizes]
    asked = {name: given[name] for name in options_of(SubjectOptions)}
    asked |= {"size": given["size"] and sizes, "pack": pack}
    form = SubjectOptions(**asked)
    chosen, skipped = check_names(given["checks"]), check_names(given["skip"])
    expect, samples = expectation(routine, given["expect"]), given["samples"]
    most = min(map(schedule.most_samples, layouts))
    question = {
        **_deck_options(given, sizes, layouts[0], routine),
        **{name: getattr(form, name) for name in _FORM},
        **{name: bool(given[name]) for name in ("reproducible", "forks")},
        "expect": None if expect == expectation(routine, None) else expect,
        "backend": given["backend"],
        "checks": ",".join(chosen) or None,
        "skip": ",".join(skipped) or None,
    }
    return Settings(
        layouts=layouts,
        sweep=bool(given["sweep"]),
        expect=expect,
        backend=None if given["backend"] is None else registry.backends[given["backend"]].name,
        left_out=left_out(chosen, skipped),
        samples=None if samples is None else require_int("samples", samples, 1, most),
        seed=checked_seed(given["seed"]),
        alpha=checked_alpha(given["alpha"]),
        jobs=checked_jobs(given["jobs"]),
        keep_going=bool(given["keep_going"]),
        form=form,
        reproducible=bool(given["reproducible"]),
        forks=bool(given["forks"]),
        quick=bool(given["quick"]),
        time=None if given["time"] is None else duration(given["time"]),
        diagnose=bool(given["diagnose"]),
        question=question,
    )


def _deck_options(
    given: Mapping[str, Any], sizes: list[int | None], first: Layout, routine: Routine | None
) -> dict[str, Any]:
    counted = given["size"] is not None or given["sweep"] or given["max_rank"]
    pack = given["pack"]
    board = first.shape if given["shape"] or not counted else None
    # Code may bring its own items, so a size that was not given is not put in its mouth.
    implied = given["sweep"] or board or given["max_rank"] or pack is not None
    implied = implied or not (counted or routine)
    return {
        "size": None if implied else ",".join(f"{size or 52:.0f}" for size in sizes),
        "sweep": bool(given["sweep"]),
        "max_rank": given["max_rank"],
        "shape": board and "{}x{}".format(*board),
        "pack": pack if isinstance(pack, str | os.PathLike | None) else list(first.labels or ()),
        "packs": given["packs"],
        "pairs": bool(given["pairs"]),
    }


def replay(target: Target, options: Mapping[str, Any], command: str = "verify") -> str | None:
    """The command that runs a target with these options; None and False are left out."""
    if target.argument is None or any(isinstance(options.get(x), list) for x in ("start", "pack")):
        return None
    words = ["shuffleframe", command, *["--exec"] * isinstance(target.shuffle, Program)]
    words.append(target.argument)
    for plugin in registry.plugin_arguments():
        words += ["--plugin", plugin]
    for name, value in options.items():
        if value is not None and value is not False:
            option = f"--{name.replace('_', '-')}"
            words += [option] if value is True else [option, str(value)]
    return shlex.join(words)


def check_names(names: Names | None) -> list[str]:
    """Some checks, from their names or from `position,parity`."""
    listed = names.split(",") if isinstance(names, str) else names or ()
    return [registry.checks[name.strip()].name for name in listed]


def left_out(chosen: list[str], skipped: list[str]) -> frozenset[str]:
    """Choosing narrows the statistical checks only; a structural one must be skipped by name."""
    statistical = {each.name for each in registry.checks if not isinstance(each, StructuralCheck)}
    return frozenset(skipped).union(statistical.difference(chosen) if chosen else ())


def checked_alpha(alpha: Any) -> float:
    if not (isinstance(alpha, float) and 1e-15 <= alpha <= 0.5):
        raise UsageError(f"alpha must be a chance from 1e-15 to 0.5, not {alpha!r}")
    return float(alpha)


def checked_seed(seed: Any) -> int:
    return secrets.randbits(32) if seed is None else require_int("the seed", seed, 0, 2**256)


def checked_jobs(jobs: Any) -> int:
    if jobs is not None:
        return require_int("jobs", jobs, 1, MAX_JOBS)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def expectation(routine: Routine | None, expect: str | None) -> str:
    if expect is None:
        return "deterministic" if routine and routine.deterministic else "uniform"
    if not isinstance(expect, str):
        raise UsageError("name what to expect: uniform, a strategy, or file.py:function")
    fixed = [each.name for each in registry.strategies if each.deterministic]
    known = expect in EXPECTATIONS or expect in registry.strategies.entries()
    if not known and not set(expect) & set(":,*("):
        raise UsageError(unknown("expectation", expect, [*EXPECTATIONS, *fixed]))
    return expect
