"""What the players stake before the deal, read from what they give, and insurance after it."""

import functools
from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from .._hooks import Outcome
from .._registry import house_rule, house_rules
from .._side_bets import SideBet
from .._variant import Variant
from ..amounts import LIMIT, Amount, Exact, exact, money_text, positive, simplest
from ..errors import CardRulesError, InputError, nearest, quote, suggest
from ._money import as_fraction, is_whole, round_down
from .events import InsuranceSettled, SideBetSettled, SideResult

MAX_SEATS = 7

SideStakes = Mapping[str, Amount] | Sequence[Mapping[str, Amount] | None] | None
"""Side bets' stakes by name: one mapping for every seat, or one a seat."""

Funds = Sequence[Amount | None] | None
"""Each seat's money, or None for no limit."""


class Terms(NamedTuple):
    """How a round is run, beside the rules of its game."""

    live_banker: bool = False
    chip: Exact | None = None
    funds: tuple[Exact | None, ...] = ()
    """Each seat's, or none at all if no seat has a limit."""

    def funds_of(self, seat: int) -> Exact | None:
        """The most that a seat can stake or lose, if it has a limit."""
        funds = self.funds[seat] if self.funds else None
        return None if funds is None else round_down(funds, self.chip)


USUAL_TERMS = Terms()
"""A round on these terms has this very object, so that one quick test passes over them all."""


class Wager(NamedTuple):
    """One seat's money on a side bet or on insurance."""

    seat: int
    bet: SideBet
    stake: Exact
    is_insurance: bool = False

    def net(self, line: str | None, chip: Exact | None) -> Exact:
        """What it wins on a line, or loses on none."""
        return round_down(self.stake * simplest(self.bet.net(line)), chip)

    def settled(self, line: str | None, net: Exact) -> tuple[Any, ...]:
        """The type and the fields of the event that settles it."""
        if self.is_insurance:
            return InsuranceSettled, self.seat, as_fraction(self.stake), as_fraction(net)
        if line is None:
            return self._event(Outcome.LOSE, None, net)
        return self._event(Outcome.WIN if self.bet.pays[line] else Outcome.PUSH, line, net)

    def returned(self) -> tuple[Any, ...]:
        """As `settled`, for a side bet in a void round."""
        return self._event(Outcome.PUSH, None, 0)

    def _event(self, outcome: Outcome, line: str | None, net: Exact) -> tuple[Any, ...]:
        odds = None if line is None else self.bet.pays[line]
        stake = as_fraction(self.stake)
        result = SideResult(self.seat, self.bet.name, outcome, line, odds, stake, as_fraction(net))
        return SideBetSettled, result


def _insured_line(dealer_natural: bool) -> str | None:
    return "natural" if dealer_natural else None


@functools.lru_cache
def _insurance_bet(pays: Fraction) -> SideBet:
    return SideBet("insurance", _insured_line, {"natural": pays})


def insurance_wager(seat: int, pays: Fraction, stake: Exact) -> Wager:
    """Insurance, as a side bet that the dealer has a natural."""
    return Wager(seat, _insurance_bet(pays), stake, is_insurance=True)


def read_bets(bets: Sequence[Amount | None]) -> tuple[Exact, ...]:
    """Each seat's bet as an exact number, which is 0 for an empty seat."""
    if len(bets) == 1 and type(bets[0]) is int and 0 < bets[0] <= LIMIT:
        return (bets[0],)  # Most deals are of one such bet.
    if not 0 < len(bets) <= MAX_SEATS:
        raise InputError(f"A round takes one bet a seat, from 1 to {MAX_SEATS}, not {len(bets)}.")
    amounts = [0 if bet is None else _read_bet(bet) for bet in bets]
    if not any(amounts):
        raise InputError("A bet is None at every seat, but a round needs at least one player.")
    return tuple(amounts)


def _read_bet(bet: Amount) -> Exact:
    if isinstance(bet, list | tuple):
        raise InputError(f"A bet is {quote(bet)}. Give the bets one by one, as in deal(*bets).")
    return _read_stake(bet, "A bet")


def _read_stake(given: Amount, what: str) -> Exact:
    if type(given) is int and 0 < given <= LIMIT:
        return given  # Reading it as a Fraction would take a tenth of a round's time.
    return simplest(positive(given, what))


def read_terms(live_banker: bool, chip: Amount | None) -> Terms:
    """The terms of a table, which hold for all its rounds."""
    if not isinstance(live_banker, bool):
        raise InputError(f"live_banker is {quote(live_banker)}, but must be True or False.")
    if not live_banker and chip is None:
        return USUAL_TERMS
    return Terms(live_banker, None if chip is None else simplest(positive(chip, "The chip")))


def with_funds(terms: Terms, funds: Funds, bets: Sequence[Exact]) -> Terms:
    """The terms of one round. An empty seat stakes nothing, so it may even be in debt."""
    seats = len(bets)
    amounts: list[Exact | None] = []
    if funds is not None:
        if not isinstance(funds, list | tuple) or len(funds) != seats:
            raise InputError(
                f"funds is {quote(funds)}, but must be a list of one amount a seat, {seats} in "
                "all. None sets no limit."
            )
        amounts = [_read_funds(seat, given, bets[seat]) for seat, given in enumerate(funds)]
    has_limit = any(amount is not None for amount in amounts)
    terms = terms._replace(funds=tuple(amounts) if has_limit else ())
    return USUAL_TERMS if terms == USUAL_TERMS else terms


def _read_funds(seat: int, given: Amount | None, bet: Exact) -> Exact | None:
    if given is None:
        return None
    amount = exact(given, f"The amount of seat {seat}'s funds")
    if amount < 0 and not bet:
        return 0
    if amount < 0:
        raise InputError(f"Seat {seat}'s funds are {money_text(amount)}, but must be 0 or more.")
    return simplest(amount)


def check_stakes(terms: Terms, bets: Sequence[Exact], hands: int, wagers: Sequence[Wager]) -> None:
    """Refuse opening stakes that are not whole chips, or that a seat cannot pay for."""
    for seat, bet in enumerate(bets):
        side_stakes = [wager.stake for wager in wagers if wager.seat == seat]
        for stake in (bet, *side_stakes):
            if terms.chip and not is_whole(stake, terms.chip):
                raise InputError(
                    f"Seat {seat} bets {money_text(stake)}, but a bet must be in whole chips of "
                    f"{money_text(terms.chip)}."
                )
        total = bet * hands + sum(side_stakes)
        funds = terms.funds_of(seat)
        if funds is not None and total > funds:
            raise InputError(
                f"Seat {seat}'s bets take {money_text(total)}, but it has {money_text(funds)}."
            )


def read_side_bets(
    game: Variant, seats: int, stakes: SideStakes, empty: Collection[int] = ()
) -> tuple[Wager, ...]:
    """The wagers that some stakes make, by seat and then in the order that the game offers them."""
    if stakes is None:
        return ()
    offered = game.referee.side_bets
    wagers = []
    for seat, amounts in enumerate(_by_seat(stakes, seats, empty)):
        if not amounts:
            continue
        if seat in empty:
            raise InputError(f"Seat {seat} is empty, so it cannot make a side bet.")
        for name in amounts:
            if name not in offered:
                advice = _side_bet_advice(game, name)
                raise InputError(f"{game.name} has no side bet {quote(name)}. {advice}")
        for name, bet in offered.items():
            if name in amounts:
                wagers.append(Wager(seat, bet, _read_stake(amounts[name], f"The side bet {name}")))
    return tuple(wagers)


def _side_bet_advice(game: Variant, name: str) -> str:
    rule = nearest(name, [*game.side_bets, *house_rules()])
    if rule and rule not in game.side_bets:
        try:
            if rule in game.with_rules(house_rule(rule)).side_bets:
                return f"A side bet is added as a rule: try --rule {rule}, or house_rule({rule!r})."
        except CardRulesError as error:
            return f"The rule {rule} cannot be added either: {error}"
    if game.side_bets:
        return suggest(name, game.side_bets)
    return "It has none until one is added as a rule. `cardrules rules` lists the rules."


def _by_seat(
    stakes: SideStakes, seats: int, empty: Collection[int]
) -> Sequence[Mapping[str, Amount] | None]:
    if isinstance(stakes, Mapping):
        return [None if seat in empty else stakes for seat in range(seats)]
    if not isinstance(stakes, list | tuple) or not all(
        each is None or isinstance(each, Mapping) for each in stakes
    ):
        raise InputError(
            f"side_bets is {quote(stakes)}, but must be a mapping of names to amounts, such as "
            "{'perfect-pairs': 5}, or a list of one mapping a seat."
        )
    if len(stakes) != seats:
        raise InputError(
            f"side_bets lists {len(stakes)} seats' stakes, but the deal has {seats}. Give one "
            "mapping a seat, or one mapping for them all."
        )
    return stakes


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
