"""Stand-ins for hands and cards, which record the facts that a rule reads."""

import functools
import operator
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple, TypeVar

from .._cards import Card, Face, card_with
from .._hand_facts import FACTS, CardTallies, Facts, History
from .._hands import Hand, hand_with
from .._scoring import Scoring

T = TypeVar("T")


class Read(NamedTuple):
    """One fact of one argument. `place` picks a card; with no `fact`, it is the whole argument."""

    argument: int
    fact: str = ""
    place: int | None = None


Note = Callable[[tuple[int, str, int | None], Hashable], object]
"""Takes a read and the value found. The read is a plain tuple, which equals its `Read`."""


class _TracedFace:
    """Stands in for a card's `Face`."""

    __slots__ = ("_argument", "_face", "_note", "_place")

    def __init__(self, face: Face, argument: int, place: int, note: Note) -> None:
        self._face = face
        self._argument = argument
        self._place = place
        self._note = note

    @property
    def rank(self) -> str:
        rank = self._face.rank
        self._note((self._argument, "rank", self._place), rank)
        return rank

    @property
    def suit(self) -> str | None:
        suit = self._face.suit
        self._note((self._argument, "suit", self._place), suit)
        return suit

    @property
    def value(self) -> int:
        value = self._face.value
        self._note((self._argument, "value", self._place), value)
        return value

    @property
    def index(self) -> int:
        _read(self, "rank", "suit")
        return self._face.index


def _recorded(fact: str) -> property:
    get = operator.attrgetter(fact)

    def read(self: "TracedFacts") -> Any:
        value = get(self._facts)
        self._note((self._argument, fact, None), value)
        return value

    return property(read)


class TracedFacts(CardTallies):
    """Stands in for a hand's `Facts`."""

    __slots__ = ("_argument", "_faces", "_facts", "_note")

    def __init__(self, faces: tuple[Face, ...], facts: Facts, argument: int, note: Note) -> None:
        self._faces = faces
        self._facts = facts
        self._argument = argument
        self._note = note

    values = _recorded("values")
    size = _recorded("size")
    hard_total = _recorded("hard_total")
    total = _recorded("total")
    soft = _recorded("soft")
    bust = _recorded("bust")
    same_rank = _recorded("same_rank")
    is_dealer = _recorded("is_dealer")
    doubled = _recorded("doubled")
    raises = _recorded("raises")
    bet = _recorded("bet")
    stake = _recorded("stake")
    split_from = _recorded("split_from")
    split_ace = _recorded("split_ace")
    redrawn = _recorded("redrawn")
    added = _recorded("added")
    taken = _recorded("taken")
    switched = _recorded("switched")
    switched_at = _recorded("switched_at")
    low_aces = _recorded("low_aces")
    jokers = _recorded("jokers")

    @property
    def scoring(self) -> Scoring:
        return self._facts.scoring

    @property
    def target(self) -> int:
        return self._facts.target

    @property
    def after_drawing(self) -> dict[str, Facts]:
        return {}

    def shown(self, faces: tuple[Face, ...]) -> list[_TracedFace]:
        return [
            _TracedFace(face, self._argument, place, self._note)
            for place, face in enumerate(self._facts.shown(faces))
        ]

    def note(self, fact: Any, value: Hashable) -> None:
        """Record a fact that the caller has worked out from the cards, in place of their reads."""
        self._note((self._argument, fact, None), value)

    def whole(self, cards: tuple[Card, ...]) -> tuple[Card, ...]:
        self._note((self._argument, "size", None), self._facts.size)
        return cards

    def untraced(self) -> Facts:
        _read(self, "size", *History._fields)
        for face in self.shown(self._faces):
            _read(face, "rank", "suit")
        return self._facts.untraced()


def _reading_size(name: str) -> Callable[..., Any]:
    method = getattr(tuple, name)

    def call(cards: "_DealersCards", *arguments: Any) -> Any:
        _read(cards.facts, "size")
        return method(cards, *arguments)

    return call


class _DealersCards(tuple[Card, ...]):
    """A dealer's cards, of which the first can be taken without reading how many there are."""

    facts: TracedFacts

    def __getitem__(self, place: Any) -> Any:
        if place != 0:
            _read(self.facts, "size")
        return super().__getitem__(place)

    def __radd__(self, other: tuple[Any, ...]) -> tuple[Any, ...]:
        cards: tuple[Card, ...] = self[:]
        return other + cards

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (self[:],)

    __add__ = _reading_size("__add__")
    __contains__ = _reading_size("__contains__")
    __eq__ = _reading_size("__eq__")
    __ge__ = _reading_size("__ge__")
    __gt__ = _reading_size("__gt__")
    __hash__ = _reading_size("__hash__")
    __iter__ = _reading_size("__iter__")
    __le__ = _reading_size("__le__")
    __len__ = _reading_size("__len__")
    __lt__ = _reading_size("__lt__")
    __mul__ = __rmul__ = _reading_size("__mul__")
    __ne__ = _reading_size("__ne__")
    __repr__ = _reading_size("__repr__")
    count = _reading_size("count")
    index = _reading_size("index")


class TracedDealerFacts(TracedFacts):
    """The same, where the up-card can be taken from `cards` without reading the size."""

    __slots__ = ()

    def whole(self, cards: tuple[Card, ...]) -> tuple[Card, ...]:
        dealers = _DealersCards(cards)
        dealers.facts = self
        return dealers


def _read(stand_in: object, *facts: str) -> None:
    for fact in facts:
        getattr(stand_in, fact)


def traced(
    arguments: Sequence[Any], note: Note, *, upcard_alone: bool = False, cards_only: bool = False
) -> list[Any]:
    """Stand-ins for hands and tuples of cards, which call `note` with each fact that is read.

    Any other argument counts as read already, unless `cards_only` is set. The length of a tuple is
    not recorded, since a game always shows the same number of up-cards.

    `dealer.cards[0]` reads the dealer's size too, unless `upcard_alone` is set. Then a rule reads
    the player's cards and the dealer's in different ways, so their reads must be kept apart.
    """
    stand_ins = list(arguments)
    recorder: Any
    for index, argument in enumerate(arguments):
        if isinstance(argument, Hand):
            facts = argument._facts
            is_apart = upcard_alone and facts.is_dealer
            kind = TracedDealerFacts if is_apart else TracedFacts
            recorder = kind(argument._faces, facts, index, note)
            stand_ins[index] = hand_with(argument._faces, recorder)
        elif isinstance(argument, tuple):
            cards = []
            for place, card in enumerate(argument):
                recorder = _TracedFace(card._face, index, place, note)
                cards.append(card_with(recorder))
            stand_ins[index] = tuple(cards)
        elif not cards_only:
            note((index, "", None), argument)
    return stand_ins


def observe(rule: Callable[..., T], *arguments: Any) -> tuple[T, dict[Read, Hashable]]:
    """A rule's answer, and the facts that it read with their values, in order."""
    reads: dict[Any, Hashable] = {}
    answer = rule(*traced(arguments, reads.__setitem__))
    return answer, {Read(*read): value for read, value in reads.items()}


_FACT_GETTERS = {fact: operator.attrgetter(f"_facts.{fact}") for fact in FACTS}


@functools.cache
def getter(read: Read) -> Callable[[Any], Hashable]:
    """A function that takes the argument of a read, and gives the value that the read finds."""
    if not read.fact:
        return lambda argument: argument
    if read.place is None:
        return _FACT_GETTERS[read.fact]
    place = read.place
    get = operator.attrgetter(read.fact)

    def of_card(held: Any) -> Any:
        if isinstance(held, tuple):
            return get(held[place]._face)
        return get(held._facts.shown(held._faces)[place])

    return of_card
