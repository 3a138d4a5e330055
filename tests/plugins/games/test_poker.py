"""The hand evaluator, against an independent one."""

import math

import numpy as np
import scipy.stats
import treys

from shuffleframe_plugins.games import poker

THEIRS = [treys.Card.new(rank + suit) for suit in "cdhs" for rank in "A23456789TJQK"]


def test_hands_are_ranked_as_another_evaluator_ranks_them():
    # Short packs make the rare categories, and the ties within them, common.
    cards, rng = np.arange(52), np.random.default_rng(1)
    packs = cards, cards[:26], cards[cards % 13 < 6], cards[(cards - 1) % 13 > 7], cards[:16]
    hands = np.vstack([rng.permuted(np.tile(each, (1500, 1)), axis=1)[:, :7] for each in packs])
    ours = poker.strengths(hands[:, None, :2], hands[:, 2:]).ravel()
    evaluator = treys.Evaluator()
    theirs = [evaluator.evaluate([THEIRS[card] for card in hand], []) for hand in hands]
    assert (scipy.stats.rankdata(ours) == scipy.stats.rankdata(np.negative(theirs))).all()
    classes = [max(evaluator.get_rank_class(each), 1) for each in theirs]  # 0 is a royal flush
    assert (poker.categories(ours) == 9 - np.array(classes)).all()
    assert len(set(classes)) == len(poker.CATEGORIES)


def test_the_categories_have_their_stated_chances():
    ways = np.array([*poker.CATEGORIES.values()])
    assert ways.sum() == math.comb(52, 7)
    hands = np.random.default_rng(1).permuted(np.tile(np.arange(52), (2**17, 1)), axis=1)
    seen = np.bincount(poker.categories(poker.strengths(hands[:, None, :2], hands[:, 2:7])).ravel())
    assert scipy.stats.chisquare(seen, ways / ways.sum() * len(hands)).pvalue > 1e-3
