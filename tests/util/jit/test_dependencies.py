import pytest

from shuffleframe.loading import borrowed
from shuffleframe.util.jit.dependencies import dependencies


@pytest.fixture
def digest(write):
    def digest_of(helper, expression):
        write("helper.py", helper)
        write("plugin.py", f"import helper\nfrom helper import *\nf = lambda: {expression}")
        with borrowed("plugin.py") as module:
            return dependencies(module.f)[1]

    return digest_of


@pytest.mark.parametrize(
    ("helper", "expression", "old", "new"),
    [
        ("K = 1", "K", "1", "2"),
        ("K = 1", "helper.K", "1", "1.0"),
        ("K = (0, (1,))", "[K for _ in ()]", "1", "2"),
        ("def g(): return 1", "g()", "1", "2"),
        ("def g(a): return a + a", "helper.g(3)", "+", "*"),
        ("K = 1\ndef g(): return h()\ndef h(): return K + g()", "g()", "1", "2"),
        ("def g(k=1): return k", "g()", "1", "2"),
        ("def g(*, k=1): return k", "g()", "1", "2"),
        ("g = (lambda k: lambda: k)(1)", "g()", "1", "2"),
        ("import numpy\nK = numpy.zeros(5000)\nK[2500] = 1", "K[0]", "= 1", "= 2"),
        ("import enum\nclass E(enum.IntEnum): A = 1", "E.A", "1", "2"),
        ("from collections import *\nK = namedtuple('K', 'a b')(1, 2)", "K.a", "a b", "b a"),
        ("from math import pow", "pow(2, 3)", "math", "operator"),
        ("import numba\n@numba.njit\ndef g(): return 1", "g()", "1", "2"),
    ],
)
def test_an_edit_to_anything_compiled_in_changes_the_digest(digest, helper, expression, old, new):
    first = digest(helper, expression)
    assert first == digest(helper + "\nUNUSED = 0  # and a comment", expression)
    assert first != digest(helper.replace(old, new), expression)
