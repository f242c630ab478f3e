"""What the tables remember of the cards beyond their values, and why that is enough for a rule."""

import enum
import operator
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

import attrs

from ...cards import Card, Face


class Feature(enum.StrEnum):
    """One thing that can be remembered of a hand of any length."""

    FIRST = "its first card"
    SECOND = "its second card"
    LAST = "its last card"
    FIRST_SUIT = "the suit of its first card"
    SECOND_SUIT = "the suit of its second card"
    LAST_SUIT = "the suit of its last card"
    FIRST_TWO_COLOR = "the colour that its first two cards share"
    FIRST_TWO_SUIT = "the suit that its first two cards share"
    COLOR = "the colour that all its cards share"
    SUIT = "the suit that all its cards share"


class Definition(NamedTuple):
    """A feature is the `fact` that some of a hand's `cards` share, or None if they do not."""

    cards: slice
    fact: str
    growth: float
    """About how many times as many hands it makes the tables tell apart."""


DEFINITIONS = {
    Feature.FIRST: Definition(slice(0, 1), "denomination", 3),
    Feature.SECOND: Definition(slice(1, 2), "denomination", 3.1),
    Feature.LAST: Definition(slice(-1, None), "denomination", 2.9),
    Feature.FIRST_SUIT: Definition(slice(0, 1), "suit", 4),
    Feature.SECOND_SUIT: Definition(slice(1, 2), "suit", 4),
    Feature.LAST_SUIT: Definition(slice(-1, None), "suit", 4),
    Feature.FIRST_TWO_COLOR: Definition(slice(0, 2), "color", 3),
    Feature.FIRST_TWO_SUIT: Definition(slice(0, 2), "suit", 5),
    Feature.COLOR: Definition(slice(None), "color", 3),
    Feature.SUIT: Definition(slice(None), "suit", 5),
}

SUIT_OF = {
    Feature.FIRST: Feature.FIRST_SUIT,
    Feature.SECOND: Feature.SECOND_SUIT,
    Feature.LAST: Feature.LAST_SUIT,
}
"""For each feature that is one card, the feature that is its suit."""

CardFacts = frozenset[tuple[int, str]]
"""Pairs of a value and a fact, "rank" or "suit", that tells the cards of that value apart."""


@attrs.frozen
class HandDetail:
    """What is remembered of the player's hands, or of the dealer's."""

    features: frozenset[Feature] = frozenset()
    ordered: frozenset[tuple[int, ...]] = frozenset()
    """Hands, as their sorted values, that are followed card by card."""
    card_facts: CardFacts = frozenset()
    """What is noted of the cards in those hands."""

    def __or__(self, other: "HandDetail") -> "HandDetail":
        return HandDetail(
            self.features | other.features,
            self.ordered | other.ordered,
            self.card_facts | other.card_facts,
        )

    def facts_of(self, value: int) -> set[str]:
        """Which of "rank", "suit" and "color" tell this side's cards of a value apart."""
        facts = {DEFINITIONS[feature].fact for feature in self.features} - {"denomination"}
        return facts | {fact for noted, fact in self.card_facts if noted == value}

    @property
    def suit_features(self) -> set[Feature]:
        return {each for each in self.features if DEFINITIONS[each].fact != "denomination"}

    @property
    def mixes_last_suit(self) -> bool:
        """Whether the last card's suit comes with others, whose chances it would then skew."""
        return Feature.LAST_SUIT in self.features and len(self.suit_features) > 1

    @property
    def has_suits(self) -> bool:
        return bool(self.suit_features) or any(fact == "suit" for _, fact in self.card_facts)


@attrs.frozen(cache_hash=True)
class Detail:
    """All that the tables remember. With none, hands are told apart by values and aces alone."""

    player: HandDetail = HandDetail()
    dealer: HandDetail = HandDetail()
    ranks: bool = False
    """Whether every rank is a denomination of its own."""
    named: frozenset[Card] = frozenset()
    """Cards that are each a denomination of their own."""
    upcard_facts: CardFacts = frozenset()
    upcard_order: bool = False
    """Whether two up-cards are told apart by which came first."""
    split_from: bool = False
    """Whether a hand of three cards or more remembers what it was split from."""
    hand_count: bool = False
    """Whether it remembers how many hands its seat has."""

    def __or__(self, other: "Detail") -> "Detail":
        ours = attrs.astuple(self, recurse=False)
        theirs = attrs.astuple(other, recurse=False)
        return Detail(*map(operator.or_, ours, theirs))

    @staticmethod
    def of_side(is_dealer: bool, detail: HandDetail) -> "Detail":
        return Detail(dealer=detail) if is_dealer else Detail(player=detail)

    def side(self, is_dealer: bool) -> HandDetail:
        return self.dealer if is_dealer else self.player

    def denomination(self, card: Card) -> tuple[int, bool, str, str]:
        """A key that is equal for cards of one denomination, and sorts by value."""
        named = bool(self.named) and card in self.named
        rank = card.rank if self.ranks or named else ""
        return card.value, card.rank != "A", rank, card.suit if named else ""

    def features_of(
        self, is_dealer: bool, cards: Sequence[Card]
    ) -> Callable[[Sequence[Face]], tuple[Hashable, ...]]:
        """A function from some of these cards, in the order dealt, to one side's features."""
        readers = []
        for feature in sorted(self.side(is_dealer).features):
            places, fact, _ = DEFINITIONS[feature]
            read = self.denomination if fact == "denomination" else operator.attrgetter(fact)
            readers.append((places, {card._face: read(card) for card in cards}.__getitem__))

        def features(faces: Sequence[Face]) -> tuple[Hashable, ...]:
            found = []
            for places, read in readers:
                seen = set(map(read, faces[places]))
                found.append(seen.pop() if len(seen) == 1 else None)
            return tuple(found)

        return features
