"""The real page, in Chromium."""

import pytest
from playwright.sync_api import expect

from cardrules import UnsolvableError, hookimpl, load
from cardrules.web.hints import HintService
from tests.web.browser import DESKTOP, PHONE, Screen, chromium
from tests.web.support import ledger


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser, serve):
    """Starts a server and opens its page. A script error or a foreign request fails the test."""
    contexts, faults = [], []

    def open_page(*stacks, viewport=DESKTOP, motion="reduce", **options):
        url = serve(*stacks, **options)
        context = browser.new_context(viewport=viewport, reduced_motion=motion)
        contexts.append(context)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("request", lambda sent: sent.url.startswith(url) or faults.append(sent.url))
        context.on("console", lambda log: "Content Security" in log.text and faults.append(log))
        page = context.new_page()
        screen = Screen(page)
        page.goto(url)
        return screen.at_rest()

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.mark.parametrize(
    ("game", "hit", "stand", "double"),
    [("blackjack", "Hit", "Stand", "Double"), ("pontoon", "Twist", "Stick", "Buy")],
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
    assert screen[".total"].all_text_contents() == ["Dealer 17", "20", "18"]
    assert screen[".result b"].all_text_contents() == ["Win +300", "Win +150"]
    assert screen[".why"].all_text_contents() == ["Higher than the dealer"] * 2
    assert (screen.text("#message"), screen.text("#balance")) == ("You win 450", "1,450")

    screen.click("Repeat bet", "Deal", hit)
    expect(screen["#shuffled"]).to_be_hidden()
    assert (screen.text("#message"), screen.text("#balance")) == ("You lose 150", "1,300")

    screen.click("How to play")
    edge = "0.40%" if game == "blackjack" else "1.56%"
    expect(screen["#edge"]).to_contain_text(f"{edge} to the house with best play")
    assert game in screen.text("#rules").lower()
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
    assert (screen.text("#insurance"), screen.text("#balance")) == ("Insurance wins 5", "1,000")
    screen.click("Repeat bet", "Deal", "No insurance")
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
    screen["#elsewhere a"].click()
    screen.click("Stand", "Reset chips")
    assert screen.text("#balance") == "1,000"
    expect(screen["#reset"]).to_be_hidden()


def test_the_keyboard_plays_and_a_screen_reader_hears_it(visit):
    games = [load("blackjack", surrender="early", natural_pays="4:3")]
    screen = visit("8S AS 8H 6S 3S 9S 2H 8C  T 9 6 9  A 9 K 9", games=games)
    screen.press("3", "c", "2", "2", "Enter")
    assert screen.offered() == ["Surrender", "Play on"]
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
    other = Screen(screen.page.context.new_page())
    other.page.goto(screen.page.url)
    other.at_rest()

    screen.click("Hit")
    # The second half of a double click, arriving after the server has answered the first.
    screen.button("Hit").evaluate("hit => hit.dispatchEvent(new MouseEvent('click', {detail: 2}))")
    assert len(screen.at_rest().cards("#hands")) == 3
    other.click("Hit")
    assert "moved on" in other.text("#notices")
    assert len(other.cards("#hands")) == 3
    other.button("Hit").dblclick()
    assert len(other.at_rest().cards("#hands")) == 4
    other.click("Stand")
    screen.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(screen["#message"]).to_have_text("You lose 5")
    assert ledger(database) == [("round", "-5")]


def test_a_lost_answer_is_made_good(visit):
    screen = visit("2 7 2 K 2 2")
    screen.deal(5)
    screen.page.route("**/api/act", lambda route: (route.fetch(), route.abort()))
    screen.click("Hit")
    assert len(screen.cards("#hands")) == 3
    assert "moved on" in screen.text("#notices")
    screen.page.route("**/api/*", lambda route: route.abort())
    screen.click("Hit")
    assert "cannot be reached" in screen.text("#notices")
    screen.page.unroute_all()
    screen.click("Hit")
    assert len(screen.cards("#hands")) == 4


RECORD_FRAMES = """() => {
    window.frames_seen = [];
    const all = (selector) => [...document.querySelectorAll(selector)];
    new MutationObserver(() => frames_seen.push([
        all('.card').map((card) => card.dataset.card || '??').join(' '),
        all('.total').map((total) => total.lastChild.textContent).join(' '),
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


def test_four_hands_and_the_guide_fit_a_phone(visit):
    screen = visit("8 6 8 K 8 8 2 2 2 2 K K K", viewport=PHONE)
    screen.deal(5)
    screen.click(*["Split 5"] * 3, *["Hit"] * 3)
    boxes = [each.bounding_box() for each in screen[".card, button:visible"].all()]
    assert len(screen.cards("#hands")) == 8
    assert all(0 <= box["x"] <= PHONE["width"] - box["width"] for box in boxes)
    assert all(box["height"] >= 40 for box in boxes)
    screen.click("How to play")
    expect(screen["#chart table"].first).to_be_attached()
    for selector in ("html", "#guide .pages"):
        assert screen[selector].evaluate("each => each.scrollWidth <= each.clientWidth")


def test_no_word_breaks_on_a_phone_when_every_action_is_offered(visit):
    screen = visit("8 6 8 K", viewport=PHONE, games=[load("spanish-21")])
    screen.deal(5)
    lines = """button => {
        const word = new Range();
        word.selectNode(button.firstChild);
        return word.getClientRects().length;
    }"""
    assert [each.evaluate(lines) for each in screen["#actions button:visible"].all()] == [1] * 6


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
    def dealer_hits(self):
        raise ValueError


def test_a_variants_text_stays_text_and_its_faults_are_told(visit):
    def refuse(game):
        raise UnsolvableError(MARKUP)

    games = [load("pontoon"), load("blackjack").with_rules(Markup()).named(MARKUP)]
    screen = visit("T 7 9 K", games=games, hints=HintService(refuse))
    screen.choose(MARKUP)
    screen.deal(25)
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
    assert screen.text("#balance") == "1,000"


@pytest.mark.parametrize("viewport", [DESKTOP, PHONE, {"width": 1366, "height": 660}], ids=str)
def test_a_round_needs_no_scrolling(visit, viewport):
    screen = visit("8 6 8 K 3", viewport=viewport)
    screen.deal(5)
    screen.click("Split 5")
    for control in (screen["#balance"], screen["#auto-hint"]):
        expect(control).to_be_in_viewport(ratio=1)
