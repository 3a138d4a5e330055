"""Pairwise order: is each card above each other card half of the time?

With S[a, b] = (times a was above b) - (times b was above a), the row sums measure each card's
average height and carry n + 1 times the variance of the rest, so the two are tested apart.
"""

import numpy as np

import shuffleframe as sf
from shuffleframe import Tally, stats
from shuffleframe.toolkit import apart, rate, sentence
from shuffleframe_plugins.checks import views
from shuffleframe_plugins.checks.tables import PairTable, chi_square, chi_square_applies


class Pairwise(PairTable):
    name = "pairwise"
    description = "A card that tends to lie above another, or to end high or low."

    def tally(self, batch: sf.Batch) -> Tally:
        return {"above": batch.view(views.above)}

    def judge(self, tally: Tally, look: sf.Look) -> list[sf.Finding]:
        n, samples, label = look.layout.size, look.samples, look.layout.label
        first, second = np.triu_indices(n, 1)
        counts = tally["above"][first, second]
        cell, p_value = stats.worst_cell(counts, samples, 0.5)
        often = rate(counts[cell] / samples, 0.5)
        seen = f"{label(first[cell])} lay above {label(second[cell])} {often}."
        worst = sf.Finding(sentence(seen), p_value, part="cell", statistic=counts[cell])
        if not chi_square_applies(look):
            return [worst]
        lead = np.zeros((n, n))
        lead[first, second] = 2 * counts - samples
        rise = (lead - lead.T).sum(axis=1)
        height = (rise**2).sum() / n
        rest = (lead**2).sum() - height
        item = int(np.abs(rise).argmax())
        mean, fair = apart((n + 1 - rise[item] / samples) / 2, (n + 1) / 2)
        drifted = f"{label(item)} had an average position of {mean}; fair is {fair}."
        return [
            *chi_square("", 3 * rest / samples, (n - 1) * (n - 2) // 2, seen),
            *chi_square("height", 3 * height / samples / (n + 1), n - 1, drifted),
            worst,
        ]
