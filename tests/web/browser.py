"""Chromium, and the page as a player sees it."""

import contextlib
import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.support import PATIENCE

FLAGS = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)
LAPTOP = {"width": 1280, "height": 720}
SMALL_WINDOW = {"width": 800, "height": 700}
PHONE = {"width": 375, "height": 667}

# All that a player must be able to see or press without scrolling.
ESSENTIAL = (
    ".card, .total, .stake, .result b, .why, #side-results li, #message, #message-detail, .circle, "
    ".pays tr, .notice, #advice, #balance, #bet, #controls :is(button, input)"
)

# Asks the browser what is on top, at points all over each element. A point that is off the
# screen, scrolled away or under something else gives another element, or none. Cards overlap by
# design, so of a card only its bottom edge and the corner with its rank and suit are tried.
_COVERED = """(selector) => [...document.querySelectorAll(selector)].filter((element) => {
    const box = element.getBoundingClientRect();
    if (!element.checkVisibility({visibilityProperty: true}) || !box.width || !box.height) {
        return false;
    }
    const points = element.matches('.card')
        ? [[0.1, 0.1], [0.38, 0.1], [0.38, 0.5], [0.2, 0.95]]
        : [[0.5, 0.1], [0.05, 0.5], [0.5, 0.5], [0.95, 0.5], [0.5, 0.9]];
    return points.some(([across, down]) => !element.contains(
        document.elementFromPoint(box.x + across * box.width, box.y + down * box.height)
    ));
}).map((element) => element.ariaLabel ?? element.textContent)"""


@contextlib.contextmanager
def chromium():
    path = shutil.which("chromium")
    if path is None:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("The browser tests need chromium on PATH.")
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS.split())


class Screen:
    """Every step waits for the page to be at rest, so that no test depends on timing."""

    def __init__(self, page):
        self.page = page
        page.set_default_timeout(PATIENCE * 1000)

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def at_rest(self):
        expect(self["#table"]).to_have_attribute("aria-busy", "false")
        return self

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def click(self, *names):
        for name in names:
            self.button(name).click()
            self.at_rest()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.at_rest()

    def type(self, keys):
        self.press(*keys.split())

    def deal(self, *chips):
        self.click(*(f"Add a chip of {chip}" for chip in chips), "Deal")

    def choose(self, game):
        self["#game"].select_option(game)
        expect(self["#printed-name"]).to_have_text(game)
        self.at_rest()

    def another_tab(self):
        other = Screen(self.page.context.new_page())
        other.page.goto(self.page.url)
        return other.at_rest()

    def come_back(self):
        """Tell the page that its tab is shown again. A headless browser never hides one."""
        self.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")

    def text(self, selector):
        return " ".join(self[selector].text_content().split())

    def texts(self, selector):
        return self[selector].all_text_contents()

    def offered(self):
        return self.texts("[data-action]:enabled:visible")

    def cards(self, selector):
        return self[f"{selector} .card"].evaluate_all("cards => cards.map(c => c.dataset.card)")

    def covered(self, selector=ESSENTIAL):
        """The names of the elements that cannot be seen whole."""
        return self.page.evaluate(_COVERED, selector)
