"""A game's own strategies, which the solver finds: its basic strategy, and best play."""

from .._solver import Evaluation, Model, Policy
from .._tables import Tables, tabulate
from .._variant import Variant
from ..errors import UnsolvableError
from ..play._round import Round
from .by_chart import ChartStrategy
from .charts.basic_strategy import basic_strategy
from .move import StrategyMove
from .protocol import Strategy, Variations


class NeedsKernelError(UnsolvableError):
    """The game solves, but the ordinary engine cannot play by this strategy."""


class BasicStrategy(Strategy):
    """Plays by the best chart for whichever game it is given."""

    name = "basic"
    is_games_own = True

    def move(self, round: Round) -> StrategyMove:
        return self.for_engine(round.game).move(round)

    def policy(self, tables: Tables, variations: Variations | None = None) -> Policy:
        return tables.derived(_basic_policy)

    def for_engine(self, game: Variant) -> Strategy:
        return ChartStrategy(basic_strategy(_solved(game)).chart, self.name)


class BestPlay(Strategy):
    """Makes the best move for the hand's very cards. It exists only as a policy."""

    name = "best"
    is_games_own = True

    def move(self, round: Round) -> StrategyMove:
        return self.for_engine(round.game).move(round)

    def policy(self, tables: Tables, variations: Variations | None = None) -> Policy:
        return _best_play(tables).policy

    def for_engine(self, game: Variant) -> Strategy:
        _solved(game)  # A game with no basic strategy either is refused for that.
        raise NeedsKernelError("Best play needs the kernel: use the basic strategy.")


def _best_play(tables: Tables) -> Evaluation:
    """Only its moves are wanted, so even a shoe that can run out will do."""
    return Evaluation(Model(tables, exact=False))


def _basic_policy(tables: Tables) -> Policy:
    return basic_strategy(_best_play(tables)).evaluation.policy


def _solved(game: Variant) -> Evaluation:
    return Evaluation(Model(tabulate(game, lambda tables: tables)))
