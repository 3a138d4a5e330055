"""Was the order within a record kept, or were its hands sorted before they were written down?

Taking a hand as unordered is always valid, and only blinds the checks to its order. Taking a
sorted one as ordered would accuse a fair draw.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from shuffleframe import stats
from shuffleframe.contracts import Array, UsageError
from shuffleframe.items.spelling import CARDS
from shuffleframe.logs.infer.pool import Pool
from shuffleframe.logs.spool import SAMPLE_RECORDS
from shuffleframe.util.text import percent

NEARLY_ALL = 0.9
GROUPED = 0.6  # of pairs of items in their usual order, where chance gives a half
TIDY = 0.8  # the same, in a hand of a whole deal; by suit alone gives 0.88
LONGEST = 128  # items in a record whose sorting is looked for under any order at all

Hands = tuple[int, ...]


@dataclass(frozen=True)
class Arrangement:
    """The layout's `hands`, and why, in words."""

    hands: Hands | None
    words: str


def arrangement(sample: Array, pool: Pool, groups: Hands, ordered: bool | None) -> Arrangement:
    """`groups` are the sizes of the cells that a record was written in."""
    width, size = sample.shape[1], len(pool.items)
    groups = groups if sum(groups) == width and len(groups) > 1 else ()
    if ordered is False:
        if width == size and not (groups := groups or _uneven_hands(sample, pool)):
            raise UsageError("each record is the whole pool, so without its order nothing is left")
        return Arrangement(groups or (width,), "Order within a hand is ignored.")
    if ordered is None and width > 1 and (found := _unordered(sample, pool, groups)):
        return found
    words = "The order within a record counts." if width > 1 else ""
    return Arrangement(None if width == size else (1,) * width, words)


def _unordered(sample: Array, pool: Pool, groups: Hands) -> Arrangement | None:
    width, size = sample.shape[1], len(pool.items)
    found = _sorted_hands(sample, pool, groups)
    if not found and width <= LONGEST:
        found = _listed_in_a_set_order(sample, pool, groups)
    if width == size and len(sample) > 1 and (sample == sample[0]).all():
        return None  # one order again and again, as a faro gives: its runs are no hands
    if width == size:
        return found or _dealt_unevenly(sample, pool)
    if found and found.hands == (width,):
        return found
    known = _within(found.hands or ()) if found else np.zeros(width - 1, bool)
    joined = np.any([known, *directions(sample, pool), _hands_in_a_set_order(sample, groups)], 0)
    if (joined != known).any():
        # Where no cell ends a hand, a tidy start may hold just what is missing from the rest.
        hands = groups if groups and (joined <= _within(groups)).all() else (width,)
        return Arrangement(hands, "Some of each record is sorted, so order in a hand is ignored.")
    if not found:
        _check_partly_sorted(sample, pool)
        if width <= min(size / 2, LONGEST) and _agreement(sample, (width,)) > GROUPED:
            words = "The items are grouped, as by suit or by cost, so their order is ignored."
            return Arrangement((width,), words)
    return found


def _within(hands: Hands) -> Array:
    """For each two neighbouring places, whether they lie in one hand."""
    return np.asarray(np.diff(np.repeat(np.arange(len(hands)), hands)) == 0)


def _hands_of(within: Array) -> Hands:
    return tuple(np.diff(np.flatnonzero(np.r_[True, ~within, True])).tolist())


def _uneven_hands(sample: Array, pool: Pool) -> Hands:
    """The hands of a whole deal, of any sizes, where nearly every record has them sorted.

    A stretch that a shuffle never reached is sorted too, but holds only low or high items.
    """
    for key, direction in zip(_keys(pool), directions(sample, pool), strict=True):
        hands, keys = _hands_of(direction * direction.sum() > 0), key[sample]
        if len(hands) == 1 or max(hands) < 3:
            continue
        steps = np.diff(keys.astype(np.int64))[:, ~_within(hands)] * direction.sum()
        if (steps > 0).mean() > 0.8:  # it all runs on, as after a cut
            continue
        means = np.add.reduceat(keys.mean(axis=0), np.cumsum([0, *hands[:-1]])) / hands
        room = keys.std() * (0.1 + 4 / np.sqrt(len(keys) * np.array(hands)))
        mixed = (abs(means - keys.mean()) < room).all()
        if mixed and _sorted_count(keys, hands) >= NEARLY_ALL * len(keys):
            return hands
    return ()


def _dealt_unevenly(sample: Array, pool: Pool) -> Arrangement | None:
    if not (hands := _uneven_hands(sample, pool)):
        return None
    if 1 in hands:  # a shuffle that picks a few items and leaves the rest looks the same
        longest = max(hands)
        first = sum(hands[: hands.index(longest)]) + 1
        raise UsageError(
            f"items {first:,} to {first + longest - 1:,} of each record are in sorted order. Add "
            "--unordered if they are a hand that was sorted as it was written down, or --ordered "
            "if this is truly what the shuffle gave"
        )
    return Arrangement(hands, "The hands are sorted, so their order is ignored.")


def directions(sample: Array, pool: Pool) -> Iterator[Array]:
    """For each way of sorting: 1 where the next place is nearly always higher, -1 if lower."""
    for key in _keys(pool):
        steps = np.diff(key[sample].astype(np.int64))
        rises, falls = (steps > 0).sum(axis=0), (steps < 0).sum(axis=0)
        steady = (rises + falls >= 20) & (np.minimum(rises, falls) <= (rises + falls) // 30)
        yield np.sign(rises - falls) * steady


def _hands_in_a_set_order(sample: Array, groups: Hands) -> Array:
    if not groups or sample.shape[1] > LONGEST:
        return np.zeros(sample.shape[1] - 1, bool)
    hands = np.split(sample, np.cumsum(groups)[:-1], axis=1)
    listed = [_agreement(hand, hand.shape[1:]) > NEARLY_ALL for hand in hands]
    joined: Array = _within(groups) & np.repeat(listed, groups)[1:]
    return joined


def _sorted_hands(sample: Array, pool: Pool, groups: Hands) -> Arrangement | None:
    records, width = sample.shape
    whole, keys = width == len(pool.items), [key[sample] for key in _keys(pool)]
    for hands in _splits(width, groups, whole):
        count = max(_sorted_count(each, hands) for each in keys)
        chance = math.exp(max(-sum(math.lgamma(hand + 1) for hand in hands), -600))
        nearly = count >= min(NEARLY_ALL * records, max(records - 1, 2))
        if not nearly or stats.binomial_tails(count, records, chance) > 0.002:
            continue
        share = {0: "All", 1: "All but one of"}.get(records - count, "Nearly all")
        if whole and len(hands) == 1:
            raise UsageError(
                f"{share.lower()} the records are in sorted order, so they show nothing of a "
                "shuffle. Look for a column with the order as dealt (--columns); if this is truly "
                "what the shuffle gave, add --ordered"
            )
        share = share if records <= SAMPLE_RECORDS // 2 else "All, or nearly all,"
        bonus = hands != groups and hands[-1] == 1
        how = "sorted but for the end" if bonus else "sorted"
        words = f"{share} the records are {how}, so their order is ignored."
        return Arrangement((width,) if bonus else hands, words)
    return None


def _listed_in_a_set_order(sample: Array, pool: Pool, groups: Hands) -> Arrangement | None:
    """Hands sorted by some rule that we do not know, such as the cost of a card."""
    width, found = sample.shape[1], "The items are listed in a set order, which is ignored."
    if width < len(pool.items):
        for hands in filter(None, [(width,), groups]):
            if _agreement(sample, hands) > NEARLY_ALL:
                return Arrangement(hands, found)
        return None
    hands = groups or (13,) * 4 * (len(pool.values) == width == 52)
    if not hands or (within := _agreement(sample, hands)) < TIDY:
        return None
    # A deck that is hardly shuffled, or only cut, keeps its order across the hands as well.
    across = _hands_of(np.roll(np.append(_within(hands), False), hands[0] // 2)[:-1])
    kept = max(_agreement(sample, across), _agreement(sample, (width,))) > within - 0.1
    return None if kept else Arrangement(hands, found)


def _keys(pool: Pool) -> Iterator[Array]:
    """The ways in which people sort such items."""
    yield np.arange(len(pool.values))
    if pool.values.min() >= 0:
        yield pool.values
    elif set(pool.labels) <= set(CARDS):
        suit, rank = np.divmod([CARDS.index(label) for label in pool.labels], 13)
        yield from (rank, (rank - 1) % 13, suit * 13 + (rank - 1) % 13)
        for ten in "10", "T":  # as text
            yield np.argsort(np.argsort([label.replace("10", ten) for label in pool.labels]))


def _splits(width: int, groups: Hands, whole: bool) -> Iterator[Hands]:
    """One hand, the cells as written, a draw and its bonus balls, or equal hands."""
    yield (width,)
    if groups and max(groups) > 1:
        yield groups
    if not whole:
        yield from ((width - extra, *[1] * extra) for extra in (1, 2) if width - extra > 2)
    for count in range(2, min(width // 2, 12) + 1):
        if width % count == 0:
            yield (width // count,) * count


def _sorted_count(keys: Array, hands: Hands) -> int:
    steps = np.diff(keys.astype(np.int64))[:, _within(hands)]
    return int(max((steps >= 0).all(axis=1).sum(), (steps <= 0).all(axis=1).sum()))


def _agreement(sample: Array, hands: Hands) -> float:
    """How often two items of a hand lie the same way round as when they last met.

    A half, unless it is further from that than chance would take it.
    """
    hand = np.repeat(np.arange(len(hands)), hands)
    first, second = np.nonzero(np.triu(hand[:, None] == hand, 1))
    rows = sample[: max(2**18 // max(len(first), 1), 8)].astype(np.int64)
    a, b = rows[:, first], rows[:, second]
    pairs, rising = (np.minimum(a, b) << 32 | np.maximum(a, b)), a < b
    pairs, rising, row = pairs[a != b], rising[a != b], np.nonzero(a != b)[0]
    order = np.argsort(pairs, kind="stable")
    again = (np.diff(pairs[order]) == 0) & (np.diff(row[order]) != 0)
    alike = (rising[order][1:] == rising[order][:-1])[again]
    telling = len(rows) >= 8 and 2 * alike.sum() - len(alike) > 4 * math.sqrt(len(alike))
    return float(alike.mean()) if telling else 0.5


def _check_partly_sorted(sample: Array, pool: Pool) -> None:
    """Too many records are sorted, while the others show no such leaning."""
    width = sample.shape[1]
    for key in _keys(pool) if width <= LONGEST else ():
        keys = key[sample].astype(np.int64)
        keys = keys[np.diff(np.sort(keys)).all(axis=1)]  # with no ties, all patterns are as likely
        law = stats.eulerian(width)
        for falls in ((np.diff(keys) * sign < 0).sum(axis=1) for sign in (1, -1)):
            count, rest = np.count_nonzero(falls == 0), falls[falls > 0]
            if count <= law.chances[0] * len(falls):
                continue
            unsorted = stats.Law(law.chances[1:] / law.chances[1:].sum(), 1)
            leaning = (
                abs(rest.sum() - len(rest) * unsorted.mean)
                > 3.5 * math.sqrt(len(rest) * unsorted.variance) + 1e-6
            )
            if not leaning and stats.binomial_tails(count, len(falls), law.chances[0]) < 1e-5:
                raise UsageError(
                    f"{percent(count / len(falls), 2)} of the records are sorted, where chance "
                    f"gives {percent(law.chances[0], 2)}: some were probably sorted as they were "
                    "written down. Add --unordered to judge only what was drawn, or --ordered if "
                    "every record is truly in the order of the draw"
                )
