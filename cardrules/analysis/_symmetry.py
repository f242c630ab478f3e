"""Which suits a game treats alike, so that one solve can serve for each of them.

A rule such as "all of one suit" makes the tables tell suits apart, though it favours none. Every
move's value is a ratio of polynomials in the shoe's counts. So suits are alike if exchanging them
in a random shoe changes no value, since unequal polynomials all but never agree at a random point.
"""

import itertools

import numpy as np

from .._cards import SUITS, Card
from .._numeric.jit import Array
from .._solver import Evaluation, Model
from .._tables import CardClasses, Tables

_LEAST_SAVING = 12
"""Finding out takes from two to eight solves, so it is skipped where few could be saved."""
_EXCHANGES = (tuple(SUITS), *itertools.combinations(SUITS, 2))
"""Each suit in one of these takes the next one's place. Most games need only the first."""
_ROUNDING_NOISE = 1e-12


def alike_classes(model: Model) -> Array:
    """By class, the first class that stands in the same place in this game and shoe."""
    tables = model.tables
    classes = tables.classes
    first: Array = np.arange(len(classes))
    if len(classes) - len(classes.value) < _LEAST_SAVING:
        return first

    shoe = classes.supply * np.random.default_rng(0).uniform(0.5, 1, len(classes))
    values = _all_values(tables, shoe)
    for suits in _EXCHANGES:
        swapped = _swapped(classes, suits)
        if swapped is None or (first[swapped] == first).all():
            continue
        if (model.counts[swapped] != model.counts).any():
            continue
        if np.abs(_all_values(tables, shoe[swapped]) - values).max() < _ROUNDING_NOISE:
            for _ in suits:
                first = np.minimum(first, first[swapped])
    return first


def _swapped(classes: CardClasses, suits: tuple[str, ...]) -> Array | None:
    """By class, the class with these suits exchanged, if there is one of the same denomination."""
    suit_after: dict[str | None, str] = dict(itertools.pairwise([*suits, suits[0]]))
    numbers = {frozenset(cards): number for number, cards in enumerate(classes.members)}
    swapped = []
    for number, cards in enumerate(classes.members):
        after = frozenset(Card(card.rank, suit_after.get(card.suit, card.suit)) for card in cards)
        found = numbers.get(after)
        if found is None or classes.denomination[found] != classes.denomination[number]:
            return None
        swapped.append(found)
    return np.array(swapped)


def _all_values(tables: Tables, counts: Array) -> Array:
    """The edge, and the value of every move, taken or not. A swap reorders them, so sort them."""
    best = Evaluation(Model(tables, counts, exact=False))
    leaving = best.leaving - best.staying * tables.players.early
    return np.concatenate([[best.house_edge], np.sort(best.values, None), np.sort(leaving, None)])
