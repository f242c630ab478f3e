"""An immutable shoe, whose every shuffle comes from one secret key."""

import hashlib
import secrets
import struct
from collections.abc import Sequence

import attrs

from .cards import Card, Cards, parse_cards, take_cards
from .errors import InputError, OutOfCardsError, quote

Seed = int | str | None


def shuffle(cards: Sequence[Card], key: bytes, number: int) -> tuple[Card, ...]:
    """Sort the cards by tickets from SHAKE-256, so that seen cards predict nothing."""
    stream = hashlib.shake_256(key + number.to_bytes(8, "little")).digest(8 * len(cards))
    tickets = list(map(float, struct.unpack(f"<{len(cards)}Q", stream)))  # Floats sort faster.
    return tuple([cards[place] for place in sorted(range(len(cards)), key=tickets.__getitem__)])


def _key(seed: Seed) -> bytes:
    if seed is None:
        return secrets.token_bytes(32)
    if not (isinstance(seed, str) or (isinstance(seed, int) and seed.bit_length() <= 1024)):
        raise InputError(
            f"The seed is {quote(seed)}, but must be text or a whole number of up to 1,024 bits."
        )
    return hashlib.sha256(str(seed).encode(errors="backslashreplace")).digest()


@attrs.frozen(repr=False)
class Shoe:
    """Cards in dealing order, of which the first `position` are gone. It is the dealer's secret."""

    cards: tuple[Card, ...]
    position: int = 0
    key: bytes = attrs.field(factory=lambda: _key(None))
    shuffles: int = 0
    spent: bool = False
    """Whether the shoe must be shuffled before another round, wherever the cut card is."""

    @classmethod
    def new(cls, cards: Cards, seed: Seed = None) -> "Shoe":
        """A shuffled shoe. Without a seed, the key comes from the operating system."""
        return cls(parse_cards(cards), key=_key(seed)).shuffled()

    @property
    def remaining(self) -> int:
        return len(self.cards) - self.position

    def draw(self) -> tuple[Card, "Shoe"]:
        """The next card, and the shoe without it."""
        if not self.remaining:
            raise OutOfCardsError(f"All {len(self.cards)} cards are dealt. Shuffle the shoe first.")
        return self.cards[self.position], self.at(self.position + 1)

    def at(self, position: int) -> "Shoe":
        """The same shoe with `position` cards gone."""
        return Shoe(self.cards, position, self.key, self.shuffles, self.spent)

    def shuffled(self) -> "Shoe":
        """All the cards, dealt or not, in a new order."""
        return Shoe(shuffle(self.cards, self.key, self.shuffles), 0, self.key, self.shuffles + 1)

    def refilled(self, discards: int) -> "Shoe":
        """An empty shoe with its first `discards` cards shuffled and put back to be dealt."""
        in_play = self.cards[discards:]
        cards = in_play + shuffle(self.cards[:discards], self.key, self.shuffles)
        return Shoe(cards, len(in_play), self.key, self.shuffles + 1, spent=True)

    def stacked(self, cards: Cards) -> "Shoe":
        """The shoe with these cards moved to the top."""
        top, rest = take_cards(cards, self.cards[self.position :])
        # Lifting the first copy of a card would leave the next few cards short of that card.
        rest = shuffle(rest, self.key, self.shuffles)
        order = self.cards[: self.position] + top + rest
        return attrs.evolve(self, cards=order, shuffles=self.shuffles + 1)

    def __repr__(self) -> str:
        return f"<Shoe with {self.remaining} of {len(self.cards)} cards left>"
