"""What a report was made with, and of: versions, the platform and digests."""

import hashlib
import platform
import sys
import sysconfig
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from importlib import metadata
from pathlib import Path

from shuffleframe import registry
from shuffleframe.report import Report

LIBRARIES = ("numpy", "scipy", "numba")  # those that a figure can depend on


def stamped(report: Report, sha256: Mapping[str, str]) -> Report:
    versions = {"python": platform.python_version()}
    versions |= {name: _version(name) for name in LIBRARIES} | registry.plugin_versions()
    return replace(
        report, versions=versions, platform=sysconfig.get_platform(), sha256=dict(sha256)
    )


def digest(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def digests(files: Iterable[str | Path]) -> dict[str, str]:
    """By name, for those that are readable files."""
    found = {}
    for file in map(Path, files):
        with suppress(OSError, ValueError):
            if file.is_file():
                found[_name(file.resolve())] = digest(file)
    return found


def _name(file: Path) -> str:
    """From the nearest of this folder and those that Python imports from: reports get shared."""
    here = Path.cwd().resolve()
    homes = [here, *(Path(each).resolve() for each in sys.path if isinstance(each, str))]
    if file.is_relative_to(here) and "site-packages" not in file.parts:
        homes = [here]
    names = [file.relative_to(home) for home in homes if file.is_relative_to(home)]
    return min(names, key=lambda name: len(name.parts), default=file).as_posix()


def _version(library: str) -> str:
    """Reading an installed version is slow, and importing for it slower."""
    return getattr(sys.modules.get(library), "__version__", None) or metadata.version(library)
