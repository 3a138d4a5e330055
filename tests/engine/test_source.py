"""The engine, on a kind of source that it has never heard of."""

import numpy as np
import pytest

import shuffleframe as sf
from shuffleframe.engine.diagnosis import diagnose, only_order_is_off
from shuffleframe.engine.expectation import UNIFORM
from shuffleframe.engine.plan import Plan
from shuffleframe.engine.run import run
from shuffleframe.engine.source import Source
from shuffleframe.engine.verdict import conclude
from tests.support import fair_orders

PLAN = Plan(looks=[64, 128, 256, 512], alpha=0.001, seed=1)
DRAWS = sf.Layout(9, hands=(1, 1, 1))


class Made(Source):
    """Fair orders, after some change."""

    def __init__(self, layout, change=lambda orders: orders):
        self.layout, self._change = layout, change

    def draw(self, chunk):
        orders = fair_orders(np.random.default_rng(chunk.seed), self.layout, chunk.count)
        return self._change(orders)[:, : self.layout.width]


def test_a_source_needs_only_a_layout_and_draw():
    verdict, summary = conclude([run(Made(sf.Layout(9)), UNIFORM, PLAN)])
    assert verdict == "pass"
    assert "512 shuffles" in summary


def test_a_failure_ends_the_run_and_is_diagnosed():
    done = run(Made(sf.Layout(9), np.sort), UNIFORM, PLAN)
    assert (conclude([done])[0], done.samples) == ("fail", 64)
    assert diagnose(done, done.failures, PLAN)[0][0].cause == "constant"


def test_checks_skip_an_expectation_that_they_do_not_declare(offer):
    class Tilted(sf.Expectation):
        name = "tilted"

    class Level(sf.Check):
        name, expectations = "level", ("tilted",)

        def tally(self, batch):
            return {"records": np.array([len(batch)])}

        def judge(self, tally, look):
            return [sf.Finding("It is level.", 0.5)]

    offer(checks=[Level()])
    plan = Plan(looks=PLAN.looks, alpha=PLAN.alpha)
    for expectation, wanted in (Tilted(), True), (UNIFORM, False):
        results = run(Made(sf.Layout(9)), expectation, plan).results
        ran = {each.check for each in results if each.status != "skipped"}
        assert (ran == {"level"}) if wanted else ("level" not in ran and "position" in ran)


def first_two_sorted(orders):
    return np.hstack([np.sort(orders[:, :2]), orders[:, 2:]])


def never_the_last(orders):
    return orders[orders != 8].reshape(len(orders), -1)


@pytest.mark.parametrize(("change", "told"), [(first_two_sorted, True), (never_the_last, False)])
def test_unordered_is_offered_only_if_the_right_items_are_drawn(change, told):
    done = run(Made(DRAWS, change), UNIFORM, PLAN)
    assert done.failures
    assert ("--unordered" in (only_order_is_off(done, PLAN) or "")) == told
