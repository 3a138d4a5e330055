import json
import os
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import shuffleframe as sf
from shuffleframe.report import model as reports

texts = st.text("aZ0./\\: \0é", max_size=400)


@pytest.fixture(scope="module")
def report():
    return sf.verify("fisher-yates", size=5, samples=4096, seed=1)


def test_a_report_survives_a_round_trip(report, tmp_path):
    (path,) = report.write(tmp_path / "new" / "folder", "json")
    assert sf.Report.read(path) == report == sf.Report.from_dict(report.to_dict())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_report_saved_by_windows_is_read(report, tmp_path, encoding):
    path = tmp_path / "saved.json"
    path.write_text(json.dumps(report.to_dict(), indent=2), encoding, newline="\r\n")
    assert sf.Report.read(path) == report


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b"", "not one JSON report"),
        (b"{}\n{}", "not one JSON report"),
        (b"[]", "no schema number"),
        (b'{"schema": 2}', "has schema 2"),
        (b'{"schema": "1"}', "has schema '1'"),
        (b'{"schema": 1.0}', r"Expected `int`.*\$.schema"),
        (b'{"schema": 1}', "missing required field `subject`"),
        (b'{"schema": 1, "verdict": "fine"}', r"\$.verdict"),
        (b'{"schema": 1, "alpha": NaN}', "NaN is not a finite number"),
        (b'{"schema": 1, "alpha": 1e999}', "1e999 is not a finite number"),
        (b'{"a": "\xff"}', "can't decode"),
        pytest.param(b"[" * 10**6, "nested too deeply", id="deep"),
    ],
)
def test_what_is_not_a_report_is_refused_with_the_cause(tmp_path, text, cause):
    (path := tmp_path / "bad.json").write_bytes(text)
    with pytest.raises(sf.UsageError, match=rf"cannot read .*bad\.json: .*{cause}"):
        sf.Report.read(path)


def test_a_missing_or_huge_file_is_refused(report, tmp_path, monkeypatch):
    with pytest.raises(sf.UsageError, match="No such file"):
        sf.Report.read(tmp_path / "missing.json")
    monkeypatch.setattr(reports, "MAX_BYTES", 100)
    with pytest.raises(sf.UsageError, match="larger than the limit"):
        sf.Report.read(*report.write(tmp_path, "json"))


@given(texts, texts)
def test_a_file_name_is_short_and_stays_in_its_folder(report, subject, key):
    stem = replace(report, subject=subject, key=key).stem
    assert stem.isascii()
    assert stem.replace("-", "").isalnum()
    assert len(stem) < 80


@pytest.mark.parametrize(
    ("failure", "raised"),
    [(OSError(28, "No space left"), sf.UsageError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_write_that_fails_half_way_leaves_the_old_file(
    report, tmp_path, monkeypatch, failure, raised
):
    def half(descriptor):
        os.truncate(descriptor, 100)
        raise failure

    (path,) = report.write(tmp_path, "json")
    monkeypatch.setattr(os, "fsync", half)
    with pytest.raises(raised):
        replace(report, summary="Newer.").write(tmp_path, "json")
    assert list(tmp_path.iterdir()) == [path]
    assert sf.Report.read(path) == report


def test_an_unknown_format_writes_nothing(report, tmp_path):
    with pytest.raises(sf.UsageError, match="did you mean 'html'"):
        report.write(tmp_path, "json, htlm")
    assert list(tmp_path.iterdir()) == []
