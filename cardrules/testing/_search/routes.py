"""How a player comes to hold a given hand.

A *route* is the cards that a hand is dealt, and then its moves, each with the cards that it draws.
A hand says what has been done with it, but not in which order, nor what it threw away. So a route
is found backward: undo a move that may have come last, guessing any cards that it discarded, ask
the referee whether that earlier hand is offered the move, and go on from there until nothing is
left to undo.
"""

import itertools
import random
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from ..._cards import Card
from ..._hand_facts import History
from ..._hands import Hand, hand_of
from ..._hooks import Action, Upcards
from ..._house_actions import Choice, HouseAction
from ..._variant import Variant
from ...amounts import simplest
from ...errors import PluginError
from ...play._round import Move
from .reachable import distinct_cards, has_ended

_MOST_QUESTIONS = 4_000
_MOST_EXTRA_CARDS = 4
"""How much longer than the deal a discarded hand is guessed to be."""

Cards = tuple[Card, ...]


class Step(NamedTuple):
    """A move, and the cards that it draws. Its amount is in opening bets."""

    move: Move
    cards: Cards = ()


class Route(NamedTuple):
    """The way to a hand."""

    dealt: Cards
    """The hand once the deal is done, and any switch."""
    steps: tuple[Step, ...] = ()
    switches: bool = False
    partner: Card | None = None
    """The card that it is split from."""
    is_second: bool = False
    """Whether it is the second of the two hands that its split makes."""


class _Held(NamedTuple):
    """A hand that is not yet counted, since `hand_total` may fail on it."""

    cards: Cards
    history: History


class RouteFinder:
    """Finds a route whose every move is offered against one of some up-cards.

    With None for `upcards`, any move is taken to be offered. `is_second` asks for a split hand to
    be the second of the two.
    """

    def __init__(
        self,
        game: Variant,
        upcards: Sequence[Upcards] | None,
        rng: random.Random,
        *,
        is_second: bool = False,
    ) -> None:
        self._referee = game.referee
        self._scoring = game.scoring
        self._dealt_size = game.referee.deal.seat_cards
        self._upcards = upcards
        self._rng = rng
        self._is_second = is_second
        self._cards = distinct_cards(game)
        rng.shuffle(self._cards)
        self._questions_left = _MOST_QUESTIONS
        self._visited: set[_Held] = set()

    def route_to(self, hand: Hand) -> Route | None:
        """A hand that is still being dealt gets any further cards."""
        missing = 0 if hand.taken else self._dealt_size - hand.size
        cards = (*hand.cards, *self._rng.choices(self._cards, k=max(0, missing)))
        return self._route_to(_Held(cards, hand._facts.history))

    def _route_to(self, held: _Held) -> Route | None:
        history = held.history
        has_acted = history.raises or history.taken or history.redrawn
        if len(held.cards) == self._dealt_size and history.split_from is None and not has_acted:
            if history.switched and not self._referee.deal.has_switch:
                return None
            return Route(held.cards, switches=history.switched)
        if held in self._visited:
            return None
        self._visited.add(held)

        for earlier, step in self._last_moves(held):
            if self._questions_left <= 0:
                return None
            if not self._is_offered(step.move.action, earlier):
                continue
            if route := self._route_to(earlier):
                if step.move.action is Action.SPLIT:
                    is_second = self._comes_second(held)
                    route = route._replace(
                        partner=earlier.cards[0 if is_second else 1], is_second=is_second
                    )
                return route._replace(steps=(*route.steps, step))
        return None

    def _counted(self, held: _Held) -> Hand:
        faces = tuple(self._scoring.card(card)._face for card in held.cards)
        return hand_of(faces, held.history, self._scoring)

    def _is_offered(self, action: Choice, held: _Held) -> bool:
        referee = self._referee
        self._questions_left -= 1
        if self._upcards is None:
            return True
        hand_count = 1 if held.history.split_from is None else 2
        try:
            hand = self._counted(held)
            if has_ended(referee, hand) or not referee.is_live(hand, referee.tier(hand)):
                return False
            return any(referee.offers(action, hand, up, hand_count) for up in self._upcards)
        except PluginError:  # A round will show the failure.
            return True

    def _last_moves(self, held: _Held) -> Iterator[tuple[_Held, Step]]:
        """Each move that may have made a hand, with the hand that made it."""
        cards, history = held
        if history.split_from is not None and len(cards) == self._dealt_size:
            yield from self._before_a_split(held)
        if history.raises and len(cards) > 1:
            yield self._before_a_double(held), Step(_double(history), cards[-1:])
        for name in dict.fromkeys([*history.taken, *[Action.REDRAW] * history.redrawn]):
            if action := self._referee.effects.get(name):
                yield from self._before_an_action(held, action)
        # Only a house action can leave a hand with fewer cards than it was dealt.
        if len(cards) > (1 if history.taken else self._dealt_size):
            yield _Held(cards[:-1], history), Step(Move(Action.HIT), cards[-1:])

    def _comes_second(self, held: _Held) -> bool:
        """A switch brings a pair's last card."""
        return self._is_second or (held.history.switched and self._dealt_size > 1)

    def _before_a_split(self, held: _Held) -> Iterator[tuple[_Held, Step]]:
        cards, history = held
        own = cards[0]
        if self._scoring.card(own).value != history.split_from:
            return
        unsplit = history._replace(
            split_from=None,
            split_ace=False,
            stake=history.bet,
            switched_at=self._dealt_size - 1 if history.switched else None,
        )
        # A card of the same rank can go on being split, where a case needs more hands.
        for card in sorted(self._cards, key=lambda card: (card.rank != own.rank, card == own)):
            pair = (card, own) if self._comes_second(held) else (own, card)
            yield _Held(pair, unsplit), Step(Move(Action.SPLIT), cards[1:])

    def _before_a_double(self, held: _Held) -> _Held:
        cards, history = held
        undoubled = history._replace(raises=history.raises[:-1])
        # Only the player's own money comes off the stake.
        is_own = history.stake >= history.raises[-1] + min(undoubled.bet, 1)
        if is_own:
            undoubled = undoubled._replace(stake=simplest(history.stake - history.raises[-1]))
        return _Held(cards[:-1], undoubled)

    def _before_an_action(self, held: _Held, action: HouseAction) -> Iterator[tuple[_Held, Step]]:
        cards, history = held
        kept_size = len(cards) - action.draws
        if kept_size < 0 or (action.discards == "all" and kept_size):
            return
        if action.name == Action.REDRAW:
            earlier = history._replace(redrawn=history.redrawn - 1)
        else:
            taken = list(history.taken)
            taken.remove(action.name)
            added = min(history.added, action.adds)
            earlier = history._replace(
                taken=tuple(taken),
                added=simplest(history.added - added),
                stake=simplest(max(0, history.stake - added)),
            )
        step = Step(Move(action.name), cards[kept_size:])
        for discards in self._discards(action):
            if before := (*cards[:kept_size], *discards):
                yield _Held(before, earlier), step

    def _discards(self, action: HouseAction) -> Iterator[Cards]:
        """Guesses at what an action threw away."""
        if action.discards is None:
            yield ()
        elif action.discards == "last":
            yield from ((card,) for card in self._cards)
        else:
            one_of_each_value = {card.value: card for card in self._cards}.values()
            yield from itertools.product(one_of_each_value, repeat=min(self._dealt_size, 2))
            low_more_often = [1 / card.value for card in self._cards]
            for _ in range(_MOST_QUESTIONS):
                yield tuple(self._rng.choices(self._cards, k=self._dealt_size))
                size = self._dealt_size + self._rng.randint(1, _MOST_EXTRA_CARDS)
                yield tuple(self._rng.choices(self._cards, low_more_often, k=size))


def _double(history: History) -> Move:
    return Move(Action.DOUBLE, Fraction(history.raises[-1]))
