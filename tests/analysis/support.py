"""Odd rules, random variants of them, and playing by the solver's policies."""

from fractions import Fraction

import attrs
from hypothesis import note
from hypothesis import strategies as st

from cardrules import (
    Action,
    Insurance,
    Outcome,
    Phase,
    Staker,
    Tier,
    games,
    hookimpl,
    house_rule,
    house_rules,
    load,
    parse_cards,
)
from cardrules._solver import Deals, Model
from cardrules._strategy.by_chart import ChartStrategy
from cardrules._tables import DOUBLE_LEAST
from cardrules.play.events import Dealt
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
    "only the first split is free": rule(
        stake_for=lambda action, hand: (
            Staker.HOUSE if action is Action.SPLIT and hand.split_from is None else None
        )
    ),
    "a split hand wins more": rule(payout=lambda hand: 2 if hand.split_from == 8 else None),
    "any 18 splits": rule(
        allows=lambda action, hand: (action is Action.SPLIT and hand.total == 18) or None
    ),
    "a target of 24": rule(target=lambda: 24),
    "a king counts 12": rule(card_value=lambda card: 12 if card.rank == "K" else None),
    "an ace counts 11": rule(card_value=lambda card: 11 if card.rank == "A" else None),
    "aces are low in long hands": rule(
        hand_total=lambda hand: hand.hard_total if hand.size > 2 else None
    ),
    "an 8 drawn last counts 2": rule(
        hand_total=lambda hand: hand.hard_total - 6 if hand.cards[-1].value == 8 else None
    ),
    "triple down": rule(raise_limits=lambda hand: (hand.bet, 2 * hand.bet)),
    "double for less": rule(raise_limits=lambda hand: (Fraction(1, 2), hand.bet)),
    "a first card may raise": rule(first_card_raise=lambda: Fraction(3, 2)),
    "any two cards redraw once": rule(
        may_redraw=lambda hand: hand.size == 2 and not hand.redrawn and hand.total < 19
    ),
    "a small bust pushes": rule(bust_loss=lambda hand: 0 if hand.total < 27 else None),
    "a bust pushes against a bust": rule(
        bust_loss=lambda dealer_tier: 0 if dealer_tier is Tier.BUST else None
    ),
    "a natural doubles a surrender's loss": rule(
        surrender_loss=lambda dealer_natural: Fraction(2 if dealer_natural else 1, 10)
    ),
}

OPTIONS = {
    "hidden_cards": st.sampled_from(["hole-card", "no-hole-card", "both-hidden", "both-shown"]),
    "peek": st.sampled_from(["always", "ace-or-ten", "ace", "never"]),
    "ties": st.sampled_from(["push", "dealer", "player"]),
    "trick_size": st.sampled_from([0, 3, 4]),
    "max_doubles": st.integers(0, 2),
    "surrender": st.sampled_from(["none", "late", "early", "early-ten"]),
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


CONDITIONS = {
    "two of a rank": lambda cards, card: sum(c.rank == card.rank for c in cards) >= 2,
    "two of a value": lambda cards, card: [c.value for c in cards].count(card.value) == 2,
    "one card": lambda cards, card: card in cards,
    "one suit": lambda cards, card: len({c.suit for c in cards}) == 1,
    "a named suit": lambda cards, card: all(c.suit == card.suit for c in cards),
    "one colour": lambda cards, card: len({c.color for c in cards}) == 1,
    "the last rank": lambda cards, card: cards[-1].rank == card.rank,
    "the last value, by a loop": lambda cards, card: [c.value for c in cards][-1] == card.value,
    "the first rank": lambda cards, card: cards[0].rank == card.rank,
    "the first card": lambda cards, card: cards[0] == card,
    "the first two in order": lambda cards, card: cards[0].value < cards[1].value,
    "the first two suited": lambda cards, card: cards[0].suit == cards[1].suit,
}
"""Things that people ask of a hand's cards. Each takes a card of the deck to compare with."""

EFFECTS = {
    "pays": lambda holds: {"payout": lambda hand: 3 if holds(hand.cards) else None},
    "loses less": lambda holds: {"loss": lambda hand: 0 if holds(hand.cards) else None},
    "is a trick": lambda holds: {
        "is_card_trick": lambda hand: (
            (not hand.is_dealer and hand.size > 2 and holds(hand.cards)) or None
        )
    },
    "may not double": lambda holds: {
        "forbids": lambda action, hand: action is Action.DOUBLE and holds(hand.cards)
    },
    "in the dealer's hand pays": lambda holds: {
        "payout": lambda dealer: 3 if holds(dealer.cards) else None
    },
    "stops the dealer": lambda holds: {
        "dealer_hits": lambda dealer: False if holds(dealer.cards) else None
    },
    "in the up-cards pays": lambda holds: {
        "payout": lambda upcards: 2 if upcards and holds(upcards * 2) else None
    },
    "in the up-cards bars a hit": lambda holds: {
        "forbids": lambda action, upcards: (
            action is Action.HIT and bool(upcards) and holds(upcards * 2)
        )
    },
}


def card_rule(condition, effect, card):
    """A rule such as people write, which looks at the cards themselves."""
    return rule(**EFFECTS[effect](lambda cards: CONDITIONS[condition](cards, card)))


SHIPPED_RULES = [
    name for name in house_rules() if not load("blackjack").with_rules(house_rule(name)).side_bets
]


@st.composite
def variants(draw, decks, **fixed):
    """Any game, with random options, rules and a small deck."""
    game = load(draw(st.sampled_from(games())))
    options = draw(st.fixed_dictionaries({k: v for k, v in OPTIONS.items() if k in game.options}))
    options |= {name: draw(values) for name, values in fixed.items()}
    options = {name: value for name, value in options.items() if name in game.options}
    shipped = draw(st.lists(st.sampled_from(SHIPPED_RULES), max_size=2, unique=True))
    odd = draw(st.lists(st.sampled_from(sorted(ODD_RULES)), max_size=3, unique=True))
    deck = Deck(draw(decks))
    rules = [*map(house_rule, shipped), *map(ODD_RULES.get, odd), deck]
    if draw(st.booleans()):
        condition = draw(st.sampled_from(sorted(CONDITIONS)))
        effect = draw(st.sampled_from(sorted(EFFECTS)))
        card = draw(st.sampled_from(parse_cards(deck.cards)))
        note(f"{condition} {effect}: {card}")
        rules.append(card_rule(condition, effect, card))
    note(f"odd rules: {odd}")
    return game.with_options(decks=1, **options).with_rules(*rules)


def follow(tables, policy):
    """A function from a round to the policy's action and amount."""
    deal = tables.game.referee.deal
    deals = Deals(Model(tables, exact=False))

    def up_of(round):
        """An up-card index that begins with the cards shown so far."""
        if len(round.upcards) == tables.shown.count:
            return tables.shown.find(round.upcards)
        shown = tuple(
            tables.classes.upcard_tokens[tables.classes.class_of[c]] for c in round.upcards
        )
        return next(up for up, all in enumerate(tables.shown.tokens) if all[: len(shown)] == shown)

    def as_dealt(round, index):
        hand = round.seat, index
        dealt = [e for e in round.events if type(e) is Dealt and (e.seat, e.hand_index) == hand]
        return deals.number([tables.classes.class_of[event.card] for event in dealt])

    def takes_offer(round, up, node):
        pair = (up, as_dealt(round, 0), as_dealt(round, 1)) if policy.pairs else None
        match round.phase:
            case Phase.RAISE:
                number = list(deal.raises).index(round._state.place)
                if pair:
                    return Fraction(policy.pairs.raises[number][pair])
                return policy.raises[number].get((up, node))
            case Phase.INSURANCE:
                return policy.pairs.insures[pair] if pair else policy.insures[up, node]
            case Phase.SWITCH:
                return pair and policy.pairs.switches[pair]
        return policy.early[up, node]

    def decide(round):
        up = up_of(round)
        node = tables.players.find(round.hand, round.hand_count)
        if round.phase is Phase.PLAY:
            move = policy.moves[up, node]
            amount = round.amounts[Action.DOUBLE][0] if move == DOUBLE_LEAST else None
            return tables.players.actions[move], amount
        taken = takes_offer(round, up, node)
        if not taken:
            return Action.DECLINE, None
        amount = taken * round.bets[round.seat] if round.phase is Phase.RAISE else None
        return round.legal_actions[1], amount

    return decide


def by_chart(chart):
    """A function from a round to the chart's action and amount."""

    def decide(round):
        move = ChartStrategy(chart).move(round)
        return move.action, round.amounts[move.action][0] if move.least else None

    return decide
