"""Each side's play as the smallest machine that takes a card a step.

A machine's first states are its endings. Each later one is a row of the states that follow a card.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..analysis.jit import Array
from ..analysis.solver.model import Policy
from ..analysis.tables.build import Tables
from ..analysis.tables.card_classes import BUST
from ..analysis.tables.compositions import shapes
from ..analysis.tables.player_graph import DOUBLE, HIT, STAND
from ..hooks import Tier
from ..referee import Verdict


class Stands(NamedTuple):
    natural: bool
    payoff_class: int


class Splits(NamedTuple):
    """The two new hands, each as its card's kind and its stake."""

    kept: tuple[int, int]
    moved: tuple[int, int]


Ending = Verdict | Stands | Splits


def _merge(rows: Array, states: list[list[int]]) -> Array:
    """Add the distinct rows to the states, and give each row's state."""
    rows = np.ascontiguousarray(rows)
    whole = rows.view(np.dtype((np.void, rows.itemsize * rows.shape[1])))[:, 0]
    _, first, state = np.unique(whole, return_index=True, return_inverse=True)
    state += len(states)
    states += rows[first].tolist()
    return state


def draws_made(tables: Tables, policy: Policy) -> Iterator[tuple[Array, Array, Array]]:
    """The starts and nodes at which a policy draws, from short hands to long, and which draw."""
    players = tables.players
    draws = ((policy.play == HIT) | (policy.play == DOUBLE)) & ~policy.splits
    reached = np.zeros(draws.shape, bool)
    split_from = players.hands.flag("split_from", players.hands.all)
    for value in range(11):
        pairs = players.openings[shapes().hard[players.hands.shape[players.openings]] == 2 * value]
        starts = (policy.splits & ~policy.early)[:, pairs].any(axis=1) | (value == 0)
        reached[np.ix_(starts, (players.size == 1) & (split_from == value))] = True
    for size in range(1, players.size.max() + 1):
        level = np.flatnonzero(players.size == size)
        up, place = np.nonzero(reached[:, level] & draws[:, level])
        node = level[place]
        draw = (policy.play[up, node] == DOUBLE).astype(int)
        # Node 0 stands in for a bust, and is of no size that is looked at.
        reached[up[:, None], np.maximum(players.after[node, draw], 0)] = True
        yield up, node, draw


class PlayerMachine:
    """`state[start, node]` is where a hand is in the machine. Ending 0 is never reached."""

    def __init__(self, tables: Tables, policy: Policy) -> None:
        players = tables.players
        numbers: dict[Ending | None, int] = {None: 0}

        def number(ending: Ending) -> int:
            return numbers.setdefault(ending, len(numbers))

        standing, self.surrendering, splitting = np.zeros((3, len(players.size)), np.int32)
        for natural, payoffs in ((False, tables.played), (True, tables.naturals)):
            by_class = [number(Stands(natural, each)) for each in range(len(payoffs.table))]
            mine = (players.tier == Tier.NATURAL) == natural
            standing[mine] = np.array([*by_class, 0])[payoffs.hand_class[mine]]
        for nodes, verdict in players.surrenders:
            self.surrendering[nodes] = number(verdict)
        for pair in np.flatnonzero(policy.splits.any(axis=0)).tolist():
            splitting[pair] = number(Splits(*players.split_hands(pair)))
        busting = np.array([number(verdict) for verdict in players.busts], np.int32)

        self.endings = list(numbers)
        self.rows: list[list[int]] = [[] for _ in numbers]
        ends = np.where(policy.play == STAND, standing, self.surrendering)
        self.state = np.where(policy.splits, splitting, ends)
        for up, node, draw in reversed(list(draws_made(tables, policy))):
            child = players.after[node, draw]
            over = np.where(child == BUST, busting[players.target[node, draw]][:, None], 0)
            rows = np.where(child >= 0, self.state[up[:, None], child], over)
            self.state[up, node] = _merge(rows, self.rows)


class DealerMachine:
    """`state[node]` is where a hand is in the machine. Its endings are the payoffs' classes."""

    def __init__(self, tables: Tables) -> None:
        dealers, payoffs = tables.dealers, tables.played
        self.rows: list[list[int]] = [[] for _ in range(max(payoffs.table.shape[1], 1))]
        self.state = np.maximum(payoffs.dealer_class, 0)
        for size in range(dealers.size.max(), 1, -1):
            node = np.flatnonzero((dealers.size == size) & dealers.draws)
            child = dealers.after[node]
            self.state[node] = _merge(np.where(child >= 0, self.state[child], 0), self.rows)
