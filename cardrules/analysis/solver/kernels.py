"""The solver's compiled loops.

They work on *visits*. A visit is a node in one case, where case `c` draws from `shoes[c]`, counted
by denomination, less the hand's own cards. A case's visits lie together, shorter hands first, so a
backward pass meets every hand after the hands that it draws to.

The next card's denomination is drawn from the cards left. Its class is then drawn from
`class_shoes[c]`, which lacks only the cards whose class is known. That is exact, since a card whose
class nobody has looked at changes nobody's chance of a class within its denomination.

Each loop is plain and is given its arrays, since that compiles fastest. An unsigned index saves
numba's test for a negative one.
"""

from typing import NamedTuple

import numpy as np

from ..jit import Array, in_place, inlined
from ..tables import DRAWS, HIT, MAX_SIZE, SPLIT, STAND, SURRENDER

LANES = 224
"""How many shoes `dealer_chances` works on side by side. With a power of two, its rows would
crowd into a few sets of the processor's cache."""
VARIES = -3
"""In place of a child, where the classes of one denomination lead to different summaries."""
EQUAL = 1e-12
"""Values this close are equal. Rounding must not choose, as a split hand's shoe may part them."""


class Graph(NamedTuple):
    """The player's graph, as compiled code takes it."""

    summary: Array
    """By node."""
    target: Array
    """By node and move, the situation after a draw."""
    node: Array
    """By situation and summary, the node. A negative one is bust."""
    child: Array
    """By summary and class, the summary after a card."""
    common_child: Array
    """By summary and denomination, the child that all its classes lead to, or `VARIES`."""
    counts: Array
    """By summary and denomination, the cards held."""
    held: Array
    """By summary and class, the cards held."""
    bounds: Array
    """By denomination, its first class."""


class Nets(NamedTuple):
    """What each way of finishing a hand nets."""

    row: Array
    """By node, its row of `standing`."""
    standing: Array
    """By row and label."""
    natural_label: int
    """A natural that no peek finds. The labels after this one end the round at the peek."""
    busting: Array
    """By situation."""
    surrendering: Array
    """By node: without a dealer's natural, and with one."""


class Visits(NamedTuple):
    node: Array
    case: Array


class Steps(NamedTuple):
    """A walk over the dealer's hands, depth first, that multiplies out the chance of each.

    A step draws a card of a `denomination`, as card number `depth` after the up-cards, with
    `earlier` such cards drawn before it. It then adds `weight` times the chance so far to its
    `label`, or if that is -1 it keeps the chance for the longer hands that follow.
    """

    depth: Array
    denomination: Array
    earlier: Array
    label: Array
    weight: Array


@in_place
def dealer_chances(
    steps: Steps, shoes: Array, shoe: Array, held: Array, hand: Array, work: Array, chances: Array
) -> None:
    """Fill `chances[i, label]` for the cards `shoes[shoe[i]] - held[hand[i]]`.

    `work` has `LANES` columns, and a row for each denomination and label, and two for each depth.
    """
    denominations = shoes.shape[1]
    labels = chances.shape[1]
    sums = denominations
    per_card = sums + labels
    so_far = per_card + MAX_SIZE
    deepest = 0
    for step in range(len(steps.depth)):
        deepest = max(deepest, steps.depth[step])

    for first in range(0, len(shoe), LANES):
        lanes = min(LANES, len(shoe) - first)
        for lane in range(lanes):
            size = 0.0
            for each in range(denominations):
                left = shoes[shoe[first + lane], each] - held[hand[first + lane], each]
                work[each, lane] = left
                size += left
            work[so_far, lane] = size
        for depth in range(deepest + 1):
            for lane in range(lanes):
                work[per_card + depth, lane] = 1 / max(work[so_far, lane] - depth, 1.0)
        for lane in range(lanes):
            work[so_far, lane] = work[per_card, lane]
        for label in range(labels):
            for lane in range(lanes):
                work[sums + label, lane] = 0

        for step in range(len(steps.depth)):
            depth = steps.depth[step]
            earlier = steps.earlier[step]
            weight = steps.weight[step]
            before = np.uint32(so_far + depth - 1)
            cards = np.uint32(steps.denomination[step])
            total = np.uint32(sums + steps.label[step])
            if depth == 0:
                for lane in range(lanes):
                    work[total, lane] += weight
            elif steps.label[step] >= 0:
                for lane in range(lanes):
                    work[total, lane] += weight * work[before, lane] * (work[cards, lane] - earlier)
            else:
                share = np.uint32(per_card + depth)
                after = np.uint32(so_far + depth)
                for lane in range(lanes):
                    chance = work[before, lane] * (work[cards, lane] - earlier)
                    work[after, lane] = chance * work[share, lane]

        for lane in range(lanes):
            for label in range(labels):
                chances[first + lane, label] = work[sums + label, lane]


@in_place
def find_shoes(keys: Array, slots: Array, known: Array, count: int, rows: Array, new: Array) -> int:
    """Look keys up in a hash table that has `count` of them, adding those that it lacks.

    `slots` holds places in `known`, plus one. `rows` gets each key's place, and `new` gets the
    positions of the keys that were added. Returns how many the table now has.
    """
    mask = np.uint64(len(slots) - 1)
    had = count
    for position in range(len(keys)):
        key = keys[position]
        slot = key & mask
        while slots[slot] and known[slots[slot] - 1] != key:
            slot = (slot + np.uint64(1)) & mask
        if not slots[slot]:
            known[count] = key
            new[count - had] = position
            count += 1
            slots[slot] = count
        rows[position] = slots[slot] - 1
    return count


@in_place
def reach(
    graph: Graph,
    moves: Array,
    starts: Visits,
    first: int,
    visits: Visits,
    placed: Array,
    seen: Array,
) -> tuple[int, int]:
    """List the visits that `moves` lead to from `starts`, for as many cases as there is room.

    It begins at start `first`, and `placed` gets each start's place among the visits. `seen` is by
    node, and holds no case yet. Returns the number of visits, and the first start not done.
    """
    count = 0
    while first < len(starts.node) and count + len(seen) <= len(visits.node):
        case = starts.case[first]
        done = count
        while first < len(starts.node) and starts.case[first] == case:
            seen[starts.node[first]] = case
            visits.node[count] = starts.node[first]
            placed[first] = count
            count += 1
            first += 1
        while done < count:
            node = visits.node[done]
            visits.case[done] = case
            done += 1
            if moves[node] >= DRAWS:
                continue
            summary = graph.summary[node]
            situation = graph.target[node, moves[node]]
            for card in range(graph.child.shape[1]):
                child = graph.child[summary, card]
                if child >= 0:
                    child = graph.node[situation, child]
                    if child >= 0 and seen[child] != case:
                        seen[child] = case
                        visits.node[count] = child
                        count += 1
    return count, first


@in_place
def backward_induction(
    graph: Graph,
    nets: Nets,
    visits: Visits,
    shoes: Array,
    class_shoes: Array,
    chances: Array,
    rows: Array,
    wanted: Array,
    choose: bool,
    moves: Array,
    move_values: Array,
    state: Array,
    values: Array,
) -> None:
    """Value the moves in the mask `wanted[node]`, with `moves` followed after them.

    `chances[rows[visit]]` are the dealer's. With `choose`, each node's move becomes its best.
    `values[visit]` gets the value of the node's own move, or 0 if that is to branch. By node,
    `state` gets that value and `alive`.
    """
    denominations = shoes.shape[1]
    for visit in range(len(visits.node) - 1, -1, -1):
        node = np.uint32(visits.node[visit])
        case = np.uint32(visits.case[visit])
        row = np.uint32(rows[visit])
        mask = wanted[node]
        alive = 1.0
        for label in range(nets.natural_label + 1, chances.shape[1]):
            alive -= chances[row, label]

        if mask >> STAND & 1:
            standing = np.uint32(nets.row[node])
            value = 0.0
            for label in range(chances.shape[1]):
                value += chances[row, label] * nets.standing[standing, label]
            move_values[node, STAND] = value
        if mask >> SURRENDER & 1:
            natural = chances[row, nets.natural_label]
            value = (alive - natural) * nets.surrendering[node, 0]
            move_values[node, SURRENDER] = value + natural * nets.surrendering[node, 1]

        summary = np.uint32(graph.summary[node])
        for move in range(DRAWS):
            if not mask >> move & 1:
                continue
            situation = np.uint32(graph.target[node, move])
            bust = nets.busting[situation]
            gained = 0.0
            size = 0.0
            for each in range(denominations):
                left = shoes[case, each] - graph.counts[summary, each]
                size += left
                child = graph.common_child[summary, each]
                if child != VARIES:
                    gained += max(left, 0.0) * _over_bust(graph, state, situation, child, bust)
                    continue
                total = 0.0
                cards = 0.0
                for card in range(graph.bounds[each], graph.bounds[each + 1]):
                    copies = class_shoes[case, card] - graph.held[summary, card]
                    child = graph.child[summary, card]
                    total += copies * _over_bust(graph, state, situation, child, bust)
                    cards += copies
                if left > 0 and cards > 0:
                    gained += left * total / cards
            # Every card is first taken for a bust, which needs no node to know its `alive`.
            move_values[node, move] = bust * alive + gained / max(size, 1.0)

        best = moves[node]
        if choose:
            best = STAND if mask >> STAND & 1 else HIT
            for move in range(SPLIT):
                if mask >> move & 1 and move_values[node, move] > move_values[node, best] + EQUAL:
                    best = move
            moves[node] = best
        values[visit] = move_values[node, best] if best < SPLIT else 0.0
        state[node, 0] = values[visit]
        state[node, 1] = alive


@inlined
def _over_bust(
    graph: Graph, state: Array, situation: np.uint32, summary: int, bust: float
) -> float:
    """How much more a hand is worth than a bust would be."""
    if summary < 0:
        return 0.0
    node = graph.node[situation, summary]
    if node < 0:
        return 0.0
    return float(state[node, 0] - bust * state[node, 1])


@in_place
def propagate_reach(graph: Graph, shoe: Array, shares: Array, draws: Array, mass: Array) -> None:
    """Carry each node's `mass` on to longer hands, by its share `draws[node, move]` of each draw.

    `shares` gives each class its share of its denomination. That overlooks the classes of the cards
    held, so the result is fit for weighing hands against one another, and for no figure.
    """
    for node in range(len(mass)):
        summary = graph.summary[node]
        size = 0.0
        for each in range(len(shoe)):
            size += shoe[each] - graph.counts[summary, each]
        for move in range(DRAWS):
            situation = graph.target[node, move]
            if situation < 0:
                continue
            flow = mass[node] * draws[node, move] / max(size, 1.0)
            for each in range(len(shoe)):
                left = max(shoe[each] - graph.counts[summary, each], 0.0)
                for card in range(graph.bounds[each], graph.bounds[each + 1]):
                    child = graph.child[summary, card]
                    if child >= 0 and graph.node[situation, child] >= 0:
                        mass[graph.node[situation, child]] += flow * left * shares[card]
