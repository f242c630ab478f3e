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
DESKTOP = {"width": 1280, "height": 800}
PHONE = {"width": 375, "height": 667}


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

    def deal(self, *chips):
        self.click(*(f"Add a chip of {chip}" for chip in chips), "Deal")

    def choose(self, game):
        self["#game"].select_option(game)
        expect(self["#printed-name"]).to_have_text(game)
        self.at_rest()

    def text(self, selector):
        return " ".join(self[selector].text_content().split())

    def offered(self):
        return self["[data-action]:enabled:visible"].all_text_contents()

    def cards(self, selector):
        return self[f"{selector} .card"].evaluate_all("cards => cards.map(c => c.dataset.card)")
