"""The tests that any statistical check should pass."""

import copy
import itertools
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from unittest import SkipTest

import numpy as np

from shuffleframe.contracts import Array, Batch, Check, Finding, Layout, Look, Tally
from shuffleframe.engine.schedule import Chunk
from shuffleframe.shuffling.routine import RoutineLike
from shuffleframe.subjects.target import resolve

ALPHA = 1e-6  # the chance that a sound check fails its calibration
LEVELS = (0.25, 0.05, 0.01, 1e-3, 1e-5)
CAUGHT = 1e-6  # about the threshold that a check is given in a default run


class CheckConformance:
    """Tests for a check: subclass it once for each layout and sample size worth trying.

    check: the check, which need not be registered.
    layout, samples: the records that it is tried on, and how many make a run.
    runs: the fair runs for its calibration. More of them see further into the tail.
    flawed: a shuffle that it must catch in one run, as `verify` would be given it.
    """

    check: Check
    layout = Layout(52)
    samples = 1024
    runs = 1000
    flawed: RoutineLike | None = None

    def test_its_findings_are_well_formed_whatever_the_data(self) -> None:
        fair = self._fair(np.random.default_rng(1))
        parts = []
        for orders in fair, np.tile(fair[0], (self.samples, 1)):
            findings = self._judge(self._tally(orders))
            parts.append([each.part for each in findings])
            assert findings, "it gave no finding"
            assert len(set(parts[-1])) == len(findings), f"its parts repeat: {parts[-1]}"
            for each in findings:
                assert 0 <= _p_value(each) <= 1, f"it gave the p-value {each.p_value}"
                assert each.summary, "a finding has no summary"
        assert parts[0] == parts[1], f"its findings depend on the data: {parts[0]}, {parts[1]}"

    def test_it_changes_nothing_that_it_is_given(self) -> None:
        orders = self._fair(np.random.default_rng(2))
        batch = Batch(orders.copy(), self.layout)
        views = ["orders", "columns"]
        if self.layout.whole:
            views += ["inverse", "positions"]
        before = {name: getattr(batch, name).copy() for name in views}
        tallies = [self.check.tally(batch), self._tally(orders[::-1], self.samples)]
        assert _same(before, {name: getattr(batch, name) for name in views}), "tally wrote to it"
        kept = copy.deepcopy(tallies)
        self.check.merge(*tallies)
        assert all(map(_same, tallies, kept)), "merge changed a tally"
        self._judge(tallies[0])
        assert _same(tallies[0], kept[0]), "judge changed a tally"

    def test_a_tally_depends_only_on_its_batch(self) -> None:
        rng = np.random.default_rng(3)
        batches = [self._fair(rng) for _ in range(8)]
        alone = [copy.deepcopy(self._tally(orders)) for orders in batches]
        with ThreadPoolExecutor(4) as pool:
            together = list(pool.map(self._tally, batches))
        assert all(map(_same, alone, together)), "the same batch, on a thread, gave another tally"

    def test_tallies_merge_exactly_however_the_run_is_cut(self) -> None:
        rng, merge = np.random.default_rng(4), self.check.merge
        orders, count = self._fair(rng), self.samples
        if count < 3:
            raise SkipTest("a run of fewer than 3 records cannot be cut twice")
        whole = self._judge(self._tally(orders))
        chosen = [sorted(rng.choice(count - 1, 2, replace=False) + 1) for _ in range(5)]
        for cuts in [1, 2], [1, count - 1], *chosen:
            a, b, c = map(self._tally, np.split(orders, cuts), [0, *map(int, cuts)])
            for merged in merge(a, b, c), merge(merge(a, b), c), merge(a, merge(b, c)):
                found = self._judge(merged)
                assert found == whole, f"cut at {cuts[0]} and {cuts[1]}: {found}; whole: {whole}"

    def test_its_p_values_are_calibrated(self) -> None:
        from scipy.stats import binom

        rng, p_values = np.random.default_rng(5), defaultdict(list)
        for _ in range(self.runs):
            for each in self._judge(self._tally(self._fair(rng))):
                p_values[each.part].append(_p_value(each) * each.margin)
        for part, level in itertools.product(p_values, LEVELS):
            alarms = int(np.less_equal(p_values[part], level).sum())
            most = binom.isf(ALPHA / len(p_values) / len(LEVELS), self.runs, level)
            assert alarms <= most, (
                f"{self.check.name}{part and ':'}{part} gave p <= {level} in {alarms} of "
                f"{self.runs} fair runs; chance explains at most {most:.0f}"
            )

    def test_it_catches_its_flaw(self) -> None:
        # From the class, so that a plain function is not taken for a method.
        if (flawed := type(self).flawed) is None:
            raise SkipTest("set `flawed` to a shuffle that the check must catch")
        with resolve(flawed) as target, closing(target.source(self.layout.lifted())) as source:
            source.prepare(6)
            orders = self._recorded(source.draw(Chunk(0, 0, self.samples, 6)))
        least = min(_p_value(each) * each.margin for each in self._judge(self._tally(orders)))
        assert least < CAUGHT, f"its smallest p-value on {target.name} was {least:.2g}"

    def _fair(self, rng: np.random.Generator) -> Array:
        start = np.arange(self.layout.size, dtype=self.layout.dtype)
        return self._recorded(rng.permuted(np.tile(start, (self.samples, 1)), axis=1))

    def _recorded(self, orders: Array) -> Array:
        """Reduce whole orders to what the layout's records show of them."""
        if self.layout.kinds:
            orders = np.take(self.layout.kinds, orders)
        return orders[:, : self.layout.width].astype(self.layout.dtype)

    def _tally(self, orders: Array, start: int = 0) -> Tally:
        reason = self.check.skip_reason(Look(self.layout, self.samples))
        assert reason is None, f"it skips these records ({reason}): set `layout` or `samples`"
        tally = self.check.tally(Batch(orders.copy(), self.layout, start))
        for key, value in tally.items():
            assert isinstance(value, np.ndarray | np.generic), f"tally[{key!r}] is not an array"
        return tally

    def _judge(self, tally: Tally) -> list[Finding]:
        return self.check.judge(tally, Look(self.layout, self.samples))


def _p_value(finding: Finding) -> float:
    assert finding.p_value is not None, f"no p-value goes with {finding.summary!r}"
    return finding.p_value


def _same(one: Tally, other: Tally) -> bool:
    return one.keys() == other.keys() and all(np.array_equal(one[key], other[key]) for key in one)
