"""Reading a game's deal, house actions and side bets, and refusing those that make no sense."""

import functools

from ._deal_order import Deal, fault_in
from ._hooks import Action, GameHooks
from ._house_actions import MAX_HOUSE_ACTIONS, HouseAction
from ._side_bets import SideBet
from .errors import InputError, PluginError


def deal_of(hooks: GameHooks) -> Deal:
    steps, source = hooks.attribute("deal_order")
    hands = hooks.hands_per_seat()
    if fault := fault_in(steps, hands):
        message = f"The deal that {source.place}() answered {fault}."
        raise PluginError(message, source.plugin, "deal_order")
    return Deal(steps, hands, hooks.first_card_raise())


@functools.cache
def redraw_of(cards: int) -> HouseAction:
    """Its effects. When it is offered is for `may_redraw` and `forbids` to say."""
    return HouseAction(Action.REDRAW, when=lambda: False, discards="all", draws=cards)


def offered_house_actions(hooks: GameHooks) -> dict[str, HouseAction]:
    actions = [action for answer in reversed(hooks.house_actions()) for action in answer]
    if len(actions) > MAX_HOUSE_ACTIONS:
        raise InputError(
            f"The game has {len(actions)} house actions, but may have at most {MAX_HOUSE_ACTIONS}."
        )
    offered = {}
    for action in actions:
        if action.name in offered:
            raise InputError(f"Two house actions are named {action.name}. Drop or rename one.")
        if action.name in tuple(Action):
            raise InputError(
                f"A house action is named {action.name}, which is a usual action's word. Rename it."
            )
        offered[action.name] = action
    return offered


def offered_side_bets(hooks: GameHooks, upcard_count: int, cards: int) -> dict[str, SideBet]:
    offered = {}
    # The last plugin answers first, and the bets are listed in the order that they were added.
    for bets in reversed(hooks.side_bets()):
        for bet in bets:
            if bet.name in offered:
                raise InputError(f"Two side bets are named {bet.name}. Drop or rename one.")
            if "upcards" in bet.arguments and not upcard_count:
                raise InputError(
                    f"The side bet {bet.name} needs the dealer's up-card, but this game shows none."
                )
            if bet.cards not in (None, cards):
                raise InputError(
                    f"The side bet {bet.name} needs each hand to be dealt {bet.cards} "
                    f"card{'s' * (bet.cards != 1)}, but this game deals {cards}."
                )
            offered[bet.name] = bet
    return offered
