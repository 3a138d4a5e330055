import pytest

import shuffleframe as sf
from tests.support import orders_of


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("flaw", "causes"), [("overhand*30", []), ("flawed-modulo(bits=6)", ["modulo-bias"])]
)
def test_a_mere_lean_in_the_draws_is_not_named_as_a_modulo(flaw, causes, seed):
    report = sf.audit(orders_of(flaw, sf.Layout(52), 400, seed))
    assert (report.verdict, [each.cause for each in report.diagnosis]) == ("fail", causes)
