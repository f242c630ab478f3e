"""A game's deal and its house actions, put into a rule sheet's words from their data."""

from ._hooks import HiddenCards
from ._house_actions import HouseAction
from ._referee import Referee
from .amounts import Exact, money_text

_CARDS = {1: "one card", 2: "two cards", 3: "three cards", 4: "four cards"}
_ORDINALS = {1: "only", 2: "second", 3: "third", 4: "fourth"}
_DEALERS_TWO_CARDS = {
    HiddenCards.HOLE_CARD: "The dealer gets two: one face up, the up-card, and one face down.",
    HiddenCards.NO_HOLE_CARD: (
        "The dealer gets one face up, the up-card, and a second only after you have played."
    ),
    HiddenCards.BOTH_HIDDEN: "The dealer gets two, both face down.",
    HiddenCards.BOTH_SHOWN: "The dealer gets two, both face up: the up-cards.",
}
_DISCARDS = {"last": "throw away your last card", "all": "throw away all your cards"}


def seats_cards(referee: Referee) -> str:
    cards = _CARDS[referee.deal.seat_cards]
    if referee.deal.hands == 1:
        return f"You place your opening bet, and get {cards}."
    return f"You place the same opening bet on each of two hands, and each gets {cards}."


def dealers_cards(referee: Referee) -> str:
    if referee.deal.dealer_cards == 2:
        return _DEALERS_TWO_CARDS[referee.hidden_cards]
    if referee.upcard_count:
        return "The dealer gets one, face up: the up-card."
    return "The dealer gets one, face down."


def raise_at(referee: Referee, place: int) -> str:
    """The `Raise` in one place of the deal."""
    deal = referee.deal
    most = deal.raises[place]
    limit = "as much again" if most == 1 else f"{money_text(most)} times as much"
    add = "add" if place == min(deal.raises) else "again add"
    bets = "to your bet" if deal.hands == 1 else "the same to both your bets"
    return (
        f"{_moment(referee, place)}, you may {add} {bets}, up to {limit}. "
        "The raised bet is then your opening bet."
    )


def switch_at(referee: Referee, place: int) -> str:
    """The `Switch` in one place of the deal."""
    which = _ORDINALS[referee.deal.seat_cards]
    return f"{_moment(referee, place)}, you may exchange the {which} cards of your two hands."


def _moment(referee: Referee, place: int) -> str:
    """What a player knows at one step of the deal."""
    deal = referee.deal
    held = deal.seat_cards_at(place)
    shown = referee.upcards_at(place)
    if place > deal.peek:
        moment = "After any insurance and peek"
    else:
        moment = _cards_held(held)
        if shown:
            moment += f", with {'an up-card' if shown == 1 else 'both up-cards'} showing"
        elif deal.dealer_cards_at(place):
            moment += ", with none of the dealer's cards showing"
        elif held:
            moment += ", before the dealer has a card"
        else:
            moment = "Before any card is dealt"
        if place > deal.last_card:
            moment += ", and before any insurance or peek"
    if deal.switch is not None and deal.switch < place:
        moment += ", once you have chosen whether to switch"
    return moment


def _cards_held(count: int) -> str:
    if not count:
        return "Before you have a card"
    return f"After your first {'card' if count == 1 else _CARDS[count]}"


def effects_of(referee: Referee, action: HouseAction) -> str:
    if action.settles:
        return _settlement(referee, action)
    effects = []
    if action.adds:
        effects.append(f"add {_opening_bets(action.adds)} to the hand")
    if action.discards:
        effects.append(_DISCARDS[action.discards])
    if action.draws:
        effects.append(f"take {_CARDS[action.draws]}")
    if not effects:
        return "You stop, and keep your hand."
    return f"You {', then '.join(effects)}. The hand then {'stops' if action.ends else 'plays on'}."


def _settlement(referee: Referee, action: HouseAction) -> str:
    ends = "The hand is settled at once, whatever the dealer has"
    if action._arguments["settles"]:
        return f"{ends}, for an amount that may vary."
    net = referee.ask_house_action(action.name, "settles")
    if not net:
        return f"{ends}: your stake is returned."
    return f"{ends}: you {'win' if net > 0 else 'lose'} {_opening_bets(abs(net))}."


def _opening_bets(count: Exact) -> str:
    return "one opening bet" if count == 1 else f"{money_text(count)} opening bets"
