"""Which of the seats' cards one viewer has seen.

The engine deals as if every seat's cards were face up, so that play pays nothing for privacy. This
goes through a round's log afterwards, and follows each card. A *private* card is one that only its
seat has seen. It stops being so when its hand splits, busts or is a natural, or is compared with
the dealer's. A card is *hidden* from a viewer if it is private to another seat.
"""

import contextlib
from collections.abc import Iterator
from typing import Any

import attrs

from .._cards import Card, Face, format_cards
from .._hand_facts import Facts, contents_of, facts_of
from .._hands import Hand
from .._hooks import Action, Tier
from .._house_actions import Choice
from .._referee import Reason
from ..errors import PluginError
from ._state import OFFER_ANSWERS, RANKED, State
from ._view import Viewer
from .events import Acted, Dealt, Discarded, Event, Shown, SideBetSettled


class PartlyHiddenHand(Hand):
    """Another seat's hand. Its cards, size and total are those of its face-up cards alone."""

    __slots__ = ("_face_down",)

    def __init__(self, faces: tuple[Face, ...], facts: Facts, face_down: int) -> None:
        self._faces = faces
        self._facts = facts
        self._cards = None
        self._face_down = face_down

    @property
    def face_down(self) -> int:
        return self._face_down

    def _identity(self) -> tuple[object, ...]:
        return "face down", self._face_down, *super()._identity()

    def __reduce__(self) -> tuple[Any, ...]:
        return PartlyHiddenHand, (self._faces, self._facts, self._face_down)

    def __str__(self) -> str:
        return f"{'?? ' * self._face_down}{format_cards(self.cards)}".rstrip()

    def __repr__(self) -> str:
        return f"<Hand {self}>"


@attrs.define(repr=False)
class _DealtCard:
    card: Card
    is_private: bool


@attrs.define(repr=False)
class _Pile:
    """The cards of one hand."""

    cards: list[_DealtCard] = attrs.Factory(list)
    is_split: bool = False
    ranked_at: int | None = None
    """The place in the log after which it has been as it is now, once the deal is done."""


class Privacy:
    """A round's hands and events, as one viewer knows them."""

    def __init__(self, state: State, viewer: Viewer) -> None:
        self._state = state
        self._viewer = viewer
        self._private_actions = state.referee.private_actions
        per_seat = state.referee.deal.hands
        self._piles = [[_Pile() for _ in range(per_seat if bet else 0)] for bet in state.bets]
        self._first_cards: list[list[_DealtCard]] = [[] for _ in state.bets]
        """Each seat's first hand as it was dealt, which its side bets look at."""
        self._last_move: Acted | None = None
        self._withheld: list[SideBetSettled] = []
        # By place in the log, the events that the viewer gets there.
        self._events = [self._follow(place, entry) for place, entry in enumerate(state.log)]
        self._show_busts_and_naturals()
        self._events.append([*self._show_compared_hands(), *self._side_results()])

    def events(self) -> list[Event]:
        """All but the hands' results."""
        return [event for events in self._events for event in events]

    def hands(self) -> tuple[tuple[Hand, ...], ...]:
        """Each seat's hands."""
        return tuple(
            hands if seat == self._viewer else tuple(map(_as_others_see, hands, self._piles[seat]))
            for seat, hands in enumerate(self._state.hands)
        )

    def _follow(self, place: int, entry: tuple[Any, ...]) -> list[Event]:
        if entry is RANKED:
            for _, _, pile in self._each_pile():
                pile.ranked_at = place
            return []
        event: Event = entry[0](*entry[1:])
        match event:
            case Dealt(seat=int(seat), hand_index=index, card=Card() as card):
                is_hidden = self._deal(seat, index, card, place) and seat != self._viewer
                return [Dealt(seat, index, None) if is_hidden else event]
            case Acted(seat=int(seat)):
                return [event, *self._act(seat, event, place)]
            case Discarded():
                return [self._discard(event, place)]
            case SideBetSettled() if self._tells_of_hidden_cards(event):
                self._withheld.append(event)
                return []
        return [event]

    def _deal(self, seat: int, index: int, card: Card, place: int) -> bool:
        """Put a card on a pile, and say whether it is private."""
        pile = self._piles[seat][index]
        move = self._last_move
        cause: Choice | None = Action.SPLIT if pile.is_split else None
        if move and (move.seat, move.hand_index) == (seat, index):
            cause = move.action
        dealt = _DealtCard(card, cause in self._private_actions)
        pile.cards.append(dealt)
        if cause is not None:
            pile.ranked_at = place
        elif index == 0:
            self._first_cards[seat].append(dealt)
        return dealt.is_private

    def _act(self, seat: int, move: Acted, place: int) -> list[Event]:
        piles = self._piles[seat]
        index = move.hand_index
        if move.action is Action.SWITCH:
            first, second = (pile.cards for pile in piles)
            first[-1], second[-1] = second[-1], first[-1]
        if move.action in OFFER_ANSWERS:
            return []
        self._last_move = move
        pile = piles[index]
        if move.action is not Action.SPLIT:
            pile.ranked_at = place
            return []
        shown = _show(seat, index, pile)
        piles[index : index + 1] = [_Pile([card], is_split=True) for card in pile.cards]
        return shown

    def _discard(self, event: Discarded, place: int) -> Discarded:
        pile = self._piles[event.seat][event.hand_index]
        kept = len(pile.cards) - len(event.cards)
        thrown = pile.cards[kept:]
        del pile.cards[kept:]
        pile.ranked_at = place
        if event.seat == self._viewer:
            return event
        seen = tuple(dealt.card for dealt in thrown if not dealt.is_private)
        return attrs.evolve(event, cards=seen, face_down=len(thrown) - len(seen))

    def _each_pile(self) -> Iterator[tuple[int, int, _Pile]]:
        for seat, piles in enumerate(self._piles):
            for index, pile in enumerate(piles):
                yield seat, index, pile

    def _show_busts_and_naturals(self) -> None:
        """Neither can act again, so each was shown when it last changed."""
        for seat, index, pile in self._each_pile():
            if pile.ranked_at is None:
                continue
            # A faulty rule is reported in play, and the round that it voids can still be viewed.
            with contextlib.suppress(PluginError):
                tier = self._state.referee.tier(self._state.hands[seat][index])
                if tier in (Tier.BUST, Tier.NATURAL):
                    self._events[pile.ranked_at] += _show(seat, index, pile)

    def _show_compared_hands(self) -> Iterator[Event]:
        for place, settlement in zip(self._each_pile(), self._state.settlements, strict=False):
            _, _, _, verdict, dealer = settlement
            if dealer is not None and verdict.reason is not Reason.SURRENDER:
                yield from _show(*place)

    def _tells_of_hidden_cards(self, event: SideBetSettled) -> bool:
        result = event.result
        reads_hand = "hand" in self._state.referee.side_bets[result.name].arguments
        return reads_hand and None in self._private_actions and result.seat != self._viewer

    def _side_results(self) -> Iterator[Event]:
        """At the end, all see the money of a side bet, and its line if its cards were shown."""
        for event in () if self._state.legal else self._withheld:
            result = event.result
            if any(dealt.is_private for dealt in self._first_cards[result.seat]):
                # Odds of 0 stay, since they say no more than that it pushed.
                odds = None if result.odds else result.odds
                yield SideBetSettled(attrs.evolve(result, line=None, odds=odds))
            else:
                yield event


def _show(seat: int, index: int, pile: _Pile) -> list[Event]:
    cards = tuple(dealt.card for dealt in pile.cards if dealt.is_private)
    for dealt in pile.cards:
        dealt.is_private = False
    return [Shown(seat, index, cards)] if cards else []


def _as_others_see(hand: Hand, pile: _Pile) -> Hand:
    cards = zip(hand._faces, pile.cards, strict=True)
    faces = tuple(face for face, dealt in cards if not dealt.is_private)
    if len(faces) == hand.size:
        return hand
    # A game's own `hand_total` is not asked, since it never expects a part of a hand.
    facts = facts_of(hand._facts.scoring, contents_of(faces), hand._facts.history, None)
    return PartlyHiddenHand(faces, facts, hand.size - len(faces))
