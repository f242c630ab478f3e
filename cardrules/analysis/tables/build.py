"""A variant as finite tables: all that the solver and the simulator know of its rules."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from ...errors import UnsolvableError
from ...hooks import Tier
from ...referee import Opening
from ...variant import Variant
from .card_classes import Detail, Holdings, TooMuchDetailError
from .dealer_graph import DealerGraph
from .domains import PlayerHands, ShownCards
from .payoffs import payoffs
from .player_graph import STAND, CountMattersError, PlayerGraph
from .queries import Among, GapError
from .rulings import Questions, by_start, refusal

T = TypeVar("T")


class Tables:
    """The graphs of both sides' hands, and how they are settled.

    A hand that stands meets the dealer's last hand in `played`; a natural meets the dealer's first
    two cards in `naturals`; and where the peek ends the round, the hands meet in `peeked`.
    """

    def __init__(self, game: Variant, ask: Questions, holdings: Holdings, by_count: bool) -> None:
        if len(game.cards) < 4:
            raise UnsolvableError(f"A shoe of {len(game.cards)} cards cannot deal a round.")
        self.game, self.exact, self.holdings = game, ask.exact, holdings
        self.shown = shown = ShownCards(holdings, ask.referee.upcard_count)

        numbers: dict[Opening, int] = {}
        opening = np.zeros((len(shown.starts), 1), np.int64)
        everywhere = Among(shown, shown.all)
        by_start(
            ask.opening, opening, everywhere, encode=lambda o: numbers.setdefault(o, len(numbers))
        )
        self.openings = [list(numbers)[number] for number in opening[:, 0]]

        self.players = players = PlayerGraph(ask, holdings, shown, by_count)
        self.dealers = dealers = DealerGraph(ask, holdings, shown)
        ends_round = dealers.has_natural & np.array([o.peeks for o in self.openings])[dealers.start]
        stands = players.ever_legal >> STAND & 1 == 1
        natural = players.tier == Tier.NATURAL
        dealt = np.zeros_like(stands)
        dealt[players.openings] = True
        last, first_two = ~dealers.draws & ~ends_round, (dealers.size == 2) & ~ends_round
        self.played = payoffs(ask, players, stands & ~natural, dealers, last)
        self.naturals = payoffs(ask, players, natural, dealers, first_two)
        self.peeked = payoffs(ask, players, dealt, dealers, ends_round)
        self.ends_round = ends_round
        """Which of the dealer's nodes end the round at the peek."""
        self.goes_on = np.bincount(dealers.start[first_two], minlength=len(shown.starts)) > 0
        """The starts against which hands are ever played."""
        ask.require_pure()


def tabulate(game: Variant, use: Callable[[Tables], T], *, exact: bool = True) -> T:
    """Apply `use` to tables that have all the detail that the rules, and `use` itself, read.

    Tables that are not `exact` pass over what they do not carry. They are fit only for choosing a
    strategy, never for a figure.
    """
    ask, holdings, by_count = Questions(game, exact), Holdings(game.cards, Detail()), False
    while True:
        try:
            return use(Tables(game, ask, holdings, by_count))
        except CountMattersError:
            by_count = True
        except GapError as error:
            holdings = _closer(game, holdings.detail, error)


def _closer(game: Variant, detail: Detail, error: GapError) -> Holdings:
    shapes, facts = set(detail.shapes), set(detail.facts)
    for gap in error.gaps:
        if not isinstance(gap.domain, PlayerHands):
            raise refusal(gap) from None
        shapes.update(gap.domain.shape[gap.rows].tolist())
        facts.add({"same_rank": "rank"}.get(gap.read.fact, gap.read.fact))
    try:
        return Holdings(game.cards, Detail(frozenset(shapes), frozenset(facts)))
    except TooMuchDetailError:
        raise refusal(error.gaps[0]) from None
