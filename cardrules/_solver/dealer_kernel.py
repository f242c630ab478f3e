"""The compiled loop over the dealer's hands, which works on many shoes side by side."""

from typing import NamedTuple

import numpy as np

from .._numeric.jit import Array, compiled

LANES = 224
"""How many shoes `dealer_chances` works on side by side. With a power of two, its rows would
crowd into a few sets of the processor's cache."""


class Steps(NamedTuple):
    """A walk over the dealer's hands, depth first, that multiplies out the chance of each.

    A step draws a card of a `denomination`, as card number `depth` after the up-cards, with
    `earlier` such cards drawn before it. It then adds `weight` times the chance so far to its
    `label`, or if that is -1 it keeps the chance for the longer hands that follow.

    A step at depth 0 stands for the up-cards. It draws a spare denomination, which is certain.
    """

    bounds: Array
    """By up-card index, its first step."""
    depth: Array
    denomination: Array
    earlier: Array
    label: Array
    weight: Array


class Lanes(NamedTuple):
    """Room for `dealer_chances` to work in, with a column for each shoe."""

    size: Array
    """One row: how many cards the shoe holds."""
    left: Array
    """By denomination. The last row is the spare, and holds 1."""
    sums: Array
    """By label."""
    per_card: Array
    """By depth, the chance of one card of the shoe being drawn next."""
    so_far: Array
    """By depth, the chance of the earlier cards, and then of one given card. Row 0 holds 1."""


@compiled
def dealer_chances(
    steps: Steps,
    ups: Array,
    shoes: Array,
    removal: Array,
    counts: Array,
    held: Array,
    room: Lanes,
    chances: Array,
) -> None:
    """As `DealerChances.fill`. Shoes that follow one another share a walk if they can."""
    size, left, sums, per_card, so_far = room
    first = 0
    while first < len(removal):
        up = ups[removal[first]]
        lanes = 0
        while lanes < LANES and first + lanes < len(removal) and ups[removal[first + lanes]] == up:
            shoe = np.uint32(removal[first + lanes])
            hand = np.uint32(held[first + lanes])
            total = 0.0
            for each in range(shoes.shape[1]):
                copies = shoes[shoe, each] - counts[hand, each]
                left[each, np.uint32(lanes)] = copies
                total += copies
            size[0, np.uint32(lanes)] = total
            lanes += 1
        for label in range(len(sums)):
            for lane in range(lanes):
                sums[label, lane] = 0

        deepest = -1
        for step in range(steps.bounds[up], steps.bounds[up + 1]):
            depth = np.uint32(steps.depth[step])
            drawn = np.uint32(steps.denomination[step])
            earlier = steps.earlier[step]
            if steps.label[step] >= 0:
                end = np.uint32(steps.label[step])
                weight = steps.weight[step]
                for lane in range(lanes):
                    chance = so_far[depth, lane] * (left[drawn, lane] - earlier)
                    sums[end, lane] += weight * chance
                continue
            if depth > deepest:  # The first hand of this depth.
                deepest = steps.depth[step]
                for lane in range(lanes):
                    per_card[depth, lane] = 1 / max(size[0, lane] - depth, 1.0)
            deeper = np.uint32(depth + 1)
            for lane in range(lanes):
                chance = so_far[depth, lane] * (left[drawn, lane] - earlier)
                so_far[deeper, lane] = chance * per_card[depth, lane]

        for lane in range(lanes):
            for label in range(len(sums)):
                chances[np.uint32(first + lane), label] = sums[label, lane]
        first += lanes
