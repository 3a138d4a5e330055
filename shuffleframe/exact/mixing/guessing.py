"""Guessing each card in turn and then seeing it, knowing the order before the shuffle.

Each player counts its right guesses in each deck. None is the best against every shuffle.

References
----------
Bayer and Diaconis, "Trailing the dovetail shuffle to its lair", Ann. Appl. Probab. 2 (1992).
Diaconis, Fulman and Holmes, "Analysis of casino shelf shuffling machines", Ann. Appl. Probab. 23
(2013).
"""

import numpy as np

from shuffleframe.contracts import Array, kernel


def fair_guesses(size: int) -> float:
    """Return the mean score, on a fair deck, of any player who remembers the cards."""
    return sum(1 / left for left in range(1, size + 1))


@kernel
def longest_run(orders: Array) -> Array:
    """Guess the head of the longest run of unseen cards. Good against riffles."""
    right, size = np.zeros(len(orders), np.int64), orders.shape[1]
    for r in range(len(orders)):
        lengths = np.zeros(size + 1, np.int64)  # of the run that each card heads
        lengths[0], guess = size, 0
        for card in orders[r]:
            right[r] += card == guess
            head = np.int64(card)
            while not lengths[head]:
                head -= 1
            lengths[card + 1] += head + lengths[head] - card - 1
            lengths[head] = card - head
            if head == guess:
                guess = int(lengths.argmax())
    return right


@kernel
def zigzag(orders: Array) -> Array:
    """Guess the next unseen card in the direction of the last step. Good against shelves."""
    right, size = np.zeros(len(orders), np.int64), orders.shape[1]
    for r in range(len(orders)):
        seen, last, step = np.zeros(size, np.bool_), -1, 1
        for card in orders[r]:
            guess = last + step
            while not 0 <= guess < size or seen[guess]:
                step = step if 0 <= guess < size else -step
                guess += step
            right[r] += card == guess
            seen[card], last, step = True, int(np.int64(card)), 1 if card > last else -1
    return right


@kernel
def follower(orders: Array) -> Array:
    """Guess the unseen card that followed the last one. Good against cuts and packets."""
    right, size = np.zeros(len(orders), np.int64), orders.shape[1]
    for r in range(len(orders)):
        seen, guess = np.zeros(size, np.bool_), 0
        for card in orders[r]:
            while seen[guess]:
                guess = (guess + 1) % size
            right[r] += card == guess
            seen[card], guess = True, int(np.int64(card))
    return right


@kernel
def patient(orders: Array) -> Array:
    """Guess the first unseen card, until it comes. Good where cards stay near their places."""
    right = np.zeros(len(orders), np.int64)
    for r in range(len(orders)):
        seen, guess = np.zeros(orders.shape[1], np.bool_), 0
        for card in orders[r]:
            while seen[guess]:
                guess += 1
            right[r] += card == guess
            seen[card] = True
    return right


def played(orders: Array) -> list[Array]:
    return [player(orders) for player in (longest_run, zigzag, follower, patient)]


def best(scores: list[Array]) -> float:
    """Return the average score of the player who did best."""
    return max(float(each.mean()) for each in scores)
