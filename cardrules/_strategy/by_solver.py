"""A game's own strategies, which the solver finds: its basic strategy, and best play."""

from typing import Any

import numpy as np

from .._hooks import Action
from .._solver import Evaluation, Model, Policy
from .._tables import Tables, tabulate
from .._variant import Variant
from ..errors import UnsolvableError
from ..play._round import Round
from .by_chart import ChartStrategy
from .charts.basic_strategy import basic_strategy
from .charts.decisions import numbered_move
from .move import StrategyMove
from .offers import deal_of, offer_at
from .protocol import Strategy, Variations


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
    """Makes the best move for the hand's very cards."""

    name = "best"
    is_games_own = True

    def move(self, round: Round) -> StrategyMove:
        return self.for_engine(round.game).move(round)

    def policy(self, tables: Tables, variations: Variations | None = None) -> Policy:
        return _best_play(tables).policy

    def for_engine(self, game: Variant) -> Strategy:
        return _BestPlayOfOneGame(game)


class _BestPlayOfOneGame(BestPlay):
    """Looks each move up in the solver's policy."""

    def __init__(self, game: Variant) -> None:
        self._game = game
        self._best = _solved(game)

    def move(self, round: Round) -> StrategyMove:
        hand = round.hand
        assert hand is not None
        assert isinstance(round.seat, int)
        best = self._best
        tables = best.model.tables
        legal = round.legal_actions
        if Action.DECLINE not in legal:
            node = tables.players.find(hand, round.hand_count)
            if node is None:
                raise UnsolvableError(f"Best play never comes to {hand!r}, so it has no move.")
            move = best.policy.moves[tables.shown.find(round.upcards), node]
            return numbered_move(move, tables.players.actions)

        offer = offer_at(round.game, legal, hand, round.upcards, round.deal_step)
        deal = deal_of(best.deals, round.upcards, round.hands[round.seat])
        if offer.action is Action.SURRENDER:
            takes = best.policy.early[deal[0], tables.players.find(hand, 1)]
        else:
            takes = np.broadcast_to(best.deal.choices[offer.place], best.deals.chances.shape)[deal]
        return StrategyMove(offer.action if takes else Action.DECLINE)

    def __reduce__(self) -> tuple[Any, ...]:
        # The tables hold the hooks, which cannot be pickled, so the game is solved again.
        return _BestPlayOfOneGame, (self._game,)


def _best_play(tables: Tables) -> Evaluation:
    """Only its moves are wanted, so even a shoe that can run out will do."""
    return Evaluation(Model(tables, exact=False))


def _basic_policy(tables: Tables) -> Policy:
    return basic_strategy(_best_play(tables)).evaluation.policy


def _solved(game: Variant) -> Evaluation:
    return Evaluation(Model(tabulate(game, lambda tables: tables)))
