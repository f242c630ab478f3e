"""Checking a move before it is made: whose turn it is, what is legal, and for how much."""

from fractions import Fraction
from typing import NoReturn

from .._hooks import Action
from .._house_actions import Choice
from ..amounts import Amount, Exact, money_text, read_number, simplest
from ..errors import IllegalActionError, InputError, quote
from ._engine import RoundState
from ._money import is_whole
from ._state import BANKER
from ._view import Player

TAKES_AN_AMOUNT = frozenset({Action.RAISE, Action.DOUBLE, Action.INSURE})


def check_turn(state: RoundState, turn: int) -> None:
    if type(turn) is not int:
        raise InputError(f"The turn is {quote(turn)}, but must be an int, as a view gives it.")
    if turn != state.turn:
        when = "has passed" if turn < state.turn else "has not come"
        raise IllegalActionError(f"Turn {quote(turn)} {when}: it is turn {state.turn}.")


def check_seat(state: RoundState, seat: Player) -> None:
    if isinstance(seat, str) and seat != "banker":
        raise IllegalActionError(f"Seat {quote(seat)} cannot act: a seat is an int, or 'banker'.")
    to_act = "banker" if state.phase is BANKER else state.seat
    if type(seat) is bool or not isinstance(seat, int | str) or seat != to_act:
        who = "The banker" if seat == "banker" else f"Seat {quote(seat)}"
        raise IllegalActionError(f"{who} cannot act: it is {player_name(state)}'s turn.")


def player_name(state: RoundState) -> str:
    """Who is to act."""
    return "the banker" if state.phase is BANKER else f"seat {state.seat}"


def refuse(state: RoundState, action: Choice) -> NoReturn:
    """Say why an action is not legal, and what is."""
    legal = ", ".join(_word_for(state, each) for each in state.legal)
    # A program may pass the message on to the whole table.
    hand = "" if state.referee.private_actions else f" on {state.hand_to_act()}"
    why = ": the seat cannot pay for it" if state.is_unaffordable(action) else ""
    raise IllegalActionError(
        f"Cannot {_word_for(state, action)}{hand} now{why}. Choose from: {legal}."
    )


def read_amount(state: RoundState, action: Choice, given: Amount | None) -> Exact | None:
    """The money in a legal action, or None if it takes no amount."""
    limits = state.limits(action)
    if given is None:
        return limits[1] if limits else None
    if limits is None:
        raise InputError(f"Cannot {_word_for(state, action)} for {quote(given)}: give no amount.")
    least, most = limits
    # A limit itself may be larger or finer than any number that can be typed.
    amount = given if type(given) is Fraction and given in limits else read_number(given)
    # To raise or insure for nothing is to decline, but a double for nothing takes a card.
    may_be_least = action is Action.DOUBLE
    chip = state.setup.terms.chip
    is_within = amount is not None and least <= amount <= most
    if amount is not None and is_within and (amount or may_be_least) and is_whole(amount, chip):
        return simplest(amount)
    if least == most:
        span = f"exactly {money_text(most)}"
    elif may_be_least:
        span = f"from {money_text(least)} to {money_text(most)}"
    else:
        span = f"more than 0 and at most {money_text(most)}"
    if chip and least != most:
        span += f", in whole chips of {money_text(chip)}"
    shown = quote(given) if amount is None else money_text(amount)
    raise InputError(f"Cannot {_word_for(state, action)} for {shown}. The amount must be {span}.")


def _word_for(state: RoundState, action: Choice) -> str:
    return state.setup.variant.action_name(action, state.hand_to_act())
