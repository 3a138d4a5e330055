import io
import random
import shlex
import sys
from pathlib import Path

from tests.dealt_logs import draw, line, saved, shuffled


def lottery(name="draws.csv", count=400, pool=49):
    rng = random.Random(1)
    return saved((line(sorted(draw(rng, pool))) for _ in range(count)), name)


def test_each_verdict_has_its_status(cli):
    logs = {
        0: lottery("fair.csv"),
        1: lottery("short-of-one.csv", pool=48),
        2: "absent.csv",
        3: lottery("small.csv", 20),
    }
    for status, log in logs.items():
        assert cli("audit", log, "--pool", 49, "--no-report").status == status
    together = cli("audit", *logs.values(), "--pool", 49, "--no-report", "--json")
    assert together.status == 2
    assert [each["verdict"] for each in together.reports] == ["pass", "fail", "inconclusive"]
    assert "absent.csv: cannot read it" in together.err


def test_the_report_opens_with_how_the_log_was_read(cli):
    words = " ".join(cli("audit", lottery()).out.split())
    reading = "400 records, each 6 drawn from the numbers 1 to 49."
    assert words.index(reading) < words.index("order is ignored") < words.index("No bias was")
    (page,) = Path("reports").glob("draws*.html")
    assert reading in page.read_text(encoding="utf-8")


def test_standard_input_gives_the_same_checks(cli, monkeypatch):
    (named,) = cli("audit", lottery(), "--json", "--no-report").reports
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(Path("draws.csv").read_bytes())))
    (piped,) = cli("audit", "-", "--json", "--no-report").reports
    assert piped["checks"] == named["checks"]
    assert piped["replay"] is None


def test_the_replay_line_gives_the_same_report(cli):
    options = "--pool 49 --records 5:300 --unordered --skip-bad --alpha 0.01 --json --no-report"
    (first,) = cli("audit", lottery("my draws.csv"), *options.split()).reports
    (again,) = cli(*shlex.split(first["replay"])[1:], "--json", "--no-report").reports
    assert again == first


def test_labels_stay_text(cli):
    rng, first = random.Random(2), "<img src=x>[red]\x1b[2J"
    log = saved(line([first, *shuffled(rng, "abcd")], "\t") for _ in range(200))
    outcome = cli("audit", log, "--columns", "1-5")
    assert outcome.status == 1
    assert "<img src=x>[red]" in outcome.out
    assert "\x1b[2J" not in outcome.out
    (page,) = Path("reports").glob("log*.html")
    assert "<img src=x" not in page.read_text(encoding="utf-8")
