"""Trend: in a few orders, or in one, do items that start early tend to end early, or late?

Spearman's correlation has variance 1 / (n - 1) and lighter tails than the normal law. For one
long order the beta law with that variance is closer.
"""

import math

import numpy as np

import shuffleframe as sf
from shuffleframe import Tally, stats

FEW = 32  # orders; from there on the tables say more
LONG = 100  # items, from which the beta law's tail is too thin by less than half


class Trend(sf.Check):
    name = "trend"
    weight = 4  # of the few checks that one order allows, this is the likeliest to tell
    description = "In a few orders, items that end near where they started, or far from it."

    def skip_reason(self, look: sf.Look) -> str | None:
        if look.samples >= FEW:
            return f"is for fewer than {FEW} orders"
        return "needs 4 items" if look.layout.size < 4 else super().skip_reason(look)

    def tally(self, batch: sf.Batch) -> Tally:
        centred = np.arange(batch.layout.size) - (batch.layout.size - 1) / 2
        wanted = batch.orders[: max(FEW - batch.start, 0)]
        return {"sum": np.array([(wanted @ centred).sum() / (centred @ centred)])}

    def judge(self, tally: Tally, look: sf.Look) -> list[sf.Finding]:
        from scipy import special

        size, rho = look.layout.size, float(tally["sum"][0]) / look.samples
        p_value, margin = stats.normal_tails(rho * math.sqrt(look.samples * (size - 1))), 1
        if look.samples == 1 and size >= LONG:
            p_value, margin = float(special.betainc(size / 2 - 1, 0.5, max(1 - rho**2, 0))), 2
        summary = (
            f"Items that started early ended {'late' if rho < 0 else 'early'}, with a rank "
            f"correlation (Spearman) of {rho:.3f}; fair is 0."
        )
        return [sf.Finding(summary, p_value, statistic=rho, margin=margin)]

    def sensitivity(self, result: sf.Result, look: sf.Look) -> str | None:
        from scipy import special

        z = -special.ndtri((result.threshold or 0) / 2)
        least = z / math.sqrt(look.samples * (look.layout.size - 1))
        if least >= 1:
            return None
        return (
            f"So far it would have taken a correlation of about {least:.2g} between where items "
            "start and where they end to show."
        )
