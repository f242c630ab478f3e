"""A round in the terminal, drawn from the players' view alone."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from rich.console import Console
from rich.text import Text

from ..amounts import money_text
from ..cards import SUIT_SYMBOLS, Card
from ..hands import Hand
from ..hooks import Outcome, Tier
from ..play.events import Event, InsuranceSettled, Peeked, Result, Shuffled, Voided
from ..play.explanation import explain
from ..play.view import View
from ..variant import Variant

if TYPE_CHECKING:
    from ..analysis import Hint

_OUTCOME_STYLES = {Outcome.WIN: "green", Outcome.PUSH: "yellow", Outcome.LOSE: "red"}


class Display:
    """Prints a game's rounds in the game's own words."""

    def __init__(self, game: Variant, console: Console) -> None:
        self._game, self._console = game, console

    def say(self, text: str | Text = "", style: str | None = None) -> None:
        self._console.print(text, style=style, soft_wrap=True)

    def round(self, view: View, events_seen: int = 0) -> None:
        """The news since `events_seen`, then every hand."""
        for event in view.events[events_seen:]:
            if news := self._news(event, view):
                self.say(news, "italic")
        total = f"  {_total(view.dealer)}" if view.dealer.size > 1 else ""
        self.say(Text.assemble("  Dealer  ", self._cards(view.dealer.cards, view.face_down), total))
        results = iter(view.results)
        for number, seat in enumerate(view.seats):
            for index, hand in enumerate(seat.hands):
                marker = ">" if (number, index) == (view.seat, view.hand_index) else " "
                bet = f"bet {money_text(seat.bet * hand.bet)}"
                if hand.stake != hand.bet:
                    bet += f" ({money_text(seat.bet * hand.stake)} yours)"
                label = f"{marker} {_seat_name(number, view):8}"
                line = Text.assemble(label, self._cards(hand.cards), f"  {_total(hand)}, {bet}")
                self.say(line + self._result(next(results)) if view.over else line)

    def hint(self, hint: "Hint", view: View) -> None:
        names = {action: self._game.action_name(action, view.hand) for action in hint.values}
        ranked = sorted(hint.values.items(), key=lambda item: -item[1])
        values = ", ".join(f"{names[action]} {value:+.3f}" for action, value in ranked)
        best = f"; for just these cards, {names[hint.best]}" * (hint.best is not hint.action)
        self.say(f"Hint: {names[hint.action]}{best}. In opening bets: {values}.", "cyan")

    def _cards(self, cards: Iterable[Card], face_down: int = 0) -> Text:
        faces = []
        for card in cards:
            suit = card.suit if self._console.options.ascii_only else SUIT_SYMBOLS[card.suit]
            colour = "red" if card.suit in "HD" else "black"
            faces.append(Text(f"[{card.rank.replace('T', '10')}{suit}]", f"{colour} on white"))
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
                return (
                    f"The dealer has {'no ' * (not natural)}{self._game.tier_name(Tier.NATURAL)}."
                )
            case InsuranceSettled(seat=seat, net=net):
                whose = f"Seat {seat + 1}'s insurance" if len(view.seats) > 1 else "Insurance"
                return f"{whose} {'wins' if net > 0 else 'loses'} {money_text(abs(net))}."
            case Voided():
                return "The round is void, and every stake goes back."
        return ""


def _seat_name(number: int, view: View) -> str:
    return f"Seat {number + 1}" if len(view.seats) > 1 else "You"


def _total(hand: Hand) -> str:
    return f"{'soft ' * hand.soft}{hand.total}"
