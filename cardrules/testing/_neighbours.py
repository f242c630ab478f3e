"""The rounds that lie next to one in which a plugin gives an answer.

Most bugs are a condition that the author forgot, so that the plugin answers where it should not:
for a doubled hand, for the dealer's, against a natural. A *neighbour* of a round differs from it in
one such *trait*. It is looked for first among the cases that get the same answer, since a forgotten
condition puts it there. Failing that, it is the case most like the round's own that has the trait,
which shows a condition that is too strict. Last come the neighbours that have two traits.

A *region* is a box of cases with its groups named. Each has both a `hand` and a `dealer`, even if
the hook takes only one of them, so that every trait can be asked of it.
"""

import functools
import itertools
from collections import Counter
from collections.abc import Callable, Container, Hashable, Iterable, Iterator
from typing import Any, NamedTuple

from .._cards import JOKER, Card
from .._hands import Hand
from .._hooks import Tier
from .._tracing.partition import Group
from ..errors import PluginError
from ._search.domains import Case
from ._search.reachable import ReachableHands
from ._search.scenarios import may_be_drawn

Region = dict[str, Group]

SIDES = ("hand", "dealer")

_REGIONS_OF_A_MEETING = 3
_MOST_HANDS_SWAPPED = 300
_MOST_PAIRED = 22
_LIKENESS = (
    "values",
    "total",
    "size",
    "doubled",
    "split_from",
    "redrawn",
    "taken",
    "switched",
    "soft",
)
"""The facts in which a neighbour's hand is kept like the first one, weightiest first."""


class Condition(NamedTuple):
    """A test of one fact of one argument, as `Group.parts` names the fact."""

    argument: str
    fact: str
    test: Callable[[Any], object]
    place: int | None = None


class Neighbour(NamedTuple):
    """Cases to try dealing. A round counts only if it has the case's hand on this `side`."""

    name: str
    side: str
    regions: Iterable[Region] = ()
    """Parts of those that get the answer."""
    cases: Iterable[Case] = ()
    """Others, to fall back on."""
    conditions: tuple[Condition, ...] = ()
    """Its trait, if that is a matter of facts."""


def _conditions(side: str, **facts: Any) -> tuple[Condition, ...]:
    """Each fact of the side's hand is given as its value, or as a test of it."""
    conditions = []
    for fact, wanted in facts.items():
        test = wanted if callable(wanted) else lambda value, wanted=wanted: value == wanted
        if fact == "tier":
            conditions.append(Condition("tier" if side == "hand" else "dealer_tier", "", test))
        elif fact == "hand_count":
            conditions.append(Condition(fact, "", test))
        elif fact == "first_value":
            conditions.append(Condition(side, "value", test, place=0))
        else:
            conditions.append(Condition(side, fact, test))
    return tuple(conditions)


def whole_sides(reachable: ReachableHands) -> dict[str, list[Region]]:
    """For each side, every hand that it can end with, in a region for each tier."""
    players = reachable.by_tier(reachable.standing)
    dealers = reachable.by_tier(reachable.dealer_final)
    return {
        side: [
            {side: Group(by_tier[tier]), tier_name: Group([tier])}
            for tier in sorted(by_tier, key=lambda tier: tier is not Tier.POINTS)
        ]
        for side, tier_name, by_tier in (
            ("hand", "tier", players),
            ("dealer", "dealer_tier", dealers),
        )
    }


def first_of_each_meeting(regions: Iterable[Region]) -> Iterator[Region]:
    """A few regions for each pair of tiers. A payout on 15 is dealt only against a bust."""
    seen: Counter[object] = Counter()
    for region in regions:
        meeting = tuple(
            region[name].members[0] for name in ("tier", "dealer_tier") if name in region
        )
        seen[meeting] += 1
        if seen[meeting] <= _REGIONS_OF_A_MEETING:
            yield region


class Neighbourhood:
    """The neighbours of one case.

    `regions` are all that get its answer, the shortest first. `looked_at` has the sides that the
    plugin's function takes, and `sides` is from `whole_sides`.
    """

    def __init__(
        self,
        case: Case,
        regions: list[Region],
        looked_at: Container[str],
        sides: dict[str, list[Region]],
        reachable: ReachableHands,
    ) -> None:
        self._case = case
        self._regions = regions
        self._own_sides = [side for side in SIDES if side in looked_at]
        self._sides = sides
        self._reachable = reachable
        self._game = reachable.game

    def neighbours(self, singled_out: Iterable[Hand]) -> Iterator[Neighbour]:
        """The likeliest to show a bug come first. Other answers look at the dealers given."""
        singles = []
        for neighbour in self._with_one_trait(singled_out):
            singles.append(neighbour)
            yield neighbour
        paired = [each for each in singles if each.conditions][:_MOST_PAIRED]
        # The pairs of the likeliest traits come first.
        for place, second in enumerate(paired):
            for first in paired[:place]:
                regions = self._regions_with(first.conditions + second.conditions)
                side = "dealer" if "dealer" in (first.side, second.side) else "hand"
                yield Neighbour(f"{first.name}, {second.name}", side, regions)

    def _with_one_trait(self, singled_out: Iterable[Hand]) -> Iterator[Neighbour]:
        hand: Hand = self._case["hand"]
        dealer: Hand = self._case["dealer"]
        target = hand.target
        player = functools.partial(self._having, "hand")
        banker = functools.partial(self._having, "dealer")

        yield player("doubled", doubled=bool)
        yield player("split", split_from=bool, split_ace=False)
        yield player("redrawn", redrawn=bool)
        if self._game.referee.deal.has_switch:
            yield player("switched", switched=True)
        for name in self._game.referee.house_actions:
            yield player(f"after {name}", taken=lambda taken, name=name: name in taken)
        if JOKER in self._reachable.copies:
            yield player("with a joker", jokers=bool)
            yield banker("against a joker", jokers=bool)
        yield from map(self._at_the_other_side, self._own_sides)
        yield banker("against a natural", tier=Tier.NATURAL)
        yield banker("against a card trick", tier=Tier.TRICK)
        yield banker(f"against {target}", tier=Tier.POINTS, total=target)
        yield banker("against a bust", tier=Tier.BUST)
        for other in singled_out:
            yield Neighbour(f"against {other}", "dealer", cases=[{**self._case, "dealer": other}])
        yield banker("against the same total", tier=Tier.POINTS, total=hand.total)
        yield banker("against a higher total", tier=Tier.POINTS, total=lambda n: n > hand.total)
        yield banker("against a lower total", tier=Tier.POINTS, total=lambda n: n < hand.total)
        yield player("from split aces", split_ace=True)
        yield player("with a natural", tier=Tier.NATURAL)
        yield player("with a card trick", tier=Tier.TRICK)
        yield player(f"with {target}", tier=Tier.POINTS, total=target)
        yield player("with a low total", total=lambda total: total < target - 4)
        yield from self._of_own_sides(self._likely_changes)
        yield banker("against an ace", first_value=1)
        yield banker("against a ten", first_value=10, tier=Tier.POINTS)
        yield banker("against a six", first_value=6)
        yield player("split again", split_from=bool, hand_count=lambda count: count > 2)
        yield player("split and doubled", split_from=bool, doubled=bool)
        yield player("with a pair", same_rank=True)
        yield player("with two tens of other ranks", values=(10, 10), same_rank=False)
        yield from self._of_own_sides(self._further_changes)
        yield player("doubled twice", doubled=lambda count: count > 1)
        yield player("doubled for less", raises=lambda raises: raises and raises[0] < 1)
        yield player("doubled by the house", doubled=bool, stake=lambda stake: stake <= 1)
        yield player("split by the house", stake=0)
        yield banker("against a soft total", tier=Tier.POINTS, soft=True)
        yield banker("against a longer hand", size=lambda size: size > max(dealer.size, 4))
        for value in (7, 9, 2, 8, 5, 4, 3):
            yield banker(f"against a first card of {value}", first_value=value)
        for total in range(target - 4, target + 3):
            yield banker(f"against {total}", total=total, tier=lambda tier: tier <= Tier.POINTS)

    def _of_own_sides(self, changes: Callable[[str], Iterator[Neighbour]]) -> Iterator[Neighbour]:
        for side in self._own_sides:
            whose = "the dealer's hand" if side == "dealer" else "the hand"
            for neighbour in changes(side):
                yield neighbour._replace(name=f"{whose} {neighbour.name}")

    def _likely_changes(self, side: str) -> Iterator[Neighbour]:
        hand: Hand = self._case[side]
        having = functools.partial(self._having, side)
        yield having("a card longer", size=hand.size + 1)
        yield having("hard" if hand.soft else "soft", soft=not hand.soft)
        yield self._recast("in mixed suits", side, _in_suits(hand, "SHCD"))
        yield self._recast("in one suit", side, _in_suits(hand, "H"))
        yield having("one lower", total=hand.total - 1)
        yield having("one higher", total=hand.total + 1)
        yield having("a card shorter", size=hand.size - 1)
        yield self._recast("in another order", side, *_other_orders(hand))

    def _further_changes(self, side: str) -> Iterator[Neighbour]:
        hand: Hand = self._case[side]
        having = functools.partial(self._having, side)
        yield self._recast("in one colour", side, _in_suits(hand, "DH"))
        yield self._recast("in other ranks", side, self._in_other_ranks(hand))
        yield having("of other values", size=hand.size, values=lambda held: held != hand.values)
        yield having("with an ace", values=lambda values: 1 in values)
        yield having("with a ten", values=lambda values: 10 in values)
        groups = dict.fromkeys(region[side] for region in self._regions)
        totals = {total for group in groups for total in group.parts("total", None)}
        yield having("of the lowest total", total=min(totals))  # type: ignore[type-var]
        yield having("of the highest total", total=max(totals))  # type: ignore[type-var]
        yield having("two cards longer", size=hand.size + 2)
        yield having("much longer", size=lambda size: size > hand.size + 2)
        yield self._recast("in spades", side, _in_suits(hand, "S"))

    # Neighbours that have a trait.

    def _having(self, side: str, name: str, **facts: Any) -> Neighbour:
        conditions = _conditions(side, **facts)
        own = {argument: Group([value]) for argument, value in self._case.items()}
        if any(_narrowed(own, conditions)):  # The case has the trait already.
            return Neighbour(name, side)
        nearest = self._nearest_cases(side, conditions)
        return Neighbour(name, side, self._regions_with(conditions), nearest, conditions)

    def _regions_with(self, conditions: tuple[Condition, ...]) -> Iterator[Region]:
        parts = (part for region in self._regions for part in _narrowed(region, conditions))
        return (self._like_the_case(part, SIDES) for part in first_of_each_meeting(parts))

    def _like_the_case(self, region: Region, sides: Iterable[str]) -> Region:
        """A region with the hands that are most like the case's own first."""
        region = dict(region)
        for side in sides:
            group = region[side]
            for fact in _LIKENESS:
                group = group.parts(fact, None).get(getattr(self._case[side], fact), group)
            region[side] = Group([*group.members[:2], *region[side].members])
        return region

    def _nearest_cases(self, side: str, conditions: tuple[Condition, ...]) -> Iterator[Case]:
        hand: Hand = self._case[side]
        found = [
            self._like_the_case(part, [side])[side].members[0]
            for region in self._sides[side]
            for part in _narrowed(region, conditions)
        ]

        def unlikeness(other: Hand) -> list[bool]:
            return [getattr(other, fact) != getattr(hand, fact) for fact in _LIKENESS]

        for other in sorted(found, key=unlikeness)[:2]:
            is_alike = other.values == hand.values and other.split_from in (None, hand[0].value)
            if is_alike:
                yield from self._cases_with(side, other, [hand.cards])
            yield {**self._case, side: other}

    # Neighbours that have the same cards, or nearly.

    def _at_the_other_side(self, side: str) -> Neighbour:
        is_dealer = side == "hand"
        name = "at the dealer's hand" if is_dealer else "at the player's hand"
        return Neighbour(name, "dealer" if is_dealer else "hand", cases=self._swapped(side))

    def _swapped(self, side: str) -> Iterator[Case]:
        """The dealer may not draw these very cards, so others with the answer are tried too."""
        other_side = "dealer" if side == "hand" else "hand"
        alike = (hand for region in self._regions for hand in region[side].members)
        for hand in itertools.islice([self._case[side], *_first(alike)], _MOST_HANDS_SWAPPED):
            start = self._game.new_dealer if side == "hand" else self._game.new_hand
            low_first = tuple(sorted(hand.cards, key=lambda card: (card.value == 1, card.value)))
            for case in self._cases_with(other_side, start, [hand.cards, low_first]):
                if may_be_drawn(self._game, case[other_side]):
                    # The highest plain hand shows whether the cards count for more than points.
                    yield {**case, side: self._sides[side][0][side].members[0]}

    def _recast(self, name: str, side: str, *choices: tuple[Card, ...]) -> Neighbour:
        hand: Hand = self._case[side]
        others = [cards for cards in choices if cards != hand.cards]
        return Neighbour(name, side, cases=self._cases_with(side, hand, others))

    def _cases_with(
        self, side: str, model: Hand, choices: Iterable[tuple[Card, ...]]
    ) -> Iterator[Case]:
        for cards in choices:
            try:
                yield {**self._case, side: model.with_cards(cards)}
            except PluginError:  # A `hand_total` that fails has an aim of its own.
                continue

    def _in_other_ranks(self, hand: Hand) -> tuple[Card, ...]:
        """Each card in another rank of its value, if there is one. The ranks take turns."""
        cards = []
        for place, card in enumerate(hand.cards):
            alike = [c for c in self._reachable.copies if c.value == card.value]
            others = [c for c in alike if c.suit == card.suit and c.rank != card.rank] or [card]
            cards.append(others[-1 - place % len(others)])
        return tuple(cards)


def _first(hands: Iterable[Hand]) -> Iterator[Hand]:
    """The first hand of each set of values."""
    seen: set[Hashable] = set()
    for hand in hands:
        if hand.values not in seen:
            seen.add(hand.values)
            yield hand


def _narrowed(region: Region, conditions: tuple[Condition, ...]) -> Iterator[Region]:
    """The parts of a region that meet some conditions."""
    if not conditions:
        yield region
        return
    argument, fact, test, place = conditions[0]
    if argument in region:
        for value, part in region[argument].parts(fact, place).items():
            if test(value):
                yield from _narrowed(region | {argument: part}, conditions[1:])


def _in_suits(hand: Hand, suits: str) -> tuple[Card, ...]:
    pairs = zip(hand.cards, itertools.cycle(suits))
    return tuple(Card(card.rank, suit) if card.suit else card for card, suit in pairs)


def _other_orders(hand: Hand) -> list[tuple[Card, ...]]:
    cards = hand.cards
    return [cards[::-1], (*cards[1:], cards[0]), (*cards[1::-1], *cards[2:])]
