"""All of a hand but its cards."""

import operator
from collections.abc import Hashable
from typing import Any, NamedTuple

from .._hand_facts import History
from .._hands import Hand
from .._numeric.numbering import Numbering
from ..amounts import Exact


class Situation(NamedTuple):
    """A hand's raises and stake, and whether it was split or redrawn."""

    raises: tuple[Exact, ...] = ()
    stake: Exact = 1
    split_from: int | None = None
    split_ace: bool = False
    redrawn: int = 0
    hand_count: int = 1

    @property
    def doubled(self) -> int:
        return len(self.raises)

    @property
    def bet(self) -> Exact:
        return 1 + sum(self.raises)

    @staticmethod
    def of(hand: Hand, hand_count: int) -> "Situation":
        return Situation(
            hand.raises, hand.stake, hand.split_from, hand.split_ace, hand.redrawn, hand_count
        )


# A long hand may have forgotten what it was split from, so that is never taken as known.
_KNOWN_FACTS = ("raises", "doubled", "bet", "stake", "split_ace", "redrawn", "hand_count")


class Situations(Numbering[Situation]):
    """The situations that one side's hands come to. The first is that of the deal."""

    def __init__(self, *, is_dealer: bool) -> None:
        super().__init__([Situation(stake=0 if is_dealer else 1)])
        self._is_dealer = is_dealer
        self._histories: dict[int, History] = {}
        self._shared: dict[tuple[int, ...], dict[tuple[str, Any], Hashable]] = {}

    def history(self, number: int) -> History:
        """A situation, as a `Hand` holds it."""
        if number not in self._histories:
            raises, stake, split_from, split_ace, redrawn, _ = self[number]
            history = History(self._is_dealer, raises, stake, split_from, split_ace, redrawn)
            self._histories[number] = history
        return self._histories[number]

    def shared_by(self, numbers: tuple[int, ...]) -> dict[tuple[str, Any], Hashable]:
        """The facts in which some situations agree, with their values."""
        if numbers not in self._shared:
            shared = self._shared[numbers] = {}
            situations = [self[number] for number in numbers]
            for fact in _KNOWN_FACTS:
                values = set(map(operator.attrgetter(fact), situations))
                if len(values) == 1:
                    shared[fact, None] = values.pop()
        return self._shared[numbers]
