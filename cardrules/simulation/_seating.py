"""Who sits at a simulated table, and the side bets that the player makes."""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

import attrs

from .._deal_order import Deal
from .._side_bets import SideBet
from .._strategy.charts.indices import MAX_INDEX
from .._variant import Variant
from ..amounts import Amount, whole
from ..errors import InputError, quote
from ..play._bets import MAX_SEATS, read_side_bets


class Seating(NamedTuple):
    """The other players sit first, and then come the player's spots."""

    spots: int = 1
    other_players: int = 0

    @property
    def seats(self) -> int:
        return self.other_players + self.spots

    def most_rounds(self, deal: Deal, cut: int) -> int:
        """No shoe deals more rounds than this, with its cut card behind `cut` cards."""
        fewest_cards = self.seats * deal.hands * deal.seat_cards + 1
        return math.ceil(cut / fewest_cards)


ALONE = Seating()


def read_seating(spots: Amount, other_players: Amount) -> Seating:
    seating = Seating(
        whole(spots, "The number of spots", 1, MAX_SEATS),
        whole(other_players, "The number of other players", 0, MAX_SEATS - 1),
    )
    if seating.seats > MAX_SEATS:
        raise InputError(
            f"The spots ({seating.spots}) and the other players ({seating.other_players}) take "
            f"{seating.seats} seats, but a table has {MAX_SEATS}."
        )
    return seating


@attrs.frozen
class Stake:
    """A side bet that each spot makes in every round that is bet on, from some count up.

    In other rounds it is still *followed*, to show how it would have done, unless that would have
    the dealer draw cards which nothing else waits for.
    """

    name: str
    amount: Fraction
    pays: dict[str, Fraction]
    from_count: int | None = None
    waits_on_dealer: bool = False

    def net_of(self, line: str | None) -> Fraction:
        """What a stake of 1 nets on a line, or on none."""
        return Fraction(-1) if line is None else Fraction(self.pays[line])

    def amount_at(self, count: int) -> Fraction:
        """What is staked in a round that begins at a count, if the ramp bets on it."""
        return self.amount if self.from_count is None or count >= self.from_count else Fraction()

    def is_followed_at(self, count: int) -> bool:
        return not self.waits_on_dealer or self.amount_at(count) > 0

    @property
    def is_always_followed(self) -> bool:
        return not self.waits_on_dealer or self.from_count is None


def read_stakes(
    game: Variant,
    side_bets: Mapping[str, Amount] | None,
    side_bet_from: Mapping[str, Amount] | None = None,
) -> tuple[Stake, ...]:
    """From `simulate`'s two arguments, in the order that the game offers the bets."""
    if not isinstance(side_bets, Mapping | None):
        raise InputError(
            f'side_bets is {quote(side_bets)}, but must give names amounts: {{"perfect-pairs": 1}}.'
        )
    wagers = read_side_bets(game, 1, side_bets)
    from_count = _read_from_counts(game, side_bet_from, side_bets or {})
    return tuple(
        Stake(
            bet.name, Fraction(amount), dict(bet.pays), from_count.get(bet.name), _waits(bet, game)
        )
        for _, bet, amount, _ in wagers
    )


def _read_from_counts(
    game: Variant, given: Mapping[str, Amount] | None, staked: Mapping[str, Amount]
) -> dict[str, int]:
    if not isinstance(given, Mapping | None):
        raise InputError(
            f'side_bet_from is {quote(given)}, but must give names counts: {{"lucky-ladies": 7}}.'
        )
    counts = {}
    for name, count in (given or {}).items():
        read_side_bets(game, 1, {name: 1})  # It refuses a name that the game does not have.
        if name not in staked:
            raise InputError(
                f"The side bet {quote(name)} has a count to start from, but no stake. Give it one "
                "too, with side_bets or --side-bet NAME=AMOUNT."
            )
        counts[name] = whole(count, f"The count to stake {name} from", -MAX_INDEX, MAX_INDEX)
    return counts


def _waits(bet: SideBet, game: Variant) -> bool:
    """Whether a bet needs a card of the dealer's that the deal does not give."""
    needs_second_card = "dealer_natural" in bet.arguments and not game.referee.has_hole_card
    return needs_second_card or "dealer" in bet.arguments
