"""Hands: some cards, what they count, and what has been done with them."""

import operator
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from typing import Any, overload

from ._cards import (
    ALL_RANKS,
    JOKER_RANK,
    Card,
    Cards,
    Color,
    Face,
    Rank,
    Suit,
    card_test,
    card_with,
    format_cards,
    parse_cards,
    read_pattern,
)
from ._hand_facts import (
    DEALERS,
    UNPLAYED,
    Facts,
    History,
    contents_of,
    facts_of,
    uncounted_facts_of,
)
from ._hypothesis import has_strategy
from ._scoring import USUAL_SCORING, Scoring
from .amounts import Exact, simplest
from .errors import InputError, quote

MAX_DOUBLES = 64

_new = object.__new__
_RANK: Callable[[Card], Rank] = operator.attrgetter("rank")
_SUIT: Callable[[Card], Suit | None] = operator.attrgetter("suit")
_COLOR: Callable[[Card], Color | None] = operator.attrgetter("color")


@has_strategy
class Hand:
    """An immutable hand. A bare one is scored as in blackjack; `game.hand` scores by a game.

    :param cards: Its cards in the order dealt, as :func:`parse_cards` reads them.
    :param is_dealer: Whether it is the dealer's.
    :param doubled: How many times it has doubled. `doubled=2` is short for `raises=(1, 2)`.
    :param raises: What each double added, in opening bets.
    :param stake: The player's own money on it, in opening bets. By default, the whole bet.
    :param split_from: The value of the card that it began with after a split.
    :param split_ace: Whether that card was an ace. By default, it follows from `split_from`.
    :param redrawn: How many times it was swapped for new cards.
    :param taken: The names of the house actions that it has taken, once for each time.
    :param added: What those put on its bet, in opening bets.
    :param switched: Whether it holds a card from a switch.
    :param scoring: How it is counted. :meth:`Variant.hand` gives a game's own.

    >>> hand = Hand("AS 6H")
    >>> hand.total, hand.soft, hand.hard_total
    (17, True, 7)
    >>> len(hand), "A" in hand, "AH" in hand, [card.color for card in hand]
    (2, True, False, ['black', 'red'])
    >>> Hand([10, 6]).ranks, hand[-1]
    (('6', 'T'), Card('6', 'H'))
    """

    __slots__ = ("_cards", "_faces", "_facts")
    _faces: tuple[Face, ...]
    _facts: Facts
    _cards: tuple[Card, ...] | None
    """Made when first read. Each is a new object, so `a is b` means one card, never its twin."""

    def __init__(
        self,
        cards: Cards = (),
        *,
        is_dealer: bool = False,
        doubled: int = 0,
        raises: Iterable[Exact] = (),
        stake: Exact | None = None,
        split_from: int | None = None,
        split_ace: bool | None = None,
        redrawn: int = 0,
        taken: Iterable[str] = (),
        added: Exact = 0,
        switched: bool = False,
        scoring: Scoring = USUAL_SCORING,
    ) -> None:
        scored = scoring.faces
        faces = tuple([scored[card._face.index] for card in parse_cards(cards)])
        history = DEALERS if is_dealer else UNPLAYED
        has_bet_more = doubled or raises or added or stake is not None
        if has_bet_more or split_from or split_ace or redrawn or taken or switched:
            _check_history(doubled, stake, split_from, redrawn, added)
            raises = _read_raises(raises, doubled)
            if stake is None:
                stake = 0 if is_dealer else 1 + sum(raises) + added
            if split_ace is None:
                split_ace = _began_as_ace(faces, split_from, scoring)
            history = History(
                is_dealer,
                raises,
                simplest(stake),
                split_from,
                split_ace,
                redrawn,
                simplest(added),
                _read_names(taken),
                # A switch brings a hand's second card, with which a split begins a hand.
                int(len(faces) > 1 and split_from is None) if switched else None,
            )
        self._faces = faces
        self._facts = _count(faces, history, scoring)
        self._cards = None

    def with_card(self, card: Card) -> "Hand":
        """This hand after it draws a card.

        :param card: The card that it draws.

        >>> print(Hand("AS 6H").with_card(Card("9D")))
        AS 6H 9D (16)
        """
        facts = self._facts
        face = facts.scoring.faces[card._face.index]
        faces = self._faces + (face,)  # noqa: RUF005 (twice as fast as unpacking)
        drawn = facts.after_drawing.get(face.rank_and_value)
        if drawn is None:
            facts = facts.untraced()
            drawn = _count(faces, facts.history, facts.scoring)
            facts.remember_draw(face, drawn)
        # This is `hand_with`, spelt out because every card that is dealt comes through here.
        hand = _new(Hand)
        hand._faces = faces
        hand._facts = drawn
        hand._cards = None
        return hand

    def with_cards(self, cards: Iterable[Card]) -> "Hand":
        """A hand of other cards, with which all the same has been done.

        :meta private:
        """
        scored = self._facts.scoring.faces
        return self._changed(tuple([scored[card._face.index] for card in cards]))

    def doubled_by(self, amount: Exact, cost: Exact) -> "Hand":
        """The same cards with `amount` added to the bet, of which `cost` is the player's own.

        :meta private:
        """
        facts = self._facts.untraced()
        return hand_of(self._faces, facts.history.doubled_by(amount, cost), facts.scoring)

    def split(self, cost: Exact) -> tuple["Hand", "Hand"]:
        """A hand for each of two cards. `cost` is the player's own money on the second.

        :meta private:
        """
        if self.size != 2:
            raise InputError(f"Only two cards can be split, and {self!r} has {self.size}.")
        return self._begun_with(0, self.stake), self._begun_with(1, simplest(cost))

    def _begun_with(self, place: int, stake: Exact) -> "Hand":
        face = self._faces[place]
        return self._changed(
            (face,),
            stake=stake,
            split_from=face.value,
            split_ace=face.rank == "A",
            switched_at=0 if self._facts.switched_at == place else None,
        )

    def switched_with(self, other: "Hand") -> "Hand":
        """This hand with another's last card in place of its own.

        :meta private:
        """
        faces = (*self._faces[:-1], other._faces[-1])
        return self._changed(faces, switched_at=len(faces) - 1)

    def scored_by(self, scoring: Scoring) -> "Hand":
        """The same hand, as another game counts it.

        :meta private:
        """
        if scoring is self._facts.scoring:
            return self
        history = self._facts.untraced().history
        faces = tuple([scoring.faces[face.index] for face in self._faces])
        if faces and history.split_from == self._faces[0].value:
            history = history._replace(split_from=faces[0].value)
        return hand_of(faces, history, scoring)

    def _changed(self, faces: tuple[Face, ...], **changes: Any) -> "Hand":
        facts = self._facts.untraced()
        return hand_of(faces, facts.history._replace(**changes), facts.scoring)

    def first_cards(self, count: int) -> tuple[Card, ...]:
        """The first cards of a hand that has at least so many. It does not read `size`.

        :meta private:
        """
        return (self._cards or self._make_cards())[:count]

    def _make_cards(self) -> tuple[Card, ...]:
        self._cards = tuple(map(card_with, self._facts.shown(self._faces)))
        return self._cards

    @property
    def cards(self) -> tuple[Card, ...]:
        """The cards, in the order dealt."""
        return self._facts.whole(self._cards or self._make_cards())

    @property
    def ranks(self) -> tuple[Rank, ...]:
        """The cards' ranks, in the order `A23456789TJQK`, and then any jokers."""
        return tuple(sorted(self._facts.tally(self, _RANK), key=ALL_RANKS.index))

    @property
    def suits(self) -> frozenset[Suit | None]:
        """The set of the cards' suits. A joker's is None."""
        # Sorting makes the set's own order tell nothing of the order dealt.
        return frozenset(sorted(self._facts.distinct(self, _SUIT), key=str))

    @property
    def colors(self) -> frozenset[Color | None]:
        """The set of the cards' colours, `"red"` and `"black"`. A joker's is None."""
        return frozenset(sorted(self._facts.distinct(self, _COLOR), key=str))

    def count(
        self, rank: str | int | None = None, suit: str | None = None, color: str | None = None
    ) -> int:
        """How many of the cards match all that is given.

        :param rank: A rank, such as `"A"`, `"T"` or `7`. A ten is not a jack, a queen or a king.
        :param suit: One of `SHDC`.
        :param color: `"red"` or `"black"`.

        >>> hand = Hand("7H 7D 7S")
        >>> hand.count(rank="7"), hand.count(rank="7", color="red"), hand.count(suit="C")
        (3, 2, 0)
        """
        test = card_test(rank, suit, color)
        if rank is not None and suit is color is None:
            count = self._count_by_facts(read_pattern(rank)[0])
            if count is not None:
                return count
        return sum(self._facts.tally(self, test))

    def _count_by_facts(self, rank: Rank) -> int | None:
        """How many it holds of a rank, if that is one fact for tracing, not one for each card."""
        facts = self._facts
        if rank == JOKER_RANK:
            return facts.jokers
        if rank == "A" and facts.scoring.ace_values == {1}:
            return facts.low_aces
        value = facts.scoring.unique_values.get(rank)
        return None if value is None else facts.values.count(value)

    def took(self, name: str) -> int:
        """How many times it has taken a house action.

        :param name: The :class:`HouseAction`'s name.

        >>> Hand("5 6 T", taken=["replace"]).took("replace")
        1
        """
        return self._facts.taken.count(name)

    @property
    def values(self) -> tuple[int, ...]:
        """The cards' values, sorted."""
        return self._facts.values

    @property
    def size(self) -> int:
        """How many cards it holds."""
        return self._facts.size

    @property
    def hard_total(self) -> int:
        """The sum of the cards' values."""
        return self._facts.hard_total

    @property
    def total(self) -> int:
        """What the hand counts."""
        return self._facts.total

    @property
    def soft(self) -> bool:
        """Whether the total is more than the hard total, as when an ace counts 11."""
        return self._facts.soft

    @property
    def bust(self) -> bool:
        """Whether the total is over the target."""
        return self._facts.bust

    @property
    def target(self) -> int:
        """The highest total that is not bust."""
        return self._facts.target

    @property
    def total_text(self) -> str:
        """The total as a dealer calls it, such as `soft 17`. The target is never called soft."""
        if self.soft and self.total < self.target:
            return f"soft {self.total}"
        return str(self.total)

    @property
    def same_rank(self) -> bool:
        """Whether the hand is two cards of one rank."""
        return self._facts.same_rank

    @property
    def is_dealer(self) -> bool:
        """Whether it is the dealer's."""
        return self._facts.is_dealer

    @property
    def doubled(self) -> int:
        """How many times the hand has doubled."""
        return self._facts.doubled

    @property
    def raises(self) -> tuple[Exact, ...]:
        """What each double added, in opening bets."""
        return self._facts.raises

    @property
    def bet(self) -> Exact:
        """The whole bet on the hand, whoever staked it, in opening bets."""
        return self._facts.bet

    @property
    def stake(self) -> Exact:
        """The player's own money on the hand, in opening bets."""
        return self._facts.stake

    @property
    def split_from(self) -> int | None:
        """The value of the card that it began with after a split, if it came from one."""
        return self._facts.split_from

    @property
    def split_ace(self) -> bool:
        """Whether it began as a split ace, whatever an ace is worth."""
        return self._facts.split_ace

    @property
    def redrawn(self) -> int:
        """How many times the hand was swapped for new cards."""
        return self._facts.redrawn

    @property
    def taken(self) -> tuple[str, ...]:
        """The house actions that it has taken, once for each time, in alphabetical order."""
        return self._facts.taken

    @property
    def switched(self) -> bool:
        """Whether it holds a card from a switch."""
        return self._facts.switched

    @property
    def face_down(self) -> int:
        """How many more cards it holds, which a view leaves out. A hook is given every card."""
        return 0

    def __len__(self) -> int:
        return self._facts.size

    def __iter__(self) -> Iterator[Card]:
        return iter(self.cards)

    @overload
    def __getitem__(self, place: int) -> Card: ...

    @overload
    def __getitem__(self, place: slice) -> tuple[Card, ...]: ...

    def __getitem__(self, place: int | slice) -> Card | tuple[Card, ...]:
        return self.cards[place]

    def __contains__(self, wanted: Card | str | int) -> bool:
        rank, suit = read_pattern(wanted)
        count = None if suit else self._count_by_facts(rank)
        if count is not None:
            return count > 0
        return any(self._facts.distinct(self, card_test(rank, suit, None)))

    def _identity(self) -> tuple[object, ...]:
        history = self._facts.untraced().history
        return *history[:-1], history.switched, *[face.index for face in self._faces]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Hand) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __reduce__(self) -> tuple[Any, ...]:
        return hand_with, (self._faces, self._facts.untraced())

    def __format__(self, layout: str) -> str:
        return format(str(self), layout)

    def __str__(self) -> str:
        return f"{format_cards(self.cards)} ({self.total_text})"

    def __repr__(self) -> str:
        parts = [repr(format_cards(self.cards))]
        if self.is_dealer:
            parts.append("is_dealer=True")
        if self.raises != _plain_doubles(self.doubled):
            parts.append(f"raises={self.raises!r}")
        elif self.doubled:
            parts.append(f"doubled={self.doubled}")
        if self.bet != 1 or self.stake != (0 if self.is_dealer else 1):
            parts.append(f"stake={self.stake!r}")
        if self.split_from is not None:
            parts.append(f"split_from={self.split_from}")
        if self.split_ace != (self.split_from == 1):
            parts.append(f"split_ace={self.split_ace}")
        if self.redrawn:
            parts.append(f"redrawn={self.redrawn}")
        if self.taken:
            parts.append(f"taken={self.taken!r}")
        if self._facts.added:
            parts.append(f"added={self._facts.added!r}")
        if self.switched:
            parts.append("switched=True")
        return f"Hand({', '.join(parts)})"


def hand_with(faces: tuple[Face, ...], facts: Facts) -> Hand:
    """A hand of these parts, which must agree."""
    hand = _new(Hand)
    hand._faces = faces
    hand._facts = facts
    hand._cards = None
    return hand


def hand_of(faces: tuple[Face, ...], history: History, scoring: Scoring) -> Hand:
    """A hand of these parts, which are not checked. The faces must be the scoring's own."""
    return hand_with(faces, _count(faces, history, scoring))


def uncounted_hand_of(faces: tuple[Face, ...], history: History, scoring: Scoring) -> Hand:
    """As `hand_of`, but with no total yet, which is how `hand_total` is given a hand."""
    return hand_with(faces, uncounted_facts_of(scoring, contents_of(faces), history))


def usual_total(hand: Hand) -> int:
    """A hand's total when `hand_total` has no other answer."""
    facts = hand._facts
    return facts.scoring.usual_total(facts.hard_total, facts.low_aces)


def _count(faces: tuple[Face, ...], history: History, scoring: Scoring) -> Facts:
    contents = contents_of(faces)
    total = None
    if scoring.own_total and faces:
        total = scoring.own_total(hand_with(faces, uncounted_facts_of(scoring, contents, history)))
    return facts_of(scoring, contents, history, total)


def _plain_doubles(count: int) -> tuple[Exact, ...]:
    return tuple([2**earlier for earlier in range(count)])


def _is_amount(given: object) -> bool:
    return isinstance(given, (int, Fraction)) and given >= 0


def _check_history(
    doubled: object, stake: object, split_from: object, redrawn: object, added: object
) -> None:
    if not (isinstance(doubled, int) and 0 <= doubled <= MAX_DOUBLES):
        problem = f"doubled is {quote(doubled)}, but must be a whole number up to {MAX_DOUBLES}"
    elif not (stake is None or _is_amount(stake)):
        problem = f"stake is {quote(stake)}, but must be an int or a Fraction, 0 or more"
    elif not (split_from is None or isinstance(split_from, int)):
        problem = f"split_from is {quote(split_from)}, but must be a card's value, such as 8"
    elif not (isinstance(redrawn, int) and redrawn >= 0):
        problem = f"redrawn is {quote(redrawn)}, but must be a whole number, 0 or more"
    elif not _is_amount(added):
        problem = f"added is {quote(added)}, but must be an int or a Fraction, 0 or more"
    else:
        return
    raise InputError(f"A hand's {problem}.")


def _read_names(taken: Iterable[str]) -> tuple[str, ...]:
    if isinstance(taken, str):
        raise InputError(f"A hand's taken is {quote(taken)}, but must be a list of names.")
    return tuple(sorted(taken))


def _read_raises(raises: Iterable[Exact], doubled: int) -> tuple[Exact, ...]:
    amounts = tuple(raises)
    if not amounts:
        return _plain_doubles(doubled)
    if not all(map(_is_amount, amounts)) or doubled not in (0, len(amounts)):
        raise InputError(
            f"A hand's raises are {quote(amounts)}, but must be an int or a Fraction, 0 or more, "
            "for each time that it doubled."
        )
    return tuple(map(simplest, amounts))


def _began_as_ace(faces: tuple[Face, ...], split_from: int | None, scoring: Scoring) -> bool:
    if split_from not in scoring.ace_values or (faces and faces[0].rank == JOKER_RANK):
        return False
    return split_from not in scoring.other_values or (bool(faces) and faces[0].rank == "A")
