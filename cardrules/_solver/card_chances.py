"""Counting sequences of cards, and the chance of drawing each."""

import itertools
from collections.abc import Sequence

import numpy as np

from .._numeric.jit import Array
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
    """By shoe and sequence, the chance of drawing those cards in that order.

    Each card's denomination is drawn from `shoes`, and then any class from `class_shoes`.
    """
    tokens = sequences if isinstance(sequences, np.ndarray) else _padded(sequences)
    is_card = tokens >= 0
    is_known = is_card & (tokens < len(classes))
    denominations = np.where(is_card, classes.token_denomination[tokens], -1)
    # By shoe and number of cards, in how many orders any can be drawn.
    any_orders = np.ones((len(shoes), tokens.shape[1] + 1))
    cards_left = shoes.sum(axis=1, keepdims=True) - np.arange(tokens.shape[1])
    any_orders[:, 1:] = np.maximum(cards_left, 1).cumprod(axis=1)
    chances: Array = _orders(shoes, denominations) / any_orders[:, is_card.sum(axis=1)]
    if not is_known.any():
        return chances
    of_classes = _orders(class_shoes, np.where(is_known, tokens, -1))
    of_any = _orders(classes.by_denomination(class_shoes), np.where(is_known, denominations, -1))
    # Dividing by infinity gives 0 where the shoe cannot deal them.
    with_classes: Array = chances * of_classes / np.where(of_any > 0, of_any, np.inf)
    return with_classes


def _orders(counts: Array, kinds: Array) -> Array:
    """By row of `counts` and row of `kinds`, in how many orders cards of those kinds can be drawn.

    A kind is a column of `counts`, or -1 for no card.
    """
    width = kinds.shape[1]
    places = np.arange(width)
    is_earlier = places[:, None] > places
    earlier = ((kinds[:, :, None] == kinds[:, None, :]) & is_earlier).sum(axis=2)
    # By row of counts, kind, and how many of that kind came earlier. The last kind is no card.
    ways = np.ones((len(counts), counts.shape[1] + 1, width))
    ways[:, :-1] = np.maximum(counts[:, :, None] - places, 0)
    orders = np.ones((len(counts), len(kinds)))
    for place in range(width):
        orders *= ways[:, kinds[:, place], earlier[:, place]]
    return orders


def _padded(sequences: Sequence[Tokens]) -> Array:
    """The sequences as rows, filled out with -1."""
    columns = list(itertools.zip_longest(*sequences, fillvalue=-1))
    return np.array(columns, np.intp).reshape(len(columns), len(sequences)).T
