"""A shoe's cards, grouped into denominations and classes."""

import functools
import itertools
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from .._cards import Card
from .._numeric.jit import Array
from .detail import Detail

Tokens = tuple[int, ...]


class CardClasses:
    """Classes are numbered by denomination, and denominations by value.

    The tokens are the classes, and then one for each denomination: see `unknown`.
    """

    def __init__(self, cards: Sequence[Card], detail: Detail) -> None:
        self.detail = detail
        self.copies = Counter(cards)
        self.cards = sorted(self.copies)
        """Each card of the shoe, once."""

        facts = {value: self._facts_of(value) for value in {card.value for card in self.cards}}
        groups: dict[tuple[tuple[int, bool, str], tuple[str, ...]], list[Card]] = {}
        for card in self.cards:
            noted = tuple([str(getattr(card, fact)) for fact in facts[card.value]])
            groups.setdefault((detail.denomination(card), noted), []).append(card)
        keys = sorted(groups)
        denominations = sorted({denomination for denomination, _ in keys})

        self.members = [groups[key] for key in keys]
        """The cards of each class."""
        self.examples = [members[0] for members in self.members]
        self.class_of = {card: at for at, members in enumerate(self.members) for card in members}
        self.denomination = np.array([denominations.index(each) for each, _ in keys])
        """By class."""
        self.value = np.array([value for value, *_ in denominations])
        """By denomination."""
        self.bounds = np.searchsorted(self.denomination, np.arange(len(denominations) + 1))
        """Denomination d has the classes from `bounds[d]` up to `bounds[d + 1]`."""
        self._classes_by_token = [range(each, each + 1) for each in range(len(keys))]
        self._classes_by_token += itertools.starmap(range, itertools.pairwise(self.bounds.tolist()))
        self.token_denomination = np.concatenate([self.denomination, np.arange(len(self.value))])
        self.unknown_tokens = list(map(self.unknown, self.denomination.tolist()))
        """By class, the token for a card of its denomination."""
        self.supply = self.count(self.copies)
        """How many cards of each class a full shoe holds."""
        self.token_supply = np.concatenate([self.supply, self.by_denomination(self.supply)])
        self._settles: dict[str, Array] = {}

    def _facts_of(self, value: int) -> list[str]:
        detail = self.detail
        facts = detail.player.facts_of(value) | detail.dealer.facts_of(value)
        return sorted(facts | self._upcard_facts(value))

    def _upcard_facts(self, value: int) -> set[str]:
        # A player can see the up-card's suit, so if the dealer's suits count, best play needs it.
        facts = {fact for noted, fact in self.detail.upcard_facts if noted == value}
        return facts | self.detail.dealer.facts_of(value)

    def __len__(self) -> int:
        return len(self.members)

    def count(self, copies: Mapping[Card, float]) -> Array:
        """So many of each card, added up by class."""
        counts = np.zeros(len(self))
        for card, number in copies.items():
            counts[self.class_of[card]] += number
        return counts

    def by_denomination(self, counts: Array) -> Array:
        """Counts by class, along the last axis, added up by denomination."""
        if len(self) == len(self.value):
            return counts
        summed: Array = np.add.reduceat(counts, self.bounds[:-1], axis=-1)
        return summed

    def shares(self, counts: Array) -> Array:
        """For counts by class, each class's share of its denomination."""
        totals = self.by_denomination(counts)[..., self.denomination]
        shares: Array = counts / np.where(totals > 0, totals, np.inf)
        return shares

    def unknown(self, denomination: int) -> int:
        """The token for a card of this denomination, whose class is not known."""
        return len(self) + denomination

    def classes_of(self, token: int) -> range:
        """The classes that a token's card may be of."""
        return self._classes_by_token[token]

    def example(self, token: int) -> Card:
        return self.examples[self.classes_of(token)[0]]

    def side_tokens(self, is_dealer: bool) -> list[int]:
        """By class, all that one side's rules can know of a card."""
        return self._tokens(self.detail.side(is_dealer).facts_of)

    @functools.cached_property
    def upcard_tokens(self) -> list[int]:
        """By class, all that the rules can know of an up-card."""
        return self._tokens(self._upcard_facts)

    def _tokens(self, facts_of: Callable[[int], set[str]]) -> list[int]:
        tokens: list[int] = []
        for denomination, value in enumerate(self.value.tolist()):
            unknown = self.unknown(denomination)
            classes = self.classes_of(unknown)
            if len(classes) > 1 and facts_of(value):
                tokens += classes
            else:
                tokens += [unknown] * len(classes)
        return tokens

    def _facts_in(self, token: int, fact: str) -> set[str]:
        classes = self.classes_of(token)
        return {getattr(card, fact) for each in classes for card in self.members[each]}

    def ranks_of(self, token: int) -> set[str]:
        """The ranks that a token's card may have."""
        return self._facts_in(token, "rank")

    @functools.cached_property
    def may_or_may_not_pair(self) -> Array:
        """By two tokens, whether their cards may be of one rank, and may also be of two."""
        ranks = list(map(self.ranks_of, range(len(self.token_denomination))))
        return np.array(
            [[bool(one & other) and len(one | other) > 1 for other in ranks] for one in ranks]
        )

    def tells_suits_apart(self, rank: str) -> bool:
        return len({each for card, each in self.class_of.items() if card.rank == rank}) > 1

    def knows_upcard(self, card: Card) -> bool:
        """Whether the rules can know more of this card, as an up-card, than its denomination."""
        return self.upcard_tokens[self.class_of[card]] < len(self)

    def settles(self, fact: str) -> Array:
        """By token, whether all the cards that it may be agree in a fact."""
        if fact not in self._settles:
            tokens = range(len(self.token_denomination))
            self._settles[fact] = np.array([len(self._facts_in(t, fact)) == 1 for t in tokens])
        return self._settles[fact]
