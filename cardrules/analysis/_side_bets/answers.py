"""Calling a side bet's function.

Its arguments have two sides: the seat's first hand as dealt, and a `DealerCase`. For one dealer
case, the bet's line for every such hand is called an *answer*. Both sides are grouped by what the
function reads (see `cases`), so it is called once for each pair of groups.
"""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..._hands import Hand
from ..._hooks import Upcards
from ..._numeric.jit import Array
from ..._numeric.numbering import Numbering
from ..._side_bets import SideBet
from ..._tables import DealerTables
from ..._tracing.proxies import Read
from ...errors import PluginError, UnsolvableError
from .cases import Cases

MAX_CALLS = 8_000_000
"""Enough for a bet on the ranks and suits of four cards."""
MAX_HANDS = 150_000
"""Enough for every order of three cards."""

_LOSS = 0
_FAULT = -1
"""In place of a line, where the function failed on cards that the shoe may not have."""


class DealerCase(NamedTuple):
    """A side bet's arguments, but for the seat's hand."""

    upcards: Upcards
    dealer_natural: bool
    dealer: Hand = Hand(is_dealer=True)


class Answers:
    """Calls a bet's function, and numbers its distinct answers."""

    def __init__(self, bet: SideBet, tables: DealerTables) -> None:
        self.bet = bet
        self._fault: PluginError | None = None
        self._copies = tables.classes.copies
        self._line_numbers = {line: number for number, line in enumerate((None, *bet.pays))}
        self.hand_size = tables.game.referee.deal.seat_cards if "hand" in bet.arguments else 0
        if len(tables.classes.cards) ** self.hand_size > MAX_HANDS:
            raise UnsolvableError(
                f"The side bet {bet.name} takes a hand of {self.hand_size} cards, which can be "
                f"dealt in more than {MAX_HANDS:,} ways, the solver's limit."
            )
        hands = [tables.game.new_hand]
        for _ in range(self.hand_size):
            hands = [hand.with_card(card) for hand in hands for card in tables.classes.cards]
        self.every_hand = hands
        """Each hand that is dealt, or one of no cards if the bet does not take it."""
        self._hands = Cases([(hand,) for hand in hands], complete=True)
        self._numbers: dict[tuple[int, ...], int] = {}
        """The answers so far, each as a line for every group of hands that there then was."""
        self._distinct: Numbering[bytes] = Numbering()
        self._lines: list[Array] = []
        """By answer and hand."""

    def of(
        self, cases: list[DealerCase], watch: Callable[[set[Read]], None] | None = None
    ) -> Array:
        """The number of each case's answer.

        If the cases only stand for others, give `watch`. It is shown the reads as they grow.
        """
        grouped = Cases(cases, complete=watch is None)

        def answer(upcards: Upcards, dealer_natural: bool, dealer: Hand) -> int:
            if watch:
                watch(grouped.reads)
            self.require_within_limit(len(grouped))
            return self.to(DealerCase(upcards, dealer_natural, dealer))

        numbers = np.array(grouped.answers(answer))
        if watch:
            watch(grouped.reads)
        found: Array = numbers[grouped.group]
        return found

    def require_within_limit(self, dealer_cases: int) -> None:
        if dealer_cases * len(self._hands) > MAX_CALLS:
            raise UnsolvableError(
                f"The side bet {self.bet.name} tells more than {MAX_CALLS:,} cases apart, the "
                "solver's limit. Have it read `values` or `total` in place of some cards."
            )

    def to(self, case: DealerCase) -> int:
        """The number of the answer to one dealer case."""
        lines = tuple(self._hands.answers(self._lines_against(case)))
        if lines not in self._numbers:
            by_hand = np.array(lines, np.int16)[self._hands.group]
            self._numbers[lines] = self._distinct.number(by_hand.tobytes())
            if len(self._distinct) > len(self._lines):
                self._lines.append(by_hand)
        return self._numbers[lines]

    def _lines_against(self, case: DealerCase) -> Callable[[Hand], int]:
        """A faster `_checked_line` for one dealer case. It may be called millions of times."""
        function = self.bet.function
        line_numbers = self._line_numbers
        given = {name: getattr(case, name, None) for name in self.bet.arguments}
        takes_hand = "hand" in given

        def line_of(hand: Hand) -> int:
            if takes_hand:
                given["hand"] = hand
            try:
                return line_numbers[function(**given)]
            except (Exception, SystemExit):
                return self._checked_line(case, hand)

        return line_of

    def _checked_line(self, case: DealerCase, hand: Hand) -> int:
        try:
            name = self.bet.line(hand=hand, **case._asdict())
        except PluginError as error:
            return self._put_off(error, hand, case.upcards)
        return self._line_numbers[name]

    def _put_off(self, error: PluginError, hand: Hand, upcards: Upcards) -> int:
        """A pay table for one deck needs no line for two of one card, so that may be no fault."""
        if self._can_deal(hand, upcards):
            raise error
        self._fault = self._fault or error
        return _FAULT

    def _can_deal(self, hand: Hand, upcards: Upcards) -> bool:
        return Counter((*hand.cards, *upcards)) <= self._copies

    def require_no_fault(self, upcards: Upcards, answers: Array) -> None:
        """Raise a failure that was put off, if it stands for cards that the shoe does have."""
        if self._fault:
            for answer in np.unique(answers[answers >= 0]).tolist():
                failed = np.flatnonzero(self._lines[answer] == _FAULT)
                if any(self._can_deal(self.every_hand[hand], upcards) for hand in failed):
                    raise self._fault

    def lines(self) -> Array:
        """By answer and hand."""
        lines = np.stack(self._lines)
        lines[lines == _FAULT] = _LOSS
        return lines
