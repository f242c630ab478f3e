"""Between charts and policies: finding the best chart, and playing by any chart."""

import itertools

import numpy as np

from ...hooks import Action
from ...referee import with_standing
from ..jit import Array
from ..solver.evaluation import Valuation
from ..solver.kernels import spread
from ..solver.model import Model, Policy
from ..tables.build import Tables
from ..tables.compositions import shapes
from ..tables.player_graph import ACTIONS, DOUBLE, HIT, SPLIT, STAND, SURRENDER, actions_in
from .chart import Chart, may_double_after_split
from .moves import LETTERS, first_legal, words_of
from .notation import with_size
from .rows import ACE, Row, column_of, rows_of, section_of, value_name

_CODES = ("S", "H", "D", "Ds", "R", "Rs", "P", "Rp", "Rd", "Rds", "Dr", "Drs")
"""The codes that a cell may get. Of those that play alike, the first is used."""

_MASKS = 32
_STRAY = 1e-6
"""The weight of a move that the strategy does not make, so that every cell has some hands."""
_MAX_PASSES = 8


class _Cells:
    """Which row and column of a chart each decision falls in."""

    def __init__(self, tables: Tables, by_size: bool) -> None:
        players, universe = tables.players, shapes()
        shape = players.hands.shape
        sections = [
            section_of([1 << n for n in range(each.doubled)], each.stake, by_raises=False)
            for each in players.situations
        ]
        facts = (players.hands.situation, universe.soft[shape], universe.total[shape], players.size)
        keys = np.ravel_multi_index(facts, (len(sections), 2, 32, 32))
        _, examples, group = np.unique(keys, return_index=True, return_inverse=True)

        numbers: dict[Row, int] = {}

        def number(section: str, kind: str, total: int, size: int) -> int:
            row = Row(section, kind, ACE if total == 1 else total)
            return numbers.setdefault(with_size(row, size if by_size else None), len(numbers))

        totals = [
            (sections[situation], "soft" if soft else "hard", total, size)
            for situation, soft, total, size in zip(
                *(f[examples].tolist() for f in facts), strict=True
            )
        ]
        by_total = np.array([number(*hands) for hands in totals])[group]
        by_pair, self.early = by_total.copy(), by_total.copy()
        for node in np.flatnonzero(players.size == 2).tolist():
            low, high = universe.values(int(shape[node]))
            by_pair[node] = number("", "pair", low, 2)
            hands = ("pair", low, 2) if low == high else totals[group[node]][1:]
            self.early[node] = number("early", *hands)
        self.rows = list(numbers)

        shown = [tables.game.hand(list(start)).cards for start in tables.shown.starts]
        labels = [column_of(upcards, tables.game) for upcards in shown]
        self.upcards = dict(zip(labels, shown, strict=True))
        self.columns = list(dict.fromkeys(labels))
        self.column = np.array([self.columns.index(label) for label in labels])
        self.decides = (players.size >= 2) & (players.legal != 1 << STAND) & tables.goes_on[:, None]
        self.key = self.keys(np.where(players.legal >> SPLIT & 1, by_pair, by_total), players.legal)

    def keys(self, rows: Array, masks: Array | int) -> Array:
        """One number for a cell and the actions that are legal in it, by start and node."""
        keys: Array = (rows * len(self.columns) + self.column[:, None]) * _MASKS + masks
        return keys

    def keys_in_use(self) -> list[int]:
        used: list[int] = np.flatnonzero(np.bincount(self.key[self.decides])).tolist()
        return used

    def cell(self, key: int) -> tuple[Row, str]:
        row, column = divmod(key // _MASKS, len(self.columns))
        return self.rows[row], self.columns[column]


def chart_policy(chart: Chart, tables: Tables) -> Policy:
    """Play by a chart. A cell that is missing, or whose action is never legal, is refused."""
    players, cells = tables.players, _Cells(tables, by_size=True)
    game = tables.game
    keys = cells.key
    play, splits = np.zeros(keys.max() + 1, np.int8), np.zeros(keys.max() + 1, bool)
    legal_in: dict[tuple[Row, str], set[Action]] = {}
    for key in cells.keys_in_use():
        (row, column), legal = cells.cell(key), actions_in(key % _MASKS)
        legal_in.setdefault((row, column), set()).update(legal)
        by_total, doubles = row, False
        if row.kind == "pair":
            pair = game.hand([value_name(row.total)] * 2)
            by_total = rows_of(pair, ())[1]
            if chart.asks_about_double_after_split:
                doubles = may_double_after_split(game, pair, cells.upcards[column])
        split, other = (
            chart.choose(row, column, each, by_total=by_total, double_after_split=doubles).action
            for each in (legal, set(legal) - {Action.SPLIT})
        )
        splits[key] = split is Action.SPLIT
        play[key] = ACTIONS.index(other)

    early = np.zeros_like(players.early)
    offer = {Action.SURRENDER, Action.DECLINE}
    for up, node in zip(*np.nonzero(players.early), strict=True):
        row, column = cells.rows[cells.early[node]], cells.columns[cells.column[up]]
        legal_in[row, column] = offer
        move = chart.choose(row, column, offer, by_total=row, double_after_split=False)
        early[up, node] = move.action is Action.SURRENDER

    chart.check(legal_in, game.name)
    forced = np.where(players.legal >> HIT & 1, HIT, STAND).astype(np.int8)
    return Policy(np.where(cells.decides, play[keys], forced), splits[keys] & cells.decides, early)


def codes_by_size(chart: Chart, tables: Tables) -> dict[tuple[Row, str], str]:
    """For each size of hand, the letter of the chart's first action that such a hand may take."""
    cells = _Cells(tables, by_size=True)
    legal: dict[tuple[Row, str], int] = {}
    for key in cells.keys_in_use():
        legal[cells.cell(key)] = legal.get(cells.cell(key), 0) | key % _MASKS
    codes = {
        (with_size(row, 2), c): code
        for (row, c), code in chart.codes.items()
        if row.section == "early"
    }
    for (row, column), mask in legal.items():
        move = first_legal(chart.code(row, column), actions_in(mask))
        codes[row, column] = next(letter for letter, each in LETTERS.items() if each == move)
    return codes


def best_chart(best: Valuation) -> Chart:
    """From best play, improve each cell for the hands that reach it, until none changes."""
    model = best.model
    tables, players = model.tables, model.tables.players
    game = tables.game
    cells = _Cells(tables, by_size=_size_matters(tables))
    chart = Chart(game.name, _best_codes(cells, best), words_of(game))
    for _ in range(_MAX_PASSES):
        policy = chart_policy(chart, tables)
        # A split is judged with its resplits, even while the chart does not make it.
        later = players.hands.situation > 0
        policy.splits[:, later] = players.legal[:, later] >> SPLIT & 1
        codes = _best_codes(cells, Valuation(model, policy))
        if codes == chart.codes:
            break
        chart = Chart(game.name, codes, chart.words)
    return chart


def _size_matters(tables: Tables) -> bool:
    """Whether the rules treat a total by its number of cards, once it has more than two."""
    players, universe = tables.players, shapes()
    shape = players.hands.shape
    facts = (players.hands.situation, universe.total[shape], universe.soft[shape])
    columns = (*facts, players.size, players.ever_legal, tables.played.hand_class)
    treatments: dict[tuple[int, ...], dict[int, set[tuple[int, int]]]] = {}
    for *hands, size, legal, payoff in set(zip(*(c.tolist() for c in columns), strict=True)):
        if size > 2:
            treatments.setdefault(tuple(hands), {}).setdefault(size, set()).add((legal, payoff))
    return not tables.shown.starts[0] or any(
        one.isdisjoint(other)
        for by_size in treatments.values()
        for one, other in itertools.combinations(by_size.values(), 2)
    )


def _weights(model: Model, policy: Policy, up: int) -> Array:
    """About how often each node comes up against a start."""
    players = model.tables.players
    stays = np.where(policy.early[up] | policy.splits[up], 0, 1)
    hits, doubles = ((policy.play[up] == action) * stays + _STRAY for action in (HIT, DOUBLE))
    mass = np.zeros(len(hits))
    mass[0] = model.chance[up]
    for place, node in enumerate(players.openings.tolist()):
        if players.legal[up, node] >> SPLIT & 1:
            for kind, stake in players.split_hands(node):
                share = policy.splits[up, node] + _STRAY
                mass[players.split_start(kind, stake, 2)] += model.dealt[up, place] * share
    spread(players.after, model.card_chances(up), mass, hits, doubles)
    return mass + _STRAY**4


def _best_codes(cells: _Cells, valuation: Valuation) -> dict[tuple[Row, str], str]:
    model = valuation.model
    players = model.tables.players
    openings = players.openings
    keys = cells.key
    length = len(cells.rows) * len(cells.columns) * _MASKS
    weight: Array = np.zeros(length)
    worth: Array = np.zeros((len(ACTIONS), length))
    for up in range(len(keys)):
        values = np.zeros((len(players.size), len(ACTIONS)))
        values[:, :SPLIT] = valuation.action_values(up)
        values[openings, SPLIT] = valuation.splitting[up]
        values[np.isinf(values)] = 0
        weights = _weights(model, valuation.policy, up)
        resplit = (players.legal[up] >> SPLIT & 1 == 1) & (players.hands.situation > 0)
        weights[resplit], values[resplit] = _STRAY**5, 0
        weights *= cells.decides[up]
        weight += np.bincount(keys[up], weights, length)
        for action in range(len(ACTIONS)):
            worth[action] += np.bincount(keys[up], weights * values[:, action], length)

    used = np.flatnonzero(weight.reshape(-1, _MASKS).any(axis=1))
    weight, worth = (
        weight.reshape(-1, _MASKS)[used],
        worth.reshape(len(ACTIONS), -1, _MASKS)[:, used],
    )
    masks = np.arange(_MASKS)
    # A pair that surrenders still says what it would do if it could not.
    both = masks[(masks >> SPLIT & masks >> SURRENDER & 1) == 1]
    worth[:, :, both ^ 1 << SURRENDER] += worth[:, :, both] * _STRAY
    scores = []
    for place, code in enumerate(_CODES):
        chosen = [
            ACTIONS.index(first_legal(code, with_standing(actions_in(m))).action)
            for m in range(_MASKS)
        ]
        score = worth[chosen, :, masks].sum(axis=0) / weight.sum(axis=1) - place * 1e-10
        possible = weight[:, masks >> ACTIONS.index(LETTERS[code[0]].action) & 1 == 1].any(axis=1)
        scores.append(np.where(possible, score, -np.inf))
    best = np.argmax(scores, axis=0)
    codes = {
        cells.cell(cell * _MASKS): _CODES[code]
        for cell, code in zip(used.tolist(), best, strict=True)
    }

    offered = players.early[:, openings]
    early_keys = cells.keys(cells.early[openings], 0)[offered]
    gain = (model.dealt * (model.graph.surrender_net[openings] - valuation.staying))[offered]
    gains = np.bincount(early_keys, gain)
    return codes | {
        cells.cell(key): "R" if gains[key] > 0 else "N" for key in set(early_keys.tolist())
    }
