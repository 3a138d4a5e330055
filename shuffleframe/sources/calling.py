"""Handing a generator to a user's code, and saying whose fault it is when that code raises."""

import traceback
from collections.abc import Callable, Sequence
from random import Random
from typing import Any, TypeVar

import numpy as np

from shuffleframe.contracts import BrokenShuffleError, UsageError
from shuffleframe.contracts.text import abridged, describe
from shuffleframe.loading import user_frames
from shuffleframe.sources.signature import RngFactory

T = TypeVar("T")

FRAMES = 12  # of a traceback, counted from the error
_HANDED = {
    Random: "The rng was a random.Random, whose randint(a, b) includes b.",
    np.random.RandomState: "The rng was a NumPy RandomState, whose randint(a, b) excludes b.",
    np.random.Generator: "The rng was a numpy.random.Generator.",
}


class CallError(UsageError):
    """Raised from within a call that we made wrongly, so not to be held against the subject."""


class Rngs:
    """The kinds of generator that some code may want, the likeliest first. `make` builds one."""

    def __init__(self, kinds: Sequence[RngFactory]) -> None:
        self._kinds = kinds or [lambda seed: None]
        self.make: RngFactory = self._kinds[0]

    def choose(self, attempt: Callable[[], T]) -> T:
        """Settle on the first kind that has the methods that the code calls."""
        faults, misfits = [], []
        for make in self._kinds:
            self.make = make
            try:
                return attempt()
            except UsageError as misfit:
                misfits.append(misfit)
            except BrokenShuffleError as fault:
                if not isinstance(fault.__cause__, AttributeError | TypeError):
                    raise
                faults.append(fault)
        # Its own mistake shows under the first generator that was not the cause.
        raise (faults or misfits)[0]

    def words(self) -> str:
        return _HANDED.get(type(self.make(np.random.SeedSequence(0))), "")


def blamed(error: BaseException, given: list[Any] | None, rng: Any) -> Exception:
    """What to raise for an error that came out of a call."""
    if isinstance(error, CallError):
        return UsageError(str(error))
    if rng is not None and isinstance(error, AttributeError) and error.obj is rng:
        # No verdict: the function may be sound with the generator that it was written for.
        return UsageError(
            f"the function uses rng.{error.name}, which the generator that it was handed lacks. "
            "If it needs a generator of your own, wrap it and pass that: def shuffle(cards): ..."
        )
    if given and isinstance(error, AttributeError) and type(error.obj) is int is type(given[0]):
        return UsageError(
            f"the function uses .{error.name} of an item, but it was handed plain numbers. "
            "Give it items of its own with --start, as in --start game.py:DECK"
        )
    frames = traceback.format_list(user_frames(error)[-FRAMES:])
    return BrokenShuffleError(
        f"The shuffle raised {describe(error)}",
        "runs",
        **({} if given is None else {"input": abridged(repr(given))}),
        traceback="".join(frames) + describe(error),
        **({"generator": _HANDED[type(rng)]} if type(rng) in _HANDED else {}),
    )
