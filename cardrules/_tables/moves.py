"""A hand's choices, as the small numbers that arrays hold. A set of them is a mask of bits."""

import functools

from .._hooks import Action
from .._house_actions import Choice
from .._numeric.jit import Array

HIT, DOUBLE, DOUBLE_LEAST, STAND, SURRENDER, SPLIT, REDRAW = range(7)
"""`DOUBLE` adds the most that it may. `DOUBLE_LEAST` is legal only where the least is less.
A game's house actions are the moves after `REDRAW`."""

ACTIONS = (
    Action.HIT,
    Action.DOUBLE,
    Action.DOUBLE,
    Action.STAND,
    Action.SURRENDER,
    Action.SPLIT,
    Action.REDRAW,
)
"""By move."""

DRAWS = 3
"""The moves below this one take a card."""

MASKS = 1 << 16
"""Every mask is less than this."""


def has_move(masks: Array, move: int) -> Array:
    """Whether each of some masks has a move."""
    found: Array = masks & (1 << move) != 0
    return found


def moves_in(mask: int) -> list[int]:
    return [move for move in range(int(mask).bit_length()) if mask >> move & 1]


@functools.cache
def mask_of(actions: tuple[Choice, ...], house_actions: tuple[str, ...]) -> int:
    """The mask of some actions, in which a double adds the most."""
    return sum(1 << (*ACTIONS, *house_actions).index(action) for action in actions)
