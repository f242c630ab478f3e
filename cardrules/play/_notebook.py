"""A round as HTML, drawn from the players' view alone, so that it holds no hidden card."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from .. import _html
from .._cards import Card
from .._hands import Hand
from .._house_actions import Choice
from .._variant import Variant
from ..amounts import money_text
from ._explanation import card_face, explain, explain_side_bet
from .events import Acted, InsuranceSettled, Result

if TYPE_CHECKING:
    from ._view import View

_CARD = (
    "display: inline-block; min-width: 2em; margin-right: .25em; padding: .15em .2em; "
    "border: 1px solid #888; border-radius: .25em; text-align: center"
)
_RED = "background: #fff; color: #c00"
_BLACK = "background: #fff; color: #000"
_BACK = "background: #357; color: #fff"


def round_html(view: "View", game: Variant | None = None) -> str:
    """The hands, the money, and who is to act. With a game, they are in its own words."""
    columns = ["", "Cards", "Total", "Bet"]
    if view.over:
        columns += ["Net", "Result"]
    dealer = ["Dealer", _cards(view.dealer.cards, view.face_down)]
    dealer.append(view.dealer.total_text if view.dealer.size > 1 else "")
    dealer += [""] * (len(columns) - len(dealer))
    return _html.block(
        _html.heading(f"A round of {view.game}: {_standing(view, game)}"),
        _html.table(columns, [dealer, *_hand_rows(view, game)], numeric=(2, 3, 4)),
        *map(_html.paragraph, _notes(view, game)),
    )


def _standing(view: "View", game: Variant | None) -> str:
    if view.void:
        return "void, and every stake goes back"
    if view.net is not None:
        return f"over, net {money_text(view.net, signed=True)}"
    choices = ", ".join(_word(action, view.hand, game) for action in view.legal_actions)
    player = "the banker" if view.seat == "banker" else f"seat {view.seat}"
    return f"{player} may {choices}" if choices else f"{player} is to act"


def _hand_rows(view: "View", game: Variant | None) -> Iterator[list[str]]:
    results = iter(view.results)
    for number, seat in enumerate(view.seats):
        for index, hand in enumerate(seat.hands):
            name = f"Seat {number}, hand {index}" if len(seat.hands) > 1 else f"Seat {number}"
            if (number, index) == (view.seat, view.hand_index):
                name = _html.element("strong", f"{name}, to act")
            bet = money_text(seat.bet * hand.bet)
            if hand.stake != hand.bet:
                bet += f" ({money_text(seat.bet * hand.stake)} the player's)"
            total = hand.total_text if hand.size and not hand.face_down else ""
            row = [name, _cards(hand.cards, hand.face_down), total, bet]
            if view.over:
                result = next(results)
                row += [money_text(result.net, signed=True), _why(result, game)]
            yield row


def _notes(view: "View", game: Variant | None) -> Iterator[str]:
    """Each seat's moves, insurance and side bets."""
    moves = [event for event in view.events if isinstance(event, Acted)]
    insured = {event.seat: event for event in view.events if isinstance(event, InsuranceSettled)}
    for number, seat in enumerate(view.seats):
        if chosen := [_move(move, game) for move in moves if move.seat == number]:
            yield f"Seat {number} chose: {', '.join(chosen)}."
        if number in insured:
            net = insured[number].net
            verb = "wins" if net >= 0 else "loses"
            yield f"Seat {number}'s insurance {verb} {money_text(abs(net))}."
        settled = {result.name: result for result in view.side_results if result.seat == number}
        for name, stake in seat.side_bets.items():
            if name in settled:
                yield f"Seat {number}'s side bet {name} {explain_side_bet(settled[name])}."
            else:
                yield f"Seat {number} has {money_text(stake)} on {name}, still to be settled."
    if chosen := [_move(move, game) for move in moves if move.seat is None]:
        yield f"The banker chose: {', '.join(chosen)}."


def _cards(cards: Iterable[Card], face_down: int = 0) -> _html.Html:
    faces = [_card(card_face(card), _RED if card.color == "red" else _BLACK) for card in cards]
    return _html.join([*faces, *[_card("?", _BACK)] * face_down])


def _card(text: str, colors: str) -> _html.Html:
    return _html.element("span", text, style=f"{_CARD}; {colors}")


def _word(action: Choice, hand: Hand | None, game: Variant | None) -> str:
    return game.action_name(action, hand) if game else str(action)


def _move(move: Acted, game: Variant | None) -> str:
    word = _word(move.action, None, game)
    return word if move.amount is None else f"{word} for {money_text(move.amount)}"


def _why(result: Result, game: Variant | None) -> str:
    why = explain(game, result) if game else result.rule or result.reason.replace("-", " ")
    return f"{result.outcome} ({why})"
