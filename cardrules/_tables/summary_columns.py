"""The arrays that hold summaries, and the compiled loop that deals a card to some of them.

A composition is known by its key, the sum of a random 64-bit number for each card (Zobrist
hashing). Sums make the key of a hand with some more cards cheap to find. Among a million
compositions, the chance that any two share a key is 1 in 37 million.
"""

from typing import NamedTuple

import numpy as np

from .._numeric.jit import Array, compiled

BUST = -1
IMPOSSIBLE = -2
"""What a card leads to, in place of a summary or a node."""

MAX_SIZE = 40

_RANDOM = np.random.SeedSequence(0).generate_state(64, np.uint64)
MIXERS = _RANDOM[:2]
"""Multipliers that mix small numbers into a key."""
KEYS = _RANDOM[2:]
"""By denomination, what a card adds to a key."""
_GROUP_KEYS = np.random.SeedSequence(1).generate_state(64, np.uint64)
"""Likewise by group, for a key of the cards held that a proof may yet tell apart."""


class Columns(NamedTuple):
    """By summary. There is room for more rows than are in use."""

    size: Array
    hard_total: Array
    low_aces: Array
    counts: Array
    key: Array
    parent: Array
    path: Array
    child: Array
    state: Array
    """Its features, as a number."""
    order: Array
    """Its cards in order, as a number."""
    proof_state: Array
    groups_key: Array
    """Stands for how many cards it holds of each of that state's groups."""
    hashed: Array
    """Mixes all that tells it from other summaries."""


class Steps(NamedTuple):
    """By class, what a card does to a summary."""

    denomination: Array
    value: Array
    is_low_ace: Array
    supply: Array
    """How many cards of its denomination there are."""
    key: Array
    state: Array
    """By the state before it too, the state after it."""
    order: Array
    """Likewise for the order."""


class ProofSteps(NamedTuple):
    """By the state of the proofs, and by class. `proof_states` defines the terms."""

    after: Array
    """The next state."""
    group: Array
    """The first class of its group, or else `NO_GROUP`."""
    supply: Array
    """How many cards of that group the shoe holds."""


def no_cards(classes: int, denominations: int) -> Columns:
    """The one row of a hand with no cards."""
    return Columns(
        size=np.zeros(1, np.int8),
        hard_total=np.zeros(1, np.int16),
        low_aces=np.zeros(1, np.int8),
        counts=np.zeros((1, denominations), np.int8),
        key=np.zeros(1, np.uint64),
        parent=np.zeros(1, np.int32),
        path=np.full((1, MAX_SIZE), -1, np.int8),
        child=np.full((1, classes), IMPOSSIBLE, np.int32),
        state=np.zeros(1, np.int32),
        order=np.ones(1, np.int32),
        proof_state=np.zeros(1, np.int32),
        groups_key=np.zeros(1, np.uint64),
        hashed=np.zeros(1, np.uint64),
    )


def with_room(columns: Columns, used: int, room: int) -> Columns:
    """A copy of the rows that are used, in longer columns."""
    longer = [np.empty((room, *column.shape[1:]), column.dtype) for column in columns]
    for column, copy in zip(columns, longer, strict=True):
        copy[:used] = column[:used]
    return Columns(*longer)


@compiled
def add_cards(
    columns: Columns,
    steps: Steps,
    proofs: ProofSteps | None,
    rows: Array,
    known: Array,
    count: int,
    limit: float,
    slots: Array,
) -> int:
    """Fill in the children of `rows`, after the `count` rows in use, and return the new count.

    A hand whose hard total passes `limit` is `BUST`. `slots` is an empty hash table for the
    children, and `known` has the rows of their size that there are already. With no `proofs`,
    numba leaves their code out.
    """
    mask = np.uint64(len(slots) - 1)
    for position in range(len(known)):
        slot = columns.hashed[known[position]] & mask
        while slots[slot]:
            slot = (slot + np.uint64(1)) & mask
        slots[slot] = known[position]

    for position in range(len(rows)):
        row = np.uint32(rows[position])
        for card in range(len(steps.key)):
            denomination = np.uint32(steps.denomination[card])
            state = steps.state[columns.state[row], card]
            order = steps.order[columns.order[row], card]
            is_left = columns.counts[row, denomination] < steps.supply[card]
            if not is_left or state == IMPOSSIBLE or order == IMPOSSIBLE:
                continue
            hard_total = columns.hard_total[row] + steps.value[card]
            if hard_total > limit:
                columns.child[row, card] = BUST
                continue

            proof_state = np.int32(0)
            groups_key = np.uint64(0)
            if proofs is not None:
                before = np.uint32(columns.proof_state[row])
                proof_state = proofs.after[before, card]
                held_alike = 0
                for place in range(columns.size[row] + 1):
                    held = columns.path[row, place] if place < columns.size[row] else card
                    held_alike += proofs.group[before, held] == proofs.group[before, card]
                    if proofs.group[proof_state, held] >= 0:
                        groups_key += _GROUP_KEYS[proofs.group[proof_state, held]]
                if proofs.group[before, card] >= 0 and held_alike > proofs.supply[before, card]:
                    continue

            key = columns.key[row] + steps.key[card]
            mixed = np.uint64(state + proof_state) * MIXERS[0] + np.uint64(order) * MIXERS[1]
            hashed = key + groups_key + mixed
            slot = hashed & mask
            new = np.uint32(slots[slot])
            while new and (
                columns.key[new] != key
                or columns.state[new] != state
                or columns.order[new] != order
                or columns.proof_state[new] != proof_state
                or columns.groups_key[new] != groups_key
            ):
                slot = (slot + np.uint64(1)) & mask
                new = np.uint32(slots[slot])
            if not new:
                new = np.uint32(count)
                count += 1
                slots[slot] = new
                columns.size[new] = columns.size[row] + 1
                columns.hard_total[new] = hard_total
                columns.low_aces[new] = columns.low_aces[row] + steps.is_low_ace[card]
                columns.key[new] = key
                columns.parent[new] = row
                columns.state[new] = state
                columns.order[new] = order
                columns.proof_state[new] = proof_state
                columns.groups_key[new] = groups_key
                columns.hashed[new] = hashed
                for each in range(columns.counts.shape[1]):
                    columns.counts[new, each] = columns.counts[row, each] + (each == denomination)
                for place in range(MAX_SIZE):
                    columns.path[new, place] = columns.path[row, place]
                columns.path[new, columns.size[row]] = card
                for each in range(len(steps.key)):
                    columns.child[new, each] = IMPOSSIBLE
            columns.child[row, card] = new
    return count
