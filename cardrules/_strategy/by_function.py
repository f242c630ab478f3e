"""Playing by a user's function, which is tabulated like a hook, and so runs as fast as a chart.

The function takes a hand and the up-cards. It answers with a move, or with several in order of
preference. Among them it may give the hand's points for a switch.
"""

import functools
import itertools
from collections.abc import Callable, Container, Sequence
from fractions import Fraction

import attrs
import numpy as np

from .._hands import Hand
from .._hooks import Action, Upcards
from .._house_actions import Choice
from .._numeric.jit import Array
from .._numeric.numbering import Numbering
from .._proving import Rule
from .._solver import Policy, forced_moves, reached_nodes
from .._tables import (
    DOUBLE,
    DOUBLE_LEAST,
    MASKS,
    STAND,
    Rows,
    Tables,
    by_upcards,
)
from .._variant import Variant
from ..amounts import Amount, Exact, money_text, read_number, simplest
from ..errors import CardRulesError, InputError, UnsolvableError, quote
from ..play._round import Round
from ..play._state import PLAY, Phase
from .move import TAKE_AMOUNTS, StrategyMove, opening_bet
from .offers import Asked, Offers, gains_by_switching
from .protocol import Strategy, Variations

_RECHECKS = 500
_FAILS = -1

_Choice = Action | str | tuple[Action | str, Amount]
Function = Callable[[Hand, Upcards], _Choice | Sequence[_Choice]]

_ACTIONS = {action.value: action for action in Action}
_PLAIN_MOVES = {action.value: StrategyMove(action) for action in Action if action != Action.SWITCH}
_PLAIN_ANSWERS: dict[object, tuple[StrategyMove, ...]] = {
    **{word: (move,) for word, move in _PLAIN_MOVES.items()},
    **{
        words: tuple(map(_PLAIN_MOVES.__getitem__, words))
        for count in (1, 2, 3)
        for words in itertools.permutations(_PLAIN_MOVES, count)
    },
}
"""The commonest answers, ready read."""
_DECLINING = _PLAIN_MOVES[Action.DECLINE]
_SWITCHING = Phase.SWITCH  # Looking a member up on its enum is slow.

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
        state = round._state  # The round's own properties would add a twentieth to a simulation.
        if state.phase is _SWITCHING:
            return self._at_the_switch(round)
        hand = state.hands[state.seat][state.index]
        upcards = state.upcards
        legal = state.legal
        preferences = _ask(self.function, state.referee.house_actions, hand, upcards)
        if state.phase is PLAY:
            move = _first_allowed(preferences, legal)
        else:
            move = _answer(preferences, _ACTIONS[legal[-1]], round.game)
        if move is None:
            raise _no_legal_move(preferences, hand, upcards, legal)
        if move.amount is not None:
            least, most = (money / opening_bet(round) for money in round.amounts[move.action])
            if not least <= move.amount <= most:
                raise _out_of_range(move, hand, upcards, least, most)
        return move

    def _at_the_switch(self, round: Round) -> StrategyMove:
        def points(hand: Hand) -> Exact:
            names = round.game.referee.house_actions
            return _points(_ask(self.function, names, hand, round.upcards))

        assert isinstance(round.seat, int)
        first, second = round.hands[round.seat]
        switches = gains_by_switching(first, second, points)
        return StrategyMove(Action.SWITCH if switches else Action.DECLINE)

    def policy(self, tables: Tables, variations: Variations | None = None) -> Policy:
        return _function_policy(self.function, tables, variations)


def _function_policy(function: Function, tables: Tables, variations: Variations | None) -> Policy:
    players = tables.players
    offers = Offers(tables)
    answers: Numbering[Preferences] = Numbering([()])
    decides = ~players.is_owed & (players.legal != 1 << STAND)
    nodes_by_upcards = {tables.shown.count: [np.flatnonzero(decides.any(axis=0))]}
    for offer, _, nodes in offers.all:
        nodes_by_upcards.setdefault(offer.upcards, []).append(nodes)
    answer_with = {
        count: _tabulated(function, tables, count, np.unique(np.concatenate(nodes)), answers)
        for count, nodes in nodes_by_upcards.items()
    }
    answer = answer_with[tables.shown.count]

    moves = forced_moves(players)
    decisions = answer * MASKS + players.legal
    for decision in np.unique(decisions[decides]).tolist():
        number, mask = divmod(decision, MASKS)
        move = _first_allowed(answers[number], players.actions_in(mask))
        ups, nodes = np.nonzero(decides & (decisions == decision))
        moves[ups, nodes] = _FAILS if move is None else _moves_for(move, tables, nodes)
    failed = moves == _FAILS
    moves[failed] = STAND
    policy = offers.declining(moves)
    for asked in offers.all:
        numbers = answer_with[asked.offer.upcards][asked.ups, asked.nodes]
        distinct, examples, which = np.unique(numbers, return_index=True, return_inverse=True)
        given = [
            _answer_in_tables(answers[number], tables, asked, example)
            for number, example in zip(distinct.tolist(), examples.tolist(), strict=True)
        ]
        policy = offers.answering(policy, asked, np.array(given)[which])

    # A function need not know what to do with hands that its own play never leads to.
    played = variations(policy) if variations else [policy]
    for up, node in np.argwhere(failed & reached_nodes(tables, *played))[:1].tolist():
        raise _refusal(answers[answer[up, node]], tables, up, node)
    return policy


def _tabulated(
    function: Function, tables: Tables, upcards: int, nodes: Array, answers: Numbering[Preferences]
) -> Array:
    """By up-card index and node, a place in `answers`, when only so many up-cards are shown."""
    names = tuple(tables.game.referee.house_actions)

    def asking(function: Function) -> Callable[[Hand, Upcards], Preferences]:
        return functools.partial(_ask_with_first_upcards, function, names, upcards)

    query = tables.rulings.query((function, upcards), Rule(function, asking), "The strategy")
    hands = Rows(tables.players.hands, nodes)
    answer = by_upcards(query, hands, Rows(tables.shown), encode=answers.number)
    tables.require_proofs()
    query.require_pure(_RECHECKS)
    return answer


def _answer_in_tables(
    preferences: Preferences, tables: Tables, asked: Asked, example: int
) -> Exact:
    """The answer to an offer, as `offers` defines it. A refusal names one of the hands asked."""
    offer = asked.offer
    if offer.action is Action.SWITCH:
        return _points(preferences)
    move = _answer(preferences, offer.action, tables.game)
    if move and (move.amount or 0) <= offer.most:
        return 0 if move.action is Action.DECLINE else move.amount or offer.most
    hand = tables.players.hands.example(asked.nodes.item(example))
    upcards = tables.shown.cards(asked.ups.item(example))[: offer.upcards]
    if move is None:
        raise _no_legal_move(preferences, hand, upcards, offer.legal)
    raise _out_of_range(move, hand, upcards, 0, offer.most)


def _amounts(tables: Tables, nodes: Array, move: int) -> Array:
    """What a double adds at each node, or None where it has no such size."""
    players = tables.players
    added = [each[-1] if each else None for each in players.situations.facts("raises")]
    amounts: Array = np.array([*added, None], object)[players.target[nodes, move]]
    return amounts


def _moves_for(move: StrategyMove, tables: Tables, nodes: Array) -> Array | int:
    if move.amount is None:
        return tables.players.actions.index(move.action)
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


def _ask_with_first_upcards(
    function: Function, names: Container[str], count: int, hand: Hand, upcards: Upcards
) -> Preferences:
    return _ask(function, names, hand, upcards[:count])


def _ask(function: Function, names: Container[str], hand: Hand, upcards: Upcards) -> Preferences:
    """Ask a strategy function about a hand. `names` are the game's house actions."""
    try:
        answer = function(hand, upcards)
    except Exception as error:
        return f"raised {type(error).__name__}: {error}"
    try:
        return _PLAIN_ANSWERS[tuple(answer) if type(answer) is list else answer]
    except (KeyError, TypeError):  # It may hold a list, which cannot be a key.
        return _read_answer(names, answer)


def _read_answer(names: Container[str], answer: object) -> Preferences:
    if move := _read_move(names, answer):
        return (move,)
    if isinstance(answer, list | tuple):
        preferences = tuple([move for each in answer if (move := _read_move(names, each))])
        if len(preferences) == len(answer):
            return preferences
        unread = next(each for each in answer if not _read_move(names, each))
        return f"answered {quote(answer)}, of which {quote(unread)} is no move"
    return f"answered {quote(answer)}"


def _read_move(names: Container[str], given: object) -> StrategyMove | None:
    if isinstance(given, str):
        if given in _PLAIN_MOVES:
            return _PLAIN_MOVES[given]
        if given in names:
            return StrategyMove(given)
        given = given.split(":", 1)
    match given:
        case [Action.SWITCH, number] if (points := read_number(number)) is not None:
            return StrategyMove(Action.SWITCH, amount=points)
        case [str(name), number] if name in TAKE_AMOUNTS:
            amount = read_number(number)
            if name == Action.RAISE and amount == 0:
                return StrategyMove(Action.DECLINE)
            if amount is not None and amount >= 0:
                return StrategyMove(_ACTIONS[name], amount=amount)
    return None


def _first_allowed(preferences: Preferences, legal: Sequence[Choice]) -> StrategyMove | None:
    """The first move that is legal for a hand in play, if any."""
    if isinstance(preferences, str):
        return None
    for move in preferences:
        if move.action in legal:
            return move
    return None


def _answer(preferences: Preferences, offered: Action, game: Variant) -> StrategyMove | None:
    """The move at a raise, early surrender or insurance. None means that the function failed.

    An offer is taken only as the first move, but for the other offers that the same hand may get.
    Even a natural is offered insurance. A function need not know that hand, so a failure declines.
    """
    if isinstance(preferences, str):
        return _DECLINING if offered is Action.INSURE else None
    passed_over = {Action.SWITCH, Action.SURRENDER if offered is Action.INSURE else Action.INSURE}
    if game.referee.deal.raises_on_whole_hands:
        passed_over.add(Action.RAISE)
    for move in preferences:
        if move.action is offered:
            return move
        if move.action not in passed_over:
            break
    return _DECLINING


def _points(preferences: Preferences) -> Exact:
    """A hand's points for a switch, which are 0 unless the function gives some."""
    move = _first_allowed(preferences, [Action.SWITCH])
    return simplest(move.amount) if move and move.amount else 0


def _no_legal_move(
    preferences: Preferences, hand: Hand, upcards: Upcards, legal: Sequence[Choice]
) -> InputError:
    """The error for a hand at which none of the moves is legal."""
    if isinstance(preferences, str):
        what = preferences
        advice = (
            "It takes (hand, upcards), and answers with an Action. A double or a raise may have "
            "an amount, in opening bets: (Action.DOUBLE, 0.5). A house action goes by its name, "
            "and a switch needs the hand's points: (Action.SWITCH, 12)."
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
    limits = f"from {money_text(least)} to {money_text(most)} opening bets"
    if least == most:
        limits = f"exactly {money_text(most)}, in opening bets"
    place = _place(hand, upcards)
    return InputError(f"{place} the strategy chose {move}, where it may add {limits}.")


def _place(hand: Hand, upcards: Upcards) -> str:
    if not upcards:
        return f"For {hand!r}"
    return f"For {hand!r} against {' '.join(map(str, upcards))}"
