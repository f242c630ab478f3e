"""No move is made that the player did not mean. These pages run in real time."""

import pytest
from playwright.sync_api import expect

from cardrules import load
from cardrules.web._hints import HintService
from tests.web.browser import PHONE

GAP_MS = 280

# A loaded machine may stretch the gap between two presses past any double click.
RECORD_PRESSES = """() => {
    window.presses = [];
    onpointerup = onkeydown = () => void presses.push(performance.now());
}"""


def twice(screen, how, action, key):
    """Press twice in one place, without waiting for the page."""
    page = screen.page
    place = screen.centre(f"[data-action={action}]")
    presses = {
        "click": lambda: page.mouse.click(*place),
        "tap": lambda: page.touchscreen.tap(*place),
        "key": lambda: page.keyboard.press(key),
    }
    page.evaluate(RECORD_PRESSES)
    presses[how]()
    page.wait_for_function(f"() => performance.now() - presses[0] > {GAP_MS}", polling=5)
    presses[how]()
    screen.at_rest()
    first, second = page.evaluate("presses")
    if second - first > 480:
        pytest.skip("The machine was too slow to press twice in time.")


@pytest.mark.parametrize(
    ("how", "browser"),
    [
        ("click", "chromium"),
        ("tap", "chromium"),
        ("key", "chromium"),
        ("click", "firefox"),  # Playwright cannot tap in it.
        ("key", "firefox"),
    ],
)
def test_a_double_press_acts_once(visit, how, browser):
    stack = "8 7 8 K 4 2 9"
    games = [load("blackjack")]
    screen = visit(stack, games=games, viewport=PHONE, browser=browser, real_time=True, touch=True)
    screen.type("2 Enter p")
    twice(screen, how, "hit", "h")
    assert screen.text("[aria-current] .total") == "Total 14"
    twice(screen, how, "stand", "s")
    assert screen.text("[aria-current] .total") == "Total 17"
    twice(screen, how, "stand", "s")
    assert screen.texts(".result b") == ["Lose \N{MINUS SIGN}5", "Push"]


@pytest.mark.parametrize("hints", [False, True])
def test_an_amount_outlasts_a_move_that_got_no_answer(visit, hints):
    game = load("blackjack") if not hints else load("pontoon-home")
    screen = visit("A A 9 7", games=[game], hints=HintService() if hints else None)
    screen["#auto-hint"].set_checked(hints)
    screen.deal(100)
    screen["#amount"].fill("10")
    screen.set_network("is down")
    screen.press("Enter")
    screen.set_network("works")
    screen.come_back()
    expect(screen["#notices"]).to_contain_text("not played")
    if hints:
        expect(screen["#advice strong"]).to_have_text("Raise 100")
    screen.click("Raise 10" if hints else "Insurance 10")
    assert screen.text("#balance") == "890"


def test_a_word_typed_for_an_amount_makes_no_move(visit):
    screen = visit("T A 9 7")
    screen.deal(100)
    screen["#amount"].focus()
    screen.type("n i n e Enter")
    assert (screen["#amount"].input_value(), screen.offered()) == ("nine", ["No insurance"])
    screen.type("Escape n")
    assert "Stand" in screen.offered()
