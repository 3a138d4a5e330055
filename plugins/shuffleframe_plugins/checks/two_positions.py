"""Two positions together: a rigged deal can leave every card equally likely in every position.

A shuffle puts one pair of classes in each pair of positions. So the count of any pattern there
is binomial, and the table of class by class is multinomial.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

import shuffleframe as sf
from shuffleframe import Array, HeatMap, Tally, stats
from shuffleframe.toolkit import ordinal, percent, rate
from shuffleframe_plugins.checks.class_counts import (
    EQUAL_WINDOW,
    TABLE_WINDOW,
    TABLED,
    compared,
    count_classes,
    pairs_of,
    records_in,
)
from shuffleframe_plugins.checks.tables import MARGIN
from shuffleframe_plugins.checks.traits import Pattern, Trait, faces, traits

LARGEST_HAND = 5  # in an unordered hand any larger, a pattern of two cards is mostly lost
LEAST_EXPECTED = 20


@dataclass(frozen=True, eq=False)
class _Seen:
    """How often each pair of the first `positions` made a pattern, in so many `records`."""

    trait: Trait
    pattern: Pattern
    counts: Array
    positions: int
    records: int

    @property
    def chance(self) -> float:
        return self.trait.chance(self.pattern)

    def sentence(self, pair: int, layout: sf.Layout) -> str:
        first, second = (int(each[pair]) for each in pairs_of(self.positions))
        often = rate(self.counts[pair] / self.records, self.chance)
        return f"{_two(layout, first, second)} {self.pattern.words} {often}. {self.trait.note}"


@dataclass(frozen=True, eq=False)
class _Worst:
    """The pattern and the pair that are furthest from fair, of so many that were `tried`."""

    seen: _Seen
    pair: int
    score: float  # in standard deviations, which still compare where p-values have underflowed
    tried: int

    @property
    def p_value(self) -> float:
        seen = self.seen
        one = stats.binomial_tails(seen.counts[self.pair], seen.records, seen.chance)
        return min(float(one) * self.tried, 1.0)  # in this order, a NaN is not taken for 1

    def finding(self, part: str, layout: sf.Layout) -> sf.Finding:
        summary = self.seen.sentence(self.pair, layout).strip()
        return sf.Finding(summary, self.p_value, part=part, statistic=self.score)


class TwoPositions(sf.Check):
    name = "two-positions"
    description = "A rigged deal: two positions whose cards go together, by rank, suit or start."
    lifts = False
    pinpoints = True

    def skip_reason(self, look: sf.Look) -> str | None:
        layout = look.layout
        if layout.size < 4 or layout.width < 2:
            return "needs 4 items, and two of them drawn"
        hands = layout.hands or ()
        if not layout.ordered and (len(hands) == 1 or min(hands) > LARGEST_HAND):
            return f"needs positions, or several hands of up to {LARGEST_HAND}"
        return None

    def tally(self, batch: sf.Batch) -> Tally:
        return batch.view(count_classes)  # which a diagnosis asks for too

    def merge(self, *tallies: Tally) -> Tally:
        keys = dict.fromkeys(key for each in tallies for key in each)
        return {
            key: functools.reduce(np.add, (each[key] for each in tallies if key in each))
            for key in keys
        }

    def judge(self, tally: Tally, look: sf.Look) -> list[sf.Finding]:
        worst = _worst_of_each_kind(tally, look)
        findings = [each.finding(part, look.layout) for part, each in worst.items()]
        return [*findings, *_judge_tables(tally, look.layout)]

    def figure(self, tally: Tally, look: sf.Look) -> HeatMap:
        kinds = list(_worst_of_each_kind(tally, look).values())
        worst = min(kinds, key=lambda each: (each.p_value, -each.score))
        return _heat_map(worst if worst.p_value < look.alpha else kinds[0], look.layout)

    def ruled_out(self, results: Sequence[sf.Result], look: sf.Look) -> str:
        layout = look.layout
        ways = "rank, suit, colour or which is higher" if faces(layout) else "where they started"
        return (
            f"No two positions were rigged by {ways}{_example(results, look)}.{_limits(look)} "
            f"A rig of three or more {_noun(layout)}s could go unseen."
        )


def _tables(tally: Tally, layout: sf.Layout) -> Iterator[tuple[Trait, Array, int]]:
    """Yield each trait, its `table[a, b, pair]`, and the number of records in that."""
    for index, trait in enumerate(traits(layout)):
        table = tally[f"table-{index}"]
        yield trait, table, int(table[:, :, 0].sum())


def _worst_of_each_kind(tally: Tally, look: sf.Look) -> dict[str, _Worst]:
    layout, positions = look.layout, min(look.layout.width, TABLED)
    kinds: dict[str, list[_Worst]] = {"same": [], "related": [], "values": []}
    for index, (trait, table, records) in enumerate(_tables(tally, layout)):
        if chance := trait.chance(trait.same):
            counts, among = tally[f"same-{index}"], int(tally["compared"][0])
            seen = _Seen(trait, trait.same, counts, compared(layout), among)
            kinds["same"].append(_Worst(seen, *_least_likely(counts[None], among, [chance])[1:]))
        cells = table.reshape(trait.chances.size, -1)
        if trait.related:
            holds = np.array([pattern.holds.ravel() for pattern in trait.related])
            _add_cells(cells, holds, counts := np.zeros((len(holds), cells.shape[1]), np.int64))
            row, pair, score, tried = _least_likely(counts, records, holds @ trait.chances.ravel())
            seen = _Seen(trait, trait.related[row], counts[row], positions, records)
            kinds["related"].append(_Worst(seen, pair, score, tried))
        row, pair, score, tried = _least_likely(cells, records, trait.chances.ravel())
        seen = _Seen(trait, trait.cell(*divmod(row, len(table))), cells[row], positions, records)
        kinds["values"].append(_Worst(seen, pair, score, tried))
    return {part: _worst_of(each) for part, each in kinds.items() if each}


def _least_likely(counts: Array, records: int, chances: ArrayLike) -> tuple[int, int, float, int]:
    """Search `counts[pattern, pair]`. Return where, the score there, and the number searched."""
    possible = np.flatnonzero(chances)
    extremes = np.array([counts.max(axis=1), counts.min(axis=1)])[:, possible]
    scores = abs(stats.binomial_scores(extremes, records, np.take(chances, possible)))
    low, at = divmod(int(scores.argmax()), len(possible))
    row = int(possible[at])
    pair = counts[row].argmin() if low else counts[row].argmax()
    return row, int(pair), float(scores.max()), len(possible) * counts.shape[1]


def _worst_of(each: list[_Worst]) -> _Worst:
    return replace(max(each, key=lambda one: one.score), tried=sum(one.tried for one in each))


def _judge_tables(tally: Tally, layout: sf.Layout) -> list[sf.Finding]:
    """Test whole tables, for a rule that no pattern describes: those that are full enough."""
    judged, tried = [], 0
    for trait, table, records in _tables(tally, layout):
        possible = trait.chances > 0
        expected = records * trait.chances[possible]
        if expected.min() < LEAST_EXPECTED:
            continue
        # Pearson's sum is quick, and picks the one table that is worth the G test.
        _add_squares(table, trait.chances, sums := np.zeros(table.shape[2]))
        pair = int(sums.argmax())
        counts = table[possible, pair]
        cell = (abs(counts - expected) / np.sqrt(expected)).argmax()
        a, b = np.argwhere(possible)[cell]
        seen = _Seen(trait, trait.cell(a, b), table[a, b], min(layout.width, TABLED), records)
        judged.append((stats.g_test(counts, expected), seen.sentence(pair, layout)))
        tried += len(sums)
    if not judged:
        return []
    (statistic, df, p_value), example = min(judged, key=lambda each: each[0][2])
    summary = f"Of the two positions that were furthest from fair: {example}".strip()
    p_value = min(p_value * tried, 1.0)
    return [sf.Finding(summary, p_value, part="table", statistic=statistic, df=df, margin=MARGIN)]


def _noun(layout: sf.Layout) -> str:
    return "card" if faces(layout) else "item"


def _two(layout: sf.Layout, first: int, second: int) -> str:
    """Name two positions, as the subject of a sentence."""
    noun = _noun(layout)
    if layout.ordered:
        return f"The {ordinal(first + 1)} and {ordinal(second + 1)} {noun}s"
    one, other = (_hand(layout, each) for each in (first, second))
    if one == other:
        return f"Two {noun}s of {one}"
    return f"One {noun} of {one} and one of {other}"


def _hand(layout: sf.Layout, position: int) -> str:
    return layout.hand(int(np.searchsorted(np.cumsum(layout.hands or ()), position, "right")))


def _example(results: Sequence[sf.Result], look: sf.Look) -> str:
    """Give the rate of equal classes that would have been caught 99 times in 100."""
    from scipy import special

    counted = [each for each in traits(look.layout) if each.chance(each.same)]
    threshold = next((each.threshold for each in results if each.name.endswith(":same")), None)
    if not threshold:
        return ""
    trait, tried = counted[0], len(counted) * math.comb(compared(look.layout), 2)
    fair = trait.chance(trait.same)
    # The arcsine of a rate's root has a standard deviation of 1 / (2 sqrt N), whatever the rate.
    z = -special.ndtri(threshold / 2 / tried) - special.ndtri(0.01)
    angle = math.asin(math.sqrt(fair)) + z / (2 * math.sqrt(records_in(EQUAL_WINDOW, look.samples)))
    if angle >= math.pi / 2 or (trait.note and faces(look.layout)):
        return ""
    seen = percent(math.sin(angle) ** 2)
    words = f"two that {trait.same.words} {seen} of the time"
    return f", unless slightly: {words}, where fair is {percent(fair)}, would have shown"


def _limits(look: sf.Look) -> str:
    """Say which records and positions were not looked at, if any."""
    width, said = look.layout.width, ""
    equal, tabled = (records_in(window, look.samples) for window in (EQUAL_WINDOW, TABLE_WINDOW))
    if equal < look.samples or compared(look.layout) < width:
        said = f" That rests on {_part(equal, compared(look.layout), look)}."
    if tabled < equal or min(width, TABLED) < compared(look.layout):
        alike = "equal ranks or suits" if faces(look.layout) else "items that are alike"
        said += f" Patterns other than {alike} were sought in {_part(tabled, TABLED, look)}."
    return said


def _part(records: int, positions: int, look: sf.Look) -> str:
    limits = [f"the first {positions} positions"] if positions < look.layout.width else []
    if records < look.samples:
        limits.append(f"{records:,} of the records")
    return " of ".join(limits)


def _heat_map(worst: _Worst, layout: sf.Layout) -> HeatMap:
    seen, noun = worst.seen, _noun(layout)
    first, second = pairs_of(seen.positions)
    counts = np.zeros((seen.positions,) * 2, np.int64)
    counts[first, second] = counts[second, first] = seen.counts
    scores = stats.binomial_scores(counts, seen.records, seen.chance)
    np.fill_diagonal(scores, 0)
    shown = np.union1d(np.arange(seen.positions)[:TABLED], [first[worst.pair], second[worst.pair]])
    labels = [f"{at + 1}" if layout.ordered else _hand(layout, at) for at in shown.tolist()]
    axis = "position (1 is the top)" if layout.ordered else "hand"
    limit = stats.noise_limit(worst.tried)
    verdict = "beyond" if worst.score > limit else "within"
    return HeatMap(
        title="Position against position",
        row_axis=f"one {axis}",
        column_axis=f"the other {axis}",
        rows=labels,
        columns=labels,
        observed=counts[np.ix_(shown, shown)].tolist(),
        scores=scores[np.ix_(shown, shown)].round(2).tolist(),
        limit=limit,
        caption=(
            f"Each square counts how often the {noun}s in two positions {seen.pattern.words}, in "
            f"{seen.records:,} records. Each pair is shown twice, on either side of the diagonal, "
            f"so a rig makes two strong squares. {seen.sentence(worst.pair, layout).strip()} "
            f"That is the furthest from fair, and is {verdict} what chance does to one of so many."
        ),
    )


@sf.kernel
def _add_cells(cells: Array, holds: Array, counts: Array) -> None:
    """Add `holds @ cells` to `counts`. NumPy's product is slow on integers."""
    for cell in range(len(cells)):
        for pattern in range(len(holds)):
            if holds[pattern, cell]:
                row, total = cells[cell], counts[pattern]
                for pair in range(len(total)):
                    total[pair] += row[pair]


@sf.kernel
def _add_squares(table: Array, chances: Array, sums: Array) -> None:
    for a in range(len(table)):
        for b in range(len(table)):
            row, weight = table[a, b], 1 / chances[a, b] if chances[a, b] else 0.0
            for pair in range(len(sums)):
                sums[pair] += weight * row[pair] * row[pair]
