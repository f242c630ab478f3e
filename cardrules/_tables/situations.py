"""All of a hand but its cards."""

import functools
import operator
from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

from .._hand_facts import DEALERS, UNPLAYED, History
from .._hands import Hand
from .._numeric.numbering import Numbering


class Situation(NamedTuple):
    """A hand's history, and where it stands in its seat's turn."""

    history: History = UNPLAYED
    hand_count: int = 1
    owed: int = 0
    """How many cards it must still be dealt before it is asked anything."""
    ends: bool = False
    """Whether a house action has made it stand, once it has those cards."""

    @staticmethod
    def of(hand: Hand, hand_count: int, owed: int = 0) -> "Situation":
        return Situation(hand._facts.untraced().history, hand_count, owed)

    def among(self, hand_count: int) -> "Situation":
        """The same, when the seat has so many hands."""
        return Situation(self.history, hand_count, self.owed, self.ends)

    def after_draw(self) -> "Situation":
        """The same, when the hand has taken a card."""
        return Situation(self.history, self.hand_count, max(self.owed - 1, 0), self.ends)

    def without_origin(self) -> "Situation":
        """The same, for a hand that was neither split nor switched."""
        return Situation(_without_origin(self.history), 1, self.owed, self.ends)

    @property
    def actions_taken(self) -> int:
        """How many house actions and redraws it has taken."""
        return len(self.history.taken) + self.history.redrawn


@functools.lru_cache(maxsize=1 << 12)
def _without_origin(history: History) -> History:
    return history._replace(split_from=None, switched_at=None)


@functools.cache
def _getter(fact: str) -> Callable[[Situation], Any]:
    return operator.attrgetter(f"history.{fact}" if hasattr(History, fact) else fact)


# A long hand may have forgotten that it was split or switched, so neither is ever taken as known.
_KNOWN_FACTS = (
    *("raises", "doubled", "bet", "stake", "split_ace", "redrawn", "taken"),
    *("hand_count", "owed", "ends"),
)


class Situations(Numbering[Situation]):
    """The situations that one side's hands come to. The first is that of a hand as dealt."""

    def __init__(self, *, is_dealer: bool) -> None:
        super().__init__([Situation(DEALERS if is_dealer else UNPLAYED)])
        self._shared: dict[tuple[int, ...], dict[tuple[str, Any], Hashable]] = {}
        self._facts: dict[str, list[Any]] = defaultdict(list)

    def facts(self, name: str) -> list[Any]:
        """One fact of each."""
        known = self._facts[name]
        if len(known) < len(self):
            known = self._facts[name] = known + list(map(_getter(name), self.since(len(known))))
        return known

    def shared_by(self, numbers: tuple[int, ...]) -> dict[tuple[str, Any], Hashable]:
        """The facts in which some situations agree, with their values."""
        if numbers not in self._shared:
            shared = self._shared[numbers] = {}
            for fact in _KNOWN_FACTS:
                values = set(map(self.facts(fact).__getitem__, numbers))
                if len(values) == 1:
                    shared[fact, None] = values.pop()
        return self._shared[numbers]
