"""A variant as finite tables: all that the solver and the simulator know of its rules."""

import functools
from collections.abc import Callable, Sequence
from typing import Any, NoReturn, TypeVar

import numpy as np

from .._hooks import Tier
from .._numeric.garbage import collector_paused
from .._numeric.numbering import Numbering
from .._proving import Composition, Proof
from .._referee import Opening
from .._variant import Variant
from ..errors import UnsolvableError
from .card_classes import CardClasses
from .dealer_graph import DealerGraph
from .detail import Detail, HandDetail
from .domains import ShownCards
from .graph_builder import MAX_CELLS, Given
from .moves import STAND, has_move
from .payoffs import payoffs
from .player_graph import PlayerGraph
from .proof_states import TooLargeError
from .queries import Gap, GapError
from .refinement import DetailError, Refinement
from .refusals import too_large
from .rows import Rows
from .rulings import Rulings
from .upcard_rules import by_upcards

T = TypeVar("T")
_Kind = TypeVar("_Kind", bound="DealerTables")

MAX_UPCARD_INDICES = 250

_RECHECKS = 12


class DealerTables:
    """The graph of the dealer's hands, which is all that a side bet's price needs."""

    def __init__(
        self, game: Variant, rulings: Rulings, refinement: Refinement, given: Given
    ) -> None:
        if len(game.cards) < 4:
            raise UnsolvableError(f"A shoe of {len(game.cards)} cards cannot deal a round.")
        self.game = game
        self.rulings = rulings
        self._refinement = refinement
        self.classes = CardClasses(game.cards, refinement.detail)
        self.shown = ShownCards(self.classes, game.referee.upcard_count)
        if len(self.shown.tokens) > MAX_UPCARD_INDICES:
            raise TooLargeError
        self._add_graphs(given)
        self.require_proofs()

    def _add_graphs(self, given: Given) -> None:
        self.dealers = DealerGraph(self.game, self.rulings, self.shown)

    def _compositions_drawn_to(self, is_dealer: bool) -> set[Composition]:
        return self.dealers.compositions_drawn_to()

    def require_proofs(self) -> None:
        """Have the tables built again if a rule has guessed. Call this before using its answers."""
        self._refinement.prove(self.rulings.queries, self._compositions_drawn_to)

    def dealers_proof(self, name: str) -> Proof | None:
        """The proof that `carry_dealers_proof` was given under this name."""
        return self._refinement.proofs.get(name)

    def carry_dealers_proof(self, name: str, proof: Proof) -> NoReturn:
        """Have the tables built again, with a proof of something other than a query."""
        self._refinement.add_proof(name, name, proof, is_dealer=True)
        raise DetailError(Detail())


class Tables(DealerTables):
    """The graphs of both sides' hands, and how they are settled.

    A hand that stands meets the dealer's finished hand in `played`, and so does a bust hand that
    has a node. A natural meets the dealer's first two cards in `naturals`. Where the peek ends the
    round, the hands meet in `peeked`.
    """

    def _add_graphs(self, given: Given) -> None:
        game = self.game
        rulings = self.rulings
        shown = self.shown
        openings: Numbering[Opening] = Numbering()
        opening = by_upcards(rulings.opening, Rows(shown), encode=openings.number)
        self.openings = [openings[number] for number in opening[:, 0]]
        """By up-card index, what happens before the hands are played."""

        self.players = players = PlayerGraph(game, rulings, shown, given)
        self.dealers = dealers = DealerGraph(game, rulings, shown)
        peeks = np.array([each.peeks for each in self.openings])
        is_dealt = dealers.size == game.referee.deal.dealer_cards
        self.ends_round = dealers.has_natural & is_dealt & peeks[dealers.up]
        """Which of the dealer's nodes end the round at the peek."""
        finished = ~dealers.draws & ~self.ends_round
        first_two = dealers.is_first_two & ~self.ends_round
        self.goes_on = np.bincount(dealers.up[first_two], minlength=len(shown.tokens)) > 0
        """By up-card index, whether hands are ever played."""

        stands = has_move(players.ever_legal, STAND)
        natural = players.tier == Tier.NATURAL
        dealt = np.zeros(len(players), bool)
        dealt[players.openings] = True
        self.played = payoffs(rulings, players, stands & ~natural, dealers, finished)
        self.naturals = payoffs(rulings, players, natural, dealers, first_two)
        self.peeked = payoffs(rulings, players, dealt, dealers, self.ends_round)

    def _compositions_drawn_to(self, is_dealer: bool) -> set[Composition]:
        return (self.dealers if is_dealer else self.players).compositions_drawn_to()

    def derived(self, work_out: Callable[["Tables"], T]) -> T:
        """What a function makes of these tables, which it is asked just once."""
        if work_out not in self._derived:
            self._derived[work_out] = work_out(self)
        found: T = self._derived[work_out]
        return found

    @functools.cached_property
    def _derived(self) -> dict[object, Any]:
        return {}

    def rules_needing(self, test: Callable[[HandDetail], bool]) -> list[str]:
        """The names of the rules whose need for detail of the player's hands passes a test."""
        return self._refinement.rules_needing(lambda need: test(need.player))


def tabulate(game: Variant, use: Callable[[Tables], T], given: Given = ()) -> T:
    """Apply `use` to tables that have all the detail that the rules, and `use` itself, read.

    `use` may be called more than once, on tables that turn out to lack something.
    """
    return _tabulate(Tables, game, use, given)


def tabulate_dealer(game: Variant, use: Callable[[DealerTables], T]) -> T:
    """As `tabulate`, for the dealer alone."""
    return _tabulate(DealerTables, game, use, ())


@collector_paused()
def _tabulate(kind: type[_Kind], game: Variant, use: Callable[[_Kind], T], given: Given) -> T:
    rulings = Rulings(game)
    refinement = Refinement(game)
    gaps: Sequence[Gap] = ()
    while True:
        refinement.close(gaps)
        gaps = ()
        refinement.require_compatible()
        try:
            result = use(kind(game, rulings, refinement, given))
        except GapError as error:
            gaps = error.gaps
        except DetailError as error:
            refinement.add(error.detail, error.rule)
        except TooLargeError:
            raise too_large(refinement.rules_needing(), MAX_CELLS) from None
        else:
            for query in rulings.queries:
                query.require_pure(_RECHECKS)
            rulings.forget()
            return result
