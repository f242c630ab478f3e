"""What each move of each decision is worth, level by level."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..._hooks import Action
from ..._house_actions import Choice
from ..._numeric.jit import Array
from ..._numeric.threads import for_each_shoe
from ..._solver import Evaluation, Model
from ..._strategy.charts.basic_strategy import Cells
from ..._strategy.charts.cells import Cell, Row
from ..._strategy.charts.chart import Chart
from ..._strategy.charts.decisions import move_number
from ..._strategy.charts.offer_values import offer_chances, offer_gains
from ..._strategy.charts.weights import node_weights
from ..._strategy.move import LETTERS, StrategyMove
from ..._strategy.offers import Asked, Offers
from ..._tables import ACTIONS, Tables
from .shoes import CountedShoes

_SOLVES = 9
_DECLINING = 0
_TAKING = 1
"""The columns of an offer's values."""
_BY_THE_CHART = 2
"""Insurance has one more, since a chart may take it against only some up-cards."""
_TINY = 1e-300


class AlikeHands(NamedTuple):
    """The hands of one cell that have the same legal actions."""

    legal: tuple[Choice, ...]
    usual: StrategyMove
    """The chart's move."""
    worth: dict[StrategyMove, Array]
    """By level, for each move that is legal."""


class _ValuedDecision(NamedTuple):
    row: Row
    by_total: Row
    column: str
    legal: tuple[Choice, ...]
    moves: dict[StrategyMove, int]
    """Where each legal move is among the decision's values."""


class _Solved(NamedTuple):
    """By decision, for one shoe or for several."""

    comes_up: Array
    """False where the shoe lacks the cards for it."""
    weight: Array
    skew: Array
    values: Array
    """By move too."""


class Gains:
    """A game's decisions, valued in the shoes that a count leaves."""

    def __init__(self, tables: Tables, chart: Chart, shoes: CountedShoes) -> None:
        self._tables = tables
        self._chart = chart
        self._shoes = shoes
        self._cells = Cells(tables)
        self._decisions = [
            _ValuedDecision(
                each.row,
                each.by_total,
                each.column,
                each.legal,
                _moves_in(each.mask, tables.players.actions),
            )
            for each in self._cells.decisions.all
        ]
        # Insurance has a single index, and no index play changes a switch.
        self._offers = [
            (asked, self._add_offer(asked))
            for asked in Offers(tables).all
            if asked.offer.action not in (Action.INSURE, Action.SWITCH)
        ]

        self.levels = shoes.levels
        self._solved_skews = np.linspace(shoes.skews[0], shoes.skews[-1], _SOLVES)
        by_shoe = for_each_shoe(self._solve, self._solved_skews)
        self._solved = _Solved(*map(np.array, zip(*by_shoe, strict=True)))

    def _add_offer(self, asked: Asked) -> Array:
        """List the decisions to take an offer or decline it, and give each hand's number."""
        cells, cell_of = self._cells.decisions.offer_cells(asked)
        moves = {LETTERS["N"]: _DECLINING, StrategyMove(asked.offer.action): _TAKING}
        numbers: Array = len(self._decisions) + cell_of
        self._decisions += [
            _ValuedDecision(row, row, column, asked.offer.legal, moves) for row, column in cells
        ]
        return numbers

    def _solve(self, skew: float) -> _Solved:
        """The last row is for insurance."""
        counts, tags = self._shoes.average_shoe(skew)
        model = Model(self._tables, counts, exact=False)
        best = Evaluation(model)
        weights = node_weights(best)
        skews = self._skews_left(model, tags)
        length = len(self._decisions) + 1

        def total(amounts: Array | float) -> Array:
            number = self._cells.decisions.number.ravel() + 1
            return np.bincount(number, (weights * amounts).ravel(), length + 1)[1:]

        reach = total(1)
        skew_sum = total(skews)
        worth = np.zeros((length, len(self._tables.players.actions)))
        for asked, numbers in self._offers:
            chances = offer_chances(best, asked)
            reach += np.bincount(numbers, chances, length)
            skew_sum += np.bincount(numbers, chances * skews[asked.ups, asked.nodes], length)
            gains = offer_gains(best, asked)
            worth[:, _TAKING] += np.bincount(numbers, gains, length)

        weight = reach.copy()
        in_play = slice(len(self._cells.masks))
        weight[in_play], worth[in_play] = self._cells.totals(best)
        # A hand that surrenders early is never played, so a play gains nothing on it.
        played = 1 - total(best.policy.early) / (reach + _TINY)

        insurance_gains = best.insurance_gains()
        for up in np.flatnonzero(model.insurance_stakes).tolist():
            reach[-1] += model.chance[up]
            weight[-1] += model.chance[up]
            skew_sum[-1] += model.chance[up] * skews[up, 0]
            worth[-1, _TAKING] += insurance_gains[up]
            if self._chart.insures(self._cells.decisions.columns[up]):
                worth[-1, _BY_THE_CHART] += insurance_gains[up]
        values = worth / (weight[:, None] + _TINY)
        return _Solved(reach > 0, weight * played, skew_sum / (reach + _TINY), values)

    def _skews_left(self, model: Model, tags: Array) -> Array:
        """By up-card index and node, the skew once those cards are seen. `tags` is by class."""
        classes = self._tables.classes
        players = self._tables.players
        tags = classes.by_denomination(model.counts * tags) / classes.by_denomination(model.counts)
        held = (players.summaries.counts @ tags)[players.hands.summary]
        unseen = model.shoes.sum(axis=1)[:, None] - players.size
        skews: Array = ((model.shoes @ tags)[:, None] - held) / np.maximum(unseen, 1)
        return skews

    def changing_cells(self) -> Iterator[tuple[Cell, set[StrategyMove], list[AlikeHands]]]:
        """Each cell whose best move is not always the chart's, with the moves ever best there."""
        by_cell: dict[Cell, list[int]] = {}
        for number, decision in enumerate(self._decisions):
            by_cell.setdefault((decision.row, decision.column), []).append(number)

        for cell, numbers in by_cell.items():
            usual = [_usual_move(self._chart, self._decisions[number]) for number in numbers]
            best = [self._best_moves(number) for number in numbers]
            if any(moves - {move} for move, moves in zip(usual, best, strict=True)):
                choices = [
                    AlikeHands(self._decisions[number].legal, move, self._worth_by_move(number))
                    for number, move in zip(numbers, usual, strict=True)
                ]
                yield cell, set(usual).union(*best), choices

    def _best_moves(self, number: int) -> set[StrategyMove]:
        moves = self._decisions[number].moves
        values = self._solved.values[self._solved.comes_up[:, number], number]
        best = values[:, list(moves.values())].argmax(axis=1)
        return {list(moves)[place] for place in best.tolist()}

    def _worth_by_move(self, number: int) -> dict[StrategyMove, Array]:
        moves = self._decisions[number].moves
        return dict(zip(moves, self._worth(number, list(moves.values())), strict=True))

    def insuring(self) -> tuple[Array, Array]:
        """By level, the worth of always insuring, and of insuring as the chart does."""
        always, by_the_chart = self._worth(-1, [_TAKING, _BY_THE_CHART])
        return always, by_the_chart

    def _worth(self, number: int, moves: list[int]) -> list[Array]:
        """For each move, by level. The skew before the deal gives a hand's weight, and the skew
        after it the value."""
        solved = self._solved
        shoes = self._shoes
        comes_up = solved.comes_up[:, number]
        if not comes_up.any():
            return [np.zeros(len(self.levels)) for _ in moves]
        before = self._solved_skews[comes_up]
        after = solved.skew[comes_up, number]
        skews = shoes.skews_after(float(np.interp(0, before, after - before)))
        weight = np.interp(shoes.skews, self._solved_skews, solved.weight[:, number])
        values = [np.interp(skews, after, solved.values[comes_up, number, move]) for move in moves]
        return shoes.by_level([weight * value for value in values], skews)


def _moves_in(mask: int, actions: tuple[Choice, ...]) -> dict[StrategyMove, int]:
    """A double for the least comes after one for the most, so that it never wins a tie."""
    moves = [move for move in LETTERS.values() if move.action in ACTIONS]
    moves += map(StrategyMove, actions[len(ACTIONS) :])
    numbers = {move: move_number(move, mask, actions) for move in moves}
    return {move: number for move, number in numbers.items() if mask >> number & 1}


def _usual_move(chart: Chart, decision: _ValuedDecision) -> StrategyMove:
    row, by_total, column, legal, _ = decision
    return chart.choose(row, column, legal, by_total=by_total, double_after_split=False)
