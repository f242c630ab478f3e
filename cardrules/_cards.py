"""Cards, and reading them from text."""

import functools
import re
from collections.abc import Callable, Iterable
from numbers import Integral
from typing import Any, Literal, get_args

import attrs

from ._hypothesis import has_strategy
from .errors import InputError, quote

Rank = Literal["A", "2", "3", "4", "5", "6", "7", "8", "9", "T", "J", "Q", "K", "JK"]
Suit = Literal["S", "H", "D", "C"]
Color = Literal["red", "black"]

JOKER_RANK: Rank = "JK"
ALL_RANKS: tuple[Rank, ...] = get_args(Rank)
RANKS = ALL_RANKS[:-1]
"""Those of a standard deck."""
SUITS: tuple[Suit, ...] = get_args(Suit)
RED_SUITS = "HD"
SUITS_BY_COLOR = (RED_SUITS, "SC")
SUIT_SYMBOLS = dict(zip(SUITS, "♠♥♦♣", strict=True))

_COLORS: dict[Suit | None, Color | None] = {
    None: None,
    **{suit: "red" if suit in RED_SUITS else "black" for suit in SUITS},
}
_SYMBOLS_TO_SUITS = str.maketrans("♠♥♦♣♤♡♢♧", "SHDCSHDC", "\N{VARIATION SELECTOR-16}")
_CARD = re.compile(r"(10|[A2-9TJQK]|JK$)([SHDC])?")

Pattern = tuple[Rank, Suit | None]
"""A rank, and a suit where one was written."""


@attrs.frozen(eq=False)
class Face:
    """What a `Card` shows and counts. Equal cards of one value share one face.

    A card keeps its facts here so that tracing can put a recorder in their place, and still hand
    a rule a true `Card`.
    """

    rank: Rank
    suit: Suit | None
    value: int
    index: int
    """The card's place in `ALL_CARDS`."""
    rank_and_value: str
    """All that the card adds to the facts of a hand."""

    def __reduce__(self) -> tuple[Any, ...]:
        return face_of, (self.index, self.value)


@functools.cache
def face_of(index: int, value: int) -> Face:
    """The face of the card at this place in `ALL_CARDS`, when it counts `value`."""
    suit, rank = divmod(index, len(RANKS))
    if suit == len(SUITS):
        return Face(JOKER_RANK, None, value, index, f"{JOKER_RANK}={value}")
    return Face(RANKS[rank], SUITS[suit], value, index, f"{RANKS[rank]}={value}")


# Declaring the fields lets `attrs.evolve` and `match` take a card apart.
_FIELDS = {"rank": attrs.field(), "suit": attrs.field(), "value": attrs.field(init=False)}


@functools.total_ordering
@attrs.define(these=_FIELDS, init=False, slots=False, eq=False, repr=False)
@has_strategy
class Card:
    """An immutable playing card. Cards are equal by rank and suit, and sort by rank, ace first.

    :param rank: One of `A23456789TJQK`, or a number from 1 to 10. It may be a whole card, such as
        `"AS"`, or `"JK"` for a joker.
    :param suit: One of `SHDC`, or its symbol. A card that is given no suit is a spade.

    >>> card = Card("10", "H")
    >>> card.rank, card.suit, card.value, card.color
    ('T', 'H', 10, 'red')
    >>> [f"{card:>3}" for card in sorted([Card("KS"), card, Card("a♦")])]
    [' AD', ' TH', ' KS']
    """

    __slots__ = ("_face",)
    _face: Face

    def __init__(self, rank: str | int, suit: str | None = None) -> None:
        if suit is None:
            self._face = _card_of(*read_pattern(rank))._face
            return
        try:
            bare_rank, suit_in_rank = read_pattern(rank)
            _, named_suit = read_pattern(f"A{suit}")
        except InputError:
            suit_in_rank = named_suit = None
        if suit_in_rank or not named_suit or bare_rank == JOKER_RANK:
            raise InputError(
                f"No card has rank {quote(rank)} and suit {quote(suit)}. "
                f"Ranks are {''.join(RANKS)} and suits are {''.join(SUITS)}."
            )
        self._face = _card_of(bare_rank, named_suit)._face

    @staticmethod
    def parse(text: str) -> "Card":
        """Read one card.

        :param text: Such as `AS`, `10h`, `T♠`, `JK`, or a bare rank, which is a spade.

        >>> Card.parse("10h")
        Card('T', 'H')
        """
        if not isinstance(text, str):
            raise _not_a_card(text)
        return Card(text)

    @property
    def rank(self) -> Rank:
        """One of `A23456789TJQK`, or `JK` for a joker."""
        return self._face.rank

    @property
    def suit(self) -> Suit | None:
        """One of `SHDC`, or None for a joker."""
        return self._face.suit

    @property
    def value(self) -> int:
        """What the card counts in its game. As a rule, an ace or a joker is 1, a picture 10."""
        return self._face.value

    @property
    def color(self) -> Color | None:
        """`"red"` or `"black"`, or None for a joker."""
        return _COLORS[self._face.suit]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Card):
            return NotImplemented
        return self._face.rank == other._face.rank and self._face.suit == other._face.suit

    def __lt__(self, other: "Card") -> bool:
        if not isinstance(other, Card):
            return NotImplemented
        ours = self._face
        theirs = other._face
        if ours.rank != theirs.rank:
            return ALL_RANKS.index(ours.rank) < ALL_RANKS.index(theirs.rank)
        return ours.index < theirs.index

    def __hash__(self) -> int:
        return self._face.index

    def __reduce__(self) -> tuple[Any, ...]:
        return card_with, (face_of(self._face.index, self.value),)

    def __format__(self, layout: str) -> str:
        return format(str(self), layout)

    def __str__(self) -> str:
        return self._face.rank + (self._face.suit or "")

    def __repr__(self) -> str:
        return f"Card({self.rank!r}, {self.suit!r})" if self.suit else f"Card({self.rank!r})"


def card_with(face: Face) -> Card:
    """A new card object with this face."""
    card = object.__new__(Card)
    card._face = face
    return card


STANDARD_DECK = tuple(
    card_with(face_of(index, min(index % len(RANKS) + 1, 10)))
    for index in range(len(RANKS) * len(SUITS))
)
JOKER = card_with(face_of(len(STANDARD_DECK), 1))
ALL_CARDS = (*STANDARD_DECK, JOKER)
"""One of each card that a deck may hold."""
_BY_NAME = {(card.rank, card.suit): card for card in STANDARD_DECK}
# A bare rank is given whichever suit comes next, and a joker ignores it.
_BY_NAME |= {(JOKER_RANK, suit): JOKER for suit in SUITS}

Cards = str | Iterable[Card | str | int]


def _card_of(rank: Rank, suit: Suit | None) -> Card:
    return _BY_NAME[rank, suit or "S"]


def _not_a_card(given: object) -> InputError:
    return InputError(
        f"{quote(given)} is not a card. Write a rank (A, 2-10, T, J, Q, K) and, if it matters, "
        "a suit (S, H, D, C), with spaces between cards: AS 10h K. A joker is JK."
    )


@functools.lru_cache(maxsize=512)
def _pattern_in(text: str) -> Pattern:
    match: Any = _CARD.fullmatch(text.strip().upper().translate(_SYMBOLS_TO_SUITS))
    if not match:
        raise _not_a_card(text)
    return match[1].replace("10", "T"), match[2]


def read_pattern(given: object) -> Pattern:
    """The rank and suit in a card, in text, or in a number from 1 (an ace) to 10."""
    if isinstance(given, str):
        return _pattern_in(given)
    if isinstance(given, Card):
        return given.rank, given.suit
    if isinstance(given, Integral) and not isinstance(given, bool) and 1 <= int(given) <= 10:
        return RANKS[int(given) - 1], None
    raise _not_a_card(given)


def card_test(rank: object, suit: object, color: object) -> Callable[[Card], bool]:
    """A test for cards of a rank, suit and colour as a user writes them. None means any."""
    if rank is not None:
        given = rank
        rank, named_suit = read_pattern(rank)
        if named_suit:
            raise InputError(
                f"The rank is {quote(given)}, which is a card. Give its suit apart, as in "
                f"rank={rank!r}, suit={named_suit!r}."
            )
    if suit is not None:
        spelling = suit.upper().translate(_SYMBOLS_TO_SUITS) if isinstance(suit, str) else None
        if spelling not in SUITS:
            raise InputError(f"The suit is {quote(suit)}, but must be one of {', '.join(SUITS)}.")
        suit = spelling
    if color not in (None, *get_args(Color)):
        raise InputError(f"The color is {quote(color)}, but must be 'red' or 'black'.")
    return _test_for(rank, suit, color)


@functools.cache
def _test_for(rank: Rank | None, suit: Suit | None, color: Color | None) -> Callable[[Card], bool]:
    def test(card: Card) -> bool:
        # A fact that is not asked for is not read, so tracing does not have to follow it.
        return (
            (rank is None or card.rank == rank)
            and (suit is None or card.suit == suit)
            and (color is None or card.color == color)
        )

    return test


def _items(cards: Cards) -> Iterable[Card | str | int]:
    if isinstance(cards, str):
        return cards.replace(",", " ").split()
    if isinstance(cards, (list, tuple)):  # The test for any iterable is much slower.
        return cards
    if isinstance(cards, bytes) or not isinstance(cards, Iterable):
        raise InputError(f"{quote(cards)} is not cards. Give text such as 'AS 10h K', or a list.")
    return cards


def card_patterns(cards: Cards) -> list[Pattern]:
    """Each card's rank, and its suit where one was written."""
    return [read_pattern(item) for item in _items(cards)]


def parse_cards(cards: Cards) -> tuple[Card, ...]:
    """Read some cards. Bare ranks take the suits in turn.

    :param cards: Text with spaces or commas between cards, or a list of cards, texts or numbers.

    >>> parse_cards("7 7, kd")
    (Card('7', 'S'), Card('7', 'H'), Card('K', 'D'))
    """
    items: list[Any] = list(_items(cards))
    for place, item in enumerate(items):
        if type(item) is not Card:
            rank, suit = read_pattern(item)
            items[place] = _BY_NAME[rank, suit or SUITS[place % 4]]
    return tuple(items)


def format_cards(cards: Iterable[Card]) -> str:
    """Text that `parse_cards` reads back.

    :param cards: The cards to write, in order.

    >>> format_cards(STANDARD_DECK[:3])
    'AS 2S 3S'
    """
    return " ".join(map(str, cards))


def take_cards(wanted: Cards, source: Iterable[Card]) -> tuple[tuple[Card, ...], tuple[Card, ...]]:
    """The wanted cards, and what is left of `source`. A bare rank takes any suit that is free."""
    patterns = card_patterns(wanted)
    held = tuple(source)
    left = list(held)
    left_indexes = [card._face.index for card in held]
    taken = {}
    # Named suits go first, so that a bare rank never takes a card that is asked for by name.
    for place, (rank, suit) in sorted(enumerate(patterns), key=lambda item: not item[1][1]):
        suits = (suit,) if suit else SUITS[place % 4 :] + SUITS[: place % 4]
        indexes = (_BY_NAME[rank, each]._face.index for each in suits)
        index = next((each for each in indexes if each in left_indexes), None)
        if index is None:
            asked = sum(r == rank and suit in (None, s) for r, s in patterns)
            copies = sum(c.rank == rank and suit in (None, c.suit) for c in held)
            raise InputError(
                f"The cards ask for {asked} of {rank}{suit or ''}, but the shoe holds {copies}."
            )
        found = left_indexes.index(index)
        del left_indexes[found]
        taken[place] = left.pop(found)
    return tuple(taken[place] for place in sorted(taken)), tuple(left)
