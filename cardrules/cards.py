"""Cards, and reading them from text."""

import re
from collections.abc import Iterable

import attrs

from .errors import InputError, quote

RANKS = tuple("A23456789TJQK")
SUITS = tuple("SHDC")
SUIT_SYMBOLS = dict(zip(SUITS, "♠♥♦♣", strict=True))

_SYMBOLS_TO_SUITS = str.maketrans("♠♥♦♣♤♡♢♧", "SHDCSHDC", "\N{VARIATION SELECTOR-16}")
_CARD = re.compile(r"(10|[A2-9TJQK])([SHDC])?")


@attrs.frozen(eq=False, repr=False)
class Card:
    """A playing card. Its `value` is 1 for an ace and 10 for a picture."""

    rank: str
    suit: str
    value: int = attrs.field(init=False)

    @value.default
    def _value_of_rank(self) -> int:
        if self.rank not in RANKS or self.suit not in SUITS:
            raise InputError(
                f"No card has rank {quote(self.rank)} and suit {quote(self.suit)}. "
                f"Ranks are {''.join(RANKS)} and suits are {''.join(SUITS)}."
            )
        return min(RANKS.index(self.rank) + 1, 10)

    @staticmethod
    def parse(text: str) -> "Card":
        """Read one card: `AS`, `10h`, `T♠`, or a bare rank, which is a spade."""
        rank, suit = _rank_and_suit(text)
        return _SHARED[rank, suit or "S"]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Card) and self.rank == other.rank and self.suit == other.suit

    def __hash__(self) -> int:
        return hash((self.rank, self.suit))

    def __str__(self) -> str:
        return self.rank + self.suit

    def __repr__(self) -> str:
        return f"Card({self.rank!r}, {self.suit!r})"


STANDARD_DECK = tuple(Card(rank, suit) for suit in SUITS for rank in RANKS)
_SHARED = {(card.rank, card.suit): card for card in STANDARD_DECK}

Cards = str | Iterable[Card | str]


def _rank_and_suit(text: object) -> tuple[str, str | None]:
    match = isinstance(text, str) and _CARD.fullmatch(
        text.strip().upper().translate(_SYMBOLS_TO_SUITS)
    )
    if not match:
        raise InputError(
            f"{quote(text)} is not a card. Write a rank (A, 2-10, T, J, Q, K) and, if it matters, "
            "a suit (S, H, D, C), with spaces between cards: AS 10h K."
        )
    return match[1].replace("10", "T"), match[2]


def card_patterns(cards: Cards) -> list[tuple[str, str | None]]:
    """Each card's rank, and its suit where one was written."""
    if isinstance(cards, str):
        cards = cards.replace(",", " ").split()
    if not isinstance(cards, Iterable):
        raise InputError(f"{quote(cards)} is not cards. Give text such as 'AS 10h K', or a list.")
    return [(c.rank, c.suit) if isinstance(c, Card) else _rank_and_suit(c) for c in cards]


def parse_cards(cards: Cards) -> tuple[Card, ...]:
    """Read cards set apart by spaces or commas. Bare ranks take the suits in turn."""
    return tuple(
        _SHARED[rank, suit or SUITS[place % 4]]
        for place, (rank, suit) in enumerate(card_patterns(cards))
    )


def format_cards(cards: Iterable[Card]) -> str:
    """Text that `parse_cards` reads back."""
    return " ".join(map(str, cards))


def take_cards(wanted: Cards, source: Iterable[Card]) -> tuple[tuple[Card, ...], tuple[Card, ...]]:
    """The wanted cards, and what is left of `source`. A bare rank takes any suit that is free."""
    patterns = card_patterns(wanted)
    held, taken = tuple(source), {}
    left = list(held)
    # Named suits go first, so that a bare rank never takes a card that is asked for by name.
    for place, (rank, suit) in sorted(enumerate(patterns), key=lambda item: not item[1][1]):
        suits = (suit,) if suit else SUITS[place % 4 :] + SUITS[: place % 4]
        card = next((_SHARED[rank, s] for s in suits if _SHARED[rank, s] in left), None)
        if card is None:
            asked = sum(r == rank and suit in (None, s) for r, s in patterns)
            copies = sum(c.rank == rank and suit in (None, c.suit) for c in held)
            raise InputError(
                f"The cards ask for {asked} of {rank}{suit or ''}, but the shoe holds {copies}."
            )
        left.remove(card)
        taken[place] = card
    return tuple(card for _, card in sorted(taken.items())), tuple(left)
