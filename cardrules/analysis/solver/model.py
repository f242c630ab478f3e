"""Tables and a shoe: the chances and values that no strategy changes."""

import itertools
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ...cards import Card
from ...errors import UnsolvableError
from ...hands import BEST_TOTAL
from ..jit import Array
from ..tables.build import Tables
from ..tables.compositions import VALUES, shapes
from .kernels import Graph, Source, card_chances, dealer_chances, settle, spread


class Policy(NamedTuple):
    """A strategy, by start and node."""

    play: Array
    """The action taken by a hand that does not split."""
    splits: Array
    early: Array
    """Whether the hand surrenders early."""


class Model:
    """Arrays here are by start, and then by node or by opening hand.

    Unless it is `exact`, the model passes over what it cannot work out, and is fit only for
    choosing a strategy.
    """

    def __init__(self, tables: Tables, cards: Iterable[Card], *, exact: bool = True) -> None:
        self.tables, self.exact = tables, exact
        players, holdings = tables.players, tables.holdings
        self.kinds = holdings.count(cards)
        self.values = np.bincount(holdings.kind_value, self.kinds, 10)
        self._spare_pips = self.values @ VALUES - tables.dealers.most_pips
        self.require_pips(BEST_TOTAL + 10)

        self.chance, self.shoes = _starts(tables, self.values)
        """The chance of each start, and the counts by value that it leaves."""
        no_pair = np.zeros(len(self.kinds), bool)
        self.sources = [Source(shoe, self.kinds, no_pair, 0) for shoe in self.shoes]
        self.graph, labels, peeked_nets = _graph(tables)
        steps, bounds = tables.dealers.program(labels)
        self.steps = [steps[first:last] for first, last in itertools.pairwise(bounds)]

        used = np.flatnonzero(np.bincount(players.hands.shape))
        slot = np.zeros(shapes().live, np.int64)
        slot[used] = np.arange(len(used))
        counts, openings = shapes().counts[used], players.openings
        opening_slots = slot[players.hands.shape[openings]]
        dealing = np.ones(openings.min())
        self.stand, self.alive = np.empty((2, *players.legal.shape))
        self.peeked, self.dealt = np.empty((2, len(self.shoes), len(openings)))
        """For opening hands, the value of the rounds that the peek ends, and the hand's chance."""
        for up, shoe in enumerate(self.shoes):
            chances = dealer_chances(self.steps[up], shoe - counts, len(self.graph.ending))
            settle(self.graph, players.hands.all, chances, slot, self.stand[up], self.alive[up])
            self.peeked[up] = (chances[opening_slots] * peeked_nets).sum(axis=1)
            mass = np.zeros(openings.max() + 1)
            mass[0] = self.chance[up]
            first_cards = card_chances(self.graph, self.sources[up], np.arange(len(dealing)))
            spread(players.after, first_cards, mass, dealing, 0 * dealing)
            self.dealt[up] = mass[openings]

    def card_chances(self, up: int) -> Array:
        """By node, the chance that the next card is of each kind."""
        return card_chances(self.graph, self.sources[up], self.tables.players.hands.all)

    def require_pips(self, pips: int) -> None:
        """Refuse a shoe that a round could empty, if the player's hands hold this many pips."""
        if self.exact and pips >= self._spare_pips:
            raise UnsolvableError(
                f"A shoe of {self.values.sum():.0f} cards might run out inside a round, which the "
                "solver does not follow. Use more cards, or allow fewer split hands."
            )


def _starts(tables: Tables, values: Array) -> tuple[Array, Array]:
    starts = tables.shown.starts
    chance, shoes = np.ones(len(starts)), np.tile(values, (len(starts), 1))
    for up, start in enumerate(starts):
        for value in start:
            chance[up] *= max(shoes[up, value - 1], 0) / shoes[up].sum()
            shoes[up, value - 1] -= 1
    return chance, shoes


def _graph(tables: Tables) -> tuple[Graph, Array, Array]:
    """The graph, the dealer's nodes' labels, and each opening hand's net by label if peeked."""
    players = tables.players
    parts = (tables.played, tables.naturals, tables.peeked)
    rows = np.cumsum([1, *(len(part.table) for part in parts)])
    columns = np.cumsum([0, *(part.table.shape[1] for part in parts)])
    nets = np.zeros((rows[-1], columns[-1]))  # Row 0 is for hands that are never settled.
    classes, labels = [], []
    for place, part in enumerate(parts):
        nets[rows[place] : rows[place + 1], columns[place] : columns[place + 1]] = part.nets
        classes.append(np.where(part.hand_class < 0, 0, part.hand_class + rows[place]))
        labels.append(np.where(part.dealer_class < 0, -1, part.dealer_class + columns[place]))

    # The commonest ending, usually a bust, has whatever chance the others leave. So its label moves
    # to the leads, whose chances add up to 1, and the other nets are measured from its own.
    commonest = np.bincount(labels[0][labels[0] >= 0], minlength=1).argmax()
    if columns[1]:
        others = [*range(commonest), *range(commonest + 1, columns[1]), *range(*columns[2:])]
        nets[:, others] -= nets[:, [commonest]]
        labels[0][labels[0] == commonest] = -1
        labels.append(
            np.where(tables.dealers.hands.all < len(tables.dealers.hands.leads), commonest, -1)
        )

    surrender_net = np.zeros(len(players.size))
    for nodes, verdict in players.surrenders:
        surrender_net[nodes] = verdict.net
    graph = Graph(
        after=players.after,
        holding=players.hands.holding,
        shape=players.hands.shape,
        stand_class=classes[0] + classes[1],
        nets=nets,
        ending=(np.arange(columns[-1]) >= columns[2]).astype(float),
        bust_net=np.array([float(verdict.net) for verdict in players.busts])[players.target],
        surrender_net=surrender_net,
        held=tables.holdings.held,
        shape_counts=shapes().counts[: shapes().live],
        kind_value=tables.holdings.kind_value,
    )
    return graph, np.stack(labels, axis=1), nets[classes[2][players.openings]]
