"""Rounds with amounts, and games with house rules, in few words."""

from cardrules import Table
from cardrules.cli._arguments import build_variant

SIDE_BETS = ("perfect-pairs", "21+3", "match-the-dealer", "lucky-ladies", "buster")


def game_of(words):
    """A game's name, and then any options as `decks=2` and house rules as `+charlie`."""
    name, *changes = words.split()
    rules = [change[1:] for change in changes if change.startswith("+")]
    return build_variant(name, [change for change in changes if change[0] != "+"], rules)


def scripted(game, cards, actions="", side_bets=None):
    """The round after these cards and actions, for a bet of 1. An action may be `buy:2`."""
    table = Table(game, seed=0, stack=cards)
    table.deal(1, side_bets=side_bets)
    for word in actions.split():
        action, _, amount = word.partition(":")
        table.act(action, amount=amount or None)
    return table.round
