"""What happens in a round. No event holds a card that no player has seen.

In the view of one seat, none holds a card that this seat has not seen.

>>> from cardrules import Table, load
>>> round = Table(load("blackjack"), stack="AS 9H KD 7C").deal(10)
>>> [type(event).__name__ for event in round.events]
['Dealt', 'Dealt', 'Dealt', 'Dealt', 'Revealed', 'Settled']
"""

from fractions import Fraction

import attrs

from .._cards import Card
from .._hands import Hand
from .._hooks import Outcome, Tier
from .._house_actions import Choice
from .._referee import Reason


@attrs.frozen
class Result:
    """How one hand came out.

    >>> from cardrules import Table, load
    >>> (result,) = Table(load("blackjack"), stack="AS 9H KD 7C").deal(10).results
    >>> print(result.outcome, result.reason, result.odds, result.net)
    win natural 3/2 15
    """

    seat: int
    """Its seat, counting from 0."""
    hand: Hand
    """The finished hand."""
    tier: Tier
    """How it ranks."""
    outcome: Outcome
    """Whether it won, pushed or lost."""
    reason: Reason
    """Why it did."""
    bet: Fraction
    """The whole bet on it, whoever staked that."""
    stake: Fraction
    """The player's own share of the bet."""
    net: Fraction
    """The money that it won, or below 0 lost."""
    odds: Fraction | None = None
    """What a winning hand was paid, to 1."""
    rule: str | None = None
    """The name of the rule that decided it, where that is not one of the game's ordinary rules."""
    waived: Fraction = Fraction(0)
    """How much more it would have lost, if its seat had had the funds."""


@attrs.frozen
class SideResult:
    """How one side bet came out.

    >>> SideResult(0, "pairs", Outcome.WIN, "perfect", Fraction(25), Fraction(2), Fraction(50)).net
    Fraction(50, 1)
    """

    seat: int
    """Its seat, counting from 0."""
    name: str
    """The side bet's name."""
    outcome: Outcome
    """Whether it won, pushed or lost."""
    line: str | None
    """The line of the pay table that it reached; None if it is lost or void, or if the cards that
    made it are hidden."""
    odds: Fraction | None
    """What that line pays, to 1."""
    stake: Fraction
    """The money that was put on it."""
    net: Fraction
    """The money that it won, or below 0 lost."""


@attrs.frozen
class Shuffled:
    """Cards are shuffled.

    >>> Shuffled(True)
    Shuffled(whole_shoe=True)
    """

    whole_shoe: bool
    """True for the whole shoe before the round; False for earlier rounds' cards within it."""


@attrs.frozen
class Dealt:
    """A card is dealt.

    >>> Dealt(None, 0, None)  # The hole card.
    Dealt(seat=None, hand_index=0, card=None)
    """

    seat: int | None
    """The seat that gets it, or None for the dealer."""
    hand_index: int
    """Which of that seat's hands gets it."""
    card: Card | None
    """The card, or None if it is face down."""


@attrs.frozen
class Acted:
    """A player makes a choice.

    >>> Acted(0, 0, "hit").amount is None
    True
    """

    seat: int | None
    """The seat that chose, or None for a live banker."""
    hand_index: int
    """Which of its hands the choice was for."""
    action: Choice
    """What it chose: an :class:`Action`, or the name of a house action."""
    amount: Fraction | None = attrs.field(
        default=None, converter=attrs.converters.optional(Fraction)
    )
    """The money in a raise, a double or insurance."""


@attrs.frozen
class Discarded:
    """A redraw or a house action throws some of a hand's cards away.

    >>> Discarded(0, 0, (Card("TS"), Card("6H"))).cards
    (Card('T', 'S'), Card('6', 'H'))
    """

    seat: int
    """The seat that acted."""
    hand_index: int
    """Which of its hands held them."""
    cards: tuple[Card, ...]
    """The cards that are thrown away, apart from hidden ones."""
    face_down: int = 0
    """How many more are thrown away, which are private to another seat."""


@attrs.frozen
class Shown:
    """A hand's private cards are shown to all. A view of every seat's cards has no such event.

    >>> Shown(0, 0, (Card("AS"), Card("KH"))).cards
    (Card('A', 'S'), Card('K', 'H'))
    """

    seat: int
    """The seat that holds them."""
    hand_index: int
    """Which of its hands they are in."""
    cards: tuple[Card, ...]
    """The cards that were private."""


@attrs.frozen
class Peeked:
    """The dealer looks for a natural before anyone plays.

    >>> Peeked(False)
    Peeked(natural=False)
    """

    natural: bool
    """Whether the dealer has one."""


@attrs.frozen
class Revealed:
    """The dealer's face-down cards are turned over.

    >>> Revealed((Card("7C"),))
    Revealed(cards=(Card('7', 'C'),))
    """

    cards: tuple[Card, ...]
    """The cards that were hidden."""


@attrs.frozen
class InsuranceSettled:
    """A seat's insurance is paid or taken.

    >>> InsuranceSettled(0, stake=Fraction(5), net=Fraction(10)).net
    Fraction(10, 1)
    """

    seat: int
    """The seat that insured."""
    stake: Fraction
    """The money that it put up."""
    net: Fraction
    """The money that it won, or below 0 lost."""


@attrs.frozen
class SideBetSettled:
    """A side bet is paid or taken, as soon as the players have seen all that it looks at.

    >>> lost = SideResult(0, "pairs", Outcome.LOSE, None, None, Fraction(2), Fraction(-2))
    >>> SideBetSettled(lost).result.name
    'pairs'
    """

    result: SideResult
    """How it came out."""


@attrs.frozen
class Settled:
    """A hand is paid or taken, at the end of the round.

    >>> from cardrules import Table, load
    >>> Table(load("blackjack"), stack="AS 9H KD 7C").deal(10).events[-1].result.net
    Fraction(15, 1)
    """

    result: Result
    """How it came out."""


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
    | Shown
    | Peeked
    | Revealed
    | InsuranceSettled
    | SideBetSettled
    | Settled
    | Voided
)
"""Any event of a round."""
