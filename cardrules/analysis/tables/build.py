"""A variant as finite tables: all that the solver and the simulator know of its rules."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from ...errors import UnsolvableError
from ...hooks import Tier
from ...referee import Opening
from ...variant import Variant, in_use
from ..garbage import collector_paused
from ..numbering import Numbering
from .card_classes import CardClasses
from .dealer_graph import DealerGraph
from .detail import HandDetail
from .domains import ShownCards
from .fitting import Fit
from .moves import STAND, has_move
from .payoffs import payoffs
from .player_graph import MAX_CELLS, Given, PlayerGraph, TooLargeError
from .queries import Gap, GapError
from .refinement import DetailError, Refinement
from .rows import Rows
from .rulings import Rulings
from .upcard_rules import by_upcards

T = TypeVar("T")

MAX_UPCARD_INDICES = 250

_RECHECKS = 8


class Tables:
    """The graphs of both sides' hands, and how they are settled.

    A hand that stands meets the dealer's finished hand in `played`, and so does a bust hand that
    has a node. A natural meets the dealer's first two cards in `naturals`. Where the peek ends the
    round, the hands meet in `peeked`.
    """

    def __init__(
        self, game: Variant, rulings: Rulings, refinement: Refinement, given: Given
    ) -> None:
        if len(game.cards) < 4:
            raise UnsolvableError(f"A shoe of {len(game.cards)} cards cannot deal a round.")
        self.game = game
        self.rulings = rulings
        self._refinement = refinement
        self.classes = CardClasses(game.cards, refinement.detail)
        self.shown = shown = ShownCards(self.classes, game.referee.upcard_count)
        if len(shown.tokens) > MAX_UPCARD_INDICES:
            raise TooLargeError

        openings: Numbering[Opening] = Numbering()
        opening = by_upcards(rulings.opening, Rows(shown), encode=openings.number)
        self.openings = [openings[number] for number in opening[:, 0]]
        """By up-card index, what happens before the hands are played."""

        self.players = players = PlayerGraph(game, rulings, shown, given)
        self.dealers = dealers = DealerGraph(game, rulings, shown)
        peeks = np.array([each.peeks for each in self.openings])
        self.ends_round = dealers.has_natural & peeks[dealers.up]
        """Which of the dealer's nodes end the round at the peek."""
        finished = ~dealers.draws & ~self.ends_round
        first_two = (dealers.size == 2) & ~self.ends_round
        self.goes_on = np.bincount(dealers.up[first_two], minlength=len(shown.tokens)) > 0
        """By up-card index, whether hands are ever played."""

        stands = has_move(players.ever_legal, STAND)
        natural = players.tier == Tier.NATURAL
        dealt = np.zeros(len(players), bool)
        dealt[players.openings] = True
        self.played = payoffs(rulings, players, stands & ~natural, dealers, finished)
        self.naturals = payoffs(rulings, players, natural, dealers, first_two)
        self.peeked = payoffs(rulings, players, dealt, dealers, self.ends_round)

    @property
    def fits(self) -> tuple[Fit, ...]:
        """The rules that were tested, and not proved, to need no more than the tables carry."""
        return self._refinement.fits

    def rules_needing(self, test: Callable[[HandDetail], bool]) -> list[str]:
        """The names of the rules whose need for detail of the player's hands passes a test."""
        return self._refinement.rules_needing(lambda need: test(need.player))


@collector_paused()
def tabulate(game: Variant, use: Callable[[Tables], T], given: Given = ()) -> T:
    """Apply `use` to tables that have all the detail that the rules, and `use` itself, read.

    `use` may be called more than once, on tables that turn out to lack something.
    """
    game = in_use(game)
    rulings = Rulings(game)
    refinement = Refinement(game.cards)
    gaps: Sequence[Gap] = ()
    while True:
        refinement.close(gaps)
        gaps = ()
        refinement.require_compatible()
        try:
            tables = Tables(game, rulings, refinement, given)
            if not refinement.fit():
                continue
            result = use(tables)
            if not refinement.fit():
                continue
        except GapError as error:
            gaps = error.gaps
        except DetailError as error:
            refinement.add(error.detail, error.rule)
        except TooLargeError:
            raise _too_large(refinement.rules_needing()) from None
        else:
            for query in rulings.queries:
                query.require_pure(_RECHECKS)
            rulings.forget()
            refinement.forget()
            return result


def _too_large(rules: list[str]) -> UnsolvableError:
    limit = f"{MAX_CELLS:,} combinations of a hand and up-cards, the solver's limit"
    if rules:
        return UnsolvableError(
            f"Following the cards that are read by {' and '.join(rules)} takes over {limit}. "
            "Fewer doubles or split hands, or a rule that reads less, would bring that down."
        )
    return UnsolvableError(
        f"The rules lead to over {limit}. Fewer doubles on one hand would bring that down."
    )
