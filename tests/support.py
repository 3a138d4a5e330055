"""Fair and flawed orders, running one check on them, and saved reports."""

import ctypes.util
import os
import sys
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
import pytest

import shuffleframe as sf
from shuffleframe import registry
from shuffleframe.engine import schedule
from shuffleframe.engine.ledger import Ledger
from shuffleframe.engine.schedule import Chunk
from shuffleframe.shuffling.routine import parse
from shuffleframe.stats import budget
from shuffleframe.subjects.target import Target
from shuffleframe.util.shell import command_line

ROOT = Path(__file__).parents[1]
# Every later version must open these whole, so they are never written again.
SAVED = {path.stem: path for path in sorted(ROOT.glob("tests/schema_1/*.json"))}
CAT = "cat" if os.name == "posix" else "type"
LABELS = ["=1+1", "<script>", "[bold]", "$x$", "a|b"]
HOSTILE = " ".join(LABELS)
_FREE_TEXT = {
    *("subject", "key", "summary", "reading", "notes", "replay", "version", "platform"),
    *("name", "description", "backend", "cause", "evidence", "fix", "code"),
    *("title", "axis", "labels", "row_axis", "column_axis", "rows", "columns"),
}


def posix_only(reason):
    return pytest.mark.skipif(os.name != "posix", reason=reason)


WINE = os.name == "nt" and hasattr(ctypes.CDLL("ntdll"), "wine_get_version")
needs_ast_grep = pytest.mark.skipif(
    WINE and not ctypes.util.find_library("bcryptprimitives"),
    reason="ast-grep needs bcryptprimitives.dll, which Wine 8 lacks",
)
needs_sh = posix_only("its command is written for sh")


def program(code):
    """The command that runs one line of Python."""
    return command_line([sys.executable, "-c", code])


def has_ended(pid, within=0 if os.name == "posix" else 5):
    """Whether a process is gone within some seconds. Windows ends the processes of a job late."""
    deadline = time.monotonic() + within
    with suppress(psutil.NoSuchProcess):
        while psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
            if time.monotonic() > deadline:
                return False
            time.sleep(0.05)
    return True


def fair_orders(rng, layout, count):
    """From NumPy, so that our own generator vouches for nothing."""
    start = np.array(layout.kinds or range(layout.size), layout.dtype)
    return rng.permuted(np.tile(start, (count, 1)), axis=1)


def orders_of(routine, layout, count, seed=1):
    return Target(routine, parse(routine), None).source(layout).draw(Chunk(0, 0, count, seed))


def accuses_fair(rng, layout, samples, alpha):
    """Whether the whole battery, with every look that `verify` takes, fails fair orders."""
    checks = [check for check in registry.checks if isinstance(check, sf.Check)]
    ledger = Ledger(checks, layout, budget.looks(schedule.first_look(layout.size), samples), alpha)
    for chunk in schedule.chunks(layout.size, samples, int(rng.integers(2**32))):
        batch = sf.Batch(fair_orders(rng, layout, chunk.count), layout, chunk.start)
        ledger.add(ledger.tally(batch, chunk.seed))
    return ledger.failed


def findings(name, orders, layout):
    """One check's findings on some orders, by their part."""
    check, look = registry.checks[name], sf.Look(layout, len(orders))
    assert check.skip_reason(look) is None, check.skip_reason(look)
    return {each.part: each for each in check.judge(check.tally(sf.Batch(orders, layout)), look)}


def saved(kind):
    return sf.Report.read(SAVED[kind])


def _hostile(data, name=""):
    """A report's JSON with HOSTILE in place of all the text that could come from a user."""
    if isinstance(data, dict):
        if name in ("details", "sha256", "versions"):
            return {HOSTILE: HOSTILE}
        return {key: _hostile(value, key) for key, value in data.items()}
    if isinstance(data, list):
        return [_hostile(each, name) for each in data]
    return HOSTILE if isinstance(data, str) and name in _FREE_TEXT else data


def saved_with_hostile_text(kind):
    return sf.Report.from_dict(_hostile(saved(kind).to_dict()))


def rendered(report, name="html"):
    return registry.reporters[name].render(report)
