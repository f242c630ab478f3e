"""What the players can see of a round."""

import enum
import functools
from fractions import Fraction
from typing import Any, Literal

import attrs

from .._cards import Card
from .._hands import Hand
from .._hooks import Tier
from .._house_actions import Choice
from ..amounts import Exact, simplest
from ._notebook import round_html
from ._state import Phase
from .events import Event, Result, SideResult

Player = int | Literal["banker"]
"""A seat's number, or a live banker."""
Viewer = int | Literal["banker", "public"]
"""Whose view it is. The public sees what every player does."""


@attrs.frozen
class Seat:
    """A seat's hands, and the money that it has put up. An empty seat has none of either.

    >>> from cardrules import Table, load
    >>> (seat,) = Table(load("blackjack"), stack="T A 9 9").deal(10).after("insure").view().seats
    >>> print(seat.bet, seat.insurance, seat.staked)
    10 5 15
    """

    bet: Fraction
    """The opening bet, with any raise."""
    hands: tuple[Hand, ...]
    """Its hands, in order of play."""
    insurance: Fraction
    """Its stake on insurance, or 0."""
    first_bet: Fraction
    """The bet before any raise."""
    side_bets: dict[str, Fraction] = attrs.field(hash=False)
    """Its stakes on side bets, by name."""

    @property
    def staked(self) -> Fraction:
        """All of the player's own money at this seat."""
        on_hands = simplest(self.bet) * sum(hand.stake for hand in self.hands)
        on_the_side = sum(map(simplest, (self.insurance, *self.side_bets.values())))
        return Fraction(on_hands + on_the_side)


@attrs.frozen
class View:
    """What one viewer may know of a round. It holds no card that is hidden from that viewer.

    Send each player `view(seat)`, because `view()` holds every seat's private cards.

    >>> from cardrules import Table, load
    >>> view = Table(load("blackjack"), stack="5S 9H 6D KC").deal(10).view()
    >>> print(view.hand, view.dealer, view.face_down)
    5S 6D (11) 9H (9) 1
    >>> view.to_json()["amounts"]
    {'double': ['10', '10']}
    """

    game: str
    """The game's name."""
    rules: str
    """The game's `digest`, which tells it from other rules of the same name."""
    phase: Phase
    """Where the round stands."""
    deal_step: int | None
    """Which step of the deal is making an offer, counting from 0. A first-card raise is a step."""
    seats: tuple[Seat, ...]
    """Each seat's hands and money."""
    upcards: tuple[Card, ...]
    """The cards that the dealer was dealt face up."""
    dealer: Hand
    """The dealer's face-up cards: the up-cards, and at the end all of them."""
    face_down: int
    """How many of the dealer's cards are hidden."""
    seat: Player | None
    """The seat that is to act, counting from 0, or `"banker"`."""
    hand_index: int | None
    """Which of that seat's hands is to act, counting from 0."""
    hand_count: int
    """How many hands have come from the dealt hand that is in play, as the hooks are told."""
    legal_actions: tuple[Choice, ...]
    """What that seat may choose, in alphabetical order. It is empty in another's view, as are
    `costs`, `amounts` and `surrender_loss`."""
    costs: dict[Choice, Fraction] = attrs.field(hash=False)
    """The further money that each legal action takes from the player, at its largest amount."""
    amounts: dict[Choice, tuple[Fraction, Fraction]] = attrs.field(hash=False)
    """The least and the most money of each legal action that takes an amount."""
    surrender_loss: Fraction | None
    """The money that a surrender gives up, unless the dealer turns out to have a natural."""
    staked: Fraction
    """All the players' own money in the round, with insurance and side bets."""
    over: bool
    """Whether the round is settled or void."""
    void: bool
    """Whether the round was given up."""
    net: Fraction | None
    """What all the seats won or lost, with insurance and side bets; None until the end."""
    results: tuple[Result, ...]
    """Each hand's result, in order of play, once the round is over."""
    side_results: tuple[SideResult, ...]
    """The results of the side bets that are settled so far, in that order."""
    events: tuple[Event, ...]
    """Everything that has happened, in order."""
    seat_nets: tuple[Fraction, ...] | None
    """What each seat won or lost, with insurance and side bets; None until the end."""
    next_banker: int | None
    """The seat that takes the bank, if the round is over and one does."""
    turn: int = attrs.field(eq=False)
    """A number that rises with every change at the table. Views are equal whatever it is."""

    @property
    def hand(self) -> Hand | None:
        """The hand that is to act."""
        if self.seat == "banker":
            return self.dealer
        if self.seat is None or self.hand_index is None:
            return None
        return self.seats[self.seat].hands[self.hand_index]

    def to_json(self) -> dict[str, Any]:
        """The view as JSON data. Money is text that `Fraction` reads.

        A hand's `bet`, `stake` and `raises` are in opening bets: a number if whole, and otherwise
        such text.
        """
        data: dict[str, Any] = _converter().unstructure(self)
        return data

    def _repr_html_(self) -> str:
        return round_html(self)


def _opening_bets(amount: Exact) -> int | str:
    return amount if isinstance(amount, int) else str(amount)


def _hand_data(hand: Hand) -> dict[str, Any]:
    return {
        "cards": list(map(str, hand.cards)),
        "face_down": hand.face_down,
        "total": hand.total,
        "soft": hand.soft,
        "bust": hand.bust,
        "doubled": hand.doubled,
        "raises": list(map(_opening_bets, hand.raises)),
        "bet": _opening_bets(hand.bet),
        "stake": _opening_bets(hand.stake),
        "split_from": hand.split_from,
        "redrawn": hand.redrawn,
        "taken": list(hand.taken),
        "switched": hand.switched,
    }


def _event_data(event: Event) -> dict[str, Any]:
    fields: dict[str, Any] = _converter().unstructure(event)
    return {"type": type(event).__name__} | fields


@functools.cache
def _converter() -> Any:
    import cattrs.preconf.json  # It is slow to load, and most play has no need of it.

    converter = cattrs.preconf.json.make_converter(unstruct_collection_overrides={tuple: list})
    converter.register_unstructure_hook(Fraction, str)
    converter.register_unstructure_hook(Card, str)
    converter.register_unstructure_hook(enum.StrEnum, str)
    converter.register_unstructure_hook(Choice, str)
    converter.register_unstructure_hook(Player | None, lambda player: player)
    converter.register_unstructure_hook(Tier, lambda tier: tier.name.lower())
    converter.register_unstructure_hook(Hand, _hand_data)
    converter.register_unstructure_hook(Event, _event_data)
    return converter
