"""Time proofs, mixing and faro arithmetic: python benchmarks/exact.py"""

import random
import time

import shuffleframe as sf
from shuffleframe_plugins.strategies.faro import faro_order


def sort_by_keys(cards):
    cards.sort(key=lambda card: random.random())


CASES = {
    "prove random:shuffle --size 8": lambda: sf.prove(random.shuffle, size=8),
    "prove (sorting on random keys) --size 8": lambda: sf.prove(sort_by_keys, size=8),
    "prove fisher-yates": lambda: sf.prove("fisher-yates"),
    "prove fisher-yates --size 9": lambda: sf.prove("fisher-yates", size=9),
    "mix riffle": lambda: sf.mix("riffle"),
    "mix overhand": lambda: sf.mix("overhand"),
    "faro order 1M": lambda: (faro_order(10**6), faro_order(10**6, out=False)),
}


def seconds(case):
    start = time.perf_counter()
    case()
    return time.perf_counter() - start


if __name__ == "__main__":
    for name, case in CASES.items():
        print(f"| `{name}` | {min(seconds(case) for _ in range(2)):.2g} s |", flush=True)
