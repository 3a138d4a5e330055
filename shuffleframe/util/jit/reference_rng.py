"""The compiled rng's draws in plain Python, to replay a compiled shuffle on a list."""

from random import Random

import numpy as np

from shuffleframe.util.jit.kernel import Array

STATE_WORDS = 6  # SFC64's four, a word being handed out in quarters, and how many are left
SMALL = 1024  # the largest range that is drawn from a quarter of a word


def initial_state(seed: np.random.SeedSequence) -> Array:
    """Return the state from which the compiled rng gives the draws of `ReferenceRng(seed)`."""
    state = np.zeros(STATE_WORDS, np.uint64)
    state[:4] = np.random.SFC64(seed).state["state"]["state"]
    return state


class ReferenceRng(Random):
    """A `Random` that gives the same draws as the compiled rng.

    It takes its words from NumPy's SFC64, so a replay checks our generator as well.
    """

    def __init__(self, seed: np.random.SeedSequence) -> None:
        super().__init__(0)
        self._word = np.random.SFC64(seed).random_raw
        self._quarters: list[int] = []

    def _quarter(self) -> int:
        if not self._quarters:
            word = self._word()
            self._quarters = [word >> shift & 0xFFFF for shift in (48, 32, 16, 0)]
        return self._quarters.pop()

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
        values = range(start) if stop is None else range(start, stop, step)
        if not values:
            raise ValueError("empty range for randrange()")
        count = values.index(values[-1]) + 1  # len() overflows past 2^63
        bits = 16 if count <= SMALL else max(64, count.bit_length())
        while True:
            high, low = divmod(self.getrandbits(bits) * count, 1 << bits)
            if low >= (1 << bits) % count:
                return values[high]

    def randint(self, a: int, b: int) -> int:
        return self.randrange(a, b + 1)

    def random(self) -> float:
        return (self._word() >> 11) * 2.0**-53

    def getrandbits(self, k: int, /) -> int:
        if k < 0:
            raise ValueError("number of bits must be non-negative")
        if k > 64:
            return int.from_bytes(self._word(k // 64 + 1).tobytes()) >> (64 - k % 64)
        return self._quarter() >> (16 - k) if k <= 16 else self._word() >> (64 - k)
