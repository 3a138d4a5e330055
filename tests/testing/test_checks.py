from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import shuffleframe as sf
from shuffleframe import registry
from shuffleframe.testing import CheckConformance


class Table(sf.Check):
    name, factor = "table", 4 / 5

    def tally(self, batch):
        return {"counts": (batch.orders[:, :, None] == np.arange(5)).sum(axis=0)}

    def judge(self, tally, look):
        pearson = ((tally["counts"] - look.samples / 5) ** 2).sum() / (look.samples / 5)
        return [sf.Finding("A table.", stats.chi2.sf(pearson * self.factor, 16))]


def top_stays(cards, rng):
    cards[1:] = rng.sample(cards[1:], 4)


class TestASoundCheck(CheckConformance):
    check, layout, samples = Table(), sf.Layout(5), 200
    flawed = top_stays


class TestABuiltInCheckOnHandsFromAShoe(CheckConformance):
    check, flawed = registry.checks["frequency"], "riffle"
    layout, samples, runs = sf.Layout(12, hands=(3,), kinds=(*range(6),) * 2), 400, 100


class Textbook(Table):
    factor = 1


class Averaging(Table):
    def merge(self, *tallies):
        return {"counts": np.mean([each["counts"] for each in tallies], axis=0)}


class InPlace(Table):
    def merge(self, first, *others):
        for each in others:
            first["counts"] += each["counts"]
        return first


class Scribbling(Table):
    def tally(self, batch):
        batch.orders[0] = batch.orders[1]
        return super().tally(batch)


class Remembering(Table):
    total = 0

    def tally(self, batch):
        self.total = self.total + super().tally(batch)["counts"]
        return {"counts": self.total}


class Choosy(Table):
    def judge(self, tally, look):
        (found,) = super().judge(tally, look)
        return [found] + [replace(found, part="worst")] * bool(found.p_value < 1e-9)


class Blind(Table):
    def judge(self, tally, look):
        return [sf.Finding("Nothing.", 1.0)]


class Undefined(Table):
    def judge(self, tally, look):
        return [sf.Finding("Nothing.", float("nan"))]


@pytest.mark.parametrize(
    ("check", "test", "message"),
    [
        (Textbook, "its_p_values_are_calibrated", r"table gave p <= 0.25 in \d+ of 1000"),
        (Averaging, "tallies_merge_exactly_however_the_run_is_cut", "cut at"),
        (InPlace, "it_changes_nothing_that_it_is_given", "merge changed"),
        (Scribbling, "it_changes_nothing_that_it_is_given", "tally wrote"),
        (Remembering, "a_tally_depends_only_on_its_batch", "another tally"),
        (Choosy, "its_findings_are_well_formed_whatever_the_data", "depend on the data"),
        (Undefined, "its_findings_are_well_formed_whatever_the_data", "p-value nan"),
        (Blind, "it_catches_its_flaw", "smallest p-value"),
        (type(registry.checks["grid-together"]), "it_catches_its_flaw", "it skips these records"),
    ],
)
def test_a_fault_is_found(check, test, message):
    suite = TestASoundCheck()
    suite.check = check()
    with pytest.raises(AssertionError, match=message):
        getattr(suite, f"test_{test}")()
