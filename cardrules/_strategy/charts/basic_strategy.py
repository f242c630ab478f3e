"""Finding the best chart.

A cell holds many hands, which best play may treat differently. So each cell takes the code that
does best over its hands, each weighed by how often it comes up. Both the values and the weights
turn on the other cells, so this starts from best play and repeats until no cell changes. Where many
hands may split again, changes that each gain can lose together, and the next pass would undo them.
So it also stops short of a pass that raises the edge.
"""

import functools
import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..._hooks import Action
from ..._numeric.garbage import collector_paused
from ..._numeric.jit import Array
from ..._numeric.numbering import Numbering
from ..._solver import Evaluation, Policy, forced_moves
from ..._solver.kernels import EQUAL
from ..._tables import (
    ACTIONS,
    DOUBLE_LEAST,
    REDRAW,
    SPLIT,
    STAND,
    SURRENDER,
    Tables,
    has_move,
    moves_in,
)
from ..move import LETTERS, Symbols, code_of, first_legal, symbols_in, words_of
from ..offers import Offers
from .cells import Cell
from .chart import Chart, may_mean_stand
from .decisions import Decision, Decisions, Shape, move_number
from .offer_values import offer_chances, offer_gains
from .weights import STRAY, node_weights

_PLAIN_CODES = ("S", "H", "D", "Ds", "R", "Rs", "P", "Rp", "Rd", "Rds", "Dr", "Drs")
_REDRAW_CODES = ("Z", "Zs", "Zp", "Zd", "Zds", "Zr", "Zrs", "Dz", "Dzs", "Rz", "Rzs")
_MOST_CODES = (*_PLAIN_CODES, *_REDRAW_CODES)
_LEAST_CODES = [code.replace("D", "L").replace("d", "l") for code in _MOST_CODES]
_CODES = tuple(dict.fromkeys([*_MOST_CODES, *_LEAST_CODES]))
"""The codes that a cell may get. Of those that play alike, the first is used."""

_USUAL_MASKS = 1 << len(ACTIONS)
"""Every mask without a house action is less than this."""
_POINTS_A_BET = 100

_CLOSE = 0.05
"""A split that is further than this behind under best play is not valued again."""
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
    offers = Offers(tables, best.deals)
    evaluation = best
    codes = None
    for _ in range(_MAX_PASSES):
        better, moves = cells.improve(evaluation)
        policy = _answer_offers(cells.decisions, offers, evaluation, best, moves, better)
        if better == codes:
            break
        trial = Evaluation(best.model, policy, like=best)
        if codes is not None and trial.house_edge > evaluation.house_edge + _WORSE:
            break
        codes = better
        evaluation = trial
        _value_other_splits(evaluation, best)
    assert codes is not None
    game = tables.game
    if game.referee.house_actions:
        codes = _without_needless_sections(codes, cells.decisions)
    codes |= {cell: "Dh" for cell, code in codes.items() if may_mean_stand(cell, code)}
    return BestChart(Chart(game.name, codes, words_of(game)), evaluation)


def _value_other_splits(evaluation: Evaluation, best: Evaluation) -> None:
    """Give a value to the splits that the chart's own edge did not need."""
    players = best.model.tables.players
    nodes = np.flatnonzero(has_move(players.ever_legal, SPLIT))
    is_first = players.hand_counts(nodes) == 1
    highest = np.take_along_axis(best.values[:, nodes], best.policy.moves[:, nodes, None], 2)
    legal = has_move(players.legal[:, nodes], SPLIT)
    valued = is_first & (evaluation.policy.moves[:, nodes] == SPLIT)
    of_best = best.values[:, nodes, SPLIT]
    evaluation.values[:, nodes, SPLIT] = np.where(
        valued, evaluation.values[:, nodes, SPLIT], of_best
    )
    close = of_best > highest[:, :, 0] - _CLOSE
    evaluation.value_branches(nodes, SPLIT, legal & is_first & close & ~valued)


def _answer_offers(
    decisions: Decisions,
    offers: Offers,
    evaluation: Evaluation,
    best: Evaluation,
    moves: Array,
    codes: dict[Cell, str],
) -> Policy:
    """Add each offer's cells to `codes`, and give the policy of the whole chart."""
    policy = offers.declining(moves)
    for asked in offers.all:
        cells, cell_of = decisions.offer_cells(asked)
        action = asked.offer.action
        if action is Action.SWITCH:
            # Best play's values are close to the chart's, and do not change from pass to pass.
            worth = np.bincount(cell_of, offer_gains(best, asked))
            chances = np.bincount(cell_of, offer_chances(best, asked))
            answers = np.rint(_POINTS_A_BET * worth / (chances + STRAY**4)).astype(int)
            codes |= _points(dict(zip(cells, answers.tolist(), strict=True)))
        else:
            takes = np.bincount(cell_of, offer_gains(evaluation, asked)) > EQUAL
            answers = asked.taking(takes)
            letters = np.where(takes, "R" if action is Action.SURRENDER else "Y", "N").tolist()
            # A chart that never insures gets no row for it.
            if takes.any() or action is not Action.INSURE:
                codes |= zip(cells, letters, strict=True)
        policy = offers.answering(policy, asked, answers[cell_of])
    return policy


def _points(points: dict[Cell, int]) -> dict[Cell, str]:
    """The cells for a switch. A switched hand has a row only if it is worth something else."""
    differing = {
        row
        for (row, column), worth in points.items()
        if worth != points[row.in_section(row.parts._replace(switched=False)), column]
    }
    # A hand with a joker goes by a switched row for its total, if there is one and it has none.
    differing |= {row.in_section(row.parts._replace(joker=True)) for row in differing}
    return {
        (row, column): str(worth)
        for (row, column), worth in points.items()
        if row in differing or not row.parts.switched
    }


def _without_needless_sections(codes: dict[Cell, str], decisions: Decisions) -> dict[Cell, str]:
    """Drop the rows for after a house action, if the ordinary rows play every such hand alike."""
    needed: set[tuple[str, ...]] = {()}
    for row, _, column, *_, legal in decisions.all:
        if row.parts.after not in needed:
            ordinary = codes.get((row.in_section(row.parts._replace(after=())), column))
            move = first_legal(symbols_in(codes[row, column]), legal)
            if ordinary is None or first_legal(symbols_in(ordinary), legal) != move:
                needed.add(row.parts.after)
    return {cell: code for cell, code in codes.items() if cell[0].parts.after in needed}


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
        weights = node_weights(evaluation) + STRAY**4
        # A pair's row is for the first split, and it splits again whenever it may.
        is_split = players.hand_counts(np.arange(len(players))) > 1
        resplits = has_move(players.legal, SPLIT) & is_split
        weights[resplits] = STRAY**5
        number = self.decisions.number.ravel() + 1
        length = len(self.masks) + 1
        worth = np.zeros((length, len(players.actions)))
        for move in moves_in(int(np.bitwise_or.reduce(players.ever_legal))):
            weighted = weights * evaluation.values[:, :, move]
            worth[:, move] = np.bincount(number, weighted.ravel(), length)
        return np.bincount(number, weights.ravel(), length)[1:], worth[1:]

    def improve(self, evaluation: Evaluation) -> tuple[dict[Cell, str], Array]:
        """The best code for each cell, if play elsewhere stays as evaluated, and their moves."""
        players = self._tables.players
        weight, worth = self.totals(evaluation)
        is_legal = self.masks[:, None] >> np.arange(worth.shape[1]) & 1
        prefers_house = np.where(is_legal, worth, -np.inf).argmax(axis=1) >= len(ACTIONS)
        # The usual moves are chosen for the hands that will make them.
        share = np.where(prefers_house, STRAY, 1)
        code = self._best_codes(weight * share, worth * share[:, None])
        codes = {cell: _CODES[each] for cell, each in zip(self.cells, code.tolist(), strict=True)}
        chosen = np.append(_choices()[code[self.cell_of], self.masks % _USUAL_MASKS], 0)

        for place in np.unique(self.cell_of[prefers_house]).tolist():
            numbers = np.flatnonzero(self.cell_of == place)
            decisions = [self.decisions.all[number] for number in numbers]
            cell = self.cells[place]
            symbols = self._with_house_actions(
                symbols_in(codes[cell]), decisions, worth[numbers] / weight[numbers].sum()
            )
            codes[cell] = code_of(symbols)
            chosen[numbers] = self._moves_by(symbols, decisions)
        number = self.decisions.number
        return codes, np.where(number < 0, forced_moves(players), chosen.astype(np.int8)[number])

    def _moves_by(self, symbols: Symbols, decisions: list[Decision]) -> list[int]:
        actions = self._tables.players.actions
        return [
            move_number(first_legal(symbols, each.legal), each.mask, actions) for each in decisions
        ]

    def _with_house_actions(
        self, symbols: Symbols, decisions: list[Decision], worth: Array
    ) -> Symbols:
        """A cell's code, with house actions put into it one at a time for as long as that gains."""
        names = self._tables.players.actions[len(ACTIONS) :]

        def value(candidate: Symbols) -> float:
            return float(sum(map(np.take, worth, self._moves_by(candidate, decisions))))

        while True:
            best = max(_insertions(symbols, names), key=value, default=symbols)
            if value(best) <= value(symbols) + EQUAL:
                # A hit is the fallback of every code.
                return symbols[:-1] if symbols[1:] and symbols[-1] == "H" else symbols
            symbols = best

    def _best_codes(self, weight: Array, worth: Array) -> Array:
        """By cell, a place in `_CODES`."""
        length = len(self.cells)
        decisions = np.arange(len(weight))
        total_weight = np.bincount(self.cell_of, weight, length)
        masks = self.masks % _USUAL_MASKS
        ever_legal = np.zeros(length, np.intp)
        np.bitwise_or.at(ever_legal, self.cell_of, masks)
        # A pair that surrenders or redraws still says what it would do if it could not.
        without_offers = masks & ~(1 << SURRENDER | 1 << REDRAW)
        hypothetical = has_move(masks, SPLIT) * STRAY

        scores = np.full((len(_CODES), length), -np.inf)
        for place, (choice, needs) in enumerate(zip(_choices(), _needs(), strict=True)):
            possible = ever_legal & needs == needs
            if possible.any():
                value = worth[decisions, choice[masks]]
                value += worth[decisions, choice[without_offers]] * hypothetical
                mean = np.bincount(self.cell_of, value, length) / total_weight
                scores[place, possible] = mean[possible] - place * 1e-10
        best: Array = scores.argmax(axis=0)
        return best


def _insertions(symbols: Symbols, names: tuple[str, ...]) -> Iterator[Symbols]:
    """Each way to put one more house action into a code.

    It may follow a hit or a stand, for the hands that may not make those. Nothing follows a split.
    """
    unused = [name for name in names if name not in symbols]
    places = len(symbols) + (symbols[-1] != "P")
    for name, place in itertools.product(unused, range(places)):
        yield (*symbols[:place], name, *symbols[place:])
    if "H" not in symbols and symbols[-1] not in ("S", "P"):
        # The code leaves its last hit unwritten.
        yield from ((*symbols, "H", name) for name in unused)


@functools.cache
def _choices() -> Array:
    """By code and mask of legal moves, the move that is made."""
    masks = [mask | 1 << STAND if not mask & 1 else mask for mask in range(_USUAL_MASKS)]
    legal = [tuple(sorted({ACTIONS[move] for move in moves_in(mask)})) for mask in masks]
    table = np.empty((len(_CODES), _USUAL_MASKS), np.intp)
    for place, code in enumerate(_CODES):
        first = {actions: first_legal(symbols_in(code), actions) for actions in set(legal)}
        table[place] = [
            move_number(first[actions], mask, ACTIONS) for mask, actions in enumerate(legal)
        ]
    return table


@functools.cache
def _needs() -> list[int]:
    """By code, the moves that must be legal somewhere in a cell for it to be written, as a mask."""
    masks = []
    for code in _CODES:
        # Standing can always be a fallback, since a hand that may not hit may stand.
        letters = code[0] + code[1:].upper().replace("S", "")
        masks.append(
            sum(1 << move_number(LETTERS[letter], _USUAL_MASKS - 1, ACTIONS) for letter in letters)
        )
    return masks


def _size_matters(tables: Tables) -> bool:
    """Whether the rules treat a total by its number of cards, once it has more than two."""
    if not tables.shown.count:
        return True
    players = tables.players
    hands = players.hands
    long = (players.size > 2) & ~hands.bust
    facts = (hands.situation, hands.total, hands.soft, players.size, players.ever_legal)
    table = np.array([each[long] for each in (*facts, tables.played.row)])
    # Most hands repeat another's facts. A payoff's row may be -1.
    keys = np.ravel_multi_index(tuple(table + 1), table.max(axis=1, initial=0) + 2)
    distinct = table[:, np.unique(keys, return_index=True)[1]]
    treatments: dict[tuple[int, ...], dict[int, set[tuple[int, int]]]] = {}
    for *total, size, legal, payoff in distinct.T.tolist():
        treatments.setdefault(tuple(total), {}).setdefault(size, set()).add((legal, payoff))
    return any(
        one.isdisjoint(other)
        for by_size in treatments.values()
        for one, other in itertools.combinations(by_size.values(), 2)
    )
