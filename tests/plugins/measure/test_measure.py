import csv
import json
import shlex
from pathlib import Path

import numpy as np
import pytest
from jsonschema import validate

import shuffleframe as sf
from shuffleframe import registry
from tests.support import ROOT, program

LOADERS = """
    import random

    calls = []

    def buffered(size, slots, rng):
        held = []
        for item in range(size):
            held.append(item)
            if len(held) == slots:
                yield held.pop(rng.randrange(slots))
        yield from rng.sample(held, len(held))

    def small(rng):
        return buffered(2000, 20, rng)

    def large(rng):
        return buffered(2000, 500, rng)

    def batches():
        order = random.sample(range(1000), 1000)
        return [order[at : at + 16] for at in range(0, 992, 16)]

    def names():
        return random.sample([f"song {k}" for k in range(30)], 30)

    def classes():
        return random.sample("AB" * 10, 20)

    def same():
        return random.Random(1).sample(range(500), 500)

    def exits():
        import os
        os._exit(7)
"""
ORDER = np.random.default_rng(1).permutation(100)


@pytest.fixture(autouse=True)
def _loaders(write):
    write("data.py", LOADERS)


def values(report):
    return {each.name: each.value for each in report.measures}


def test_two_buffers_are_ranked_side_by_side_in_every_format(cli):
    formats = ",".join(each.name for each in registry.reporters)
    words = "measure data.py:small data.py:large --batch 16 --labels 10 --seed 1 --epochs 2"
    outcome = cli(*words.split(), "--format", formats)
    assert outcome.status == 0
    assert outcome.out.count("MEASURED") == 2
    assert "largest distance" in outcome.out
    small, large = csv.DictReader(Path("reports/index.csv").read_text().splitlines())
    for name in "correlation", "neighbours":
        assert float(small[name]) > float(large[name]) > float(large[f"{name}_fair"])
    for name in "displacement", "labels":
        assert float(small[name]) < float(large[name]) < float(large[f"{name}_fair"])
    assert Path("reports/index.html").read_text().count("data:image/svg") == 4
    schema = json.loads((ROOT / "docs/report.schema.json").read_text())
    for file in Path("reports").glob("*.json"):
        validate(json.loads(file.read_text()), schema)
        report = sf.Report.read(file)
        assert (report.kind, report.samples, report.sizes) == ("measure", 2, [2000])
        (again,) = cli(*shlex.split(report.replay)[1:], "--json", "--no-report").reports
        assert values(sf.Report.from_dict(again)) == values(report)


@pytest.mark.parametrize(
    ("within", "status"), [("0.5", 1), ("neighbours=0.05", 0), ("neighbours=0.05,labels=0.05", 1)]
)
def test_a_limit_makes_it_a_check(cli, within, status):
    outcome = cli("measure", "data.py:large", "--labels", 10, "--seed", 1, "--within", within)
    assert outcome.status == status


def test_a_loader_that_ends_its_process_spoils_no_other(cli):
    outcome = cli("measure", "data.py:exits", "data.py:same", "--epochs", 1, "--json")
    assert (outcome.status, len(outcome.reports)) == (1, 1)
    assert "status 7" in outcome.err


def test_a_loader_is_run_once_an_epoch():
    calls = []

    def epoch():
        calls.append(1)
        return range(30_000)

    assert [each.distance for each in sf.measure(epoch).measures] == pytest.approx([1, 1, 1])
    assert len(calls) == 1
    sf.measure(lambda: ({"name": f"{k:05}", "label": k % 2} for k in epoch()), key="name")
    assert len(calls) == 2


def test_batches_give_their_size_and_dropped_items_keep_their_labels():
    report = sf.measure("data.py:batches", labels=np.arange(1000) // 250, epochs=2)
    assert report.sizes == [992]
    assert report.measures[2].title == "neighbours in one batch of 16"
    assert values(report)["labels"] > 3.8


def test_a_strategy_and_a_program_are_subjects_too():
    assert values(sf.measure("fisher-yates", size=500, seed=1))["correlation"] < 0.03
    code = "for _ in range(300): print(*range(19, -1, -1))"
    report = sf.measure(f"exec:{program(code)}", epochs=2)
    assert values(report)["correlation"] == pytest.approx(-1)


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(map(str, ORDER)),
        "\ufeffindex\r\n" + "\r\n".join(map(str, ORDER + 1)) + "\r\n",
        json.dumps(ORDER.tolist()),
        json.dumps((7 * ORDER).reshape(-1, 10).tolist()),
        "\n".join(f"{each:.18e}" for each in ORDER),
        "\n".join(f"img{each:03}.jpg" for each in ORDER),
        "\n".join([" ".join(map(str, ORDER))] * 3),
    ],
    ids=["lines", "spreadsheet", "json", "batches", "savetxt", "names", "epochs"],
)
def test_an_order_reads_alike_however_it_was_saved(write, text):
    assert values(sf.measure(write("order.txt", text))) == pytest.approx(values(sf.measure(ORDER)))


def test_any_iterable_of_batches_is_an_order():
    class Loader:
        def __iter__(self):
            return iter(np.array_split(ORDER, 7))

    assert values(sf.measure(Loader())) == values(sf.measure(ORDER))


def test_labels_and_epochs_come_from_files(write):
    np.save("order.npy", [ORDER, ORDER[::-1]])
    write("labels.txt", "label\n" + "cat\n" * 50 + "sea lion\n" * 50)
    report = sf.measure("order.npy", labels="labels.txt", batch=4)
    assert report.samples == 2
    assert set(report.sha256) == {"order.npy", "labels.txt"}
    assert values(report) == pytest.approx(
        values(sf.measure([ORDER, ORDER[::-1]], labels=2, batch=4))
    )


def test_what_was_guessed_or_is_suspicious_is_said():
    assert "--start" in sf.measure("data.py:names", epochs=2).warnings[0]
    start = [f"song {k}" for k in range(30)]
    assert not sf.measure("data.py:names", epochs=2, start=start).warnings
    assert sf.measure("data.py:same", epochs=3).warnings == [
        "Warning: every epoch had the same order."
    ]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "name a subject"),
        ("missing.npy", "No such file"),
        ("empty.txt", "from 2 to"),
        ("twice.txt", "3 comes again at position 4"),
        ("total.txt", "'total' is not a number"),
        ("order.txt --labels long.txt", "has 102 labels, but there are 100 items"),
        ("data.py:classes", "some of its items are equal"),
        ("data.py:names --within 0.1 --epochs 2", "Give it with --start"),
        ("order.txt --batch 51", "from 2 to 50"),
        ("order.txt --labels twice.txt", "has 5 labels, but there are 100 items"),
        ("order.txt --labels many", "neither a count nor a file"),
        ("order.txt --labels order.txt", "several items each"),
        ("order.txt --within 2", "above 0 and below 1"),
        ("order.txt --within labels=0.1", "it needs --labels"),
        ("order.txt --within speed=0.1", "choose from correlation"),
        ("order.txt --size 9", "does not apply to a saved order"),
    ],
)
def test_bad_input_is_refused_with_its_cause(cli, write, words, cause):
    write("empty.txt")
    write("total.txt", "4\n1\n3\n2\ntotal\n")
    write("long.txt", "0 1 " * 51)
    write("twice.txt", "1 2 3 3 4")
    write("order.txt", " ".join(map(str, ORDER)))
    outcome = cli("measure", *words.split())
    assert outcome.status == 2
    assert cause in outcome.err
