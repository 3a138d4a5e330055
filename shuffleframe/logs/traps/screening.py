"""Holding each record against the pool: what is left can be handed to the checks."""

import numpy as np

from shuffleframe.contracts import Array, UsageError, kernel
from shuffleframe.logs.infer.pool import LogPool
from shuffleframe.logs.spool import Spool
from shuffleframe.logs.traps.faults import Faults
from shuffleframe.util.text import percent

HABITUAL = (
    0.05  # of records with a repeat: more are no slips, and skipping them would bias the rest
)


def screened(spool: Spool, pool: LogPool, faults: Faults) -> Spool:
    """The records that the pool could give, as indices into its values."""
    copies = np.bincount(pool.index(pool.items), minlength=len(pool.values) + 1)
    good, repeats, strangers = Spool(), 0, 0
    for piece in spool:
        records, places = pool.index(piece.items), np.empty(len(piece.items), np.int64)
        _first_excess(records, copies, places)
        if len(bad := np.flatnonzero(places >= 0)):
            outside = int((records[bad, places[bad]] == len(pool.values)).sum())
            repeats, strangers = repeats + len(bad) - outside, strangers + outside
            for row in bad[:3]:
                faults.add(piece.lines[row], _cause(piece.items[row], places[row], pool))
            faults.count += len(bad[3:])
            good.append(piece._replace(items=records).only(places < 0))
        else:
            good.append(piece._replace(items=records))
    if spool.width < len(pool.items):
        _check_fit(repeats, strangers, spool.count, faults)
    elif not faults.skip:  # among whole orders, those that are left are no less fair
        _check_fit(0, strangers, spool.count, faults)
    return good


def _check_fit(repeats: int, strangers: int, records: int, faults: Faults) -> None:
    if max(repeats, strangers) < max(HABITUAL * records, 5):
        return
    line, cause = faults.first[0]
    example = f"of the records ({faults.unit} {line:,}: {cause})"
    if strangers > repeats:
        raise UsageError(
            f"the pool does not fit {percent(strangers / records, 2)} {example}; check --pool or "
            "--pack, and --columns. If the pool changed, audit each stretch with --records"
        )
    raise UsageError(
        f"an item comes more often than the pool has it in {percent(repeats / records, 2)} "
        f"{example}. For a shoe add --packs N, for a deck list --pack FILE; or check --columns. "
        "Draws that are put back, as dice and digits are, are no shuffle and cannot be judged"
    )


def _cause(record: Array, place: int, pool: LogPool) -> str:
    code = int(record[place])
    name, held = pool.codes.name(code)[:60], np.count_nonzero(pool.items == code)
    if len(record) > 2 and np.ptp(record) == 0:
        return f"it is a placeholder, {name} throughout"
    if not held:
        hint = "; if it belongs there, give --pool or --pack" * pool.inferred
        return f"{name!r} is not in the pool ({pool}){hint}"
    times = np.count_nonzero(record == code)
    cause = f"{name!r} appears {'twice' if times == 2 else f'{times} times'}"
    cause += f", and the pool has {held}" * bool(held > 1)
    if len(record) == len(pool.items) and len(missing := np.setdiff1d(pool.items, record)):
        cause += f", and {pool.codes.name(int(missing[0]))[:60]!r} is missing"
    elif len(record) < len(pool.items) and pool.codes.is_card(code):
        cause += " (for a shoe, check --packs)"
    return cause


@kernel
def _first_excess(records: Array, copies: Array, places: Array) -> None:
    """For each record, the first place whose item the pool has run out of, or -1."""
    left = copies.copy()
    for r in range(len(records)):
        record, places[r] = records[r], -1
        for i in range(len(record)):
            left[record[i]] -= 1
            if left[record[i]] < 0 and places[r] < 0:
                places[r] = i
        for i in range(len(record)):
            left[record[i]] = copies[record[i]]
