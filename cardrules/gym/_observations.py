"""What an agent sees. A game with jokers, a switch or house actions adds fields for them."""

import functools
import math
from collections import namedtuple
from collections.abc import Callable
from typing import Any, NamedTuple

from .._cards import JOKER, JOKER_RANK
from .._hands import Hand
from .._hooks import Upcards
from .._variant import Variant
from ..amounts import Exact
from ..play._engine import Phase

PHASES = (Phase.RAISE, Phase.EARLY_SURRENDER, Phase.INSURANCE, Phase.PLAY, Phase.OVER, Phase.SWITCH)
"""The phase of each number in `Observation.phase`. Only a game with a switch has the last."""

_MOST = 31
"""Where numbers of cards, of actions taken and of opening bets are capped."""


class Observation(NamedTuple):
    """What the agent sees: whole numbers, all from its own hand and the face-up cards.

    A seat of two hands sees its first at a raise or insurance. Some games add more fields:

    - With jokers, `jokers` is how many the hand holds, and `hard_total` is the sum of its cards'
      values. `jokers_up` is 1 if the up-card is a joker, plus 2 if a second one is.
    - With a switch, or an action that discards the last card, `last_card` is that card's value.
      With no such action, it is 0 except at the switch.
    - With a switch, `switched` is 1 if the hand holds a switched card. `other_total`, `other_soft`,
      `other_last_card` and, with jokers, `other_jokers` describe the seat's second hand at the
      switch, and are otherwise 0.
    - For each house action, a field such as `took_cash_out` is how often the hand has taken it.

    >>> from cardrules.gym import TableEnv
    >>> observation = TableEnv("blackjack").observe(Hand("8 8"), Hand("K").cards)
    >>> observation.total, observation.pair, observation.upcard
    (16, 8, 10)
    """

    phase: int
    """An index into `PHASES`: 0 raise, 1 early surrender, 2 insurance, 3 play, 4 over, 5 switch."""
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


class _Seen(NamedTuple):
    hand: Hand
    upcards: Upcards
    other: Hand | None
    """The seat's second hand, while a switch is offered."""


class _Field(NamedTuple):
    size: int
    read: Callable[[_Seen], int]


class Observer:
    """Makes one game's observations. `sizes` has how many values each field can take."""

    def __init__(self, game: Variant) -> None:
        self._target = game.scoring.target
        self._added = _added_fields(game)
        values = self._target + 1
        counts = _MOST + 1
        usual = Observation(
            phase=len(PHASES) if game.referee.deal.has_switch else PHASES.index(Phase.SWITCH),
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
        self.sizes = (*usual, *[field.size for field in self._added.values()])

    def observe(
        self, hand: Hand, upcards: Upcards, phase: Phase, other: Hand | None
    ) -> Observation:
        size = hand.size
        is_pair = size == 2 and hand.values[0] == hand.values[1]
        upcard, second_upcard, *_ = (*(card.value for card in upcards), 0, 0)
        usual = Observation(
            phase=PHASES.index(phase),
            total=_total(hand),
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
        if not self._added:
            return usual
        seen = _Seen(hand, upcards, other)
        added = [field.read(seen) for field in self._added.values()]
        return _widened(tuple(self._added), (*usual, *added))


def _added_fields(game: Variant) -> dict[str, _Field]:
    referee = game.referee
    values = game.scoring.target + 1
    has_jokers = JOKER in game.cards
    discards_last = any(action.discards == "last" for action in referee.house_actions.values())

    def last_card(seen: _Seen) -> int:
        # An agent that sees the last card of every hand is slower to score exactly.
        return _last_card(seen.hand) if discards_last or seen.other is not None else 0

    fields = {}
    if has_jokers:
        fields["jokers"] = _Field(_MOST + 1, lambda seen: _jokers(seen.hand))
        fields["hard_total"] = _Field(values + 1, lambda seen: min(seen.hand.hard_total, values))
        fields["jokers_up"] = _Field(4, _jokers_up)
    if discards_last or referee.deal.has_switch:
        fields["last_card"] = _Field(values, last_card)
    if referee.deal.has_switch:
        fields["switched"] = _Field(2, lambda seen: int(seen.hand.switched))
        fields["other_total"] = _of_other_hand(values + 1, _total)
        fields["other_soft"] = _of_other_hand(2, lambda hand: int(hand.soft))
        fields["other_last_card"] = _of_other_hand(values, _last_card)
        if has_jokers:
            fields["other_jokers"] = _of_other_hand(_MOST + 1, _jokers)
    for name in referee.house_actions:
        fields[f"took_{name.replace('-', '_')}"] = _times_taken(name)
    return fields


def _of_other_hand(size: int, read: Callable[[Hand], int]) -> _Field:
    return _Field(size, lambda seen: 0 if seen.other is None else read(seen.other))


def _times_taken(name: str) -> _Field:
    return _Field(_MOST + 1, lambda seen: _capped(seen.hand.took(name)))


def _total(hand: Hand) -> int:
    return max(0, min(hand.total, hand.target + 1))


def _jokers(hand: Hand) -> int:
    return _capped(hand.count(rank=JOKER_RANK))


def _jokers_up(seen: _Seen) -> int:
    return sum(2**place for place, card in enumerate(seen.upcards) if card.rank == JOKER_RANK)


def _last_card(hand: Hand) -> int:
    return hand[-1].value if hand.size else 0


def _capped(number: Exact) -> int:
    return min(math.ceil(number), _MOST)


def _widened(added: tuple[str, ...], numbers: tuple[int, ...]) -> Observation:
    """An observation with these fields after the usual ones."""
    observation: Observation = _type_with(added)(*numbers)
    return observation


@functools.cache
def _type_with(added: tuple[str, ...]) -> Any:
    def reduce(observation: tuple[int, ...]) -> tuple[Any, ...]:
        return _widened, (added, tuple(observation))

    fields = namedtuple("fields", (*Observation._fields, *added))  # type: ignore[misc]
    # Pickle cannot find this class by its name, and an agent's table is often saved.
    return type("Observation", (fields,), {"__slots__": (), "__reduce__": reduce})
