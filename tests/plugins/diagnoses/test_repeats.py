import numpy as np
import pytest

import shuffleframe as sf
from shuffleframe_plugins.diagnoses.profile import Profile
from shuffleframe_plugins.diagnoses.repeats import _seeds


def kept(samples, level, hashes, at_failure=None):
    tally = {"level": np.array([level]), "hashes": np.array([hashes, hashes], np.uint64)}
    return Profile(sf.Look(sf.Layout(52), samples), {"duplicates": tally}, None, at_failure)


def test_a_repeat_that_the_longer_survey_dropped_still_counts_the_seeds():
    failed = kept(2**25, 3, [1, 2, 2])
    assert _seeds(kept(2**26, 4, [1, 2])) is None
    assert _seeds(kept(2**26, 4, [1, 2], failed)) == pytest.approx(2**46, rel=1e-3)


def test_a_survey_that_should_have_seen_many_more_repeats_overrules_it():
    assert _seeds(kept(2**30, 8, [1, 2], kept(2**25, 3, [1, 2, 2]))) is None
