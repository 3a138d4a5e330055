"""Known bugs as other people write them, unlike the zoo's: other directions, piles and sorts.

VERSIONS pairs each with its cause. UNNAMED holds unfair shuffles that no built-in cause describes.
"""

import functools
import hashlib
import math
import random

import numpy as np

VERSIONS, UNNAMED = [], []


def version(cause):
    def note(function):
        VERSIONS.append((function, cause)) if cause else UNNAMED.append(function)
        return function

    return note


def swap(cards, i, j):
    cards[i], cards[j] = cards[j], cards[i]


@version("not-a-permutation")
def swap_without_temporary(cards, rng):
    for i in range(len(cards)):
        j = rng.randint(i, len(cards) - 1)
        cards[i] = cards[j]
        cards[j] = cards[i]


@version("constant")
def shuffles_a_copy(cards, rng):
    rng.shuffle(list(cards))


@version("constant")
def fixed_seed(cards, rng):
    random.Random(42).shuffle(cards)


@version("naive-swap")
def naive_downward(cards, rng):
    for i in reversed(range(len(cards))):
        swap(cards, i, int(rng.random() * len(cards)))


@version("naive-swap")
def naive_never_itself(cards, rng):
    for i in range(len(cards)):
        swap(cards, i, (i + rng.randint(1, len(cards) - 1)) % len(cards))


@version("naive-swap")
def naive_short_range(cards, rng):
    for i in range(len(cards)):
        swap(cards, i, rng.randrange(len(cards) - 1))


@version("sattolo")
def sattolo_upward(cards, rng):
    for i in range(len(cards) - 1):
        swap(cards, i, rng.randint(i + 1, len(cards) - 1))


@version("off-by-one")
def upward_stops_early(cards, rng):
    for i in range(len(cards) - 2):
        swap(cards, i, rng.randrange(i, len(cards)))


@version("off-by-one")
def never_picks_zero(cards, rng):
    for i in range(len(cards) - 1, 0, -1):
        swap(cards, i, rng.randint(1, i))


@version("off-by-one")
def pile_never_picks_last(cards, rng):
    return [cards.pop(rng.randrange(max(len(cards) - 1, 1))) for _ in range(len(cards))]


@version("off-by-one")
def never_inserts_last(cards, rng):
    dealt = cards[:1]
    for card in cards[1:]:
        dealt.insert(rng.randrange(len(dealt)), card)
    return dealt


@version("rounded-index")
def rounded_upward(cards, rng):
    for i in range(len(cards)):
        swap(cards, i, i + round(rng.random() * (len(cards) - 1 - i)))


@version("rounded-index")
def rounded_pile(cards, rng):
    return [cards.pop(round(rng.random() * (len(cards) - 1))) for _ in range(len(cards))]


@version("modulo-bias")
def byte_modulo_pile(cards, rng):
    return [cards.pop(byte % len(cards)) for byte in rng.randbytes(len(cards))]


@version("modulo-bias")
def byte_modulo_growing(cards, rng):
    for i in range(1, len(cards)):
        swap(cards, i, rng.getrandbits(8) % (i + 1))


@version("modulo-bias")
def percent_modulo_upward(cards, rng):
    for i in range(len(cards)):
        swap(cards, i, i + rng.randrange(100) % (len(cards) - i))


@version("random-comparator")
def three_way_comparator(cards, rng):
    return sorted(cards, key=functools.cmp_to_key(lambda a, b: rng.randint(-1, 1)))


@version("random-comparator")
def coin_merge_sort(cards, rng):
    runs = [[card] for card in cards]
    while len(runs) > 1:
        merged = []
        for left, right in zip(runs[::2], [*runs[1::2], []], strict=False):
            run = []
            while left and right:
                run.append((left if rng.random() < 0.5 else right).pop(0))
            merged.append(run + left + right)
        runs = merged
    return runs[0]


@version("random-comparator")
def coin_insertion_sort(cards, rng):
    for i in range(1, len(cards)):
        while i and rng.random() - 0.5 > 0:
            swap(cards, i, i - 1)
            i -= 1


@version("tied-keys")
def keys_to_a_hundred(cards, rng):
    cards.sort(key=lambda card: rng.randint(1, 100))


@version("tied-keys")
def keys_to_the_length(cards, rng):
    return sorted(cards, key=lambda card: int(rng.random() * len(cards)))[::-1]


@version("too-few-swaps")
def one_swap_a_card(cards, rng):
    for _ in cards:
        swap(cards, *rng.sample(range(len(cards)), 2))


@version("too-few-swaps")
def half_a_loop(cards, rng):
    for i in range(len(cards) // 2):
        swap(cards, i, rng.randrange(i, len(cards)))


@version("too-few-riffles")
def riffles_from_exact_halves(cards, rng):
    for _ in range(4):
        left, right, cards = cards[: len(cards) // 2], cards[len(cards) // 2 :], []
        while left and right:
            cards.append((left if rng.random() < 0.5 else right).pop(0))
        cards += left + right
    return cards


@version("too-few-riffles")
def riffles_and_a_cut(cards, rng):
    for _ in range(3):
        half = sum(rng.random() < 0.5 for _ in cards)
        left, right, cards = cards[:half], cards[half:], []
        while left or right:
            cards.append((left if rng.randrange(len(left + right)) < len(left) else right).pop(0))
    packet = rng.randrange(len(cards))
    return cards[packet:] + cards[:packet]


@version("rotation")
def three_cuts(cards, rng):
    for _ in range(3):
        packet = rng.randint(1, len(cards) - 1)
        cards = cards[packet:] + cards[:packet]
    return cards


@version("affine")
def stride_modulo_a_prime(cards, rng):
    stride, start = rng.randrange(1, 101), rng.randrange(101)
    return [cards[i] for i in ((start + stride * k) % 101 for k in range(101)) if i < len(cards)]


@version("parity")
def many_true_swaps(cards, rng):
    for _ in range(4 * len(cards) + 1):
        i = rng.randrange(len(cards))
        swap(cards, i, i - rng.randrange(1, len(cards)))


@version("small-seed")
def seeded_by_twelve_bits(cards, rng):
    random.Random(rng.getrandbits(12)).shuffle(cards)


@version("small-seed")
def keyed_by_a_six_digit_code(cards, rng):
    code = rng.randrange(10**6)
    cards.sort(key=lambda card: hashlib.md5(b"%d:%d" % (code, card)).digest())


@version("weak-generator")
def c_library_low_bits(cards, rng):
    state = rng.getrandbits(31)
    for i in range(len(cards)):
        state = (1103515245 * state + 12345) % 2**31
        swap(cards, i, i + state % (len(cards) - i))


@version("weak-generator")
def randu_from_a_pile(cards, rng):
    state, dealt = rng.getrandbits(31) | 1, []
    while cards:
        state = 65539 * state % 2**31
        dealt.append(cards.pop(int(state / 2**31 * len(cards))))
    return dealt


@version("skipped-shuffles")
def swallowed_error(cards, rng):
    return cards if rng.random() < 0.02 else rng.sample(cards, len(cards))


@version("skipped-shuffles")
def stale_cache(cards, rng):
    if not hasattr(rng, "cached") or rng.random() > 0.01:
        rng.cached = rng.sample(cards, len(cards))
    return rng.cached


@version("carried-over")
def swaps_on_the_last_deck(cards, rng):
    deck = rng.__dict__.setdefault("deck", cards)
    for _ in cards:
        swap(deck, rng.randrange(len(deck)), rng.randrange(len(deck)))
    return deck


@version("local-mixing")
def within_pages(cards, rng):
    pages = [cards[start : start + 5] for start in range(0, len(cards), 5)]
    return [card for page in pages for card in rng.sample(page, len(page))]


@version("local-mixing")
def pages_and_their_order(cards, rng):
    pages = [cards[start : start + 4] for start in range(0, len(cards), 4)]
    rng.shuffle(pages)
    return [card for page in pages for card in rng.sample(page, len(page))]


@version("local-mixing")
def streaming_buffer(cards, rng):
    held = cards[: len(cards) // 3]
    for card in cards[len(held) :]:
        slot = rng.randrange(len(held))
        yield held[slot]
        held[slot] = card
    yield from rng.sample(held, len(held))


@version("one-axis")
def within_each_row(board, rng):
    for row in board:
        rng.shuffle(row)


@version("one-axis")
def rows_then_columns(board, rng):
    mixed = [rng.sample(row, len(row)) for row in board]
    columns = [rng.sample(column, len(column)) for column in zip(*mixed, strict=True)]
    return list(zip(*columns, strict=True))


@version("")
def first_card_favoured(cards, rng):
    rng.shuffle(cards)
    if rng.random() < 0.05:
        swap(cards, 0, cards.index(max(cards)))


@version("")
def no_card_stays_put(cards, rng):
    start = list(cards)
    while any(a == b for a, b in zip(cards, start, strict=True)):
        rng.shuffle(cards)


@version("")
def weighted_playlist(cards, rng):
    return sorted(cards, key=lambda card: -math.log(1 - rng.random()) / (1 + card % 3))


@version("")
def two_cards_kept_apart(cards, rng):
    rng.shuffle(cards)
    while abs(cards.index(0) - cards.index(1)) == 1:
        rng.shuffle(cards)


@version("")
def sum_of_two_dice(cards, rng):
    for i in range(len(cards) - 1, 0, -1):
        swap(cards, i, int((rng.random() + rng.random()) / 2 * (i + 1)))


@version("")
def best_of_two_shuffles(cards, rng):
    tries = [rng.sample(cards, len(cards)) for _ in range(2)]
    return max(tries, key=lambda order: np.abs(np.diff(order)).sum())


@version("")
def first_hand_sorted(cards, rng):
    rng.shuffle(cards)
    cards[:5] = sorted(cards[:5])
