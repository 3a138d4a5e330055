"""The counts of classes in each pair of positions, against plain counting."""

from itertools import combinations

import numpy as np
import pytest

import shuffleframe as sf
from shuffleframe.cards.layouts import layout_for
from shuffleframe_plugins.checks.class_counts import count_classes
from shuffleframe_plugins.checks.traits import traits
from tests.support import fair_orders


@pytest.mark.parametrize("layout", [sf.Layout(30), layout_for(None, max_rank=3)])
def test_each_pair_of_positions_is_counted(layout):
    orders = fair_orders(np.random.default_rng(1), layout, 300)
    tally = count_classes(sf.Batch(orders, layout))
    for index, trait in enumerate(traits(layout)):
        classes = trait.classes[orders]
        for pair, (i, j) in enumerate(combinations(range(layout.size), 2)):
            table = np.zeros(trait.chances.shape, int)
            np.add.at(table, (classes[:, i], classes[:, j]), 1)
            assert (tally[f"table-{index}"][:, :, pair] == table).all()
            assert tally[f"same-{index}"][pair] == table.trace()
