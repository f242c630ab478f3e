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
        hands.total = rulings.total.column(Rows(hands, np.flatnonzero(hands.size)))
        return hands
    aces = hands.summaries.low_aces.take(hands.summary)
    hands.total = _usual_totals(scoring)[hands.hard_total, np.minimum(aces, _MOST_HIGH_ACES)]
    return hands


@functools.lru_cache(maxsize=8)
def _usual_totals(scoring: Scoring) -> Array:
    """By hard total and number of low aces."""
    aces = range(_MOST_HIGH_ACES + 1)
    hard_totals = range(2 * scoring.target + 1)
    return np.array([[scoring.usual_total(h, n) for n in aces] for h in hard_totals], np.int16)
