"""The solver's compiled loops.

A value here is the net over rounds that the peek does not end, with the other rounds counted as 0.
That lets the hole card be drawn last. `alive` is the chance that the peek does not end the round.
"""

from typing import NamedTuple

import numpy as np

from ..jit import Array, compiled
from ..tables.player_graph import DOUBLE, HIT, STAND, SURRENDER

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
        for lane in range(lanes):
            prefix[0, lane] = per_card[0, lane]
        sums.fill(0)

        for step in range(len(steps)):
            depth, value, label = steps[step, 0], steps[step, 1], steps[step, 3]
            earlier, orderings = float(steps[step, 2]), float(steps[step, 4])
            if depth == 0:
                for lane in range(lanes):
                    sums[label, lane] += orderings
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


@compiled
def card_chances(graph: Graph, source: Source, nodes: Array) -> Array:
    """For each of some nodes, the chance that its next card is of each kind."""
    shape, shape_counts, kind_value = graph.shape, graph.shape_counts, graph.kind_value
    by_value = np.empty((len(nodes), 10))
    for place, node in enumerate(nodes):
        size = 0.0
        for value in range(10):
            by_value[place, value] = source.values[value] - shape_counts[shape[node], value]
            size += by_value[place, value]
        per_card = 1 / max(size, 1.0)
        for value in range(10):
            by_value[place, value] = max(by_value[place, value], 0.0) * per_card
    if len(kind_value) == 10:
        return by_value

    chances, weight = np.empty((len(nodes), len(kind_value))), np.empty(10)
    for place, node in enumerate(nodes):
        pair_cards = 0.0
        for kind in range(len(kind_value)):
            chances[place, kind] = max(
                source.kinds[kind] - graph.held[graph.holding[node], kind], 0
            )
            pair_cards += chances[place, kind] * source.pair_kinds[kind]
        weight[:] = 0
        for kind, value in enumerate(kind_value):
            if source.pair_kinds[kind] and pair_cards:
                chances[place, kind] *= max(1 - source.extra / pair_cards, 0)
            weight[value] += chances[place, kind]
        for kind, value in enumerate(kind_value):
            chances[place, kind] *= by_value[place, value] / weight[value] if weight[value] else 0.0
    return chances


@compiled
def sweep(
    graph: Graph,
    chances: Array,
    nodes: Array,
    legal: Array,
    stand: Array,
    alive: Array,
    play: Array,
    choose: bool | np.bool_,
) -> tuple[Array, Array]:
    """From long hands to short: each node's value under `play`, which `choose` picks.

    The second result is the value of each action but a split, by place in `nodes`.
    """
    after, bust_net, surrender_net = graph.after, graph.bust_net, graph.surrender_net
    value, actions = np.empty(len(legal)), np.full((len(nodes), 4), -np.inf)
    for place in range(len(nodes) - 1, -1, -1):
        node = nodes[place]
        mask = legal[node]
        if mask >> STAND & 1:
            actions[place, STAND] = stand[node]
        if mask >> SURRENDER & 1:
            actions[place, SURRENDER] = surrender_net[node] * alive[node]
        for draw, action in enumerate((HIT, DOUBLE)):
            if mask >> action & 1:
                # The bust cards' share of `alive` is whatever the other cards leave.
                bust = bust_net[node, draw]
                total = bust * alive[node]
                for kind in range(chances.shape[1]):
                    child = after[node, draw, kind]
                    if child >= 0:
                        total += chances[place, kind] * (value[child] - bust * alive[child])
                actions[place, action] = total
        if choose:
            play[node] = STAND
            for action in (HIT, DOUBLE, SURRENDER):
                # Rounding must not decide between equals, since a split hand's shoe may part them.
                if actions[place, action] > actions[place, play[node]] + 1e-12:
                    play[node] = action
        value[node] = actions[place, play[node]]
    return value, actions


@compiled
def spread(after: Array, chances: Array, mass: Array, hits: Array, doubles: Array) -> None:
    """Carry `mass` from the first nodes on to longer hands, by each node's share that draws."""
    for node in range(len(chances)):
        for draw, share in enumerate((hits[node], doubles[node])):
            for kind in range(chances.shape[1] if share else 0):
                child = after[node, draw, kind]
                if child >= 0:
                    mass[child] += mass[node] * share * chances[node, kind]


@compiled
def _reach(graph: Graph, play: Array, starts: Array) -> tuple[Array, int]:
    """The nodes that `play` leads to, short hands first, and the most pips that a hand can hold."""
    nodes, reached = np.empty(len(play), np.int64), np.zeros(len(play), np.bool_)
    count, pips, visited = len(starts), 0, 0
    for place in range(count):
        nodes[place] = starts[place]
    while visited < count:
        node = nodes[visited]
        visited += 1
        draws = play[node] == HIT or play[node] == DOUBLE
        hard = 10 * draws
        for value in range(10):
            hard += (value + 1) * graph.shape_counts[graph.shape[node], value]
        pips = max(pips, hard)
        for kind in range(len(graph.kind_value) if draws else 0):
            child = graph.after[node, int(play[node] == DOUBLE), kind]
            if child >= 0 and not reached[child]:
                reached[child], nodes[count] = True, child
                count += 1
    return nodes[:count], pips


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
    removed: Array,
) -> tuple[Array, int]:
    """The values of split hands under `play`, and the most pips that one of them can hold.

    Case i has `removed[i]` cards out of the source: the kinds `gone[i]`, and `extra[i]` more pair
    cards. The values are by case, start, and whether a pair card as the second card counts (0) or
    is left out (1).
    """
    nodes, pips = _reach(graph, play, starts)
    slot, only = np.full(len(graph.shape_counts), -1, np.int64), np.empty(len(play), np.uint8)
    most, shapes = removed.max(), 0
    shoes = np.empty((len(nodes) * most, 10))
    for node in nodes:
        only[node], shape = 1 << play[node], graph.shape[node]
        if slot[shape] < 0:
            slot[shape] = shapes * most
            shapes += 1
            for more in range(most):
                for value in range(10):
                    left = source.values[value] - graph.shape_counts[shape, value]
                    shoes[slot[shape] + more, value] = left - (more + 1) * (value == pair_value)
    dealer = dealer_chances(steps, shoes[: shapes * most], len(graph.ending))

    found = np.empty((len(extra), len(starts), 2))
    stand, alive = np.empty(len(play)), np.empty(len(play))
    for case in range(len(extra)):
        values = source.values.copy()
        values[pair_value] -= removed[case]
        short = Source(values, source.kinds - gone[case], source.pair_kinds, extra[case])
        chances = card_chances(graph, short, nodes)
        settle(graph, nodes, dealer[removed[case] - 1 :], slot, stand, alive)
        worth, _ = sweep(graph, chances, nodes, only, stand, alive, play, np.bool_(False))
        for place, start in enumerate(starts):
            found[case, place, 0] = found[case, place, 1] = worth[start]
            for kind in range(chances.shape[1]):
                child = graph.after[start, 0, kind]
                if source.pair_kinds[kind] and child >= 0:
                    found[case, place, 1] -= chances[place, kind] * worth[child]
    return found, pips
