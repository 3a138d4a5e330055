"""From attempts to a verdict, and the sentences that explain it."""

import math
from collections.abc import Iterator
from fractions import Fraction

from shuffleframe.contracts.exact import Extreme, Proof, shown
from shuffleframe.engine.results import broken
from shuffleframe.exact import crosscheck
from shuffleframe.exact.attempt import Attempt
from shuffleframe.report.model import Result, Status, Verdict
from shuffleframe.util.text import abridged

USE_VERIFY = "Test it by sampling instead, with `verify`."
AS_MEANT = "every order has just the chance that it is meant to have"
ASSUMPTIONS = (
    "A proof assumes that the function depends only on its input and its draws, and that the "
    "generator is perfect; it treats random() as a real number."
)
SMALL_DECKS = (
    "Some flaws show only on many items, or lie in how the generator is seeded: "
    "run `verify` as well, at the size that you use."
)


def conclude(attempts: list[Attempt]) -> tuple[Verdict, str]:
    failures = [each for each in attempts if each.failed]
    if failures:
        # A fault comes first. And two items show little of a bias, if more show it as well.
        return "fail", _sentence(
            min(
                failures,
                key=lambda each: (not each.fault, not each.fault and each.layout.size == 2),
            )
        )
    if doubts := [each for each in attempts if each.proof.result == "unknown"]:
        return "inconclusive", f"{_sentence(doubts[-1])} {USE_VERIFY}"
    sizes = [each.layout.size for each in attempts]
    gapless = len(sizes) > 2 and sizes[-1] - sizes[0] == len(sizes) - 1
    named = f"{sizes[0]} to {sizes[-1]}" if gapless else ", ".join(map(str, sizes))
    if attempts[-1].departure is not None:
        return "pass", f"At {named} items, {AS_MEANT}. Larger decks are not covered."
    return "pass", (
        f"Uniform at {named} items: every order is exactly as likely as every other. "
        "Larger decks are not covered."
    )


def _sentence(done: Attempt) -> str:
    proof, at = done.proof, f"At {done.layout.size} items"
    if done.fault:
        return f"{at}, {str(done.fault)[0].lower()}{str(done.fault)[1:]}"
    if done.refusal:
        return f"There is no proof, because {done.refusal}."
    if proof.result == "unknown":
        return f"{at} the budget ran out, {_how_far(proof)}."
    if done.departure is not None:
        return f"{at}, {done.departure or f'{AS_MEANT}.'}"
    if proof.result == "uniform":
        return f"{at}, every order has a chance of {_fair(proof)}."
    return f"{at}, {_bias(proof)}"


def _how_far(proof: Proof) -> str:
    if proof.unexplored > 0.5:
        return "with too many branches left to follow"
    most = proof.total_variation_bounds[1] * 1.05  # so that it is not rounded down
    return f"with no bias found so far: the total variation is below {most:.2g}"


def _fair(proof: Proof) -> str:
    return shown(Fraction(1, math.factorial(proof.size)))


def _first(extreme: Extreme) -> str:
    return f"[{abridged(extreme.orders[0], 100)}]"


def _bias(proof: Proof) -> str:
    assert proof.likeliest
    order, chance = _first(proof.likeliest), shown(proof.likeliest.chance)
    if proof.total_variation is None:
        return (
            f"the order {order} has a chance of at least {chance.removeprefix('about ')}, "
            f"where {_fair(proof)} is fair. "
            "That settles it, although not every branch was followed."
        )
    assert proof.rarest
    assert proof.impossible
    distance = f"The total variation is {shown(proof.total_variation)}."
    if proof.likeliest.chance == "1":
        return f"it always gives the order {order}. {distance}"
    if missing := proof.impossible.count:
        orders = math.factorial(proof.size)
        share = f"{missing:,} of the {orders:,}" if orders < 10**12 else "nearly all"
        return f"{share} orders can never occur, such as {_first(proof.impossible)}. {distance}"
    if Fraction(proof.total_variation) < 1e-3:
        excess = Fraction(proof.likeliest.chance) * math.factorial(proof.size) - 1
        return (
            f"it is close to fair, but not exactly: the order {order} is too likely "
            f"by {shown(excess)} of its fair chance. {distance}"
        )
    return (
        f"the order {order} has a chance of {chance} and {_first(proof.rarest)} has "
        f"{shown(proof.rarest.chance)}, where {_fair(proof)} is fair. {distance}"
    )


def results(done: Attempt) -> Iterator[Result]:
    """Yield the rows of `checks` for one size."""
    if done.fault:
        yield broken(done.fault, done.layout)
        return
    statuses: dict[str, Status] = {"uniform": "pass", "biased": "fail", "unknown": "skipped"}
    yield Result(
        name="proof",
        size=done.layout.size,
        status=statuses[done.proof.result],
        summary=_sentence(done),
        kind="structural",
        description="Any order whose exact chance is not the fair one.",
    )
    if done.p_value is not None:
        agrees = done.p_value >= crosscheck.ALPHA
        yield Result(
            name="cross-check",
            size=done.layout.size,
            status="pass" if agrees else "fail",
            summary=f"{done.samples:,} real shuffles {'agree' if agrees else 'disagree'} with it.",
            p_value=done.p_value,
            threshold=crosscheck.ALPHA,
            description="A proof that does not describe what the function really does.",
            samples=done.samples,
        )
