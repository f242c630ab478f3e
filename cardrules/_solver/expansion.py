"""A split or a discard as a sum over single hands.

Under a fixed policy, the cards that other hands draw do not change a hand's value: averaged over
all that they might be, they are as good as still in the shoe. What counts is only the cards that
decide whether some hand splits, for those decide which hands there are. Such cards are *seen*. A
*path* is one way for a hand to come to a split: the two cards split, and any discarded on the way.

So a split is worth a sum of terms (see `sums`). Each is one new hand, with the other seen cards
gone from the shoe. It is worth the chance of all those cards times the hand's value over the deals
in which it does not split. A hand that waits to be played has two sums:

- Its *worth* has a term for the hand itself, and the worth of each of its paths.
- Its *effect* on later hands is the cards that it leaves seen, for each count of hands that it can
  leave the seat with. Not splitting is everything less splitting. So that counts once with nothing
  more seen, and once negatively for each path.

A split is worth its first hand, with the second's card gone, plus the first's effect times the
second's worth. A seen card's class is left unknown until some hand's path turns on it, which keeps
the terms few.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from .._tables import DRAWS, SPLIT, NewHand, PlayerGraph, Tokens
from .sums import ONE, Arithmetic, Product, Sum

_WORK_OF_A_STEP = 20
"""Following a hand by one card takes about as long as so many products of terms."""


class _Path(NamedTuple):
    first: NewHand
    second: NewHand
    """The hands that the split begins, each with its card as far as that is to be seen."""
    discarded: Tokens = ()


_Paths = dict[_Path, int]
"""Each with the number of orders in which its cards can come."""


class Expansion:
    """The sums of a policy, of which `leading` has the moves that may lead to a split, by node.

    Each `count` is how many hands the seat has.
    """

    def __init__(
        self, players: PlayerGraph, arithmetic: Arithmetic, leading: dict[int, int]
    ) -> None:
        self._players = players
        self._classes = players.summaries.classes
        self._arithmetic = arithmetic
        self._leading = leading
        self._worths: dict[tuple[NewHand, int], Sum] = {}
        self._effects: dict[tuple[NewHand, int], dict[int, Sum]] = {}
        self._hands: dict[tuple[NewHand, int], tuple[list[int], _Paths | None]] = {}
        self._known_paths: dict[tuple[int, Tokens], _Paths] = {}

    def of(self, node: int, move: int) -> Sum:
        """The worth of a split or a discard at this node."""
        players = self._players
        if move == SPLIT:
            count = players.situation(node).hand_count
            path = self._split(node, players.tokens_in(node))
            return self._arithmetic.total(self._worth_of_paths({path: 1}, count))
        house = players.house_moves[move]
        discarded = self._arithmetic.discarding(house.discards[house.discard[node]])
        return self._arithmetic.total([(discarded, self.playing_on(house.target.item(node)))])

    def playing_on(self, node: int) -> Sum:
        """The worth of following the policy from this node."""
        paths = self._paths(node, self._players.tokens_in(node))
        count = self._players.situation(node).hand_count
        return self._with_paths([node], paths, count)

    # Worth

    def _worth(self, hand: NewHand, count: int) -> Sum:
        if (hand, count) not in self._worths:
            self._worths[hand, count] = self._worth_of_hand(hand, count)
        return self._worths[hand, count]

    def _worth_of_hand(self, hand: NewHand, count: int) -> Sum:
        starts, paths = self._hand(hand, count)
        if paths is None:
            by_class = [(ONE, self._worth(known, count)) for known in self._by_class(hand)]
            return self._arithmetic.total(by_class)
        return self._with_paths(starts, paths, count)

    def _with_paths(self, starts: list[int], paths: _Paths, count: int) -> Sum:
        """A term for each node that a hand may start at, and the worth of its paths."""
        unsplit = Sum(dict.fromkeys(starts, 1))
        if not paths:
            return unsplit
        return self._arithmetic.total([(ONE, unsplit), *self._worth_of_paths(paths, count)])

    def _worth_of_paths(self, paths: _Paths, count: int) -> Iterator[Product]:
        for (first, second, discarded), orders in paths.items():
            before = self._arithmetic.discarding(discarded, orders)
            yield self._times(before, self._seen(second)), self._worth(first, count + 1)
            for later_count, effect in self._effect(first, count + 1).items():
                yield self._times(before, effect), self._worth(second, later_count)

    # Effect

    def _effect(self, hand: NewHand, count: int) -> dict[int, Sum]:
        """By the count after it. The hand's own card is among those seen."""
        _, paths = self._hand(hand, count)
        if paths == {}:
            return {count: self._seen(hand)}
        if (hand, count) not in self._effects:
            products = defaultdict(list)
            for later_count, product in self._effect_of_hand(hand, count):
                products[later_count].append(product)
            effects = {key: self._arithmetic.total(each) for key, each in products.items()}
            self._effects[hand, count] = effects
        return self._effects[hand, count]

    def _effect_of_hand(self, hand: NewHand, count: int) -> Iterator[tuple[int, Product]]:
        _, paths = self._hand(hand, count)
        if paths is None:
            for known in self._by_class(hand):
                yield from self._followed_by(ONE, known, count)
            return
        yield count, (ONE, self._seen(hand))
        for (first, second, discarded), orders in paths.items():
            before = self._arithmetic.discarding(discarded, orders)
            yield count, (before, self._seen(first, second, weight=-1))
            for later_count, effect in self._effect(first, count + 1).items():
                yield from self._followed_by(self._times(before, effect), second, later_count)

    def _followed_by(self, seen: Sum, hand: NewHand, count: int) -> Iterator[tuple[int, Product]]:
        """The effect of some cards that are seen, and then of a hand."""
        for later_count, effect in self._effect(hand, count).items():
            yield later_count, (seen, effect)

    def _seen(self, *hands: NewHand, weight: int = 1) -> Sum:
        """The cards that some hands begin with."""
        return Sum({self._arithmetic.term([hand.token for hand in hands]): weight})

    def _times(self, one: Sum, other: Sum) -> Sum:
        return other if one == ONE else self._arithmetic.total([(one, other)])

    # Paths

    def _by_class(self, hand: NewHand) -> list[NewHand]:
        return [hand._replace(token=card) for card in self._classes.classes_of(hand.token)]

    def _hand(self, hand: NewHand, count: int) -> tuple[list[int], _Paths | None]:
        """A new hand's nodes, and its paths, unless they turn on its card's class."""
        if (hand, count) not in self._hands:
            starts = self._players.starts(hand, count)
            options = [self._paths(start, (hand.token,)) for start in starts] or [{}]
            alike = all(paths == options[0] for paths in options)
            self._hands[hand, count] = starts, options[0] if alike else None
        return self._hands[hand, count]

    def _paths(self, node: int, held: Tokens) -> _Paths:
        """The paths from a node. `held` has its cards, as far as they are to be seen."""
        move = self._leading.get(node)
        if move is None:
            return {}
        if (node, held) not in self._known_paths:
            self._arithmetic.count_work(_WORK_OF_A_STEP)
            if move == SPLIT:
                paths = {self._split(node, held): 1}
            elif move < DRAWS:
                paths = self._paths_by_drawing(node, move, held)
            else:
                paths = self._paths_by_jumping(node, move, held)
            self._known_paths[node, held] = paths
        return self._known_paths[node, held]

    def _split(self, node: int, held: Tokens) -> _Path:
        first, second = self._players.new_hands(node)
        return _Path(NewHand(held[0], first.situation), NewHand(held[1], second.situation))

    def _paths_by_drawing(self, node: int, move: int, held: Tokens) -> _Paths:
        classes = self._classes
        after = self._players.children(node, move)
        leading = [card for card, child in enumerate(after) if child in self._leading]
        paths: Counter[_Path] = Counter()
        for unknown in dict.fromkeys([classes.unknown_tokens[card] for card in leading]):
            cards = [card for card in classes.classes_of(unknown) if after[card] >= 0]
            options = [self._paths(after[card], (*held, unknown)) for card in cards]
            if any(each != options[0] for each in options):
                options = [self._paths(after[card], (*held, card)) for card in cards]
            else:
                del options[1:]
            for each in options:
                self._arithmetic.count_work(len(each))
                paths.update(each)
        return paths

    def _paths_by_jumping(self, node: int, move: int, held: Tokens) -> _Paths:
        house = self._players.house_moves[move]
        kept = house.action._cards_kept(len(held))
        paths: Counter[_Path] = Counter()
        for path, orders in self._paths(house.target.item(node), held[:kept]).items():
            paths[path._replace(discarded=tuple(sorted(path.discarded + held[kept:])))] += orders
        return paths
