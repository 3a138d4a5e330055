"""Replacing the functions of `random` and its kin by stand-ins, however they were imported."""

import functools
import os
import random
import secrets
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any
from unittest import mock

import numpy as np

from shuffleframe.exact.symbolic.generators import PRIVATE, Dice, GeneratorRng, LegacyRng
from shuffleframe.exact.symbolic.object_graph import Place, places
from shuffleframe.exact.symbolic.state import SHARED, generator_state
from shuffleframe.exact.symbolic.tree import UnfollowableError

_URANDOM, _DEFAULT_RNG = os.urandom, np.random.default_rng
_lock = threading.RLock()  # the modules are shared, so proofs take turns


@contextmanager
def following(dice: Dice, roots: list[Place]) -> Iterator[None]:
    """Put stand-ins in the modules, and wherever the roots keep the modules' functions."""
    with _lock, ExitStack() as undo:
        for place in [*places(roots), *_exported()]:
            if place.put and (new := _replacement(place.value, dice)):
                undo.callback(place.put, place.value)
                place.put(new)
        for name, method in dice.methods().items():
            for owner in SHARED[0], random.SystemRandom:
                undo.enter_context(mock.patch.object(owner, name, method))
        private = functools.partial(_refuse_private, dice)  # each new generator seeds itself
        undo.enter_context(mock.patch.object(random.Random, "seed", staticmethod(private)))
        before = list(map(generator_state, SHARED))
        try:
            yield
        except UnfollowableError:
            _check_untouched(before)  # the better reason, if it holds
            raise
        _check_untouched(before)


def _exported() -> Iterator[Place]:
    for module in os, random, secrets, np.random:
        for name, value in list(vars(module).items()):
            yield Place(name, value, functools.partial(setattr, module, name))


def _replacement(value: Any, dice: Dice) -> Any:
    """Return a stand-in for a function that was imported by name, if it draws; or else None."""
    if value is _URANDOM:
        return dice.randbytes
    if value is _DEFAULT_RNG:
        return functools.partial(_default_rng, dice)
    if type(value) is staticmethod:
        return _replacement(value.__func__, dice)
    if type(value) is functools.partial and (new := _replacement(value.func, dice)):
        return functools.partial(new, *value.args, **value.keywords)
    owner = getattr(value, "__self__", None) if callable(value) else None
    if owner is SHARED[1] or value is np.random.seed:
        return getattr(LegacyRng(dice), value.__name__)
    if owner is SHARED[0] or type(owner) is random.SystemRandom:
        return dice.methods().get(value.__name__)
    return None


def _refuse_private(dice: Dice, *arguments: object, **options: object) -> None:
    dice.walker.refuse(PRIVATE)


def _default_rng(dice: Dice, seed: object = None) -> GeneratorRng:
    """Stand in for `default_rng`. Only an unseeded generator can be followed."""
    if seed is not None and type(seed) is not GeneratorRng:
        dice.walker.refuse(PRIVATE)
    return GeneratorRng(dice)


def _check_untouched(before: list[Any]) -> None:
    for name, rng, state in zip(("random", "numpy.random"), SHARED, before, strict=True):
        if generator_state(rng) != state:
            raise UnfollowableError(f"it draws from {name} in a way that a proof cannot follow")
