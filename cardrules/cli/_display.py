"""A round in the terminal, drawn from the players' view alone."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from rich.console import Console
from rich.text import Text

from .._cards import Card
from .._hooks import Action, Outcome, Tier
from .._variant import Variant
from ..amounts import money_text
from ..play._engine import Phase
from ..play._explanation import card_face, explain, explain_side_bet
from ..play._view import View
from ..play.events import (
    Acted,
    Event,
    InsuranceSettled,
    Peeked,
    Result,
    Shuffled,
    SideBetSettled,
    Voided,
)

if TYPE_CHECKING:
    from ..analysis import Hint

_FOR_A_SEAT = (Phase.RAISE, Phase.INSURANCE, Phase.SWITCH)
"""The phases whose choice is for all of a seat's hands."""
_OUTCOME_STYLES = {Outcome.WIN: "green", Outcome.PUSH: "yellow", Outcome.LOSE: "red"}


def _surrendered(view: View, seat: int) -> set[int]:
    """The places of a seat's hands that have surrendered."""
    places: set[int] = set()
    for event in view.events:
        if isinstance(event, Acted) and event.seat == seat:
            if event.action == Action.SURRENDER:
                places.add(event.hand_index)
            elif event.action == Action.SPLIT:
                # A later hand may have surrendered early, and is now one place further on.
                places = {place + (place > event.hand_index) for place in places}
    return places


class Display:
    """Prints a game's rounds in the game's own words."""

    def __init__(self, game: Variant, console: Console) -> None:
        self._game = game
        self._console = console

    def say(self, text: str | Text = "", style: str | None = None) -> None:
        """Print a line, and leave its wrapping to the terminal."""
        self._console.print(text, style=style, soft_wrap=True)

    def news(self, view: View, events_seen: int = 0) -> None:
        """What has happened since `events_seen` that the hands do not show."""
        # A void takes back the settlements that came before it, so earlier counts do not hold.
        for event in view.events[events_seen:] if not view.void else [Voided()]:
            if news := self._news(event, view):
                self.say(news, "italic")

    def hands(self, view: View) -> None:
        """Every hand, and the side bets that wait."""
        if view.dealer.size or view.face_down:
            cards = self._cards(view.dealer.cards, view.face_down)
            total = f"  {view.dealer.total_text}" if view.dealer.size > 1 else ""
            marker = ">" if view.phase is Phase.BANKER else " "
            self.say(Text.assemble(f"{marker} Dealer  ", cards, total))
        results = iter(view.results)
        for number, seat in enumerate(view.seats):
            for index in range(len(seat.hands)):
                line = self._hand(view, number, index)
                end = self._result(next(results)) if view.over else self._mark(view, number, index)
                self.say(line + end)
            settled = {result.name for result in view.side_results if result.seat == number}
            for name, stake in seat.side_bets.items():
                if name not in settled:
                    self.say(f"          {money_text(stake)} on {name}, still to be settled")

    def next_banker(self, view: View) -> None:
        """Who takes the bank, if anyone does."""
        if view.next_banker is not None:
            who = f"Seat {view.next_banker + 1} takes" if len(view.seats) > 1 else "You take"
            self.say(f"{who} the bank.", "bold")

    def hint(self, hint: "Hint", view: View) -> None:
        """The advised action, and what each legal one is worth."""
        names = {action: self._game.action_name(action, view.hand) for action in hint.values}
        advice = names[hint.action]
        least, most = view.amounts.get(hint.action, (0, 0))
        if hint.amount is not None and least != most:
            advice += f" {money_text(hint.amount)}"
        if hint.best != hint.action:
            advice += f"; for just these cards, {names[hint.best]}"
        ranked = sorted(hint.values.items(), key=lambda item: -item[1])
        values = ", ".join(f"{names[action]} {value:+.3f}" for action, value in ranked)
        self.say(f"Hint: {advice}. In opening bets: {values}.", "cyan")

    def _hand(self, view: View, number: int, index: int) -> Text:
        seat = view.seats[number]
        hand = seat.hands[index]
        is_to_act = number == view.seat and (index == view.hand_index or view.phase in _FOR_A_SEAT)
        marker = ">" if is_to_act else " "
        name = f"Seat {number + 1}" if len(view.seats) > 1 else "You"
        bet = f"bet {money_text(seat.bet * hand.bet)}"
        if hand.stake != hand.bet:
            bet += f" ({money_text(seat.bet * hand.stake)} yours)"
        if not (hand.size or hand.face_down):
            return Text(f"{marker} {name:8}{bet}")
        cards = self._cards(hand.cards, hand.face_down)
        total = "" if hand.face_down else f"{hand.total_text}, "
        return Text.assemble(f"{marker} {name:8}", cards, f"  {total}{bet}")

    def _mark(self, view: View, number: int, index: int) -> Text:
        """What has taken a hand out of a round that is still open, if anything has."""
        if index in _surrendered(view, number):
            return Text(": surrendered")
        hand = view.seats[number].hands[index]
        for name, action in self._game.referee.house_actions.items():
            if action.settles and hand.took(name):
                return Text(f": settled by {name}")
        return Text()

    def _cards(self, cards: Iterable[Card], face_down: int = 0) -> Text:
        faces = []
        for card in cards:
            face = card_face(card, ascii_only=self._console.options.ascii_only)
            faces.append(Text(f"[{face}]", f"{card.color or 'magenta'} on white"))
        return Text(" ").join([*faces, *[Text("[??]", "white on blue")] * face_down])

    def _result(self, result: Result) -> Text:
        net = f" {money_text(result.net, signed=True)}" if result.net else ""
        words = f"{result.outcome}{net} ({explain(self._game, result)})"
        return Text.assemble(": ", (words, _OUTCOME_STYLES[result.outcome]))

    def _news(self, event: Event, view: View) -> str:
        match event:
            case Shuffled(whole_shoe=True):
                return "The shoe is shuffled."
            case Shuffled():
                return "The shoe ran out, so the cards of earlier rounds are shuffled."
            case Peeked(natural=natural) if natural or view.face_down:
                name = self._game.tier_name(Tier.NATURAL)
                return f"The dealer has {name}." if natural else f"The dealer has no {name}."
            case InsuranceSettled(seat=seat, net=net):
                whose = f"Seat {seat + 1}'s insurance" if len(view.seats) > 1 else "Insurance"
                return f"{whose} {'wins' if net > 0 else 'loses'} {money_text(abs(net))}."
            case SideBetSettled(result=result):
                whose = f"Seat {result.seat + 1}'s" if len(view.seats) > 1 else "The"
                return f"{whose} side bet {result.name} {explain_side_bet(result)}."
            case Voided():
                return "The round is void, and every stake goes back."
        return ""
