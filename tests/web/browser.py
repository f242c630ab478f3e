"""Chromium and Firefox, and the page as a player sees it."""

import os
import shutil
from importlib.metadata import version

import pytest
from packaging.version import Version
from playwright.sync_api import expect

from tests.web.support import PATIENCE

FLAGS = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --disable-smooth-scrolling"
)
LAPTOP = {"width": 1280, "height": 720}
SMALL_WINDOW = {"width": 800, "height": 700}
PHONE = {"width": 375, "height": 667}
SHORT_PHONE = {"width": 375, "height": 553}  # The same one, with its browser's bars showing.

BROWSERS = ["chromium", "firefox"]

# The page's short waits pass ten times as fast, and it never looks at the table unasked.
HURRY = """{
    const wait = setTimeout;
    window.setTimeout = (act, ms) => wait(act, ms <= 500 ? ms / 10 : ms);
    window.setInterval = () => {};
}"""

# Playwright's own routes take effect a moment late, and can strand a request that is on its way.
_SET_NETWORK = """([usually, byPath]) => {
    const send = (window.realFetch ??= fetch);
    const fail = () => Promise.reject(new TypeError('Failed to fetch'));
    const ways = {
        'works': send,
        'is down': fail,
        'loses the answer': (url, options) => send(url, options).then(fail),
        'hangs': (url, {signal}) => new Promise((_, reject) => {
            signal.onabort = () => reject(signal.reason);
        }),
    };
    window.fetch = (url, options) => {
        const way = ways[byPath[url.match(/^api.(\\w+)/)[1]] ?? usually];
        return way(url, options);
    };
}"""

# All that a player must be able to see or press without scrolling.
ESSENTIAL = (
    ".card, .total, .stake, .result b, .why, #side-results li, #message, #message-detail, .circle, "
    ".counting, #why-not, #amount-picker p, "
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


_SMALL_TEXT = """() => [...document.querySelectorAll('body *:not(svg *)')].flatMap((element) => {
    const hasText = [...element.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
    const styles = hasText ? [getComputedStyle(element)] : [];
    const after = getComputedStyle(element, '::after');
    if (after.content !== 'none') styles.push(after);
    const sizes = styles.map((style) => parseFloat(style.fontSize));
    const isSmall = sizes.some((size) => size > 0 && size < 10);
    return isSmall && element.checkVisibility() ? [element.textContent] : [];
})"""


def launch(playwright, name):
    """The system's own Chromium or Firefox."""
    path = shutil.which(name) or shutil.which(f"{name}-esr")
    give_up = pytest.fail if os.environ.get("CI") else pytest.skip
    if path is None:
        give_up(f"The browser tests need {name} on PATH.")
    expect.set_options(timeout=PATIENCE * 1000)
    if name == "chromium":
        return playwright.chromium.launch(executable_path=path, args=FLAGS.split())
    if Version(version("playwright")) >= Version("1.65"):
        give_up("Driving a released Firefox needs a Playwright before 1.65.")
    # This channel drives an unpatched Firefox, which can be asked for reduced motion only here.
    return playwright.firefox.launch(
        channel="moz-firefox",
        executable_path=path,
        firefox_user_prefs={"ui.prefersReducedMotion": 1},
    )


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

    def set_network(self, usually="works", **by_path):
        """Choose what becomes of the page's requests from now on, and of those to some paths."""
        self.page.evaluate(_SET_NETWORK, [usually, by_path])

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

    def small_text(self):
        """The text that is shown at under 10 pixels."""
        return self.page.evaluate(_SMALL_TEXT)

    def centre(self, selector):
        box = self[selector].bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
