"""Processes, and a real Dask scheduler and workers on loopback."""

import os
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from distributed import Client

import shuffleframe as sf
from shuffleframe.engine.parallel import dispatcher, workers
from tests.support import WINE, has_ended

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]

GAME = """
    import os, time
    from pathlib import Path

    from helper import mix

    FOLDER, CALLS = Path.cwd(), []

    def shuffle(cards, rng):
        (FOLDER / f"{os.getpid()}.pid").touch() if rng.random() < 0.02 else None
        mix(cards, rng)

    def seeded(cards, seed):
        import random
        shuffle(cards, random.Random(seed))

    def tiring(cards, rng):
        CALLS.append(os.getpid())
        mix(cards, rng)
        if CALLS[0] != os.getpid():
            cards.reverse()

    def homesick(cards, rng, home=os.getpid()):
        assert os.getpid() == home, "far from home"
        mix(cards, rng)

    def stuck(cards, rng, home=os.getpid()):
        time.sleep(600 * (os.getpid() != home))
        mix(cards, rng)

    def losing(cards, seed):
        seeded(cards, seed)
        if seed == 3000:
            cards[0] = cards[1]
"""


@pytest.fixture
def game(write):
    write("helper.py", "def mix(cards, rng):\n    rng.shuffle(cards)")
    write("game.py", GAME)


@pytest.fixture
def eager(monkeypatch):
    """Call on processes, however little there is to do."""
    monkeypatch.setattr(dispatcher, "WARM_UP", 1e-9)
    monkeypatch.setattr(dispatcher, "WORTHWHILE", 0)


def verify(subject, **options):
    return sf.verify(subject, **{"size": 8, "samples": 2**13, "seed": 1, **options})


def others():
    """The other processes in which game.py has shuffled."""
    return {int(file.stem) for file in Path().glob("*.pid")} - {os.getpid()}


@pytest.mark.parametrize("subject", ["game.py:shuffle", "game.py:seeded"])
def test_processes_give_the_report_of_one_process(game, eager, subject):
    alone = verify(subject, jobs=1)
    assert not others()
    assert verify(subject, jobs=2) == alone
    assert alone.verdict == "pass"
    assert others()
    assert all(map(has_ended, others()))


@pytest.mark.parametrize("subject", ["game.py:tiring", "game.py:homesick"])
def test_what_differs_in_another_process_goes_on_in_this_one(game, eager, subject):
    assert verify(subject, jobs=2) == verify(subject, jobs=1)


def test_a_card_lost_in_a_worker_is_reported_as_here(game, eager):
    report = verify("game.py:losing", jobs=2)
    assert report.verdict == "fail"
    assert report.summary == verify("game.py:losing", jobs=1).summary


def test_the_time_runs_out_on_a_worker_that_is_stuck(game, eager):
    report = verify("game.py:stuck", jobs=2, time=3)
    assert report.samples < 2**13
    assert any("time was up" in note for note in report.notes)


def test_a_short_run_starts_no_process(game):
    assert verify("game.py:shuffle", jobs=2).verdict == "pass"
    assert not others()


@contextmanager
def running(folder, *arguments):
    command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK, "--scheduler-file", "at.json"]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture
def cluster(tmp_path_factory):
    """A client, and two workers that cannot see the user's folder."""
    folder = tmp_path_factory.mktemp("cluster")
    worker = ["worker", "--no-nanny", "--nthreads", "2", "--local-directory", "."]
    with ExitStack() as stack:
        scheduler = stack.enter_context(running(folder, "scheduler", "--port", "0"))
        processes = [stack.enter_context(running(folder, *worker)) for _ in range(2)]
        file = str(folder / "at.json")
        client = stack.enter_context(Client(scheduler_file=file, set_as_default=False, timeout=120))
        client.wait_for_workers(2, timeout=120)
        yield client, processes, scheduler


PLUGIN = """
    import shuffleframe as sf

    def last(cards):
        return len(cards) - 1

    def sattolo(cards, rng):
        for i in range(last(cards), 0, -1):
            j = rng.randrange(i)
            cards[i], cards[j] = cards[j], cards[i]

    class Top(sf.Check):
        name = "top"

        def tally(self, batch):
            return {"sum": batch.orders[:, :1].sum(axis=0)}

        def judge(self, tally, look):
            return [sf.Finding("The top cards were added up.", 1, statistic=int(tally["sum"][0]))]

    @sf.hookimpl
    def shuffleframe_strategies():
        return [sf.Strategy("mine", sattolo, compiled=True)]

    @sf.hookimpl
    def shuffleframe_checks():
        return [Top()]
"""


@pytest.mark.skipif(WINE, reason="Dask waits for ever for a clock as coarse as that of Windows")
def test_a_cluster_gives_the_same_report_though_workers_die(game, write, cli, cluster, monkeypatch):
    client, (first, second), scheduler = cluster
    alone = verify("game.py:shuffle", samples=2**17, jobs=1)
    assert verify("game.py:seeded", client=client) == verify("game.py:seeded", jobs=1)
    assert others() <= set(client.run(os.getpid).values())
    assert others()

    command = ["verify", "mine,fisher-yates", "--plugin", write("mine.py", PLUGIN), "--json"]
    command += ["--size", 8, "--samples", 2**13, "--seed", 1, "--no-report"]
    there = cli(*command, "--scheduler", client.scheduler.address)
    assert (there.status, there.reports) == (0, cli(*command).reports)
    assert "top" in [check["name"] for check in there.reports[0]["checks"]]
    sf.unregister("mine.py")

    with pytest.raises(sf.UsageError, match="drew other shuffles from the same seed"):
        verify("game.py:tiring", client=client)
    with pytest.raises(sf.UsageError, match="far from home"):
        verify("game.py:homesick", client=client)
    with pytest.raises(sf.UsageError, match="only a shuffle that a seed decides"):
        verify("random:shuffle", client=client)

    def killing(process):
        return lambda done, planned: done >= 2**12 and process.kill()

    assert verify("game.py:shuffle", samples=2**17, client=client, progress=killing(first)) == alone
    assert first.wait() != 0

    def killing_once_results_wait(done, planned):
        if done == 2**12:
            while client.processing()[next(iter(client.nthreads()))]:
                time.sleep(0.05)
            second.kill()

    monkeypatch.setattr(workers, "DESERTED", 2)
    with pytest.raises(sf.UsageError, match="has had no worker"):
        verify("game.py:shuffle", samples=2**17, client=client, progress=killing_once_results_wait)

    monkeypatch.setattr(workers, "CONNECTING", 2)
    lost = {"scheduler": client.scheduler.address, "progress": lambda *_: scheduler.kill()}
    with pytest.raises(sf.UsageError, match="this run: its scheduler was lost"):
        verify("game.py:shuffle", samples=2**17, **lost)


def test_wrong_clusters_are_refused(cli, monkeypatch, tmp_path):
    with pytest.raises(sf.UsageError, match="must be a dask"):
        verify("fisher-yates", client="tcp://127.0.0.1:8786")
    with pytest.raises(sf.UsageError, match="either"):
        verify("fisher-yates", scheduler="")
    with pytest.raises(sf.UsageError, match="cannot reach"):
        verify("fisher-yates", scheduler="nonsense://here")
    monkeypatch.setitem(sys.modules, "distributed", None)
    outcome = cli("verify", "fisher-yates", "--scheduler", "nonsense://here")
    assert (outcome.status, "[cluster]" in outcome.err) == (2, True)
