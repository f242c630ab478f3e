"""Which facts a rule reads, and a memory of its answers that is keyed on just those facts.

A pure rule that read only a hand's total gives the same answer for every hand of that total. The
engine uses this to skip the hooks, and the solver to tabulate them.
"""

import operator
from collections.abc import Callable, Hashable
from typing import Any, Generic, NamedTuple, TypeVar

from ..cards import Card
from ..hands import FACTS, Hand

T = TypeVar("T")


class Read(NamedTuple):
    """One fact of one argument. `place` picks a card; with no `fact`, it is the whole argument."""

    argument: int
    fact: str = ""
    place: int | None = None


Note = Callable[[tuple[int, str, int | None], Hashable], object]


class _WatchedCard(Card):
    __slots__ = ("_watch",)
    _watch: tuple[Card, int, int, Note]

    def __init__(self, card: Card, argument: int, place: int, note: Note) -> None:
        object.__setattr__(self, "_watch", (card, argument, place, note))

    def __getattr__(self, fact: str) -> Any:
        # Card's own slots are left empty, so reading one of them lands here.
        if fact not in ("rank", "suit", "value"):
            raise AttributeError(f"A Card has rank, suit and value, but no {fact!r}")
        card, argument, place, note = self._watch
        value = getattr(card, fact)
        note((argument, fact, place), value)
        return value

    def __reduce__(self) -> tuple[Any, ...]:
        return Card, (self.rank, self.suit)


class _WatchedHand(Hand):
    __slots__ = ("_argument", "_hand", "_note")

    def __init__(self, hand: Hand, argument: int, note: Note) -> None:
        self._hand, self._argument, self._note = hand, argument, note

    def __getattr__(self, name: str) -> Any:
        if name == "_cards":
            cards = self._hand.cards[: self.size]
            return _watch_cards(cards, self._argument, self._note)
        if name == "_facts":
            for fact in FACTS:
                getattr(self, fact)
            return self._hand._facts
        raise AttributeError(f"A Hand has cards, bet, {', '.join(FACTS)}, but no {name!r}")

    def __reduce__(self) -> tuple[Any, ...]:
        return object.__new__, (Hand,), (None, {"_cards": self._cards, "_facts": self._facts})


def _noting(fact: str) -> property:
    def read(watched: _WatchedHand) -> Any:
        value = getattr(watched._hand._facts, fact)
        watched._note((watched._argument, fact, None), value)
        return value

    return property(read)


for _fact in FACTS:
    setattr(_WatchedHand, _fact, _noting(_fact))


def _watch_cards(cards: tuple[Card, ...], argument: int, note: Note) -> tuple[Card, ...]:
    return tuple([_WatchedCard(card, argument, place, note) for place, card in enumerate(cards)])


def watched(arguments: tuple[Any, ...], note: Note) -> list[Any]:
    """Stand-ins for hands and tuples of cards, which call `note` with each fact that is read.

    Any other argument counts as read already.
    """
    stand_ins = list(arguments)
    for index, argument in enumerate(arguments):
        if isinstance(argument, Hand):
            stand_ins[index] = _WatchedHand(argument, index, note)
        elif isinstance(argument, tuple):
            stand_ins[index] = _watch_cards(argument, index, note)
        else:
            note((index, "", None), argument)
    return stand_ins


def observe(rule: Callable[..., T], *arguments: Any) -> tuple[T, dict[Read, Hashable]]:
    """A rule's answer, and the facts that it read with their values, in order."""
    reads: dict[Any, Hashable] = {}
    answer = rule(*watched(arguments, reads.__setitem__))
    return answer, {Read(*read): value for read, value in reads.items()}


def _fetcher(read: Read) -> Callable[[Any], Hashable]:
    if not read.fact:
        return lambda argument: argument
    if read.place is None:
        return operator.attrgetter(f"_facts.{read.fact}")
    place, fact = read.place, operator.attrgetter(read.fact)
    return lambda held: fact((held if isinstance(held, tuple) else held.cards)[place])


class Branch:
    """A point at which a rule reads a fact. Each value leads to a further branch or an answer."""

    __slots__ = ("argument", "fetch", "next", "read")

    def __init__(self, read: Read) -> None:
        self.read, self.argument, self.fetch = read, read.argument, _fetcher(read)
        self.next: dict[Hashable, Any] = {}


UNKNOWN: Any = object()


class Memo(Generic[T]):
    """A pure rule's answers as a decision tree, which starts afresh when it holds `limit`."""

    def __init__(self, rule: Callable[..., T], limit: int = 10_000) -> None:
        self.rule, self.limit = rule, limit
        self.root: Any = UNKNOWN
        self.size = 0
        self._reads_cards = False
        self._by_facts: dict[Hashable, T] = {}

    def ask(self, *arguments: Any) -> T:
        node = self.root
        while type(node) is Branch:
            node = node.next.get(node.fetch(arguments[node.argument]), UNKNOWN)
        return self.learn(arguments) if node is UNKNOWN else node

    def ask_about(self, hand: Hand, upcards: Any = None, count: int | None = None) -> T:
        """As `ask`, in one look-up, for a rule of a hand, or of a hand, up-cards and a count."""
        key = hand._facts, count
        answer: T = self._by_facts.get(key, UNKNOWN)
        if answer is UNKNOWN:
            answer = self.ask(hand) if count is None else self.ask(hand, upcards, count)
            if len(self._by_facts) >= self.limit:
                self._by_facts.clear()
            if not self._reads_cards:
                self._by_facts[key] = answer
        return answer

    def learn(self, arguments: tuple[Any, ...]) -> T:
        """Ask the rule itself, and keep the answer."""
        reads: dict[Any, Hashable] = {}
        answer = self.rule(*watched(arguments, reads.__setitem__))
        if self.size >= self.limit:
            self.root, self.size = UNKNOWN, 0
        self.size += 1
        self._reads_cards |= any(place is not None for _, _, place in reads)

        top = {None: self.root}
        level: dict[Any, Any] = top
        key: Hashable = None
        for read, value in reads.items():
            node = level.get(key, UNKNOWN)
            if node is UNKNOWN:
                node = level[key] = Branch(Read(*read))
            elif type(node) is not Branch or node.read != read:
                return answer  # The rule is not pure, so its answer holds for this case alone.
            level, key = node.next, value
        if level.get(key, UNKNOWN) is UNKNOWN:
            level[key] = answer
        self.root = top[None]
        return answer
