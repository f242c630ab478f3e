"""Other deals, two hands a seat, house actions and jokers, through the API and on the page."""

import random
from fractions import Fraction

import pytest
from playwright.sync_api import expect

from cardrules import HouseAction, hookimpl, house_rule, load
from cardrules.deal import Peek, Raise, Switch, ToDealer, ToSeats
from cardrules.web._hints import HintService
from tests.web.browser import BROWSERS, LAPTOP, SHORT_PHONE
from tests.web.support import audit, no_hints

slow = pytest.mark.slow

SEATS = ToSeats()
DEALER = ToDealer()


def dealt(*steps, hands=1, game="blackjack"):
    def deal_order():
        return list(steps)

    def hands_per_seat():
        return hands

    return load(game).with_rules(hookimpl(deal_order), hookimpl(hands_per_seat))


def is_first_two(hand):
    return hand.size == 2 and not hand.taken and hand.split_from is None


def is_first_three(hand):
    return hand.size == 3 and not hand.taken and hand.split_from is None


@hookimpl
def house_actions():
    return [
        HouseAction("double-up", when=is_first_two, adds=1, ends=True),
        HouseAction("swap", when=is_first_two, discards="last", draws=1),
        HouseAction(
            "cash-out", when=is_first_two, settles=lambda hand: Fraction(hand.total - 18, 4)
        ),
        # It has no spare letter, and every JavaScript object has a property of its name.
        HouseAction("constructor", when=is_first_three, discards="all", draws=2),
        HouseAction("push", when=is_first_three, settles=lambda: 0),
    ]


SWITCH = load("blackjack-switch")
DOUBLE_ATTACK = load("double-attack")
HOUSE = load("blackjack", surrender="late").with_rules(house_actions)
JOKERS = load("blackjack").with_rules(house_rule("jokers-wild", count=4))
TWO_RAISES = dealt(Raise(1), SEATS, DEALER, SEATS, DEALER, Peek(), Switch(), Raise(2), hands=2)
GAMES = {
    "switch": SWITCH,
    "switch and more": SWITCH.with_options(surrender="early").with_rules(house_actions),
    "double attack": DOUBLE_ATTACK,
    "house actions": HOUSE,
    "jokers": JOKERS,
    "two raises": TWO_RAISES,
    "one card each": dealt(SEATS, DEALER),
    "one hidden card": dealt(DEALER, SEATS, SEATS, game="pontoon"),
    "three cards": dealt(SEATS, SEATS, DEALER, Raise(1), SEATS, DEALER),
    "four cards, two hands": dealt(SEATS, SEATS, SEATS, SEATS, Switch(), DEALER, hands=2),
}
TOO_BIG_FOR_HINTS = ("switch and more", "four cards, two hands")


@pytest.mark.parametrize("name", GAMES)
def test_random_play_keeps_the_books(sit, database, name):
    player = sit(games=[GAMES[name]], hints=no_hints())
    choose = random.Random(1).choice
    balance = Fraction(1000)
    for _ in range(6):
        state = player.deal(5)
        while not state["round"]["over"]:
            assert Fraction(state["balance"]) == balance - Fraction(state["round"]["staked"])
            state = player.act(choose(state["affordable"]))
        balance += Fraction(state["net"])
        assert (state["notices"], state["round"]["void"]) == ([], False)
    assert list(audit(database).values()) == [balance]


@slow
@pytest.mark.parametrize("name", [name for name in GAMES if name not in TOO_BIG_FOR_HINTS])
def test_every_decision_has_a_hint_that_can_be_followed(sit, name):
    player = sit(games=[GAMES[name]])
    choose = random.Random(1).choice
    state = player.look()
    for _ in range(25):
        if state["can_reset"]:
            state = player.post("reset").json()
        # So large a bet leaves too little for some actions.
        state = player.deal(max(1, Fraction(state["balance"]) * 3 // 5 // state["hands_per_seat"]))
        while not state["round"]["over"]:
            hint = player.solved("hint")
            assert sorted(hint["values"]) == state["round"]["legal_actions"]
            amount = {"amount": hint["amount"]} if hint["amount"] else {}
            if choose([True, False]):
                state = player.act(hint["action"], **amount)
            else:
                state = player.act(choose(state["affordable"]))


def test_a_bet_and_a_raise_are_paid_for_on_both_hands(sit):
    player = sit(games=[TWO_RAISES], hints=no_hints())
    assert player.post("deal", bet="501").status_code == 422
    state = player.deal(400)
    assert (state["balance"], state["amounts"]["raise"]["most"]) == ("200", "100")
    assert player.post("act", action="raise", amount="101").status_code == 422
    assert player.act("raise", amount="100")["balance"] == "0"


def test_chips_may_be_reset_when_they_cannot_cover_two_hands(sit):
    player = sit("T T 9 6 6 K", games=[SWITCH], hints=no_hints())
    player.deal("499.25")
    for action in ("decline", "stand", "stand"):
        state = player.act(action)
    assert (state["balance"], state["can_reset"]) == ("3/2", True)


def test_each_dealt_hand_has_its_own_limit_on_splits(sit):
    game = SWITCH.with_options(max_hands=2)
    player = sit("8 9 6 8 9 K 8", games=[game], hints=no_hints())
    player.deal(10)
    player.act("decline")
    assert player.act("split")["why_not"] == {"split": "You cannot split after a split to 2 hands."}


def test_switch_on_a_phone(visit):
    screen = visit("TS 5H 9D 6C KD 8S 9H", games=[SWITCH], viewport=SHORT_PHONE)
    screen.type("5")
    assert (screen.text("#main-circle b"), screen.text("#bet")) == (
        "2 \N{MULTIPLICATION SIGN} 500",
        "1,000",
    )
    assert screen["#chips :enabled"].count() == 0
    screen.type("c 3 Enter")
    assert screen.offered() == ["Switch to 20 and 11", "No switch"]
    assert (screen["[aria-current]"].count(), screen.text("#balance")) == (0, "950")
    screen.press("x")
    assert screen.cards("#hands") == ["TS", "KD", "5H", "6C"]
    screen.type("s d")
    assert (screen.text("#message"), screen.covered()) == ("You win 75", [])


def test_double_attack_raises_before_the_players_cards(visit):
    screen = visit("6S KS QS JS 9S", games=[DOUBLE_ATTACK], viewport=SHORT_PHONE)
    screen.type("3 Enter")
    assert (screen.cards("#felt"), screen.offered()) == (["6S"], ["Raise 25", "No raise"])
    assert "no cards yet" in screen.text("#spoken")
    screen.type("a s")
    assert screen.text("#message") == "You win 50"


def test_house_actions_have_keys_and_prices(visit):
    screen = visit("TS 9S 6S 9H KS  T 9 T 9", games=[HOUSE], viewport=SHORT_PHONE)
    screen.type("4 Enter")
    assert screen.offered()[-3:] == ["Cash out lose 50", "Double up 100", "Swap"]
    keys = screen["[aria-keyshortcuts]"].evaluate_all("all => all.map(e => e.ariaKeyShortcuts)")
    assert keys.count("Enter") == 2  # Deal and Reset chips, of which one is shown.
    assert len(set(keys)) == len(keys) - 1
    assert screen.covered() == []
    screen.press("?")
    listed = dict(zip(screen.texts("#keys dd"), screen.texts("#keys dt"), strict=True))
    screen.press("Escape", listed["Swap"])
    assert screen.cards("#hands") == ["TS", "KS"]
    screen.press("s", "r", "Enter")
    screen.click("Cash out win 50")
    assert screen.text("#balance") == "1,150"


@pytest.mark.parametrize(
    ("game", "stack", "advice", "in_guide"),
    [
        (SWITCH, "T 5 9 6 K 8", "Switch", "points for a switch"),
        (DOUBLE_ATTACK, "6", "Raise 5", "before any raise"),
        (HOUSE, "T 9 6 9", "Swap", "swap"),
        (JOKERS, "JK 9 9 9", "Double", "with a joker"),
    ],
    ids=["switch", "double attack", "house actions", "jokers"],
)
def test_a_hint_and_the_guide_on_a_phone(visit, game, stack, advice, in_guide):
    screen = visit(stack, games=[game], hints=HintService(), viewport=SHORT_PHONE)
    screen.type("2 Enter t")
    expect(screen["#advice strong"]).to_have_text(advice)
    assert screen.covered() == []
    screen.press("?")
    expect(screen["#strategy-part"]).to_contain_text(in_guide)
    overflowing = "cells => cells.filter(cell => cell.scrollWidth > cell.clientWidth).length"
    assert screen["#pages, #chart td, #chart th"].evaluate_all(overflowing) == 0


def test_a_chart_shortens_house_actions_only_where_their_names_do_not_fit(visit):
    @hookimpl
    def house_actions():
        return [
            HouseAction("cash-in", when=lambda hand: hand.total == 15, settles=lambda: 1),
            HouseAction(
                "cash-out",
                when=lambda hand: hand.total == 17 and hand.size == 2,
                settles=lambda: 1,
            ),
        ]

    game = load("blackjack").with_rules(house_actions)
    screen = visit(games=[game], hints=HintService(), viewport=SHORT_PHONE)
    screen.press("?")
    hard_totals = "#chart table:first-child"
    names = screen[f"{hard_totals} td[data-move=c]"]
    expect(names.first).to_be_attached()
    assert screen.texts(f"{hard_totals} [scope=col]") == ["You", *"23456789TA"]
    assert set(names.all_text_contents()) == {"cas", "cas /S", "ca2 /S"}
    assert screen.text(f"{hard_totals} .short-names") == "cas: cash-in, ca2: cash-out"
    overflowing = "cells => cells.filter(cell => cell.scrollWidth > cell.clientWidth).length"
    assert screen["#pages, #chart td, #chart th"].evaluate_all(overflowing) == 0
    assert screen.small_text() == []

    screen.page.set_viewport_size(LAPTOP)
    expect(screen[".short-names"]).to_have_count(0)
    assert set(names.all_text_contents()) == {"cash-in", "cash-in/S", "cash-out/S"}


def test_a_joker_is_drawn_and_its_rule_named(visit):
    screen = visit("JK 9 7 9", games=[JOKERS])
    screen.deal(5)
    assert screen.page.get_by_role("img", name="joker").is_visible()
    assert screen.texts("#hands :is(.total, .counting)") == ["Soft 18", "Jokers wild"]


@pytest.mark.parametrize("browser", BROWSERS)
@pytest.mark.parametrize("name", GAMES)
def test_any_game_is_played_by_keyboard_and_stays_in_view(visit, name, browser):
    screen = visit(
        games=[GAMES[name]], viewport=SHORT_PHONE, motion="no-preference", browser=browser
    )
    choose = random.Random(2).choice
    for _ in range(2):
        screen.type("2 Enter")
        while buttons := screen["[data-action]:enabled:visible"].all():
            screen.page.wait_for_function("() => document.getAnimations().length === 0")
            assert screen.covered() == []
            screen.press(choose(buttons).get_attribute("aria-keyshortcuts"))
        assert screen[".result"].count() == screen["#hands .hand"].count()
        assert screen.text("#notices") == ""
