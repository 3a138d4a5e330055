"""Successor: does every card follow every other equally often?

A sentinel stands above the top card and below the bottom one, closing each order into a cycle
of m = n + 1. Every row and column of the table then sums to N, and the table splits into a
symmetric and an antisymmetric part, each a scaled chi-square.
"""

import numpy as np

import shuffleframe as sf
from shuffleframe import Tally, stats
from shuffleframe.toolkit import rate, sentence
from shuffleframe_plugins.checks import views
from shuffleframe_plugins.checks.tables import PairTable, chi_square, chi_square_applies


class Successor(PairTable):
    name = "successor"
    description = "Cards that stay side by side, or that follow each other too often."

    def tally(self, batch: sf.Batch) -> Tally:
        return {"table": batch.view(views.successors)}

    def judge(self, tally: Tally, look: sf.Look) -> list[sf.Finding]:
        n, m, table = look.layout.size, look.layout.size + 1, tally["table"]
        above, below = np.nonzero(~np.eye(n, dtype=bool))
        cell, p_value = stats.worst_cell(table[above, below], look.samples, 1 / n)
        count, label = table[above[cell], below[cell]], look.layout.label
        seen = f"{label(below[cell])} came right after {label(above[cell])}"
        seen += f" {rate(count / look.samples, 1 / n)}."
        worst = sf.Finding(sentence(seen), p_value, part="cell", statistic=count)
        if not chi_square_applies(look):
            return [worst]
        excess = (table - look.samples / n) * (1 - np.eye(m))
        symmetric = n / look.samples * (((excess + excess.T) / 2) ** 2).sum()
        skew = n / look.samples * (((excess - excess.T) / 2) ** 2).sum() * (m - 2) / m
        return [
            *chi_square("", symmetric, m * (m - 3) // 2, seen),
            *chi_square("direction", skew, (m - 1) * (m - 2) // 2, seen),
            worst,
        ]
