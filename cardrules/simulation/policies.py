"""Strategies: as policies for the kernel, and as decisions for the ordinary engine."""

import os
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..analysis.charts.basic_strategy import best_chart, chart_policy
from ..analysis.charts.chart import Chart
from ..analysis.charts.csv_format import read_chart
from ..analysis.solver.evaluation import Valuation
from ..analysis.solver.model import Model, Policy
from ..analysis.tables.build import Tables
from ..analysis.tables.player_graph import ACTIONS, HIT, SPLIT, STAND, actions_in
from ..analysis.tables.queries import Among, Question
from ..analysis.tables.rulings import by_start
from ..errors import InputError, UnsolvableError, quote, suggest
from ..hands import Hand
from ..hooks import Action, Upcards
from .hand_automata import draws_made

Function = Callable[[Hand, Upcards], Action | str | Sequence[Action | str]]
Strategy = str | os.PathLike[str] | Chart | Function

_NAMES = ("basic", "best")


def read_strategy(strategy: Strategy) -> str | Chart | Function:
    """The strategy with any chart file read."""
    if isinstance(strategy, Chart) or callable(strategy):
        return strategy
    if isinstance(strategy, str) and strategy in _NAMES:
        return strategy
    if isinstance(strategy, os.PathLike) or (isinstance(strategy, str) and "." in strategy):
        return read_chart(strategy)
    raise InputError(
        f"The strategy is {quote(strategy)}, but must be a name, a chart's .csv file, or a "
        f"function of the hand and the up-cards. {suggest(strategy, _NAMES)}"
    )


def _best_play(tables: Tables) -> Valuation:
    return Valuation(Model(tables, tables.game.cards, exact=False))


def policy_of(strategy: str | Chart | Function, tables: Tables) -> Policy:
    if isinstance(strategy, Chart):
        return chart_policy(strategy, tables)
    if not isinstance(strategy, str):
        return _function_policy(strategy, tables)
    best = _best_play(tables)
    return best.policy if strategy == "best" else chart_policy(best_chart(best), tables)


def _wishes(function: Function, hand: Hand, upcards: Upcards) -> tuple[Action, ...] | str:
    """What a function wants, in order, or else what went wrong in it."""
    try:
        answer: Any = function(hand, upcards)
    except Exception as error:
        return f"raised {type(error).__name__}: {error}"
    wishes = answer if isinstance(answer, list | tuple) else [answer]
    if not all(isinstance(wish, str) and wish in set(Action) for wish in wishes):
        return f"answered {quote(answer)}"
    return tuple(map(Action, wishes))


def _granted(wishes: tuple[Action, ...] | str, legal: Sequence[Action]) -> Action | None:
    if isinstance(wishes, str):
        return None
    if Action.DECLINE in legal:
        yields = Action.SURRENDER in legal and wishes[:1] == (Action.SURRENDER,)
        return Action.SURRENDER if yields else Action.DECLINE
    return next((wish for wish in wishes if wish in legal), None)


def _complaint(
    wishes: tuple[Action, ...] | str, hand: Hand, upcards: Upcards, legal: Sequence[Action]
) -> InputError:
    what = wishes if isinstance(wishes, str) else f"chose {' or '.join(wishes) or 'nothing'}"
    advice = "It can answer with several, in order of preference: (Action.DOUBLE, Action.HIT)."
    if isinstance(wishes, str):
        advice = "It takes (hand, upcards), and answers with an Action."
    return InputError(
        f"For {hand!r}{' against ' * bool(upcards)}{' '.join(map(str, upcards))} the strategy "
        f"{what}, where it may {', '.join(legal)}. {advice}"
    )


def _function_policy(function: Function, tables: Tables) -> Policy:
    players, shown = tables.players, tables.shown

    def strategy(hand: Hand, upcards: Upcards) -> tuple[Action, ...] | str:
        return _wishes(function, hand, upcards)

    decides = (players.size >= 2) & (players.legal != 1 << STAND)
    asked = Among(players.hands, np.flatnonzero((decides | players.early).any(axis=0)))
    numbers: dict[tuple[Action, ...] | str, int] = {(): 0}
    answer = np.zeros(decides.shape, np.int64)
    question = Question(strategy, exact=True)
    by_start(
        question,
        answer,
        asked,
        Among(shown, shown.all),
        encode=lambda wishes: numbers.setdefault(wishes, len(numbers)),
    )
    if not question.seems_pure(tries=500):
        raise UnsolvableError("The strategy gave two answers to one question, so it is no table.")
    granted = [[_granted(wishes, actions_in(mask)) for mask in range(32)] for wishes in numbers]
    action = np.array([[ACTIONS.index(a) if a else -1 for a in row] for row in granted])[
        answer, players.legal
    ]
    forced = np.where(players.legal >> HIT & 1, HIT, STAND)
    yields = np.array([wishes[:1] == (Action.SURRENDER,) for wishes in numbers])[answer]
    splits, failed = decides & (action == SPLIT), decides & (action < 0)
    play = np.where(failed, STAND, np.where(decides & ~splits, action, forced))
    policy = Policy(play.astype(np.int8), splits, players.early & yields)

    # A function need not know what to do with hands that its own play never leads to.
    failed &= ~policy.early & tables.goes_on[:, None]
    for ups, nodes, draws in draws_made(tables, policy):
        children = np.maximum(players.after[nodes, draws], 0)
        for place, kind in np.argwhere(failed[ups[:, None], children])[:1]:
            up, node = ups[place], children[place, kind]
            upcards = tables.holdings.cards_of_values(shown.starts[up])
            legal = actions_in(players.legal[up, node])
            raise _complaint(
                [*numbers][answer[up, node]], players.hands.example(node), upcards, legal
            )
    return policy
