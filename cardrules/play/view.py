"""What the players can see of a round."""

import enum
from fractions import Fraction
from typing import Any

import attrs
import cattrs.preconf.json

from ..cards import Card
from ..hands import Hand
from ..hooks import Action, Tier
from .engine import Phase
from .events import Event, Result


@attrs.frozen
class Seat:
    """A seat's opening bet, its hands, and what it has staked on insurance."""

    bet: Fraction
    hands: tuple[Hand, ...]
    insurance: Fraction


@attrs.frozen
class View:
    """A round with every hidden card left out, so that it is safe to give to players."""

    game: str
    phase: Phase
    seats: tuple[Seat, ...]
    upcards: tuple[Card, ...]
    dealer: Hand
    """The dealer's face-up cards: the up-cards, and at the end all of them."""
    face_down: int
    seat: int | None
    hand_index: int | None
    legal_actions: tuple[Action, ...]
    costs: dict[Action, Fraction] = attrs.field(hash=False)
    """The further money that each legal action takes from the player."""
    staked: Fraction
    """All the players' own money in the round, insurance included."""
    over: bool
    void: bool
    net: Fraction | None
    results: tuple[Result, ...]
    events: tuple[Event, ...]

    @property
    def hand(self) -> Hand | None:
        """The hand that is to act."""
        if self.seat is None or self.hand_index is None:
            return None
        return self.seats[self.seat].hands[self.hand_index]

    def to_json(self) -> dict[str, Any]:
        """The view as JSON data. Money is text that `Fraction` reads."""
        data: dict[str, Any] = _converter.unstructure(self)
        return data


def _hand_data(hand: Hand) -> dict[str, Any]:
    facts = ("total", "soft", "bust", "doubled", "stake", "split_from")
    return {"cards": list(map(str, hand.cards))} | {fact: getattr(hand, fact) for fact in facts}


def _event_data(event: Event) -> dict[str, Any]:
    fields: dict[str, Any] = _converter.unstructure(event)
    return {"type": type(event).__name__} | fields


_converter = cattrs.preconf.json.make_converter(unstruct_collection_overrides={tuple: list})
_converter.register_unstructure_hook(Fraction, str)
_converter.register_unstructure_hook(Card, str)
_converter.register_unstructure_hook(enum.StrEnum, str)
_converter.register_unstructure_hook(Tier, lambda tier: tier.name.lower())
_converter.register_unstructure_hook(Hand, _hand_data)
_converter.register_unstructure_hook(Event, _event_data)
