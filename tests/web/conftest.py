import contextlib

import pytest

from tests.web.support import Player, serving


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
