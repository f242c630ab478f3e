"""The cases that the engine can ask each hook about."""

import itertools
from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

from ..._hands import Hand
from ..._hooks import HOOKS, Action, Tier
from ..._referee import DEALING_ACTIONS, HAND_ACTIONS
from ..._scoring import USUAL_SCORING
from ..._tracing.partition import Box, Group, box_of
from ..._variant import Variant
from .reachable import ReachableHands, distinct_cards, has_ended, simplicity

Case = Mapping[str, Any]
"""Arguments by name, and anything else that it takes to deal them, such as the action to take."""

CHOICE = ("action", "hand", "upcards", "hand_count")
SHOWDOWN = ("hand", "tier", "dealer", "dealer_tier")
_SETTLING_HOOKS = ("showdown", "resolve_tie", "payout", "loss")


class HookDomain(NamedTuple):
    """Every case of one hook. `names` has the name of each group in the boxes."""

    hook: str
    names: tuple[str, ...]
    boxes: list[Box]
    upcard_count: int = 0

    @property
    def is_showdown(self) -> bool:
        """Whether the hook is one of those that settle a hand."""
        return self.hook in (*_SETTLING_HOOKS, "bust_loss")

    def case(self, values: Iterable[Any]) -> Case:
        return dict(zip(self.names, values, strict=True))

    def arguments(self, case: Case, taken: Iterable[str] | None = None) -> dict[str, Any]:
        """The arguments that the hook is given in a case, or those of them that are `taken`."""
        arguments = {}
        for name in HOOKS[self.hook].arguments if taken is None else taken:
            if name in case:
                arguments[name] = case[name]
            else:
                assert name == "upcards"
                arguments[name] = case["dealer"].first_cards(self.upcard_count)
        return arguments

    def unused(self, taken: Collection[str]) -> set[int]:
        """The groups that mean nothing to a function that takes only these arguments.

        Hands are left out, because tracing sees for itself whether they are read.
        """
        return {
            index
            for index, name in enumerate(self.names)
            if name not in taken and name not in ("hand", "dealer")
        }


def hook_domains(game: Variant, reachable: ReachableHands) -> dict[str, HookDomain]:
    """The domain of each hook that takes arguments, in the order that a round asks them."""
    referee = game.referee
    upcards = reachable.upcards
    offered = reachable.offered
    domains = {}

    def add(hook: str, names: tuple[str, ...], *boxes: Box) -> None:
        domains[hook] = HookDomain(hook, names, list(boxes), referee.upcard_count)

    add("card_value", ("card",), box_of([USUAL_SCORING.card(c) for c in distinct_cards(game)]))
    add("hand_total", ("hand",), box_of(reachable.hands), box_of(reachable.part_dealt))

    add("is_private", ("action",), box_of([*DEALING_ACTIONS, *referee.house_actions]))
    add("surrenders_early", ("action", "upcards"), (Group([Action.SURRENDER]), upcards))
    insurable = upcards if referee.upcard_count == 1 else Group([])
    add("insurance", ("action", "upcards"), (Group([Action.INSURE]), insurable))
    may_peek = referee.upcard_count < 1 + referee.has_hole_card
    add("dealer_peeks", ("upcards",), (upcards if may_peek else Group([]),))

    not_bust = [hand for hand in reachable.hands if not hand.bust]
    by_tier = reachable.by_tier(not_bust)
    naturals = set(map(id, by_tier.get(Tier.NATURAL, [])))
    points = by_tier.get(Tier.POINTS, [])
    add("is_natural", ("hand",), box_of(not_bust))
    add("is_card_trick", ("hand",), box_of([h for h in not_bust if id(h) not in naturals]))
    players = [hand for hand in points if not hand.is_dealer]
    add("ends_hand", ("hand",), box_of([hand for hand in players if not has_ended(referee, hand)]))

    early = reachable.where(referee.may_surrender_early, Group(reachable.at_the_peek), upcards)
    choices = _choices(reachable, early)
    redraws = [box for box in choices if box[0].members == [Action.REDRAW]]
    others = [box for box in choices if box not in redraws]
    add("allows", CHOICE, *others)
    add("may_redraw", CHOICE, *redraws)
    add("forbids", CHOICE, *(choices if "may_redraw" in game.hooks.declared else others))
    add(
        "action_name",
        ("action", "hand"),
        box_of([each for each in referee.actions if isinstance(each, Action)], reachable.live),
    )

    doubles = box_of([Action.DOUBLE], offered[Action.DOUBLE])
    add("raise_limits", ("action", "hand"), doubles)
    add("stake_for", ("action", "hand"), doubles, box_of([Action.SPLIT], offered[Action.SPLIT]))

    peeked, unpeeked = _dealer_naturals(game, reachable)
    late_naturals = [False, True] if unpeeked else [False]
    add(
        "surrender_loss",
        ("action", "hand", "early", "dealer_natural"),
        box_of([Action.SURRENDER], early, [True], [False]),
        box_of([Action.SURRENDER], offered[Action.SURRENDER], [False], late_naturals),
    )

    dealers = reachable.by_tier(reachable.house_dealers).get(Tier.POINTS, [])
    add("dealer_hits", ("dealer",), box_of(sorted(dealers, key=simplicity)))
    bankers = [hand for hand in points if hand.is_dealer]
    choices_of_a_banker = box_of([Action.HIT, Action.STAND], bankers, [True])
    add("dealer_may", ("action", "dealer", "live_banker"), choices_of_a_banker)
    showdowns = _showdowns(reachable, peeked, unpeeked)
    busts = [box for box in showdowns if box[1].members == [Tier.BUST]]
    for hook in (*_SETTLING_HOOKS, "takes_bank"):
        add(hook, SHOWDOWN, *(box for box in showdowns if box not in busts))
    add("bust_loss", SHOWDOWN, *busts)
    add("tier_name", ("tier",), box_of(list(Tier)))
    return domains


def house_domain(reachable: ReachableHands, name: str, part: str) -> HookDomain:
    """The cases of a house action's `when` or `settles`."""
    hands = reachable.live if part == "when" else reachable.offered[name]
    boxes: list[Box] = [
        (Group([name]), group, reachable.upcards, hand_counts)
        for group, hand_counts in _with_hand_counts(reachable, hands)
    ]
    # Its name is what a report gives if the cases were sampled.
    title = f"the house action {name}'s {part}"
    return HookDomain(title, CHOICE, boxes, reachable.game.referee.upcard_count)


def _with_hand_counts(reachable: ReachableHands, hands: list[Hand]) -> list[tuple[Group, Group]]:
    unsplit = [hand for hand in hands if hand.split_from is None]
    split = [hand for hand in hands if hand.split_from is not None]
    return [
        (Group(unsplit), Group([1])),
        (Group(split), Group(range(2, reachable.most_hands + 1))),
    ]


def _choices(reachable: ReachableHands, may_surrender_early: list[Hand]) -> list[Box]:
    """Each action, with each hand that is asked about it."""
    seats = _with_hand_counts(reachable, reachable.live)
    boxes: list[Box] = []
    for action, (hands, hand_counts) in itertools.product(HAND_ACTIONS, seats):
        if action is Action.SPLIT:
            hands = hands.parts("size", None).get(2, Group([]))
        boxes.append((Group([action]), hands, reachable.upcards, hand_counts))
    early = Group(may_surrender_early)
    return [*boxes, (Group([Action.SURRENDER]), early, reachable.upcards, Group([1]))]


def _dealer_naturals(game: Variant, reachable: ReachableHands) -> tuple[list[Hand], list[Hand]]:
    """The dealer's naturals that a peek finds, and those that the players play against."""
    referee = game.referee

    def peeks(dealer: Hand) -> bool:
        return referee.opening(dealer.first_cards(referee.upcard_count)).peeks

    dealt = reachable.by_tier(reachable.dealer_openings).get(Tier.NATURAL, [])
    peeked = reachable.where(peeks, Group(dealt))
    peeked_ids = set(map(id, peeked))
    final = reachable.by_tier(reachable.dealer_final).get(Tier.NATURAL, [])
    return peeked, [dealer for dealer in final if id(dealer) not in peeked_ids]


def _showdowns(reachable: ReachableHands, peeked: list[Hand], unpeeked: list[Hand]) -> list[Box]:
    """A natural meets the dealer's first two cards, and so does any opening hand at a peek."""
    standing = reachable.by_tier(reachable.standing)
    naturals = {Tier.NATURAL: standing.pop(Tier.NATURAL, [])}
    finals = reachable.by_tier(reachable.dealer_final) | {Tier.NATURAL: unpeeked}
    meetings = [
        (naturals, reachable.by_tier(reachable.dealer_firsts)),
        (standing, finals),
        (reachable.by_tier(reachable.at_the_peek), {Tier.NATURAL: peeked}),
    ]
    boxes: list[Box] = []
    for players, dealers in meetings:
        # Boxes that share a group split it by each fact only once.
        dealer_groups = {tier: Group(hands) for tier, hands in dealers.items()}
        for tier, hands in players.items():
            group = Group(hands)
            for dealer_tier, dealer_group in dealer_groups.items():
                boxes.append((group, Group([tier]), dealer_group, Group([dealer_tier])))
    return boxes
