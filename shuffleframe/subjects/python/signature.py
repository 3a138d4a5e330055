"""How to call a user's function, read from its signature."""

import dis
import inspect
import operator
import random
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from inspect import Parameter
from itertools import pairwise, takewhile
from types import NoneType
from typing import Any

import numpy as np
from numpy.random import RandomState

from shuffleframe.contracts import UsageError
from shuffleframe.subjects.python.containers import contained

Call = Callable[[Any, Any], Any]  # of (cards, rng)
RngFactory = Callable[[np.random.SeedSequence], Any]

# Other names than `rng` get a generator only if they have no default.
_RNG_NAMES = ("prng", "rand", "rnd", "random", "random_state", "generator", "gen", "r")
_STOCK_RNGS = NoneType, random.Random, random.SystemRandom, np.random.Generator, RandomState
_SEED = re.compile(r"epoch|(random_|rng_|shuffle_)?seed")
_SIZE = re.compile(r"n|size|length|count|deck_size|(n|num)_?(items|cards|samples|elements)")
_NUMBER = re.compile(r"k|times|(n|num|number)_.*|.*_(size|count)")
_LIST = re.compile(
    r"cards|items|deck|data(set|_source)?|values|elements|songs|tracks|seq|lst|arr(ay)?"
)


@dataclass
class Counter:
    """The number of the shuffle in hand, which a `seed` or `epoch` parameter is given."""

    value: int = 0


@dataclass(frozen=True)
class Supply:
    """What a call may be given, beside cards and an rng. `sized` says the user chose the size."""

    size: int = 52
    sized: bool = False
    counter: Counter = field(default_factory=Counter)


@dataclass(frozen=True)
class Adapter:
    """A user's code as a function of (cards, rng), and the kinds of rng to try on it.

    `roles` names the parameter that gets each of "cards", "rng", "size" and "seed", if any does.
    """

    call: Call
    rngs: list[RngFactory]
    roles: dict[str, str]


def standard_rng(seed: np.random.SeedSequence) -> random.Random:
    return random.Random(int.from_bytes(seed.generate_state(8).astype(">u4").tobytes()))


def _legacy_rng(seed: np.random.SeedSequence) -> RandomState:
    return RandomState(np.random.MT19937(seed))


def _unit_rng(seed: np.random.SeedSequence) -> Callable[[], float]:
    return standard_rng(seed).random


def adapt(function: Callable[..., Any], name: str) -> tuple[Call, list[RngFactory]]:
    """A function of a list as one of (cards, rng), and the kinds of rng to try on it."""
    if inspect.isclass(function) or is_method(function):
        raise misfit(f"{name} must be a plain function, not a class or a method")
    adapter = adapter_for(function, name, Supply(), optional={"cards", "rng"})
    if "cards" not in adapter.roles or adapter.roles.keys() - {"cards", "rng"}:
        raise misfit(f"{name} must take the list, may take an rng, and must need nothing else")
    return adapter.call, adapter.rngs


def is_method(function: Callable[..., Any]) -> bool:
    """Whether it still needs its object."""
    if not inspect.isfunction(function):
        return False
    if kind := class_of(function):
        return not isinstance(inspect.getattr_static(kind, function.__name__, None), staticmethod)
    return list(inspect.signature(function).parameters)[:1] == ["self"]


def class_of(function: Callable[..., Any]) -> type | None:
    """The class in which a function was defined, if that can be found."""
    with suppress(AttributeError, KeyError):
        path = function.__qualname__.rpartition(".")[0]
        found = operator.attrgetter(path)(sys.modules[function.__module__])
        return found if isinstance(found, type) else None
    return None


def adapter_for(
    function: Callable[..., Any], name: str, supply: Supply, optional: set[str] | None = None
) -> Adapter:
    """`optional` holds the roles that are filled even where the parameter has a default."""
    if inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function):
        raise misfit(f"{name} is a coroutine", f"asyncio.run({_short(name)}(cards))")
    try:
        signature = inspect.signature(function)
    except ValueError:  # compiled code may have none
        return Adapter(lambda cards, rng: function(cards), [], {"cards": "cards"})
    roles = _roles(function, signature, supply, optional)
    if unknown := [key for key in _needed(signature) if key not in roles]:
        given = {key: "cards" if role == "cards" else "..." for key, role in roles.items()}
        arguments = [f"{key}={given.get(key, '...')}" for key in _needed(signature)]
        raise misfit(
            f"cannot call {name}{signature}: there is no telling what to pass for {unknown[0]}",
            f"{_short(name)}({', '.join(arguments).replace('rng=...', 'rng=rng')})",
        )
    call = _caller(function, signature, roles, supply)
    named = {role: signature.parameters[key] for key, role in roles.items()}
    if str(named.get("cards")).startswith("*") and _LIST.fullmatch(named["cards"].name):
        call = _spread(function)
    if "cards" in named and "ndarray" in str(named["cards"].annotation).lower():
        call = contained(call, "array")  # it may be fair, and yet raise on a list
    rngs = _rngs(named["rng"], function) if "rng" in named else []
    return Adapter(call, rngs, {role: each.name for role, each in named.items()})


def misfit(problem: str, call: str = "your_shuffle(cards)") -> UsageError:
    """No verdict, and an adapter for the user to complete."""
    return UsageError(
        f"{problem}. Complete this adapter, and verify it instead:\n\n"
        "    def shuffle(cards, rng):  # leave out what your code does not take\n"
        f"        return {call}  # the items in their new order, or None if it works in place\n"
    )


def _short(name: str) -> str:
    return name.rpartition(":")[2]


def _needed(signature: inspect.Signature) -> list[str]:
    return [
        key
        for key, each in signature.parameters.items()
        if each.default is each.empty and each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    ]


def _roles(
    function: Callable[..., Any],
    signature: inspect.Signature,
    supply: Supply,
    optional: set[str] | None,
) -> dict[str, str]:
    """What to pass for each parameter that gets anything."""
    needed, parameters = _needed(signature), signature.parameters
    optional = {"cards", "rng", "seed", "size"} if optional is None else optional
    seeds = sorted(filter(_SEED.fullmatch, parameters))  # an epoch first: it is what varies
    roles = dict.fromkeys(seeds[1:], "zero") | dict.fromkeys(seeds[:1], "seed")
    if rng := _rng_parameter(signature):
        roles[rng.name] = "rng"
    rest = [each for key, each in parameters.items() if key not in roles]
    if rest and _takes_cards(rest[0], strict=inspect.isclass(function)):
        roles[rest.pop(0).name] = "cards"
    # Beside a list, an optional n is more likely a number of passes than its length.
    resizable = supply.sized and "cards" not in roles.values()
    sizes = [each.name for each in rest if _SIZE.fullmatch(each.name.lower())]
    roles |= {key: "size" for key in sizes[:1] if key in needed or resizable}
    return {key: role for key, role in roles.items() if key in needed or role in optional}


def _takes_cards(parameter: Parameter, strict: bool) -> bool:
    """Whether the first free parameter is for the list. A constructor's must say so by name."""
    name = parameter.name.lower()
    if parameter.kind == parameter.VAR_KEYWORD or parameter.annotation in (int, "int"):
        return False
    if strict or not isinstance(parameter.default, type | NoneType | list | tuple):
        return bool(_LIST.fullmatch(name))
    return not (_SIZE.fullmatch(name) or _NUMBER.fullmatch(name) or name == "rng")


def _rng_parameter(signature: inspect.Signature) -> Parameter | None:
    """The parameter to hand a generator to. One that defaults to the user's own is left alone."""
    parameters = signature.parameters
    if rng := parameters.get("rng"):
        stock = rng.default is rng.empty or rng.default is random or rng.default is np.random
        return rng if stock or type(rng.default) in _STOCK_RNGS else None
    needed = set(_needed(signature))
    alone = {"random_state", "generator", "prng"} & needed  # unlike `r`, never the list's name
    return next((parameters[key] for key in _RNG_NAMES if {key} < needed or key in alone), None)


def _caller(
    function: Callable[..., Any],
    signature: inspect.Signature,
    roles: dict[str, str],
    supply: Supply,
) -> Call:
    """Pass the leading parameters by position, and the others by name."""
    positional = [
        key for key, each in signature.parameters.items() if each.kind != each.KEYWORD_ONLY
    ]
    leading = [roles[key] for key in takewhile(roles.__contains__, positional)]
    named = {key: role for key, role in roles.items() if key not in positional[: len(leading)]}
    if not named and leading == ["cards", "rng"]:
        return function
    if not named and leading == ["cards"]:
        return lambda cards, rng: function(cards)

    def call(cards: Any, rng: Any) -> Any:
        seed = supply.counter.value
        values = {"cards": cards, "rng": rng, "size": supply.size, "seed": seed, "zero": 0}
        keywords = {key: values[role] for key, role in named.items()}
        return function(*[values[role] for role in leading], **keywords)

    return call


def _spread(function: Callable[..., Any]) -> Call:
    """For `def shuffle(*cards)`."""
    return lambda cards, rng: function(*cards)


def _rngs(parameter: Parameter, function: Callable[..., Any]) -> list[RngFactory]:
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
