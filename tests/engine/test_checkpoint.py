import json
import signal
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import shuffleframe as sf
from shuffleframe.engine import checkpoint

STORED = Path(__file__).with_name("stored")
RUN = {"size": 9, "samples": 2**14, "seed": 1, "checkpoint": "run.npz"}

GAME = """
    import random

    OWN = random.Random(5)

    def shuffle(cards, rng):
        rng.shuffle(cards)

    def fixed(cards):
        OWN.shuffle(cards)
"""


def stopped(subject="fisher-yates", after=1000, **options):
    """A run that Ctrl-C ends."""

    def progress(done, planned):
        if done >= after:
            raise KeyboardInterrupt

    report = sf.verify(subject, progress=progress, **RUN | options)
    assert report.interrupted
    return report


def resumed(subject="fisher-yates", **options):
    """Its report, and the shuffles done at each step."""
    steps = []
    report = sf.verify(subject, progress=lambda done, _: steps.append(done), **RUN | options)
    return report, steps


def unbroken(subject="fisher-yates", **options):
    return sf.verify(subject, **RUN | options | {"checkpoint": None})


@settings(max_examples=6, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(["fisher-yates", "riffle*9"]), st.lists(st.integers(1, 4096), max_size=2))
def test_a_run_stopped_anywhere_ends_as_an_unbroken_one(write, subject, stops):
    Path("run.npz").unlink(missing_ok=True)
    options = {"keep_going": True, "diagnose": False}
    for stop in sorted(stops):
        stopped(subject, stop, **options)
    report, steps = resumed(subject, **options)
    assert report == unbroken(subject, **options)
    assert steps[0] > max(stops, default=0)


@pytest.mark.parametrize(
    "options",
    [{"size": [3, 9, 600], "samples": 1024}, {"size": 8, "pairs": True}, {"take": 3}],
    ids=str,
)
def test_every_layout_resumes(write, options):
    stopped(after=1100, **options)
    assert resumed(**options)[0] == unbroken(**options)


def test_a_run_killed_outright_ends_as_an_unbroken_one(write, cli):
    write("game.py", GAME)
    options = ["verify", "game.py:shuffle", "--size", "9", "--samples", "2^18", "--seed", "1"]
    options += ["--jobs", "1", "--json", "--no-report"]
    command = [sys.executable, "-m", "shuffleframe", *options, "--checkpoint", "run.npz"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        while not Path("run.npz").exists() and process.poll() is None:
            time.sleep(0.01)
        process.kill()
        assert process.communicate()[0] == b""  # the pipe closes once its children are gone too
    assert process.returncode == (1 if sys.platform == "win32" else -signal.SIGKILL)
    again = cli(*options, "--checkpoint", "run.npz")
    assert "Resuming after" in again.err
    assert (again.status, again.reports) == (0, cli(*options).reports)


def test_a_finished_run_is_reported_again_without_drawing(write):
    first, _ = resumed()
    assert resumed() == (first, [])


def test_a_failure_is_reported_again(write):
    first, _ = resumed("flawed-sattolo")
    assert first.verdict == "fail"
    assert resumed("flawed-sattolo")[0] == first


def test_the_seed_need_not_be_given_again_nor_the_jobs_kept(write):
    seed = stopped(seed=None, jobs=1).seed
    assert resumed(seed=None, jobs=2)[0] == unbroken(seed=seed)


def test_a_shuffle_with_its_own_randomness_goes_on(write):
    options = {"alpha": 1e-9, "skip": "launches"}
    stopped("random:shuffle", **options)
    report, steps = resumed("random:shuffle", **options)
    assert (report.verdict, report.samples) == ("pass", 2**14)
    assert steps[0] > 1000


def test_a_shuffle_that_would_repeat_its_opening_is_not_resumed(write):
    write("game.py", GAME)
    stopped("game.py:fixed")
    with pytest.raises(sf.UsageError, match="shuffles would repeat"):
        resumed("game.py:fixed")
    with pytest.raises(sf.UsageError, match="fixed seed of its own"):
        resumed("game.py:fixed", reproducible=True, checkpoint="other.npz")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"subject": "riffle*20"}, "the subject fisher-yates, and this run has the subject riffle"),
        ({"size": 10}, "--size 9, and this run has --size 10"),
        ({"samples": 2**15}, "--samples 16384"),
        ({"seed": 2}, "--seed 1, and this run has --seed 2"),
        ({"alpha": 0.01}, "no --alpha"),
        ({"skip": "parity"}, "--skip parity"),
        ({"time": 5}, "no --time"),
    ],
)
def test_other_settings_are_refused_and_the_file_is_kept(write, change, words):
    stopped()
    before = Path("run.npz").read_bytes()
    with pytest.raises(sf.UsageError, match=words):
        resumed(**change)
    assert Path("run.npz").read_bytes() == before


def test_changed_code_is_refused_even_in_a_helper(write):
    write("game.py", "from helper import mix\ndef shuffle(cards, rng): mix(cards, rng)")
    write("helper.py", "def mix(cards, rng): rng.shuffle(cards)")
    stopped("game.py:shuffle")
    write("helper.py", "def mix(cards, rng): rng.shuffle(cards); cards.reverse()")
    with pytest.raises(sf.UsageError, match=r"helper\.py has changed"):
        resumed("game.py:shuffle")
    rewrite(lambda header, _: header.pop("files"))  # as the first release saved it
    with pytest.raises(sf.UsageError, match="the same seed now gives other shuffles"):
        resumed("game.py:shuffle")
    write("game.py", GAME)
    with pytest.raises(sf.UsageError, match="code has changed"):
        resumed("game.py:shuffle")


def rewrite(change):
    with np.load("run.npz") as file:
        arrays = dict(file)
    header = json.loads(arrays["header"].tobytes())
    change(header, arrays)
    np.savez("run.npz", **arrays | {"header": np.frombuffer(json.dumps(header).encode(), np.uint8)})


class Trap:
    def __reduce__(self):
        return Path.touch, (Path("unpickled"),)


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda path: path.write_text("my thesis"), "no shuffleframe checkpoint"),
        (lambda path: path.write_bytes(path.read_bytes()[:-200]), "damaged"),
        (lambda path: np.savez(path, other=[1]), "no shuffleframe checkpoint"),
        (lambda _: rewrite(lambda header, _: header.update(format=2)), "has format 2"),
        (lambda _: rewrite(lambda header, _: header.update(stages=7)), "damaged"),
        (lambda _: rewrite(lambda header, _: header["checks"].append("gone")), "check 'gone'"),
        (lambda _: rewrite(lambda _, arrays: arrays.update(tally0=[Trap()])), "damaged"),
    ],
)
def test_what_is_no_sound_checkpoint_is_refused_and_kept(write, damage, words):
    stopped(after=64)
    damage(Path("run.npz"))
    before = Path("run.npz").read_bytes()
    with pytest.raises(sf.UsageError, match=words):
        resumed()
    assert Path("run.npz").read_bytes() == before
    assert not Path("unpickled").exists()


def test_a_file_that_unpacks_past_the_limit_is_refused(write, monkeypatch):
    monkeypatch.setattr(checkpoint, "MAX_BYTES", 2**20)
    with zipfile.ZipFile("run.npz", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("header.npy", bytes(2**21))
    with pytest.raises(sf.UsageError, match="holds over"):
        resumed()


def test_a_save_that_fails_leaves_the_last_one(write, monkeypatch):
    stopped()
    before = Path("run.npz").read_bytes()

    def full(file, **arrays):
        file.write(b"half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(np, "savez", full)
    with pytest.raises(sf.UsageError, match="No space left"):
        resumed()
    assert [path.read_bytes() for path in Path().iterdir()] == [before]


@pytest.mark.parametrize(
    ("file", "subject", "options"),
    [
        ("format-1-strategy.npz", "grid", {"size": None, "shape": (4, 4)}),
        ("format-1-function.npz", "game.py:shuffle", {"size": 5}),
    ],
)
def test_a_stored_checkpoint_resumes(write, file, subject, options):
    """A release stored these. If this fails, write a migration: do not replace them."""
    Path("run.npz").write_bytes((STORED / file).read_bytes())
    Path("game.py").write_bytes(b"def shuffle(cards, rng):\n    rng.shuffle(cards)\n")
    report, steps = resumed(subject, **options)
    assert steps[0] == 2048
    then = {result.name: result.statistic for result in report.checks if result.samples}
    now = {result.name: result.statistic for result in unbroken(subject, **options).checks}
    assert len(then) > 30
    assert then.items() <= now.items()


def test_an_edited_program_is_refused(write):
    program = "import random\nwhile True: print(*random.sample(range(9), 9))"
    options = {"exec": f"{sys.executable} {write('deal.py', program)}", "skip": "launches"}
    stopped(None, alpha=1e-9, **options)
    write("deal.py", program.replace("random.sample", "random.Random(1).sample"))
    with pytest.raises(sf.UsageError, match="code has changed"):
        resumed(None, alpha=1e-9, **options)


def test_one_file_holds_one_subject(cli):
    outcome = cli("verify", "grid", "fisher-yates", "--checkpoint", "run.npz")
    assert (outcome.status, "just one" in outcome.err) == (2, True)
