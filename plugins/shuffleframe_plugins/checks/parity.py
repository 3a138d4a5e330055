"""Parity: half of all orders take an even number of swaps to reach."""

import numpy as np

import shuffleframe as sf
from shuffleframe import Tally, stats
from shuffleframe.toolkit import rate
from shuffleframe_plugins.checks import views


class Parity(sf.Check):
    name = "parity"
    lifts = False
    description = "A shuffle that reaches only half of all orders, as a fixed number of swaps does."

    def tally(self, batch: sf.Batch) -> Tally:
        even = batch.view(views.cycles) & 1 == batch.layout.size % 2
        return {"even": np.array([np.count_nonzero(even)])}

    def judge(self, tally: Tally, look: sf.Look) -> list[sf.Finding]:
        even = int(tally["even"][0])
        summary = (
            "The order was an even number of swaps away from the start "
            f"{rate(even / look.samples, 0.5)}."
        )
        p_value = float(stats.binomial_tails(even, look.samples, 0.5))
        return [sf.Finding(summary, p_value, statistic=even)]
