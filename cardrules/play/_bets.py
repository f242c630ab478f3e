"""What the players stake before the deal, read from what they give, and insurance after it."""

import functools
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from .._hooks import Outcome
from .._side_bets import SideBet
from .._variant import Variant
from ..amounts import LIMIT, Amount, Exact, positive, simplest
from ..errors import InputError, quote, suggest
from .events import InsuranceSettled, SideBetSettled, SideResult

MAX_SEATS = 7

SideStakes = Mapping[str, Amount] | Sequence[Mapping[str, Amount] | None] | None
"""Side bets' stakes by name: one mapping for every seat, or one a seat."""


class Wager(NamedTuple):
    """One seat's money on a side bet or on insurance."""

    seat: int
    bet: SideBet
    stake: Fraction
    is_insurance: bool = False

    def net(self, line: str | None) -> Fraction:
        """What it wins on a line, or loses on none."""
        return self.stake * self.bet.net(line)

    def settled(self, line: str | None) -> tuple[Any, ...]:
        """The type and the fields of the event that settles it."""
        net = self.net(line)
        if self.is_insurance:
            return InsuranceSettled, self.seat, self.stake, net
        if line is None:
            return self._event(Outcome.LOSE, None, net)
        return self._event(Outcome.WIN if net else Outcome.PUSH, line, net)

    def returned(self) -> tuple[Any, ...]:
        """As `settled`, for a side bet in a void round."""
        return self._event(Outcome.PUSH, None, Fraction(0))

    def _event(self, outcome: Outcome, line: str | None, net: Fraction) -> tuple[Any, ...]:
        odds = None if line is None else self.bet.pays[line]
        result = SideResult(self.seat, self.bet.name, outcome, line, odds, self.stake, net)
        return SideBetSettled, result


def _insured_line(dealer_natural: bool) -> str | None:
    return "natural" if dealer_natural else None


@functools.lru_cache
def _insurance_bet(pays: Fraction) -> SideBet:
    return SideBet("insurance", _insured_line, {"natural": pays})


def insurance_wager(seat: int, pays: Fraction, stake: Exact) -> Wager:
    """Insurance, as a side bet that the dealer has a natural."""
    return Wager(seat, _insurance_bet(pays), Fraction(stake), is_insurance=True)


def read_bets(bets: Sequence[Amount]) -> tuple[Exact, ...]:
    """Each seat's bet as an exact number."""
    if not 0 < len(bets) <= MAX_SEATS:
        raise InputError(f"A round takes one bet a seat, from 1 to {MAX_SEATS}, not {len(bets)}.")
    amounts: list[Exact] = []
    for bet in bets:
        if type(bet) is not int or not 0 < bet <= LIMIT:
            bet = simplest(positive(bet, "A bet"))
        amounts.append(bet)
    return tuple(amounts)


def read_side_bets(game: Variant, seats: int, stakes: SideStakes) -> tuple[Wager, ...]:
    """The wagers that some stakes make, by seat and then in the order that the game offers them."""
    if stakes is None:
        return ()
    by_seat = [stakes] * seats if isinstance(stakes, Mapping) else stakes
    if not isinstance(by_seat, list | tuple) or not all(
        each is None or isinstance(each, Mapping) for each in by_seat
    ):
        raise InputError(
            f"side_bets is {quote(stakes)}, but must be a mapping of names to amounts, such as "
            "{'perfect-pairs': 5}, or a list of one mapping a seat."
        )
    if len(by_seat) != seats:
        raise InputError(
            f"side_bets lists {len(by_seat)} seats' stakes, but the deal has {seats}. Give one "
            "mapping a seat, or one mapping for them all."
        )
    offered = game.referee.side_bets
    wagers = []
    for seat, amounts in enumerate(by_seat):
        if not amounts:
            continue
        for name in amounts:
            if name not in offered:
                raise InputError(
                    f"{game.name} has no side bet {quote(name)}. {suggest(name, offered)}"
                )
        for name, bet in offered.items():
            if name in amounts:
                wagers.append(Wager(seat, bet, positive(amounts[name], f"The side bet {name}")))
    return tuple(wagers)


def parse_side_stakes(texts: Iterable[str]) -> dict[str, str]:
    """Stakes by name, from text as people type it."""
    stakes = {}
    for text in texts:
        name, equals, amount = (part.strip() for part in text.partition("="))
        if not equals:
            raise InputError(
                f"The side bet {quote(text)} has no amount. Write NAME=AMOUNT, as perfect-pairs=5."
            )
        if name in stakes:
            raise InputError(f"The side bet {quote(name)} is given twice. Give each name once.")
        stakes[name] = amount
    return stakes
