"""A round as the page shows it. It is made from a `View` alone, so it holds no hidden card."""

import contextlib
from fractions import Fraction
from typing import Any

from .. import Action, Hand, PluginError, Variant, View
from ..play.explanation import explain

Json = dict[str, Any]


def show(game: Variant, view: View) -> Json:
    """The view, with each hand's running totals and each result's reason in the game's words."""
    shown = view.to_json()
    hands = view.dealer, *(hand for seat in view.seats for hand in seat.hands)
    data = shown["dealer"], *(hand for seat in shown["seats"] for hand in seat["hands"])
    for hand, hand_data in zip(hands, data, strict=True):
        hand_data["totals"] = [_total(Hand(hand.cards[: n + 1])) for n in range(hand.size)]
    if not view.void:
        for result, result_data in zip(view.results, shown["results"], strict=True):
            result_data["why"] = explain(game, result)
    return shown


def _total(hand: Hand) -> str:
    soft = hand.soft and hand.values not in ((1,), (1, 10))  # Nobody calls those soft.
    return f"{'soft ' * soft}{hand.total}"


def words(game: Variant, view: View | None) -> dict[str, str]:
    """The game's word for each action."""
    named = {action.value: action.value for action in Action}
    for action in Action:
        if view and action in view.legal_actions:
            named[action] = game.action_name(action, view.hand)
        else:
            # The engine never asks for these, so a rule need not expect the question.
            with contextlib.suppress(PluginError):
                named[action] = game.action_name(action)
    return named


def affordable(view: View, balance: Fraction) -> list[Action]:
    return [action for action in view.legal_actions if view.costs[action] <= balance]


def plugin_location(error: PluginError) -> str:
    """Where a plugin failed. Its own message is for the terminal: it may name a hidden card."""
    return ".".join(filter(None, (error.plugin, error.hook))) or "a plugin"
