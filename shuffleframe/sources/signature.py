"""How to call a user's function, read from its signature."""

import dis
import inspect
import random
from collections.abc import Callable
from itertools import pairwise
from types import NoneType
from typing import Any

import numpy as np
from numpy.random import RandomState

from shuffleframe.contracts import UsageError
from shuffleframe.shuffling.routine import is_result

Call = Callable[[Any, Any], Any]  # of (cards, rng)
RngFactory = Callable[[np.random.SeedSequence], Any]

# Other names than `rng` get a generator only if they have no default.
_RNG_NAMES = ("prng", "rand", "rnd", "random", "random_state", "generator", "gen", "r")
_STOCK_RNGS = NoneType, random.Random, random.SystemRandom, np.random.Generator, RandomState


def standard_rng(seed: np.random.SeedSequence) -> random.Random:
    return random.Random(int.from_bytes(seed.generate_state(8).astype(">u4").tobytes()))


def _legacy_rng(seed: np.random.SeedSequence) -> RandomState:
    return RandomState(np.random.MT19937(seed))


def _unit_rng(seed: np.random.SeedSequence) -> Callable[[], float]:
    return standard_rng(seed).random


def adapt(function: Callable[..., Any], name: str) -> tuple[Call, list[RngFactory]]:
    """The function as one of (cards, rng), and the kinds of rng to try; none if it takes none."""
    kinds = inspect.isclass, inspect.iscoroutinefunction, inspect.isasyncgenfunction
    if any(is_kind(function) for is_kind in kinds):
        raise UsageError(f"{name} must be a plain function, not a class or a coroutine")
    try:
        signature = inspect.signature(function)
    except ValueError:  # compiled code may have none
        return lambda cards, rng: function(cards), []
    parameters = list(signature.parameters.values())
    if parameters and parameters[0].name == "self":
        raise UsageError(
            f"{name} is a method, and needs an object. Wrap it in a function that puts the list "
            "in one, shuffles it, and returns its cards: def shuffle(cards): ..."
        )
    wanted = _rng_parameter(signature)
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
    call = _caller(function, place)
    cards = next(each for each in parameters if each is not wanted)
    if "ndarray" in str(cards.annotation).lower():
        call = _on_array(call)
    return call, _rngs(wanted, function) if wanted else []


def _on_array(call: Call) -> Call:
    """A function written for an array may be fair, and yet raise on a list."""

    def shuffle(cards: list[Any], rng: Any) -> Any:
        result = call(array := np.array(cards), rng)
        return result if is_result(result) else array

    return shuffle


def _rng_parameter(signature: inspect.Signature) -> inspect.Parameter | None:
    """The parameter to hand a generator to. One that defaults to the user's own is left alone."""
    parameters = signature.parameters
    if rng := parameters.get("rng"):
        stock = rng.default is rng.empty or rng.default is random or rng.default is np.random
        return rng if stock or type(rng.default) in _STOCK_RNGS else None
    needed = {name for name, each in parameters.items() if each.default is each.empty}
    return next((parameters[name] for name in _RNG_NAMES if {name} < needed), None)


def _caller(function: Callable[..., Any], place: int | str | None) -> Call:
    """Pass the rng at a position, by a name, or not at all."""
    if place is None:
        return lambda cards, rng: function(cards)
    if isinstance(place, str):
        return lambda cards, rng: function(cards, **{place: rng})
    return function if place == 1 else lambda cards, rng: function(rng, cards)


def _rngs(parameter: inspect.Parameter, function: Callable[..., Any]) -> list[RngFactory]:
    """The kinds of generator that a parameter may stand for, the likeliest first.

    Trying cannot tell `random.Random` from NumPy's RandomState, because both have `randint`,
    and only one of them includes the upper end. So the annotation or the default decides, or
    else the parameter's name or what the function falls back on.
    """
    hint = f"{parameter.annotation} {type(parameter.default).__name__}"
    if "Generator" in hint:
        return [np.random.default_rng]
    if "RandomState" in hint or parameter.default is np.random:
        return [_legacy_rng]
    stated = "Random" in hint or parameter.default is random
    if not stated and (parameter.name == "random_state" or _names_legacy(function)):
        return [_legacy_rng, np.random.default_rng, standard_rng]
    return [standard_rng, np.random.default_rng, _legacy_rng, _unit_rng]


def _names_legacy(function: Callable[..., Any]) -> bool:
    """Whether its code names NumPy's old generator, as `rng = rng or np.random` does."""
    function = inspect.unwrap(function)
    if not hasattr(function, "__code__"):
        return False
    words = [str(each.argval) for each in dis.get_instructions(function)]
    return (
        bool(
            {"RandomState", "check_random_state"} & set(words)
            or ({("np", "random"), ("numpy", "random")} & set(pairwise(words)))
        )
        and "default_rng" not in words
    )
