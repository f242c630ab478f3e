"""Every summary that one side's cards can have, grown a card at a time.

A summary has four parts, and a card moves each on by a table of its own:

- the composition, which is how many cards of each denomination the hand holds;
- its features, such as its last card, and for the dealer the up-cards;
- its cards in order, while it can still become one of the hands that are followed card by card;
- its state in the proofs of any rules that loop over cards, with the counts that that needs.
"""

import functools
import itertools
import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence

import numpy as np

from .._cards import JOKER_RANK, Card, Face
from .._hand_facts import contents_of
from .._numeric.jit import Array
from .._numeric.numbering import Numbering
from .._proving import Composition, Proof, composition_of_faces
from ..errors import UnsolvableError
from .card_classes import CardClasses, Tokens
from .detail import Feature
from .proof_states import ProofStates
from .summary_columns import (
    IMPOSSIBLE,
    KEYS,
    MAX_SIZE,
    Steps,
    add_cards,
    no_cards,
    with_room,
)

_NOT_ORDERED = 0
_SPARE_ROWS = 16_000
"""Enough for most games, whose columns are then made just once."""


class Summaries:
    """Columns with a row for each summary. Row 0 has no cards.

    `child[row, class]` is the row after one more card. A hand whose hard total passes `limit`
    has no row, and is `BUST`, unless it has no more than the cards that are `dealt` regardless.
    `path[row]` lists the classes of one hand that has the summary.
    """

    def __init__(
        self, classes: CardClasses, is_dealer: bool, shown: int, limit: float, dealt: int
    ) -> None:
        self.classes = classes
        self.is_dealer = is_dealer
        self.shown = shown
        """How many of the first cards are up-cards."""
        self.detail = classes.detail.side(is_dealer)
        self.tokens = classes.side_tokens(is_dealer)
        self._faces = [card._face for card in classes.examples]
        self._limit = float(limit)
        self._dealt = dealt
        self._sizes = {0}
        self._orders, next_order = _orders(classes, self.tokens, self.detail.ordered)
        self._proof_states = ProofStates(classes, self.detail.proofs)

        first_cards = [classes.examples[each] for each in classes.bounds[:-1].tolist()]
        is_low_ace = np.array([card.rank == "A" and card.value == 1 for card in first_cards])
        denomination = classes.denomination
        self._steps = Steps(
            denomination=denomination,
            value=classes.value[denomination],
            is_low_ace=is_low_ace[denomination],
            supply=classes.token_supply[len(classes) + denomination],
            key=KEYS[denomination],
            state=_state_machine(classes, self._describe_state()),
            order=next_order,
        )
        self._unknown = classes.unknown_tokens
        self._faces_by_row: dict[int, tuple[Face, ...]] = {}
        self._columns = no_cards(len(classes), len(classes.value))
        self._show(1)

    def __len__(self) -> int:
        return len(self.size)

    def _show(self, count: int) -> None:
        """Make the first rows of the columns public."""
        columns = self._columns
        self.size = columns.size[:count]
        self.hard_total = columns.hard_total[:count]
        self.low_aces = columns.low_aces[:count]
        """How many aces of value 1 it holds."""
        self.counts = columns.counts[:count]
        self.key = columns.key[:count]
        self.parent = columns.parent[:count]
        """The row of the hand in `path`, less its last card."""
        self.path = columns.path[:count]
        self.child = columns.child[:count]

    def _describe_state(self) -> Callable[[Tokens], Hashable]:
        classes = self.classes
        features = classes.detail.features_of(self.is_dealer, classes.examples)

        @functools.cache
        def upcards_of(dealt: Tokens) -> Tokens | None:
            upcards = upcard_key(classes, dealt)
            can_come = all(upcards.count(each) <= classes.token_supply[each] for each in upcards)
            return upcards if can_come else None

        def describe(dealt: Tokens) -> Hashable:
            upcards = upcards_of(dealt[: self.shown])
            if upcards is None or not self.detail.features:
                return upcards
            faces = [self._faces[each] for each in dealt]
            return min(len(dealt), 2), upcards, features(faces)

        return describe

    def has_size(self, size: int) -> bool:
        """Whether any hand has been dealt to this size."""
        return size in self._sizes

    def expand(self, rows: Array) -> Array:
        """Deal every class of card to some hands of one size, and return the new rows."""
        had = len(self)
        size = self.size.item(rows[0]) if len(rows) else 0
        if size == MAX_SIZE:
            raise UnsolvableError(f"A hand can hold over {MAX_SIZE} cards, the solver's limit.")
        most = len(rows) * len(self.classes)
        if had + most > len(self._columns.size):
            self._columns = with_room(self._columns, had, 2 * had + most + _SPARE_ROWS)
        longer = np.flatnonzero(self.size == size + 1) if self.has_size(size + 1) else rows[:0]
        self._sizes.add(size + 1)
        limit = self._limit if size >= self._dealt else math.inf
        slots = np.zeros(1 << (3 * (most + len(longer)) // 2).bit_length(), np.int32)
        known = longer.astype(np.int32)
        self._show(
            add_cards(
                self._columns, self._steps, self._proof_states.steps, rows, known, had, limit, slots
            )
        )
        return np.arange(had, len(self), dtype=np.int32)

    def compositions(self, rows: Array) -> set[Composition]:
        distinct = rows[np.unique(self.key[rows], return_index=True)[1]].tolist()
        return {composition_of_faces(self.faces(row)) for row in distinct}

    def jokers(self, rows: Array) -> Array:
        """How many each row holds."""
        classes = self.classes
        is_joker = [classes.examples[first].rank == JOKER_RANK for first in classes.bounds[:-1]]
        found: Array = self.counts[rows][:, is_joker].sum(axis=1)
        return found

    def behaviours(self, proof: Proof, rows: Array) -> Array:
        """By row, the number of its behaviour in a proof."""
        found: Array = self._proof_states.behaviours(proof)[self._columns.proof_state[rows]]
        return found

    def is_ordered(self, rows: Array) -> Array:
        """Whether each row is followed card by card."""
        ordered: Array = self._columns.order[rows] != _NOT_ORDERED
        return ordered

    def follows_suits(self, row: int) -> bool:
        """Whether a hand of this row's values might have another summary in other suits."""
        if self.detail.suit_features or (self.detail.proofs and self.detail.has_suits):
            return True
        return self.detail.has_suits and self.values(row) in with_parts(self.detail.ordered)

    def _path(self, row: int) -> list[int]:
        path: list[int] = self.path[row, : self.size.item(row)].tolist()
        return path

    def cards(self, row: int) -> list[Card]:
        """One hand that has this summary."""
        return list(map(self.classes.examples.__getitem__, self._path(row)))

    def faces(self, row: int) -> tuple[Face, ...]:
        """The faces of those cards."""
        if row not in self._faces_by_row:
            self._faces_by_row[row] = tuple(map(self._faces.__getitem__, self._path(row)))
        return self._faces_by_row[row]

    def values(self, row: int) -> tuple[int, ...]:
        return contents_of(self.faces(row)).values

    def tokens_in(self, row: int) -> Tokens:
        """All that is known of each card of a row. They are in order only if the row is."""
        order: int = self._columns.order.item(row)
        if order != _NOT_ORDERED:
            return self._orders[order]
        return tuple([self._unknown[each] for each in self._path(row)])

    def lack_same_rank(self, rows: Array) -> Array:
        """Whether each row of two cards stands both for pairs of one rank and for other hands."""
        cards = self.path[rows, :2]
        is_ordered = self.is_ordered(rows)[:, None]
        tokens = np.where(is_ordered, np.take(self.tokens, cards), np.take(self._unknown, cards))
        lacking: Array = self.classes.may_or_may_not_pair[tokens[:, 0], tokens[:, 1]]
        return lacking

    def find(self, cards: Iterable[Card]) -> int:
        """The row of some cards, dealt in this order. It is negative if there is none."""
        row = 0
        for card in cards:
            if row < 0 or card not in self.classes.class_of:
                return IMPOSSIBLE
            row = int(self.child[row, self.classes.class_of[card]])
        return row

    def held(self, rows: Array) -> Array:
        """By row and class, the cards out of the shoe when the next card's class is drawn.

        Wherever the next card's class matters, all hands of a summary hold as many cards of each
        group that matters as the one in `path` does. The last card's suit is the
        exception: a summary that has only that knows nothing of the suits before it.
        """
        if len(self.classes) == len(self.classes.value):
            counts: Array = self.counts[rows]
            return counts
        path = self.path[rows, : self.size[rows].max()]
        if Feature.LAST_SUIT in self.detail.features:
            path[~self.is_ordered(rows), self.shown :] = -1
        held = np.zeros((len(rows), len(self.classes) + 1), np.int8)
        # A place with no card holds -1, which counts in the spare column of the row before.
        firsts = np.arange(len(rows)) * held.shape[1]
        for column in path.T:
            held.ravel()[firsts + column] += 1
        return np.ascontiguousarray(held[:, :-1])


def upcard_key(classes: CardClasses, dealt: Sequence[int]) -> Tokens:
    """What the tables know of up-cards of these classes."""
    tokens = [classes.upcard_tokens[each] for each in dealt]
    return tuple(tokens if classes.detail.upcard_order else sorted(tokens))


def _state_machine(classes: CardClasses, describe: Callable[[Tokens], Hashable]) -> Array:
    """By state and class, the next state. Hands that are described alike are in one state, and
    those described as None cannot be dealt."""
    states = Numbering([describe(())])
    examples: list[Tokens] = [()]
    table = []
    for dealt in examples:
        for card in range(len(classes)):
            grown = (*dealt, card)
            description = describe(grown)
            if description is None:
                table.append(IMPOSSIBLE)
                continue
            state = states.number(description)
            if state == len(examples):
                examples.append(grown)
            table.append(state)
    return np.array(table, np.int32).reshape(-1, len(classes))


def _orders(
    classes: CardClasses, tokens: list[int], ordered: Iterable[tuple[int, ...]]
) -> tuple[list[Tokens], Array]:
    """Each order of cards that is followed, and by order and class the next. 1 is the empty one."""
    value = classes.value[classes.token_denomination].tolist()
    followed = with_parts(ordered)
    for token in set(tokens):
        # A split hands each card on to a hand of its own, so a pair must know both of its cards.
        if token < len(classes):
            followed |= with_parts([(value[token], value[token])])

    orders: list[Tokens] = [(), ()]
    table = [[_NOT_ORDERED] * len(classes)]
    for dealt in itertools.islice(orders, 1, None):
        values = [value[token] for token in dealt]
        following = {}
        for token in dict.fromkeys(tokens):
            if tuple(sorted([*values, value[token]])) not in followed:
                following[token] = _NOT_ORDERED
            elif dealt.count(token) == classes.token_supply[token]:
                following[token] = IMPOSSIBLE
            else:
                following[token] = len(orders)
                orders.append((*dealt, token))
        table.append([following[token] for token in tokens])
    return orders, np.array(table, np.int32)


def with_parts(hands: Iterable[tuple[int, ...]]) -> set[tuple[int, ...]]:
    """Hands, as sorted values, and every hand that is passed through on the way to one."""
    found: set[tuple[int, ...]] = set()
    pending = list(hands)
    while pending:
        values = pending.pop()
        if values and values not in found:
            found.add(values)
            pending += [values[:place] + values[place + 1 :] for place in range(len(values))]
    return found


def count_orders(classes: CardClasses, is_dealer: bool) -> int:
    """About how many orders of cards one side would follow, without listing them."""
    return count_orders_of(classes.detail.side(is_dealer).ordered, classes, is_dealer)


def count_orders_of(hands: Iterable[tuple[int, ...]], classes: CardClasses, is_dealer: bool) -> int:
    """Likewise, if it followed these hands."""
    value = classes.value[classes.token_denomination].tolist()
    choices = Counter(value[token] for token in set(classes.side_tokens(is_dealer)))
    count = 0
    for values in with_parts(hands):
        repeats = math.prod(map(math.factorial, Counter(values).values()))
        count += (
            math.factorial(len(values)) // repeats * math.prod(map(choices.__getitem__, values))
        )
    return count
