"""Bugs that draw a known pattern on the table of where items land."""

import math
from collections.abc import Iterator

import numpy as np

import shuffleframe as sf
from shuffleframe import stats
from shuffleframe.contracts import Array
from shuffleframe.contracts.layout import TABLE_LIMIT, bin_edges
from shuffleframe.contracts.text import apart, counted, percent
from shuffleframe_plugins.diagnoses.draws import partial_loop
from shuffleframe_plugins.diagnoses.fixes import cause
from shuffleframe_plugins.diagnoses.profile import SURE, Fit, Profile, profile


def position_fit(seen: Profile, shares: Array, spread: float = 1) -> Fit:
    """Fit `shares[item, position]`: each row of the table, as parts of 1."""
    sizes = np.diff(bin_edges(seen.size))
    fair = np.outer(sizes, sizes) * (seen.samples / seen.size)
    model = shares * sizes[:, None] * seen.samples
    return Fit.of(seen.tallies["position"]["table"], model, fair, spread)


def naive_swap(case: sf.Case) -> list[sf.Cause]:
    seen = case.view(profile)
    fit, words = max(
        ((position_fit(seen, shares), words) for words, shares in _naive_tables(seen.size)),
        key=lambda pair: pair[0].gain,
    )
    if seen.size < 3 or not fit.holds(0.1) or fit.gain < 4 * fit.noise:
        return []
    return cause("naive-swap", f"Items landed just where they do when {words}.")


def _naive_tables(size: int) -> Iterator[tuple[str, Array]]:
    """The pattern is the same at every large size, so a long list borrows it from a shorter."""
    n = size if size <= TABLE_LIMIT else 256
    edges = bin_edges(n, n if n == size else 0)
    loops = [(range(n), n, True), (range(n - 1), n, True), (range(1, n), n, True)]
    loops += [(range(n), n, False), (range(n), n - 1, True)]
    for steps, reach, itself in loops:
        once = _naive_pass(n, steps, reach, itself)
        for passes, times in enumerate(["", ", twice over", ", three times over"], 1):
            table = np.linalg.matrix_power(once, passes)
            table = np.add.reduceat(np.add.reduceat(table, edges[:-1]), edges[:-1], axis=1)
            table /= table.sum(axis=1, keepdims=True)
            swaps = f"is swapped with any position in the whole list{times}"
            yield f"each position, first to last, {swaps}", table
            yield f"each position, last to first, {swaps}", table.T
            yield f"each position, last to first, {swaps}", table[::-1, ::-1]


def _naive_pass(size: int, steps: range, reach: int, itself: bool) -> Array:
    """The chance of each item at each position, after swapping each of `steps` with any other."""
    table = np.eye(size)
    for i in steps:
        chances = (np.arange(size) < reach) & (itself | (np.arange(size) != i))
        chances = chances / max(chances.sum(), 1)
        arrivals = table @ chances
        departures = np.outer(table[:, i], chances)
        table *= 1 - chances
        table += departures
        table[:, i] = arrivals
    return table


def local_mixing(case: sf.Case) -> list[sf.Cause]:
    seen = case.view(profile)
    if evidence := _short_reach(seen):
        return cause("local-mixing", evidence)
    if block := _block(_some_orders(seen)):
        return cause("local-mixing", f"Blocks of {block:,} neighbours always stayed together.")
    return []


def _some_orders(seen: Profile) -> Array:
    return seen.orders[: max(2**22 // seen.size, 1)].astype(np.int32)


def _short_reach(seen: Profile) -> str | None:
    """Words for a limit on how far any item travels, if there is one."""
    size = seen.size
    rises = _some_orders(seen) - np.arange(size, dtype=np.int32)
    for reach, way in (int(rises.max()), "earlier"), (int(-rises.min()), "later"):
        # Of the items that moved at all, this many should have gone further.
        missing = np.count_nonzero(rises) * math.comb(size - reach, 2) / size**2
        if missing > 30 and reach <= size - 3 and seen.z("inversions") < -SURE:
            return (
                f"No item ever came more than {counted(reach, 'place')} {way} than it started, "
                f"in a list of {size:,}."
            )
    return None


def _block(orders: Array) -> int:
    """The length of the blocks that no order breaks up, or 0."""
    size = orders.shape[1]
    # A leading run of items fills one stretch when its positions span no more than its length.
    positions = np.argsort(orders[:64])
    spans = np.maximum.accumulate(positions, axis=1) - np.minimum.accumulate(positions, axis=1)
    lengths = np.flatnonzero((spans == np.arange(size)).all(axis=0))[1:64] + 1
    for length in lengths[2 * lengths <= size][::-1].tolist():
        if (np.count_nonzero(np.diff(orders // length), axis=1) == (size - 1) // length).all():
            return int(length)
    return 0


def too_few_swaps(case: sf.Case) -> list[sf.Cause]:
    """Random swaps leave an item either untouched or anywhere."""
    seen = case.view(profile)
    if evidence := partial_loop(seen):
        return cause("too-few-swaps", evidence)
    size, (excess, error) = seen.size, seen.excess("fixed-points")
    sizes, untouched = np.diff(bin_edges(size)), excess / (size - 1)
    fit = position_fit(seen, untouched * np.eye(len(sizes)) + (1 - untouched) * sizes / size)
    most = int(seen.tallies["extreme"]["most"][0])
    if (
        size < 4
        or excess < SURE * error
        or _short_reach(seen)
        or fit.misfit > SURE * fit.noise + 0.1 * max(fit.gain, 0)
        or (excess / error) ** 2 < 0.6 * seen.strongest()
        or stats.poisson_tail(most, 1 + excess) * seen.samples < 1e-6
    ):
        return []
    swaps = math.log(untouched) / math.log1p(-2 / size)
    left, fair = apart(1 + excess, 1)
    return cause(
        "too-few-swaps",
        f"{percent(untouched, 2)} of the items were never moved, as after about {swaps:,.0f} "
        f"random swaps: the average number left in place was {left}; fair is {fair}.",
    )
