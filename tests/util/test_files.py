import sys
from pathlib import Path

import pytest

from shuffleframe import UsageError
from shuffleframe.util import files


@pytest.fixture
def in_excel(write, monkeypatch):
    """A file that is open in another program. Only Windows minds, so elsewhere we pretend."""

    def replace(draft, target, real=Path.replace):
        if target == path:
            raise PermissionError(13, "Access is denied")
        return real(draft, target)

    path = Path(write("reports/index.csv", "old"))
    monkeypatch.setattr(files, "PATIENCE", 0.01)
    if sys.platform != "win32":
        monkeypatch.setattr(Path, "replace", replace)
    with path.open():
        yield path


def test_a_report_that_is_open_elsewhere_costs_no_run(cli, in_excel):
    outcome = cli("verify", "faro-in", "faro-out", "--format", "csv")
    beside = Path("reports/index-2.csv")
    assert (outcome.status, in_excel.read_text()) == (0, "old")
    assert len(beside.read_text().splitlines()) == 3
    assert f"Index: {beside}" in outcome.out
    assert "open in another program" in outcome.err


def test_a_file_that_must_keep_its_name_says_that_it_is_in_use(in_excel):
    with pytest.raises(UsageError, match="open in another program"), files.replacing(in_excel):
        pass
    assert list(in_excel.parent.iterdir()) == [in_excel]


def test_a_file_that_is_held_for_a_moment_is_replaced(write, monkeypatch):
    def refuse_once(draft, target, real=Path.replace):
        monkeypatch.setattr(Path, "replace", real)
        raise PermissionError(13, "Access is denied")

    path = Path(write("report.json", "old"))
    monkeypatch.setattr(Path, "replace", refuse_once)
    assert files.save(path, b"new") == path
    assert path.read_text() == "new"
