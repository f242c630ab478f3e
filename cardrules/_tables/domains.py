"""The hands and up-cards that rules are asked about, as rows with a column for each fact."""

import functools
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

import numpy as np

from .._cards import ALL_RANKS
from .._hand_facts import contents_of, facts_of
from .._hands import Hand, hand_with, uncounted_hand_of
from .._hooks import Upcards
from .._numeric.jit import Array
from .._proving import Proof
from .._variant import Variant
from .card_classes import CardClasses, Tokens
from .detail import SUIT_OF, Feature
from .situations import Situations
from .summaries import Summaries, upcard_key
from .summary_columns import KEYS

ORIGIN = ("split_from", "switched", "switched_at")
"""The facts that a long hand may have forgotten."""


class Column(NamedTuple):
    """A fact of every row, as small whole numbers that `value_of` turns into its values."""

    codes: Array
    value_of: Callable[[int], Hashable]


def _looked_up(values: list[Any], which: Array) -> Column:
    """The column of `values[which]`."""
    codes = np.array(list(map(values.index, values)))
    return Column(codes.take(which), values.__getitem__)


class Hands:
    """Each row is a summary in a situation, and rows are in order of size. `total` is filled in
    once the hands are scored."""

    total: Array

    def __init__(
        self,
        game: Variant,
        summaries: Summaries,
        summary: Array,
        situations: Situations,
        situation: Array,
    ) -> None:
        self.game = game
        self.summaries = summaries
        self.summary = summary
        self.situations = situations
        self.situation = situation
        self.is_dealer = summaries.is_dealer
        self.size = summaries.size.take(summary)
        self.hard_total = summaries.hard_total.take(summary)
        self.shared: dict[tuple[str, Any], Hashable] = {
            ("is_dealer", None): self.is_dealer,
            **situations.shared_by(tuple(np.bincount(situation).nonzero()[0].tolist())),
        }
        """Some facts that all the rows share."""
        if len(summary) and self.size.item(0) == self.size.item(-1):
            self.shared["size", None] = self.size.item(0)
        self._columns: dict[tuple[str, Any], Column] = {}

    def __len__(self) -> int:
        return len(self.summary)

    def taken_from(self, marked: Array) -> "Hands":
        """Some of these scored hands, numbered afresh."""
        rows = marked.nonzero()[0]
        if len(rows) == len(self):
            return self
        summary = self.summary[rows]
        hands = Hands(self.game, self.summaries, summary, self.situations, self.situation[rows])
        hands.total = self.total[rows]
        return hands

    def without_busts(self) -> "Hands":
        """Those of these scored hands that are not bust."""
        hands = self.taken_from(~self.bust)
        hands.shared["bust", None] = False
        return hands

    @property
    def is_scored(self) -> bool:
        return hasattr(self, "total")

    @property
    def bust(self) -> Array:
        bust: Array = self.total > self.game.scoring.target
        return bust

    @property
    def soft(self) -> Array:
        soft: Array = self.total > self.hard_total
        return soft

    def example(self, row: int) -> Hand:
        """One hand of a row. It has no total until the rows are scored."""
        faces = self.summaries.faces(self.summary.item(row))
        history = self.situations[self.situation.item(row)].history
        scoring = self.game.scoring
        if not self.is_scored:
            return uncounted_hand_of(faces, history, scoring)
        total = self.total.item(row) if scoring.has_own_total else None
        return hand_with(faces, facts_of(scoring, contents_of(faces), history, total))

    def unlike_but_for_cards(self, rows: Array) -> Array:
        """Of some rows, one for each composition, situation and total."""
        totals = self.total[rows] if self.is_scored else np.zeros_like(rows)
        facts = [
            self.summaries.key[self.summary[rows]].view(np.int64),
            self.situation[rows],
            totals,
        ]
        kept: Array = rows[np.sort(np.unique(np.stack(facts), axis=1, return_index=True)[1])]
        return kept

    def column(self, fact: str, place: Any) -> Column:
        """A fact of the hands, or of their cards in one place."""
        column = self._columns.get((fact, place))
        if column is None:
            column = self._columns[fact, place] = self._make_column(fact, place)
        return column

    def _make_column(self, fact: str | Proof, place: Any) -> Column:
        summaries = self.summaries
        summary = self.summary
        if isinstance(fact, Proof):
            return Column(summaries.behaviours(fact, summary), int)
        if place is not None:
            values = [getattr(card, fact) for card in summaries.classes.examples]
            return _looked_up(values, summaries.path[summary, place])
        match fact:
            case "size" | "hard_total" | "total":
                return Column(getattr(self, fact), int)
            case "soft" | "bust":
                return Column(getattr(self, fact).view(np.uint8), bool)
            case "low_aces":
                return Column(summaries.low_aces.take(summary), int)
            case "jokers":
                return Column(summaries.jokers(summary), int)
            case "values":
                keys = summaries.counts[summary].astype(np.uint64) @ KEYS[summaries.classes.value]
                _, first, codes = np.unique(keys, return_index=True, return_inverse=True)
                examples = summary[first]
                return Column(codes, lambda code: summaries.values(examples.item(code)))
            case "same_rank":
                ranks = np.array(
                    [ALL_RANKS.index(card.rank) for card in summaries.classes.examples]
                )
                first, second = ranks[summaries.path[summary, :2]].T
                is_pair = (first == second) & (self.size == 2)
                return Column(is_pair.view(np.uint8), bool)
        return _looked_up(self.situations.facts(fact), self.situation)

    def lacks(self, fact: str, place: int | None, rows: Array) -> Array | None:
        """Which rows stand for hands that differ in a fact, or None if none can."""
        if place is not None:
            lacking: Array = ~self._knows(fact, place, rows)
            return lacking
        if fact == "same_rank":
            return self._lacks_same_rank.take(rows)
        detail = self.summaries.classes.detail
        if fact in ORIGIN and not (self.is_dealer or detail.origin):
            return self.size[rows] > 2
        return None

    def knows_place(self, place: int, rows: Array) -> Array:
        """Whether each row tells the denomination of the card in one place."""
        summaries = self.summaries
        summary = self.summary[rows]
        if place < summaries.shown:
            upcards = summaries.path[summary, : summaries.shown]
            tokens = np.array(summaries.classes.upcard_tokens)[upcards]
            in_order: Array = (
                tokens[:, 0] == tokens[:, -1]
            ) | summaries.classes.detail.upcard_order
            return in_order
        size = self.size[rows]
        all_alike = summaries.counts[summary].max(axis=1) == size
        only_one_hidden = size == summaries.shown + 1
        known: Array = summaries.is_ordered(summary) | all_alike | only_one_hidden
        for feature in SUIT_OF.keys() & summaries.detail.features:
            known |= _is_at(feature, place, size)
        return known

    def _knows(self, fact: str, place: int, rows: Array) -> Array:
        summaries = self.summaries
        classes = summaries.classes
        summary = self.summary[rows]
        card = summaries.path[summary, place]
        token = len(classes) + classes.denomination[card]
        if place < summaries.shown:
            token = np.array(classes.upcard_tokens)[card]
        else:
            token = np.where(summaries.is_ordered(summary), np.array(summaries.tokens)[card], token)
        known: Array = self.knows_place(place, rows) & classes.settles(fact)[token]
        for feature, of_suit in SUIT_OF.items():
            if fact == "suit" and of_suit in summaries.detail.features:
                known |= _is_at(feature, place, self.size[rows])
        return known

    @functools.cached_property
    def _lacks_same_rank(self) -> Array:
        lacking = np.zeros(len(self), bool)
        is_two = self.size == 2
        lacking[is_two] = self.summaries.lack_same_rank(self.summary[is_two])
        return lacking


def _is_at(feature: Feature, place: int, size: Array) -> Array:
    """Whether the first, second or last card is the one in a place, for hands of these sizes."""
    if feature is Feature.LAST:
        at_last: Array = size == place + 1
        return at_last
    return np.full(len(size), place == (0 if feature is Feature.FIRST else 1))


class ShownCards:
    """Each row is some exact up-cards. `up[row]` numbers those that the tables tell apart."""

    is_dealer = None
    """They are neither side's hands."""

    def __init__(self, classes: CardClasses, count: int) -> None:
        self.classes = classes
        self.count = count
        self.shared: dict[tuple[str, Any], Hashable] = {}
        self._columns: dict[tuple[str, Any], Column] = {}
        cards = classes.cards
        self._cards = np.indices([len(cards)] * count).reshape(count, len(cards) ** count).T
        if count == 2:
            single = np.array([classes.copies[card] == 1 for card in cards])
            first, second = self._cards.T
            self._cards = self._cards[(first != second) | ~single[first]]

        class_of = [classes.class_of[card] for card in cards]
        key_of = functools.cache(functools.partial(upcard_key, classes))
        keys = [key_of(tuple(row)) for row in np.array(class_of)[self._cards].tolist()]
        self.tokens: list[Tokens] = sorted(set(keys))
        """By up-card index, the cards that are shown."""
        self._numbers = {tokens: up for up, tokens in enumerate(self.tokens)}
        self.up = np.array([self._numbers[key] for key in keys])
        either_way = count == 2 and not classes.detail.upcard_order
        self.orders = np.array([len(set(each)) if either_way else 1 for each in self.tokens])
        """By up-card index, in how many orders its cards can come."""

    def __len__(self) -> int:
        return len(self.up)

    def find(self, upcards: Upcards) -> int:
        """The up-card index of some cards."""
        return self.find_classes([self.classes.class_of[card] for card in upcards])

    def find_classes(self, dealt: list[int]) -> int:
        return self._numbers[upcard_key(self.classes, dealt)]

    def cards(self, up: int) -> Upcards:
        """Some up-cards that have this up-card index."""
        return tuple(map(self.classes.example, self.tokens[up]))

    def example(self, row: int) -> Upcards:
        return tuple([self.classes.cards[each] for each in self._cards[row].tolist()])

    def column(self, fact: str, place: int | None) -> Column:
        if (fact, place) not in self._columns:
            values = [getattr(card, fact) for card in self.classes.cards]
            self._columns[fact, place] = _looked_up(values, self._cards[:, place])
        return self._columns[fact, place]

    def lacks(self, fact: str, place: int | None, rows: Array) -> None:
        return None
