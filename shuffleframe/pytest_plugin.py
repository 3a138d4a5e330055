"""The pytest plugin. Every suite in the environment loads it, so it imports nothing until used.

It must load under pytest 6 too, which has no `config.stash`, and before 6.1 no `rootpath`.
"""

from __future__ import annotations

import argparse
import tempfile
from pathlib import Path
from typing import Any

import pytest

from shuffleframe.testing.pytest_options import PytestOptions, sessions


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("shuffleframe", "shuffleframe's assert_fair")
    group.addoption(
        "--shuffleframe-seed",
        type=_seed,
        metavar="N",
        help="The seed for each call that names none. Default: a new one every time.",
    )
    group.addoption(
        "--shuffleframe-samples",
        type=_samples,
        metavar="N",
        help="The shuffles for each call that names no number: 1e6, 1M, 2^20. Default: 2^15.",
    )
    group.addoption(
        "--shuffleframe-reports",
        metavar="DIR",
        help="Write each call's HTML and JSON report here, and an index. Default: write nothing.",
    )


def pytest_configure(config: pytest.Config) -> None:
    folder = config.getoption("shuffleframe_reports")
    settings = PytestOptions(
        seed=config.getoption("shuffleframe_seed"),
        samples=config.getoption("shuffleframe_samples"),
        reports=None if folder is None else _writable(config.invocation_params.dir / folder),
        root=getattr(config, "rootpath", None) or Path(config.rootdir),  # type: ignore[attr-defined]
        home=config.invocation_params.dir,
    )
    sessions.append(settings)
    config.add_cleanup(lambda: sessions.remove(settings))
    config.pluginmanager.register(_Reports(settings), "shuffleframe-reports")


class _Reports:
    """Gathers the reports of one session, and writes their index."""

    def __init__(self, settings: PytestOptions) -> None:
        self._settings = settings
        self._index: Path | None = None

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        """Under xdist, gather the reports of a worker. One that crashed has no output."""
        self._settings.saved += getattr(node, "workeroutput", {}).get("shuffleframe", [])

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        config, settings = session.config, self._settings
        if hasattr(config, "workeroutput"):
            config.workeroutput["shuffleframe"] = settings.saved
        elif settings.reports and settings.saved:
            from shuffleframe.report.model import Report, write_index

            reports = [Report.read(path) for path in set(settings.saved) if Path(path).exists()]
            reports.sort(key=lambda report: (report.verdict == "pass", report.subject, report.key))
            (self._index,) = write_index(reports, settings.reports, "html")

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._index:
            terminalreporter.write_sep("-", f"shuffleframe reports: {self._index}")


def _seed(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"a seed is a whole number from 0, not {text!r}")
    return int(text)


def _samples(text: str) -> int:
    from shuffleframe.util.values import count

    try:
        if samples := count(text):
            return samples
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    raise argparse.ArgumentTypeError("it takes at least one shuffle")


def _writable(folder: Path) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise pytest.UsageError(f"cannot write reports in {folder}: {error.strerror}") from None
    return folder
