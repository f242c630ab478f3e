"""Where each house action, and the redraw, takes a hand.

Such a move takes no card itself. It *jumps* to another node: the cards that are kept, in a
situation that has the move in its history, and is owed the cards that the move draws. One that
settles the hand has a verdict instead.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .._hooks import Action
from .._house_actions import HouseAction
from .._numeric.jit import Array
from .._numeric.numbering import Numbering
from .._referee import Verdict
from ..errors import UnsolvableError
from .card_classes import Tokens
from .detail import Detail, Feature, HandDetail
from .domains import Hands
from .refinement import FEW_ORDERS, MAX_ORDERS, DetailError
from .situations import Situation
from .summaries import Summaries, count_orders_of

MAX_DISCARDS = 4
MAX_REPEATS = 16
"""How often one hand may take an action that discards, or any other that draws no card."""


class HouseMove(NamedTuple):
    """One action's part of the player's graph. The arrays hold -1 where it is never legal."""

    action: HouseAction
    target: Array
    """By node, the node that it jumps to."""
    discard: Array
    """By node, a place in `discards`."""
    discards: list[Tokens]
    verdict: Array
    """For an action that settles: by up-card index and node, a place in `verdicts`."""
    verdicts: list[Verdict]

    @property
    def nets(self) -> Array:
        """Likewise, that verdict's net, or 0."""
        nets: Array = np.array([*(float(each.net) for each in self.verdicts), 0.0])[self.verdict]
        return nets


class Jumps(NamedTuple):
    """Where an action takes some hands of one size."""

    summary: Array
    situation: Array
    discard: Array


def jumps(
    action: HouseAction,
    hands: Hands,
    rows: Array,
    discards: Numbering[Tokens],
    number: Callable[[Situation, int], int],
) -> Jumps:
    """`number` gives a situation's number, for a hand that is asked when it has so many cards."""
    size = hands.size.item(0)
    kept = action._cards_kept(size)

    def after(situation: Situation) -> int:
        history = action._history_after(situation.history, size)
        _require_an_end(
            action,
            history.redrawn if action.name == Action.REDRAW else history.taken.count(action.name),
        )
        moved = Situation(history, situation.hand_count, action.draws, action.ends)
        return number(moved, kept + action.draws)

    before, which = np.unique(hands.situation[rows], return_inverse=True)
    situation = np.array([after(hands.situations[each]) for each in before.tolist()], np.int32)[
        which
    ]
    summary = hands.summary[rows]
    if kept == size:
        return Jumps(summary, situation, np.full(len(rows), discards.number(())))

    summaries = hands.summaries
    _require_known_cards(action, summaries, np.unique(summary))
    discard = [
        discards.number(tuple(sorted(summaries.tokens_in(row)[kept:]))) for row in summary.tolist()
    ]
    remaining = summaries.parent[summary] if kept else np.zeros_like(summary)
    return Jumps(remaining, situation, np.array(discard))


def _require_an_end(action: HouseAction, times: int) -> None:
    ends_in_a_bust = action.draws and not action.discards
    most = MAX_DISCARDS if action.discards else MAX_REPEATS
    if times <= most or ends_in_a_bust:
        return
    if action.name == Action.REDRAW:
        raise RedrawnTooOftenError
    raise UnsolvableError(
        f"The house action {action.name} can be taken over {most} times by one hand, the solver's "
        f'limit. Have its `when` look at hand.took("{action.name}").'
    )


class RedrawnTooOftenError(Exception):
    """Which rule allows it is for the caller to say."""


def _require_known_cards(action: HouseAction, summaries: Summaries, rows: Array) -> None:
    """Ask for more detail, unless every hand of a row discards the same cards and keeps alike."""
    classes = summaries.classes
    rows = rows[~summaries.is_ordered(rows)]
    has_classes = classes.by_denomination(np.array(summaries.tokens) < len(classes)) > 0
    # A summary forgets the classes of its cards once they no longer matter to this hand.
    lacks_class = (summaries.counts[rows][:, has_classes] > 0).any(axis=1)
    lacks_order = np.zeros(len(rows), bool)
    if action.discards == "last":
        lacks_order = _differ_before_last_card(summaries, rows, draws=action.draws > 0)
    if not (lacks_class | lacks_order).any():
        return

    name = f"the house action {action.name}"
    ordered = frozenset(map(summaries.values, rows[lacks_class | lacks_order].tolist()))
    orders = count_orders_of(ordered, classes, is_dealer=False)
    lacks_last = Feature.LAST not in summaries.detail.features
    if orders > FEW_ORDERS and lacks_last and not lacks_class.any():
        raise DetailError(Detail(player=HandDetail(frozenset([Feature.LAST]))), name)
    if orders <= MAX_ORDERS:
        raise DetailError(Detail(player=HandDetail(ordered=ordered)), name)
    raise UnsolvableError(
        f"The solver must follow each card of a hand that may take {name}, and too many hands may. "
        "Offer it only to hands of a few cards."
    )


def _differ_before_last_card(summaries: Summaries, rows: Array, *, draws: bool) -> Array:
    """Whether each row can be reached by hands that would fare unlike without their last card."""
    place_of = np.full(len(summaries) + 2, -1)  # The spare places are for negative children.
    place_of[rows] = np.arange(len(rows))
    parents, cards = np.nonzero(place_of[summaries.child] >= 0)
    places = place_of[summaries.child[parents, cards]]
    examples = summaries.parent[rows][places]
    # A hand that is dealt another card at once has only to lead to the same rows.
    differs = parents != examples
    if draws:
        differs = (summaries.child[parents] != summaries.child[examples]).any(axis=1)
    return np.bincount(places, differs, len(rows)) > 0
