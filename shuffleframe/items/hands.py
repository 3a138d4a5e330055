"""Telling that a dealer sorts its hands, whose order is then no evidence against its shuffle."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from itertools import accumulate, chain, combinations, pairwise

Hand = Sequence[Hashable]

DEALS = 60  # enough to tell; and fewer than a run's first look
PAIRS = 48  # that must be seen to keep their order
AGREEMENT = 0.85  # a fair order keeps half; a sort by suit alone, with all its ties, 0.88
READ = 24  # items of each hand


def runs_of(
    deals: Sequence[Hand], sizes: Sequence[int], places: Mapping[Hashable, int]
) -> tuple[int, ...]:
    """A layout's `hands` for deals that are cut into `sizes`: a run for each hand that is sorted.

    `places` gives each item's place in the pool.
    """
    spans = list(pairwise(accumulate(sizes, initial=0)))
    sorts = {
        size: _are_sorted(
            [[deal[a:b] for deal in deals] for a, b in spans if b - a == size], places
        )
        for size in set(sizes)
    }
    return tuple(chain(*([size] if sorts[size] else [1] * size for size in sizes)))


def _are_sorted(seats: list[list[Hand]], places: Mapping[Hashable, int]) -> bool:
    hands = list(chain(*seats))
    if len(hands[0]) < 2:
        return False
    orderly = _in_line(hands, places) or _agree(hands)
    return orderly and _are_mixed(seats[0], hands, len(places))


def _in_line(hands: list[Hand], places: Mapping[Hashable, int]) -> bool:
    """Whether all run the way of the pool, or all against it."""
    pairs = [(a, b) for hand in hands for a, b in pairwise(hand[:READ]) if a != b]
    return (
        len(pairs) >= PAIRS and len({places.get(a, -1) < places.get(b, -1) for a, b in pairs}) == 1
    )


def _agree(hands: list[Hand]) -> bool:
    """Whether two items that meet again mostly stand as they first did, as under any sort key."""
    first: set[tuple[Hashable, Hashable]] = set()
    kept: list[bool] = []
    for hand in hands[: 64 * DEALS]:
        for a, b in combinations(dict.fromkeys(hand[:READ]), 2):
            if (a, b) in first or (b, a) in first:
                kept.append((a, b) in first)
            else:
                first.add((a, b))
    return len(kept) >= PAIRS and sum(kept) >= AGREEMENT * len(kept)


def _are_mixed(first_seat: list[Hand], hands: list[Hand], pool: int) -> bool:
    """A feeble shuffle leaves hands in order too; but it keeps blocks whole, or items near home."""
    drawn, size = list(chain(*first_seat)), len(hands[0])
    due = pool * (1 - (1 - 1 / pool) ** len(drawn))
    different = {frozenset(Counter(hand).items()) for hand in hands}
    return len(set(drawn)) > due / 2 and len(different) > pool / size + 1
