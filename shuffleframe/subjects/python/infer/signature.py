"""The first CallSpec for some code: all that its signature and the user's options say."""

import inspect
import operator
import random
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from inspect import Parameter, Signature
from itertools import takewhile
from types import MethodType, NoneType
from typing import Any

import numpy as np
from numpy.random import RandomState

from shuffleframe.contracts import Layout, UsageError
from shuffleframe.items.weights import Weights, read_weights
from shuffleframe.subjects.options import RNGS, SubjectOptions
from shuffleframe.subjects.python.blame import with_adapter
from shuffleframe.subjects.python.spec import WEIGHT_FORMS, Argument, Arguments, CallSpec, Role

# These get a generator only if they have no default. The first few are never the list's name.
_ONLY_RNG_NAMES = ("prng", "random_state", "generator", "np_random")
_RNG_NAMES = ("prng", "rand", "rnd", "random", "random_state", "generator", "gen", "np_random", "r")
_STOCK_RNGS = NoneType, random.Random, random.SystemRandom, np.random.Generator, RandomState
_SEED = re.compile(r"epoch|(random_|rng_|shuffle_)?seed")
_SIZE = re.compile(r"n|size|length|count|deck_size|(n|num)_?(items|cards|samples|elements)")
_NUMBER = re.compile(r"k|times|(n|num|number)_.*|.*_(size|count)")
_LIST = re.compile(
    r"cards|items|deck|data(set|_source)?|values|elements|songs|tracks|seq|lst|arr(ay)?"
)
_CHANCES = re.compile(r"p|ps|pvals|(.*_)?(probs?|probas?|probabilit(y|ies))")
_WEIGHTS = re.compile(rf"w|ws|(.*_)?(weights?|chances|odds|rates|priorities)|{_CHANCES.pattern}")
_TABLE = re.compile(r"(.*_)?table")  # of items and their weights
_TAKE = re.compile(rf"k|m|{_SIZE.pattern}|(n|num|number)_.*|(sample|batch)_size")
_OPTIONS = "weights", "rng", "container", "setup", "reuse", "items", "key"


def is_method(function: Callable[..., Any]) -> bool:
    """Whether it is a method that still needs its object."""
    if not inspect.isfunction(function):
        return False
    if kind := _class_of(function):
        return not isinstance(inspect.getattr_static(kind, function.__name__, None), staticmethod)
    return list(inspect.signature(function).parameters)[:1] == ["self"]


def owner_of(function: Callable[..., Any], found_in: Any, options: SubjectOptions) -> Any:
    """Return the class to build, or the object or module that may hold the items, or None."""
    if inspect.isclass(function):
        return function
    if is_method(function):
        if kind := found_in if isinstance(found_in, type) else _class_of(function):
            return kind
        problem = f"{function.__name__} is a method of a class that cannot be found"
        raise UsageError(with_adapter(problem, "Deck().shuffle()"))
    if inspect.ismethod(function) and not inspect.isclass(function.__self__):
        return function.__self__
    return inspect.getmodule(function) if options.items else None


def read_signature(
    function: Callable[..., Any],
    owner: Any,
    name: str,
    layout: Layout,
    options: SubjectOptions,
    vary_seed: bool = True,
) -> CallSpec:
    """Infer what to hand over. Without `vary_seed`, a `seed` that has a default keeps it."""
    name, builds = name.rpartition(":")[2], inspect.isclass(owner)
    spec = CallSpec(
        name=name,
        size=layout.size,
        shape=layout.shape,
        given=frozenset(each for each in _OPTIONS if getattr(options, each) not in (None, False)),
        arguments=None,
        start=f"the numbers 0 to {len(layout.copies()) - 1:,}",
        owner=owner.__name__ if builds else "",
        setup=options.setup,
        reuse=options.reuse or not builds,
        items=options.items,
        key=tuple(part.strip() for part in options.key.split(",")) if options.key else (),
    )
    filled: dict[Role, Parameter] = {}
    signatures = []
    # A constructor's defaults are left alone: a default seed, for one, is what its users get.
    if builds and inspect.isfunction(owner.__init__):
        signatures.append(inspect.signature(owner))
        optional = {"size", "weights", "rng"} if options.rng else {"size", "weights"}
        arguments = _arguments(signatures[-1], spec.owner, options, optional, is_class=True)
        filled |= {each.role: signatures[-1].parameters[each.name] for each in arguments}
        spec = replace(spec, constructor=arguments)
    if function is not owner:
        signatures.append(_signature(MethodType(function, owner) if builds else function))
        optional = {"cards", "rng", "size", "weights", "take"}
        if vary_seed:
            optional.add("seed")
        arguments = _arguments(signatures[-1], name, options, optional, is_class=False)
        filled |= {each.role: signatures[-1].parameters[each.name] for each in arguments}
        spec = replace(spec, arguments=arguments)

    holds = builds or (owner is not None and bool("cards" not in filled or options.items))
    _refuse_unused(options, name, filled, holds, layout)
    as_array = "cards" in filled and "ndarray" in str(filled["cards"].annotation).lower()
    container = options.container or ("array" if as_array else "list")
    spec = replace(spec, holds_items=holds, container=container)
    if options.weights is not None:
        spec = _with_weights(spec, read_weights(options.weights), filled, options.take)
    if "rng" in filled:
        first, *others = (options.rng,) if options.rng else _kinds_of_rng(filled["rng"])
        return replace(spec, rng=first, other_rngs=tuple(others))
    return replace(spec, keeps_own_rng=any(_rng_parameter(x, insist=True) for x in signatures))


def _with_weights(
    spec: CallSpec, weights: Weights, filled: dict[Role, Parameter], take: int | None
) -> CallSpec:
    """Choose the form in which the weights are tried first."""
    spec = replace(spec, weights=weights, take=take)
    if (parameter := filled.get("weights")) is None:
        return spec
    name, hint = parameter.name.lower(), str(parameter.annotation).lower()
    spec = replace(spec, as_chances=bool(_CHANCES.fullmatch(name)))
    if "ndarray" in hint or spec.container == "array":
        return replace(spec, weights_as="array")
    if re.search("dict|mapping", hint) or _TABLE.fullmatch(name):
        return replace(spec, weights_as="dict")
    return spec


def other_ways_to_weigh(spec: CallSpec) -> list[CallSpec]:
    """List the other forms in which code may want its weights: even in place of its items."""
    if spec.parameter("weights"):
        return [replace(spec, weights_as=form) for form in WEIGHT_FORMS if form != spec.weights_as]
    if not (spec.weights and spec.parameter("cards")):
        return []

    def recast(arguments: Arguments) -> Arguments:
        return tuple(x._replace(role="weights") if x.role == "cards" else x for x in arguments)

    arguments = spec.arguments and recast(spec.arguments)
    spec = replace(spec, arguments=arguments, constructor=recast(spec.constructor))
    return [replace(spec, weights_as=form) for form in ("pairs", "dict")]


def holds_weights(attribute: str) -> bool:
    """Whether an object's list is, by its name, the weights or something made of them."""
    name = attribute.lower().strip("_")
    return bool(_WEIGHTS.fullmatch(name) or re.search("weight|^cum|cdf|total|alias", name))


def _refuse_unused(
    options: SubjectOptions, name: str, filled: dict[Role, Parameter], holds: bool, layout: Layout
) -> None:
    if not holds:
        options.refuse(f"{name}, which builds no object", "items", "reuse", "setup")
    if "rng" not in filled:
        options.refuse(f"{name}, which takes no generator", "rng")
    if "cards" not in filled:
        options.refuse(f"{name}, which is handed no list", "container")
    if options.container == "rows" and layout.shape:
        raise UsageError("the container rows makes each item a row, so it cannot go with a shape")


def _class_of(function: Callable[..., Any]) -> type | None:
    """Return the class in which a function was defined, if that can be found."""
    with suppress(AttributeError, KeyError):
        path = function.__qualname__.rpartition(".")[0]
        found = operator.attrgetter(path)(sys.modules[function.__module__])
        return found if isinstance(found, type) else None
    return None


def _signature(function: Callable[..., Any]) -> Signature:
    try:
        return inspect.signature(function)
    except ValueError:  # compiled code may have none
        return Signature([Parameter("cards", Parameter.POSITIONAL_ONLY)])


def _needed(signature: Signature) -> list[str]:
    return [
        key
        for key, each in signature.parameters.items()
        if each.default is each.empty and each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    ]


def _arguments(
    signature: Signature, name: str, options: SubjectOptions, optional: set[str], is_class: bool
) -> Arguments:
    """Choose what to pass. `optional` holds the roles that are filled in spite of a default."""
    needed, parameters = _needed(signature), signature.parameters
    roles = _roles(signature, options, is_class)
    roles = {key: role for key, role in roles.items() if key in needed or role in optional}
    if unknown := [key for key in needed if key not in roles]:
        known = {key: role for key, role in roles.items() if role in ("cards", "rng")}
        call = f"{name}({', '.join(f'{key}=' + known.get(key, '...') for key in needed)})"
        problem = (
            f"cannot call {name}{signature}: there is no telling what to pass for {unknown[0]}"
        )
        raise UsageError(with_adapter(problem, call))
    positional = [key for key, each in parameters.items() if each.kind != each.KEYWORD_ONLY]
    leading = list(takewhile(roles.__contains__, positional))
    arguments = []
    for key in filter(roles.__contains__, parameters):
        if parameters[key].kind == Parameter.VAR_POSITIONAL and _LIST.fullmatch(key):
            arguments.append(Argument(key, roles[key], "spread"))
        else:
            arguments.append(Argument(key, roles[key], "position" if key in leading else "keyword"))
    return tuple(arguments)


def _roles(signature: Signature, options: SubjectOptions, is_class: bool) -> dict[str, Role]:
    """Say what each parameter is for, where that can be told."""
    parameters = signature.parameters
    seeds = sorted(filter(_SEED.fullmatch, parameters))  # an epoch first: it is what varies
    roles: dict[str, Role] = {key: "seed" if key == seeds[0] else "zero" for key in seeds}
    if rng := _rng_parameter(signature, insist=bool(options.rng)):
        roles[rng.name] = "rng"
    if options.weights is not None:
        roles |= _weighted_roles([key for key in parameters if key not in roles], options)
    rest = [each for key, each in parameters.items() if key not in roles]
    if rest and _takes_cards(rest[0], by_name=is_class):
        roles[rest.pop(0).name] = "cards"
    # Beside a list, an optional n is more likely a number of passes than its length.
    resizable = options.sized and "cards" not in roles.values()
    sizes = [each.name for each in rest if _SIZE.fullmatch(each.name.lower())]
    if sizes and (resizable or sizes[0] in _needed(signature)):
        roles[sizes[0]] = "size"
    unknown = [key for key in _needed(signature) if key not in roles]
    if options.weights is not None and len(unknown) == 1 and "weights" not in roles.values():
        roles[unknown[0]] = "weights"
    return roles


def _weighted_roles(names: list[str], options: SubjectOptions) -> dict[str, Role]:
    """Find the parameter for the weights, and that for how many items to draw."""
    weights = [key for key in names if _WEIGHTS.fullmatch(key.lower())]
    weights += [key for key in names[:1] if _TABLE.fullmatch(key.lower())]
    # Beside a k, an n is the number of items.
    takes = sorted((key for key in names if _TAKE.fullmatch(key.lower())), key=lambda x: x == "n")
    roles: dict[str, Role] = dict.fromkeys(weights[:1], "weights")
    if weights and takes and options.take:
        roles[takes[0]] = "take"
    return roles


def _takes_cards(parameter: Parameter, by_name: bool) -> bool:
    """Whether the first free parameter is for the list. A constructor's must say so by name."""
    name = parameter.name.lower()
    if parameter.kind == parameter.VAR_KEYWORD or parameter.annotation in (int, "int"):
        return False
    if by_name or not isinstance(parameter.default, type | NoneType | list | tuple):
        return bool(_LIST.fullmatch(name))
    return not (_SIZE.fullmatch(name) or _NUMBER.fullmatch(name) or name in ("rng", "np_random"))


def _rng_parameter(signature: Signature, insist: bool) -> Parameter | None:
    """Find the parameter for a generator. Unless we `insist`, the user's own default is kept."""
    parameters, needed = signature.parameters, set(_needed(signature))
    if rng := parameters.get("rng") or parameters.get("np_random"):
        stock = rng.default is rng.empty or rng.default is random or rng.default is np.random
        return rng if insist or stock or type(rng.default) in _STOCK_RNGS else None
    for key in _RNG_NAMES:
        if key in needed and (len(needed) > 1 or key in _ONLY_RNG_NAMES):
            return parameters[key]
    optional = [parameters[key] for key in _RNG_NAMES if key in parameters and key not in needed]
    return optional[0] if insist and optional else None


def _kinds_of_rng(parameter: Parameter) -> tuple[str, ...]:
    """List the kinds of generator that a parameter may stand for, the likeliest first."""
    hint = f"{parameter.annotation} {type(parameter.default).__name__}"
    if "Generator" in hint:
        return ("generator",)
    if "RandomState" in hint or parameter.default is np.random:
        return ("randomstate",)
    if "Random" in hint or parameter.default is random:
        return "random", "generator", "function"
    if parameter.name == "random_state":
        return "randomstate", "generator", "random"
    return ("generator", "randomstate") if parameter.name == "np_random" else RNGS
