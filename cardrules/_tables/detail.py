"""What the tables remember of the cards beyond their values, and why that is enough for a rule."""

import enum
import operator
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

import attrs

from .._cards import JOKER_RANK, Card, Face
from .._proving import Proof


class Feature(enum.StrEnum):
    """One thing that can be remembered of a hand of any length."""

    FIRST = "its first card"
    SECOND = "its second card"
    LAST = "its last card"
    FIRST_SUIT = "the suit of its first card"
    SECOND_SUIT = "the suit of its second card"
    LAST_SUIT = "the suit of its last card"


class Definition(NamedTuple):
    """A feature is a `fact` of the card in one `place`."""

    place: int
    fact: str
    growth: float
    """About how many times as many hands it makes the tables tell apart."""


DEFINITIONS = {
    Feature.FIRST: Definition(0, "denomination", 3),
    Feature.SECOND: Definition(1, "denomination", 3.1),
    Feature.LAST: Definition(-1, "denomination", 2.9),
    Feature.FIRST_SUIT: Definition(0, "suit", 4),
    Feature.SECOND_SUIT: Definition(1, "suit", 4),
    Feature.LAST_SUIT: Definition(-1, "suit", 4),
}

SUIT_OF = {
    Feature.FIRST: Feature.FIRST_SUIT,
    Feature.SECOND: Feature.SECOND_SUIT,
    Feature.LAST: Feature.LAST_SUIT,
}
"""For each feature that is one card, the feature that is its suit."""

CardFacts = frozenset[tuple[int, str]]
"""Pairs of a value and a fact that tells its cards apart: "rank", "suit" or "color"."""


@attrs.frozen
class HandDetail:
    """What is remembered of the player's hands, or of the dealer's."""

    features: frozenset[Feature] = frozenset()
    ordered: frozenset[tuple[int, ...]] = frozenset()
    """Hands, as their sorted values, that are followed card by card."""
    card_facts: CardFacts = frozenset()
    """What is noted of the cards in those hands, and of those that a proof tells apart."""
    proofs: frozenset[Proof] = frozenset()
    """Those of the rules that loop over the cards."""

    def __or__(self, other: "HandDetail") -> "HandDetail":
        return HandDetail(
            self.features | other.features,
            self.ordered | other.ordered,
            self.card_facts | other.card_facts,
            self.proofs | other.proofs,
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
        """Whether the last card's suit comes with other facts, whose chances it would skew."""
        has_others = len(self.suit_features) > 1 or bool(self.proofs and self.card_facts)
        return Feature.LAST_SUIT in self.features and has_others

    @property
    def has_suits(self) -> bool:
        return bool(self.suit_features) or any(fact != "rank" for _, fact in self.card_facts)


@attrs.frozen(cache_hash=True)
class Detail:
    """All that the tables remember. With none, hands are told apart by values and aces alone."""

    player: HandDetail = HandDetail()
    dealer: HandDetail = HandDetail()
    ranks: bool = False
    """Whether every rank is a denomination of its own."""
    upcard_facts: CardFacts = frozenset()
    upcard_order: bool = False
    """Whether two up-cards are told apart by which came first."""
    origin: bool = False
    """Whether a hand of three cards or more remembers what it was split from, and any switch."""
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

    def denomination(self, card: Card) -> tuple[int, bool, str]:
        """A key that is equal for cards of one denomination, and sorts by value."""
        return (
            card.value,
            card.rank != "A",
            card.rank if self.ranks or card.rank == JOKER_RANK else "",
        )

    def features_of(
        self, is_dealer: bool, cards: Sequence[Card]
    ) -> Callable[[Sequence[Face]], tuple[Hashable, ...]]:
        """A function from some of these cards, in the order dealt, to one side's features."""
        readers = []
        for feature in sorted(self.side(is_dealer).features):
            place, fact, _ = DEFINITIONS[feature]
            read = self.denomination if fact == "denomination" else operator.attrgetter(fact)
            readers.append((place, {card._face: read(card) for card in cards}))

        def features(faces: Sequence[Face]) -> tuple[Hashable, ...]:
            size = len(faces)
            return tuple([of[faces[at]] if -size <= at < size else None for at, of in readers])

        return features
