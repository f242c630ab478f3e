"""Counting sequences of cards, and the chance of drawing each."""

from collections.abc import Sequence

import numpy as np

from .._numeric.jit import Array, compiled
from .._tables import CardClasses, Tokens


def counted(classes: CardClasses, sequences: Sequence[Tokens]) -> tuple[Array, Array]:
    """Each sequence's cards by denomination, and those whose class is known by class."""
    tokens = _padded(sequences)
    by_token = (tokens[:, :, None] == np.arange(len(classes.token_denomination))).sum(axis=1)
    by_class = by_token[:, : len(classes)]
    return classes.by_denomination(by_class) + by_token[:, len(classes) :], by_class


def chances_in_order(
    classes: CardClasses, shoes: Array, class_shoes: Array, sequences: Sequence[Tokens] | Array
) -> Array:
    """By shoe and sequence, the chance of drawing those cards in that order."""
    chances = np.empty((len(shoes), len(sequences)))
    denominations = classes.token_denomination
    tokens = sequences if isinstance(sequences, np.ndarray) else _padded(sequences)
    card_chances(tokens, denominations, classes.bounds, shoes, class_shoes, chances)
    return chances


def _padded(sequences: Sequence[Tokens]) -> Array:
    """The sequences as rows, filled out with -1."""
    width = max(map(len, sequences))
    rows = [each + (-1,) * (width - len(each)) for each in sequences]
    return np.array(rows, np.intp).reshape(len(rows), width)


@compiled
def card_chances(
    tokens: Array,
    denominations: Array,
    bounds: Array,
    shoes: Array,
    class_shoes: Array,
    chances: Array,
) -> None:
    """Each card's denomination is drawn from `shoes`, and then any class from `class_shoes`."""
    classes = class_shoes.shape[1]
    for shoe in range(len(shoes)):
        size = 0.0
        for each in range(shoes.shape[1]):
            size += shoes[shoe, each]
        for row in range(len(tokens)):
            chance = 1.0
            for place in range(tokens.shape[1]):
                token = tokens[row, place]
                if token < 0:
                    break
                denomination = denominations[token]
                left = shoes[shoe, denomination]
                known = 0
                twins = 0
                for earlier in range(place):
                    if denominations[tokens[row, earlier]] == denomination:
                        left -= 1
                        known += tokens[row, earlier] < classes
                        twins += tokens[row, earlier] == token
                chance *= max(left, 0.0) / max(size - place, 1.0)
                if token < classes:
                    unknown = -float(known)
                    for card in range(bounds[denomination], bounds[denomination + 1]):
                        unknown += class_shoes[shoe, card]
                    copies = max(class_shoes[shoe, token] - twins, 0.0)
                    chance *= copies / unknown if unknown > 0 else 0.0
            chances[shoe, row] = chance
