from fractions import Fraction

import pytest

import shuffleframe as sf


def drawing(below):
    def shuffle(cards, rng):
        for i in range(len(cards) - 1, 0, -1):
            j = below(i + 1, rng)
            cards[i], cards[j] = cards[j], cards[i]

    return shuffle


def until_in_range(k, rng):
    while True:
        if (value := rng.getrandbits(2)) < k:
            return value


def redrawn(k, rng):
    value = rng.getrandbits(2)
    while value >= k:
        value = rng.getrandbits(2)
    return value


def below_a_multiple(k, rng):
    while (word := rng.getrandbits(32)) >= 2**32 - 2**32 % k:
        pass
    return word % k


def multiply_and_reject(k, rng):
    while True:
        product = rng.getrandbits(32) * k
        if product & 0xFFFFFFFF >= 2**32 % k:
            return product >> 32


def picks_until_new(cards, rng):
    result = []
    while len(result) < len(cards):
        card = cards[int(rng.random() * len(cards))]
        if card not in result:
            result.append(card)
    return result


def nested(cards, rng):
    while True:
        picks = []
        for _ in cards:
            picks.append(until_in_range(len(cards), rng))
        if len(set(picks)) == len(cards):
            return picks


FAIR = [*map(drawing, [until_in_range, redrawn, below_a_multiple, multiply_and_reject])]


@pytest.mark.parametrize("shuffle", [*FAIR, picks_until_new, nested])
def test_simple_rejection_is_summed_exactly(shuffle):
    report = sf.prove(shuffle, size=3, seed=1)
    assert (report.verdict, report.total_variation) == ("pass", "0"), report.summary


def test_the_rounds_of_an_outer_loop_are_not_retries():
    def two_swaps(cards, rng):
        for _ in range(2):
            while True:
                i = rng.randrange(4)
                if i < 3:
                    break
            if i == 0:
                cards.reverse()

    # Reversed once in two tries, each of chance 1/3.
    assert sf.prove(two_swaps, size=2, seed=1).proofs[0].chances == {"0 1": "5/9", "1 0": "4/9"}


@pytest.mark.parametrize("kept_in", ["a variable", "an iterator"])
def test_a_count_of_tries_is_not_overlooked(kept_in):
    def counted(cards, rng):
        tries = 0
        while tries < 3 and rng.randrange(2):
            tries += 1
        return cards[::-1] if tries == 3 else cards

    def iterated(cards, rng):
        tries = iter(range(2))
        while rng.randrange(2):
            if next(tries, None) is None:
                return cards[::-1]
        return cards

    shuffle = counted if kept_in == "a variable" else iterated
    assert sf.prove(shuffle, size=2, seed=1).proofs[0].chances == {"0 1": "7/8", "1 0": "1/8"}


def recursive(k, rng):
    value = rng.getrandbits(2)
    return value if value < k else recursive(k, rng)


def test_other_rejection_gets_bounds_and_no_pass():
    report = sf.prove(drawing(recursive), size=3, budget=20_000, seed=1)
    low, high = report.total_variation_bounds
    assert (report.verdict, report.total_variation) == ("inconclusive", None)
    assert low == 0 < high < 0.01


def test_bounds_can_prove_a_bias():
    def never_the_same(cards, rng):
        result = rng.sample(cards, len(cards))
        return result if result != cards else never_the_same(cards, rng)

    report = sf.prove(never_the_same, size=3, budget=2000, seed=1)
    low, high = report.total_variation_bounds
    assert (report.verdict, report.total_variation) == ("fail", None)
    assert low <= Fraction(1, 6) <= high < low + 1e-6
