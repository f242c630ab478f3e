"""Playing by a user's function, which is tabulated like a hook, and so runs as fast as a chart.

The function takes a hand and the up-cards. It answers with a move, or with several in order of
preference.
"""

import functools
import itertools
from collections.abc import Callable, Sequence
from fractions import Fraction

import attrs
import numpy as np

from .._hands import Hand
from .._hooks import Action, Upcards
from .._numeric.jit import Array
from .._numeric.numbering import Numbering
from .._proving import Rule
from .._solver import Policy, Raises, forced_moves, reached_nodes
from .._tables import (
    ACTIONS,
    DOUBLE,
    DOUBLE_LEAST,
    MASKS,
    STAND,
    Rows,
    Tables,
    by_upcards,
)
from ..amounts import Amount, Exact, money_text, read_number
from ..errors import CardRulesError, InputError, UnsolvableError, quote
from ..play._round import Round
from .move import EARLY_ACTIONS, FIRST_CARD_ACTIONS, TAKE_AMOUNTS, StrategyMove, opening_bet
from .protocol import Strategy, Variations

_RECHECKS = 500
_FAILS = -1

_Choice = Action | str | tuple[Action | str, Amount]
Function = Callable[[Hand, Upcards], _Choice | Sequence[_Choice]]

_ACTIONS = {action.value: action for action in Action}

Preferences = tuple[StrategyMove, ...] | str
"""Moves in order of preference, or else what went wrong in the function. That is an error only if
play reaches the hand."""


@attrs.frozen
class FunctionStrategy(Strategy):
    """Makes the first legal move of those that a function gives."""

    function: Function
    name: str

    @property
    def code(self) -> Function:
        return self.function

    def move(self, round: Round) -> StrategyMove:
        hand = round.hand
        assert hand is not None
        legal = round.legal_actions
        preferences = _ask(self.function, hand, round.upcards)
        if Action.INSURE in legal:
            return StrategyMove(Action.INSURE if _insures(preferences) else Action.DECLINE)
        move = _first_allowed(preferences, legal)
        if move is None:
            raise _no_legal_move(preferences, hand, round.upcards, legal)
        if move.amount is not None:
            least, most = (money / opening_bet(round) for money in round.amounts[move.action])
            if not least <= move.amount <= most:
                raise _out_of_range(move, hand, round.upcards, least, most)
        return move

    def policy(self, tables: Tables, variations: Variations | None = None) -> Policy:
        return _function_policy(self.function, tables, variations)


def _function_policy(function: Function, tables: Tables, variations: Variations | None) -> Policy:
    players = tables.players
    query = tables.rulings.query(function, Rule(function, _asking), "The strategy")
    decides = ~players.is_owed & (players.legal != 1 << STAND)
    may_insure = np.zeros_like(players.early)
    may_insure[:, players.openings] = [[bool(each.insurance)] for each in tables.openings]
    is_asked = decides | players.early | may_insure
    asked = Rows(players.hands, np.flatnonzero(is_asked.any(axis=0)))
    answers: Numbering[Preferences] = Numbering([()])
    answer = by_upcards(query, asked, Rows(tables.shown), encode=answers.number)
    tables.require_proofs()
    query.require_pure(_RECHECKS)

    moves = forced_moves(players)
    decisions = answer * MASKS + players.legal
    for decision in np.unique(decisions[decides]).tolist():
        number, mask = divmod(decision, MASKS)
        move = _first_allowed(answers[number], players.actions_in(mask))
        ups, nodes = np.nonzero(decides & (decisions == decision))
        moves[ups, nodes] = _FAILS if move is None else _moves_for(move, tables, nodes)
    yields = np.array(
        [_first_allowed(each, EARLY_ACTIONS) == StrategyMove(Action.SURRENDER) for each in answers]
    )
    failed = moves == _FAILS
    moves[failed] = STAND
    policy = Policy(
        moves,
        early=players.early & yields[answer],
        insures=may_insure & np.array(list(map(_insures, answers)))[answer],
        raises=tuple(
            [
                _first_card_raises(function, tables, most)
                for most in tables.game.referee.deal.raises.values()
            ]
        ),
    )

    # A function need not know what to do with hands that its own play never leads to.
    played = variations(policy) if variations else [policy]
    for up, node in np.argwhere(failed & reached_nodes(tables, *played))[:1].tolist():
        raise _refusal(answers[answer[up, node]], tables, up, node)
    return policy


def _amounts(tables: Tables, nodes: Array, move: int) -> Array:
    """What a double adds at each node, or None where it has no such size."""
    players = tables.players
    added = [each[-1] if each else None for each in players.situations.facts("raises")]
    amounts: Array = np.array([*added, None], object)[players.target[nodes, move]]
    return amounts


def _moves_for(move: StrategyMove, tables: Tables, nodes: Array) -> Array | int:
    if move.amount is None:
        return ACTIONS.index(move.action)
    sizes = (DOUBLE, DOUBLE_LEAST)
    return np.select(
        [_amounts(tables, nodes, size) == move.amount for size in sizes], sizes, _FAILS
    )


def _refusal(preferences: Preferences, tables: Tables, up: int, node: int) -> CardRulesError:
    hand = tables.players.hands.example(node)
    upcards = tables.shown.cards(up)
    legal = tables.players.actions_in(tables.players.legal[up, node])
    move = _first_allowed(preferences, legal)
    if move is None or move.amount is None:
        return _no_legal_move(preferences, hand, upcards, legal)
    least, most = tables.game.referee.raise_limits(hand)
    if not least <= move.amount <= most:
        return _out_of_range(move, hand, upcards, least, most)
    return UnsolvableError(
        f"The strategy chooses {move}, but the tables carry only the least and the most that a "
        "double may add."
    )


def _first_card_raises(function: Function, tables: Tables, most: Exact) -> Raises:
    players = tables.players
    rule = Rule(function, _asking_about_first_card)
    query = tables.rulings.query((function, Action.RAISE), rule, "The strategy")
    regions = query.regions(Rows(players.hands, players.as_dealt(1)))
    tables.require_proofs()
    raises: Raises = {}
    for (rows,), preferences in regions:
        move = _first_allowed(preferences, FIRST_CARD_ACTIONS)
        if move is None:
            raise _no_legal_move(preferences, rows.example, (), FIRST_CARD_ACTIONS)
        if move.amount is not None and move.amount > most:
            raise _out_of_range(move, rows.example, (), 0, most)
        if move.action is Action.RAISE:
            raises |= dict.fromkeys(
                itertools.product(range(len(players.legal)), rows.index.tolist()),
                move.amount or most,
            )
    return raises


def _asking(function: Function) -> Callable[[Hand, Upcards], Preferences]:
    return functools.partial(_ask, function)


def _asking_about_first_card(function: Function) -> Callable[[Hand], Preferences]:
    return lambda hand: _ask(function, hand, ())


def _ask(function: Function, hand: Hand, upcards: Upcards) -> Preferences:
    """Ask a strategy function about a hand."""
    try:
        answer = function(hand, upcards)
    except Exception as error:
        return f"raised {type(error).__name__}: {error}"
    if move := _read_move(answer):
        return (move,)
    if isinstance(answer, list | tuple):
        preferences = tuple(filter(None, map(_read_move, answer)))
        if len(preferences) == len(answer):
            return preferences
    return f"answered {quote(answer)}"


def _read_move(given: object) -> StrategyMove | None:
    if isinstance(given, str):
        if given in _ACTIONS:
            return StrategyMove(_ACTIONS[given])
        given = given.split(":", 1)
    match given:
        case [str(name), number] if name in TAKE_AMOUNTS:
            amount = read_number(number)
            if name == Action.RAISE and amount == 0:
                return StrategyMove(Action.DECLINE)
            if amount is not None and amount >= 0:
                return StrategyMove(_ACTIONS[name], amount=amount)
    return None


def _first_allowed(preferences: Preferences, legal: Sequence[Action]) -> StrategyMove | None:
    """The first move that is legal, if any.

    An offer, such as a first-card raise or early surrender, is taken only as a first move. A move
    to insure is no part of that order: see `_insures`.
    """
    if isinstance(preferences, str):
        return None
    if Action.DECLINE in legal:
        first = _first_but(Action.INSURE, preferences)
        return first if first.action in legal else StrategyMove(Action.DECLINE)
    return next((move for move in preferences if move.action in legal), None)


def _insures(preferences: Preferences) -> bool:
    """Whether insurance is the first move, or follows only a surrender, which is offered before it.

    Even a natural is offered insurance. A function need not know that hand, so a failure declines.
    """
    if isinstance(preferences, str):
        return False
    return _first_but(Action.SURRENDER, preferences).action is Action.INSURE


def _first_but(action: Action, preferences: tuple[StrategyMove, ...]) -> StrategyMove:
    return next(
        (move for move in preferences if move.action is not action), StrategyMove(Action.DECLINE)
    )


def _no_legal_move(
    preferences: Preferences, hand: Hand, upcards: Upcards, legal: Sequence[Action]
) -> InputError:
    """The error for a hand at which none of the moves is legal."""
    if isinstance(preferences, str):
        what = preferences
        advice = (
            "It takes (hand, upcards), and answers with an Action. A double or a raise may have "
            "an amount, in opening bets: (Action.DOUBLE, 0.5)."
        )
    else:
        what = f"chose {' or '.join(map(str, preferences)) or 'nothing'}"
        advice = "It can answer with several, in order of preference: (Action.DOUBLE, Action.HIT)."
    place = _place(hand, upcards)
    return InputError(f"{place} the strategy {what}, where it may {', '.join(legal)}. {advice}")


def _out_of_range(
    move: StrategyMove, hand: Hand, upcards: Upcards, least: Fraction | int, most: Fraction | int
) -> InputError:
    """The error for an amount that the game does not allow."""
    return InputError(
        f"{_place(hand, upcards)} the strategy chose {move}, where it may add from "
        f"{money_text(least)} to {money_text(most)} opening bets."
    )


def _place(hand: Hand, upcards: Upcards) -> str:
    if not upcards:
        return f"For {hand!r}"
    return f"For {hand!r} against {' '.join(map(str, upcards))}"
