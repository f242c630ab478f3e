import contextlib
import functools

import pytest
from playwright.sync_api import sync_playwright

from tests.web.browser import HURRY, LAPTOP, Screen, launch
from tests.web.support import Player, no_hints, serving


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "visit" in item.fixturenames:
            item.add_marker(pytest.mark.browser)


@pytest.fixture
def database(tmp_path):
    return tmp_path / "chips.sqlite"


@pytest.fixture
def serve(database):
    """Starts a server and gives its URL. A second call restarts it, on the same port and file."""
    with contextlib.ExitStack() as running:
        port = 0

        def start(*stacks, **options):
            nonlocal port
            running.close()
            url = running.enter_context(serving(database, *stacks, port=port, **options))
            port = int(url.rstrip("/").rpartition(":")[2])
            return url

        yield start


@pytest.fixture
def sit(serve):
    """Starts a server and gives a new player at it."""
    return lambda *stacks, **options: Player(serve(*stacks, **options))


@pytest.fixture(scope="module")
def browsers():
    """Gives a browser by name, which is started when it is first wanted."""
    with sync_playwright() as playwright:
        yield functools.cache(functools.partial(launch, playwright))


@pytest.fixture
def visit(browsers, serve):
    """Starts a server and opens its page. A script error or a foreign request fails the test."""
    contexts = []
    faults = []

    def open_page(
        *stacks,
        viewport=LAPTOP,
        motion="reduce",
        games=None,
        hints=None,
        browser="chromium",
        real_time=False,
        touch=False,
    ):
        url = serve(*stacks, games=games, hints=hints or (games and no_hints()))
        emulated = {"reduced_motion": motion, "has_touch": touch} if browser == "chromium" else {}
        context = browsers(browser).new_context(viewport=viewport, **emulated)
        if not real_time:
            context.add_init_script(HURRY)
        contexts.append(context)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("request", lambda sent: sent.url.startswith(url) or faults.append(sent.url))
        context.on("console", lambda log: "Content Security" in log.text and faults.append(log))
        screen = Screen(context.new_page())
        screen.page.goto(url)
        return screen.at_rest()

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
