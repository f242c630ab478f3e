"""Giving rows of hands their totals."""

import functools

import numpy as np

from .._numeric.jit import Array
from .._scoring import Scoring
from .domains import Hands
from .rows import Rows
from .rulings import Rulings

_MOST_HIGH_ACES = 3
"""No target has room for more aces than this to count 11."""


def scored(hands: Hands, rulings: Rulings) -> Hands:
    """The hands, with `total` filled in."""
    scoring = hands.game.scoring
    if scoring.has_own_total:
        hands.total = rulings.hook("hand_total").column(Rows(hands, np.flatnonzero(hands.size)))
        return hands
    aces = hands.summaries.low_aces.take(hands.summary)
    hard_total = np.minimum(hands.hard_total, scoring.target)
    table = _high_aces_add(scoring)
    places = hard_total * table.shape[1] + np.minimum(aces, _MOST_HIGH_ACES)
    hands.total = hands.hard_total + table.take(places)
    return hands


@functools.lru_cache(maxsize=8)
def _high_aces_add(scoring: Scoring) -> Array:
    """By hard total and number of low aces."""
    aces = range(_MOST_HIGH_ACES + 1)
    hard_totals = range(scoring.target + 1)
    return np.array([[scoring.usual_total(h, n) - h for n in aces] for h in hard_totals], np.int16)
