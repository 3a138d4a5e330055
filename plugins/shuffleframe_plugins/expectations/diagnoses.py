"""Why a weighted or constrained shuffle failed.

A bug is named only if its simulation fits: no count may tell it from the subject, while the same
counts tell the subject from the law by a wide margin.
"""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

import shuffleframe as sf
from shuffleframe import Array, stats
from shuffleframe.toolkit import pluralize
from shuffleframe_plugins.expectations import events, models
from shuffleframe_plugins.expectations.law import TABLED, Law, canonical, pieces

LEAST, MOST = 2**15, 2**18  # records to survey
WORK = 2**27  # the most records to simulate, times the square of their size
MARGIN = 2  # times as far from the law as chance would take the subject from the right model

_KEYS = (
    "Sort on random.expovariate(weight), smallest first; or draw one item at a time, among those "
    "left. The strategy `weighted` is correct."
)
_RULES = "valid", "derangement", "single-cycle"


class InvalidResult(sf.Diagnosis):
    name, rank, expectations = "invalid-result", 400, ("weighted", *_RULES)
    description = "A result that the rule forbids, or an item of weight 0 that is drawn."

    def explain(self, case: sf.Case) -> list[sf.Cause]:
        if "valid" not in case.failed:
            return []
        fix = (
            "Test each result, and shuffle everything again until one is valid. Mending an "
            "invalid one in place makes some valid orders likelier than others."
        )
        if case.expectation.kind == "weighted":
            fix = (
                "Leave out the items of weight 0 before drawing. Look for a <= that should be <, "
                "a fallback to the last item, and a 0 that is taken for no weight given."
            )
        return [sf.Cause(self.name, "It gave a result that must never occur.", fix)]


class Profile:
    """The counts by which two samples are compared."""

    def __init__(self, law: Law, layout: sf.Layout) -> None:
        self._layout = layout
        kinds: list[Callable[[Law], events.Events]] = [events.Position]
        if law.judged(layout) == layout.width:
            kinds += [events.Pairwise, events.Successor, events.Cycles, events.Descents]
        self._checks = [check for kind in kinds if not (check := kind(law)).unfit(layout)]

    def count(self, batch: sf.Batch) -> Array:
        """Return the number of records, followed by the counts."""
        batch = canonical(batch)
        return np.hstack([len(batch), *(check.count(batch).ravel() for check in self._checks)])

    def distance(self, seen: Array, draw: models.Draw) -> float:
        """Return the most that a count is off a model's, in units of what chance can do."""
        size, rng = self._layout.size, np.random.default_rng(0)
        parts = pieces(min(2 * int(seen[0]), WORK // size**2), size)
        drawn = (draw(part.stop - part.start, rng) for part in parts)
        counts = [self.count(sf.Batch(each, self._layout)) for each in drawn if len(each)]
        model = np.sum(counts, axis=0)
        if not counts or model[0] < parts[-1].stop / 8:  # it is nearly always stuck
            return np.inf
        total, both = seen[0] + model[0], seen[1:] + model[1:]
        narrowing = np.sqrt(np.maximum(1 - both / total, 0.5))
        scores = events.scores(seen[1:], both, seen[0] / total) / narrowing
        return float(np.abs(scores).max() / stats.noise_limit(len(scores)))


def _survey(case: sf.Case) -> tuple[Profile, Array] | None:
    """Count the subject's records, if they are clearly not those of the law."""
    law, layout = case.expectation, case.layout
    if not (isinstance(law, Law) and case.samples and layout.size <= TABLED):
        return None
    if law.kind == "valid" and ("support", layout) not in law.kept:
        return None  # the predicate is for other records than these
    profile = Profile(law, layout)
    samples = min(max(LEAST, 16 * case.samples), MOST)
    seen = np.sum(list(case.survey(profile.count, law.affordable(layout, samples))), axis=0)
    clear = profile.distance(seen, functools.partial(law.sample, layout)) > MARGIN
    return (profile, seen) if clear else None


class Modelled(sf.Diagnosis):
    """Names a bug if one of the variants that `model` simulates fits."""

    def __init__(
        self,
        model: Callable[[Any, sf.Layout], models.Variants],
        expectations: tuple[str, ...],
        description: str,
        fix: str,
    ) -> None:
        self.name, self.rank = model.__name__.replace("_", "-"), 410
        self.expectations, self.description = expectations, description
        self._model, self._fix = model, fix

    def explain(self, case: sf.Case) -> list[sf.Cause]:
        if (surveyed := case.view(_survey)) is None:
            return []
        profile, seen = surveyed
        for words, draw in self._model(case.expectation, case.layout):
            if profile.distance(seen, draw) < 1:
                evidence = f"Its {pluralize(int(seen[0]), 'result')} match a simulation of {words}."
                return [sf.Cause(self.name, evidence, self._fix)]
        return []


MODELLED = [
    Modelled(
        models.weights_ignored,
        ("weighted",),
        "The weights play no part.",
        f"See that the weights reach the draw, and that nothing shuffles its result again. {_KEYS}",
    ),
    Modelled(
        models.scaled_keys,
        ("weighted",),
        "A sort on a uniform number times, or over, the weight.",
        f"Such keys do not give chances in proportion to the weights. {_KEYS}",
    ),
    Modelled(
        models.stale_total,
        ("weighted",),
        "The total weight is not reduced as items are drawn.",
        "Add up the weights that are left anew before each draw.",
    ),
    Modelled(
        models.drawn_in_turn,
        _RULES,
        "Each step is uniform among what is still allowed, which the whole is not.",
        "Shuffle everything at once, and again from scratch until the result is valid. Where "
        "nobody may draw themselves, the strategy `derangement` does so.",
    ),
]
