"""Playing a round on trial, and writing it down so that it can be played again."""

import functools
from collections.abc import Callable, Iterable

import attrs

from ..amounts import Exact
from ..cards import Card
from ..errors import PluginError
from ..hooks import Action
from ..play.events import Dealt
from ..play.round import Round
from ..play.table import Table
from ..shoe import Shoe
from ..variant import Variant

Policy = Callable[[Round], Action]

MAX_HANDS = 20
"""A seat that can split to more hands than this is taken to have no limit."""


@attrs.frozen
class Script:
    """The first round at a table, as `cardrules play` takes it."""

    bets: tuple[Exact, ...] = (1,)
    cards: tuple[Card, ...] = ()
    actions: tuple[Action, ...] = ()
    seed: int = 0

    def play(self, game: Variant) -> Round:
        """The round after the script's actions."""
        round = Table(game, seed=self.seed, stack=self.cards).deal(*self.bets)
        return functools.reduce(Round.after, self.actions, round)


@attrs.frozen
class Trial:
    """A round played to its end, or to the last decision before a hook failed."""

    game: Variant
    shoe: Shoe
    bets: tuple[Exact, ...]
    actions: tuple[Action, ...]
    round: Round | None
    error: PluginError | None = None

    @classmethod
    def of(cls, round: Round) -> "Trial":
        return cls(round.game, round.first_shoe, round.bets, round.actions, round)

    @property
    def deals(self) -> list[Dealt]:
        return [e for e in self.round.events if isinstance(e, Dealt)] if self.round else []

    def script(self) -> Script:
        """The same cards and actions, at a new table."""
        order, drawn = self._dealing_order(), len(self.deals)
        if self.error:
            # The step that failed left no record, so find the fewest cards that reach the failure.
            enough = (
                count
                for count in range(drawn, min(drawn + 60, len(order)) + 1)
                if perform(self.game, Shoe(order[:count]), self.bets, follow(self.actions)).error
            )
            drawn = next(enough, drawn)
        return Script(self.bets, order[:drawn], self.actions)

    def _dealing_order(self) -> tuple[Card, ...]:
        shoe = self.shoe
        if shoe.spent or shoe.position >= self.game.cut:
            return shoe.shuffled().cards
        return shoe.refilled(shoe.position).cards


def plainly(round: Round) -> Action:
    """The action that ends a round soonest."""
    return next(a for a in (Action.DECLINE, Action.STAND, Action.HIT) if a in round.legal_actions)


def follow(actions: Iterable[Action]) -> Policy:
    """Take these actions, passing over any that is not legal, and then play plainly."""
    left = iter(actions)
    return lambda round: next((a for a in left if a in round.legal_actions), plainly(round))


def perform(game: Variant, shoe: Shoe, bets: tuple[Exact, ...], policy: Policy) -> Trial:
    """Play a round, asking the hooks all that a table in front of a player would ask."""
    round, actions = None, []
    try:
        round = Round.deal(game, shoe, *bets)
        while not round.over:
            for action in round.legal_actions:
                round.cost(action)
                game.action_name(action, round.hand)
            actions.append(policy(round))
            round = round.after(actions[-1])
        for result in round.results:
            game.tier_name(result.tier)
    except PluginError as error:
        return Trial(game, shoe, bets, tuple(actions), round, error)
    return Trial.of(round)


def rehearse(game: Variant, script: Script, policy: Policy | None = None) -> Trial:
    """Play a script to the end of its round."""
    shoe = Table(game, seed=script.seed, stack=script.cards).shoe
    return perform(game, shoe, script.bets, policy or follow(script.actions))


def history(round: Round) -> tuple[Round, ...]:
    """The round at each of its decisions, and last as it is now."""
    return _history(round, round.game)


# Every invariant walks the same round. Rounds compare equal across copies of a game, hence `game`.
@functools.lru_cache(maxsize=1)
def _history(round: Round, game: Variant) -> tuple[Round, ...]:
    steps = [Round.deal(game, round.first_shoe, *round.bets)]
    for action in round.actions:
        steps.append(steps[-1].after(action))
    if round.void and not steps[-1].over:
        steps.append(steps[-1].voided())
    return tuple(steps)
