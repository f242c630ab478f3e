"""The exact value of a split, from the values of single hands.

Under a fixed strategy, the cards that other hands draw do not change a hand's value. What counts is
only which of the second cards dealt before it were pair cards (P) and which were not (N). Writing
N = 1 - P leaves a sum over single hands, each with a few more pair cards out of the shoe.
"""

import functools
import math
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ...cards import format_cards
from ...errors import UnsolvableError
from ..jit import Array
from .kernels import split_hands
from .model import Model, Policy

FIRST, SECOND, LATER = range(3)
"""Where a hand's first card came from: the pair, or a resplit."""

Resplits = frozenset[tuple[tuple[int, int], int]]
"""For each stake and count of hands at which a pair card is split again, what that costs."""


class Term(NamedTuple):
    origin: int
    stake: int
    hand_count: int
    pair_cards: int
    """How many pair cards are dealt before this hand's second card."""
    no_pair: bool
    """Whether that second card is known to be no pair card."""


@functools.lru_cache(maxsize=256)
def terms(
    stake: int, cost: int, hand_count: int, resplits: Resplits, spare: int
) -> dict[Term, int]:
    """The single hands that a split sums to, each with its whole-number weight."""
    costs = dict(resplits)
    found: Counter[Term] = Counter()
    states: Counter[tuple[tuple[tuple[int, int], ...], int, int]]
    states = Counter({(((FIRST, stake), (SECOND, cost)), 0, 0): 1})
    while states:
        following: Counter[tuple[tuple[tuple[int, int], ...], int, int]] = Counter()
        for (waiting, pairs, others), ways in states.items():
            (origin, own), count = waiting[0], hand_count + 1 + pairs
            again = (own, count) in costs and pairs < spare
            for more in range(min(others, spare - pairs) + 1):
                weight = ways * (-1) ** more * math.comb(others, more)
                found[Term(origin, own, count, pairs + more, again)] += weight
            if again:
                resplit = (waiting[0], (LATER, costs[own, count]), *waiting[1:])
                following[resplit, pairs + 1, others] += ways
            if waiting[1:]:
                following[waiting[1:], pairs, others + again] += ways
        states = following
    return {term: weight for term, weight in found.items() if weight}


def split_values(model: Model, policy: Policy, pairs: Iterable[int]) -> dict[int, Array]:
    """For each pair's node, the value of splitting it against each start."""
    players = model.tables.players
    by_value: dict[int, list[int]] = {}
    for pair in pairs:
        by_value.setdefault(players.hands.cards(pair)[0].value, []).append(pair)
    split_from = players.hands.flag("split_from", players.hands.all)
    singles = np.flatnonzero(players.size == 1)

    values: dict[int, Array] = {}
    for value, nodes in by_value.items():
        starts = singles[split_from[singles] == value]
        seconds = players.after[starts, 0]
        again = policy.splits[:, seconds] & (seconds >= 0)
        alike: dict[bytes, list[int]] = {}
        for up in np.flatnonzero(model.chance).tolist():
            alike.setdefault(again[up].tobytes(), []).append(up)
        values |= {node: np.zeros(len(again)) for node in nodes}
        for ups in alike.values():
            family = _Family(model, value - 1, starts, again[ups[0]])
            for node in nodes:
                family.add(node)
            for node, worth in family.values(policy, ups).items():
                values[node][ups] = worth
    return values


class _Sum(NamedTuple):
    """One pair's split, as weights on the results of `split_hands`."""

    node: int
    pair_cards: float
    """How many cards that would resplit are left, of `value_cards` of that value."""
    value_cards: float
    hands: int
    parts: list[tuple[int, int, int, int, float]]
    """Case, start, whether pair cards are left out, pair cards dealt before, and weight."""


class _Family:
    """The splits of one value, against up-cards under which they are resplit alike."""

    def __init__(self, model: Model, value: int, starts: Array, again: Array) -> None:
        self.model, self.value, self.starts, self.again = model, value, starts, again
        players = model.tables.players
        holdings = players.holdings
        self.place = {
            (holdings.kinds_in(int(players.hands.holding[start]))[0], s.stake, s.hand_count): place
            for place, start in enumerate(starts.tolist())
            for s in [players.situations[players.hands.situation[start]]]
        }
        self.one_kind = np.count_nonzero(holdings.kind_value == value) == 1
        self.cases: dict[tuple[int, ...], dict[tuple[tuple[int, ...], int], int]] = {}
        self.sums: dict[tuple[int, ...], list[_Sum]] = {}

    def add(self, node: int) -> None:
        model, players = self.model, self.model.tables.players
        pair = players.holdings.kinds_in(int(players.hands.holding[node]))
        left = model.kinds - np.bincount(pair, minlength=len(model.kinds))
        if left.min() < 0:
            return
        situation = players.situations[players.hands.situation[node]]
        kinds, resplits = self._resplits(node, pair)
        spare = int(left[list(kinds)].sum())
        cases = self.cases.setdefault(kinds, {})
        cost = int(players.split_cost[node])
        found = terms(situation.stake, cost, situation.hand_count, resplits, spare)

        parts: list[tuple[int, int, int, int, float]] = []
        for (origin, stake, count, dealt, no_pair), weight in found.items():
            gone, extra = (pair, dealt - 1) if origin == LATER else ((pair[1 - origin],), dealt)
            key = ((), len(gone) + extra) if self.one_kind else (tuple(sorted(gone)), extra)
            case = cases.setdefault(key, len(cases))
            shares = {k: left[k] / spare for k in kinds} if origin == LATER else {pair[origin]: 1}
            parts += [
                (case, self.place[kind, stake, count], int(no_pair), dealt, weight * share)
                for kind, share in shares.items()
                if share
            ]
        hands = max(term.hand_count for term in found) - situation.hand_count + 1
        total = _Sum(node, spare, model.values[self.value] - 2, hands, parts)
        self.sums.setdefault(kinds, []).append(total)

    def _resplits(self, node: int, pair: tuple[int, ...]) -> tuple[tuple[int, ...], Resplits]:
        """The kinds of card that resplit this pair's hands, and when they do."""
        players = self.model.tables.players
        rows = {
            key: np.flatnonzero(self.again[place]).tolist() for key, place in self.place.items()
        }
        kinds = sorted({k for (first, _, _), row in rows.items() if first in pair for k in row})
        costs: dict[tuple[int, int], set[int | None]] = {}
        for (first, stake, count), row in rows.items():
            if first in pair or first in kinds:
                seconds = players.after[self.starts[self.place[first, stake, count]], 0]
                costs.setdefault((stake, count), set()).update(
                    int(players.split_cost[seconds[kind]]) if kind in row else None
                    for kind in {*kinds, *row}
                    if seconds[kind] >= 0
                )
                if not set(row) <= set(kinds):
                    costs[stake, count] |= {None}
        if any(len(found) > 1 for found in costs.values()):
            if self.model.exact:
                raise UnsolvableError(
                    f"After splitting {format_cards(players.hands.cards(node))}, `allows`, "
                    "`forbids` or `stake_for` lets different cards resplit different hands. The "
                    "solver needs one set of pair cards, such as a value or a rank, for them all."
                )
            return (), frozenset()
        known = {
            (when, cost) for when, found in costs.items() for cost in found if cost is not None
        }
        return tuple(kinds), frozenset(known)

    def values(self, policy: Policy, ups: list[int]) -> dict[int, Array]:
        model, values = self.model, {}
        for kinds, cases in self.cases.items():
            gone = np.zeros((len(cases), len(model.kinds)))
            for (known, _), case in cases.items():
                for kind in known:
                    gone[case, kind] += 1
            extra = np.array([extra for _, extra in cases])
            removed = extra + [len(known) for known, _ in cases]
            marked = np.zeros(len(model.kinds), bool)
            marked[list(kinds)] = True
            found, pips = zip(
                *(
                    split_hands(
                        model.graph,
                        model.steps[up],
                        policy.play[up],
                        self.starts,
                        model.sources[up]._replace(pair_kinds=marked),
                        self.value,
                        gone,
                        extra,
                        removed,
                    )
                    for up in ups
                ),
                strict=True,
            )
            singles = np.array(found)
            for total in self.sums[kinds]:
                model.require_pips(total.hands * max(pips))
                rows, start, no_pair, dealt, weight = map(list, zip(*total.parts, strict=True))
                chance = self._run_chances(total, ups, max(dealt))
                values[total.node] = (singles[:, rows, start, no_pair] * chance[:, dealt]) @ weight
        return values

    def _run_chances(self, total: _Sum, ups: list[int], longest: int) -> Array:
        """By up-cards, the chance that the next 0, 1, 2 ... cards are all pair cards."""
        shoes, drawn = self.model.shoes[ups], np.arange(longest)
        of_value = np.maximum(shoes[:, [self.value]] - 2 - drawn, 0)
        chance = of_value / np.maximum(shoes.sum(axis=1, keepdims=True) - 2 - drawn, 1)
        chance *= (total.pair_cards - drawn) / (total.value_cards - drawn)
        return np.hstack([np.ones((len(ups), 1)), np.cumprod(chance, axis=1)])
