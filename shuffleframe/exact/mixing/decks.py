"""Many decks, shuffled again and again, and a lower bound on their distance from uniform.

No event is more likely under one distribution than another by more than their total variation.
The events here are "some score is at most x", whose measured chances are all within the
Dvoretzky-Kiefer-Wolfowitz margin of the true ones.
"""

import math
from collections.abc import Callable

import numpy as np

from shuffleframe.contracts import Array, BrokenShuffleError, Layout, kernel
from shuffleframe.engine.plan import Progress
from shuffleframe.exact.mixing.guessing import best, played
from shuffleframe.exact.subjects import Request, Subject
from shuffleframe.shuffling.conservation import first_broken
from shuffleframe.util.jit.reference_rng import initial_state
from shuffleframe.util.text import describe

ALPHA = 0.001  # the chance that any bound of a run is too high

# Compiled and not: the cards in all the decks, and the card moves that a run may make.
CARDS = {True: 2**20, False: 2**17}
MOVES = {True: 2**30, False: 2**24}
MOST_DECKS = 20_000


class Decks:
    """Simulated decks. `reach` is the most repeats that are quick to simulate."""

    def __init__(
        self, request: Request, layout: Layout, count: int | None, progress: Progress | None
    ) -> None:
        routine = request.target.routine
        compiled = bool(routine and routine.compiled)
        usual = min(MOST_DECKS, CARDS[compiled] // layout.size)
        shuffles = sum(step.repeats for step in routine.steps) if routine else 1
        self.count = count or usual
        self.reach = max(1, MOVES[compiled] // (usual * layout.size * shuffles))
        self._orders = np.tile(np.arange(layout.size, dtype=layout.dtype), (self.count, 1))
        self._repeats, self._progress = 0, progress
        self._shuffle, self.reproducible = (_compiled if compiled else _plain)(request, layout)

    def after(self, repeats: int) -> Array:
        """Return the decks' orders after so many repeats, which may not be fewer than before."""
        while self._repeats < repeats:
            self._shuffle(self._orders)
            self._repeats += 1
            if self._progress:
                self._progress(self._repeats, max(self.reach, repeats))
        return self._orders


Shuffler = tuple[Callable[[Array], None], bool]  # and whether the seed decides what it does


def _plain(request: Request, layout: Layout) -> Shuffler:
    subject = Subject(request, layout).prepared()

    def shuffle(orders: Array) -> None:
        orders[:] = [subject.source.reordered(order, subject.rng) for order in orders.tolist()]

    return shuffle, subject.source.reproducible


def _compiled(request: Request, layout: Layout) -> Shuffler:
    from shuffleframe.subjects.strategy import CompiledSource

    source, routine, seed = request.target.source(layout), request.target.routine, request.seed
    assert isinstance(source, CompiledSource)
    source.prepare(seed)  # compares the compiled code with what it does on a list
    state = initial_state(np.random.SeedSequence(seed))

    def shuffle(orders: Array) -> None:
        try:
            source.shuffle_rows(orders, state)
        except Exception as error:
            raise BrokenShuffleError(f"{routine} raised {describe(error)}", "runs") from error
        if first_broken(orders) >= 0:
            raise BrokenShuffleError(f"{routine} lost a card")

    return shuffle, True


class Yardstick:
    """The scores of fair decks, to measure others against at up to `stages` moments."""

    def __init__(self, layout: Layout, count: int, seed: int, stages: int) -> None:
        decks = np.tile(np.arange(layout.size, dtype=layout.dtype), (4 * count, 1))
        fair = np.random.default_rng([seed, 1]).permuted(decks, axis=1)
        self._fair = [np.sort(score) for score in _scores(fair, played(fair))]
        spread = math.log(2 * len(self._fair) * (stages + 1) / ALPHA) / 2
        self._margin = math.sqrt(spread / count) + math.sqrt(spread / len(fair))

    def measure(self, orders: Array) -> tuple[float, float]:
        """Return a lower bound on the decks' distance from uniform, and the cards guessed right."""
        guesses = played(orders)
        gaps = map(_widest_gap, map(np.sort, _scores(orders, guesses)), self._fair)
        return max(0.0, max(gaps) - self._margin), best(guesses)


def _widest_gap(first: Array, second: Array) -> float:
    """Return the widest gap between the distribution functions of two sorted samples."""
    points = np.union1d(first, second)
    shares = [np.searchsorted(each, points, "right") / len(each) for each in (first, second)]
    return float(np.abs(shares[0] - shares[1]).max())


def _scores(orders: Array, guesses: list[Array]) -> list[Array]:
    wave = np.rint(1000 * np.cos(np.pi * (np.arange(orders.shape[1]) + 0.5) / orders.shape[1]))
    traces = _traces(orders, wave.astype(np.int64))
    return [*traces.T, *guesses]


@kernel
def _traces(orders: Array, wave: Array) -> Array:
    """Score what hand shuffles leave of the old order, in a column for each trace."""
    size = orders.shape[1]
    traces, place = np.zeros((len(orders), 10), np.int64), np.zeros(size, np.int64)
    for r in range(len(orders)):
        order, trace = orders[r].astype(np.int64), traces[r]
        for i in range(size):
            place[order[i]] = i
            trace[0] += order[i] == i
            trace[1] += wave[i] * wave[order[i]]  # the slowest pattern to fade under local mixing
        for i in range(1, size):
            trace[2] += place[i] < place[i - 1]  # rising sequences
            trace[3] += order[i] < order[i - 1]  # descents
            trace[4] += order[i] == order[i - 1] + 1  # neighbours still together
            trace[5] += i > 1 and order[i - 2] > order[i - 1] < order[i]  # valleys
        trace[6], trace[7] = place[0], place[size - 1]
        while trace[8] < size - 1 and place[size - 2 - trace[8]] < place[size - 1 - trace[8]]:
            trace[8] += 1  # bottom cards still in order
        for i in range(size):
            while order[i] != i:
                card = order[i]
                order[i], order[card] = order[card], card
                trace[9] ^= 1  # parity
    return traces
