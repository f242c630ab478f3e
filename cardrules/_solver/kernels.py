"""The compiled loops over the player's hands.

They work on *visits*. A visit is a node in one removal, where removal `c` draws from `shoes[c]`,
counted by denomination, less the hand's own cards. A removal's visits lie together, shorter hands
first, so a backward pass over them meets every hand after the hands that it draws to.

The next card's denomination is drawn from the cards left. Its class is then drawn from
`class_shoes[c]`, which lacks only the cards whose class is known. That is exact, since a card whose
class nobody has looked at changes nobody's chance of a class within its denomination.

Two removals are *alike* if they differ only in `class_shoes`. Most hands are worth the same in
both, since no card that they may yet draw has a class that matters. Such a hand is visited just
once in a run of removals that are alike.

Each loop is plain and is given its arrays, since that compiles fastest. An unsigned index saves
numba's test for a negative one.
"""

from typing import Any, NamedTuple

import numpy as np

from .._numeric.jit import Array, compiled, inlined
from .._tables import DRAWS, HIT, SPLIT, STAND, SURRENDER

EQUAL = 1e-12
"""Values this close are equal. Rounding must not choose, as a split hand's shoe may part them."""


class Graph(NamedTuple):
    """The player's graph, as compiled code takes it."""

    summary: Array
    """By node."""
    situation: Array
    """By node."""
    target: Array
    """By node and move, the situation after a draw."""
    after: Array
    """By move, node and denomination, the node after a draw. It is the number of nodes, which is no
    node, if the hand busts, if the card cannot come, or if its class matters."""
    pips: Array
    """By summary, what its cards add up to."""
    counts: Array
    """By summary and denomination, the cards held."""
    top_value: int
    """The most that one card counts."""


class ByClass(NamedTuple):
    """The draws at which a card's class matters.

    Most games have none. The loops are then given None, and numba leaves their code for it out.
    """

    varies: Array
    """By summary and denomination, whether its classes lead to different summaries."""
    any_varies: Array
    """By summary."""
    is_needed: Array
    """By node, with a spare: whether its value may differ between removals that are alike."""
    child: Array
    """By summary and class, the summary after a card."""
    node: Array
    """By situation and summary, the node, or -1 for a bust."""
    held: Array
    """By summary and class, the cards held."""
    denomination: Array
    """By class."""
    bounds: Array
    """By denomination, its first class."""


class Nets(NamedTuple):
    """What each way of finishing a hand nets."""

    row: Array
    """By node, its row of `standing`."""
    standing: Array
    """By row and label, how much more than `commonest` it nets."""
    commonest: Array
    """By row, the net against the dealer's commonest ending, which needs no label."""
    natural_label: int
    """A natural that no peek finds. The labels after this one end the round at the peek."""
    busting: Array
    """By situation."""
    surrendering: Array
    """By node: without a dealer's natural, and with one."""


class Removals(NamedTuple):
    """Each is an up-card index and a policy, with perhaps some more cards gone from the shoe."""

    up: Array
    policy: Array
    """Its row of the moves."""
    shoes: Array
    class_shoes: Array
    key: Array
    """Equal for removals that have the same up-card index and `shoes`."""


class Starts(NamedTuple):
    """New hands, sorted by removal. Those of one removal are all of one size."""

    node: Array
    removal: Array


class Visits(NamedTuple):
    node: Array
    removal: Array
    held: Array
    """The summary of the cards that the dealer's shoe lacks, besides the removal's."""


class Results(NamedTuple):
    value: Array
    """By visit, that of the node's own move."""
    alive: Array
    """By visit."""
    by_move: Array
    """By move, policy and node. If nobody is to read it, it has room for just one hand.

    The values of splits and house moves must be there already, or else in `value`.
    """


@compiled
def reach(
    graph: Graph,
    by_class: ByClass | None,
    removals: Removals,
    moves: Array,
    starts: Starts,
    first: int,
    visits: Visits,
    placed: Array,
    seen: Array,
    pips: Array,
) -> tuple[int, int]:
    """List the visits that `moves` lead to from `starts`, for as many removals as there is room.

    It begins at start `first`, and `placed` gets each start's place among the visits. `seen` is by
    node, with a spare, and holds no removal yet. By removal, `pips` gets the most that its hand
    can add up to. Returns the number of visits, and the first start not done.
    """
    count = 0
    most = 0
    first_alike = starts.removal[first]
    while first < len(starts.node) and count + len(seen) <= len(visits.node):
        removal = starts.removal[first]
        policy = np.uint32(removals.policy[removal])
        if (
            removals.policy[first_alike] != removals.policy[removal]
            or removals.key[first_alike] != removals.key[removal]
        ):
            first_alike = removal
            most = 0
        done = count
        seen[-1] = removal
        while first < len(starts.node) and starts.removal[first] == removal:
            seen[starts.node[first]] = removal
            visits.node[count] = starts.node[first]
            placed[first] = count
            count += 1
            first += 1
        drawn_to = count
        while done < count:
            visit = np.uint32(done)
            node = np.uint32(visits.node[visit])
            move = moves[policy, node]
            summary = np.uint32(graph.summary[node])
            visits.removal[visit] = removal
            # What a hit is worth over a bust does not turn on the dealer's chances. So such visits
            # share one shoe, but for those whose own value is wanted.
            visits.held[visit] = 0 if move == HIT and done >= drawn_to else summary
            could_reach = graph.pips[summary] + (graph.top_value if move < DRAWS else 0)
            if could_reach > most:
                most = could_reach
            done += 1
            if move >= DRAWS:
                continue
            # With no branch, each child is written down, and stays only if it is new.
            for each in range(graph.after.shape[2]):
                child = graph.after[np.uint8(move), node, each]
                since = first_alike
                if by_class is not None:
                    since = removal if by_class.is_needed[child] else first_alike
                visits.node[np.uint32(count)] = child
                count += seen[child] < since
                seen[child] = removal
            if by_class is None or not by_class.any_varies[summary]:
                continue
            for card in range(len(by_class.denomination)):
                drawn = by_class.child[summary, card]
                if drawn >= 0 and by_class.varies[summary, by_class.denomination[card]]:
                    child = by_class.node[graph.target[node, move], drawn]
                    since = removal if by_class.is_needed[child] else first_alike
                    visits.node[count] = child
                    count += seen[child] < since
                    seen[child] = removal
        pips[removal] = most
    return count, first


@compiled
def backward_induction(
    graph: Graph,
    by_class: ByClass | None,
    nets: Nets,
    removals: Removals,
    visits: Visits,
    chances: Array,
    rows: Array,
    wanted: Array,
    choose: bool,
    moves: Array,
    over_bust: Array,
    results: Results,
) -> None:
    """Value the moves in the mask `wanted[policy, node]`, with `moves` followed after them.

    `chances[rows[visit]]` are the dealer's. With no `rows`, `results` must hold all that turns on
    them already: `alive`, and the values of standing and surrendering, which no mask may ask for.

    With `choose`, each node's move becomes its best.
    `over_bust[node]` gets how much more a hand is worth than a bust would be. Its last place, which
    is no node's, must hold 0.
    """
    by_move = results.by_move
    keeps_moves = by_move.shape[2] > 1
    count = len(visits.node)
    first = end = 0
    for step in range(count):
        if step == end:  # The next removal's visits begin here.
            first = step
            while end < count and visits.removal[np.uint32(end)] == visits.removal[first]:
                end += 1
        visit = np.uint32(first + end - 1 - step)
        node = np.uint32(visits.node[visit])
        removal = np.uint32(visits.removal[visit])
        policy = np.uint32(removals.policy[removal])
        at_policy = np.uint32(policy * keeps_moves)
        at_node = np.uint32(node * keeps_moves)
        mask = wanted[policy, node]
        row = np.uint32(0)
        if len(rows):
            row = np.uint32(rows[visit])
            alive = 1.0
            for label in range(nets.natural_label + 1, chances.shape[1]):
                alive -= chances[row, np.uint32(label)]
            results.alive[visit] = alive
        alive = results.alive[visit]

        if mask >> STAND & 1:
            standing = np.uint32(nets.row[node])
            value = nets.commonest[standing]
            for label in range(chances.shape[1]):
                value += chances[row, label] * nets.standing[standing, label]
            by_move[STAND, at_policy, at_node] = value
        if mask >> SURRENDER & 1:
            natural = chances[row, nets.natural_label]
            value = (alive - natural) * nets.surrendering[node, 0]
            value += natural * nets.surrendering[node, 1]
            by_move[SURRENDER, at_policy, at_node] = value

        summary = np.uint32(graph.summary[node])
        for move in range(DRAWS):
            if not mask >> move & 1:
                continue
            situation = np.uint32(graph.target[node, move])
            gained = 0.0
            size = 0.0
            for each in range(removals.shoes.shape[1]):
                left = removals.shoes[removal, each] - graph.counts[summary, each]
                size += left
                gained += max(left, 0.0) * over_bust[graph.after[move, node, each]]
            if by_class is not None and by_class.any_varies[summary]:
                gained += _gained_by_class(
                    by_class,
                    removals.shoes[removal],
                    removals.class_shoes[removal],
                    graph.counts[summary],
                    summary,
                    situation,
                    over_bust,
                )
            # Every card is first taken for a bust, which needs no node to know its `alive`.
            value = nets.busting[situation] * alive + gained / max(size, 1.0)
            by_move[move, at_policy, at_node] = value

        best = moves[policy, node]
        if choose and mask != 1 << best:
            best = STAND if mask >> STAND & 1 else HIT
            to_beat = by_move[best, at_policy, at_node] + EQUAL
            move = 0
            while mask >> move:
                if mask >> move & 1 and by_move[move, at_policy, at_node] > to_beat:
                    best = move
                    to_beat = by_move[move, at_policy, at_node] + EQUAL
                move += 1
            moves[policy, node] = best
        if best < SPLIT or keeps_moves:
            results.value[visit] = by_move[np.uint32(best), at_policy, at_node]
        value = results.value[visit]
        over_bust[node] = value - nets.busting[np.uint32(graph.situation[node])] * alive


@inlined
def _gained_by_class(
    by_class: ByClass,
    shoe: Array,
    class_shoe: Array,
    counts: Array,
    summary: Any,
    situation: Any,
    over_bust: Array,
) -> float:
    """The sum of `over_bust` over the cards left, of the denominations whose classes matter."""
    gained = 0.0
    for each in range(len(shoe)):
        left = shoe[each] - counts[each]
        if not by_class.varies[summary, each] or left <= 0:
            continue
        total = 0.0
        cards = 0.0
        for card in range(np.uint32(by_class.bounds[each]), np.uint32(by_class.bounds[each + 1])):
            copies = class_shoe[card] - by_class.held[summary, card]
            drawn = by_class.child[summary, card]
            if drawn >= 0:
                total += copies * over_bust[by_class.node[situation, np.uint32(drawn)]]
            cards += copies
        if cards > 0:
            gained += left * total / cards
    return gained


@compiled
def propagate_reach(
    graph: Graph,
    child_of: Array,
    node_of: Array,
    shoe: Array,
    denominations: Array,
    shares: Array,
    moves: Array,
    stray: float,
    mass: Array,
) -> None:
    """Carry each node's `mass` on to longer hands, by its move, and a `stray` share by each draw.

    `child_of` and `node_of` are as in `ByClass`. Each class has one of the `denominations`, and one
    of the `shares` of it. That overlooks the classes of the cards held, so the result is fit for
    weighing hands against one another, and for no figure.
    """
    for node in range(len(mass)):
        if not mass[node]:
            continue
        summary = np.uint32(graph.summary[node])
        for move in range(DRAWS):
            if graph.target[node, move] < 0:
                continue
            situation = np.uint32(graph.target[node, move])
            size = 0.0
            for each in range(len(shoe)):
                size += shoe[each] - graph.counts[summary, each]
            flow = mass[node] * ((moves[node] == move) + stray) / max(size, 1.0)
            for card in range(len(shares)):
                child = child_of[summary, card]
                if child >= 0:
                    child = node_of[situation, np.uint32(child)]
                if child >= 0:
                    drawn = np.uint32(denominations[card])
                    left = max(shoe[drawn] - graph.counts[summary, drawn], 0.0)
                    mass[np.uint32(child)] += flow * left * shares[card]
