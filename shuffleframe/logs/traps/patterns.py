"""Things in a log that look like bias and are not. Each stops the audit, and says what to do."""

import math

import numpy as np

from shuffleframe import stats
from shuffleframe.contracts import Array, Layout, UsageError
from shuffleframe.logs.infer.pool import LogPool
from shuffleframe.logs.spool import Spool
from shuffleframe.logs.traps.faults import Faults

CERTAIN = 1e-6
COMPARED = 2**24  # the most items that are held in memory to find a double entry


def check_bonus_ball(sample: Array) -> None:
    """Numbers at one end that repeat the others, or that keep to a smaller range."""
    sample = sample[(sample >= 0).all(axis=1) & (np.ptp(sample, axis=1) > 0)]
    width = sample.shape[1]
    for end, rows in ("last", sample), ("first", sample[:, ::-1]):
        for extra in (1, 2) if len(sample) else ():
            if 2 <= width - extra <= 30 and (why := _other_drum(rows, extra, end == "last")):
                which = f"{end} number" if extra == 1 else f"{end} two numbers"
                fix = f"--take {width - extra}" if end == "last" else "--columns"
                raise UsageError(
                    f"the {which} of each record must come from another drum, as a bonus ball "
                    f"does, or be no part of the draw: {why}. Judge the rest with {fix}"
                )


def _other_drum(rows: Array, extra: int, by_range: bool) -> str:
    main, bonus = rows[:, :-extra], rows[:, -extra:]
    repeats = int((main[:, :, None] == bonus[:, None, :]).any(axis=(1, 2)).sum())
    within = int((np.diff(np.sort(main)) == 0).any(axis=1).sum())
    top, own = int(np.quantile(main.max(axis=1), 0.99)), int(bonus.max())
    expected = len(rows) * extra * main.shape[1] / max(top, own, 1)
    if within > 0.05 * repeats + 0.002 * len(rows):
        return ""
    if extra == 1 and main.shape[1] > 3 and _other_drum(main, 1, by_range):
        return ""  # there are two
    if repeats >= max(2, expected / 4):
        return f"in {repeats:,} of {len(rows):,} records it repeats one of the others"
    falling = (np.diff(rows) <= 0).all(axis=1).mean() > 0.5
    # Whatever the order of the others, a number from their drum is as likely as they to be large.
    unlikely = (((main <= own).sum() + 1) / (main.size + 1)) ** bonus.size < CERTAIN
    if by_range and unlikely and not falling and own < 0.8 * top:
        return f"it is never above {own}, while the others reach {top}"
    return ""


def check_sequence(spool: Spool, layout: Layout) -> None:
    """A log that has been sorted by its first item has lost the order of its records."""
    rises = falls = 0
    for piece in spool:
        steps = np.diff(piece.items[:, 0].astype(np.int64))
        rises, falls = rises + int((steps > 0).sum()), falls + int((steps < 0).sum())
    changes, seen = rises + falls, len(np.unique(spool.sample()[:, 0]))
    # Sorted by any rule, each first item makes a single run.
    grouped = seen > 4 and changes < 1.1 * seen and spool.count > 4 * seen + 20
    if grouped and layout.whole:
        grouped = len(np.unique(spool.sample(), axis=0)) > 2 * seen  # and not the same deck again
    if grouped or (changes >= 12 and min(rises, falls) <= (changes > 24) and changes < 1.1 * seen):
        raise UsageError(
            "the log has been sorted by its first item, so each record resembles the one before. "
            "Restore its order with --order-by COLUMN or, if that is lost, add --order-by random"
        )


def without_placeholders(spool: Spool, layout: Layout, faults: Faults) -> Spool:
    """Drop the hands that are the pool's first items in turn, or a whole suit each."""
    chance = math.exp(-_log_patterns(layout))
    count = sum(int(_is_placeholder(piece.items, layout).sum()) for piece in spool)
    if not count or stats.poisson_tail(count, 8 * chance * spool.count) > CERTAIN:
        return spool
    sample = spool.sample()
    rest = sample[~_is_placeholder(sample, layout)]
    low = (rest / (layout.size - 1) - 0.5).sum() < -2 * math.sqrt(rest.size)  # by 7 deviations
    if low or (np.diff(rest) == 1).all(axis=1).sum() > max(len(rest) / 2, 3):
        return spool  # the others keep to the top, or run in order too: it was hardly shuffled
    kept = Spool()
    for piece in spool:
        found = _is_placeholder(piece.items, layout)
        for line in piece.lines[found]:
            faults.add(line, "it is a placeholder, or was never shuffled: its items run in order")
        kept.append(piece.only(~found))
    return kept


def without_the_new_deck(spool: Spool, faults: Faults) -> Spool:
    """A log of whole orders may open with the deck as it was before any shuffle."""
    steps = abs(np.diff(spool.sample()))
    stride = np.bincount(steps[0]).argmax()
    regular = (steps == stride).mean(axis=1)
    if spool.width < 13 or len(regular) < 3 or regular[0] < 0.75 or regular[1:].max() > 0.6:
        return spool
    cause = "it is in order, unlike the rest, so it must be the deck before any shuffle"
    faults.add(next(iter(spool)).lines[0], cause)
    return spool.reordered(np.arange(1, spool.count))


def _log_patterns(layout: Layout) -> float:
    places = layout.places().tolist()
    ways = math.lgamma(layout.size + 1) - sum(math.lgamma(place + 1) for place in places)
    return min(ways - math.lgamma(len(layout.hands or ()) + 1) * (not layout.ordered), 200)


def _is_placeholder(records: Array, layout: Layout) -> Array:
    if layout.ordered:
        return np.asarray((records == np.arange(layout.width)).all(axis=1))
    hands = np.split(records, np.cumsum(layout.hands or ())[:-1], axis=1)
    found: Array = records.max(axis=1) == layout.width - 1
    for hand in hands:
        found &= np.ptp(hand, axis=1) == hand.shape[1] - 1
    return found


def without_double_entries(spool: Spool, column: str, faults: Faults) -> Spool:
    """Where each date or number has its own draw, the same draw under it was entered twice."""
    if spool.count * spool.width > COMPARED or _all_differ(spool):
        return spool
    keys, items = spool.field("keys"), spool.field("items")
    kinds = len(np.unique(items))
    draws = (
        math.comb(kinds, min(spool.width, kinds - spool.width, 40)) if kinds > spool.width else 0
    )
    if spool.count > (draws or math.factorial(min(kinds, 40))) // 100:
        return spool  # two draws could well be the same
    rows = np.column_stack([keys, items])
    _, first, inverse = np.unique(rows, axis=0, return_index=True, return_inverse=True)
    if len(np.unique(keys)) < max(0.4 * len(first), 10):
        return spool
    lines, again = spool.field("lines"), np.flatnonzero(first[inverse] != np.arange(len(rows)))
    for row in again:
        faults.add(
            lines[row],
            f"it is {faults.unit} {lines[first[inverse[row]]]:,} entered again, the same in the "
            f"column {column!r} too (if it was truly drawn twice, add --rows 1)",
        )
    return spool.reordered(np.sort(first)) if len(again) else spool


def _all_differ(spool: Spool) -> bool:
    """Whether the keys only rise or only fall, which takes no memory to see."""
    signs, last = set(), np.empty(0)
    for piece in spool:
        signs |= set(np.unique(np.sign(np.diff(np.append(last, piece.keys)))).tolist())
        last = piece.keys[-1:]
    return signs in ({1}, {-1}, set())


def check_pool_size(counts: Array, pool: LogPool, layout: Layout) -> None:
    """Several of the highest numbers never come up, while the others are as even as can be."""
    counts = counts[np.argsort(pool.values)]
    reached = int(np.flatnonzero(counts)[-1]) + 1
    unseen = (reached / len(counts)) ** int(counts.sum())
    if len(counts) - reached < 2 or reached <= layout.width or unseen > 1e-4:
        return
    seen = counts[:reached]
    if stats.chi2_tail(float(seen.var() / seen.mean() * reached), reached - 1) > 1e-4:
        top = int(pool.values.min()) + reached - 1
        raise UsageError(
            f"no number above {top:,} was ever drawn, and the rest look even, so the pool was "
            f"probably smaller than {pool}; try --pool {reached}"
        )
