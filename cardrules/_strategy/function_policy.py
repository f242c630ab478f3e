"""A strategy function as a policy. It is tabulated like a hook, so it runs as fast as a chart."""

import functools
from collections.abc import Callable

import numpy as np

from .._hands import Hand
from .._hooks import Action, Upcards
from .._numeric.jit import Array
from .._numeric.numbering import Numbering
from .._proving import Rule
from .._solver import Policy, forced_moves, reached_nodes
from .._tables import (
    ACTIONS,
    DOUBLE,
    DOUBLE_LEAST,
    MASKS,
    STAND,
    Rows,
    Tables,
    actions_in,
    by_upcards,
)
from ..amounts import Exact
from ..errors import CardRulesError, UnsolvableError
from .wishes import Function, Wish, Wishes, complaint, granted, insures, out_of_range, wishes_of

_RECHECKS = 500
_FAILS = -1
_EARLY = (Action.DECLINE, Action.SURRENDER)
_FIRST_CARD = (Action.DECLINE, Action.RAISE)


def function_policy(
    function: Function, tables: Tables, variations: Callable[[Policy], list[Policy]] | None = None
) -> Policy:
    """Call this inside `tabulate`, since the function may read more than the tables carry.

    If index plays will change the policy, `variations` gives the policies that they make of it.
    """
    players = tables.players
    query = tables.rulings.query(function, Rule(function, _asking_for_wishes), "The strategy")
    decides = (players.size >= 2) & (players.legal != 1 << STAND)
    may_insure = np.zeros_like(players.early)
    may_insure[:, players.openings] = [[bool(each.insurance)] for each in tables.openings]
    is_asked = decides | players.early | may_insure
    asked = Rows(players.hands, np.flatnonzero(is_asked.any(axis=0)))
    answers: Numbering[Wishes] = Numbering([()])
    answer = by_upcards(query, asked, Rows(tables.shown), encode=answers.number)
    tables.require_proofs()
    query.require_pure(_RECHECKS)

    moves = forced_moves(players)
    decisions = answer * MASKS + players.legal
    for decision in np.unique(decisions[decides]).tolist():
        number, mask = divmod(decision, MASKS)
        wish = granted(answers[number], actions_in(mask))
        ups, nodes = np.nonzero(decides & (decisions == decision))
        moves[ups, nodes] = _FAILS if wish is None else _moves_for(wish, tables, nodes)
    yields = np.array([granted(each, _EARLY) == Wish(Action.SURRENDER) for each in answers])
    failed = moves == _FAILS
    moves[failed] = STAND
    policy = Policy(
        moves,
        early=players.early & yields[answer],
        insures=may_insure & np.array(list(map(insures, answers)))[answer],
        raises=_first_card_raises(function, tables),
    )

    # A function need not know what to do with hands that its own play never leads to.
    played = variations(policy) if variations else [policy]
    for up, node in np.argwhere(failed & reached_nodes(tables, *played))[:1].tolist():
        raise _refusal(answers[answer[up, node]], tables, up, node)
    return policy


def _amounts(tables: Tables, nodes: Array, move: int) -> Array:
    """What a double adds at each node, or None where it has no such size."""
    players = tables.players
    added = [each.raises[-1] if each.raises else None for each in players.situations]
    amounts: Array = np.array([*added, None], object)[players.target[nodes, move]]
    return amounts


def _moves_for(wish: Wish, tables: Tables, nodes: Array) -> Array | int:
    if wish.amount is None:
        return ACTIONS.index(wish.action)
    sizes = (DOUBLE, DOUBLE_LEAST)
    return np.select(
        [_amounts(tables, nodes, move) == wish.amount for move in sizes], sizes, _FAILS
    )


def _refusal(wishes: Wishes, tables: Tables, up: int, node: int) -> CardRulesError:
    hand = tables.players.hands.example(node)
    upcards = tables.shown.cards(up)
    legal = actions_in(tables.players.legal[up, node])
    wish = granted(wishes, legal)
    if wish is None or wish.amount is None:
        return complaint(wishes, hand, upcards, legal)
    least, most = tables.game.referee.raise_limits(hand)
    if not least <= wish.amount <= most:
        return out_of_range(wish, hand, upcards, least, most)
    return UnsolvableError(
        f"The strategy chooses {wish}, but the tables carry only the least and the most that a "
        "double may add."
    )


def _first_card_raises(function: Function, tables: Tables) -> dict[int, Exact]:
    most = tables.game.referee.first_card_raise
    if not most:
        return {}
    players = tables.players
    rule = Rule(function, _asking_for_first_wishes)
    query = tables.rulings.query((function, Action.RAISE), rule, "The strategy")
    regions = query.regions(Rows(players.hands, players.first_cards))
    tables.require_proofs()
    raises: dict[int, Exact] = {}
    for (rows,), wishes in regions:
        wish = granted(wishes, _FIRST_CARD)
        if wish is None:
            raise complaint(wishes, rows.example, (), _FIRST_CARD)
        if wish.amount is not None and wish.amount > most:
            raise out_of_range(wish, rows.example, (), 0, most)
        if wish.action is Action.RAISE:
            raises |= dict.fromkeys(rows.index.tolist(), wish.amount or most)
    return raises


def _asking_for_wishes(function: Function) -> Callable[[Hand, Upcards], Wishes]:
    return functools.partial(wishes_of, function)


def _asking_for_first_wishes(function: Function) -> Callable[[Hand], Wishes]:
    return lambda hand: wishes_of(function, hand, ())
