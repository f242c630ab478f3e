"""A side bet as arrays, which both its exact price and the compiled simulator use.

The function is asked about every case that it can tell apart. `answers` defines the terms.
"""

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ..._cards import STANDARD_DECK, Card
from ..._hooks import Upcards
from ..._numeric.garbage import collector_paused
from ..._numeric.jit import Array
from ..._numeric.numbering import distinct_rows
from ..._side_bets import SideBet
from ..._tables import DealerTables
from .answers import Answers, DealerCase
from .finished_hands import all_upcards, finished_hands


class SideBetTable(NamedTuple):
    """The number of a bet's line is `lines[row[first, second, upcard, second upcard], column]`.

    Cards are numbered by their place in `STANDARD_DECK`, and an axis of `row` has length 1 if its
    card never matters. For a bet that takes `dealer`, the column is `column[node]`, for the final
    node of the dealer's graph. For another that takes `dealer_natural` it is 1 on a natural, and
    otherwise it is 0.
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
        places = [STANDARD_DECK.index(card) for card in cards]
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
    row, lines = _compressed(answers.lines(), answer, tables)

    # A card that the shoe lacks is never looked up, so any other may stand in for it.
    place_of = {card: place for place, card in enumerate(tables.classes.cards)}
    places = [place_of.get(card, 0) for card in STANDARD_DECK]
    for axis, length in enumerate(row.shape):
        if length > 1:
            row = row.take(places, axis)
    return SideBetTable(bet, row.astype(np.int32), lines, column)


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
    for _ in range(len(upcards), 2):
        nodes = dealers.after[nodes[nodes >= 0]].ravel()
    return sorted(set(dealers.has_natural[nodes[nodes >= 0]].tolist()))


def _compressed(lines: Array, answer: Array, tables: DealerTables) -> tuple[Array, Array]:
    """`row` over the shoe's own cards, and `lines`, from the lines by answer and hand."""
    by_hand, hand_group = distinct_rows(lines.T)
    by_upcards, upcards_group = distinct_rows(answer)
    distinct, row = distinct_rows(by_hand[:, by_upcards].reshape(-1, answer.shape[1]))
    row = row.reshape(len(by_hand), len(by_upcards))
    cards = len(tables.classes.cards)
    hand_axes = _two_axes(hand_group, cards)
    upcard_axes = _two_axes(upcards_group, cards)
    return row[hand_axes[:, :, None, None], upcard_axes], distinct


def _two_axes(groups: Array, cards: int) -> Array:
    """The groups of no card, one or two as a grid, less any axis along which they never differ."""
    grid = groups.reshape(math.gcd(len(groups), cards), -1)
    if (grid == grid[:1]).all():
        grid = grid[:1]
    if (grid == grid[:, :1]).all():
        grid = grid[:, :1]
    return grid
