"""Stand-ins for the collections that a rule makes of a hand's cards.

A view has up to four ways to tell of its items, from the cheapest to the dearest:

- `stream()` gives them in order, as an automaton, and reads nothing yet;
- `in_any_order()` is the same, but for a question that the order makes no difference to;
- `bag()` reads how many there are of each, and gives them in no meaningful order;
- `real()` builds the very value that the rule would have made.

The first three raise `NoFoldError` if the view cannot give them. Once a view has been made real,
the rule may change that value, so it is used from then on, and the view answers nothing more.
"""

import itertools
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any, cast

from ..._cards import ALL_RANKS, Card, card_with
from .plain import NoFoldError, plain
from .reader import Reader, lazy_face
from .streams import Stream

_UNMADE = object()


class View:
    """`kind` is the type of the real value."""

    def __init__(self, reader: Reader, kind: type) -> None:
        self.reader = reader
        self.kind = kind
        self._real: Any = _UNMADE

    @property
    def is_real(self) -> bool:
        return self._real is not _UNMADE

    @property
    def is_unordered(self) -> bool:
        """Whether it has a bag, but can have no stream."""
        return False

    def real(self) -> Any:
        if not self.is_real:
            self._real = self._make()
        return self._real

    def stream(self) -> Stream:
        if self.is_real:
            raise NoFoldError
        return self._stream()

    def in_any_order(self) -> Stream:
        if self.is_real:
            raise NoFoldError
        return self._in_any_order()

    def bag(self) -> list[Any]:
        if self.is_real:
            raise NoFoldError
        return self._bag()

    def use_up(self) -> None:
        """Note that its items were taken by `stream` or `bag`, which an iterator gives once."""

    def length(self, most: int | None = None) -> int:
        """How many items it has. Any number from `most` up may be given as `most`."""
        return int(self.reader.read(self.in_any_order().length(most)))

    def __bool__(self) -> bool:
        return bool(self._real) if self.is_real else self.length(most=1) > 0

    def _make(self) -> Any:
        raise NotImplementedError

    def _stream(self) -> Stream:
        raise NoFoldError

    def _in_any_order(self) -> Stream:
        return self._stream()

    def _bag(self) -> list[Any]:
        return list(self.reader.tally(self._in_any_order()).elements())


class Ordered(View):
    """A list, a tuple, or text, whose items are its characters."""

    def __init__(self, reader: Reader, kind: type, stream: Stream) -> None:
        super().__init__(reader, kind)
        self._items = stream

    def _stream(self) -> Stream:
        return self._items

    def _make(self) -> Any:
        return self._of_places(slice(None))

    def sliced(self, places: slice) -> Any:
        """A view of a slice if there can be one, or else its real value."""
        start = 0 if places.start is None else places.start
        stop = places.stop
        if places.step is not None or type(start) is not int or start < 0:
            return self._of_places(places)
        if stop is not None and type(stop) is not int:
            return self._of_places(places)
        if stop is not None and stop < 0:
            stream = self._items.without_last(-stop).sliced(start, None)
        else:
            stream = self._items.sliced(start, stop)
        return Ordered(self.reader, self.kind, stream)

    def _of_places(self, places: slice) -> Any:
        """The real value of a slice, which reads only the items in it."""
        if self._items is self.reader.deck.stream:
            return self.kind(self.reader.hand.cards[places])
        items = [self.reader.item(self._items, place) for place in range(self.length())[places]]
        return "".join(items) if self.kind is str else self.kind(items)

    def item(self, place: int) -> Any:
        if self._items is self.reader.deck.stream:
            return self.reader.hand.cards[place]
        needed = place + 1 if place >= 0 else -place
        if self.length(most=needed) < needed:
            raise IndexError(place)
        return self.reader.item(self._items, place)


class Sorted(View):
    """A list or a tuple of a stream's items, sorted by themselves or by a key.

    If by a key, `parts` has the stream of the items with each key, from the least key up.
    """

    def __init__(
        self,
        reader: Reader,
        kind: type,
        unsorted: Stream,
        parts: list[Stream] | None,
        reverse: bool,
    ) -> None:
        super().__init__(reader, kind)
        self.unsorted = unsorted
        self.parts = parts
        self.reverse = reverse

    def _in_any_order(self) -> Stream:
        return self.unsorted

    def _make(self) -> Any:
        if self.parts is not None:
            # The sort is stable, so the items of one key stay in the order dealt.
            parts = reversed(self.parts) if self.reverse else self.parts
            lists = [Ordered(self.reader, list, part).real() for part in parts]
            return self.kind(itertools.chain(*lists))
        are_cards = all(type(item) is Card for item in self.unsorted.items)
        items = self._cards() if are_cards else sorted(self._bag())
        return self.kind(reversed(items) if self.reverse else items)

    def _cards(self) -> list[Card]:
        """Cards sort by rank first, so their suits can wait until the rule asks for them."""
        self.reader.has_copied_cards = True
        counts = self.reader.tally(self.unsorted.of_fact("rank"))
        return [self._card(rank, place) for rank in ALL_RANKS for place in range(counts[rank])]

    def _card(self, rank: str, place: int) -> Card:
        def read(fact: str) -> Any:
            alike = self.unsorted.once(("of rank", rank), keep_those)
            facts = alike.of_fact(fact).items
            if len(facts) == 1:
                return facts[0]
            held = sorted(self.reader.tally(alike).elements())
            return getattr(held[place], fact)

        def keep_those() -> Stream:
            return self.unsorted.mapped(lambda card: [card] if card.rank == rank else [])

        return card_with(lazy_face(read))


class Unordered(View):
    """A set, a `Counter`, or something made from one, whose order cannot be known from its bag.

    `contents` gives the value, right in all but its order. If it was made straight from a stream,
    that is its `source`.
    """

    def __init__(
        self, reader: Reader, kind: type, contents: Callable[[], Any], source: Stream | None = None
    ) -> None:
        super().__init__(reader, kind)
        self.contents = contents
        self.source = source

    @staticmethod
    def of_value(reader: Reader, value: Any) -> "Unordered":
        return Unordered(reader, type(value), lambda: value)

    @staticmethod
    def of_stream(reader: Reader, kind: type, source: Stream) -> "Unordered":
        if len(set(source.items)) < len(source.items):
            raise NoFoldError
        read = reader.tally if kind is Counter else reader.distinct
        return Unordered(reader, kind, lambda: kind(read(source)), source)

    @property
    def is_unordered(self) -> bool:
        return True

    def length(self, most: int | None = None) -> int:
        if self.source and most == 1:
            return int(self.reader.read(self.source.length(most)))
        return len(self.contents())

    def _bag(self) -> list[Any]:
        return list(self.contents())

    def _make(self) -> Any:
        contents = self.contents()
        if len(contents) <= 1:
            return contents
        if not self.source:
            self.reader.effort.give_up()
        return self.kind(Ordered(self.reader, list, self.source).real())


class Generated(View):
    """An iterator over other views, such as a generator expression or a `zip`.

    Like the real one, it runs none of the rule's code until its items are taken. Either `combine`
    makes its stream of its sources', or `each` gives the items that one of its source's leads to.
    With neither, it only reorders them.
    """

    def __init__(
        self,
        reader: Reader,
        sources: list[View],
        make: Callable[..., Iterator[Any]],
        *,
        combine: Callable[..., Stream] | None = None,
        each: Callable[[Any], Iterable[Any]] | None = None,
        memo_key: Callable[[], Hashable] = lambda: None,
    ) -> None:
        super().__init__(reader, cast(type, Iterator))
        self._sources = sources
        self._make_from = make
        self._combine = combine
        self._each = each
        self._memo_key = memo_key
        self._is_used_up = False
        self._made_while_tabulating = reader.tabulating

    @property
    def is_unordered(self) -> bool:
        return self._each is not None and self._sources[0].is_unordered

    @property
    def runs_rules_code(self) -> bool:
        inner = (each.runs_rules_code for each in self._sources if isinstance(each, Generated))
        return self._each is not None or any(inner)

    def __bool__(self) -> bool:
        return True

    def length(self, most: int | None = None) -> int:
        raise NoFoldError

    def use_up(self) -> None:
        self._is_used_up = True
        for source in self._sources:
            source.use_up()

    def real(self) -> Any:
        self._require_unused()
        return super().real()

    def _require_unused(self) -> None:
        if self._is_used_up:
            self.reader.effort.give_up()  # How far `any` or `next` got into it is not known.
        if self.reader.tabulating > self._made_while_tabulating:
            raise NoFoldError  # Taking an item is an effect.

    def _make(self) -> Any:
        return self._make_from(*[source.real() for source in self._sources])

    def _stream(self) -> Stream:
        self._require_unused()
        if self._combine:
            return self._combine(*[source.stream() for source in self._sources])
        return self._mapped(self._sources[0].stream())

    def _in_any_order(self) -> Stream:
        if self._combine:
            return self._stream()
        self._require_unused()
        stream = self._sources[0].in_any_order()
        return self._mapped(stream) if self._each else stream

    def _mapped(self, stream: Stream) -> Stream:
        each = self._each
        if not each:
            raise NoFoldError

        def tabulate() -> Stream:
            return self.reader.tabulate(lambda: stream.mapped(each))

        key = self._memo_key()
        return tabulate() if key is None else stream.once(key, tabulate)

    def _bag(self) -> list[Any]:
        self._require_unused()
        each = self._each
        if not (each and self.is_unordered):
            return super()._bag()
        items = self._sources[0].bag()
        return self.reader.tabulate(lambda: [plain(new) for item in items for new in each(item)])


class Given(View):
    """Any other value, as the source of a generator expression."""

    def __init__(self, reader: Reader, value: Any) -> None:
        super().__init__(reader, type(value))
        self._real = value
