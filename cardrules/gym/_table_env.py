"""A table as an environment: one seat, and one round an episode."""

from collections.abc import Callable, Sequence
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from .._hands import Hand
from .._hooks import Action, Upcards
from .._house_actions import Choice
from .._referee import HAND_ACTIONS
from .._registry import load
from .._variant import Variant, working_copy
from ..amounts import Amount
from ..errors import IllegalActionError, InputError, quote
from ..play._engine import Phase
from ..play._round import Round
from ..play._table import Table
from ..play._view import View
from ._observations import Observation, Observer

ACTIONS = (*[action for action in Action if action is not Action.SWITCH], Action.DOUBLE)
"""The actions of every game. The last doubles for the least allowed, and the other for the most."""
DOUBLE_FOR_LEAST = len(ACTIONS) - 1

_IF_ILLEGAL = (Action.STAND, Action.DECLINE, Action.HIT)

_Move = Choice | tuple[Action, Amount]
_Values = Callable[[Observation], Sequence[float]]


class TableEnv(gymnasium.Env[Observation, int]):
    """Deals a game for a bet of 1. The reward is the round's net.

    :param game: A variant, or text that :func:`~cardrules.load` takes.
    :param render_mode: Must be None. For the cards, use :meth:`view`.

    >>> env = TableEnv("blackjack")
    >>> observation, info = env.reset(seed=1, options={"stack": "T 9 T 9"})
    >>> [str(ACTIONS[number]) for number in info["action_mask"].nonzero()[0]]
    ['hit', 'stand', 'double', 'split']
    >>> observation, reward, terminated, truncated, info = env.step(ACTIONS.index(Action.STAND))
    >>> reward, terminated
    (1.0, True)
    """

    def __init__(self, game: Variant | str, render_mode: None = None) -> None:
        if render_mode is not None:
            # Training libraries try a mode, and take a TypeError to mean that there is none.
            raise TypeError("TableEnv has no render_mode. For the cards, use env.view().")
        self.game = working_copy(load(game) if isinstance(game, str) else game)
        referee = self.game.referee
        switch = [Action.SWITCH] if referee.deal.has_switch else []
        self.actions: tuple[Choice, ...] = (*ACTIONS, *switch, *referee.house_actions)
        """The action of each number: `ACTIONS`, and then any switch and house actions."""
        self._numbers = {action: self.actions.index(action) for action in self.actions}
        self._observer = Observer(self.game)
        spaces: Any = gymnasium.spaces.Tuple(map(gymnasium.spaces.Discrete, self._observer.sizes))
        self.observation_space = spaces
        self.action_space = gymnasium.spaces.Discrete(len(self.actions))  # type: ignore[assignment]
        self._table: Table | None = None
        self._round: Round | None = None
        self._paid = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Deal the next round. A round that was left open is void.

        :param seed: Starts a new shoe, and fixes its shuffles.
        :param options: `{"stack": CARDS}` starts a new shoe with those cards on top.
        """
        super().reset(seed=seed)
        stack = (options or {}).get("stack")
        if self._table is None or seed is not None or stack is not None:
            self._table = Table(self.game, seed=int(self.np_random.integers(2**63)), stack=stack)
        elif self._table.round is not None and not self._table.round.over:
            self._table.void()
        self._round = self._table.deal(1)
        self._paid = False
        return self._observation(self._round), {"action_mask": self.action_masks()}

    def step(self, action: int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Take an action. One that is not legal stands, declines or hits.

        :param action: An index into `actions`.
        """
        if self._table is None or self._round is None or self._paid:
            raise IllegalActionError("Cannot step: no round is open. Call reset() first.")
        numbers = range(len(self.actions))
        if not (isinstance(action, int | np.integer | np.ndarray) and action in numbers):
            raise InputError(
                f"The action is {quote(action)}, but must be a number from 0 to {numbers[-1]}."
            )
        round = self._round
        if not round.over:
            legal = round.legal_actions
            chosen = next(each for each in (self.actions[action], *_IF_ILLEGAL) if each in legal)
            for_least = action == DOUBLE_FOR_LEAST and chosen is Action.DOUBLE
            amount = round.amounts[chosen][0] if for_least else None
            round = self._round = self._table.act(chosen, amount=amount)
        self._paid = round.over
        reward = float(round.net or 0)
        info = {"action_mask": self.action_masks()}
        return self._observation(round), reward, round.over, False, info

    def action_masks(self) -> NDArray[np.int8]:
        """1 for each action on offer. A round that is over offers a stand, which only collects."""
        mask = np.zeros(len(self.actions), np.int8)
        if self._round is None:
            return mask
        for action in self._round.legal_actions or (Action.STAND,):
            mask[self._numbers[action]] = 1
            if action is Action.DOUBLE and (hand := self._round.hand):
                least, most = self.game.referee.raise_limits(hand)
                mask[DOUBLE_FOR_LEAST] = least < most
        return mask

    def view(self) -> View | None:
        """All that the player can see, for an agent that wants suits or the cards that are gone."""
        return None if self._round is None else self._round.view()

    def _observation(self, round: Round) -> Observation:
        hand = round.hands[0][-1] if round.hand is None else round.hand
        other = round.hands[0][1] if round.phase is Phase.SWITCH else None
        return self.observe(hand, round.upcards, round.phase, other)

    def observe(
        self, hand: Hand, upcards: Upcards, phase: Phase = Phase.PLAY, other: Hand | None = None
    ) -> Observation:
        """The observation of any hand.

        :param hand: The hand to play.
        :param upcards: The dealer's face-up cards.
        :param phase: Where the round stands.
        :param other: The seat's second hand, where a switch is offered.
        """
        return self._observer.observe(hand, upcards, phase, other)

    def strategy(
        self, values: _Values, switch_points: Callable[[Observation], Amount] | None = None
    ) -> Callable[[Hand, Upcards], list[_Move]]:
        """An agent as a strategy function, which `edge_of` scores exactly and `simulate` plays.

        :param values: Gives each action's value, by its number, for an observation. The best legal
            action is taken.
        :param switch_points: Gives the points of a hand that is about to be played. A strategy
            function sees one hand at a time, so a game with a switch needs these: the seat switches
            if that gives its two hands more points in all.
        """
        referee = self.game.referee
        deal = referee.deal
        if deal.has_switch and switch_points is None:
            raise InputError(
                f"{self.game.name} has a switch, but a strategy function sees one hand at a time. "
                "Give switch_points, a function from a hand's observation to its points."
            )

        def play(hand: Hand, upcards: Upcards) -> list[_Move]:
            if self._has_been_played(hand):
                return self._plays(values, hand, upcards)
            moves: list[_Move] = []
            is_dealt = hand.size == deal.seat_cards
            if switch_points and deal.has_switch and is_dealt:
                moves.append((Action.SWITCH, switch_points(self.observe(hand, upcards))))
            if self._may_raise(hand, upcards):
                moves += self._if_taken(values, Action.RAISE, Phase.RAISE, hand, upcards)
            if not is_dealt or len(upcards) < referee.upcard_count:
                return [*moves, Action.DECLINE]
            opening = referee.opening(upcards)
            if opening.insurance:
                moves += self._if_taken(values, Action.INSURE, Phase.INSURANCE, hand, upcards)
            if opening.early_surrender:
                phase = Phase.EARLY_SURRENDER
                moves += self._if_taken(values, Action.SURRENDER, phase, hand, upcards)
            # An offer is taken only if it comes before any other move.
            return [*moves, Action.DECLINE, *self._plays(values, hand, upcards)]

        return play

    def _has_been_played(self, hand: Hand) -> bool:
        referee = self.game.referee
        if hand.size > referee.deal.seat_cards or hand.split_from is not None or hand.redrawn:
            return True
        return any(map(hand.took, referee.house_actions))

    def _may_raise(self, hand: Hand, upcards: Upcards) -> bool:
        referee = self.game.referee
        return any(
            hand.size == referee.deal.seat_cards_at(place)
            and len(upcards) == referee.upcards_at(place)
            for place in referee.deal.raises
        )

    def _if_taken(
        self, values: _Values, offer: Action, phase: Phase, hand: Hand, upcards: Upcards
    ) -> list[_Move]:
        worth = values(self.observe(hand, upcards, phase))
        is_taken = worth[self._numbers[offer]] > worth[self._numbers[Action.DECLINE]]
        return [offer] if is_taken else []

    def _plays(self, values: _Values, hand: Hand, upcards: Upcards) -> list[_Move]:
        """The moves of a hand in play, best first."""
        referee = self.game.referee
        worth = values(self.observe(hand, upcards))
        least, most = referee.raise_limits(hand)
        moves: list[_Move] = []
        for number in sorted(range(len(self.actions)), key=lambda number: -worth[number]):
            action = self.actions[number]
            if number == DOUBLE_FOR_LEAST:
                if least < most:
                    moves.append((Action.DOUBLE, least))
            elif action in HAND_ACTIONS or action in referee.house_actions:
                moves.append(action)
        return moves
