"""Finding the best chart.

A cell holds many hands, which best play may treat differently. So each cell takes the code that
does best over its hands, each weighed by how often it comes up. Both the values and the weights
turn on the other cells, so this starts from best play and repeats until no cell changes. Where many
hands may split again, changes that each gain can lose together, and the next pass would undo them.
So it also stops short of a pass that raises the edge.
"""

import functools
import itertools
from typing import NamedTuple

import numpy as np

from ..._numeric.garbage import collector_paused
from ..._numeric.jit import Array
from ..._numeric.numbering import Numbering
from ..._solver import Evaluation, Policy, Raises, forced_moves
from ..._solver.kernels import EQUAL, propagate_reach
from ..._tables import (
    ACTIONS,
    DOUBLE_LEAST,
    DRAWS,
    REDRAW,
    SPLIT,
    STAND,
    SURRENDER,
    Tables,
    has_move,
    moves_in,
)
from ..move import EARLY_ACTIONS, FIRST_CARD_ACTIONS, LETTERS, first_legal, words_of
from .cells import INSURANCE_ROW, Cell
from .chart import Chart
from .decisions import Decisions, Shape, move_number

_PLAIN_CODES = ("S", "H", "D", "Ds", "R", "Rs", "P", "Rp", "Rd", "Rds", "Dr", "Drs")
_REDRAW_CODES = ("Z", "Zs", "Zp", "Zd", "Zds", "Zr", "Zrs", "Dz", "Dzs", "Rz", "Rzs")
_MOST_CODES = (*_PLAIN_CODES, *_REDRAW_CODES)
_LEAST_CODES = [code.replace("D", "L").replace("d", "l") for code in _MOST_CODES]
_CODES = tuple(dict.fromkeys([*_MOST_CODES, *_LEAST_CODES]))
"""The codes that a cell may get. Of those that play alike, the first is used."""

MASKS = 1 << len(ACTIONS)

_STRAY = 1e-6
"""The weight of a move that the strategy does not make, so that every cell has some hands."""
_CLOSE = 0.05
"""A split or a redraw that is further than this behind under best play is not valued again."""
_MAX_PASSES = 8
_WORSE = 1e-7
"""A pass may raise the edge by this much, since its weights are rough."""


class BestChart(NamedTuple):
    """The best chart for a shoe, and its values there."""

    chart: Chart
    evaluation: Evaluation


@collector_paused()
def basic_strategy(best: Evaluation) -> BestChart:
    """From best play, improve each cell for the hands that reach it, until none changes."""
    tables = best.model.tables
    cells = Cells(tables)
    evaluation = best
    codes = None
    for _ in range(_MAX_PASSES):
        better, policy = cells.improve(evaluation)
        if better == codes:
            break
        trial = Evaluation(best.model, policy, like=best)
        if codes is not None and trial.house_edge > evaluation.house_edge + _WORSE:
            break
        codes = better
        evaluation = trial
        _value_other_branches(evaluation, best)
    assert codes is not None
    game = tables.game
    return BestChart(Chart(game.name, codes, words_of(game)), evaluation)


def _value_other_branches(evaluation: Evaluation, best: Evaluation) -> None:
    """Give a value to the splits and redraws that the chart's own edge did not need."""
    players = best.model.tables.players
    nodes = np.flatnonzero(players.ever_legal >> SPLIT)
    opening = np.isin(nodes, players.openings)
    highest = np.take_along_axis(best.values[:, nodes], best.policy.moves[:, nodes, None], 2)
    for move in (SPLIT, REDRAW):
        legal = has_move(players.legal[:, nodes], move)
        valued = opening & (evaluation.policy.moves[:, nodes] == move)
        of_best = best.values[:, nodes, move]
        evaluation.values[:, nodes, move] = np.where(
            valued, evaluation.values[:, nodes, move], of_best
        )
        close = of_best > highest[:, :, 0] - _CLOSE
        evaluation.value_branches(nodes, move, legal & opening & close & ~valued)


class Cells:
    """The cells of a game's chart, and the decisions in each."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        players = tables.players
        amounts_vary = bool(has_move(players.ever_legal, DOUBLE_LEAST).any())
        shape = Shape(sizes=_size_matters(tables), raises=amounts_vary, redrawn=False)
        self.decisions = decisions = Decisions(tables, shape)
        cells: Numbering[Cell] = Numbering()
        cell_of = [cells.number((each.row, each.column)) for each in decisions.all]
        self.cell_of = np.array(cell_of, np.intp)
        """By decision, its place in `cells`."""
        self.cells = list(cells)
        self.masks = np.array([decision.mask for decision in decisions.all], np.intp)
        """By decision."""

    def totals(self, evaluation: Evaluation) -> tuple[Array, Array]:
        """By decision, how often it comes up, and by move too, that times the move's value."""
        players = self._tables.players
        weights = node_weights(evaluation) + _STRAY**4
        # A pair's row is for the first split, and it splits again whenever it may.
        is_split = players.hand_counts(np.arange(len(players))) > 1
        resplits = has_move(players.legal, SPLIT) & is_split
        weights[resplits] = _STRAY**5
        number = self.decisions.number.ravel() + 1
        length = len(self.masks) + 1
        worth = np.zeros((length, len(ACTIONS)))
        for move in moves_in(int(np.bitwise_or.reduce(players.ever_legal))):
            weighted = weights * evaluation.values[:, :, move]
            worth[:, move] = np.bincount(number, weighted.ravel(), length)
        return np.bincount(number, weights.ravel(), length)[1:], worth[1:]

    def improve(self, evaluation: Evaluation) -> tuple[dict[Cell, str], Policy]:
        """The best code for each cell, if play elsewhere stays as evaluated, and their policy."""
        players = self._tables.players
        code = self._best_codes(*self.totals(evaluation))
        codes = {cell: _CODES[each] for cell, each in zip(self.cells, code.tolist(), strict=True)}
        chosen = np.append(_choices()[code[self.cell_of], self.masks], 0).astype(np.int8)
        number = self.decisions.number
        moves = np.where(number < 0, forced_moves(players), chosen[number])
        early = self._add_early_surrenders(evaluation, codes)
        raises = self._add_first_cards(evaluation, codes)
        insures = self._add_insurance(evaluation.insurance_gains(early, raises), codes)
        return codes, Policy(moves, early, insures, raises)

    def _best_codes(self, weight: Array, worth: Array) -> Array:
        """By cell, a place in `_CODES`."""
        length = len(self.cells)
        decisions = np.arange(len(weight))
        total_weight = np.bincount(self.cell_of, weight, length)
        ever_legal = np.zeros(length, np.intp)
        np.bitwise_or.at(ever_legal, self.cell_of, self.masks)
        # A pair that surrenders or redraws still says what it would do if it could not.
        without_offers = self.masks & ~(1 << SURRENDER | 1 << REDRAW)
        hypothetical = has_move(self.masks, SPLIT) * _STRAY

        scores = np.full((len(_CODES), length), -np.inf)
        for place, (choice, needs) in enumerate(zip(_choices(), _needs(), strict=True)):
            possible = ever_legal & needs == needs
            if possible.any():
                value = worth[decisions, choice[self.masks]]
                value += worth[decisions, choice[without_offers]] * hypothetical
                mean = np.bincount(self.cell_of, value, length) / total_weight
                scores[place, possible] = mean[possible] - place * 1e-10
        best: Array = scores.argmax(axis=0)
        return best

    def _add_early_surrenders(self, evaluation: Evaluation, codes: dict[Cell, str]) -> Array:
        players = self._tables.players
        early = np.zeros_like(players.early)
        if not players.early.any():
            return early
        hand = evaluation.deals.nodes[-1]
        chances = evaluation.deals.chances.sum(axis=2)
        offers: dict[Cell, list[tuple[int, int]]] = {}
        for up, node in np.argwhere(players.early).tolist():
            row, _ = self.decisions.rows(node, EARLY_ACTIONS)
            offers.setdefault((row, self.decisions.columns[up]), []).append((up, node))
        dealt = np.array([np.bincount(hand, each, len(players)) for each in chances])
        gains = dealt * (evaluation.leaving - evaluation.staying)
        for cell, places in offers.items():
            index = tuple(np.transpose(places))
            surrenders = gains[index].sum() > 0
            codes[cell] = "R" if surrenders else "N"
            early[index] = surrenders
        return early

    def _add_insurance(self, gains: Array, codes: dict[Cell, str]) -> Array:
        """`gains` is by up-card index. A chart that never insures gets no row for it."""
        offers: dict[Cell, list[int]] = {}
        for up, opening in enumerate(self._tables.openings):
            if opening.insurance:
                offers.setdefault((INSURANCE_ROW, self.decisions.columns[up]), []).append(up)
        insures = np.zeros_like(self._tables.players.early)
        for ups in offers.values():
            insures[ups] = gains[ups].sum() > EQUAL
        if insures.any():
            codes |= {cell: "Y" if insures[ups].any() else "N" for cell, ups in offers.items()}
        return insures

    def _add_first_cards(
        self, evaluation: Evaluation, codes: dict[Cell, str]
    ) -> tuple[Raises, ...]:
        players = self._tables.players
        found = []
        for place, most in self._tables.game.referee.deal.raises.items():
            deals = evaluation.deals
            gains = deals.chances * evaluation.deal.offers[place, False].declined
            by_node = np.bincount(deals.nodes[1], gains.sum(axis=(0, 2)), len(players))
            offers: dict[Cell, list[int]] = {}
            for node in players.as_dealt(1).tolist():
                row, _ = self.decisions.rows(node, FIRST_CARD_ACTIONS)
                offers.setdefault((row, ""), []).append(node)
            raises: Raises = {}
            for cell, nodes in offers.items():
                codes[cell] = "Y" if by_node[nodes].sum() > 0 else "N"
                if codes[cell] == "Y":
                    raises |= dict.fromkeys(itertools.product(range(len(gains)), nodes), most)
            found.append(raises)
        return tuple(found)


@functools.cache
def _choices() -> Array:
    """By code and mask of legal moves, the move that is made."""
    masks = [mask | 1 << STAND if not mask & 1 else mask for mask in range(MASKS)]
    legal = [tuple(sorted({ACTIONS[move] for move in moves_in(mask)})) for mask in masks]
    table = np.empty((len(_CODES), MASKS), np.intp)
    for place, code in enumerate(_CODES):
        first = {actions: first_legal(code, actions) for actions in set(legal)}
        table[place] = [move_number(first[actions], mask) for mask, actions in enumerate(legal)]
    return table


@functools.cache
def _needs() -> list[int]:
    """By code, the moves that must be legal somewhere in a cell for it to be written, as a mask."""
    masks = []
    for code in _CODES:
        # Standing can always be a fallback, since a hand that may not hit may stand.
        letters = code[0] + code[1:].upper().replace("S", "")
        masks.append(sum(1 << move_number(LETTERS[letter], MASKS - 1) for letter in letters))
    return masks


def _size_matters(tables: Tables) -> bool:
    """Whether the rules treat a total by its number of cards, once it has more than two."""
    if not tables.shown.count:
        return True
    players = tables.players
    hands = players.hands
    long = (players.size > 2) & ~hands.bust
    facts = (hands.situation, hands.total, hands.soft, players.size, players.ever_legal)
    columns = [each[long].tolist() for each in (*facts, tables.played.row)]
    treatments: dict[tuple[int, ...], dict[int, set[tuple[int, int]]]] = {}
    for *total, size, legal, payoff in set(zip(*columns, strict=True)):
        treatments.setdefault(tuple(total), {}).setdefault(size, set()).add((legal, payoff))
    return any(
        one.isdisjoint(other)
        for by_size in treatments.values()
        for one, other in itertools.combinations(by_size.values(), 2)
    )


def node_weights(evaluation: Evaluation) -> Array:
    """By up-card index and node, about how often the hand comes up."""
    model = evaluation.model
    policy = evaluation.policy
    players = model.tables.players
    mass = np.zeros(policy.moves.shape)
    mass[:, 0] = model.chance

    hand = evaluation.deals.nodes[-1]
    chances = evaluation.deals.chances.sum(axis=2)
    for move in (SPLIT, REDRAW):
        may_branch = has_move(players.ever_legal[players.openings], move)
        for node in players.openings[may_branch].tolist():
            legal = has_move(players.legal[:, node], move)
            taken = (policy.moves[:, node] == move) + _STRAY * legal
            share = chances[:, hand == node].sum(axis=1) * taken
            if move == REDRAW:
                mass[:, players.house_moves[move].target[node]] += share
                continue
            for new in players.new_hands(node):
                mass[:, players.starts(new, 2)[0]] += share

    classes = model.tables.classes
    shares = classes.shares(model.counts)
    draws_by_move = np.eye(len(ACTIONS), DRAWS) + _STRAY
    draws = draws_by_move.take(np.where(policy.early, STAND, policy.moves), axis=0)
    for up, row in enumerate(mass):
        propagate_reach(model.graph, model.shoes[up], classes.denomination, shares, draws[up], row)
    return mass
