"""From a case that a hook may be asked about, to a real round in which it is."""

import random
from collections.abc import Iterable, Mapping
from typing import Any

from ...cards import Card
from ...errors import InputError
from ...hands import Hand
from ...hooks import Action, Tier, Upcards
from ...play.round import Round
from ...variant import Variant
from ..script import Script, Trial, plainly, rehearse
from .reachable import Census

Case = Mapping[str, Any]
"""Some of a hook's arguments, by name."""


def stage(game: Variant, census: Census, case: Case, rng: random.Random) -> Trial | None:
    """A one-seat round that heads for the case. What the case leaves open is left to chance."""
    hand: Hand | None = case.get("hand")
    dealer: Hand | None = case.get("dealer")
    if hand is not None and hand.is_dealer:
        hand, dealer = None, hand
    if hand is None:
        hand = rng.choice(census.by_tier(census.openings).get(Tier.POINTS) or census.openings)
    count = 1 if hand.split_from is None else max(2, case.get("hand_count", 2))
    # The first of split hands keeps the player's stake; only a later one can carry the house's.
    place = 0 if count == 1 or (hand.stake and rng.random() < 0.7) else count - 1

    shoe = list(game.cards)
    wanted = {place: _take(hand.cards, shoe)}
    if count > 1:
        partners = _take([_partner(hand.cards[0], census, rng)] * (count - 1), shoe)
        first, *rest = wanted.pop(place)
        wanted = {0: [first, *partners, *rest]}
        if place:
            wanted = {0: [*partners[:1], first, *partners[1:]], place: rest}
    dealers = _take(dealer.cards if dealer else _dealer(case.get("upcards", ()), census, rng), shoe)
    moves = [*(census.route(hand) or ()), case.get("action")]

    def policy(round: Round) -> Action:
        hands, acting = round.hands[0], round.hand
        assert acting
        action = None
        if len(hands) < count:
            action = Action.SPLIT
        elif acting is hands[place] and acting.size - 2 < len(moves):
            action = moves[acting.size - 2]
        return action if action in round.legal_actions else plainly(round)

    # The engine itself says who gets the next card, so the order of dealing is not repeated here.
    cards: list[Card] = []
    seed = rng.randrange(100)
    while True:
        try:
            trial = rehearse(game, Script(cards=tuple(cards), seed=seed), policy)
        except InputError:
            return None  # A card that was left to chance is one that the case needs.
        deals = trial.deals
        if len(deals) <= len(cards):
            return trial
        deal = deals[len(cards)]
        queue = dealers if deal.seat is None else wanted.get(deal.hand_index)
        cards.append(queue.pop(0) if queue else trial.shoe.cards[len(cards)])


def _dealer(upcards: Upcards, census: Census, rng: random.Random) -> tuple[Card, ...]:
    """Cards behind these up-cards that neither end the round at a peek nor make it long."""
    plain = census.by_tier(census.dealer_final).get(Tier.POINTS, [])
    fitting = [hand.cards for hand in plain if hand.cards[: len(upcards)] == upcards]
    if fitting:
        return rng.choice([cards for cards in fitting if len(cards) == len(fitting[0])])
    return upcards


def _partner(card: Card, census: Census, rng: random.Random) -> Card:
    """A card that this one may be split from."""
    pairs = [h.cards for h in census.offered[Action.SPLIT] if h.split_from is None]
    partners = [second for first, second in pairs if first == card]
    alike = [partner for partner in partners if partner.rank == card.rank]
    return rng.choice(alike or partners or [card])


def _take(cards: Iterable[Card], shoe: list[Card]) -> list[Card]:
    """These cards out of the shoe, or where it has run short of one, the most like it."""
    taken = []
    for card in cards:
        if shoe:
            taken.append(
                max(shoe, key=lambda c: (c.value == card.value, c.rank == card.rank, c == card))
            )
            shoe.remove(taken[-1])
    return taken
