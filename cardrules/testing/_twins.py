"""Rounds that differ only in cards that someone has not seen.

A round's *twin* has the same bets and moves, from a shoe in which the unseen cards are others. A
card's *place* is its index among those that the round has dealt. Who has seen which is worked out
here from the rules, and not from a view, since it is the views that are on trial.
"""

import itertools
from collections.abc import Iterable, Iterator

from .._cards import Card
from .._hands import Hand
from .._hooks import Action, Tier
from .._house_actions import Choice
from .._referee import Reason
from .._shoe import Shoe
from .._tracing.partition import grouped
from ..errors import IllegalActionError, InputError, PluginError
from ..play._round import Round
from ..play._view import Viewer
from ..play.events import Acted, Dealt, Discarded, Peeked, Revealed
from ._script import replay

_OFFERS = (Action.DECLINE, Action.RAISE, Action.INSURE)
_NOT_COMPARED = (Reason.SURRENDER, Reason.HOUSE_ACTION)


def deals_of(round: Round) -> list[Dealt]:
    return [event for event in round.events if isinstance(event, Dealt)]


def shoes_with_others_at(round: Round, places: Iterable[int]) -> Iterator[Shoe]:
    """Shoes for the round, with the cards in some places, and the undealt ones, moved along."""
    start = round.shoe.position - len(deals_of(round))
    unseen = [start + place for place in places]
    unseen += range(round.shoe.position, len(round.shoe.cards))
    for shift in (2, len(unseen) // 2):
        yield _moved_along(round.shoe, start, [unseen], shift)


def _shoe_with_the_same_values(round: Round, places: Iterable[int]) -> Shoe:
    """Other values seldom allow the same moves to the end, but other ranks and suits do."""
    shoe = round.shoe
    start = shoe.position - len(deals_of(round))
    unseen = [*(start + place for place in places), *range(shoe.position, len(shoe.cards))]
    return _moved_along(shoe, start, grouped(unseen, lambda at: shoe.cards[at].value).values(), 1)


def _moved_along(shoe: Shoe, start: int, groups: Iterable[list[int]], shift: int) -> Shoe:
    cards = shoe.cards
    moved: list[Card] = list(cards)
    for group in groups:
        for place, source in zip(group, group[shift:] + group[:shift], strict=True):
            moved[place] = cards[source]
    return Shoe(tuple(moved), start, shoe.key, shoe.shuffles)


def twins_for(viewer: Viewer, steps: tuple[Round, ...]) -> Iterator[Round]:
    """Twins of the last of a round's steps that have the same public moves, turns and outcomes."""
    round = steps[-1]
    places = _unseen_places(round, viewer)
    if not places:
        return
    story = list(map(_public_facts, steps))
    # One card alone is the likeliest to change and leave the moves legal.
    one_card = itertools.islice(shoes_with_others_at(round, places[-1:]), 1)
    shoes = [*shoes_with_others_at(round, places), *one_card]
    for shoe in [*shoes, _shoe_with_the_same_values(round, places)]:
        try:
            for facts, twin in zip(story, replay(round, round.game, shoe), strict=True):
                if _public_facts(twin) != facts:
                    break
            else:
                yield twin
        except (IllegalActionError, InputError, PluginError):
            continue  # The same moves cannot be made with these cards.


def _public_facts(round: Round) -> tuple[object, ...]:
    """What every player learns, whatever cards are hidden."""
    hands = [
        (hand.size, hand.stake, _is_face_up(round, hand)) for seat in round.hands for hand in seat
    ]
    turn = round.phase, round.seat, round._state.index
    peeks = [event for event in round.events if isinstance(event, Peeked)]
    if not round.over:
        return hands, turn, peeks, round.dealer.size
    outcomes = [(result.outcome, result.reason, result.net) for result in round.results]
    side_nets = [(result.seat, result.name, result.net) for result in round.side_results]
    return hands, peeks, round.dealer.size, outcomes, side_nets, round.next_banker, round.void


def _is_face_up(round: Round, hand: Hand) -> bool:
    """Whether it is bust or a natural. A hand that is still being dealt is not ranked."""
    referee = round.game.referee
    is_dealt = hand.size >= referee.deal.seat_cards or bool(hand.taken)
    return is_dealt and referee.tier(hand) in (Tier.BUST, Tier.NATURAL)


def _unseen_places(round: Round, viewer: Viewer) -> list[int]:
    """The places of the dealt cards that a viewer must not have seen."""
    deals = deals_of(round)
    unseen = {place for place in _private_places(round) if deals[place].seat != viewer}
    kinds = set(map(type, round.events))
    if Revealed not in kinds and not (viewer == "banker" and Peeked in kinds):
        unseen |= {place for place, deal in enumerate(deals) if deal.card is None}
    return sorted(unseen)


def _private_places(round: Round) -> set[int]:
    """Those that were dealt for their seat's eyes alone, and have not been shown since."""
    referee = round.game.referee
    private: set[int] = set()
    if not referee.private_actions:
        return private
    held: list[list[list[int]]] = [
        [[] for _ in range(referee.deal.hands if bet else 0)] for bet in round.bets
    ]
    places = itertools.count()
    last_move: Acted | None = None
    for event in round.events:
        match event:
            case Dealt(seat=None):
                next(places)
            case Dealt(seat=int(seat), hand_index=index):
                held[seat][index].append(place := next(places))
                if _cause(event, last_move) in referee.private_actions:
                    private.add(place)
            case Acted(seat=int(seat), action=Action.SWITCH):
                first, second = held[seat]
                first[-1], second[-1] = second[-1], first[-1]
            case Acted(seat=int(seat), hand_index=index, action=action) if action not in _OFFERS:
                last_move = event
                if action is Action.SPLIT:
                    private -= set(held[seat][index])
                    held[seat].insert(index + 1, [held[seat][index].pop()])
            case Discarded(seat=seat, hand_index=index, cards=cards):
                del held[seat][index][-len(cards) :]

    hands = itertools.chain.from_iterable(round.hands)
    reasons = [result.reason for result in round.results]
    for number, (hand, own) in enumerate(zip(hands, itertools.chain(*held), strict=True)):
        is_compared = round.over and reasons[number] not in _NOT_COMPARED
        if is_compared or _is_face_up(round, hand):
            private -= set(own)
    return private


def _cause(deal: Dealt, last_move: Acted | None) -> Choice | None:
    """The action that deals a card, or None for the opening deal."""
    if last_move is None:
        return None
    is_the_movers = (deal.seat, deal.hand_index) == (last_move.seat, last_move.hand_index)
    return last_move.action if is_the_movers else Action.SPLIT
