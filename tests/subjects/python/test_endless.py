import itertools

import numpy as np
import pytest

import shuffleframe as sf
from shuffleframe.items import streams

LIMIT = 1000


@pytest.fixture(autouse=True)
def _small_limit(monkeypatch):
    monkeypatch.setattr(streams, "MAX_STREAM", LIMIT)


@pytest.mark.parametrize(
    ("part", "most"),
    [(str, LIMIT), (complex, 250), (lambda n: [n] * 50, 20), (lambda n: np.zeros(800), 10)],
)
def test_an_endless_generator_is_read_no_further_than_the_limit(part, most):
    made = itertools.count()

    def endless():
        yield from map(part, made)

    with pytest.raises(sf.UsageError, match=r"may never end.*--take.*--size"):
        sf.verify(endless, size=4)
    assert next(made) <= most + 1


async def _stream():
    for number in itertools.count():
        yield number


class _Sampler:
    def __iter__(self):
        return itertools.count()


@pytest.mark.parametrize("subject", [_stream, _Sampler, lambda: range(10**12)])
def test_so_is_anything_else_without_an_end_in_sight(subject):
    with pytest.raises(sf.UsageError, match=r"may never end.*--take"):
        sf.verify(subject)


@pytest.mark.parametrize("option", [{"size": 1200}, {"take": 3}])
def test_the_options_that_the_refusal_names_lead_to_a_verdict(option):
    def unshuffled():
        yield from range(1200)

    report = sf.verify(unshuffled, samples=64, checks="position", diagnose=False, **option)
    assert report.verdict == "fail"
