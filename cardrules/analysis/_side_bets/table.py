"""A side bet as arrays, which both its exact price and the compiled simulator use.

The function is asked about every case that it can tell apart. `answers` defines the terms.
"""

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ..._cards import ALL_CARDS, Card
from ..._hooks import Upcards
from ..._numeric.garbage import collector_paused
from ..._numeric.jit import Array
from ..._numeric.numbering import distinct_rows
from ..._side_bets import SideBet
from ..._tables import DealerTables
from ...errors import UnsolvableError
from .answers import MAX_CALLS, Answers, DealerCase
from .finished_hands import all_upcards, finished_hands


class SideBetTable(NamedTuple):
    """The number of a bet's line is `lines[row[*hand, upcard, second upcard], column]`.

    `row` has an axis for each card that a hand is dealt. Cards are numbered by their place in
    `ALL_CARDS`, and an axis has length 1 if its card never matters. For a bet that takes `dealer`,
    the column is `column[node]`, for the final node of the dealer's graph. For another that takes
    `dealer_natural` it is 1 on a natural, and otherwise it is 0.
    """

    bet: SideBet
    row: Array
    lines: Array
    column: Array | None

    @property
    def names(self) -> tuple[str | None, ...]:
        """By line number. The first is the loss."""
        return (None, *self.bet.pays)

    @property
    def nets(self) -> tuple[Fraction, ...]:
        """By line number, what a stake of 1 wins."""
        return tuple(map(self.bet.net, self.names))

    def tells_apart(self, cards: Iterable[Card]) -> bool:
        """Whether some of these cards can win other lines than the rest."""
        places = [ALL_CARDS.index(card) for card in cards]
        return any(
            np.ptp(self.row.take(places, axis), axis).any()
            for axis, length in enumerate(self.row.shape)
            if length > 1
        )


@collector_paused()
def tabulate_side_bet(bet: SideBet, tables: DealerTables) -> SideBetTable:
    """Ask a side bet about all the cards that a game can deal.

    Call this inside `tabulate`, since the bet may read more of the dealer than the tables carry.
    """
    answers = Answers(bet, tables)
    column = None
    if "dealer" in bet.arguments:
        answer, column = finished_hands(answers, tables)
    else:
        answer = _by_first_cards(answers, tables)
    row, lines = _compressed(answers, answer, tables)

    # A card that the shoe lacks is never looked up, so any other may stand in for it.
    place_of = {card: place for place, card in enumerate(tables.classes.cards)}
    places = [place_of.get(card, 0) for card in ALL_CARDS]
    require_few_openings(bet, [len(places) if length > 1 else 1 for length in row.shape])
    for axis, length in enumerate(row.shape):
        if length > 1:
            row = row.take(places, axis)
    return SideBetTable(bet, row.astype(np.int32), lines, column)


def require_few_openings(bet: SideBet, shape: Iterable[int]) -> None:
    """Refuse an array with an axis for each opening card, if it would be too large."""
    if math.prod(shape) > MAX_CALLS:
        raise UnsolvableError(
            f"The side bet {bet.name} turns on more than four of the cards that are dealt, which "
            "is the solver's limit."
        )


def _by_first_cards(answers: Answers, tables: DealerTables) -> Array:
    """For a bet that does not take `dealer`: the answer, by up-cards and column."""
    arguments = answers.bet.arguments
    shown = all_upcards(tables) if "upcards" in arguments else [()]
    cases = []
    for upcards in shown:
        if "dealer_natural" in arguments:
            # What cannot happen is never asked. The other case fills its column.
            possible = _naturals_possible(tables, upcards) or [False]
            cases += [DealerCase(upcards, possible[0]), DealerCase(upcards, possible[-1])]
        else:
            cases.append(DealerCase(upcards, False))
    answer = answers.of(cases).reshape(len(shown), -1)
    for upcards, found in zip(shown, answer, strict=True):
        answers.require_no_fault(upcards, found)
    return answer


def _naturals_possible(tables: DealerTables, upcards: Upcards) -> list[bool]:
    """Which of no natural and a natural can follow these up-cards."""
    dealers = tables.dealers
    nodes = np.array([dealers.summaries.find(upcards)])
    possible: set[bool] = set()
    while len(nodes := nodes[nodes >= 0]):
        is_known = dealers.is_first_two[nodes]
        possible.update(dealers.has_natural[nodes[is_known]].tolist())
        nodes = dealers.after[nodes[~is_known]].ravel()
    return sorted(possible)


def _compressed(answers: Answers, answer: Array, tables: DealerTables) -> tuple[Array, Array]:
    """`row` over the shoe's own cards, and `lines`."""
    by_hand, hand_group = distinct_rows(answers.lines().T)
    by_upcards, upcards_group = distinct_rows(answer)
    distinct, row = distinct_rows(by_hand[:, by_upcards].reshape(-1, answer.shape[1]))
    row = row.reshape(len(by_hand), len(by_upcards))
    cards = len(tables.classes.cards)
    hand_axes = _as_axes(
        hand_group, [cards] * answers.hand_size, tables.game.referee.deal.seat_cards
    )
    shown = tables.shown.count if len(upcards_group) > 1 else 0
    upcard_axes = _as_axes(upcards_group, [cards] * shown, 2)
    require_few_openings(answers.bet, (*hand_axes.shape, *upcard_axes.shape))
    return row[hand_axes[..., None, None], upcard_axes], distinct


def _as_axes(groups: Array, shape: list[int], axes: int) -> Array:
    """Groups of cards on so many axes. One along which they never differ has length 1."""
    grid = groups.reshape(shape + [1] * (axes - len(shape)))
    for axis in range(grid.ndim):
        first = grid.take([0], axis)
        if (grid == first).all():
            grid = first
    return grid
