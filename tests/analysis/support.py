"""Odd rules, random variants of them, and playing by the solver's policies."""

import attrs
from hypothesis import strategies as st

from cardrules import (
    Action,
    Insurance,
    Outcome,
    Staker,
    Tier,
    games,
    hookimpl,
    house_rule,
    house_rules,
    load,
    parse_cards,
)
from cardrules.analysis.tables.player_graph import ACTIONS
from tests.core.support import rule


@attrs.frozen
class Deck:
    cards: str

    @hookimpl
    def deck(self):
        return parse_cards(self.cards)


ODD_RULES = {
    "low ties lose": rule(resolve_tie=lambda hand: Outcome.LOSE if hand.total < 19 else None),
    "paid by the dealer's size": rule(payout=lambda dealer: dealer.size if dealer.bust else None),
    "paid by the dealer's values": rule(payout=lambda dealer: 3 if 8 in dealer.values else None),
    "paid against an 8 up": rule(payout=lambda dealer: 2 if dealer.cards[0].value == 8 else None),
    "8 first pays": rule(
        payout=lambda hand: 4 if hand.size == 2 and hand.cards[0].value == 8 else None
    ),
    "two spades pay": rule(
        payout=lambda hand: 3 if hand.size == 2 and all(c.suit == "S" for c in hand.cards) else None
    ),
    "two kings are a natural": rule(
        is_natural=lambda hand: (
            True
            if not hand.is_dealer and not hand.split_from and hand.total == 20 and hand.same_rank
            else None
        )
    ),
    "the dealer stands on 16": rule(dealer_hits=lambda dealer: dealer.total < 16),
    "three cards are a trick": rule(is_card_trick=lambda hand: len(hand.cards) >= 3),
    "no third hand draws": rule(
        forbids=lambda action, hand, hand_count: (
            action is Action.HIT and hand_count > 2 and hand.size > 2
        )
    ),
    "no split against an ace": rule(
        forbids=lambda action, upcards: (
            action is Action.SPLIT and any(card.rank == "A" for card in upcards)
        )
    ),
    "free splits": rule(stake_for=lambda action: Staker.HOUSE if action is Action.SPLIT else None),
    "surrender at any time": rule(allows=lambda action: action is Action.SURRENDER or None),
    "cheap surrender": rule(surrender_loss=lambda: 0),
    "a losing trick pushes": rule(
        showdown=lambda tier, dealer_tier: (
            Outcome.PUSH if tier is dealer_tier is Tier.TRICK else None
        )
    ),
    "insurance against anything": rule(insurance=lambda: Insurance(1, 5)),
    "wins pay double": rule(payout=lambda: 2),
}

OPTIONS = {
    "hidden_cards": st.sampled_from(["hole-card", "no-hole-card", "both-hidden", "both-shown"]),
    "peek": st.sampled_from(["always", "ace-or-ten", "ace", "never"]),
    "ties": st.sampled_from(["push", "dealer", "player"]),
    "trick_size": st.sampled_from([0, 3, 4]),
    "max_doubles": st.integers(0, 2),
    "surrender": st.sampled_from(["none", "late", "early"]),
    "natural_pays": st.sampled_from(["6:5", "3:2"]),
    **dict.fromkeys(
        [
            "dealer_hits_soft_17",
            "resplit_aces",
            "hit_split_aces",
            "double_after_split",
            "hit_after_double",
            "split_ace_natural",
        ],
        st.booleans(),
    ),
}


@st.composite
def variants(draw, decks, **fixed):
    """Any game, with random options, rules and a small deck."""
    game = load(draw(st.sampled_from(games())))
    options = draw(st.fixed_dictionaries({k: v for k, v in OPTIONS.items() if k in game.options}))
    options |= {name: draw(values) for name, values in fixed.items()}
    shipped = draw(st.lists(st.sampled_from(house_rules()), max_size=2, unique=True))
    odd = draw(st.lists(st.sampled_from(sorted(ODD_RULES)), max_size=3, unique=True))
    rules = [*map(house_rule, shipped), *map(ODD_RULES.get, odd), Deck(draw(decks))]
    return game.with_options(decks=1, **options).with_rules(*rules)


def follow(tables, policy):
    """A function from a round to the policy's action."""

    def decide(round):
        if Action.INSURE in round.legal_actions:
            return Action.DECLINE
        up = tables.shown.start_of[tuple(card.value for card in round.upcards)]
        node = tables.players.find(round.hand, len(round.hands[0]))
        if Action.DECLINE in round.legal_actions:
            return Action.SURRENDER if policy.early[up, node] else Action.DECLINE
        return Action.SPLIT if policy.splits[up, node] else ACTIONS[policy.play[up, node]]

    return decide


def by_chart(chart):
    return lambda round: chart.action(round.hand, round.upcards, round.legal_actions)
