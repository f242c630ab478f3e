"""A table as an environment: one seat, and one round an episode."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import gymnasium
import numpy as np
from numpy.typing import NDArray

from .._hands import Hand
from .._hooks import Action, Upcards
from .._referee import HAND_ACTIONS
from .._registry import load
from .._variant import Variant, working_copy
from ..amounts import Exact
from ..errors import IllegalActionError, InputError, quote
from ..play._engine import Phase
from ..play._round import Round
from ..play._table import Table
from ..play._view import View

ACTIONS = (*[action for action in Action if action is not Action.SWITCH], Action.DOUBLE)
"""The action of each number. The last one doubles for the least allowed, and the other for most."""
DOUBLE_FOR_LEAST = len(ACTIONS) - 1

PHASES = tuple(Phase)
"""The phase of each number in `Observation.phase`."""

_NUMBERS: dict[str, int] = {action: number for number, action in enumerate(ACTIONS[:-1])}
_ALL_NUMBERS = range(len(ACTIONS))
_IF_ILLEGAL = (Action.STAND, Action.DECLINE, Action.HIT)
_MOST = 31
"""Where numbers of cards, of redraws and of opening bets are capped."""

_Choice = Action | tuple[Action, Exact]


class Observation(NamedTuple):
    """What the agent sees: whole numbers, all from its own hand and the face-up cards.

    >>> observation = TableEnv("blackjack").observe(Hand("8 8"), Hand("K").cards)
    >>> observation.total, observation.pair, observation.upcard
    (16, 8, 10)
    """

    phase: int
    """An index into `PHASES`."""
    total: int
    """The hand's total, by the game's scoring. Every bust is one more than the target."""
    soft: int
    """1 if the hand is soft, and otherwise 0."""
    size: int
    """How many cards the hand holds."""
    pair: int
    """One card's value, if the hand is two of one value; otherwise 0."""
    upcard: int
    """The value of the dealer's face-up card, or 0 if none is shown."""
    second_upcard: int
    """The value of a second face-up card, or 0."""
    split: int
    """1 if the hand came from a split, and otherwise 0."""
    redrawn: int
    """How many times the hand was redrawn."""
    bet: int
    """The hand's whole bet, in opening bets, rounded up."""
    stake: int
    """The player's own part of the bet, likewise."""
    last_raise: int
    """What the last double added, likewise."""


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
        self._target = self.game.scoring.target
        values = self._target + 1
        counts = _MOST + 1
        sizes = Observation(
            phase=len(PHASES),
            total=values + 1,
            soft=2,
            size=counts,
            pair=values,
            upcard=values,
            second_upcard=values,
            split=2,
            redrawn=counts,
            bet=counts,
            stake=counts,
            last_raise=counts,
        )
        spaces: Any = gymnasium.spaces.Tuple(map(gymnasium.spaces.Discrete, sizes))
        self.observation_space = spaces
        self.action_space = gymnasium.spaces.Discrete(len(ACTIONS))  # type: ignore[assignment]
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

        :param action: An index into `ACTIONS`.
        """
        if self._table is None or self._round is None or self._paid:
            raise IllegalActionError("Cannot step: no round is open. Call reset() first.")
        if not (isinstance(action, int | np.integer | np.ndarray) and action in _ALL_NUMBERS):
            raise InputError(
                f"The action is {quote(action)}, but must be a number from 0 to {len(ACTIONS) - 1}."
            )
        round = self._round
        if not round.over:
            legal = round.legal_actions
            chosen = next(each for each in (ACTIONS[action], *_IF_ILLEGAL) if each in legal)
            for_least = action == DOUBLE_FOR_LEAST and chosen is Action.DOUBLE
            amount = round.amounts[chosen][0] if for_least else None
            round = self._round = self._table.act(chosen, amount=amount)
        self._paid = round.over
        reward = float(round.net or 0)
        info = {"action_mask": self.action_masks()}
        return self._observation(round), reward, round.over, False, info

    def action_masks(self) -> NDArray[np.int8]:
        """1 for each action on offer. A round that is over offers a stand, which only collects."""
        mask = np.zeros(len(ACTIONS), np.int8)
        if self._round is None:
            return mask
        for action in self._round.legal_actions or (Action.STAND,):
            mask[_NUMBERS[action]] = 1
            if action is Action.DOUBLE and (hand := self._round.hand):
                least, most = self.game.referee.raise_limits(hand)
                mask[DOUBLE_FOR_LEAST] = least < most
        return mask

    def view(self) -> View | None:
        """All that the player can see, for an agent that wants suits or the cards that are gone."""
        return None if self._round is None else self._round.view()

    def _observation(self, round: Round) -> Observation:
        hand = round.hands[0][-1] if round.hand is None else round.hand
        return self.observe(hand, round.upcards, round.phase)

    def observe(self, hand: Hand, upcards: Upcards, phase: Phase = Phase.PLAY) -> Observation:
        """The observation of any hand.

        :param hand: The hand to play.
        :param upcards: The dealer's face-up cards.
        :param phase: Where the round stands.
        """
        size = hand.size
        is_pair = size == 2 and hand.values[0] == hand.values[1]
        upcard, second_upcard, *_ = (*(card.value for card in upcards), 0, 0)
        return Observation(
            phase=PHASES.index(phase),
            total=max(0, min(hand.total, self._target + 1)),
            soft=int(hand.soft),
            size=_capped(size),
            pair=hand.values[0] if is_pair else 0,
            upcard=upcard,
            second_upcard=second_upcard,
            split=int(hand.split_from is not None),
            redrawn=_capped(hand.redrawn),
            bet=_capped(hand.bet),
            stake=_capped(hand.stake),
            last_raise=_capped(hand.raises[-1]) if hand.raises else 0,
        )

    def strategy(
        self, values: Callable[[Observation], Sequence[float]]
    ) -> Callable[[Hand, Upcards], list[_Choice]]:
        """An agent as a strategy function, which `edge_of` scores exactly and `simulate` plays.

        :param values: Gives each action's value, by its number, for an observation. The best legal
            action is taken.
        """
        referee = self.game.referee

        def accepts(offer: Action, phase: Phase, hand: Hand, upcards: Upcards) -> bool:
            worth = values(self.observe(hand, upcards, phase))
            return worth[_NUMBERS[offer]] > worth[_NUMBERS[Action.DECLINE]]

        def play(hand: Hand, upcards: Upcards) -> list[_Choice]:
            if hand.size == 1:
                raises = accepts(Action.RAISE, Phase.RAISE, hand, upcards)
                return [Action.RAISE if raises else Action.DECLINE]
            worth = values(self.observe(hand, upcards))
            least, most = referee.raise_limits(hand)
            choices: list[_Choice] = []
            for number in sorted(range(len(ACTIONS)), key=lambda number: -worth[number]):
                if number == DOUBLE_FOR_LEAST:
                    if least < most:
                        choices.append((Action.DOUBLE, least))
                elif ACTIONS[number] in HAND_ACTIONS:
                    choices.append(ACTIONS[number])
            is_first_decision = hand.size == 2 and hand.split_from is None and not hand.redrawn
            if not is_first_decision:
                return choices
            opening = referee.opening(upcards)
            if opening.early_surrender:
                # An offer is taken only if it is the first choice.
                surrenders = accepts(Action.SURRENDER, Phase.EARLY_SURRENDER, hand, upcards)
                choices.insert(0, Action.SURRENDER if surrenders else Action.DECLINE)
            if opening.insurance and accepts(Action.INSURE, Phase.INSURANCE, hand, upcards):
                choices.insert(0, Action.INSURE)
            return choices

        return play


def _capped(number: Exact) -> int:
    return min(math.ceil(number), _MOST)
