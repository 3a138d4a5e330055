"""Saving a run so that it can be resumed. docs/long-runs.md gives the format."""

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
from shuffleframe.util.files import replacing
from shuffleframe.util.text import abridged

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
    failures: list[Result] = field(default_factory=list)  # those that no tally holds
    timeout: float | None = None  # if the failure was to outlast this


@dataclass
class Header:
    """A checkpoint's contents. In the file, each tally holds only the names of its arrays."""

    format: int
    version: str
    settings: dict[str, str]
    seed: int
    checks: list[str]
    stages: list[Stage]
    files: dict[str, str] | None = None  # the SHA-256 of each that the run has loaded
    untracked: str = ""  # why some may be missing


class Checkpoint:
    """The file of one verification, with a stage for each size so far.

    `identity` names all that must not change, in the spelling of the command's flags. A saved run
    keeps its `seed`: another is refused if `seed_given` says that the user named it. `left_out`
    holds the checks that came with a later release, which have no tally to go on from.
    """

    def __init__(self, path: Path, identity: dict[str, str], seed: int, seed_given: bool) -> None:
        offered = [each.name for each in registry.checks if isinstance(each, Check)]
        self.path, self.header = path, Header(FORMAT, __version__, identity, seed, offered, [])
        try:
            self.resumed = bool(path.stat().st_size)
        except FileNotFoundError:
            self.resumed = False
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", error)
            raise UsageError(f"cannot write {abridged(str(path), 200)}: {reason}") from None
        if self.resumed:
            self.header = read_header(path)
        saved = self.header
        self._compare(
            {**saved.settings, "--seed": f"{saved.seed}"},
            {**identity, "--seed": f"{seed if seed_given else saved.seed}"},
        )
        if lacking := [name for name in saved.checks if name not in offered]:
            raise self.refusal(f"it needs the check {lacking[0]!r}, which is not installed")
        self.seed, self.left_out = saved.seed, frozenset(offered).difference(saved.checks)

    def stage(self, index: int) -> Stage:
        """Return where the run at the `index`th size stands."""
        stages = self.header.stages
        stages += [Stage() for _ in range(len(stages), index + 1)]
        return stages[index]

    def remember(self, stage: Stage, results: list[Result]) -> list[Result]:
        """Save the failures among a stage's `results`, and put back those that were saved before.

        A card that is lost once in a million shuffles may not be lost again, and yet it was.
        """
        earlier = {(each.name, each.backend): each for each in stage.failures}
        fresh = [each for each in results if (each.name, each.backend) not in earlier]
        if failures := [each for each in fresh if each.status == "fail"]:
            stage.failures = [*earlier.values(), *failures]
            self.save()
        return [*earlier.values(), *fresh]

    def save(self) -> None:
        arrays: dict[str, Any] = {}

        def stored(check: str, array: Array) -> str:
            if np.asarray(array).dtype.hasobject:
                raise UsageError(f"the check {check!r} tallies objects, which cannot be saved")
            arrays[name := f"tally{len(arrays)}"] = array
            return name

        stages = [_with_tallies(stage, stored) for stage in self.header.stages]
        header = json.dumps(asdict(replace(self.header, version=__version__, stages=stages)))
        with replacing(self.path) as file:
            np.savez(file, header=np.frombuffer(header.encode(), np.uint8), **arrays)

    def refusal(self, reason: str) -> UsageError:
        return _refusal(self.path, reason)

    def _compare(self, saved: dict[str, str], asked: dict[str, str]) -> None:
        for name in {**saved, **asked}:
            if (then := saved.get(name)) == (now := asked.get(name)):
                continue
            if name == "code":
                raise self.refusal("the subject's code has changed since it was saved")
            raise self.refusal(
                f"it was saved with {_worded(name, then)}, and this run has {_worded(name, now)}"
            )


def _worded(name: str, value: str | None) -> str:
    return f"no {name}" if value is None else f"{name} {value:.200}".strip()


def _with_tallies(stage: Stage, convert: Callable[[str, Any], Any]) -> Stage:
    tallies: dict[str, Tally] = {
        check: {key: convert(check, value) for key, value in tally.items()}
        for check, tally in stage.tallies.items()
    }
    return replace(stage, tallies=tallies)


def read_header(path: Path) -> Header:
    """Read a checkpoint, with its tallies."""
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
            header = msgspec.convert(data, Header)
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
