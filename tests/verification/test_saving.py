"""`--save` keeps the shuffles that were judged, and `audit` reads them back."""

import random
from pathlib import Path

import pytest

import shuffleframe as sf

SMALL = {"size": 13, "samples": 1100, "diagnose": False, "skip": "launches"}


def figures(report):
    return {
        each.name: (each.statistic, each.p_value)
        for each in report.checks
        if each.p_value is not None and each.samples == report.samples
    }


@pytest.mark.parametrize(
    ("subject", "file", "options"),
    [
        (lambda cards: random.shuffle(cards), "deals.txt", {"battery": "gaming"}),
        ("fisher-yates", "deals.csv", {"size": 10, "pairs": True}),
        ("fisher-yates", "deals.tsv", {"take": 4, "ordered": False, "battery": "gaming"}),
        ("flawed-naive-swap", "deals", {"samples": 2**16, "jobs": 2}),
        (lambda cards: None, "deals.txt", {}),
    ],
    ids=["own-randomness", "identical-items", "hands", "stopped-early", "never-shuffled"],
)
def test_audit_gives_the_same_statistics(write, subject, file, options):
    verified = sf.verify(subject, save=file, **SMALL | options)
    audited = sf.audit(file, battery=options.get("battery"))
    assert len(Path(file).read_text().splitlines()) == verified.samples + 1
    assert (audited.samples, audited.sha256[file]) == (verified.samples, verified.sha256[file])
    assert len(figures(verified)) > 3
    assert figures(verified).items() <= figures(audited).items()


def test_saving_changes_no_figure(write):
    one, other = (sf.verify("fisher-yates", seed=1, save=file, **SMALL) for file in ("a", None))
    assert one.checks == other.checks


@pytest.mark.parametrize(
    ("subject", "samples"), [("fisher-yates", 64), (lambda cards: cards[1:] + cards[1:2], 1100)]
)
def test_a_run_with_no_verdict_on_any_shuffles_keeps_an_existing_file(write, subject, samples):
    write("deals.txt", "earlier")
    report = sf.verify(subject, save="deals.txt", **SMALL | {"samples": samples}, seed=1)
    assert Path("deals.txt").read_text() == "earlier"
    assert "no shuffles were saved" in report.warnings[0]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"save": "."}, "not a plain file"),
        ({"save": "a.npy"}, "plain text"),
        ({"save": "a", "size": [3, 4]}, "one size"),
        ({"save": "a", "checkpoint": "b"}, "no checkpoint"),
    ],
)
def test_what_cannot_be_saved_is_refused_first(write, options, words):
    with pytest.raises(sf.UsageError, match=words):
        sf.verify("fisher-yates", **options)


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda lines: lines[:-1], "holds 63 shuffles, and 64 were saved"),
        (lambda lines: [*lines[:-1], "0 0 1"], "shuffle 64 is no deal"),
        (lambda lines: [*lines[:-1], "0 1 300"], "shuffle 64 is no deal"),
        (lambda lines: [lines[0][:-9], *lines[1:]], "first line is damaged"),
        (lambda lines: [lines[0].replace('"size":3', '"size":-3'), *lines[1:]], "no deck"),
    ],
)
def test_an_edited_file_is_refused(write, edit, words):
    sf.verify("fisher-yates", size=3, samples=64, save="deals.txt", checks="position")
    write("deals.txt", "\n".join(edit(Path("deals.txt").read_text().splitlines())))
    with pytest.raises(sf.UsageError, match=words):
        sf.audit("deals.txt")
