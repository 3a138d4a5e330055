import array
import collections
import itertools
import sys

import numpy as np
import pytest

import shuffleframe as sf


def listing(**methods):
    return type("Faulty", (list,), methods)


def shared_storage(values, storage=[]):  # noqa: B006
    storage[:] = values
    return storage


def endless_after_insert(values):
    stored = listing(insert=lambda self, i, value: setattr(self, "__class__", ENDLESS))
    return stored(values)


ENDLESS = listing(__iter__=lambda self: itertools.cycle(range(len(self))))
BROKEN = {
    "drops-last": (lambda values: values[:-1], "factory-order"),
    "reverses": (lambda values: values[::-1], "factory-order"),
    "raises": (lambda values: 1 / 0, "factory-order"),
    "exits": (lambda values: sys.exit(0), "factory-order"),
    "none": (lambda values: None, "factory-order"),
    "wraps-at-256": (lambda values: [value % 256 for value in values], "factory-order"),
    "wrong-length": (listing(__len__=lambda self: 51), "factory-order"),
    "top-is-bottom": (listing(__getitem__=lambda self, i: list(self)[~i]), "factory-order"),
    "endless": (ENDLESS, "factory-order"),
    "endless-after-insert": (endless_after_insert, "sequence-contract"),
    "read-only": (tuple, "sequence-contract"),
    "fixed-size": (np.array, "sequence-contract"),
    "ignores-writes": (listing(__setitem__=lambda self, i, value: None), "sequence-contract"),
    "ignores-deletes": (listing(__delitem__=lambda self, i: None), "sequence-contract"),
    "inserts-last": (
        listing(insert=lambda self, i, value: self.append(value)),
        "sequence-contract",
    ),
    "pops-first": (listing(pop=lambda self: list.pop(self, 0)), "sequence-contract"),
    "shared-storage": (shared_storage, "independent-copies"),
    "copy-is-self": (listing(copy=lambda self: self), "independent-copies"),
    "sorts": (sorted, "same-order"),
    "ignores-order": (lambda values: list(range(len(values))), "same-order"),
    "loses-a-cell": (lambda values: [*values[1:], values[1]], "grid-shape"),
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_backend_is_caught_and_blamed(offer, name):
    factory, check = BROKEN[name]
    offer(backends=[sf.Backend(name, factory)])
    report = sf.verify("faro-in", shape="15x20")
    failures = [each for each in report.checks if each.status == "fail"]
    assert report.verdict == "fail"
    assert check in [each.name for each in failures]
    assert {each.backend for each in failures} == {name}
    assert all(each.summary.startswith(f"The backend '{name}' is broken.") for each in failures)


@pytest.mark.parametrize("shape", ["1x2", "4x13", "15x20"])
@pytest.mark.parametrize(
    "factory",
    [collections.deque, collections.UserList, lambda values: array.array("I", values), lambda v: v],
)
def test_a_sound_backend_passes(offer, factory, shape):
    offer(backends=[sf.Backend("mine", factory)])
    report = sf.verify("faro-in", shape=shape, backend="mine")
    assert report.verdict == "pass"
    assert {each.name for each in report.checks if each.backend == "mine"} >= {
        "factory-order",
        "sequence-contract",
        "independent-copies",
        "same-order",
        "grid-shape",
        "deterministic",
    }


def test_a_random_shuffle_that_is_declared_deterministic_fails():
    liar = sf.Strategy("liar", lambda cards, rng: rng.shuffle(cards), deterministic=True)
    report = sf.verify(liar, seed=1)
    assert {each.name for each in report.checks if each.status == "fail"} == {"deterministic"}
    assert report.summary.startswith("The shuffle is meant to be deterministic, but gave")
