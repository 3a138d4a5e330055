"""The phrases and tables of proofs and of mixing, for every format that people read."""

from __future__ import annotations

import math
from decimal import ROUND_DOWN, ROUND_UP, Context, Decimal
from fractions import Fraction
from typing import TYPE_CHECKING

from shuffleframe import Extreme, Mixing, Proof
from shuffleframe.toolkit import abridged, pluralize, shown

if TYPE_CHECKING:
    from shuffleframe import Report

KINDS = ("prove", "mix")  # of report
BARS = 24  # the most orders that a chart names one by one
CHARTED = 12  # the most items


def headline(report: Report) -> str:
    if mixing := report.mixing:
        if mixing.at_least is None:
            return "never mixes"
        return ("" if mixing.enough else "at least ") + pluralize(mixing.at_least, "repeat")
    if is_broken(report):
        return "broken"
    if has_reference(report) and report.verdict != "inconclusive":
        return f"proved {'like' if report.verdict == 'pass' else 'unlike'} the reference"
    return {"pass": "proved fair", "fail": "proved unfair"}.get(report.verdict, "no proof")


def has_reference(report: Report) -> bool:
    """Whether the subject was compared with another, by `--like`."""
    return report.expectation.startswith("like ")


def is_broken(report: Report) -> bool:
    """Return whether the shuffle broke. One that hung or crashed leaves no proof to say so."""
    crashed = report.verdict == "fail" and not report.proofs
    return crashed or any(proof.result == "broken" for proof in report.proofs)


def badge(report: Report) -> tuple[str, str]:
    """Return the word on a report's badge, and its colour's name.

    `mix` without `--within` judges nothing, so its badge says whether the figures are exact.
    """
    if (report.kind, report.expectation) == ("measure", "none"):
        return "measured", "skipped"
    mixing = report.mixing
    if not mixing or report.expectation != "none":
        return report.verdict, report.verdict
    if mixing.exact:
        return "exact", "pass" if mixing.enough else "fail"
    return "lower bound", "inconclusive"


def scope(report: Report) -> str:
    sizes = report.sizes
    if report.shape:
        return f"a {'x'.join(map(str, report.shape))} grid"
    if not sizes:
        return "a small deck"
    gapless = len(sizes) > 2 and sizes[-1] - sizes[0] == len(sizes) - 1
    return f"{sizes[0]} to {sizes[-1]} items" if gapless else f"{', '.join(map(str, sizes))} items"


def featured(report: Report) -> Proof | None:
    """Choose the proof to show in detail: the smallest size that shows a bias well."""
    biased = [proof for proof in report.proofs if proof.result == "biased"]
    return min(biased, key=lambda proof: proof.size == 2, default=None)


def charted(report: Report) -> list[Proof]:
    """Choose the proofs to chart: a small size whose orders can be named, and the largest."""
    listed = [each for each in report.proofs if each.chances and each.size <= CHARTED]
    if report.expectation != "uniform":
        listed = [each for each in listed if each.expected and outcomes(each) <= BARS]
    biased = [each for each in listed if each.result == "biased"]
    if biased:
        first = min(biased, key=lambda proof: proof.size == 2)
        return [first] if first is biased[-1] else [first, biased[-1]]
    named = [each for each in listed if outcomes(each) <= BARS]
    return (named[-1:] or listed[:1]) if report.verdict == "pass" else []


def outcomes(proof: Proof) -> int:
    """Count the orders that a proof is about."""
    return len(proof.expected | proof.chances) if proof.expected else math.factorial(proof.size)


def count(number: int) -> str:
    return f"{number:,}" if number < 10**10 else f"{Decimal(number):.2e}"


def distance(proof: Proof) -> str:
    if proof.total_variation is not None:
        exact = shown(proof.total_variation)
        return f"{exact} = {float(Fraction(exact)):.3g}" if "/" in exact else exact
    low, high = (
        Context(3, rounding).create_decimal(bound)
        for rounding, bound in zip(
            (ROUND_DOWN, ROUND_UP), proof.total_variation_bounds, strict=True
        )
    )
    return "" if low == 0 and high == 1 else f"{low:g} to {high:g}"


def has_sizes_table(report: Report) -> bool:
    """Return whether a table of the sizes would say more than the summary does."""
    return any(proof.result != "unknown" or proof.branches for proof in report.proofs)


def sizes_table(report: Report) -> list[list[str]]:
    """Tabulate the proofs: headings, then a row for each size."""
    rows = [["items", "result", "total variation", "orders", "impossible", "branches"]]
    for proof in report.proofs:
        missing = count(proof.impossible.count) if proof.impossible else ""
        orders = count(outcomes(proof))
        branches = count(proof.branches) if proof.branches else ""
        met = proof.result == "uniform" and report.expectation != "uniform"
        result = "as meant" if met else proof.result
        rows.append([str(proof.size), result, distance(proof), orders, missing, branches])
    return rows


def extremes(proof: Proof) -> list[tuple[str, str]]:
    """Describe the likeliest, the rarest and the impossible orders."""
    named = {"Likeliest": proof.likeliest, "Rarest": proof.rarest, "Impossible": proof.impossible}
    if proof.rarest == proof.likeliest:
        named = {"Possible": proof.likeliest, "Impossible": proof.impossible}
    return [
        (name, _chance(proof, each) + _orders(each))
        for name, each in named.items()
        if each and each.count
    ]


def _chance(proof: Proof, extreme: Extreme) -> str:
    if proof.total_variation is None:
        return f"at least {shown(extreme.chance).removeprefix('about ')} for "
    return "" if extreme.chance == "0" else f"{shown(extreme.chance)} for "


def _orders(extreme: Extreme) -> str:
    named = extreme.orders[: max(1, 60 // len("".join(extreme.orders[:1]) + "    "))]
    more = extreme.count - len(named)
    text = ", ".join(f"[{abridged(order, 100)}]" for order in named)
    return f"{text} and {count(more)} more" if more else text


def stages_table(mixing: Mixing) -> list[list[str]]:
    """Tabulate the mixing: headings, then a row for each number of repeats."""
    names = ["distance", "separation"] if mixing.exact else ["distance at least"]
    rows = [["repeats", *names, f"guesses (fair: {mixing.fair_guesses:.2f})"]]
    for stage in mixing.stages:
        figures = [_decimal(stage.distance), _decimal(stage.separation or 0)]
        if not mixing.exact:
            figures = [f"{math.floor(stage.distance * 100) / 100:.2f}"]
        guesses = "" if stage.guesses is None else f"{stage.guesses:.2f}"
        rows.append([f"{stage.repeats:,}", *figures, guesses])
    return rows


def _decimal(number: float) -> str:
    return f"{number:.1e}" if 0 < number < 1e-3 else f"{number:.4f}"
