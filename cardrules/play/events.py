"""What happens in a round. No event holds a card that the players have not seen.

>>> from cardrules import Table, load
>>> round = Table(load("blackjack"), stack="AS 9H KD 7C").deal(10)
>>> [type(event).__name__ for event in round.events]
['Dealt', 'Dealt', 'Dealt', 'Dealt', 'Revealed', 'Settled']
"""

from fractions import Fraction

import attrs

from .._cards import Card
from .._hands import Hand
from .._hooks import Action, Outcome, Tier
from .._referee import Reason


@attrs.frozen
class Result:
    """How one hand came out. `bet` is its whole bet, and `stake` the player's own share of it.

    >>> from cardrules import Table, load
    >>> (result,) = Table(load("blackjack"), stack="AS 9H KD 7C").deal(10).results
    >>> print(result.outcome, result.reason, result.odds, result.net)
    win natural 3/2 15
    """

    seat: int
    hand: Hand
    tier: Tier
    outcome: Outcome
    reason: Reason
    bet: Fraction
    stake: Fraction
    net: Fraction
    odds: Fraction | None = None
    """What a winning hand was paid, to 1."""
    rule: str | None = None
    """The name of the rule that decided it, where that is not one of the game's ordinary rules."""


@attrs.frozen
class SideResult:
    """How one side bet came out. A lost or void one has no `line` and no `odds`.

    >>> SideResult(0, "pairs", Outcome.WIN, "perfect", Fraction(25), Fraction(2), Fraction(50)).net
    Fraction(50, 1)
    """

    seat: int
    name: str
    outcome: Outcome
    line: str | None
    odds: Fraction | None
    stake: Fraction
    net: Fraction


@attrs.frozen
class Shuffled:
    """The whole shoe before the round, or the earlier rounds' cards within it.

    >>> Shuffled(True)
    Shuffled(whole_shoe=True)
    """

    whole_shoe: bool


@attrs.frozen
class Dealt:
    """A card to a seat's hand. The dealer has no `seat`, and a face-down card no `card`.

    >>> Dealt(None, 0, None)  # The hole card.
    Dealt(seat=None, hand_index=0, card=None)
    """

    seat: int | None
    hand_index: int
    card: Card | None


@attrs.frozen
class Acted:
    """A player's choice. A raise, a double and insurance have an `amount` of money.

    >>> Acted(0, 0, Action.HIT).amount is None
    True
    """

    seat: int
    hand_index: int
    action: Action
    amount: Fraction | None = attrs.field(
        default=None, converter=attrs.converters.optional(Fraction)
    )


@attrs.frozen
class Discarded:
    """The cards that a redraw throws away.

    >>> Discarded(0, 0, (Card("TS"), Card("6H"))).cards
    (Card('T', 'S'), Card('6', 'H'))
    """

    seat: int
    hand_index: int
    cards: tuple[Card, ...]


@attrs.frozen
class Peeked:
    """The dealer looks for a natural before anyone plays.

    >>> Peeked(False)
    Peeked(natural=False)
    """

    natural: bool


@attrs.frozen
class Revealed:
    """The dealer's face-down cards are turned over.

    >>> Revealed((Card("7C"),))
    Revealed(cards=(Card('7', 'C'),))
    """

    cards: tuple[Card, ...]


@attrs.frozen
class InsuranceSettled:
    """A seat's insurance is paid or taken.

    >>> InsuranceSettled(0, stake=Fraction(5), net=Fraction(10)).net
    Fraction(10, 1)
    """

    seat: int
    stake: Fraction
    net: Fraction


@attrs.frozen
class SideBetSettled:
    """A side bet is paid or taken, as soon as the players have seen all that it looks at.

    >>> lost = SideResult(0, "pairs", Outcome.LOSE, None, None, Fraction(2), Fraction(-2))
    >>> SideBetSettled(lost).result.name
    'pairs'
    """

    result: SideResult


@attrs.frozen
class Settled:
    """A hand is paid or taken, at the end of the round.

    >>> from cardrules import Table, load
    >>> Table(load("blackjack"), stack="AS 9H KD 7C").deal(10).events[-1].result.net
    Fraction(15, 1)
    """

    result: Result


@attrs.frozen
class Voided:
    """The round is given up, and every stake goes back.

    >>> Voided()
    Voided()
    """


Event = (
    Shuffled
    | Dealt
    | Acted
    | Discarded
    | Peeked
    | Revealed
    | InsuranceSettled
    | SideBetSettled
    | Settled
    | Voided
)
