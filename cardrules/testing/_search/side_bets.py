"""Finding the cards that reach each line of a side bet, and any that make it fail."""

from collections import Counter
from collections.abc import Iterator

from ..._hands import Hand
from ..._hooks import Tier, Upcards
from ..._side_bets import SideBet
from ..._tracing.partition import EquivalenceClass, box_of
from .._recorder import FAILED
from .cases import TRIES, CaseSearch
from .domains import HookDomain

_NAMES = ("side_bet", "hand", "dealer", "dealer_natural")


def side_bet_domain(search: CaseSearch, bet: SideBet) -> HookDomain:
    """Every opening hand against every hand of the dealer's that the bet can tell apart."""
    reachable = search.reachable
    dealers = reachable.dealer_final if "dealer" in bet.arguments else reachable.dealer_firsts
    by_tier = reachable.by_tier(dealers)
    naturals = by_tier.pop(Tier.NATURAL, [])
    others = [dealer for tier in sorted(by_tier, reverse=True) for dealer in by_tier[tier]]
    boxes = [
        box_of([bet.name], reachable.openings, others, [False]),
        box_of([bet.name], reachable.openings, naturals, [True]),
    ]
    # Its name is what a report gives if the cases were sampled.
    return HookDomain(f"the side bet {bet.name}", _NAMES, boxes, search.game.referee.upcard_count)


def line_classes(
    search: CaseSearch, domain: HookDomain, bet: SideBet
) -> Iterator[EquivalenceClass]:
    """Classes whose answer is a line, None for a loss, or FAILED."""
    yield from _opening_cards(search, domain, bet)
    sees_more = (
        "dealer" in bet.arguments
        or ("upcards" in bet.arguments and domain.upcard_count > 1)
        or ("hand" in bet.arguments and search.game.referee.deal.seat_cards > 2)
    )
    if sees_more:
        yield from search.classes(
            domain, lambda case: bet.line(**domain.arguments(case, bet.arguments)), bet.arguments
        )


def _opening_cards(
    search: CaseSearch, domain: HookDomain, bet: SideBet
) -> Iterator[EquivalenceClass]:
    """The first few cases of each answer, over every hand, first up-card, and natural or not.

    Most bets read every rank and suit, so tracing would save no calls and slow each one.
    """
    recorded = search.recorder.recorded_side_bet(bet)
    assert recorded
    shown = min(domain.upcard_count, 1) if "upcards" in bet.arguments else 0
    found: Counter[object] = Counter()
    for box in domain.boxes:
        _, hands, dealers, (natural,) = (group.members for group in box)
        if natural and "dealer_natural" not in bet.arguments and "dealer" not in bet.arguments:
            continue
        by_upcard = {dealer.first_cards(shown): dealer for dealer in reversed(dealers)}
        for upcard, dealer in reversed(by_upcard.items()):
            case = {"hand": None, "dealer": dealer, "dealer_natural": natural}
            arguments = domain.arguments(case, bet.arguments)
            for hand in hands if "hand" in arguments else hands[:1]:
                if "hand" in arguments:
                    arguments["hand"] = hand
                answer, _ = search.recorder.call(recorded, tuple(arguments.values()))
                if answer is not None and answer not in bet.pays:
                    answer = FAILED
                if found[answer] < TRIES and _is_in_shoe(search, hand, upcard, bet):
                    found[answer] += 1
                    yield EquivalenceClass(box_of([bet.name], [hand], [dealer], [natural]), answer)


def _is_in_shoe(search: CaseSearch, hand: Hand, upcards: Upcards, bet: SideBet) -> bool:
    held = hand.cards if "hand" in bet.arguments else ()
    return search.reachable.is_in_shoe((*held, *upcards))
