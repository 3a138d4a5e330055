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
from shuffleframe.report.model import Report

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
    """By name, for those that are readable files. A namesake keeps its path."""
    found: dict[str, str] = {}
    for file in map(Path, files):
        with suppress(OSError, ValueError):
            if file.is_file():
                name, content = _name(file.resolve()), digest(file)
                found[name if found.get(name, content) == content else str(file)] = content
    return found


def _name(file: Path) -> str:
    """From this folder, or else from the top of its package: reports get shared."""
    home = Path.cwd().resolve()
    if "site-packages" in file.parts or not file.is_relative_to(home):
        outside = (each for each in file.parents if not (each / "__init__.py").exists())
        home = next(outside, file.parent)
    return file.relative_to(home).as_posix()


def _version(library: str) -> str:
    """Reading an installed version is slow, and importing for it slower."""
    return getattr(sys.modules.get(library), "__version__", None) or metadata.version(library)
