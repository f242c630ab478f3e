"""Reading folds of the hand that a rule is being run on."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar, cast

from ..._cards import SUITS, Card, Face, card_with
from ..._hand_facts import Facts
from ..._hands import Hand, hand_with
from ..._tracing.proxies import Note, TracedFacts
from ..rule import NoProofError
from ..users_code import users_line
from .plain import NoFoldError, holds_card
from .streams import Deck, Fold, Stream

T = TypeVar("T")

_MOST_PLACES = 8
"""A rule that reads the cards in more places than this, one by one, has too many states."""


class Reader:
    """Answers each fold for one hand, and notes it as read. `begin` gives it the next hand."""

    hand: Hand
    """The stand-in for the looped hand."""

    def __init__(self, deck: Deck) -> None:
        self.deck = deck
        self.effort = deck.effort
        self.tabulating = 0
        """How many tabulations are under way, one inside another."""
        self._lines: dict[Fold, str] = {}

    def begin(self, hand: Hand, argument: int, note: Note) -> Hand:
        """A stand-in for a hand, which is the rule's argument at this place."""
        self._cards = [self.deck.number_of[face] for face in hand._faces]
        self._note = cast(Callable[[Fold, int], object], note)
        self._places: set[tuple[Stream, int]] = set()
        self.has_copied_cards = False
        """Whether the rule holds a card that is not the very object in the hand."""
        self.has_had_effect = False
        self._suit_read: tuple[Fold, int] | None = None
        """The first fold that gave one card's suit, and the number of its answer."""
        facts = _FoldedFacts(hand._faces, hand._facts, argument, note)
        facts.reader = self
        self.hand = hand_with(hand._faces, cast(Facts, facts))
        return self.hand

    def read(self, fold: Fold) -> Any:
        """A fold's answer for the hand."""
        # A rule that goes on from one card's suit has a fold for each suit, and all four would
        # be carried for every hand.
        if self._suit_read and len(fold.answers) > 2:
            fold = self.deck.only_if(fold, *self._suit_read)
        return self._read(fold)

    def _read(self, fold: Fold) -> Any:
        self.effort.spend(2)
        number = fold.answer_for(self._cards)
        if len(fold.answers) > 1:
            self._note(fold, number)
            if fold not in self._lines:
                self._lines[fold] = users_line()
        answer = fold.answers[number]
        self.has_copied_cards = self.has_copied_cards or holds_card(answer)
        return answer

    def busiest_line(self) -> str:
        """The line of the user's code that has read the most folds."""
        lines = Counter(filter(None, self._lines.values()))
        return max(lines, key=lines.__getitem__, default="")

    def tabulate(self, make: Callable[[], T]) -> T:
        """Run some of the rule's code on items that the hand may not hold."""
        self.tabulating += 1
        try:
            return make()
        except NoProofError:
            raise
        except Exception as error:
            # The real hand may never come to whatever failed.
            raise NoFoldError from error
        finally:
            self.tabulating -= 1

    def note_effect(self) -> None:
        """Called before anything that may have an effect, which a tabulation must not."""
        if self.tabulating:
            raise NoFoldError
        self.has_had_effect = True

    # Questions about a stream

    def has(self, stream: Stream, item: Any) -> bool:
        return bool(self.read(stream.count_of(item, most=1)))

    def distinct(self, stream: Stream) -> list[Any]:
        """The items that the hand gives, once each, in no meaningful order."""
        return [item for item in _told_apart(stream) if self.has(stream, item)]

    def tally(self, stream: Stream) -> Counter[Any]:
        """How many of each item the hand gives, in no meaningful order."""
        counts = {item: self.read(stream.count_of(item)) for item in _told_apart(stream)}
        return +Counter(counts)

    def item(self, stream: Stream, place: int) -> Any:
        """The item at a place that the stream is known to reach."""
        if not all(type(item) is Card for item in stream.items):
            return self._read_place(stream, stream, place)
        self.has_copied_cards = True
        return card_with(self.face(stream, place))

    def face(self, cards: Stream, place: int) -> Face:
        """A face whose facts are each read only if the rule asks for them."""
        return lazy_face(lambda fact: self._read_place(cards, cards.of_fact(fact), place))

    def _read_place(self, whole: Stream, part: Stream, place: int) -> Any:
        try:
            fold = part.at(place)
        except NoFoldError:
            self.effort.give_up()
        answer = self._read(fold)
        if answer in SUITS and not self._suit_read:
            self._suit_read = fold, fold.answer_for(self._cards)
        if len(set(fold.answers) - {None}) > 1:
            self._places.add((whole, place))
        if len(self._places) > _MOST_PLACES:
            self.effort.give_up()
        return answer


def _told_apart(stream: Stream) -> Sequence[Any]:
    """A stream's items. A set keeps whichever of `True` and `1` came first, so both cannot be."""
    if len(set(stream.items)) < len(stream.items):
        raise NoFoldError
    return stream.items


class _LazyFace:
    """Stands in for a card's `Face`."""

    __slots__ = ("_read",)

    def __init__(self, read: Callable[[str], Any]) -> None:
        self._read = read

    @property
    def rank(self) -> Any:
        return self._read("rank")

    @property
    def suit(self) -> Any:
        return self._read("suit")

    @property
    def value(self) -> Any:
        return self._read("value")

    @property
    def index(self) -> int:
        return Card(self.rank, self.suit)._face.index


def lazy_face(read: Callable[[str], Any]) -> Face:
    """A face that calls `read` with "rank", "suit" or "value" when that fact is wanted."""
    return cast(Face, _LazyFace(read))


class _FoldedFacts(TracedFacts):
    """Stands in for the looped hand's facts. All that it tells of the cards is read from folds."""

    __slots__ = ("reader",)
    reader: Reader

    def shown(self, faces: tuple[Face, ...]) -> list[Any]:
        cards = self.reader.deck.stream
        return [self.reader.face(cards, place) for place in range(len(faces))]

    @property
    def same_rank(self) -> bool:
        ranks = [face.rank for face in self.shown(self._faces)] if self.size == 2 else []
        return bool(ranks) and ranks[0] == ranks[1]

    def distinct(self, hand: Iterable[Card], fact: Callable[[Card], T]) -> Iterable[T]:
        return self.reader.distinct(self._of_each_card(fact))

    def tally(self, hand: Iterable[Card], fact: Callable[[Card], T]) -> Iterable[T]:
        return self.reader.tally(self._of_each_card(fact)).elements()

    def _of_each_card(self, fact: Callable[[Card], object]) -> Stream:
        cards = self.reader.deck.stream
        return cards.once(fact, lambda: cards.mapped(lambda card: [fact(card)]))
