"""Telling the caller of `simulate` which of a count's options changed nothing."""

import itertools
from collections.abc import Iterator

from ..variant import Variant
from .result import Simulation


def options_without_effect(game: Variant, result: Simulation) -> Iterator[str]:
    """A sentence for each.

    >>> from cardrules import Count, load, simulate
    >>> simulate(load("pontoon"), 1000, count=Count(insure_at=3)).notes
    ('Insuring by the count had no effect: pontoon offers no insurance.',)
    """
    count = result.count
    if count is None or not result.rounds:
        return
    reached = {level for level, _ in result.tally.rounds}
    if count.insure_at is not None and not _offers_insurance(game):
        yield f"Insuring by the count had no effect: {game.name} offers no insurance."
    if count.half_decks and not count.true_count:
        yield "Half decks had no effect: a running count is not divided by the decks unseen."
    whole_tags = all(count.tags[card].denominator == 1 for card in set(game.cards))
    if count.rounding != "down" and whole_tags and not count.true_count:
        yield "The rounding had no effect: this running count is always a whole number."
    if game.cut == 1:
        yield f"Counting cannot change the bet: {game.name} is shuffled before every round."
    elif count.ramp and len(set(map(count.bet, reached))) == 1:
        yield (
            f"The ramp never changed the bet: the rounds began at counts from {min(reached)} to "
            f"{max(reached)}."
        )


def _offers_insurance(game: Variant) -> bool:
    referee = game.referee
    shown = itertools.product(dict.fromkeys(game.cards), repeat=referee.upcard_count)
    return any(referee.opening(upcards).insurance for upcards in shown)
