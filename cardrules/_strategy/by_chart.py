"""Playing by any chart."""

from collections.abc import Callable

import attrs
import numpy as np

from .._hooks import Action
from .._solver import Policy, Raises, forced_moves
from .._tables import SPLIT, Tables
from .._variant import Variant
from ..play._round import Round
from .charts.cells import EARLY, FIRST_CARD, INSURANCE, Cell
from .charts.chart import Chart, may_double_after_split
from .charts.decisions import Decisions, Shape, every_decision, move_number, numbered_move
from .move import EARLY_ACTIONS, FIRST_CARD_ACTIONS, LETTER_OF, StrategyMove
from .protocol import LegalByCell, Strategy, Variations

_OFFERS = (EARLY, FIRST_CARD, INSURANCE)


@attrs.frozen
class ChartStrategy(Strategy):
    """Looks each move up in a chart."""

    chart: Chart
    name: str = attrs.Factory(lambda self: f"chart: {self.chart.game}", takes_self=True)

    def move(self, round: Round) -> StrategyMove:
        assert round.hand is not None
        return self.chart.move(round.hand, round.upcards, round.legal_actions, round.game)

    def policy(self, tables: Tables, variations: Variations | None = None) -> Policy:
        return _chart_policy(self.chart, tables)

    def check(self, legal: Callable[[], LegalByCell | None], game: Variant) -> None:
        if (by_cell := legal()) is not None:
            self.chart.check(by_cell, game.name)


def _chart_policy(chart: Chart, tables: Tables) -> Policy:
    """A chart as a policy. A cell that is missing, or whose action is never legal, is refused."""
    players = tables.players
    decisions = every_decision(tables)
    legal_in: dict[Cell, set[Action]] = {}

    chosen = []
    for decision in decisions.all:
        row, by_total, column, mask, up, node, legal = decision
        legal_in.setdefault((row, column), set()).update(legal)
        may_double = False
        if mask >> SPLIT & 1 and chart.asks_about_double_after_split:
            hand = players.hands.example(node)
            may_double = may_double_after_split(tables.game, hand, tables.shown.cards(up))
        move = chart.choose(row, column, legal, by_total=by_total, double_after_split=may_double)
        chosen.append(move_number(move, mask))
    moves = np.array([*chosen, 0], np.int8)[decisions.number]
    moves = np.where(decisions.number < 0, forced_moves(players), moves)

    def takes_offer(node: int, column: str, legal: tuple[Action, ...]) -> bool:
        row, by_total = decisions.rows(node, legal)
        legal_in.setdefault((row, column), set()).update(legal)
        move = chart.choose(row, column, legal, by_total=by_total, double_after_split=False)
        return move.action is not Action.DECLINE

    early = np.zeros_like(players.early)
    for up, node in np.argwhere(players.early).tolist():
        early[up, node] = takes_offer(node, decisions.columns[up], EARLY_ACTIONS)
    raises: list[Raises] = []
    for most in tables.game.referee.deal.raises.values():
        nodes = [n for n in players.as_dealt(1).tolist() if takes_offer(n, "", FIRST_CARD_ACTIONS)]
        raises.append({(up, node): most for up in range(len(early)) for node in nodes})
    insures = np.zeros_like(players.early)
    for up, opening in enumerate(tables.openings):
        if opening.insurance:
            insures[up] = chart.insures(decisions.columns[up])
    chart.check(legal_in, tables.game.name)
    return Policy(moves, early, insures, tuple(raises))


def letters_by_size(chart: Chart, tables: Tables) -> dict[Cell, str]:
    """For each size of hand, the letter of the move that the chart makes where most is legal."""
    decisions = Decisions(tables, Shape(sizes=True, raises=False, redrawn=False))
    moves = _chart_policy(chart, tables).moves
    letters = {cell: code for cell, code in chart.codes.items() if cell[0].section in _OFFERS}
    for decision in sorted(decisions.all, key=lambda each: each.mask.bit_count()):
        move = numbered_move(moves[decision.up, decision.node])
        letters[decision.row, decision.column] = LETTER_OF[move]
    return letters
