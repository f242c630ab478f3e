"""How a game counts: each card's value, the target, and the total of a hand."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ._cards import ALL_CARDS, Card, Face, Rank, card_with, face_of

USUAL_TARGET = 21
TARGETS = range(12, 32)

_HIGH_ACE_ADDS = 10


class Scoring:
    """The answers of `target`, `card_value` and `hand_total`, which every hand of a game follows.

    `values` holds the cards whose value may be unusual. `own_total` asks `hand_total`, if a plugin
    implements it.
    """

    def __init__(
        self, target: int = USUAL_TARGET, values: Mapping[Card, int] | None = None
    ) -> None:
        self.target = target
        self.own_total: Callable[[Any], int] | None = None
        self.has_own_total = False
        self.totals_follow_facts: Callable[[], bool] = lambda: True
        """Whether each total so far holds for every hand with the same facts, and may be kept."""
        self._game: object = None
        self.faces = tuple(
            face_of(index, (values or {}).get(card, card.value))
            for index, card in enumerate(ALL_CARDS)
        )
        self._cards = tuple(map(card_with, self.faces))
        suited = [face for face in self.faces if face.suit]
        self.ace_values = frozenset(face.value for face in suited if face.rank == "A")
        self.other_values = frozenset(face.value for face in suited if face.rank != "A")
        """Those of the other ranks of a standard deck."""
        self.unique_values = _unique_values(self.faces)
        """By rank, its value, if a card has that value exactly when it has that rank."""

    def with_own_total(
        self, own_total: Callable[[Any], int], follows_facts: Callable[[], bool], game: object
    ) -> "Scoring":
        """This scoring with a rule for totals. That cannot be pickled, so its `game` travels."""
        scoring = object.__new__(Scoring)
        vars(scoring).update(
            vars(self),
            own_total=own_total,
            has_own_total=True,
            totals_follow_facts=follows_facts,
            _game=game,
        )
        return scoring

    def card(self, card: Card) -> Card:
        """The card, with the value that it has in this game."""
        return self._cards[card._face.index]

    def usual_total(self, hard_total: int, low_aces: int) -> int:
        """The total when each ace of value 1 counts 11, while that does not pass the target."""
        room = max(0, self.target - hard_total)
        return hard_total + _HIGH_ACE_ADDS * min(low_aces, room // _HIGH_ACE_ADDS)

    def __deepcopy__(self, memo: object) -> "Scoring":
        return self

    def __reduce__(self) -> str | tuple[Any, ...]:
        if self is USUAL_SCORING:
            return "USUAL_SCORING"
        if self.has_own_total:
            return getattr, (self._game, "scoring")
        return Scoring, (self.target, {card: card.value for card in self._cards})


def _unique_values(faces: Iterable[Face]) -> dict[Rank, int]:
    pairs = {(face.rank, face.value) for face in faces}
    ranks = Counter(rank for rank, _ in pairs)
    values = Counter(value for _, value in pairs)
    return {rank: value for rank, value in pairs if ranks[rank] == values[value] == 1}


USUAL_SCORING = Scoring()
