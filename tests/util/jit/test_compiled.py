import sys
from types import FunctionType

import numpy as np
import pytest

import shuffleframe as sf
from shuffleframe.util.jit.compiled import driver
from shuffleframe.util.jit.reference_rng import initial_state

PLUGIN = """
import helper
import shuffleframe as sf

def swap(cards, rng):
    cards[0], cards[helper.K] = cards[helper.K], cards[0]

def steady(cards, rng):
    cards[0] = 3

def shuffleframe_strategies():
    return [sf.Strategy("swap", swap), sf.Strategy("steady", steady)]
"""
RUN = """
import numpy as np
import shuffleframe as sf
from shuffleframe import registry
from shuffleframe.util.jit.compiled import driver

sf.register("plugin.py")
swap, steady = registry.strategies["swap"], registry.strategies["steady"].function

def in_main(cards, rng):
    steady(cards, rng)

for strategy in swap, sf.Strategy("main", in_main):
    drive, orders = driver(strategy.function, strategy.name), np.arange(4, dtype=np.uint8)[None]
    drive(orders, np.zeros(6, np.uint64), ())
    print(orders[0, 0], "cached" if drive.stats.cache_hits else "compiled")
"""


def shuffled(function):
    orders = np.arange(4, dtype=np.uint8)[None]
    driver(function, "test")(orders, initial_state(np.random.SeedSequence(1)), ())
    return orders[0].tolist()


def test_the_cache_serves_plugin_files_and_main_and_misses_no_edit(python, write, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", "cache")
    write("plugin.py", PLUGIN)
    write("run.py", RUN)
    outputs = []
    for constant in 1, 2:
        write("helper.py", f"K = {constant}")
        outputs.append(python("-B", "run.py").out.splitlines())
    assert outputs == [["1 compiled", "3 compiled"], ["2 compiled", "3 cached"]]


def swapper(position):
    def swap(cards, rng):
        cards[0], cards[position] = cards[position], cards[0]

    return swap


def test_closures_of_one_function_are_kept_apart():
    assert [shuffled(swapper(position))[0] for position in (1, 2)] == [1, 2]


def test_a_value_that_changes_after_compiling_is_refused_not_ignored():
    swap = swapper(1)
    assert shuffled(swap) == [1, 0, 2, 3]
    swap.__closure__[0].cell_contents = 3
    with pytest.raises(sf.UsageError, match="has changed since it was compiled"):
        shuffled(swap)


def test_a_function_with_no_importable_module_is_compiled_all_the_same():
    swap = swapper(3)
    orphan = FunctionType(swap.__code__, {"__name__": "gone"}, closure=swap.__closure__)
    assert orphan.__module__ not in sys.modules
    assert shuffled(orphan) == [3, 1, 2, 0]


def test_an_index_past_the_end_raises_and_spares_the_next_row():
    orders = np.tile(np.arange(4, dtype=np.uint8), (2, 1))
    with pytest.raises(IndexError):
        driver(swapper(5), "test")(orders[:1], np.zeros(6, np.uint64), ())
    assert orders.tolist() == [[0, 1, 2, 3]] * 2
