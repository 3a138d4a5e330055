"""How to call a user's function, read from its signature."""

import inspect
import random
from collections.abc import Callable
from typing import Any

import numpy as np

from shuffleframe.contracts import UsageError

Call = Callable[[list[Any], Any], Any]
RngFactory = Callable[[np.random.SeedSequence], Any]

# `rng` always gets a generator; the others only if they have no default.
_RNG_NAMES = ("rng", "prng", "rand", "rnd", "random", "random_state", "generator", "gen", "r")


def standard_rng(seed: np.random.SeedSequence) -> random.Random:
    return random.Random(int.from_bytes(seed.generate_state(8).astype(">u4").tobytes()))


def _legacy_rng(seed: np.random.SeedSequence) -> np.random.RandomState:
    return np.random.RandomState(np.random.MT19937(seed))


def _unit_rng(seed: np.random.SeedSequence) -> Callable[[], float]:
    return standard_rng(seed).random


def adapt(function: Callable[..., Any], name: str) -> tuple[Call, list[RngFactory]]:
    """The function as one of (cards, rng), and the kinds of rng to try; none if it takes none."""
    if inspect.isclass(function) or inspect.iscoroutinefunction(function):
        raise UsageError(f"{name} must be a plain function, not a class or a coroutine")
    try:
        signature = inspect.signature(function)
    except ValueError:  # compiled code may have none
        return lambda cards, rng: function(cards), []
    parameters = list(signature.parameters.values())
    wanted = next((each for each in parameters if _is_rng(each, parameters)), None)
    place: int | str | None = None
    if wanted is not None:
        index = parameters.index(wanted)
        place = wanted.name if index > 1 or wanted.kind == wanted.KEYWORD_ONLY else index
    try:
        _caller(signature.bind, place)([], None)
    except TypeError:
        raise UsageError(
            f"cannot call {name}{signature}: it must take the list to shuffle, may take an rng, "
            "and must need nothing else. Wrap it: def shuffle(cards, rng): ..."
        ) from None
    return _caller(function, place), _rngs(wanted) if wanted else []


def _is_rng(parameter: inspect.Parameter, parameters: list[inspect.Parameter]) -> bool:
    needed = parameter.default is parameter.empty and len(parameters) > 1
    return parameter.name == "rng" or (needed and parameter.name in _RNG_NAMES)


def _caller(function: Callable[..., Any], place: int | str | None) -> Call:
    """Pass the rng at a position, by a name, or not at all."""
    if place is None:
        return lambda cards, rng: function(cards)
    if isinstance(place, str):
        return lambda cards, rng: function(cards, **{place: rng})
    return function if place == 1 else lambda cards, rng: function(rng, cards)


def _rngs(parameter: inspect.Parameter) -> list[RngFactory]:
    """The kinds of generator that a parameter may stand for, the likeliest first.

    Its annotation or default decides. Trying cannot tell `random.Random` from NumPy's
    RandomState, because both have `randint`, and only one of them includes the upper end.
    """
    hint = f"{parameter.annotation} {type(parameter.default).__name__}"
    if "Generator" in hint:
        return [np.random.default_rng]
    if "RandomState" in hint or parameter.default is np.random:
        return [_legacy_rng]
    return [standard_rng, np.random.default_rng, _legacy_rng, _unit_rng]
