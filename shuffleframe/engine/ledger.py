"""The tallies of one run, and what each look makes of them."""

import copy
from collections.abc import Sequence

import numpy as np

from shuffleframe.contracts import Batch, Check, Finding, Layout, Look, Tally
from shuffleframe.engine.completion import complete, worth_completing
from shuffleframe.engine.results import result_of, skipped, with_figure
from shuffleframe.report.model import Result
from shuffleframe.stats import budget

Entry = tuple[int, dict[str, Tally]]  # a number of records, and each check's tally of them

MERGE_BYTES = 2**22  # of tallies that may wait, however small their sum so far


class Ledger:
    """Takes the entries of a run in order, and judges them at the planned `looks`.

    A fair shuffle fails with a chance of at most `alpha`.
    """

    def __init__(
        self, checks: Sequence[Check], layout: Layout, looks: list[int], alpha: float
    ) -> None:
        self._checks, self._layout, self.looks, self._alpha = checks, layout, looks, alpha
        self._completed = {each.name for each in checks if self._needs_completing(each)}
        self._tallied = [each for each in checks if self._applies(each, self._layout_of(each))]
        self._room = 0.0  # for entries that wait to be merged
        # Ctrl-C may come between any two lines, so each of these changes in a single step.
        self._entries: list[Entry] = []  # each counts the records of those before it too
        self._judged: tuple[int, dict[tuple[str, str], Result]] = (0, {})

    @property
    def samples(self) -> int:
        return self._entries[-1][0] if self._entries else 0

    @property
    def failed(self) -> bool:
        return any(result.status == "fail" for result in self._judged[1].values())

    def tally(self, batch: Batch, seed: np.random.SeedSequence) -> Entry:
        batch.seed = seed.entropy
        completed = complete(batch, seed) if self._completed else batch
        return len(batch), {
            check.name: check.tally(completed if check.name in self._completed else batch)
            for check in self._tallied
        }

    def merged(self, entries: Sequence[Entry]) -> Entry:
        """Join consecutive entries into one."""
        if len(entries) == 1:
            return entries[0]
        return sum(count for count, _ in entries), {
            check.name: check.merge(*(tallies[check.name] for _, tallies in entries))
            for check in self._tallied
        }

    def blank(self) -> "Ledger":
        """Make a ledger that tallies as this one does, and holds nothing."""
        ledger = copy.copy(self)
        ledger._entries, ledger._judged = [], (0, {})
        return ledger

    def state(self) -> tuple[Entry, int, list[Result]]:
        """Return what `restore` takes: the tallies, the last look's samples, and its results."""
        return (self.samples, self._merge()), self._judged[0], list(self._judged[1].values())

    def restore(self, entry: Entry, judged: int, results: list[Result]) -> None:
        self._entries = [entry]
        self._judged = judged, {(each.check, each.name.partition(":")[2]): each for each in results}
        if judged < self.samples and self.samples in self.looks:  # it was stopped at a look
            self._judge()

    def add(self, entry: Entry) -> None:
        self._entries.append((self.samples + entry[0], entry[1]))
        if len(self._entries) == 2:
            self._room = max(MERGE_BYTES, _bytes(self._entries[0])) / max(_bytes(entry), 1)
        if self.samples in self.looks:
            self._judge()
        elif len(self._entries) > self._room:
            self._merge()  # not sooner, or a tally that grows would be copied for every chunk

    def results(self) -> list[Result]:
        """List each finding as last seen. A run that was cut short takes its spare look here."""
        if self.samples > self._judged[0]:
            self._judge()
        tallies, results = self._merge(), []
        for check in self._checks:
            look = self._look(check)
            found = [each for (name, _), each in self._judged[1].items() if name == check.name]
            reason = check.skip_reason(look)
            if found and not reason:
                found[0] = with_figure(found[0], check.figure(tallies[check.name], look))
            results += found or [skipped(check, self._layout, reason or "the run ended first")]
        return results

    def _applies(self, check: Check, layout: Layout) -> bool:
        looks = (Look(layout, samples, self._alpha) for samples in self.looks)
        return any(check.skip_reason(look) is None for look in looks)

    def _needs_completing(self, check: Check) -> bool:
        return (
            check.lifts
            and worth_completing(self._layout)
            and not self._applies(check, self._layout)
        )

    def _layout_of(self, check: Check) -> Layout:
        return self._layout.lifted() if check.name in self._completed else self._layout

    def _look(self, check: Check) -> Look:
        return Look(self._layout_of(check), self.samples, self._alpha)

    def _merge(self) -> dict[str, Tally]:
        self._entries = [(self.samples, self.merged(self._entries)[1])]
        return self._entries[0][1]

    def _judge(self) -> None:
        tallies, results = self._merge(), dict(self._judged[1])
        applying = [each for each in self._tallied if each.skip_reason(self._look(each)) is None]
        weights = sum(check.weight for check in applying)
        for check in applying:
            findings = _findings(check, tallies[check.name], self._look(check))
            share = budget.per_look(self._alpha, len(self.looks)) * check.weight / weights
            for finding in findings:
                threshold = share / len(findings) / finding.margin
                result = result_of(check, finding, self._layout, self.samples, threshold)
                earlier = results.get((check.name, finding.part))
                # A failure stands, even if more shuffles seem to dilute it.
                if result.status == "fail" or earlier is None or earlier.status != "fail":
                    results[check.name, finding.part] = result
        self._judged = self.samples, results


def _bytes(entry: Entry) -> int:
    return sum(array.nbytes for tally in entry[1].values() for array in tally.values())


def _findings(check: Check, tally: Tally, look: Look) -> list[Finding]:
    """Judge a tally, refusing malformed findings: a NaN is below no threshold, and would pass."""
    findings = check.judge(tally, look)
    if len({finding.part for finding in findings}) != len(findings):
        raise RuntimeError(f"the check {check.name!r} gave two findings the same part")
    for finding in findings:
        if finding.p_value is None or not 0 <= finding.p_value <= 1:
            raise RuntimeError(f"the check {check.name!r} gave the p-value {finding.p_value}")
    return findings
