"""The battery `gaming`: the tests that gaming rules name. docs/checks.md gives their null laws."""

import shuffleframe as sf
from shuffleframe_plugins.checks.duplicates import Duplicates
from shuffleframe_plugins.checks.frequency import Frequency
from shuffleframe_plugins.checks.gaming.games import CouponCollector, Overlaps
from shuffleframe_plugins.checks.gaming.positions import (
    PositionChiSquare,
    PositionCorrelation,
    PositionRuns,
    SerialCorrelation,
)
from shuffleframe_plugins.checks.position import Position

GLI = "GLI-19, from summaries"
STATES = "South Dakota and Virginia"


def gaming() -> sf.Battery:
    return sf.Battery(
        name="gaming",
        description="The tests that gaming rules name, together at 99%, with a report for a lab.",
        alpha=0.01,
        checks=[
            Frequency(),
            Position(),
            PositionChiSquare(),
            Duplicates(),
            Overlaps(),
            PositionCorrelation(),
            SerialCorrelation(),
            PositionRuns(),
            CouponCollector(),
        ],
        rules=[
            sf.Rule(GLI, "Total distribution", ("position", "frequency")),
            sf.Rule(GLI, "Overlaps", ("overlaps",)),
            sf.Rule(GLI, "Coupon collector", ("coupon-collector",)),
            sf.Rule(GLI, "Runs", ("position-runs",)),
            sf.Rule(GLI, "Interplay correlation", ("position-correlation",)),
            sf.Rule(GLI, "Serial correlation", ("serial-correlation",)),
            sf.Rule(GLI, "Duplicates", ("duplicates",)),
            sf.Rule(GLI, "Cryptographic generator", ("secure",), "verify --secure tests this."),
            sf.Rule(GLI, "Review of the source", (), "A person must read the code."),
            sf.Rule(STATES, "Chi-square of each position", ("position-chi-square",)),
            sf.Rule(STATES, "Runs in each position", ("position-runs",)),
            sf.Rule(STATES, "Correlation of each two positions", ("position-correlation",)),
            sf.Rule(STATES, "Correlation with the game before", ("serial-correlation",)),
        ],
        notice=(
            "This is preparation for a test lab, not certification. We know GLI-19 only from "
            "summaries. The default checks catch flaws and rigs that these miss, so run them too."
        ),
        method=(
            "The summaries of GLI-19 name its tests, and each check is our reading of a name. "
            "The state rules are South Dakota 48:02:08:02, for video lottery, and Virginia "
            "11VAC20-20-510, for network bingo. They ask 99% of each position and each pair, and "
            "taken one by one, about one in a hundred of those would fail for a fair deck. Here "
            "all the tests are judged together at 99%."
        ),
    )
