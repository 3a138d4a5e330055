"""The tallies of one run, and what each look makes of them."""

from collections.abc import Sequence

from shuffleframe.contracts import Batch, Check, Finding, Layout, Look, Tally
from shuffleframe.report import Result
from shuffleframe.stats import budget
from shuffleframe.verification.results import result_of, skipped

Entry = tuple[int, dict[str, Tally]]  # a number of records, and each check's tally of them


class Ledger:
    """Takes the entries of a run in order, and judges them at the planned `looks`.

    The run may raise a false alarm with chance `alpha`.
    """

    def __init__(
        self, checks: Sequence[Check], layout: Layout, looks: list[int], alpha: float
    ) -> None:
        self._checks, self._layout, self._looks, self._alpha = checks, layout, looks, alpha
        self._tallied = [
            check
            for check in checks
            if any(check.skip_reason(self._look(samples)) is None for samples in looks)
        ]
        # Ctrl-C may come between any two lines, so each of these changes in a single step.
        self._entries: list[Entry] = []
        self._judged: tuple[int, dict[tuple[str, str], Result]] = (0, {})

    @property
    def samples(self) -> int:
        return sum(count for count, _ in self._entries)

    @property
    def failed(self) -> bool:
        return any(result.status == "fail" for result in self._judged[1].values())

    def tally(self, batch: Batch) -> Entry:
        return len(batch), {check.name: check.tally(batch) for check in self._tallied}

    def add(self, entry: Entry) -> None:
        self._entries.append(entry)
        if self.samples in self._looks:
            self._judge()
        elif 2 * _weight(self._entries[0]) <= sum(map(_weight, self._entries)):
            self._merge()  # not sooner, or a tally that grows would be copied for every chunk

    def results(self) -> list[Result]:
        """Each finding as last seen. A run that was cut short takes its spare look here."""
        if self.samples > self._judged[0]:
            self._judge()
        results = []
        for check in self._checks:
            found = [each for (name, _), each in self._judged[1].items() if name == check.name]
            reason = check.skip_reason(self._look(max(self.samples, 1))) or "the run ended first"
            results += found or [skipped(check, self._layout, reason)]
        return results

    def _look(self, samples: int) -> Look:
        return Look(self._layout, samples, self._alpha)

    def _merge(self) -> dict[str, Tally]:
        if len(self._entries) > 1:
            merged = {
                check.name: check.merge(*(tallies[check.name] for _, tallies in self._entries))
                for check in self._tallied
            }
            self._entries = [(self.samples, merged)]
        return self._entries[0][1]

    def _judge(self) -> None:
        tallies, look = self._merge(), self._look(self.samples)
        applying = [check for check in self._tallied if check.skip_reason(look) is None]
        weights = sum(check.weight for check in applying)
        results = dict(self._judged[1])
        for check in applying:
            findings = _findings(check, tallies[check.name], look)
            share = budget.per_look(self._alpha, len(self._looks)) * check.weight / weights
            for finding in findings:
                threshold = share / len(findings) / finding.margin
                result = result_of(check, finding, self._layout, look.samples, threshold)
                earlier = results.get((check.name, finding.part))
                # A failure stands: its share of alpha has been spent on it.
                if result.status == "fail" or earlier is None or earlier.status != "fail":
                    results[check.name, finding.part] = result
        self._judged = look.samples, results


def _weight(entry: Entry) -> int:
    return sum(array.nbytes for tally in entry[1].values() for array in tally.values())


def _findings(check: Check, tally: Tally, look: Look) -> list[Finding]:
    """A check's findings. A NaN is below no threshold, so it must not be allowed to pass."""
    findings = check.judge(tally, look)
    if len({finding.part for finding in findings}) != len(findings):
        raise RuntimeError(f"the check {check.name!r} gave two findings the same part")
    for finding in findings:
        if finding.p_value is None or not 0 <= finding.p_value <= 1:
            raise RuntimeError(f"the check {check.name!r} gave the p-value {finding.p_value}")
    return findings
