"""What a game's deal rules out, so that its rule sheet does not speak of it."""

from ._hands import Hand
from ._referee import Referee
from ._variant import Variant
from .errors import PluginError


def fewest_cards(referee: Referee) -> int:
    """No player's hand is ranked or asked with fewer cards than this.

    A split or a redraw deals a hand back up, so only a house action can leave it shorter.
    """
    fewest = referee.deal.seat_cards
    for action in referee.house_actions.values():
        if action.discards == "all":
            fewest = min(fewest, action.draws)
        elif action.discards and not action.draws:
            return 1
    return fewest


def natural_may_be_unknown(game: Variant) -> bool:
    """False if any natural in the dealer's two cards is sure to end the round before play."""
    referee = game.referee
    if not referee.has_hole_card:
        return True
    if referee.upcard_count == 2:
        return False
    cards = dict.fromkeys(game.cards)
    try:
        for first in cards:
            if referee.opening((first,)[: referee.upcard_count]).peeks:
                continue
            for second in cards:
                dealer = Hand((first, second), is_dealer=True).scored_by(game.scoring)
                if not dealer.bust and referee.is_natural(dealer):
                    return True
    except PluginError:
        return True  # Nothing is proved. The fault is reported in the round that meets it.
    return False
