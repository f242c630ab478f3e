"""A strategy and its index plays, as a policy for each band of counts."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from .._hooks import Action
from .._solver import Evaluation, Model, Policy
from .._strategy.charts.basic_strategy import basic_strategy
from .._strategy.charts.chart import Chart
from .._strategy.charts.chart_policy import chart_policy, every_decision
from .._strategy.charts.decisions import EARLY_ACTIONS, FIRST_CARD_ACTIONS, move_number
from .._strategy.charts.indices import IndexPlay, Indices
from .._strategy.charts.letters import ChartMove
from .._strategy.charts.rows import Cell, Row
from .._strategy.function_policy import function_policy
from .._strategy.wishes import Function
from .._tables import ACTIONS, DOUBLE_LEAST, Tables, moves_in
from ..amounts import Exact


class Bands(NamedTuple):
    """The first policy is for counts under the first index, and each other from an index upward."""

    indices: list[Exact]
    policies: list[Policy]
    unused_plays: list[IndexPlay]


def bands_of(strategy: str | Chart | Function, indices: Indices | None, tables: Tables) -> Bands:
    """How a counter plays: by "basic", "best", a chart or a function, and any index plays."""
    plays = _IndexPlays(indices, tables) if indices and indices.plays else None
    if callable(strategy):
        # The index plays may lead to hands that the function's own play does not.
        usual = function_policy(strategy, tables, plays.policies if plays else None)
    elif isinstance(strategy, Chart):
        usual = chart_policy(strategy, tables)
    else:
        best = Evaluation(Model(tables, exact=False))
        usual = best.policy if strategy == "best" else basic_strategy(best).evaluation.policy
    if plays is None:
        return Bands([], [usual], [])
    policies = plays.policies(usual)
    return Bands(plays.counts[1:], policies, plays.unused())


class _IndexPlays:
    """Lays index plays over a policy."""

    def __init__(self, indices: Indices, tables: Tables) -> None:
        self._indices = indices
        self._tables = tables
        self._decisions = every_decision(tables)
        self._legal_in: dict[Cell, set[Action]] = {}
        firsts = sorted({play.index for play in indices.plays})
        self.counts = [firsts[0] - 1, *firsts]
        """A count under every index, and then the lowest count of each other band."""

    def policies(self, usual: Policy) -> list[Policy]:
        """By band. An index play that does not fit the game is refused."""
        policies = [
            Policy(usual.moves.copy(), usual.early.copy(), usual.insures, dict(usual.raises))
            for _ in self.counts
        ]
        self._change_moves(usual, policies)
        self._change_early_surrenders(usual, policies)
        self._change_raises(usual, policies)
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
        legal: Collection[Action],
        usual: ChartMove,
        by_total: Row | None = None,
    ) -> list[ChartMove]:
        """By band, the move. It is the very object `usual` where no play applies."""
        self._legal_in.setdefault((row, column), set()).update(legal)
        return [
            self._indices.choose(row, column, legal, count=count, usual=usual, by_total=by_total)
            for count in self.counts
        ]

    def _change_moves(self, usual: Policy, policies: list[Policy]) -> None:
        decisions = self._decisions
        # By band, decision and usual move. The last decision is for hands that have no choice.
        changed = np.zeros((len(policies), len(decisions.all) + 1, len(ACTIONS)), np.int8)
        changed[:] = np.arange(len(ACTIONS))
        for number, decision in enumerate(decisions.all):
            row, by_total, column, mask, _, _ = decision
            self._legal_in.setdefault((row, column), set()).update(decision.legal)
            if not any(self._indices.plays_for(each, column) for each in (row, by_total)):
                continue
            for before in moves_in(mask):
                move = ChartMove(ACTIONS[before], least=before == DOUBLE_LEAST)
                choices = self._choices(row, column, decision.legal, move, by_total)
                changed[:, number, before] = [move_number(each, mask) for each in choices]
        for policy, change in zip(policies, changed, strict=True):
            policy.moves[:] = change[decisions.number, usual.moves]

    def _change_early_surrenders(self, usual: Policy, policies: list[Policy]) -> None:
        for up, node in np.argwhere(self._tables.players.early).tolist():
            row, _ = self._decisions.rows(node, EARLY_ACTIONS)
            move = ChartMove(Action.SURRENDER if usual.early[up, node] else Action.DECLINE)
            choices = self._choices(row, self._decisions.columns[up], EARLY_ACTIONS, move)
            for policy, choice in zip(policies, choices, strict=True):
                policy.early[up, node] = choice.action is Action.SURRENDER

    def _change_raises(self, usual: Policy, policies: list[Policy]) -> None:
        most = self._tables.game.referee.first_card_raise
        if not most:
            return
        for node in self._tables.players.first_cards.tolist():
            row, _ = self._decisions.rows(node, FIRST_CARD_ACTIONS)
            move = ChartMove(Action.RAISE if node in usual.raises else Action.DECLINE)
            choices = self._choices(row, "", FIRST_CARD_ACTIONS, move)
            for policy, choice in zip(policies, choices, strict=True):
                if choice.action is Action.DECLINE:
                    policy.raises.pop(node, None)
                elif choice is not move:
                    policy.raises[node] = most
