"""Random deals and random house actions, on decks that are small enough to walk."""

from fractions import Fraction

from hypothesis import note
from hypothesis import strategies as st

from cardrules import HouseAction, house_rule, load
from cardrules.deal import Peek, Raise, Switch, ToDealer, ToSeats
from tests.analysis.support import ODD_RULES, OPTIONS, Deck
from tests.core.support import rule

WHEN = {
    "always": lambda hand, upcards, hand_count: True,
    "on two cards": lambda hand, upcards, hand_count: hand.size == 2,
    "on three cards": lambda hand, upcards, hand_count: hand.size == 3,
    "under 17": lambda hand, upcards, hand_count: hand.total < 17,
    "after a double": lambda hand, upcards, hand_count: hand.doubled > 0,
    "after a split": lambda hand, upcards, hand_count: hand_count > 1,
    "against a ten": lambda hand, upcards, hand_count: any(c.value == 10 for c in upcards),
    "on a last ten": lambda hand, upcards, hand_count: hand[-1].value == 10,
    "unless switched": lambda hand, upcards, hand_count: not hand.switched,
}
SETTLES = {
    "half": lambda: Fraction(1, 2),
    "by total": lambda hand: Fraction(hand.total - 18, 4),
    "by the others": lambda upcards, hand_count: Fraction(len(upcards) - hand_count, 3),
}
RULES = {
    "an action costs the ties": rule(loss=lambda hand: 1 if hand.taken else None),
    "an action pays more": rule(payout=lambda hand: 2 if hand.took("first") else None),
    "a switched hand pays more": rule(payout=lambda hand: 2 if hand.switched else None),
    "one ace is a natural": rule(is_natural=lambda hand: hand.values == (1,) or None),
    "the dealer stands on 9": rule(dealer_hits=lambda dealer: dealer.total < 9),
    **{
        name: ODD_RULES[name]
        for name in (
            "wins pay double",
            "a target of 24",
            "a bust pushes against a bust",
            "a small bust pushes",
            "insurance against anything",
            "any 18 splits",
            "any two cards redraw once",
            "cheap surrender",
            "surrender at any time",
            "a natural doubles a surrender's loss",
            "paid against an 8 up",
            "two spades pay",
        )
    },
}
DECKS = [
    "AS " * 2 + "KS " * 30,
    "8S 8H 8H " + "KS " * 29,
    "5S " * 3 + "KS " * 29,
    "AS 6H 6H " + "KS " * 29,
]


@st.composite
def steps(draw, hands):
    """The steps of any deal that makes sense."""
    seat_cards = draw(st.sampled_from([2, 1, 3, 2] if hands == 1 else [2, 1]))
    cards = [ToSeats()] * seat_cards + [ToDealer()] * draw(st.sampled_from([2, 1]))
    order = [*draw(st.permutations(cards)), Peek()]
    if hands == 2 and draw(st.integers(0, 3)):
        after_the_cards = len(order) - order[::-1].index(ToSeats())
        order.insert(draw(st.integers(after_the_cards, len(order))), Switch())
    for most in draw(st.lists(st.sampled_from([1, Fraction(1, 2)]), max_size=2)):
        order.insert(draw(st.integers(0, len(order))), Raise(most))
    return order


@st.composite
def house_actions(draw, name):
    """An action that a hand may take once or twice."""
    condition = draw(st.sampled_from(sorted(WHEN)))
    times = draw(st.sampled_from([1, 1, 2]))

    def when(hand, upcards, hand_count):
        return hand.took(name) < times and WHEN[condition](hand, upcards, hand_count)

    if not draw(st.integers(0, 3)):
        net = draw(st.sampled_from(sorted(SETTLES)))
        note(f"{name}: {condition}, settles {net}")
        return HouseAction(name, when=when, settles=SETTLES[net])
    discards = draw(st.sampled_from([None, "last", "all"]))
    draws = draw(st.integers(discards == "all", 2))
    adds = draw(st.sampled_from([0, 1, Fraction(1, 2)]))
    ends = draw(st.booleans()) or not (discards or draws or adds)
    note(f"{name}: {condition}, {times=}, {adds=}, {discards=}, {draws=}, {ends=}")
    return HouseAction(name, when=when, adds=adds, discards=discards, draws=draws, ends=ends)


@st.composite
def dealt_variants(draw, hands, max_hands):
    """A game with a random deal, random house actions, and perhaps a joker."""
    game = load(draw(st.sampled_from(["blackjack", "pontoon"])))
    options = draw(st.fixed_dictionaries({k: v for k, v in OPTIONS.items() if k in game.options}))
    order = draw(steps(hands))
    names = ["first", "second"][: draw(st.integers(0, 3 - hands))]
    actions = [draw(house_actions(name)) for name in names]
    odd = draw(st.lists(st.sampled_from(sorted(RULES)), max_size=2, unique=True))
    deck = draw(st.sampled_from(DECKS))
    jokers = [] if draw(st.integers(0, 3)) else [house_rule("jokers-wild")]
    note(f"{order}, {odd}, {deck[:12]}, {jokers}")
    rules = rule(
        deal_order=lambda: order, hands_per_seat=lambda: hands, house_actions=lambda: actions
    )
    game = game.with_options(decks=1, max_hands=max_hands, **options)
    return game.with_rules(*map(RULES.get, odd), rules, Deck(deck), *jokers)
