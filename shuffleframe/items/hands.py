"""The one detector of sorted hands, for code, programs and logs.

Taking a hand as unordered is always valid, and only blinds the checks to its order. Taking a
sorted one as ordered would accuse a fair draw.

A `sample` has a record in each row, as indices into the pool's values. `groups` are the sizes of
the cells or lists in which a record came.
"""

import math
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain

import numpy as np

from shuffleframe import stats
from shuffleframe.contracts import Array, UsageError
from shuffleframe.items.pool import Pool
from shuffleframe.util.text import percent

DEALS = 60  # records that are enough to tell; fewer than a run's first look
WHOLE_SAMPLE = 2048  # a sample of more records may be only part of a log
LONGEST = 128  # items in a record whose sorting is looked for under any order at all
NEARLY_ALL = 0.9
# Shares of pairs of items that keep their usual order, where chance gives a half.
GROUPED = 0.6
TIDY = 0.8  # a sort by suit alone gives 0.88

Hands = tuple[int, ...]


class UnclearOrderError(UsageError):
    """The records are sorted in a way that is a flaw if the shuffle itself did it."""


@dataclass(frozen=True)
class Arrangement:
    """The layout's `hands`, and why, in words.

    `loose` marks hands that only lean towards an order, by no rule that we could find. People
    tidy their cards like that; code that does so is shuffling badly.
    """

    hands: Hands | None
    words: str
    loose: bool = False


def arrangement(sample: Array, pool: Pool, groups: Hands, ordered: bool | None) -> Arrangement:
    """Decide within which hands order is ignored. `ordered` is the user's word on it, if any."""
    width, size = sample.shape[1], len(pool.items)
    groups = groups if sum(groups) == width and len(groups) > 1 else ()
    if ordered is False:
        if width == size and not (groups := groups or _hands_of_a_deal(sample, pool)):
            raise UsageError(
                "each record is the whole pool, so without its order nothing is left to judge. "
                "Drop --unordered, or add --take K to judge which items come among the first K"
            )
        return Arrangement(groups or (width,), "Order within a hand is ignored.")
    if ordered is None and width > 1 and (found := _unordered(sample, pool, groups)):
        return found
    words = "The order within a record counts." if width > 1 else ""
    return Arrangement(None if width == size else (1,) * width, words)


def sorted_by_code(sample: Array, pool: Pool, groups: Hands) -> Hands | None:
    """Return the hands of records that come straight from code, if it sorts them.

    Nobody can have tidied these records, so any order that is not a dealer's sort counts.
    """
    try:
        found = arrangement(sample, pool, groups, None)
    except UnclearOrderError:
        return None
    if not found.hands or max(found.hands) == 1 or found.loose:
        return None
    hands = [hand for hand in _split(sample, found.hands) if hand.shape[1] == max(found.hands)]
    return found.hands if _are_mixed(hands, pool) else None


def runs_of(
    deals: Sequence[Sequence[Hashable]], sizes: Sequence[int], places: Mapping[Hashable, int]
) -> Hands:
    """Like `sorted_by_code`, for lists of items with their `places` in the pool."""
    whole = [[places[item] for item in deal] for deal in deals if set(deal) == places.keys()]
    pool = Pool(sorted(places, key=places.__getitem__))
    found = sorted_by_code(np.array(whole), pool, tuple(sizes)) if whole else None
    return found or (1,) * sum(sizes)


def _unordered(sample: Array, pool: Pool, groups: Hands) -> Arrangement | None:
    """Look for each way in which hands get sorted, the plainest first."""
    width, size = sample.shape[1], len(pool.items)
    found = _sorted_hands(sample, pool, groups)
    if not found and width <= LONGEST:
        found = _listed_in_a_set_order(sample, pool, groups)
    if width == size and len(sample) > 1 and (sample == sample[0]).all():
        return None  # one order again and again, as a faro gives: its runs are no hands
    if width == size:
        return found or _sorted_groups(sample, pool, groups) or _dealt_unevenly(sample, pool)
    if found and found.hands == (width,):
        return found
    known = _within(found.hands or ()) if found else np.zeros(width - 1, bool)
    joined = np.any([known, *directions(sample, pool), _hands_in_a_set_order(sample, groups)], 0)
    if (joined != known).any():
        # Where no cell ends a hand, a tidy start may hold just what is missing from the rest.
        hands = groups if groups and (joined <= _within(groups)).all() else (width,)
        return Arrangement(hands, "Some of each record is sorted, so order in a hand is ignored.")
    if found or (found := _sorted_groups(sample, pool, groups)):
        return found
    _check_partly_sorted(sample, pool)
    return _grouped_by_kind(sample, pool)


def _split(sample: Array, hands: Hands) -> list[Array]:
    return np.split(sample, np.cumsum(hands)[:-1], axis=1)


def _are_mixed(seats: list[Array], pool: Pool) -> bool:
    """Whether hands of one size vary in what they hold.

    A feeble shuffle leaves hands in order too; but it keeps blocks whole, or items near home.
    """
    first, kinds = seats[0], len(pool.values)
    due = kinds * (1 - (1 - 1 / kinds) ** first.size)
    different = {hand.tobytes() for hand in np.sort(np.concatenate(seats))}
    return len(np.unique(first)) > due / 2 and len(different) > kinds / first.shape[1] + 1


def _sorted_groups(sample: Array, pool: Pool, groups: Hands) -> Arrangement | None:
    """Find the sizes of group that come sorted, as hands do beside an unsorted stock."""
    if not groups or len(sample) < 20:
        return None
    cells, tidy = _split(sample, groups), set()
    for size in set(groups) - {1}:
        seats = [cell for cell in cells if cell.shape[1] == size]
        hands = np.concatenate(seats)[:, :LONGEST]
        by_key = max(_sorted_count(key[hands], hands.shape[1:]) for key in _keys(pool))
        in_order = by_key == len(hands) >= DEALS or _agreement(hands, hands.shape[1:]) > TIDY
        if in_order and _are_mixed(seats, pool):
            tidy.add(size)
    runs = tuple(chain(*([size] if size in tidy else [1] * size for size in groups)))
    return Arrangement(runs, "The hands are sorted, so their order is ignored.") if tidy else None


def _grouped_by_kind(sample: Array, pool: Pool) -> Arrangement | None:
    """Find a short hand that is sorted by a key with many ties, such as lands before spells."""
    width = sample.shape[1]
    if width > min(len(pool.items) / 2, LONGEST):
        return None
    agreement = _agreement(sample, (width,))
    if agreement <= GROUPED or _has_a_fixed_place(sample):
        return None
    by_rule = agreement > TIDY or _has_a_divide(sample, pool) or _ranks_lie_together(sample, pool)
    words = "The items are grouped, as by suit or by cost, so their order is ignored."
    return Arrangement((width,), words, loose=not by_rule)


def _has_a_fixed_place(sample: Array) -> bool:
    """Whether an item only ever lies in one inner place, as in a reservoir. No sort does that."""
    times = np.bincount(sample.ravel())
    inner = (np.bincount(place, minlength=len(times)) for place in sample.T[1:-1])
    return any(((count == times) & (times >= 12)).any() for count in inner)


def _has_a_divide(sample: Array, pool: Pool) -> bool:
    """Whether some of the pool's items nearly always come before all the others."""
    times = np.bincount(sample.ravel(), minlength=len(pool.values))
    places = np.bincount(sample.ravel(), np.indices(sample.shape)[1].ravel(), len(times))
    mean_place = (places / np.maximum(times, 1))[sample]
    for limit in np.quantile(mean_place, np.linspace(0.1, 0.9, 17)):
        late = (mean_place > limit).astype(int)
        mixed = late[np.ptp(late, axis=1) > 0]
        if len(mixed) > len(late) / 2 and (np.diff(mixed) >= 0).all(axis=1).mean() > NEARLY_ALL:
            return True
    return False


def _ranks_lie_together(sample: Array, pool: Pool) -> bool:
    """Whether equal ranks always lie side by side, as in a poker hand, and often enough to tell."""
    if pool.cards is None:
        return False
    ranks = pool.cards[sample] % 13
    repeats = np.count_nonzero(np.diff(np.sort(ranks)) == 0)
    return bool(np.count_nonzero(np.diff(ranks) == 0) == repeats >= 12)


def _within(hands: Hands) -> Array:
    """Say, for each two neighbouring places, whether they lie in one hand."""
    return np.asarray(np.diff(np.repeat(np.arange(len(hands)), hands)) == 0)


def _hands_of(within: Array) -> Hands:
    """Undo `_within`."""
    return tuple(np.diff(np.flatnonzero(np.r_[True, ~within, True])).tolist())


def _uneven_hands(sample: Array, pool: Pool) -> Hands:
    """Find the hands of a whole deal, of any sizes, where nearly every record has them sorted.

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


def _hands_of_a_deal(sample: Array, pool: Pool) -> Hands:
    """Find the sorted hands of a whole deal that has nothing between them."""
    if hands := _uneven_hands(sample, pool):
        return hands
    with suppress(UnclearOrderError):
        if found := _unordered(sample, pool, ()):
            return found.hands or ()
    return ()


def _dealt_unevenly(sample: Array, pool: Pool) -> Arrangement | None:
    if not (hands := _uneven_hands(sample, pool)):
        return None
    if 1 in hands:  # a shuffle that picks a few items and leaves the rest looks the same
        longest = max(hands)
        first = sum(hands[: hands.index(longest)]) + 1
        raise UnclearOrderError(
            f"items {first:,} to {first + longest - 1:,} of each record are in sorted order. Add "
            "--unordered if they are a hand that was sorted as it was written down, or --ordered "
            "if this is truly what the shuffle gave"
        )
    return Arrangement(hands, "The hands are sorted, so their order is ignored.")


def directions(sample: Array, pool: Pool) -> Iterator[Array]:
    """Yield for each sort key: 1 where the next place is nearly always higher, -1 if lower."""
    for key in _keys(pool):
        steps = np.diff(key[sample].astype(np.int64))
        rises, falls = (steps > 0).sum(axis=0), (steps < 0).sum(axis=0)
        steady = (rises + falls >= 20) & (np.minimum(rises, falls) <= (rises + falls) // 30)
        yield np.sign(rises - falls) * steady


def _hands_in_a_set_order(sample: Array, groups: Hands) -> Array:
    """Like `_within`, for just those groups that keep to some order."""
    if not groups or sample.shape[1] > LONGEST:
        return np.zeros(sample.shape[1] - 1, bool)
    hands = _split(sample, groups)
    listed = [_agreement(hand, hand.shape[1:]) > NEARLY_ALL for hand in hands]
    joined: Array = _within(groups) & np.repeat(listed, groups)[1:]
    return joined


def _sorted_hands(sample: Array, pool: Pool, groups: Hands) -> Arrangement | None:
    """Find hands that are sorted by a usual key in nearly every record."""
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
            raise UnclearOrderError(
                f"{share.lower()} the records are in sorted order, so they show nothing of a "
                "shuffle. Look for a column with the order as dealt (--columns); if this is truly "
                "what the shuffle gave, add --ordered"
            )
        share = share if records <= WHOLE_SAMPLE else "All, or nearly all,"
        bonus = hands != groups and hands[-1] == 1
        how = "sorted but for the end" if bonus else "sorted"
        words = f"{share} the records are {how}, so their order is ignored."
        return Arrangement((width,) if bonus else hands, words)
    return None


def _listed_in_a_set_order(sample: Array, pool: Pool, groups: Hands) -> Arrangement | None:
    """Find hands sorted by some rule that we do not know, such as the cost of a card."""
    width, found = sample.shape[1], "The items are listed in a set order, which is ignored."
    if width < len(pool.items):
        for hands in filter(None, [(width,), groups]):
            if _agreement(sample, hands) > NEARLY_ALL:
                return Arrangement(hands, found)
        return None
    hands = groups
    if not groups and len(pool.values) == width == 52:
        hands = (13, 13, 13, 13)
    if not hands or (within := _agreement(sample, hands)) < TIDY:
        return None
    # A deck that is hardly shuffled, or only cut, keeps its order across the hands as well.
    across = _hands_of(np.roll(np.append(_within(hands), False), hands[0] // 2)[:-1])
    kept = max(_agreement(sample, across), _agreement(sample, (width,))) > within - 0.1
    return None if kept else Arrangement(hands, found)


def _keys(pool: Pool) -> Iterator[Array]:
    """Yield each value's key under each of the ways in which people sort such items."""
    yield np.arange(len(pool.values))
    if pool.numbers is not None:
        yield pool.numbers
    elif pool.cards is not None:
        suit, rank = np.divmod(pool.cards, 13)
        yield from (rank, (rank - 1) % 13, suit * 13 + (rank - 1) % 13)
        for ten in "10", "T":  # as text
            yield np.argsort(np.argsort([label.replace("10", ten) for label in pool.labels]))


def _splits(width: int, groups: Hands, whole: bool) -> Iterator[Hands]:
    """Yield one hand, the cells as written, a draw and its bonus balls, and equal hands."""
    yield (width,)
    if groups and max(groups) > 1:
        yield groups
    if not whole:
        yield from ((width - extra, *[1] * extra) for extra in (1, 2) if width - extra > 2)
    for count in range(2, min(width // 2, 12) + 1):
        if width % count == 0:
            yield (width // count,) * count


def _sorted_count(keys: Array, hands: Hands) -> int:
    """Count the records whose hands all rise, or those whose hands all fall if they are more."""
    steps = np.diff(keys.astype(np.int64))[:, _within(hands)]
    return int(max((steps >= 0).all(axis=1).sum(), (steps <= 0).all(axis=1).sum()))


def _agreement(sample: Array, hands: Hands) -> float:
    """Return how often two items of a hand lie the same way round as when they last met.

    It is a half, unless it is further from that than chance would take it.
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
    """Raise if too many records are sorted, while the others show no such leaning."""
    width = sample.shape[1]
    for key in _keys(pool) if width <= LONGEST else ():
        keys = key[sample].astype(np.int64)
        keys = keys[np.diff(np.sort(keys)).all(axis=1)]  # with no ties, all patterns are as likely
        chance = 1 / math.factorial(width)
        for falls in ((np.diff(keys) * sign < 0).sum(axis=1) for sign in (1, -1)):
            count, rest = np.count_nonzero(falls == 0), falls[falls > 0]
            due = chance * len(falls)
            if count <= due + 3 * math.sqrt(due * (1 - chance)):
                continue  # and SciPy need not load
            law = stats.eulerian(width)
            unsorted = stats.Law(law.chances[1:] / law.chances[1:].sum(), 1)
            leaning = (
                abs(rest.sum() - len(rest) * unsorted.mean)
                > 3.5 * math.sqrt(len(rest) * unsorted.variance) + 1e-6
            )
            if not leaning and stats.binomial_tails(count, len(falls), chance) < 1e-5:
                raise UnclearOrderError(
                    f"{percent(count / len(falls), 2)} of the records are sorted, where chance "
                    f"gives {percent(chance, 2)}: some were probably sorted as they were "
                    "written down. Add --unordered to judge only what was drawn, or --ordered if "
                    "every record is truly in the order of the draw"
                )
