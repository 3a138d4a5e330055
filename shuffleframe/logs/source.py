"""Reading a log from end to end: its records, their layout, and in words how they were read."""

import itertools
import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from shuffleframe.contracts import Array, Layout, UsageError
from shuffleframe.items.hands import arrangement
from shuffleframe.items.lists import items_of
from shuffleframe.logs import grouping, reading, selection
from shuffleframe.logs.files import opened
from shuffleframe.logs.gather import Gathering
from shuffleframe.logs.infer import pool as pools
from shuffleframe.logs.infer.columns import choose
from shuffleframe.logs.infer.pool import LogPool
from shuffleframe.logs.infer.sheet import survey
from shuffleframe.logs.options import MAX_POOL, LogOptions
from shuffleframe.logs.spool import Piece, Spool
from shuffleframe.logs.traps import patterns, pool_change
from shuffleframe.logs.traps.screening import screened
from shuffleframe.logs.traps.truncated_hand import check_cut


@dataclass(frozen=True)
class Log:
    layout: Layout
    records: Spool
    reading: list[str]
    sha256: str | None


def read(log: Any, options: LogOptions) -> Log:
    with opened(log, options) as (table, origin, sha256):
        pack = () if options.pack is None else items_of(options.pack, "--pack")
        sheet = survey(table, _names_mentioned(options), pack)
        columns = choose(sheet, options)
        if options.grouped:
            found = Gathering(*grouping.joined(sheet, columns, options), options)
        else:
            if not (options.rows or options.one_order):
                grouping.check_rows(sheet, columns)
            found = Gathering(sheet, columns, options)
        found.run()
    spool = _in_sequence(found)
    if found.stamp and not (options.rows or options.one_order):
        spool = patterns.without_double_entries(spool, found.stamp.title, found.faults)
    pool, spool = _one_order(found, spool) if options.one_order else _records(found, spool)
    layout, order = _layout(found, spool, pool)
    spool = _past_the_traps(found, spool, pool, layout)
    found.faults.settle(spool.count)
    if options.ranks:
        layout, spool = _from_ranks(found, spool, layout)
    source = reading.source(sheet, columns, origin, found)
    words = [source, reading.contents(spool.count, layout, pool), order]
    return Log(layout, spool, [*filter(None, words), *reading.asides(found, layout, pool)], sha256)


def _names_mentioned(options: LogOptions) -> list[str]:
    columns = options.columns or ""
    conditions = [selection.parts(each)[0] for each in options.where]
    keys = options.order_by, options.group_by
    return [columns, *re.split(r"[,:-]", columns), *conditions, *filter(None, keys)]


def _in_sequence(found: Gathering) -> Spool:
    spool = found.spool
    if not spool.count:
        found.faults.settle(0)
    if found.sorted_by:
        return spool.reordered(np.argsort(spool.field("keys"), kind="stable"))
    if found.options.order_by:
        if found.options.one_order:
            raise UsageError("--order-by random would shuffle the very order that is to be judged")
        return spool.reordered(np.random.default_rng(0).permutation(spool.count))
    return spool


def _records(found: Gathering, spool: Spool) -> tuple[LogPool, Spool]:
    options, sample = found.options, spool.sample()
    shared = pools.common_items(found.untaken if options.take else sample)
    if options.packs and shared is not None and len(set(shared.tolist())) == len(shared):
        shared = None  # no whole shoe
    if shared is None and found.chosen == 1 and _could_be_whole(found.untaken[0]):
        shared = found.untaken[0]
    drawn = shared is None and options.pack is None and not options.packs
    if drawn and (sample >= 0).mean() > 0.9 and spool.width < (options.pool or MAX_POOL):
        patterns.check_bonus_ball(sample)
        if spool.width < 0.5 * sample.max():
            pool_change.check_numbers(spool, options.pool, found.calendar, bool(options.order_by))
            pool_change.check_games(found.sheet, found.columns, found.chosen_sample(), spool.width)
    pool = pools.settle(options, spool, found.codes, shared)
    if spool.width > len(pool.items):
        raise UsageError(
            f"a record has {spool.width:,} items, but the pool has only {len(pool.items):,}; "
            "check --columns, or add --packs for a shoe"
        )
    good = screened(spool, pool, found.faults)
    if not good.count:
        found.faults.settle(0)
    return pool, good


def _could_be_whole(record: Array) -> bool:
    """One record alone: any labels, or numbers that all but fill their range."""
    return len(record) > 1 and (record.min() < 0 or len(record) >= pools.DENSE * record.max())


def _one_order(found: Gathering, spool: Spool) -> tuple[LogPool, Spool]:
    options, faults = found.options, found.faults
    if spool.width > 1 and spool.count > 1:
        raise UsageError("--one-order reads one column; say which with --columns")
    if spool.count > MAX_POOL:
        raise UsageError(f"the order has more items than the limit of {MAX_POOL:,}")
    items = spool.field("items").ravel().astype(np.int32)
    lines = spool.field("lines").repeat(spool.width)
    keep = _entries(found, items, lines)
    items = items[keep]
    faults.settle(len(items) > 1)
    order = Spool()
    order.append(Piece(items[None, : options.take], lines[:1], np.ones(1, int), np.full(1, np.nan)))
    pool = pools.settle(options, order, found.codes, items)
    if len(strangers := np.flatnonzero(pool.index(items) == len(pool.values))):
        name = found.codes.name(int(items[strangers[0]]))[:60]
        raise UsageError(
            f"{faults.unit} {lines[keep][strangers[0]]:,}: {name!r} is not in the pool ({pool})"
        )
    missing = np.setdiff1d(pool.items, items)
    if len(missing) and len(items) >= pools.DENSE * len(pool.items) and not options.take:
        if not options.skip_bad:
            raise pools.missing_entry(missing, found.codes)
        pool = replace(pool, items=pool.items[~np.isin(pool.items, missing)])
    good = screened(order, pool, faults)
    faults.settle(good.count)
    return pool, good


def _entries(found: Gathering, items: Array, lines: Array) -> Array:
    """Which entries of a single order stand: not a repeat, nor a word among numbers."""
    keep, options = np.ones(len(items), bool), found.options
    listing = options.start if options.pack is None else options.pack
    if (items >= 0).mean() > 0.9:
        keep = np.array([code >= 0 or found.codes.rank(code)[0] == 0 for code in items.tolist()])
    elif listing is not None and items[0] not in found.codes.of(items_of(listing, "the list")):
        return np.arange(len(items)) > 0  # a header, which nothing else tells from a label
    for at in np.flatnonzero(~keep):
        found.faults.add(lines[at], f"{found.codes.name(int(items[at]))[:60]!r} is not a number")
    _, first, inverse, copies = np.unique(
        items, return_index=True, return_inverse=True, return_counts=True
    )
    if listing is None and not options.packs and np.ptp(copies):
        for at in np.flatnonzero(keep & (first[inverse] != np.arange(len(items)))):
            name, earlier = found.codes.name(int(items[at]))[:60], lines[first[inverse[at]]]
            found.faults.add(
                lines[at], f"{name!r} appears again, after {found.faults.unit} {earlier:,}"
            )
            keep[at] = False
    return keep


def _layout(found: Gathering, spool: Spool, pool: LogPool) -> tuple[Layout, str]:
    options, table = found.options, found.sheet.table
    if len(pool.values) < 2:
        raise UsageError("its items are all the same, so there is nothing to judge")
    groups, ordered = found.groups, options.ordered
    if table.hands:
        ends = list(itertools.accumulate(groups))
        if ordered or spool.width not in ends:
            raise UsageError("this format does not keep the order of the cards in a hand")
        groups, ordered = groups[: ends.index(spool.width) + 1], False
    how = arrangement(spool.sample(), pool, groups, True if options.ranks else ordered)
    if not (options.ordered or options.one_order or table.hands) and spool.width < len(pool.items):
        check_cut(found, spool.width, pool)
    named = how.hands == found.groups and len(found.columns.indices) == len(found.groups)
    seats = tuple(map(found.sheet.name, found.columns.indices)) if named else ()
    layout = replace(pool.layout(), hands=how.hands, seats=seats if seats and all(seats) else None)
    return layout, how.words


def _past_the_traps(found: Gathering, spool: Spool, pool: LogPool, layout: Layout) -> Spool:
    options, faults = found.options, found.faults
    if not options.order_by:
        patterns.check_sequence(spool, layout)
    if layout.hands is None and not options.ordered:
        spool = patterns.without_the_new_deck(spool, faults)
    cut_from_orders = options.take and pools.common_items(found.untaken) is not None
    if layout.hands and not layout.kinds and not cut_from_orders and not options.ordered:
        spool = patterns.without_placeholders(spool, layout, faults)
    if spool.count and layout.width < layout.size and not cut_from_orders:
        pool_change.check_items(spool, pool)
        if pool.numbered and not layout.kinds:
            counts = sum(np.bincount(p.items.ravel(), minlength=layout.size) for p in spool)
            patterns.check_pool_size(np.asarray(counts), pool, layout)
    return spool


def _from_ranks(found: Gathering, spool: Spool, layout: Layout) -> tuple[Layout, Spool]:
    if not layout.whole or not all(label.isdecimal() for label in (layout.labels or ())[:99]):
        raise UsageError("--ranks needs each record to give every item a number of its own")
    if found.options.start is not None:
        raise UsageError(
            "with --ranks the items are listed in their starting order, so drop --start"
        )
    orders = Spool()
    for piece in spool:
        orders.append(piece._replace(items=np.argsort(piece.items)))
    names = tuple(map(found.sheet.name, found.columns.indices))
    if len(set(filter(None, names))) != layout.size:
        names = tuple(f"entry {place}" for place in range(1, layout.size + 1))
    return replace(layout, labels=names), orders
