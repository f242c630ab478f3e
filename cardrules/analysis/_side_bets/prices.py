"""What side bets cost the player."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

import attrs

from ..._cards import Card
from ..._side_bets import SideBet, unreached_line
from ..._tables import DealerTables, Tables, tabulate_dealer
from ...amounts import odds_text
from ...errors import InputError, quote, suggest
from .._given_cards import GivenShoe
from .chances import LineChances
from .table import SideBetTable, tabulate_side_bet


class Line(NamedTuple):
    """A line of a pay table: its odds to 1, and its chance.

    >>> Line(Fraction(3), 0.125).returns
    0.5
    """

    pays: Fraction
    """The odds, to 1."""
    chance: float
    """The chance that the line comes up."""

    @property
    def returns(self) -> float:
        """What the line gives back, on average, for each 1 staked. That includes the stake."""
        return self.chance * float(self.pays + 1)


@attrs.frozen
class SideBetPrice:
    """A side bet's exact figures, as fractions of its own stake.

    >>> price = SideBetPrice("pair", {"pair": Line(Fraction(11), 23 / 311)})
    >>> print(f"{price.house_edge:.2%} {price.hit_rate:.2%} {price.standard_deviation:.2f}")
    11.25% 7.40% 3.14
    """

    name: str
    """The side bet's name."""
    lines: Mapping[str, Line]
    """Each line of the pay table, by name, with its odds and its chance."""

    @property
    def house_edge(self) -> float:
        """What the house keeps: 1, less the lines' returns."""
        return 1 - math.fsum(line.returns for line in self.lines.values())

    @property
    def hit_rate(self) -> float:
        """The chance of any line, even one that only returns the stake."""
        return math.fsum(line.chance for line in self.lines.values())

    @property
    def standard_deviation(self) -> float:
        """Of the net of one bet."""
        mean = 1 - self.house_edge
        variance = max(1 - self.hit_rate, 0) * mean**2
        for line in self.lines.values():
            variance += line.chance * (float(line.pays + 1) - mean) ** 2
        return math.sqrt(variance)

    @property
    def warnings(self) -> tuple[str, ...]:
        """A sentence for each line that no cards of the shoe can win."""
        unreached = [name for name, line in self.lines.items() if not line.chance]
        return tuple(unreached_line(self.name, name) for name in unreached)

    def to_json(self) -> dict[str, Any]:
        """The figures as JSON data."""
        return {
            "house_edge": self.house_edge,
            "hit_rate": self.hit_rate,
            "standard_deviation": self.standard_deviation,
            "warnings": list(self.warnings),
            "lines": {
                name: {"pays": odds_text(line.pays), "chance": line.chance, "return": line.returns}
                for name, line in self.lines.items()
            },
        }


class _NoSuchSideBetError(InputError, KeyError):
    __str__ = InputError.__str__  # A KeyError would quote the message.


class SideBetPrices(Mapping[str, SideBetPrice]):
    """A game's side bets by name, for one shoe. Each is priced when it is first looked up.

    >>> from cardrules import house_rule, load, solve
    >>> prices = solve(load("blackjack").with_rules(house_rule("buster"))).side_bets
    >>> print(list(prices), f"{prices['buster'].house_edge:.4%}")
    ['buster'] 8.2462%
    """

    def __init__(self, tables: Tables, shoe: GivenShoe) -> None:
        self._tables = tables
        self._bets = tables.game.side_bets
        self._shoe = shoe
        self._chances: dict[str, LineChances] = {}
        self._prices: dict[str, SideBetPrice] = {}

    def __getitem__(self, name: str) -> SideBetPrice:
        if name not in self._prices:
            self._prices[name] = self.for_shoe(name, Counter(self._shoe.cards))
        return self._prices[name]

    def __contains__(self, name: object) -> bool:
        return name in self._bets

    def __iter__(self) -> Iterator[str]:
        return iter(self._bets)

    def __len__(self) -> int:
        return len(self._bets)

    def __repr__(self) -> str:
        return f"<Prices of side bets: {', '.join(self) or 'none'}>"

    def for_shoe(self, name: str, copies: Mapping[Card, float]) -> SideBetPrice:
        """A side bet's price in another shoe, which has so many of each card."""
        if name not in self._bets:
            raise _NoSuchSideBetError(
                f"{self._tables.game.name} has no side bet {quote(name)}. {suggest(name, self)}"
            )
        if name not in self._chances:
            self._chances[name] = self._line_chances(self._bets[name])
        _, *chances = self._chances[name].of(copies).tolist()
        pays = self._bets[name].pays
        lines = dict(zip(pays, map(Line, pays.values(), chances), strict=True))
        return SideBetPrice(name, lines)

    def _line_chances(self, bet: SideBet) -> LineChances:
        def use(tables: DealerTables) -> LineChances:
            table = tabulate_side_bet(bet, tables)
            self._require_suits(table, tables)
            return LineChances(table, tables)

        # A bet on the dealer's hand may need more of it than the game's own tables carry.
        takes_dealer = "dealer" in bet.arguments
        return tabulate_dealer(self._tables.game, use) if takes_dealer else use(self._tables)

    def _require_suits(self, table: SideBetTable, tables: DealerTables) -> None:
        classes = tables.classes
        for rank in self._shoe.guessed:
            of_rank = [card for card in classes.cards if card.rank == rank]
            if table.tells_apart(of_rank) or classes.tells_suits_apart(rank):
                raise InputError(
                    f"The side bet {table.bet.name} reads the suit of each {rank}, so give it, "
                    f"as {rank}S."
                )
