"""Hands, and what can be told from their cards alone."""

import functools
from collections.abc import Iterable

import attrs

from .cards import Card, Cards, format_cards, parse_cards

BEST_TOTAL = 21

_SHORT = 4
_PAIRING = 0  # Stands for a second card of the first card's rank.

_new = object.__new__


def evaluate(values: Iterable[int]) -> tuple[int, bool]:
    """The total of card values (an ace is 1), and whether an ace counts 11 in it."""
    values = tuple(values)
    hard = sum(values)
    soft = 1 in values and hard + 10 <= BEST_TOTAL
    return hard + 10 * soft, soft


@attrs.frozen(eq=False)
class _Facts:
    """All of a hand but its cards. Hands share these, so that drawing a card is a look-up."""

    values: tuple[int, ...]
    same_rank: bool
    is_dealer: bool
    doubled: int
    stake: int
    split_from: int | None
    total: int
    soft: bool
    bust: bool
    size: int
    drawn: dict[int, "_Facts"] = attrs.field(factory=dict, init=False, repr=False)
    """The facts after one more card, by its value or `_PAIRING`. Only short hands keep these."""

    def grown(self, step: int) -> "_Facts":
        values = tuple(sorted((*self.values, step or self.values[0])))
        flags = self.is_dealer, self.doubled, self.stake, self.split_from
        facts = _facts(values, step == _PAIRING, *flags)
        if self.size <= _SHORT:
            self.drawn[step] = facts
        return facts

    def __reduce__(self) -> tuple[object, ...]:
        flags = self.is_dealer, self.doubled, self.stake, self.split_from
        return _facts, (self.values, self.same_rank, *flags)


FACTS = tuple(field.name for field in attrs.fields(_Facts) if field.init)


@functools.lru_cache(maxsize=1 << 13)
def _facts(
    values: tuple[int, ...],
    same_rank: bool,
    is_dealer: bool,
    doubled: int,
    stake: int,
    split_from: int | None,
) -> _Facts:
    total, soft = evaluate(values)
    bust, size = total > BEST_TOTAL, len(values)
    return _Facts(values, same_rank, is_dealer, doubled, stake, split_from, total, soft, bust, size)


class Hand:
    """An immutable hand: its cards, and what has been done with it.

    >>> hand = Hand("A 6")
    >>> hand.total, hand.soft
    (17, True)
    """

    __slots__ = ("_cards", "_facts")

    def __init__(
        self,
        cards: Cards = (),
        *,
        is_dealer: bool = False,
        doubled: int = 0,
        stake: int | None = None,
        split_from: int | None = None,
    ) -> None:
        self._cards = held = parse_cards(cards)
        values = tuple(sorted(card.value for card in held))
        same_rank = len(held) == 2 and held[0].rank == held[1].rank
        if stake is None:
            stake = 0 if is_dealer else 2**doubled
        self._facts = _facts(values, same_rank, is_dealer, doubled, stake, split_from)

    def with_card(self, card: Card) -> "Hand":
        """This hand after it draws a card."""
        cards, facts = self._cards, self._facts
        step = _PAIRING if facts.size == 1 and cards[0].rank == card.rank else card.value
        hand = _new(Hand)
        hand._cards = cards + (card,)  # noqa: RUF005 (twice as fast as unpacking)
        hand._facts = facts.drawn.get(step) or facts.grown(step)
        return hand

    def restaked(self, doubled: int, stake: int) -> "Hand":
        """The same cards under another bet."""
        hand = _new(Hand)
        hand._cards = self._cards
        hand._facts = _facts(
            self.values, self.same_rank, self.is_dealer, doubled, stake, self.split_from
        )
        return hand

    @property
    def cards(self) -> tuple[Card, ...]:
        """The cards, in the order dealt."""
        return self._cards

    @property
    def values(self) -> tuple[int, ...]:
        """The cards' values, sorted. An ace is 1."""
        return self._facts.values

    @property
    def total(self) -> int:
        return self._facts.total

    @property
    def soft(self) -> bool:
        """Whether an ace counts 11."""
        return self._facts.soft

    @property
    def bust(self) -> bool:
        return self._facts.bust

    @property
    def size(self) -> int:
        return self._facts.size

    @property
    def same_rank(self) -> bool:
        """Whether the hand is two cards of one rank."""
        return self._facts.same_rank

    @property
    def is_dealer(self) -> bool:
        return self._facts.is_dealer

    @property
    def doubled(self) -> int:
        """How many times the hand has doubled."""
        return self._facts.doubled

    @property
    def bet(self) -> int:
        """The whole bet on the hand, whoever staked it, in opening bets."""
        return 1 << self.doubled

    @property
    def stake(self) -> int:
        """The player's own money on the hand, in opening bets."""
        return self._facts.stake

    @property
    def split_from(self) -> int | None:
        """The value of the pair that the hand came from, if it did."""
        return self._facts.split_from

    def _identity(self) -> tuple[object, ...]:
        return self.cards, self.is_dealer, self.doubled, self.stake, self.split_from

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Hand) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __str__(self) -> str:
        return f"{format_cards(self.cards)} ({'soft ' * self.soft}{self.total})"

    def __repr__(self) -> str:
        plain = Hand(is_dealer=self.is_dealer)
        flags = ["is_dealer=True"] * self.is_dealer + [
            f"{name}={getattr(self, name)}"
            for name in ("doubled", "stake", "split_from")
            if getattr(self, name) != getattr(plain, name) or (name == "stake" and self.doubled)
        ]
        return f"Hand({', '.join([repr(format_cards(self.cards)), *flags])})"
