"""How often each offer is made to each hand, and what taking it gains."""

import numpy as np

from ..._hooks import Action
from ..._numeric.jit import Array
from ..._solver import Evaluation
from ..offers import Asked, Offer, hands_at


def by_hand(evaluation: Evaluation, hands: list[Array], amounts: Array) -> Array:
    """Some amounts by deal, added up by the up-card index and the node of each of some hands."""
    shape = evaluation.policy.moves.shape
    ups = np.arange(shape[0])[:, None, None]
    totals = np.zeros(shape)
    for nodes in hands:
        places = np.broadcast_to(ups * shape[1] + nodes, amounts.shape)
        totals += np.bincount(places.ravel(), amounts.ravel(), totals.size).reshape(shape)
    return totals


def switches_of(evaluation: Evaluation) -> Array | None:
    pairs = evaluation.policy.pairs
    return pairs.switches if pairs else None


def _answered_by(evaluation: Evaluation, offer: Offer) -> list[Array]:
    hands = hands_at(evaluation.deals, offer.place, switches_of(evaluation))
    return hands if offer.action in (Action.SURRENDER, Action.SWITCH) else hands[:1]


def offer_chances(evaluation: Evaluation, asked: Asked) -> Array:
    """For each hand that is asked, how often that happens in a round."""
    offer, ups, nodes = asked
    hands = _answered_by(evaluation, offer)
    chances = by_hand(evaluation, hands, evaluation.deals.chances)
    if offer.action is Action.SWITCH:
        # A switched hand is weighed as the same cards are when dealt, so that only a rule can give
        # the two different points.
        players = evaluation.model.tables.players
        dealt = players.as_dealt(offer.cards)
        chances[:, players.switched(dealt)] = chances[:, dealt]
    found: Array = chances[ups, nodes]
    return found


def offer_gains(evaluation: Evaluation, asked: Asked) -> Array:
    """For each hand that is asked, what taking the offer adds to an average round. For a switch,
    it is what the hand itself adds."""
    offer, ups, nodes = asked
    gains: Array
    if offer.action is Action.INSURE:
        gains = evaluation.insurance_gains()[ups] / np.bincount(ups)[ups]
    elif offer.action is Action.SWITCH:
        gains = offer_chances(evaluation, asked) * _values_at_switch(evaluation, asked)
    else:
        hands = _answered_by(evaluation, offer)
        stakes = evaluation.deal.stakes_at(offer.place)
        if offer.action is Action.RAISE:
            values = evaluation.deal.values_at(offer.place).declined
            gains = by_hand(evaluation, hands, stakes * values * float(offer.most))[ups, nodes]
        else:
            saved_by_surrender = evaluation.leaving[nodes] - evaluation.staying[ups, nodes]
            gains = by_hand(evaluation, hands, stakes)[ups, nodes] * saved_by_surrender
    return gains


def _values_at_switch(evaluation: Evaluation, asked: Asked) -> Array:
    """What each hand that is asked is worth at the switch."""
    offer, ups, nodes = asked
    values: Array
    if offer.place < evaluation.deals.deal.peek:
        staying = evaluation.staying[ups, nodes]
        values = np.where(evaluation.policy.early[ups, nodes], evaluation.leaving[nodes], staying)
    else:
        playing = evaluation.values[ups, nodes, evaluation.policy.moves[ups, nodes]]
        values = playing / np.maximum(evaluation.alive[ups, nodes], 1e-12)
    return values
