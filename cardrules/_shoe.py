"""An immutable shoe, whose every shuffle comes from one secret key."""

import secrets
from collections.abc import Iterator
from hashlib import sha256
from numbers import Integral
from typing import overload

import attrs

from ._cards import STANDARD_DECK, Card, Cards, parse_cards, take_cards
from ._hypothesis import has_strategy
from ._shuffling import LazyShuffle, shuffle
from .amounts import whole
from .errors import InputError, OutOfCardsError, quote

MAX_DECKS = 100

Seed = int | str | None


def _key(seed: Seed) -> bytes:
    if seed is None:
        return secrets.token_bytes(32)
    if not (isinstance(seed, str) or (isinstance(seed, int) and seed.bit_length() <= 1024)):
        raise InputError(
            f"The seed is {quote(seed)}, but must be text or a whole number of up to 1,024 bits."
        )
    return sha256(str(seed).encode(errors="backslashreplace")).digest()


@has_strategy
@attrs.frozen(repr=False)
class Shoe:
    """Cards in dealing order, of which the first `position` are gone. It is the dealer's secret.

    For a shuffled shoe, use :meth:`new`.

    :param cards: Every card, in dealing order.
    :param position: How many of them are gone.
    :param key: The secret from which every shuffle derives. By default, a random one.
    :param shuffles: How many shuffles the key has given.
    :param spent: Whether it must be shuffled before another round, wherever the cut card is.

    >>> shoe = Shoe.new(decks=2, seed=1)
    >>> cards, rest = shoe.draw(3)
    >>> len(shoe), len(cards), len(rest)
    (104, 3, 101)
    """

    _order: tuple[Card, ...] | LazyShuffle = attrs.field(alias="cards", eq=tuple)
    position: int = 0
    key: bytes = attrs.field(factory=lambda: _key(None))
    shuffles: int = 0
    spent: bool = False

    def __attrs_post_init__(self) -> None:
        if isinstance(self._order, (int, str)):
            raise InputError(
                f"Shoe takes a tuple of Cards in dealing order, not {quote(self._order)}. "
                "For a shuffled shoe, use Shoe.new(decks=6, seed=1)."
            )

    @classmethod
    def new(
        cls, cards: Cards | int = STANDARD_DECK, seed: Seed = None, *, decks: int = 1
    ) -> "Shoe":
        """A shuffled shoe.

        :param cards: The cards of one deck, or a number of standard decks.
        :param seed: Text or a whole number that fixes every shuffle. Without one, the key comes
            from the operating system.
        :param decks: How many copies of `cards` the shoe holds.

        >>> Shoe.new(6)
        <Shoe with 312 of 312 cards left>
        """
        if isinstance(cards, int | Integral):
            if decks != 1:
                raise InputError(f"The number of decks is given twice: {cards} and {quote(decks)}.")
            return cls.new(seed=seed, decks=cards)
        copies = whole(decks, "The number of decks", 1, MAX_DECKS)
        return cls(parse_cards(cards) * copies, key=_key(seed)).shuffled()

    @property
    def cards(self) -> tuple[Card, ...]:
        """Every card in dealing order, dealt or not."""
        return tuple(self._order)

    @property
    def remaining(self) -> int:
        """How many cards are left."""
        return len(self._order) - self.position

    def top(self, count: int) -> tuple[Card, ...]:
        """The start of `cards`: at least `count` of them, or else all.

        :meta private:
        """
        order = self._order
        return order.top(count) if isinstance(order, LazyShuffle) else order

    @overload
    def draw(self) -> tuple[Card, "Shoe"]: ...
    @overload
    def draw(self, count: int) -> tuple[tuple[Card, ...], "Shoe"]: ...
    def draw(self, count: int | None = None) -> tuple[Card | tuple[Card, ...], "Shoe"]:
        """The next card, or a tuple of the next `count`, and the shoe without them.

        :param count: How many cards to draw. Without it, one card is given alone.

        >>> Shoe(STANDARD_DECK).draw()
        (Card('A', 'S'), <Shoe with 51 of 52 cards left>)
        """
        if count is None:
            (card,), rest = self.draw(1)
            return card, rest
        if isinstance(count, bool) or not isinstance(count, Integral) or count < 0:
            raise InputError(f"Cannot draw {quote(count)} cards. Give a whole number, 0 or more.")
        if count > self.remaining:
            problem = f"All {len(self._order)} cards are dealt"
            if self.remaining:
                problem = f"Cannot draw {quote(count)} cards with {self.remaining} left"
            raise OutOfCardsError(f"{problem}. Shuffle the shoe first.")
        end = self.position + int(count)
        return self.top(end)[self.position : end], self.at(end)

    def at(self, position: int) -> "Shoe":
        """The same shoe with `position` cards gone.

        :param position: How many cards are gone.

        >>> Shoe.new().at(50)
        <Shoe with 2 of 52 cards left>
        """
        return Shoe(self._order, position, self.key, self.shuffles, self.spent)

    def is_due(self, cut: int, position: int | None = None) -> bool:
        """Whether a shuffle comes before the next round, with the cut card behind `cut` cards.

        With a `position`, it answers for `at(position)`.

        :meta private:
        """
        return self.spent or (self.position if position is None else position) >= cut

    def shuffled(self) -> "Shoe":
        """All the cards, dealt or not, in a new order.

        >>> Shoe.new().at(50).shuffled()
        <Shoe with 52 of 52 cards left>
        """
        return Shoe(shuffle(self.cards, self.key, self.shuffles), 0, self.key, self.shuffles + 1)

    def shuffled_lazily(self) -> "Shoe":
        """As `shuffled`, to another order, at a cost that grows only with the cards drawn.

        :meta private:
        """
        order = LazyShuffle(self._order, self.key, self.shuffles)
        return Shoe(order, 0, self.key, self.shuffles + 1)

    def refilled(self, discards: int) -> "Shoe":
        """An empty shoe with its first `discards` cards shuffled and put back to be dealt.

        :meta private:
        """
        in_play = self.cards[discards:]
        cards = in_play + shuffle(self.cards[:discards], self.key, self.shuffles)
        return Shoe(cards, len(in_play), self.key, self.shuffles + 1, spent=True)

    def stacked(self, cards: Cards) -> "Shoe":
        """The shoe with these cards moved to the top.

        :param cards: The cards, in dealing order. A bare rank takes any suit.

        >>> Shoe.new().stacked("AH KD").draw(2)[0]
        (Card('A', 'H'), Card('K', 'D'))
        """
        top, rest = take_cards(cards, self)
        # Lifting the first copy of a card would leave the next few cards short of that card.
        rest = shuffle(rest, self.key, self.shuffles)
        order = self.cards[: self.position] + top + rest
        return Shoe(order, self.position, self.key, self.shuffles + 1, self.spent)

    def __len__(self) -> int:
        return self.remaining

    def __iter__(self) -> Iterator[Card]:
        return iter(self.cards[self.position :])

    def __repr__(self) -> str:
        return f"<Shoe with {self.remaining} of {len(self._order)} cards left>"
