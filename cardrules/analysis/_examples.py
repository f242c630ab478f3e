"""The round that shows one step of a comparison."""

import functools
import random
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

import attrs

from .._cards import Card
from .._house_actions import Choice
from .._shoe import Shoe
from .._strategy.by_chart import ChartStrategy
from .._strategy.offers import offers_of
from .._variant import Variant
from ..deal import Raise, Switch, ToDealer, ToSeats
from ..play._round import Move, Round
from ..testing._differences import Difference, Play, find_difference
from ..testing._replay_line import play_command, words_for
from ..testing._script import PlayedRound, play_round
from ._solution import solve

_MOST_ROUNDS = 2_000
_MOST_CARDS = 20
_ENOUGH_ROUNDS = 12
"""The shortest of this many rounds is shown."""


class Finding(NamedTuple):
    """An example, or else a sentence that says why there is none."""

    example: Difference | None
    why_none: str | None = None


def find_example(before: Variant, after: Variant) -> Finding:
    """A short round that two variants play or pay differently from the same cards."""
    if _dealing_order(before) != _dealing_order(after):
        return Finding(
            None, "The two deals give the cards out differently, so no round is the same in both."
        )
    for game, other in ((after, before), (before, after)):
        if own := _own_choices(game, other):
            return _round_that_takes(own, game, before, after)
    if example := find_difference(before, after):
        return Finding(example)
    return Finding(None, "No round was found that the same cards play differently.")


def _dealing_order(game: Variant) -> tuple[object, ...]:
    """Who gets each card of the deal."""
    deal = game.referee.deal
    return deal.hands, *(step for step in deal.steps if isinstance(step, ToSeats | ToDealer))


def _own_choices(game: Variant, other: Variant) -> list[Choice]:
    """The house actions, and the offers in the deal, that a variant has and another lacks."""
    ours = _choices(game)
    theirs = _choices(other)
    return [choice for choice in dict.fromkeys(ours) if ours.count(choice) > theirs.count(choice)]


def _choices(game: Variant) -> list[Choice]:
    steps = game.referee.deal.steps
    offers = [
        offer.action for offer in offers_of(game) if isinstance(steps[offer.place], Raise | Switch)
    ]
    return [*offers, *game.referee.house_actions]


def _round_that_takes(
    choices: Collection[Choice], game: Variant, before: Variant, after: Variant
) -> Finding:
    """A round in which `game`'s chart takes one of some choices, with each side played by chart."""
    charts = {side: ChartStrategy(solve(side).chart) for side in (before, after)}
    shoes = {side: Shoe.new(side.cards, 0) for side in (before, after)}

    def played(side: Variant, top: list[Card]) -> PlayedRound:
        choose = functools.partial(_move, charts[side])
        return play_round(side, shoes[side].stacked(top), (1,), choose)

    # The step may change the shoe too, and each side must be able to deal the cards.
    cards = tuple((Counter(before.cards) & Counter(after.cards)).elements())
    rng = random.Random(0)
    found = []
    for _ in range(_MOST_ROUNDS):
        top = rng.sample(cards, min(len(cards), _MOST_CARDS))
        if not any(move.action in choices for move in played(game, top).moves):
            continue
        plays = played(before, top), played(after, top)
        if all(len(each.deals) <= len(top) for each in plays):
            found.append(plays)
        if len(found) == _ENOUGH_ROUNDS:
            break
    if not found:
        names = " or ".join(choices)
        return Finding(None, f"No round was found in which the chart chooses {names}.")
    return Finding(_described(*min(found, key=_plainest_first)))


def _move(strategy: ChartStrategy, round: Round) -> Move:
    move = strategy.move(round)
    return Move(move.action, move.money(round))


def _plainest_first(plays: tuple[PlayedRound, PlayedRound]) -> tuple[bool, int]:
    first, second = plays
    return first.finished().net == second.finished().net, len(first.deals) + len(second.deals)


def _described(first: PlayedRound, second: PlayedRound) -> Difference:
    cards = max(first.script().cards, second.script().cards, key=len)

    def play(played: PlayedRound) -> Play:
        script = attrs.evolve(played.script(), cards=cards)
        return Play(played.finished(), script, play_command(script, words_for(played.game)))

    return Difference(play(first), play(second))
