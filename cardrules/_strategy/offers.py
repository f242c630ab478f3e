"""The offers of a deal: its raises, early surrender, insurance and the switch.

This is the one list of them. An offer's *answer* is whether it is taken, but for a raise it is what
is added, and for a switch it is a hand's *points*: a seat switches if that gives its two hands more
points in all. A seat of two hands answers a raise and insurance by its first hand.
"""

import functools
from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple

import numpy as np

from .._hands import Hand
from .._hooks import Action, Upcards
from .._house_actions import Choice
from .._numeric.jit import Array
from .._solver import Deals, Model, PairChoices, Policy
from .._tables import Tables
from .._variant import Variant
from ..amounts import Exact
from ..errors import InputError
from .charts.sections import BLIND, EARLY, FIRST_CARD, INSURANCE, ORDINALS, POINTS, RAISE


class Offer(NamedTuple):
    """A choice between one action and declining, at a `place` in the deal."""

    name: str
    """That of its section in a chart."""
    action: Action
    place: int
    cards: int
    """How many each hand has by then."""
    upcards: int
    """How many are shown by then."""
    most: Exact = 1
    """The answer that takes all of it."""

    @property
    def legal(self) -> tuple[Action, Action]:
        return Action.DECLINE, self.action


def offers_of(game: Variant) -> list[Offer]:
    """Each offer that the deal can make. One whose answer bears on another comes before it."""
    referee = game.referee
    deal = referee.deal

    def at(place: int, action: Action, name: str = "") -> Offer:
        return Offer(name, action, place, deal.seat_cards_at(place), referee.upcards_at(place))

    def named(offer: Offer, ordinal: str, word: str) -> Offer:
        words = (ordinal, "" if offer.upcards else BLIND, word)
        return offer._replace(name=" ".join(filter(None, words)))

    offers = [] if deal.switch is None else [named(at(deal.switch, Action.SWITCH), "", POINTS)]
    for ordinal, (place, most) in zip(ORDINALS, deal.raises.items(), strict=False):
        offer = named(at(place, Action.RAISE), ordinal, RAISE)._replace(most=most)
        is_on_first_card = offer.cards == 1 and not offer.upcards
        if is_on_first_card and all(other.name != FIRST_CARD for other in offers):
            offer = offer._replace(name=FIRST_CARD)
        offers.append(offer)
    return [
        *offers,
        at(deal.peek, Action.SURRENDER, EARLY),
        at(deal.peek, Action.INSURE, INSURANCE),
    ]


def offer_at(
    game: Variant, legal: Collection[Choice], hand: Hand, upcards: Upcards, deal_step: int | None
) -> Offer:
    """The offer that is being made. The step tells apart raises that are on the same cards."""
    offers = [
        offer
        for offer in offers_of(game)
        if offer.action in legal
        and (offer.cards, offer.upcards) == (hand.size, len(upcards))
        and deal_step in (None, offer.place)
    ]
    if not offers:
        raise InputError(f"{game.name} makes no such offer to {hand} against those up-cards.")
    if len(offers) > 1:
        raise InputError(f"{game.name} has several raises on those cards: give the deal_step.")
    return offers[0]


def gains_by_switching(first: Hand, second: Hand, points: Callable[[Hand], Exact]) -> bool:
    """Whether a switch gives a seat's hands more points in all."""
    switched = points(first.switched_with(second)) + points(second.switched_with(first))
    return switched > points(first) + points(second)


class Asked(NamedTuple):
    """The hands that an offer is made to: each is an up-card index and a node."""

    offer: Offer
    ups: Array
    nodes: Array

    def only(self, wanted: Array) -> "Asked":
        return Asked(self.offer, self.ups[wanted], self.nodes[wanted])

    def taking(self, takes: Array) -> Array:
        """The answers that take all of it, or none."""
        return np.where(takes, np.array(self.offer.most), 0)


class Offers:
    """A game's offers in its tables. `all` lists those that some hand gets, as `offers_of` does."""

    def __init__(self, tables: Tables, deals: Deals | None = None) -> None:
        self._tables = tables
        self._deal = tables.game.referee.deal
        self._given_deals = deals
        asked = map(self._asked, offers_of(tables.game))
        self.all = [each for each in asked if len(each.nodes)]

    @functools.cached_property
    def _deals(self) -> Deals:
        return self._given_deals or Deals(Model(self._tables, exact=False))

    def _asked(self, offer: Offer) -> Asked:
        tables = self._tables
        players = tables.players
        if offer.action is Action.SURRENDER:
            ups, nodes = np.nonzero(players.early)
            return Asked(offer, ups, nodes)
        if offer.action is Action.INSURE:
            ups = np.flatnonzero([bool(opening.insurance) for opening in tables.openings])
        else:
            ups = np.flatnonzero(tables.goes_on | (offer.place < self._deal.peek))
        is_dealt = offer.cards == self._deal.seat_cards
        nodes = players.openings if is_dealt else players.as_dealt(offer.cards)
        return Asked(offer, ups.repeat(len(nodes)), np.tile(nodes, len(ups)))

    def declining(self, moves: Array) -> Policy:
        """The policy that makes these moves, and takes no offer."""
        pairs = None
        if self._deal.hands == 2:
            never = np.zeros(self._deals.chances.shape, bool)
            pairs = PairChoices(never, never, (np.zeros(never.shape),) * len(self._deal.raises))
        early, insures = np.zeros((2, *moves.shape), bool)
        return Policy(moves, early, insures, tuple({} for _ in self._deal.raises), pairs)

    def answering(self, policy: Policy, asked: Asked, answers: Array) -> Policy:
        """A policy with other answers for some hands. A switch needs them for all."""
        offer, ups, nodes = asked
        pairs = policy.pairs

        def by_node(before: Array, given: Array | bool = answers) -> Array:
            after = before.copy()
            after[ups, nodes] = given
            return after

        def by_deal(before: Array) -> Array:
            assert pairs
            at = (
                np.arange(len(before))[:, None, None],
                hands_at(self._deals, offer.place, pairs.switches)[0],
            )
            given = by_node(np.zeros(policy.moves.shape, before.dtype))
            return np.where(
                by_node(np.zeros(policy.moves.shape, bool), True)[at], given[at], before
            )

        if offer.action is Action.SURRENDER:
            return policy._replace(early=by_node(policy.early))
        if offer.action is Action.INSURE:
            pairs = pairs and pairs._replace(insures=by_deal(pairs.insures))
            return policy._replace(insures=by_node(policy.insures), pairs=pairs)
        if offer.action is Action.SWITCH:
            assert pairs
            points = by_node(np.zeros(policy.moves.shape, answers.dtype))
            kept, switched = (
                sum(points[:, hand] for hand in _hands(self._deals, offer.place, switched=each))
                for each in (False, True)
            )
            return policy._replace(pairs=pairs._replace(switches=np.greater(switched, kept)))

        number = list(self._deal.raises).index(offer.place)
        places = zip(ups.tolist(), nodes.tolist(), strict=True)
        added = policy.raises[number] | dict(zip(places, answers.tolist(), strict=True))
        added = {place: amount for place, amount in added.items() if amount}
        if pairs:
            pairs = pairs._replace(
                raises=_with(pairs.raises, number, by_deal(pairs.raises[number]))
            )
        return policy._replace(raises=_with(policy.raises, number, added), pairs=pairs)


def deal_of(deals: Deals, upcards: Upcards, hands: Sequence[Hand]) -> tuple[int, int, int]:
    """Where a seat's cards are in an array by deal. Any that are yet to come are guessed."""
    tables = deals.tables
    classes = tables.classes
    if len(upcards) == tables.shown.count:
        up = tables.shown.find(upcards)
    else:
        seen = tuple(classes.upcard_tokens[classes.class_of[card]] for card in upcards)
        up = [tokens[: len(seen)] for tokens in tables.shown.tokens].index(seen)
    if hands[0].switched:
        hands = hands[0].switched_with(hands[1]), hands[1].switched_with(hands[0])
    numbers = [deals.number([classes.class_of[card] for card in hand]) for hand in hands]
    return up, numbers[0], numbers[1] if len(numbers) == 2 else 0


def hands_at(deals: Deals, place: int, switches: Array | None) -> list[Array]:
    """By deal, the node of each of the seat's hands before a step, if it `switches` so."""
    kept = _hands(deals, place, switched=False)
    if switches is None or deals.deal.switch is None or place <= deals.deal.switch:
        return kept
    switched = _hands(deals, place, switched=True)
    return [np.where(switches, *either) for either in zip(switched, kept, strict=True)]


def _hands(deals: Deals, place: int, *, switched: bool) -> list[Array]:
    players = deals.tables.players
    by_hand = deals.nodes[deals.deal.seat_cards_at(place)]
    nodes = [by_hand[hand] for hand in deals.hands(switched=switched)]
    if not switched:
        return nodes
    # A hand that the shoe cannot deal is at node 0, which has no switched form.
    return [players.switched(np.maximum(each, players.openings[0])) for each in nodes]


def _with(items: tuple[Any, ...], place: int, item: object) -> tuple[Any, ...]:
    return (*items[:place], item, *items[place + 1 :])
