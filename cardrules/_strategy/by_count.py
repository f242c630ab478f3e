"""Laying index plays over a strategy: in a real round, and as a policy for each band of counts."""

from collections.abc import Callable, Collection
from typing import NamedTuple

import attrs
import numpy as np

from .._hooks import Action
from .._house_actions import Choice
from .._solver import Policy
from .._tables import Tables, moves_in
from .._variant import Variant
from ..amounts import Exact
from ..play._round import Round
from .charts.cells import Cell, Holding, Row, column_of, rows_of
from .charts.decisions import every_decision, move_number, numbered_move
from .charts.indices import IndexPlay, Indices
from .move import StrategyMove
from .offers import Asked, Offers, offer_at
from .protocol import LegalByCell, Strategy, Variations


@attrs.frozen
class StrategyAtCount(Strategy):
    """Plays as `usual` does, but for what the index plays change at one count."""

    usual: Strategy
    indices: Indices
    count: Exact
    name: str = attrs.Factory(lambda self: self.usual.name, takes_self=True)

    @property
    def code(self) -> object | None:
        return self.usual.code

    def move(self, round: Round) -> StrategyMove:
        assert round.hand is not None
        legal = round.legal_actions
        if Action.INSURE in legal:
            if self.indices.insure_at is None:
                return self.usual.move(round)
            return StrategyMove(
                Action.INSURE if self.count >= self.indices.insure_at else Action.DECLINE
            )
        usual = self.usual.move(round)
        column = column_of(round.upcards, round.game)
        if Action.DECLINE in legal:
            offer = offer_at(round.game, legal, round.hand, round.upcards, round.deal_step)
            row = by_total = Holding.of(round.hand).offer_row(offer.name)
            if self.indices.plays_for(row, column):
                usual = StrategyMove(Action.DECLINE)
        else:
            row, by_total = rows_of(round.hand, legal)
        return self.indices.choose(
            row, column, legal, count=self.count, usual=usual, by_total=by_total
        )

    def policy(self, tables: Tables, variations: Variations | None = None) -> Policy:
        plays = _PlaysInTables(self.indices, tables, [self.count])

        def played(usual: Policy) -> list[Policy]:
            (policy,) = plays.policies(usual)
            return variations(policy) if variations else [policy]

        (policy,) = plays.policies(self.usual.policy(tables, played))
        for asked in plays.offers.all:
            if asked.offer.action is Action.INSURE and self.indices.insure_at is not None:
                insures = np.full(len(asked.nodes), self.count >= self.indices.insure_at)
                policy = plays.offers.answering(policy, asked, insures)
        return policy

    def for_engine(self, game: Variant) -> Strategy:
        return attrs.evolve(self, usual=self.usual.for_engine(game))

    def check(self, legal: Callable[[], LegalByCell | None], game: Variant) -> None:
        self.usual.check(legal, game)
        if self.indices.plays and (by_cell := legal()) is not None:
            self.indices.check(by_cell, game.name)


class Bands(NamedTuple):
    """The first policy is for counts under the first index, and each other from an index upward."""

    indices: list[Exact]
    policies: list[Policy]
    unused_plays: list[IndexPlay]


def bands_of(usual: Strategy, indices: Indices | None, tables: Tables) -> Bands:
    """How a counter plays at every count, but for insurance, which goes by `insure_at` alone."""
    if not (indices and indices.plays):
        return Bands([], [usual.policy(tables)], [])
    firsts = sorted({play.index for play in indices.plays})
    plays = _PlaysInTables(indices, tables, counts=[firsts[0] - 1, *firsts])
    policies = plays.policies(usual.policy(tables, plays.policies))
    return Bands(firsts, policies, plays.unused())


class _PlaysInTables:
    """Lays index plays over a policy, at each of some counts."""

    def __init__(self, indices: Indices, tables: Tables, counts: list[Exact]) -> None:
        self._indices = indices
        self._tables = tables
        self._decisions = every_decision(tables)
        self.offers = Offers(tables)
        self._legal_in: dict[Cell, set[Choice]] = {}
        self._counts = counts

    def policies(self, usual: Policy) -> list[Policy]:
        """By count. An index play that does not fit the game is refused."""
        policies = [usual._replace(moves=usual.moves.copy()) for _ in self._counts]
        self._change_moves(usual, policies)
        for asked in self.offers.all:
            # Insurance goes by `insure_at`, and no index play changes a switch.
            if asked.offer.action not in (Action.INSURE, Action.SWITCH):
                policies = self._change_answers(asked, policies)
        self._indices.check(self._legal_in, self._tables.game.name)
        return policies

    def unused(self) -> list[IndexPlay]:
        """The plays for decisions that the game does not have. Call `policies` first."""
        by_total = {(each.by_total, each.column) for each in self._decisions.all}
        return self._indices.unused(by_total.union(self._legal_in))

    def _choices(
        self,
        row: Row,
        column: str,
        legal: Collection[Choice],
        usual: StrategyMove,
        by_total: Row | None = None,
    ) -> list[StrategyMove]:
        """By count, the move."""
        self._legal_in.setdefault((row, column), set()).update(legal)
        return [
            self._indices.choose(row, column, legal, count=count, usual=usual, by_total=by_total)
            for count in self._counts
        ]

    def _change_moves(self, usual: Policy, policies: list[Policy]) -> None:
        decisions = self._decisions
        actions = self._tables.players.actions
        # By count, decision and usual move. The last decision is for hands that have no choice.
        changed = np.zeros((len(policies), len(decisions.all) + 1, len(actions)), np.int8)
        changed[:] = np.arange(len(actions))
        for number, decision in enumerate(decisions.all):
            row, by_total, column, mask, *_ = decision
            self._legal_in.setdefault((row, column), set()).update(decision.legal)
            if not any(self._indices.plays_for(each, column) for each in (row, by_total)):
                continue
            for before in moves_in(mask):
                move = numbered_move(before, actions)
                choices = self._choices(row, column, decision.legal, move, by_total)
                changed[:, number, before] = [move_number(each, mask, actions) for each in choices]
        for policy, change in zip(policies, changed, strict=True):
            policy.moves[:] = change[decisions.number, usual.moves]

    def _change_answers(self, asked: Asked, policies: list[Policy]) -> list[Policy]:
        """A cell that has a play takes the offer or declines it, whatever is usual."""
        cells, cell_of = self._decisions.offer_cells(asked)
        declining = StrategyMove(Action.DECLINE)
        choices = [self._choices(*cell, asked.offer.legal, declining) for cell in cells]
        takes = np.array([[move != declining for move in by_count] for by_count in choices])
        has_play = np.array([bool(self._indices.plays_for(*cell)) for cell in cells])[cell_of]
        return [
            self.offers.answering(policy, asked.only(has_play), asked.taking(each[has_play]))
            for policy, each in zip(policies, takes[cell_of].T, strict=True)
        ]
