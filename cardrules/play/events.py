"""What happens in a round. No event holds a card that the players have not seen."""

from fractions import Fraction

import attrs

from ..cards import Card
from ..hands import Hand
from ..hooks import Action, Outcome, Tier
from ..referee import Reason


@attrs.frozen
class Result:
    """How one hand came out. `bet` is its whole bet, and `stake` the player's own share of it."""

    seat: int
    hand: Hand
    tier: Tier
    outcome: Outcome
    reason: Reason
    bet: Fraction
    stake: Fraction
    net: Fraction


@attrs.frozen
class Shuffled:
    """The whole shoe before the round, or the earlier rounds' cards within it."""

    whole_shoe: bool


@attrs.frozen
class Dealt:
    """A card to a seat's hand. The dealer has no `seat`, and a face-down card no `card`."""

    seat: int | None
    hand_index: int
    card: Card | None


@attrs.frozen
class Acted:
    seat: int
    hand_index: int
    action: Action


@attrs.frozen
class Peeked:
    natural: bool


@attrs.frozen
class Revealed:
    """The dealer's face-down cards are turned over."""

    cards: tuple[Card, ...]


@attrs.frozen
class InsuranceSettled:
    seat: int
    stake: Fraction
    net: Fraction


@attrs.frozen
class Settled:
    result: Result


@attrs.frozen
class Voided:
    """The round is given up, and every stake goes back."""


Event = Shuffled | Dealt | Acted | Peeked | Revealed | InsuranceSettled | Settled | Voided
