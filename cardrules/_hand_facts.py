"""All that is known of a hand but which cards it holds.

Thousands of hands have the same facts, so they share one `Facts`. That makes drawing a card a
look-up, and gives the referee's cache a key that it can compare by identity.
"""

import functools
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, NoReturn, TypeVar

from ._cards import Card, Face, Rank, face_of
from ._scoring import Scoring
from .amounts import Exact, simplest
from .errors import InputError

T = TypeVar("T")

FACTS = (
    "values",
    "size",
    "hard_total",
    "total",
    "soft",
    "bust",
    "same_rank",
    "is_dealer",
    "doubled",
    "raises",
    "bet",
    "stake",
    "split_from",
    "split_ace",
    "redrawn",
    "added",
    "taken",
    "switched",
    "switched_at",
    "low_aces",
    "jokers",
)
"""The facts that a rule can read, each of which tracing records apart. The target is not among
them, since all of a game's hands have the same."""

_SHORT = 6
_LOW_ACE = face_of(0, 1).rank_and_value


class History(NamedTuple):
    """Whose a hand is, and what has been done with it."""

    is_dealer: bool = False
    raises: tuple[Exact, ...] = ()
    stake: Exact = 1
    split_from: int | None = None
    split_ace: bool = False
    redrawn: int = 0
    added: Exact = 0
    """What house actions have put on the bet."""
    taken: tuple[str, ...] = ()
    """The house actions that it has taken, in alphabetical order."""
    switched_at: int | None = None
    """The place of the card that came by a switch, while the hand holds it."""

    @property
    def doubled(self) -> int:
        return len(self.raises)

    @property
    def bet(self) -> Exact:
        return simplest(1 + sum(self.raises) + self.added)

    @property
    def switched(self) -> bool:
        return self.switched_at is not None

    @functools.lru_cache  # noqa: B019 (a game has few histories, and they are small)
    def doubled_by(self, amount: Exact, cost: Exact) -> "History":
        """With `amount` added to the bet, of which `cost` is the player's own."""
        raises = (*self.raises, simplest(amount))
        return self._replace(raises=raises, stake=simplest(self.stake + cost))


UNPLAYED = History()
DEALERS = History(is_dealer=True, stake=0)


class Contents(NamedTuple):
    """What the facts need of a hand's cards."""

    values: tuple[int, ...]
    low_aces: int
    """How many aces of value 1 it holds."""
    jokers: int
    same_rank: bool
    lone_rank: Rank | None
    """The rank of its card if it has just one, which tells whether the next makes a pair."""


@functools.lru_cache(maxsize=1 << 12)
def contents_of(faces: tuple[Face, ...]) -> Contents:
    """The contents of a hand whose cards have these faces."""
    values = tuple(sorted([face.value for face in faces]))
    low_aces = 0
    if 1 in values:
        low_aces = [face.rank_and_value for face in faces].count(_LOW_ACE)
    jokers = [face.suit for face in faces].count(None)
    same_rank = len(faces) == 2 and faces[0].rank == faces[1].rank
    lone_rank = faces[0].rank if len(faces) == 1 else None
    return Contents(values, low_aces, jokers, same_rank, lone_rank)


class CardTallies:
    """What a hand's cards have among them. A prover answers these without reading each card."""

    __slots__ = ()

    def distinct(self, hand: Iterable[Card], fact: Callable[[Card], T]) -> Iterable[T]:
        """The values that a fact has among the cards, in any order, and perhaps with repeats."""
        return map(fact, hand)

    def tally(self, hand: Iterable[Card], fact: Callable[[Card], T]) -> Iterable[T]:
        """The value of a fact for each card, in any order."""
        return map(fact, hand)


class Facts(CardTallies):
    """The facts of a hand. Get them from `facts_of`, which shares them."""

    __slots__ = (*FACTS, "after_drawing", "contents", "history", "scoring", "target")

    def __init__(
        self, scoring: Scoring, contents: Contents, history: History, total: int | None
    ) -> None:
        self.scoring = scoring
        self.contents = contents
        self.history = history
        self.after_drawing: dict[str, Facts] = {}
        """The facts after one more card, by its rank and value, as far as they are known."""
        self.values = contents.values
        self.size = len(contents.values)
        self.hard_total = sum(contents.values)
        self.low_aces = contents.low_aces
        self.jokers = contents.jokers
        self.target = scoring.target
        self.same_rank = contents.same_rank
        self.is_dealer = history.is_dealer
        self.raises = history.raises
        self.doubled = history.doubled
        self.bet = history.bet
        self.stake = history.stake
        self.split_from = history.split_from
        self.split_ace = history.split_ace
        self.redrawn = history.redrawn
        self.added = history.added
        self.taken = history.taken
        self.switched = history.switched
        self.switched_at = history.switched_at
        self._count(total)

    def _count(self, total: int | None) -> None:
        if total is None:
            total = self.scoring.usual_total(self.hard_total, self.low_aces)
        self.total = total
        self.soft = total > self.hard_total
        self.bust = total > self.target

    def remember_draw(self, face: Face, facts: "Facts") -> None:
        """Note what drawing a card led to, unless the hand is rare or the total may vary."""
        if self.size < _SHORT and self.scoring.totals_follow_facts():
            self.after_drawing[face.rank_and_value] = facts

    def shown(self, faces: tuple[Face, ...]) -> tuple[Face, ...]:
        """The faces as a rule may see them. Tracing answers with ones that record their reads."""
        return faces

    def whole(self, cards: tuple[Card, ...]) -> tuple[Card, ...]:
        """All of a hand's cards. Tracing counts their number as read."""
        return cards

    def untraced(self) -> "Facts":
        """These facts. Tracing answers with the true ones, and counts the whole hand as read."""
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        total = self.total if self.scoring.has_own_total else None
        return facts_of, (self.scoring, self.contents, self.history, total)


class UncountedFacts(Facts):
    """The facts of a hand whose total `hand_total` is about to give."""

    __slots__ = ()

    def _count(self, total: int | None) -> None:
        pass

    def __getattr__(self, fact: str) -> NoReturn:
        # Only `total`, `soft` and `bust` are left unset.
        if fact not in FACTS:
            raise AttributeError(fact)
        raise InputError(
            f"hand_total may not read hand.{fact}, which follows from its own answer. "
            "Read hand.hard_total, hand.values or hand.cards"
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return uncounted_facts_of, (self.scoring, self.contents, self.history)


@functools.lru_cache(maxsize=1 << 14)
def facts_of(scoring: Scoring, contents: Contents, history: History, total: int | None) -> Facts:
    """The shared facts of such a hand. With no `total`, it is the usual one."""
    return Facts(scoring, contents, history, total)


@functools.lru_cache(maxsize=1 << 12)
def uncounted_facts_of(scoring: Scoring, contents: Contents, history: History) -> Facts:
    """The shared facts of such a hand, as `hand_total` is given them."""
    return UncountedFacts(scoring, contents, history, None)
