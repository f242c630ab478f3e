"""Which actions a game has, so that the page shows no button or key for any other."""

import contextlib
import itertools
from collections.abc import Iterator

from .. import Action, Card, Hand, PluginError, Variant
from .._hooks import Upcards
from .._variant import working_copy


def actions_of(game: Variant) -> list[str]:
    """Those of the deal, the house actions, and those that the rules offer to some short hand.

    One that only a longer hand is offered is left out, and the page adds it when it is legal.
    """
    game = working_copy(game)
    referee = game.referee
    cards = one_of_each_rank(game)
    hands = list(_short_hands(game, cards))
    found = {Action.STAND, *referee.house_actions}
    if referee.deal.raises:
        found |= {Action.RAISE, Action.DECLINE}
    if referee.deal.has_switch:
        found |= {Action.SWITCH, Action.DECLINE}
    for card in cards if referee.upcard_count else cards[:1]:
        upcards = (card,) * referee.upcard_count
        found.update(_before_play(game, upcards))
        for hand in hands:
            # A faulty rule is reported when play reaches it.
            with contextlib.suppress(PluginError):
                found.update(referee.decision(hand, upcards, 2 if hand.split_from else 1))
    return sorted(found)


def one_of_each_rank(game: Variant) -> list[Card]:
    """A card of each rank in the shoe, and another wherever a rank has a second value."""
    return list({(card.rank, card.value): card for card in game.cards}.values())


def _before_play(game: Variant, upcards: Upcards) -> Iterator[Action]:
    with contextlib.suppress(PluginError):
        opening = game.referee.opening(upcards)
        if opening.insurance:
            yield from (Action.INSURE, Action.DECLINE)
        if opening.early_surrender:
            yield from (Action.SURRENDER, Action.DECLINE)


def _short_hands(game: Variant, cards: list[Card]) -> Iterator[Hand]:
    """Every two cards, filled up to a deal with low ones: as dealt, after a split, and with another
    low card from a hit or a double."""
    size = game.referee.deal.seat_cards
    lowest = min(cards, key=lambda card: card.value)
    for first, second in itertools.combinations_with_replacement(cards, 2):
        dealt = [first, second, lowest, lowest][:size]
        drawn = second if size == 1 else lowest
        with contextlib.suppress(PluginError):
            yield game.hand(dealt)
            yield game.hand(dealt, split_from=first.value)
            yield game.hand([*dealt, drawn])
            yield game.hand([*dealt, drawn], doubled=1)
