"""Automata over a hand's cards.

A *stream* gives some *items* for each card that it takes. The first stream gives the cards
themselves. Others are made from it: the suits, the cards after the first, each card with the next.
A *fold* takes a stream's items, and has an answer at each state.

Both are tables, by state and card. A state is followed only while a hand that reaches it could
still draw, which is what keeps a count finite. Asking a stream twice for the same thing gives the
same object, so a fold can be a key.
"""

import functools
import heapq
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, TypeVar

from ..._cards import Card, Face
from .effort import Effort
from .plain import Exact, NoFoldError, key_of, plain

MAX_STATES = 1_500

S = TypeVar("S", bound=Hashable)
T = TypeVar("T")

Items = tuple[Any, ...]
_Row = tuple[tuple[int, tuple[int, ...]], ...]
"""By card: the next state, and the numbers of the items that are given."""


class Fold:
    """`after[state][card]` follows a card from state 0. `answers[answer[state]]` is the answer."""

    __slots__ = ("after", "answer", "answers", "column")

    def __init__(self, after: Sequence[Sequence[int]], answer: Sequence[int], answers: Items):
        self.after = after
        self.answer = answer
        self.answers = answers
        self.column = _numbered(zip(*after, strict=True))
        """By card, a number that is equal for cards that it does not tell apart."""

    def is_settled(self, state: int) -> bool:
        """Whether no card leads away from a state."""
        return self.after[state].count(state) == len(self.column)

    def answer_for(self, cards: Iterable[int]) -> int:
        state = 0
        for card in cards:
            state = self.after[state][card]
        return self.answer[state]


class Deck:
    """What all of one rule's streams share. A card's number is its place in `cards`.

    No hand draws once its values add up to more than `most_pips`.
    """

    def __init__(self, cards: Sequence[Card], most_pips: int, effort: Effort) -> None:
        self.cards = cards
        self.number_of: dict[Face, int] = {card._face: at for at, card in enumerate(cards)}
        self.effort = effort
        self._values = [card.value for card in cards]
        self._most_pips = most_pips
        self._folds: dict[Hashable, Fold] = {}
        self.stream = Stream(self, [tuple((0, (at,)) for at in range(len(cards)))], tuple(cards))

    def explore(
        self, start: S, step: Callable[[S, int], tuple[S, T]], nothing: T
    ) -> tuple[list[S], list[list[tuple[int, T]]]]:
        """The states that a hand can reach, and by state and card, the next and what it gives."""
        numbers = {start: 0}
        states = [start]
        rows: dict[int, list[tuple[int, T]]] = {}
        # States are taken by the fewest pips that reach them, as in Dijkstra's algorithm.
        waiting = [(0, 0)]
        while waiting:
            pips, number = heapq.heappop(waiting)
            if number in rows:
                continue
            if pips > self._most_pips:
                rows[number] = [(number, nothing)] * len(self.cards)
                continue
            self.effort.spend(2 * len(self.cards))
            rows[number] = []
            for card, value in enumerate(self._values):
                state, given = step(states[number], card)
                following = numbers.setdefault(state, len(states))
                if following == len(states):
                    states.append(state)
                rows[number].append((following, given))
                if following not in rows:
                    heapq.heappush(waiting, (pips + value, following))
            if len(states) > MAX_STATES:
                raise NoFoldError
        return states, [rows[number] for number in range(len(states))]

    def smallest_fold(self, after: list[list[int]], answers: list[Any]) -> Fold:
        """The fold of this table, with states merged if no cards can lead them to other answers."""
        keys = list(map(key_of, answers))
        answer = _numbered(keys)
        # Moore's algorithm: split the groups by where each card leads, until none splits.
        group = answer
        while True:
            self.effort.spend(len(after) * len(self.cards) / 16)
            futures = [(group[at], *map(group.__getitem__, row)) for at, row in enumerate(after)]
            finer = _numbered(futures)
            if finer == group:
                break
            group = finer
        kept = _first_of_each(group)
        table = tuple([futures[state][1:] for state in kept])
        distinct = tuple([answers[state] for state in _first_of_each(answer)])
        fold = Fold(table, [answer[state] for state in kept], distinct)
        return self._folds.setdefault((table, *[keys[state] for state in kept]), fold)

    def only_if(self, fold: Fold, settled: Fold, answer: int) -> Fold:
        """A fold that forgets all once another has settled on any answer but this one."""
        key = fold, settled, answer
        if key not in self._folds:

            def step(both: tuple[int, int] | None, card: int) -> tuple[Any, None]:
                if both is None:
                    return None, None
                theirs = settled.after[both[1]][card]
                is_ruled_out = settled.is_settled(theirs) and settled.answer[theirs] != answer
                return None if is_ruled_out else (fold.after[both[0]][card], theirs), None

            start: tuple[int, int] | None = 0, 0
            states, rows = self.explore(start, step, None)
            answers = [both and fold.answers[fold.answer[both[0]]] for both in states]
            self._folds[key] = self.smallest_fold([[to for to, _ in row] for row in rows], answers)
        return self._folds[key]


def _numbered(things: Iterable[Hashable]) -> list[int]:
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(thing, len(numbers)) for thing in things]


def _first_of_each(numbers: list[int]) -> list[int]:
    firsts: dict[int, int] = {}
    for place, number in enumerate(numbers):
        firsts.setdefault(number, place)
    return list(firsts.values())


class Stream:
    """`items` holds each item that it can give, once."""

    def __init__(self, deck: Deck, rows: Sequence[_Row], items: Items) -> None:
        self.deck = deck
        self.items = items
        self._rows = rows
        self._made: dict[Hashable, Any] = {}

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        """What `make` gives, which is kept under `key`. So is a failure to fold."""
        if key not in self._made:
            try:
                self._made[key] = make()
            except NoFoldError:
                self._made[key] = None
        found: T | None = self._made[key]
        if found is None:
            raise NoFoldError
        return found

    def _stream(self, rows: Iterable[Sequence[tuple[int, Items]]]) -> "Stream":
        """A stream from a table that holds the items themselves."""
        numbers: dict[Hashable, int] = {}
        items: list[Any] = []

        def number(item: Any) -> int:
            found = numbers.setdefault(key_of(item), len(numbers))
            if found == len(items):
                items.append(item)
            return found

        table = [tuple([(to, tuple(map(number, given))) for to, given in row]) for row in rows]
        return Stream(self.deck, table, tuple(items))

    def _run(
        self, start: S, step: Callable[[S, Any], tuple[S, Items]]
    ) -> tuple[list[S], list[list[tuple[int, Items]]]]:
        """Explore a machine that takes this stream's items, and may give items of its own."""
        take = functools.cache(lambda state, number: step(state, self.items[number]))

        def step_by_card(both: tuple[int, S], card: int) -> tuple[tuple[int, S], Items]:
            ours, state = both
            ours, numbers = self._rows[ours][card]
            given: Items = ()
            for number in numbers:
                state, more = take(state, number)
                given += more
            return (ours, state), given

        states, rows = self.deck.explore((0, start), step_by_card, ())
        return [state for _, state in states], rows

    def transformed(self, start: S, step: Callable[[S, Any], tuple[S, Items]]) -> "Stream":
        """The items that `step` gives, as it takes a state and each item to the next state."""
        return self._stream(self._run(start, step)[1])

    def fold(self, start: S, step: Callable[[S, Any], S], answer: Callable[[S], Any]) -> Fold:
        """The `answer` for the state that `step` comes to over all the items."""
        states, rows = self._run(start, lambda state, item: (step(state, item), ()))
        after = [[following for following, _ in row] for row in rows]
        return self.deck.smallest_fold(after, list(map(answer, states)))

    # Streams

    def mapped(self, function: Callable[[Any], Iterable[Any]]) -> "Stream":
        """Each item replaced by those that a function gives for it, which may be none."""
        self.deck.effort.spend(3 * len(self.items))
        given = [plain(tuple(function(item))) for item in self.items]

        def make() -> Stream:
            self.deck.effort.spend(2 * len(self._rows) * len(self.deck.cards))
            return self._stream(
                [(to, sum([given[number] for number in numbers], ())) for to, numbers in row]
                for row in self._rows
            )

        return self.once(("mapped", *map(key_of, given)), make)

    def of_fact(self, fact: str) -> "Stream":
        """For a stream of cards: the rank, suit or value of each."""
        return self.once(("fact", fact), lambda: self.mapped(lambda card: [getattr(card, fact)]))

    def sliced(self, start: int, stop: int | None) -> "Stream":
        """The items `[start:stop]`, where neither is negative."""
        last = start if stop is None else max(start, stop)

        def step(place: int, item: Any) -> tuple[int, Items]:
            is_kept = start <= place and (stop is None or place < stop)
            return min(place + 1, last), (item,) if is_kept else ()

        return self.once(("sliced", start, stop), lambda: self.transformed(0, step))

    def without_last(self, count: int) -> "Stream":
        """The items `[:-count]`. Each is held back until enough have come after it."""

        def step(held: Exact, item: Any) -> tuple[Exact, Items]:
            waiting = (*held.value, item)
            return Exact(waiting[-count:]), waiting[:-count]

        return self.once(("without last", count), lambda: self.transformed(Exact(()), step))

    def enumerated(self, start: int) -> "Stream":
        def step(place: int, item: Any) -> tuple[int, Items]:
            return place + 1, ((place, item),)

        return self.once(("enumerated", start), lambda: self.transformed(start, step))

    def joined(self, separator: str) -> "Stream":
        """For a stream of text: the characters of `separator.join(items)`."""

        def step(before: str, item: str) -> tuple[str, Items]:
            return separator, tuple(before + item)

        return self.once(("joined", separator), lambda: self.transformed("", step))

    def zipped(self, *others: "Stream") -> "Stream":
        """Tuples of one item from each stream. One that is ahead keeps its items in a queue."""
        streams = (self, *others)
        Each = tuple[tuple[int, tuple[int, ...]], ...]

        def step(states: Each, card: int) -> tuple[Each, Items]:
            self.deck.effort.spend(3)
            moved = []
            for stream, (state, queue) in zip(streams, states, strict=True):
                state, numbers = stream._rows[state][card]
                moved.append((state, queue + numbers))
            queues = [queue for _, queue in moved]
            given = []
            for numbers in zip(*queues, strict=False):
                given.append(tuple([s.items[n] for s, n in zip(streams, numbers, strict=True)]))
            return tuple([(state, queue[len(given) :]) for state, queue in moved]), tuple(given)

        def make() -> Stream:
            start: Each = ((0, ()),) * len(streams)
            return self._stream(self.deck.explore(start, step, ())[1])

        return self.once(("zipped", *others), make)

    # Folds

    def total(self) -> Fold:
        """The sum of the items."""

        def add(so_far: Exact, item: Any) -> Exact:
            return Exact(so_far.value + item)

        return self.once("total", lambda: self.fold(Exact(0), add, _value))

    def count(self, test: Callable[[Any], object], most: int | None = None) -> Fold:
        """How many items pass a test, up to `most`."""
        self.deck.effort.spend(len(self.items) / 8)
        passes = tuple(map(bool, map(test, self.items)))

        def step(count: int, item: Any) -> int:
            return count if count == most or not test(item) else count + 1

        return self.once(("count", most, passes), lambda: self.fold(0, step, int))

    def length(self, most: int | None = None) -> Fold:
        return self.once(("length", most), lambda: self.count(lambda item: True, most))

    def count_of(self, wanted: Any, most: int | None = None) -> Fold:
        """How many items equal a plain value, up to `most`."""
        key = "count of", most, key_of(wanted)
        return self.once(key, lambda: self.count(lambda item: item == wanted, most))

    def at(self, place: int) -> Fold:
        """The item at a place, which counts from the end if negative. It must have one there."""

        def make() -> Fold:
            stream = self.sliced(place, place + 1) if place >= 0 else self
            kept = min(place, -1)
            return stream.fold(
                Exact(()),
                lambda last, item: Exact((*last.value, item)[kept:]),
                lambda last: last.value[0] if last.value else None,
            )

        return self.once(("at", place), make)

    def equals(self, wanted: Items) -> Fold:
        """Whether the items are these, in this order."""

        def step(matched: int | None, item: Any) -> int | None:
            if matched is None or matched == len(wanted) or item != wanted[matched]:
                return None
            return matched + 1

        def make() -> Fold:
            start: int | None = 0
            return self.fold(start, step, lambda matched: matched == len(wanted))

        return self.once(("equals", key_of(wanted)), make)

    def equals_in_any_order(self, wanted: Items) -> Fold:
        counts = Counter(wanted)
        places = {item: place for place, item in enumerate(counts)}

        def step(missing: tuple[int, ...] | None, item: Any) -> tuple[int, ...] | None:
            place = places.get(item)
            if missing is None or place is None or not missing[place]:
                return None
            return *missing[:place], missing[place] - 1, *missing[place + 1 :]

        def make() -> Fold:
            start: tuple[int, ...] | None = tuple(counts.values())
            return self.fold(start, step, lambda missing: missing is not None and not any(missing))

        return self.once(("equals in any order", key_of(wanted)), make)

    def is_sorted(self, reverse: bool) -> Fold:
        def step(last: Exact | None, item: Any) -> Exact | None:
            if last is None or [*last.value, item] != sorted([*last.value, item], reverse=reverse):
                return None
            return Exact((item,))

        start: Exact | None = Exact(())
        return self.once(("is sorted", reverse), lambda: self.fold(start, step, bool))

    def has_text(self, text: str) -> Fold:
        """For a stream of characters: whether `text` is among them."""

        def step(matched: str, character: str) -> str:
            if matched == text:
                return text
            matched += character
            while not text.startswith(matched):
                matched = matched[1:]
            return matched

        return self.once(("has text", text), lambda: self.fold("", step, text.__eq__))


def _value(state: Exact) -> Any:
    return state.value
