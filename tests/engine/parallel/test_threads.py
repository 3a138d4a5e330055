import itertools
import threading
from contextlib import closing
from dataclasses import replace

import pytest

import shuffleframe as sf
from shuffleframe.engine.parallel.threads import AHEAD, in_order


def test_results_come_in_order_though_work_ends_out_of_order():
    second_done = threading.Event()

    def work(task):
        if task == 0:
            assert second_done.wait(60)
        second_done.set()
        return task

    assert list(in_order(work, range(50), 2)) == list(range(50))


def test_no_jobs_means_this_thread():
    assert set(in_order(lambda task: threading.get_ident(), range(3), 0)) == {threading.get_ident()}


@pytest.mark.parametrize("jobs", [0, 2])
def test_an_error_comes_after_the_results_before_it(jobs):
    results = in_order(lambda task: 6 // task, [3, 2, 0, 1], jobs)
    assert [next(results), next(results)] == [2, 3]
    with pytest.raises(ZeroDivisionError):
        next(results)


def test_only_a_few_tasks_are_taken_ahead():
    tasks = itertools.count()
    with closing(in_order(str, tasks, 2)) as results:
        assert next(results) == "0"
    assert next(tasks) == 2 * AHEAD


@pytest.mark.parametrize("subject", ["fisher-yates", "riffle*3,cut"])
def test_the_report_does_not_depend_on_the_jobs(subject):
    one, three = (sf.verify(subject, samples=40_000, seed=1, jobs=jobs) for jobs in (1, 3))
    other_seed = sf.verify(subject, samples=40_000, seed=2, jobs=3, diagnose=False)
    assert one == three != replace(three, checks=other_seed.checks)
