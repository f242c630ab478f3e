"""Playing by any chart."""

from collections.abc import Callable

import attrs
import numpy as np

from .._hooks import Action
from .._house_actions import Choice
from .._solver import Policy, forced_moves
from .._tables import SPLIT, Tables
from .._variant import Variant
from ..play._round import Round
from .charts.cells import Cell
from .charts.chart import Chart, may_double_after_split
from .charts.decisions import Decisions, Shape, every_decision, move_number, numbered_move
from .move import StrategyMove, symbol_of
from .offers import Offers
from .protocol import LegalByCell, Strategy, Variations


@attrs.frozen
class ChartStrategy(Strategy):
    """Looks each move up in a chart."""

    chart: Chart
    name: str = attrs.Factory(lambda self: f"chart: {self.chart.game}", takes_self=True)

    def move(self, round: Round) -> StrategyMove:
        hand = round.hand
        assert hand is not None
        legal = round.legal_actions
        if Action.DECLINE not in legal:
            return self.chart.move(hand, round.upcards, legal, round.game)
        assert isinstance(round.seat, int)
        other = round.hands[round.seat][-1]
        step = round.deal_step
        return self.chart.move(hand, round.upcards, legal, round.game, deal_step=step, other=other)

    def policy(self, tables: Tables, variations: Variations | None = None) -> Policy:
        return _chart_policy(self.chart, tables)

    def check(self, legal: Callable[[], LegalByCell | None], game: Variant) -> None:
        if (by_cell := legal()) is not None:
            self.chart.check(by_cell, game.name)


def _chart_policy(chart: Chart, tables: Tables) -> Policy:
    """A chart as a policy. A cell that is missing, or whose action is never legal, is refused."""
    players = tables.players
    decisions = every_decision(tables)
    legal_in: dict[Cell, set[Choice]] = {}

    chosen = []
    for decision in decisions.all:
        row, by_total, column, mask, up, node, legal = decision
        legal_in.setdefault((row, column), set()).update(legal)
        may_double = False
        if mask >> SPLIT & 1 and chart.asks_about_double_after_split:
            hand = players.hands.example(node)
            may_double = may_double_after_split(tables.game, hand, tables.shown.cards(up))
        move = chart.choose(row, column, legal, by_total=by_total, double_after_split=may_double)
        chosen.append(move_number(move, mask, players.actions))
    moves = np.array([*chosen, 0], np.int8)[decisions.number]
    moves = np.where(decisions.number < 0, forced_moves(players), moves)

    offers = Offers(tables)
    policy = offers.declining(moves)
    for asked in offers.all:
        cells, cell_of = decisions.offer_cells(asked)
        legal = asked.offer.legal
        if Action.SWITCH in legal:
            answers = np.array([chart.points(*cell) for cell in cells])
        else:
            if Action.INSURE not in legal:
                legal_in |= {cell: set(legal) for cell in cells}
            choices = [
                chart.choose(row, column, legal, by_total=row, double_after_split=False)
                for row, column in cells
            ]
            answers = asked.taking(np.array([each.action != Action.DECLINE for each in choices]))
        policy = offers.answering(policy, asked, answers[cell_of])
    chart.check(legal_in, tables.game.name)
    return policy


def letters_by_size(chart: Chart, tables: Tables) -> dict[Cell, str]:
    """For each size of hand, the letter of the move that the chart makes where most is legal."""
    decisions = Decisions(tables, Shape(sizes=True, raises=False, redrawn=False))
    moves = _chart_policy(chart, tables).moves
    letters = {cell: code for cell, code in chart.codes.items() if cell[0].parts.offer}
    for decision in sorted(decisions.all, key=lambda each: each.mask.bit_count()):
        move = numbered_move(moves[decision.up, decision.node], tables.players.actions)
        letters[decision.row, decision.column] = symbol_of(move)
    return letters
