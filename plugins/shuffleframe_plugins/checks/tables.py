"""What the checks on tables share."""

import shuffleframe as sf
from shuffleframe import stats
from shuffleframe.toolkit import TABLE_LIMIT

# A table's statistic follows its chi-square law only in the limit. From the sample size below,
# the law's far tail is too thin by less than this factor; benchmarks/tails.py measures it.
MARGIN = 3


def chi_square_applies(look: sf.Look) -> bool:
    size = look.layout.size
    return look.samples >= (size if size >= 52 else 20 * size)


def chi_square(part: str, statistic: float, df: int, example: str) -> list[sf.Finding]:
    """Return the finding for a chi-square statistic; none if it has no degrees of freedom."""
    if not df:
        return []
    summary = f"The furthest from fair: {example}"
    p_value = stats.chi2_tail(statistic, df)
    return [sf.Finding(summary, p_value, part=part, statistic=statistic, df=df, margin=MARGIN)]


class PairTable(sf.Check):
    """A check with a cell for each pair of items."""

    def skip_reason(self, look: sf.Look) -> str | None:
        if look.layout.binned:
            return f"its table is kept for at most {TABLE_LIMIT} items"
        return super().skip_reason(look)
