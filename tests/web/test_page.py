"""The real page, in a browser."""

from fractions import Fraction

import pytest
from playwright.sync_api import expect

from cardrules import SideBet, hookimpl, house_rule, load
from cardrules.web._hints import HintService
from tests.web.browser import BROWSERS, LAPTOP, PHONE, SHORT_PHONE, SMALL_WINDOW
from tests.web.support import ledger, no_hints, with_side_bets

NOT_PLAYED = "That move was not played. Try again."

# Playing


@pytest.mark.parametrize(
    ("game", "hit", "stand", "double"),
    [
        ("blackjack", "Hit", "Stand", "Double"),
        ("pontoon", "Twist", "Stick", "Buy"),
    ],
)
def test_every_control(visit, game, hit, stand, double):
    screen = visit("8S 7D 8H KC 3S 9S 2H 8C  TS 9D 6S KD KH")
    screen.choose(game)
    assert "No real money" in screen.text("footer")
    assert (screen.text("#balance"), screen.offered()) == ("1,000", [])
    for name in ("Deal", "Clear", "Repeat bet", "Hint"):
        expect(screen.button(name)).to_be_disabled()
    expect(screen["#reset"]).to_be_hidden()

    screen.click("Add a chip of 500", "Add a chip of 1")
    expect(screen.button("Add a chip of 500")).to_be_disabled()
    screen.click("Clear")
    assert screen.text("#bet") == "0"
    screen.deal(25, 25, 100)
    assert screen.text("#balance") == "850"
    assert screen.cards("#dealer") == ["7D" if game == "blackjack" else "", ""]
    assert screen.offered() == [hit, stand, f"{double} 150", "Split 150"]
    expect(screen["#shuffled"]).to_be_visible()
    expect(screen.button("Add a chip of 1")).to_be_disabled()

    screen.click("Hint")
    expect(screen["#advice strong"]).to_have_text("Split")
    screen.click("Split 150")
    assert screen.text("#advice") == ""
    first, second = (hand.bounding_box() for hand in screen["#hands .hand"].all())
    assert first["y"] == second["y"]
    assert first["x"] + first["width"] <= second["x"]
    assert screen.cards("[aria-current]") == ["8S", "3S"]
    assert (stand in screen.offered()) == (game == "blackjack")

    screen.page.get_by_label("Show a hint at every decision").check()
    expect(screen["#advice strong"]).to_be_visible()
    screen.click(f"{double} 150")
    screen.page.reload()
    assert screen.at_rest().cards("[aria-current]") == ["8H", "2H"]
    screen.click(hit)
    expect(screen["#advice strong"]).to_have_text(stand)
    screen.click(stand)
    assert screen.texts(".total") == ["Dealer 17", "Total 20", "Total 18"]
    assert screen.texts(".stake > :last-child") == ["Bet 300", "Bet 150"]
    assert screen.texts(".result b") == ["Win +300", "Win +150"]
    assert screen.texts(".why") == ["Higher than the dealer, pays 1:1"] * 2
    assert (screen.text("#message"), screen.text("#balance")) == ("You win 450", "1,450")

    screen.click("Repeat bet", "Deal", hit)
    expect(screen["#shuffled"]).to_be_hidden()
    assert (screen.text("#message"), screen.text("#balance")) == ("You lose 150", "1,300")

    screen.click("How to play")
    edge = "0.40%" if game == "blackjack" else "1.56%"
    expect(screen["#edge"]).to_contain_text(f"{edge} to the house with best play")
    assert hit.lower() in screen.text("#rules").lower()
    assert hit.lower() in screen.text(".legend").lower()
    expect(screen["#chart td[data-move=P]"].first).to_be_attached()
    screen.click("Close")
    expect(screen["#guide"]).to_be_hidden()


def test_insurance_comes_first(visit):
    screen = visit("T A 9 K  T A 9 7")
    screen.deal(5)
    assert screen.offered() == ["Insurance 2.5", "No insurance"]
    screen.click("Hint")
    expect(screen["#advice strong"]).to_have_text("No insurance")
    screen.click("Insurance 2.5")
    assert screen.text("#side-results") == "Insurance Win +5 Dealer's blackjack pays 2:1"
    assert screen.text("#balance") == "1,000"
    screen.click("Repeat bet", "Deal", "Less", "Less", "Insurance 2")
    assert screen.text("#side-results") == "Insurance Lose \N{MINUS SIGN}2"
    assert (screen.text("#bet"), screen.text("#balance")) == ("5", "993")
    assert screen.offered() == ["Hit", "Stand", "Double 5"]


def test_running_out_across_both_games_and_resetting(visit):
    screen = visit("8 7 8 K", "T 7 6 K")
    screen.deal(500, 100)
    assert screen.offered() == ["Hit", "Stand"]
    screen.click("Hint")
    expect(screen["#advice"]).to_contain_text("Too few chips to split. Next best: Hit")
    screen.choose("pontoon")
    screen.deal(100, 100, 100, 100)
    screen.click("Stick")
    assert screen.text("#balance") == "0"
    expect(screen["#reset"]).to_be_hidden()
    assert screen.text("#message-detail").startswith("You are out of chips. Finish")
    screen["#elsewhere a"].click()
    screen.click("Stand")
    assert screen.text("#message-detail").startswith("You are out of chips. Reset")
    screen.click("Reset chips")
    assert (screen.text("#message"), screen.text("#balance")) == ("Place your bet", "1,000")
    screen.page.reload()
    assert screen.at_rest().text("#message") == "Place your bet"
    screen.choose("pontoon")
    assert screen.text("#message") == "Place your bet"
    expect(screen["#reset"]).to_be_hidden()


def test_the_keyboard_plays_and_a_screen_reader_hears_it(visit):
    games = [load("blackjack", surrender="early", natural_pays="4:3")]
    screen = visit("8S AS 8H 6S 3S 9S 2H 8C  T 9 6 9  A 9 K 9", games=games)
    screen.press("3", "c", "2", "2", "Enter")
    assert screen.offered() == ["Surrender lose 5", "Play on"]
    assert screen.text("#spoken").startswith(
        "Shoe shuffled. Dealer: ace of spades, face-down card, 11. "
        "Your hand, to play: 8 of spades, 8 of hearts, 16."
    )
    expect(screen.page.get_by_role("img", name="8 of hearts")).to_be_visible()
    screen.press("n", "i", "?", "p", "Escape")
    assert screen.cards("#hands") == ["8S", "8H"]
    screen.press("p", "d", "h", "s")
    assert screen.text("#spoken").endswith("Insurance loses 5. You win 25. Chips: 1,025.")
    screen.press("r", "Enter", "u", "r", "Enter")
    assert screen.text("#balance") == "1,033 1/3"


def test_a_double_click_or_a_second_tab_acts_once(visit, database):
    screen = visit("2 7 2 K 2 2 2 2")
    screen.deal(5)
    other = screen.another_tab()

    screen.click("Hit")
    other.click("Hit")
    assert "moved on" in other.text("#notices")
    assert len(other.cards("#hands")) == 3
    other.button("Hit").dblclick()
    assert len(other.at_rest().cards("#hands")) == 4
    other.click("Stand")
    screen.come_back()
    expect(screen["#message"]).to_have_text("You lose 5")
    assert ledger(database) == [("round", "-5")]


def test_a_lost_answer_is_made_good(visit):
    screen = visit("2 7 2 K 2 2")
    screen.deal(5)
    screen.set_network(act="loses the answer")
    screen.click("Hit")
    assert len(screen.cards("#hands")) == 3
    assert "moved on" in screen.text("#notices")
    screen.set_network("is down")
    screen.click("Hit")
    assert "cannot be reached" in screen.text("#notices")
    screen.set_network("works")
    screen.come_back()
    expect(screen["#notices"]).to_have_text(NOT_PLAYED)
    screen.click("Hit")
    assert (len(screen.cards("#hands")), screen.text("#notices")) == (4, "")


def test_a_move_that_was_played_as_the_server_went_is_shown_when_it_is_back(visit):
    screen = visit("2 7 2 K 2")
    screen.deal(5)
    screen.set_network("is down", act="loses the answer")
    screen.click("Hit")
    assert len(screen.cards("#hands")) == 2
    screen.set_network("works")
    screen.come_back()
    expect(screen["#notices"]).to_have_text("The table had moved on. This is how it stands now.")
    assert len(screen.at_rest().cards("#hands")) == 3


RECORD_FRAMES = """() => {
    window.frames_seen = [];
    const all = (selector) => [...document.querySelectorAll(selector)];
    new MutationObserver(() => frames_seen.push([
        all('.card').map((card) => card.dataset.card || '??').join(' '),
        all('.total').map((total) => total.lastChild?.textContent).join(' '),
        all('#balance')[0].textContent,
        /win/i.test(document.body.innerText + all('#spoken')[0].textContent),
    ])).observe(document.body, {subtree: true, childList: true});
}"""


def test_cards_come_one_by_one_and_nothing_tells_the_result_early(visit):
    screen = visit("TS 6S 9S KS QS", motion="no-preference")
    screen.click("Add a chip of 100")
    screen.page.evaluate(RECORD_FRAMES)
    screen.click("Deal", "Stand")
    frames = list(dict.fromkeys(map(tuple, screen.page.evaluate("frames_seen"))))
    assert [frame for frame in frames if frame[0]] == [
        ("TS", " 10", "900", False),
        ("6S TS", "6 10", "900", False),
        ("6S TS 9S", "6 19", "900", False),
        ("6S ?? TS 9S", "6 19", "900", False),
        ("6S KS TS 9S", "16 19", "900", False),
        ("6S KS QS TS 9S", "26 19", "900", False),
        ("6S KS QS TS 9S", "26 19", "1,100", True),
    ]


def test_reduced_motion_moves_nothing(visit):
    screen = visit("T 6 9 K")
    screen.page.evaluate("() => { Element.prototype.animate = () => { throw Error('moved') } }")
    screen.deal(5)
    assert screen.text("#notices") == ""
    assert len(screen.cards("#felt")) == 4


def test_no_word_breaks_on_a_phone_when_every_action_is_offered(visit):
    screen = visit("8 6 8 K", viewport=PHONE, games=[load("spanish-21")])
    screen.deal(5)
    lines = """button => {
        const word = new Range();
        word.selectNode(button.firstChild);
        return word.getClientRects().length;
    }"""
    assert [each.evaluate(lines) for each in screen["#actions button:visible"].all()] == [1] * 5


def test_enter_deals_after_the_guide_is_closed(visit):
    screen = visit("8 6 8 K")
    screen.click("Add a chip of 5", "How to play", "Close")
    expect(screen["#betting"]).to_be_focused()
    screen.press("Enter")
    assert len(screen.cards("#hands")) == 2


MARKUP = "<img src=x> \"a/../b\" & 'c' #%"


class Markup:
    """<img src=x>"""

    @hookimpl
    def action_name(self):
        return MARKUP

    @hookimpl
    def side_bets(self):
        return [SideBet(MARKUP.replace("=", " "), lambda: MARKUP, {MARKUP: 1})]

    @hookimpl
    def dealer_hits(self):
        raise ValueError


def test_a_variants_text_stays_text_and_its_faults_are_told(visit):
    games = [load("pontoon"), load("blackjack").with_rules(Markup()).named(MARKUP)]
    screen = visit("T 7 9 K", games=games, hints=no_hints(MARKUP))
    screen.choose(MARKUP)
    assert screen.text(".pays th") == MARKUP
    screen.type("3 b 1 Enter")
    assert screen.text("#side-results .line") == f"{MARKUP} pays 1:1"
    screen.press("t")
    expect(screen["#advice"]).to_have_text(f"No hint. {MARKUP}")
    screen.click("How to play")
    expect(screen["#edge"]).to_contain_text(MARKUP)
    assert screen.text("#guide-title") == f"How to play {MARKUP}"
    assert screen.offered()[0] == MARKUP
    assert screen["img"].count() == 0
    screen.press("Escape", "s")
    assert "Markup.dealer_hits" in screen.text("#notices")
    assert screen.text("#message") == "Void round: your stake is back"
    expect(screen.button("Repeat bet")).to_be_enabled()
    assert screen.text("#balance") == "1,000"


# Side bets, amounts and redraws


def test_side_bets_are_placed_settled_in_turn_and_repeated(visit):
    game = with_side_bets("perfect-pairs", "buster")
    screen = visit("8S 6D 8H KC QS", games=[game])
    assert screen.texts(".side:first-child td") == ["25:1", "12:1", "6:1"]
    screen.click("Perfect pairs", "Add a chip of 5")
    expect(screen.button("Deal")).to_be_disabled()
    screen.click("Buster", "Add a chip of 1", "Main bet")
    screen.deal(25)
    assert screen.texts("#side-results li") == [
        "Perfect pairs Win +30 Mixed pair pays 6:1",
        "Buster Bet 1",
    ]
    assert screen.text("p.under") == "Bet 26· 35 to collect"
    screen.click("Stand")
    assert screen.text("[data-side-bet=buster] b") == "Win +2"
    assert (screen.text("#message"), screen.text("#balance")) == ("You win 57", "1,057")
    screen.click("Repeat bet")
    assert screen.texts(".circle b") == ["5", "1", "25"]


def test_a_raise_and_buys_take_an_amount_within_the_players_means(visit):
    screen = visit("5 3 9 8 2 4 K", games=[load("pontoon-home")])
    screen.deal(100, 100)
    assert (screen.cards("#dealer"), screen.offered()) == ([], ["Raise 200", "No raise"])
    screen["#amount"].fill("201")
    assert screen.offered() == ["No raise"]
    screen["#amount"].fill("150")
    screen.press("Enter")
    assert screen.text(".stake > :last-child") == "Bet 350"
    # The rules allow 350 to 700, and the player has 650.
    assert screen.texts("#amount-least, #amount-most") == ["Min 350", "Max 650"]
    screen.type("- d")
    assert (screen.text("#bet"), screen.text("#balance")) == ("950", "50")
    assert screen.offered() == ["Twist", "Stick"]
    expect(screen["#amount"]).to_be_hidden()


def test_repeat_bet_leaves_out_the_raise(visit):
    screen = visit("K K 9 8", games=[load("pontoon-home")])
    screen.type("3 Enter a s r")
    assert screen.text("#bet") == "25"


def test_a_redraw_is_dealt_card_by_card(visit):
    game = load("blackjack").with_rules(house_rule("redraw"))
    screen = visit("TS 9S 6S KS 5H 4H", games=[game], motion="no-preference")
    screen.deal(5)
    screen.page.evaluate(RECORD_FRAMES)
    screen.click("Redraw")
    cards = [frame[0] for frame in screen.page.evaluate("frames_seen")]
    assert list(dict.fromkeys(cards))[-3:] == ["9S ??", "9S ?? 5H", "9S ?? 5H 4H"]
    assert screen.text("#hands .total") == "Total 9"


def test_a_side_bet_shows_its_result_only_after_its_cards(visit):
    screen = visit("8S 6D 8H KC", games=[with_side_bets("perfect-pairs")], motion="no-preference")
    screen.type("3 b 2")
    screen.page.evaluate(RECORD_FRAMES)
    screen.press("Enter")
    frames = screen.page.evaluate("frames_seen")
    assert all("8H" in cards for cards, _, _, says_win in frames if says_win)
    assert {says_win for cards, _, _, says_win in frames if cards} == {False, True}


# Words and feedback


def test_a_hint_gives_its_reason_when_another_action_is_worth_more(visit):
    screen = visit("4 K 5 9 7")
    screen.type("2 Enter h t")
    expect(screen["#advice strong"]).to_have_text("Hit")
    assert screen.texts("#advice small span")[0].startswith("Hit")
    assert screen.text(".exception").startswith("Stand is better for just these cards")


class DoubleForLess:
    @hookimpl
    def raise_limits(self):
        return Fraction(1, 100), 1


def test_a_hint_says_which_amount_a_value_is_for(visit):
    game = load("blackjack").with_rules(DoubleForLess())
    screen = visit("6 K 5 9", games=[game], hints=HintService(), viewport=PHONE)
    screen.type("5 4 4 4 4 3 3 Enter t")
    expect(screen["#advice strong"]).to_have_text("Hit")
    assert screen.text("#advice").startswith("Too few chips to double in full.")
    assert screen.texts("#advice small span")[1].startswith("Double 50: +")
    assert not screen.covered()


@pytest.mark.parametrize(
    ("game", "stack", "keys", "label"),
    [
        (load("spanish-21"), "6 9 5 K 2", "d", "Rescue lose 25"),
        (load("european", surrender="late"), "T K 6", "", "Surrender lose 12.5 or 25"),
        (load("european", surrender="late"), "T 9 6", "", "Surrender lose 12.5"),
    ],
    ids=["rescue", "a natural may come", "no natural can"],
)
def test_giving_up_shows_its_cost(visit, game, stack, keys, label):
    screen = visit(stack, games=[game])
    screen.type(f"3 Enter {keys}")
    assert screen.offered()[-1] == label


class FailsInTheDeal:
    @hookimpl
    def dealer_peeks(self):
        raise ValueError


@pytest.mark.parametrize("viewport", [PHONE, LAPTOP], ids=str)
def test_a_void_deal_can_be_repeated_and_its_notice_dismissed(visit, viewport):
    screen = visit(games=[load("blackjack").with_rules(FailsInTheDeal())], viewport=viewport)
    screen.deal(25)
    assert "void" in screen.text("#notices")
    assert screen.covered() == []
    screen.click("Dismiss")
    assert screen.text("#notices") == ""
    screen.page.reload()
    screen.at_rest().click("Repeat bet")
    assert screen.text("#bet") == "25"


def test_the_keys_play_after_the_game_picker_is_used(visit):
    games = [load(name) for name in ("pontoon", "blackjack", "double-exposure", "spanish-21")]
    screen = visit("6 6 5 K 9 K  T 7 9 K", games=games)
    screen["#game"].focus()
    screen.press("ArrowDown")
    expect(screen["#printed-name"]).to_have_text("blackjack")
    screen.at_rest().type("s d 2")
    for keys in ("Enter d", "r", "Enter s"):
        screen["#game"].focus()
        screen.type(keys)
    assert (screen["#game"].input_value(), screen.text("#balance")) == ("blackjack", "1,015")


def test_a_disabled_move_says_why_and_one_that_the_game_lacks_is_left_out(visit):
    games = [load("pontoon"), load("seventeen-and-four")]
    screen = visit("T 9 2 9", "K 9 9 7", games=games, viewport=PHONE, touch=True)
    screen.deal(5)
    stick, split = "You need 15 to stick.", "You need two cards of one rank to split."
    assert screen.text("#why-not") == f"{stick} {split}"
    screen.press("t")
    expect(screen["#why-not"]).to_be_hidden()
    screen.page.touchscreen.tap(*screen.centre("[data-action=stand]"))
    expect(screen["#why-not:visible"]).to_have_text(stick)
    screen.press("p")
    assert screen.text("#why-not") == screen.text("#spoken") == split

    screen.choose("seventeen-and-four")
    screen.deal(5)
    assert screen.texts("[data-action]") == ["Hit", "Stand"]
    assert screen.text("#hands .counting") == "K counts 4"
    screen.press("?")
    assert [key for key in screen.texts("#keys dt") if key.isalpha() and len(key) == 1] == [
        *"CRHST"
    ]


def test_the_amount_picker_says_what_it_is_for_and_what_is_wrong(visit):
    screen = visit("5 3 9 8", games=[load("pontoon-home")])
    screen.deal(100, 100)
    assert screen.text("#amount-picker p") == "Raise by (added to your bet of 200)"
    problems = {
        "201": "The most is 200.",
        "0": "The least is 0.01.",
        "1.234": "Type a number above 0, with at most two decimals.",
    }
    for typed, problem in problems.items():
        screen.page.get_by_label("Raise by").fill(typed)
        assert (screen.text("#amount-note"), screen.offered()) == (problem, ["No raise"])
    screen["#amount"].fill("150")
    screen.press("a")
    screen.page.get_by_label("Buy for").fill("700")
    assert screen.text("#amount-note") == "You have only 650."


def test_a_wrong_amount_is_explained_once(visit):
    screen = visit("5 3 9 8", games=[load("pontoon-home")])
    screen.deal(100, 100)
    screen["#amount"].fill("201")
    screen.press("Enter")
    assert screen["#playing"].inner_text().count("The most is 200.") == 1
    assert screen.text("#spoken") == "The most is 200."
    screen.page.mouse.click(*screen.centre("[data-action=raise]"))
    assert screen["#playing"].inner_text().count("The most is 200.") == 1
    screen["#amount"].fill("200")
    assert "The most is 200." not in screen["#playing"].inner_text()


@pytest.mark.parametrize(
    ("game", "stack", "keys", "shown"),
    [
        (
            "pontoon",
            "2 2 3 2 4 5 7 3 4 6",
            "h h h",
            {
                ".total": ["Dealer's card trick 17", "Card trick 21"],
                ".why": ["Both have a card trick, dealer wins the tie"],
            },
        ),
        ("blackjack", "A A K 9", "", {"#hands .total": ["Blackjack 21"], ".why": []}),
        ("pontoon-australian", "A 9 8 2 K", "d s", {".counting": ["Aces low when doubled"]}),
        (
            "free-bet",
            "8 K 8 K 9 9",
            "p s s",
            {".result b": ["Lose \N{MINUS SIGN}25", "Lose 0"]},
        ),
    ],
    ids=["tricks", "a natural", "a changed total", "a free hand"],
)
def test_a_result_that_could_look_wrong_is_explained(visit, game, stack, keys, shown):
    screen = visit(stack, games=[load(game)], viewport=SHORT_PHONE)
    screen.type(f"3 Enter {keys}")
    assert {selector: screen.texts(selector) for selector in shown} == shown
    assert screen.covered() == []


def test_a_capped_loss_says_what_was_taken(visit):
    screen = visit("T A 9 K", games=[load("pontoon-home")])
    screen.type("5 4 Enter n")
    screen.page.reload()
    assert screen.at_rest().text("#message") == "You lose 1,000"
    assert "the other 200 is waived" in screen.text("#message-detail")


# Two tabs, and a slow server


def test_a_window_that_stays_visible_catches_up(visit):
    first = visit("2 7 2 K 2", real_time=True)
    first.deal(5)
    second = first.another_tab()
    second.click("Hit")
    expect(first["#hands .card"]).to_have_count(3)


def test_a_hint_that_was_lost_comes_when_the_server_is_back(visit):
    screen = visit("2 7 3 K", real_time=True)
    screen.deal(5)
    screen.set_network("is down")
    screen.click("Hint")
    expect(screen["#advice"]).to_contain_text("cannot be reached")
    screen.set_network("works")
    expect(screen["#advice strong"]).to_have_text("Hit")
    assert screen.text("#notices") == ""


def test_a_tab_catches_up_on_a_round_lost_in_another_game(visit):
    first = visit("T 7 6 K")
    second = first.another_tab()
    second.choose("pontoon")
    second.deal(500, 500)
    first.come_back()
    expect(first["#elsewhere"]).to_contain_text("pontoon")
    second.click("Stick")
    first.come_back()
    expect(first["#reset"]).to_be_enabled()
    assert first.text("#elsewhere") == ""


def test_a_hint_in_a_window_that_is_behind_is_for_the_hand_that_it_then_shows(visit):
    first = visit("5 K 4 9 K")
    first.deal(5)
    second = first.another_tab()
    second.click("Hit")
    first.click("Hint")
    expect(first["#advice strong"]).to_have_text("Stand")
    assert first.text("#hands .total") == "Total 19"
    assert "moved on" in first.text("#notices")


def test_a_server_that_hangs_is_reported_until_it_is_back(visit):
    screen = visit("2 7 2 K 2")
    screen.deal(5)
    screen.set_network("hangs")
    screen.button("Hit").click()
    expect(screen["#notices"]).to_have_text("Waiting for the server…")
    expect(screen["#notices"]).to_contain_text("The server is not answering.")
    assert "Hit" in screen.at_rest().offered()
    assert screen.covered() == []
    screen.set_network("works")
    screen.come_back()
    expect(screen["#notices"]).to_have_text(NOT_PLAYED)
    assert len(screen.cards("#hands")) == 2


def test_a_page_finds_its_way_back_to_a_server_with_other_games(visit, serve):
    screen = visit("T 7 6 K")
    screen.deal(5)
    serve(games=[load("european")], hints=no_hints())
    screen.come_back()
    expect(screen["#printed-name"]).to_have_text("european")
    assert screen.texts("#game option") == ["european"]
    assert "Your round of blackjack is void" in screen.text("#notices")


# What is in view

ALL_SIDE_BETS = "3 " + "b 2 " * 5
CROWDED_ROUNDS = {
    "long hands, side bets and insurance": (
        with_side_bets(),
        "8S AS 8H 5D 8D 8C 2 2 2 2 2 3 3 3 A A 4 4 4 A 2 2 3 4 K",
        ALL_SIDE_BETS + "Enter i p p p h h h h s h h h h s h h h h h h s",
    ),
    "four hands": (load("blackjack"), "8 K 8 9 8 8 K K Q J", "3 Enter p p p s s s s"),
    "free bets": (load("free-bet"), "8 K 8 9 3 9 2 K", "3 Enter p d d"),
    "eight hands": (
        load("blackjack", max_hands=8),
        "8 K 8 9 8 8 8 8 8 8 K K K K K K K K",
        "3 Enter" + " p" * 7 + " s" * 8,
    ),
    "very long hands": (
        load("blackjack"),
        "2 2 2 2 A A A A A A A A A A A A A 2 2 2 2 2 2 2 2 2 2 2 2 2",
        "3 Enter p" + " h" * 6 + " s" + " h" * 10 + " s",
    ),
    "amounts": (load("pontoon-home"), "4 9 4 8 2 2 3 3 2 2 3 3", "3 Enter a p d d d d d d"),
}


@pytest.mark.parametrize("browser", BROWSERS)
@pytest.mark.parametrize(
    ("name", "viewport"),
    [
        ("four hands", SHORT_PHONE),
        ("free bets", SHORT_PHONE),
        ("eight hands", PHONE),
        ("amounts", SHORT_PHONE),
        ("long hands, side bets and insurance", SHORT_PHONE),
        ("long hands, side bets and insurance", PHONE),
        ("long hands, side bets and insurance", SMALL_WINDOW),
        ("very long hands", SMALL_WINDOW),
    ],
    ids=str,
)
def test_the_whole_round_is_in_view_at_every_step(visit, name, viewport, browser):
    game, stack, keys = CROWDED_ROUNDS[name]
    screen = visit(stack, games=[game], viewport=viewport, browser=browser)
    for key in keys.split():
        screen.press(key)
        assert screen.covered() == []
        assert screen.small_text() == []
    assert screen[".result"].count() == screen["#hands .hand"].count() > 1
    for selector in (".card", ".total", ".stake", ".result b", ".why", "#side-results li"):
        assert screen[f"{selector}:visible"].count() == screen[selector].count()


def test_a_window_too_small_for_the_round_scrolls_to_the_hand_in_play(visit):
    game, stack, _ = CROWDED_ROUNDS["eight hands"]
    screen = visit(stack, games=[game], viewport={"width": 280, "height": 440})
    screen.type("3 Enter" + " p" * 7 + " s" * 7)
    assert screen.covered() != []
    assert screen.covered("[aria-current] :is(.card, .total, .stake)") == []


@pytest.mark.parametrize("viewport", [PHONE, LAPTOP], ids=str)
def test_every_column_of_a_chart_is_in_view_under_its_headings(visit, viewport):
    names = {
        "spanish-21": "Dealer's up-card",
        "double-exposure": "Dealer's total",
        "pontoon-home": "Cards in the hand",
    }
    screen = visit(games=[*map(load, names)], hints=HintService(), viewport=viewport)
    scrolled = "pages => pages.scrollTop"
    for name, columns in names.items():
        screen.choose(name)
        screen.press("?")
        expect(screen["#chart table"].first).to_be_attached()
        assert screen["#pages"].evaluate(scrolled) == 0
        screen.press("PageDown")
        screen.page.wait_for_function("() => document.getElementById('pages').scrollTop > 100")

        assert f"Hard totals {columns}" in screen.text("#chart")
        for table in range(1, screen["#chart table"].count() + 1):
            selector = f"#chart table:nth-child({table})"
            last_row = f"{selector} tbody tr:last-child"
            screen[last_row].evaluate("row => row.scrollIntoView({block: 'center'})")
            assert screen.covered(f"{last_row} > *, {selector} thead th") == []
        overflowing = "cells => cells.filter(cell => cell.scrollWidth > cell.clientWidth).length"
        assert screen["#pages, #chart td, #chart th"].evaluate_all(overflowing) == 0
        assert screen.small_text() == []
        screen.press("Escape")
