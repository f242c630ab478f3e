"""The solver's compiled loops.

A value here is the net over rounds that the peek does not end, with the other rounds counted as 0.
That lets the hole card be drawn last. `alive` is the chance that the peek does not end the round.
"""

from typing import NamedTuple

import numpy as np

from .compiled import Array, compiled, inlined
from .players import DOUBLE, HIT, STAND, SURRENDER

_LANES = 128
_MAX_DEPTH = 32


class Graph(NamedTuple):
    """The player's nodes, as compiled code takes them."""

    after: Array
    holding: Array
    shape: Array
    stand_class: Array
    nets: Array
    """By class and dealer's label, the net of standing."""
    ending: Array
    """By dealer's label, 1 if the peek ends the round."""
    bust_net: Array
    surrender_net: Array
    held: Array
    shape_counts: Array
    kind_value: Array


class Source(NamedTuple):
    """The cards to draw from, before the hand's own are taken out.

    Only the values of the dealer's cards are seen, so they are gone from `values` and not from
    `kinds`. So are `extra` more cards, each of some kind marked in `pair_kinds`.
    """

    values: Array
    kinds: Array
    pair_kinds: Array
    extra: int


@compiled
def dealer_chances(steps: Array, shoes: Array, labels: int) -> Array:
    """For each shoe of counts by value, the chance of each label, by a `DealerGraph.program`."""
    chances = np.empty((len(shoes), labels))
    counts = np.zeros((10, _LANES))
    per_card = np.zeros((_MAX_DEPTH, _LANES))
    prefix = np.zeros((_MAX_DEPTH, _LANES))
    sums = np.zeros((labels, _LANES))
    deepest = steps[:, 0].max() if len(steps) else 0
    for first in range(0, len(shoes), _LANES):
        lanes = min(_LANES, len(shoes) - first)
        size = np.zeros(_LANES)
        for lane in range(lanes):
            for value in range(10):
                counts[value, lane] = shoes[first + lane, value]
                size[lane] += shoes[first + lane, value]
        for depth in range(deepest + 1):
            for lane in range(lanes):
                per_card[depth, lane] = 1 / max(size[lane] - depth, 1.0)
        prefix[0] = per_card[0]
        sums[:] = 0

        for step in range(len(steps)):
            depth, value, label = steps[step, 0], steps[step, 1], steps[step, 3]
            earlier, orderings = float(steps[step, 2]), float(steps[step, 4])
            if depth == 0:
                sums[label] += orderings
            elif label >= 0:
                for lane in range(lanes):
                    chance = prefix[depth - 1, lane] * (counts[value, lane] - earlier)
                    sums[label, lane] += orderings * chance
            else:
                for lane in range(lanes):
                    chance = prefix[depth - 1, lane] * (counts[value, lane] - earlier)
                    prefix[depth, lane] = chance * per_card[depth, lane]
        for lane in range(lanes):
            for label in range(labels):
                chances[first + lane, label] = sums[label, lane]
    return chances


@compiled
def settle(
    graph: Graph, nodes: Array, chances: Array, slot: Array, stand: Array, alive: Array
) -> None:
    """Fill in `stand` and `alive` for some nodes. `slot` is each shape's row of `chances`."""
    nets, ending, shape, stand_class = graph.nets, graph.ending, graph.shape, graph.stand_class
    for node in nodes:
        row, payoff = slot[shape[node]], stand_class[node]
        net = ends = 0.0
        for label in range(len(ending)):
            net += chances[row, label] * nets[payoff, label]
            ends += chances[row, label] * ending[label]
        stand[node], alive[node] = net, 1 - ends


@inlined
def _card_chances(graph: Graph, source: Source, node: int, chances: Array) -> None:
    """The chance that a node's next card is of each kind."""
    shape, holding = graph.shape[node], graph.holding[node]
    size = 0.0
    for value in range(10):
        size += source.values[value] - graph.shape_counts[shape, value]
    per_card = 1 / max(size, 1.0)
    if len(chances) == 10:
        for value in range(10):
            chances[value] = (
                max(source.values[value] - graph.shape_counts[shape, value], 0) * per_card
            )
        return

    pair_cards = 0.0
    for kind in range(len(chances)):
        chances[kind] = max(source.kinds[kind] - graph.held[holding, kind], 0)
        pair_cards += chances[kind] * source.pair_kinds[kind]
    first = 0
    for value in range(10):
        last, weight = first, 0.0
        while last < len(chances) and graph.kind_value[last] == value:
            if source.pair_kinds[last] and pair_cards:
                chances[last] *= max(1 - source.extra / pair_cards, 0)
            weight += chances[last]
            last += 1
        chance = max(source.values[value] - graph.shape_counts[shape, value], 0) * per_card
        for kind in range(first, last):
            chances[kind] *= chance / weight if weight else 0.0
        first = last


@inlined
def _draw_value(
    graph: Graph, node: int, draw: int, chances: Array, value: Array, alive: Array
) -> float:
    # The bust cards' share of `alive` is whatever the other cards leave.
    bust = graph.bust_net[node, draw]
    total: float = bust * alive[node]
    for kind in range(len(chances)):
        child = graph.after[node, draw, kind]
        if child >= 0:
            total += chances[kind] * (value[child] - bust * alive[child])
    return total


@compiled
def sweep(
    graph: Graph,
    source: Source,
    legal: Array,
    stand: Array,
    alive: Array,
    play: Array,
    choose: bool,
) -> tuple[Array, Array]:
    """Each node's value under `play`, and each action's but a split's. `choose` picks `play`."""
    value = np.empty(len(legal))
    actions = np.empty((len(legal), 4))
    chances = np.empty(len(graph.kind_value))
    for node in range(len(legal) - 1, -1, -1):
        mask = legal[node]
        if mask & (1 << HIT | 1 << DOUBLE):
            _card_chances(graph, source, node, chances)
        best, highest = STAND, -np.inf
        for action in (STAND, HIT, DOUBLE, SURRENDER):
            worth = -np.inf
            if not mask >> action & 1:
                pass
            elif action == STAND:
                worth = stand[node]
            elif action == SURRENDER:
                worth = graph.surrender_net[node] * alive[node]
            else:
                worth = _draw_value(graph, node, int(action == DOUBLE), chances, value, alive)
            actions[node, action] = worth
            # Rounding must not decide between equals, since a split hand's shoe may part them.
            if worth > highest + 1e-12:
                best, highest = action, worth
        if choose:
            play[node] = best
        value[node] = actions[node, play[node]]
    return value, actions


@compiled
def spread(graph: Graph, source: Source, mass: Array, hits: Array, doubles: Array) -> None:
    """Carry `mass` from the first nodes on to longer hands, by each node's share that draws."""
    chances = np.empty(len(graph.kind_value))
    for node in range(len(hits)):
        if mass[node] and (hits[node] or doubles[node]):
            _card_chances(graph, source, node, chances)
            for draw, share in enumerate((hits[node], doubles[node])):
                for kind in range(len(chances)):
                    child = graph.after[node, draw, kind]
                    if child >= 0:
                        mass[child] += mass[node] * share * chances[kind]


@compiled
def split_hands(
    graph: Graph,
    steps: Array,
    play: Array,
    starts: Array,
    source: Source,
    pair_value: int,
    gone: Array,
    extra: Array,
) -> tuple[Array, int]:
    """The values of split hands under `play`, and the most pips that one of them can hold.

    Case i has the kinds `gone[i]` and `extra[i]` more pair cards out of the source. The values are
    by case, start, and whether a pair card as the second card counts (0) or is left out (1).
    """
    nodes, reached = list(starts), np.zeros(len(play), np.bool_)
    slot = np.full(len(graph.shape_counts), -1, np.int64)
    shapes: list[int] = []
    pips = visited = 0
    while visited < len(nodes):
        node = nodes[visited]
        visited += 1
        shape, draws = graph.shape[node], play[node] == HIT or play[node] == DOUBLE
        if slot[shape] < 0:
            slot[shape] = len(shapes)
            shapes.append(shape)
        hard = 0
        for value in range(10):
            hard += (value + 1) * graph.shape_counts[shape, value]
        pips = max(pips, hard + 10 * draws)
        for kind in range(len(graph.kind_value) if draws else 0):
            child = graph.after[node, int(play[node] == DOUBLE), kind]
            if child >= 0 and not reached[child]:
                reached[child] = True
                nodes.append(np.int64(child))
    order = np.array(nodes)

    removed = gone.sum(axis=1).astype(np.int64) + extra
    shoes = np.empty((removed.max(), len(shapes), 10))
    for more in range(len(shoes)):
        for row, shape in enumerate(shapes):
            for value in range(10):
                shoes[more, row, value] = source.values[value] - graph.shape_counts[shape, value]
            shoes[more, row, pair_value] -= more + 1
    dealer = dealer_chances(steps, shoes.reshape(-1, 10), len(graph.ending))

    found = np.zeros((len(extra), len(starts), 2))
    stand, alive, worth = np.empty(len(play)), np.empty(len(play)), np.empty(len(play))
    chances = np.empty(len(graph.kind_value))
    for case in range(len(extra)):
        values = source.values.copy()
        values[pair_value] -= removed[case]
        short = Source(values, source.kinds - gone[case], source.pair_kinds, extra[case])
        settle(graph, order, dealer[(removed[case] - 1) * len(shapes) :], slot, stand, alive)
        for place in range(len(order) - 1, -1, -1):
            node = order[place]
            if play[node] == STAND:
                worth[node] = stand[node]
            elif play[node] == SURRENDER:
                worth[node] = graph.surrender_net[node] * alive[node]
            else:
                _card_chances(graph, short, node, chances)
                worth[node] = _draw_value(
                    graph, node, int(play[node] == DOUBLE), chances, worth, alive
                )
            if place < len(starts):
                found[case, place] = worth[node]
                for kind in range(len(chances)):
                    child = graph.after[node, 0, kind]
                    if source.pair_kinds[kind] and child >= 0:
                        found[case, place, 1] -= chances[kind] * worth[child]
    return found, pips
