"""A log as a `Source`."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from shuffleframe.contracts import Array, Layout, UsageError
from shuffleframe.engine.completion import worth_completing
from shuffleframe.engine.schedule import Chunk, largest_chunk
from shuffleframe.engine.source import Source
from shuffleframe.items.hands import arrangement
from shuffleframe.items.lists import items_of
from shuffleframe.logs import grouping, selection
from shuffleframe.logs.files import opened
from shuffleframe.logs.gather import UNEVEN, Gathering
from shuffleframe.logs.infer import pool as pools
from shuffleframe.logs.infer.columns import choose, describe
from shuffleframe.logs.infer.pool import LogPool
from shuffleframe.logs.infer.sheet import survey
from shuffleframe.logs.options import MAX_POOL, LogOptions
from shuffleframe.logs.spec import LogSpec
from shuffleframe.logs.spool import Piece, Spool
from shuffleframe.logs.traps import patterns, pool_change
from shuffleframe.logs.traps.screening import screened
from shuffleframe.logs.traps.truncated_hand import check_cut

PARALLEL_ITEMS = 2**22  # in a smaller log, threads cost more than they gain


class LogSource(Source):
    """The records of a log that has been read, checked, and stored in a temporary file."""

    unit = "record"
    reproducible = True

    def __init__(self, spec: LogSpec, records: Spool, sha256: str | None) -> None:
        assert spec.layout is not None
        self.spec, self.layout, self.sha256 = spec, spec.layout, sha256
        self.available = records.count
        self.parallel = self.available * self.layout.width > PARALLEL_ITEMS
        self._records = records

    def draw(self, chunk: Chunk) -> Array:
        return self._records.read(chunk.start, chunk.count).astype(self.layout.dtype, copy=False)

    def chunks(self, samples: int, seed: int, done: int = 0) -> Iterator[Chunk]:
        """Yield the whole chunks that cover `samples` records, or the log if it is shorter.

        Cuts and seeds depend on the layout alone, so the same records give the same figures
        however they were saved. `seed` is not used.
        """
        layout = self.layout
        length = largest_chunk(layout.size if worth_completing(layout) else layout.width)
        for start in range(0, min(samples, self.available), length):
            if start >= done:
                yield Chunk(start, start, min(length, self.available - start), run_seed=0)


def open_log(log: Any, options: LogOptions) -> LogSource:
    """Read a path, "-" for standard input, an array or a list of records."""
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
    whole_row = not sheet.names and (sheet.width == 1 or (columns.open and not columns.indices[0]))
    spec = LogSpec(
        options=options,
        format=origin,
        sheet=table.title,
        unit=table.unit,
        header=sheet.skipped,
        footer=len(sheet.footers),
        columns="" if whole_row else describe(sheet, columns.indices),
        several_columns=len(columns.indices) > 1,
        sorted_by=found.sorted_by.title if found.sorted_by else "",
        first_record=tuple(map(layout.label, spool.read(0, 1)[0].tolist())),
        count=spool.count,
        pool=str(pool),
        pool_inferred=pool.inferred,
        start=tuple(label[:30] for label in pool.labels[:3]),
        layout=layout,
        order=order,
        left_out=tuple(_left_out(found)),
    )
    return LogSource(spec, spool, sha256)


def _left_out(found: Gathering) -> Iterator[str]:
    if found.replays:
        yield (
            f"A board counts once, however many tables played it: {found.replays:,} of the "
            f"{found.chosen:,} records in the log repeat a board's number and deal."
        )
    yield from found.faults.words()
    if found.faults.count > max(UNEVEN * found.chosen, 3):
        yield "That is many: if what was drawn decided which were lost, the rest will look biased."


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
