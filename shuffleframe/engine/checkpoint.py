"""Saving a run so that it can be resumed. docs/long-runs.md gives the format."""

import hashlib
import json
import zipfile
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from shuffleframe import __version__, registry
from shuffleframe.contracts import Array, Check, Tally, UsageError
from shuffleframe.report.model import Result
from shuffleframe.report.provenance import digests
from shuffleframe.subjects.digests import digests_of
from shuffleframe.subjects.target import Target
from shuffleframe.util.files import replacing
from shuffleframe.verification.settings import Settings

FORMAT = 1
MAX_BYTES = 2**33  # of what a checkpoint unpacks to


@dataclass
class Stage:
    """How far the run at one size has come. `opening` is a digest of its first shuffles."""

    planned: int = 0
    opening: str = ""
    seconds: float = 0
    samples: int = 0
    judged: int = 0  # the samples at the last look, which gave `results`
    results: list[Result] = field(default_factory=list)
    tallies: dict[str, dict[str, Any]] = field(default_factory=dict)


@dataclass
class _Header:
    """In the file, each tally holds the names of its arrays instead of the arrays."""

    format: int
    version: str
    settings: dict[str, str]
    seed: int
    checks: list[str]
    stages: list[Stage]


class Checkpoint:
    """The file of one run, with a stage for each size so far.

    `settings` are those to go on with: the saved seed, unless `seeded` says the user named one.
    """

    def __init__(self, path: Path, target: Target, settings: Settings, seeded: bool) -> None:
        self.path, asked = path, _identity(target, settings)
        offered = [each.name for each in registry.checks if isinstance(each, Check)]
        self._header = _Header(FORMAT, __version__, asked, settings.seed, offered, [])
        if path.exists() and path.stat().st_size:
            self._header = _read(path)
        saved = self._header
        self._compare({**saved.settings, "--seed": f"{saved.seed}"}, asked, settings, seeded)
        if lacking := [name for name in saved.checks if name not in offered]:
            raise self.refusal(f"it needs the check {lacking[0]!r}, which is not installed")
        # A check that came with a later release has no tally to go on from.
        left_out = settings.left_out.union(set(offered).difference(saved.checks))
        self.settings = replace(settings, seed=saved.seed, left_out=left_out)
        self.stages = saved.stages

    def save(self) -> None:
        arrays: dict[str, Any] = {}

        def stored(check: str, array: Array) -> str:
            if np.asarray(array).dtype.hasobject:
                raise UsageError(f"the check {check!r} tallies objects, which cannot be saved")
            arrays[name := f"tally{len(arrays)}"] = array
            return name

        stages = [_with_tallies(stage, stored) for stage in self.stages]
        header = json.dumps(asdict(replace(self._header, version=__version__, stages=stages)))
        with replacing(self.path) as file:
            np.savez(file, header=np.frombuffer(header.encode(), np.uint8), **arrays)

    def refusal(self, reason: str) -> UsageError:
        return _refusal(self.path, reason)

    def _compare(
        self, saved: dict[str, str], asked: dict[str, str], settings: Settings, seeded: bool
    ) -> None:
        asked = {**asked, "--seed": f"{settings.seed}" if seeded else saved["--seed"]}
        for name in {**saved, **asked}:
            if (then := saved.get(name)) == (now := asked.get(name)):
                continue
            if name == "code":
                raise self.refusal("the subject's code has changed since it was saved")
            raise self.refusal(
                f"it was saved with {_worded(name, then)}, and this run has {_worded(name, now)}"
            )


def _identity(target: Target, settings: Settings) -> dict[str, str]:
    """What must not change. Defaults are left out, so a later release may add options."""
    options = {**settings.question, **settings.effort, "timeout": None, "time": bool(settings.time)}
    options["plugin"] = " ".join(registry.plugin_arguments()) or None
    identity = {"the subject": target.name, "code": _code(target)}
    return identity | {
        f"--{name.replace('_', '-')}": "" if value is True else f"{value}"
        for name, value in options.items()
        if value is not None and value is not False
    }


def _code(target: Target) -> str:
    """A digest of the user's files. Built-in ones change with a release, and go by `opening`."""
    if target.routine:
        files = [Path(file) for file in target.files if file]
        found = digests(file for file in files if "shuffleframe_plugins" not in file.parts)
    else:
        found = digests_of(target)
    return hashlib.sha256("".join(sorted(found.values())).encode()).hexdigest()


def _worded(name: str, value: str | None) -> str:
    return f"no {name}" if value is None else f"{name} {value:.200}".strip()


def _with_tallies(stage: Stage, convert: Callable[[str, Any], Any]) -> Stage:
    tallies: dict[str, Tally] = {
        check: {key: convert(check, value) for key, value in tally.items()}
        for check, tally in stage.tallies.items()
    }
    return replace(stage, tallies=tallies)


def _read(path: Path) -> _Header:
    import msgspec

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise _refusal(path, f"it holds over {MAX_BYTES >> 30} GiB")
        with np.load(path, allow_pickle=False) as arrays:
            data = json.loads(arrays["header"].tobytes())
            if data["format"] != FORMAT:
                reads = f"shuffleframe {__version__} reads {FORMAT}"
                raise _refusal(path, f"it has format {data['format']!r:.30}, and {reads}")
            header = msgspec.convert(data, _Header)
            stages = [_with_tallies(each, lambda _, name: arrays[name]) for each in header.stages]
            return replace(header, stages=stages)
    except UsageError:
        raise
    except OSError as error:
        raise _refusal(path, error.strerror or "it is damaged") from None
    except Exception:  # NumPy, zipfile and json have a dozen ways to say so
        raise _refusal(path, "it is damaged, or is no shuffleframe checkpoint") from None


def _refusal(path: Path, reason: str) -> UsageError:
    return UsageError(f"cannot resume from {path}: {reason}. To start afresh, name another file")
