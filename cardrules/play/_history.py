"""A round in plain words. It is drawn from a view, so it holds no card that the view hides."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

from .._cards import Card
from .._hands import Hand
from .._hooks import Action, Outcome, Tier
from .._variant import Variant
from ..amounts import money_text
from ..errors import InputError, quote
from ._explanation import card_face, explain, explain_side_bet, with_article
from ._state import OFFER_ANSWERS
from ._view import View
from .events import (
    Acted,
    Dealt,
    Discarded,
    Event,
    InsuranceSettled,
    Peeked,
    Result,
    Revealed,
    Shown,
    Shuffled,
    SideBetSettled,
    Voided,
)


def history(
    game: Variant, view: View, names: Sequence[str | None] | None, dealer: str, is_bankers: bool
) -> list[str]:
    """A sentence for each bet, each event or run of cards, and each result."""
    if not isinstance(dealer, str):
        raise InputError(f"banker is {quote(dealer)}, but must be a name.")
    given = [None] * len(view.seats) if names is None else names
    if not isinstance(given, list | tuple) or len(given) < len(view.seats):
        raise InputError(f"names is {quote(names)}, but must be a list of one name a seat.")
    seats = [name or f"Seat {seat}" for seat, name in enumerate(given)]
    return list(_Narrator(game, view, seats, dealer, is_bankers).sentences())


class _Narrator:
    def __init__(
        self, game: Variant, view: View, seats: list[str], dealer: str, is_bankers: bool
    ) -> None:
        self._game = game
        self._view = view
        self._seats = seats
        self._dealer = dealer
        self._is_bankers = is_bankers
        """Whether the view is the banker's, who sees the cards at the peek."""
        self._hand_counts = [game.referee.deal.hands] * len(view.seats)
        """How many hands each seat has, at the point that the story has reached."""

    def sentences(self) -> Iterator[str]:
        yield from self._bets()
        runs = itertools.groupby(self._view.events, lambda event: isinstance(event, Dealt))
        for is_dealing, events in runs:
            if is_dealing:
                yield from self._cards_dealt(each for each in events if isinstance(each, Dealt))
            else:
                yield from filter(None, map(self._sentence, events))
        if self._view.over and not self._view.void:
            yield from self._results()

    def _bets(self) -> Iterator[str]:
        each_hand = " on each hand" if self._game.referee.deal.hands > 1 else ""
        for name, seat in zip(self._seats, self._view.seats, strict=False):
            side = [f", and {money_text(stake)} on {bet}" for bet, stake in seat.side_bets.items()]
            if seat.hands:
                yield f"{name} bets {money_text(seat.first_bet)}{each_hand}{''.join(side)}."

    def _name(self, seat: int | None, index: int) -> str:
        if seat is None:
            return self._dealer
        name = self._seats[seat]
        return f"{name} (hand {index + 1})" if self._hand_counts[seat] > 1 else name

    def _cards_dealt(self, events: Iterable[Dealt]) -> Iterator[str]:
        by_hand: dict[tuple[int | None, int], list[Card | None]] = {}
        for event in events:
            by_hand.setdefault((event.seat, event.hand_index), []).append(event.card)
        for hand, cards in by_hand.items():
            seen = [card for card in cards if card is not None]
            yield f"{self._name(*hand)} is dealt {_cards(seen, len(cards) - len(seen))}."

    def _sentence(self, event: Event) -> str | None:
        match event:
            case Shuffled(whole_shoe=True):
                return "The cards are shuffled."
            case Shuffled():
                return "The shoe ran out, so the cards of earlier rounds are shuffled."
            case Acted():
                return self._move(event)
            case Discarded(seat, index, cards, face_down):
                return f"{self._name(seat, index)} discards {_cards(cards, face_down)}."
            case Shown(seat, index, cards):
                return f"{self._name(seat, index)} shows {_cards(cards)}."
            case Peeked(natural):
                name = self._game.tier_name(Tier.NATURAL)
                found = with_article(name) if natural else f"no {name}"
                if not self._is_bankers:
                    return f"{self._dealer} has {found}."
                cards = self._view.dealer.cards[: self._game.referee.deal.dealer_cards]
                return f"{self._dealer} looks at {_cards(cards)}, and has {found}."
            case Revealed(cards):
                return f"{self._dealer} shows {_cards(cards)}."
            case InsuranceSettled(seat, _, net):
                verb = "wins" if net >= 0 else "loses"
                return f"{self._seats[seat]}'s insurance {verb} {money_text(abs(net))}."
            case SideBetSettled(result):
                name = self._seats[result.seat]
                return f"{name}'s side bet {result.name} {explain_side_bet(result)}."
            case Voided():
                return "The round is void, and every stake goes back."
        return None

    def _move(self, move: Acted) -> str:
        name = self._name(move.seat, move.hand_index)
        if move.seat is not None and move.action in OFFER_ANSWERS:
            name = self._seats[move.seat]
        if move.seat is not None and move.action is Action.SPLIT:
            self._hand_counts[move.seat] += 1
        amount = "" if move.amount is None else f" for {money_text(move.amount)}"
        # The word for an action on one hand might tell of that hand's cards.
        return f"{name} chooses to {self._game.action_name(move.action)}{amount}."

    def _results(self) -> Iterator[str]:
        view = self._view
        yield f"{self._dealer} has {_hand(view.dealer)}."
        for seat, results in itertools.groupby(view.results, lambda result: result.seat):
            for index, result in enumerate(results):
                yield f"{self._name(seat, index)} {self._result(result)}."
        if view.next_banker is not None:
            yield f"{self._seats[view.next_banker]} takes the bank."

    def _result(self, result: Result) -> str:
        verb = "wins" if result.outcome is Outcome.WIN else "loses"
        outcome = f"{verb} {money_text(abs(result.net))}"
        if result.outcome is Outcome.PUSH:
            outcome = "neither wins nor loses"
        held = "" if result.hand.face_down else f" with {_hand(result.hand)}"
        waived = f"; {money_text(result.waived)} more is waived" if result.waived else ""
        return f"{outcome}{held}: {explain(self._game, result)}{waived}"


def _hand(hand: Hand) -> str:
    return f"{_cards(hand.cards)} ({hand.total_text})"


def _cards(cards: Sequence[Card], face_down: int = 0) -> str:
    seen = " ".join(map(card_face, cards))
    hidden = {0: "", 1: "a card face down"}.get(face_down, f"{face_down} cards face down")
    return " and ".join(filter(None, [seen, hidden]))
