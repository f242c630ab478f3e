"""`cardrules serve`, from its arguments to a running server."""

import contextlib
import json
import signal
import socket
import subprocess
import sys
from fractions import Fraction

import httpx
import pytest
import uvicorn
from click.testing import CliRunner

from cardrules import games
from cardrules.cli import main
from tests.web.support import PATIENCE, Player, audit

PLUGIN = """
from cardrules import hookimpl

@hookimpl
def action_name(action):
    return "another" if action == "hit" else None
"""


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Runs the command up to the point at which it would wait for requests."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(uvicorn.Server, "run", lambda self, sockets: None)
    (tmp_path / "mine.py").write_text(PLUGIN)
    (tmp_path / "friday.toml").write_text('base = "pontoon"\n[options]\ndecks = 2')
    (tmp_path / "pontoon.toml").write_text('base = "pontoon"\n[options]\ndecks = 1')
    (tmp_path / "twin.toml").write_text('base = "blackjack"\nname = "pontoon"')
    return lambda line: CliRunner().invoke(main, ["serve", "--json", "--port=0", *line.split()])


@pytest.mark.parametrize(
    ("line", "first"),
    [
        ("", []),
        ("pontoon pontoon", ["pontoon"]),
        ("friday.toml european", ["friday", "european"]),
        ("pontoon --set decks=2", ["pontoon (custom)"]),
        ("pontoon --set decks=8", ["pontoon"]),
        ("pontoon --rule charlie", ["pontoon (custom)"]),
        ("pontoon.toml twin.toml", ["pontoon (custom)", "pontoon (custom 2)"]),
        ("--plugin mine.py", [f"{name} (custom)" for name in games()]),
        ("--set stand_on=12", [f"pontoon{kind} (custom)" for kind in ("", "-home", "-online")]),
    ],
)
def test_given_variants_come_first_and_never_take_a_stock_name(start, line, first):
    served = json.loads(start(line).stdout)["games"]
    assert served == first + [name for name in games() if name not in first]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("ponton", "Did you mean 'pontoon'?"),
        ("--set dekcs=2", "Did you mean 'decks'?"),
        ("--plugin missing.py", "Cannot read missing.py"),
        ("--port 70000", "70000"),
        ("--database mine.py", "not a cardrules database"),
    ],
)
def test_bad_arguments_are_refused_before_any_file_is_made(start, tmp_path, line, message):
    result = start(line)
    assert result.exit_code == 2
    assert message in result.stderr
    assert not list(tmp_path.glob("*.sqlite*"))


def test_a_port_in_use_is_named(start):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = start(f"--port {port}")
    assert result.exit_code == 2
    assert f"port {port}: Address already in use" in result.stderr


def test_help_needs_no_extra_and_serving_says_how_to_get_it():
    script = (
        "import sys; sys.modules.update(starlette=None, uvicorn=None, numba=None, numpy=None)\n"
        "from cardrules.cli import main; main()"
    )
    helped, refused = (
        subprocess.run([sys.executable, "-c", script, *line], capture_output=True, text=True)
        for line in (["serve", "--help"], ["serve"])
    )
    assert (helped.returncode, refused.returncode) == (0, 2)
    assert "web extra" in refused.stderr


@contextlib.contextmanager
def running(folder, *arguments):
    """The real command, and the URL that it prints."""
    line = [sys.executable, "-m", "cardrules", "serve", "--port", "0", *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(line, cwd=folder, **pipes) as process:
        try:
            yield process, process.stdout.readline().split()[5]
        finally:
            process.kill()


@pytest.mark.parametrize(
    "stop", [signal.SIGTERM, pytest.param(signal.SIGINT, marks=pytest.mark.slow)], ids=repr
)
def test_the_command_serves_alone_and_leaves_everything_in_one_file(start, tmp_path, stop):
    database = tmp_path / "cardrules.sqlite"
    with running(tmp_path, "blackjack", "--plugin", "mine.py") as (process, url):
        assert url.startswith("http://127.0.0.1:")
        player = Player(url)
        state = player.deal(5)
        assert state["words"]["hit"] == "another"
        assert player.at("blackjack").look()["words"]["hit"] == "hit"

        second = start("")
        assert second.exit_code == 2
        assert "in use by another cardrules server" in second.stderr

        process.send_signal(stop)
        assert (process.wait(PATIENCE), process.stderr.read()) == (0, "")
    assert list(tmp_path.glob("*.sqlite*")) == [database]
    assert list(audit(database).values()) == [Fraction(state["balance"])]


@pytest.mark.slow
def test_a_killed_server_loses_nothing_and_leaves_no_lock(tmp_path):
    with running(tmp_path) as (_, url):
        player = Player(url)
        before = player.deal(5)
    with running(tmp_path) as (_, url):
        after = Player(url, player.http.cookies).look()
    assert (after["round"], after["balance"]) == (before["round"], before["balance"])


HANGS = """
import time
from cardrules import hookimpl

@hookimpl
def dealer_peeks():
    print("hanging", flush=True)
    time.sleep(1000)
"""


@pytest.mark.slow
def test_a_server_that_is_stuck_in_a_rule_still_stops_and_closes_its_database(tmp_path):
    (tmp_path / "hangs.py").write_text(HANGS)
    with running(tmp_path, "blackjack", "--plugin", "hangs.py") as (process, url):
        player = Player(url)
        deal = {"game": player.game, "turn": 0, "bet": "5"}
        with pytest.raises(httpx.ReadTimeout):
            player.http.post("api/deal", json=deal, timeout=1)
        assert "hanging\n" in process.stdout
        process.terminate()
        assert process.wait(PATIENCE) == 0
    assert [file.name for file in tmp_path.glob("*.sqlite*")] == ["cardrules.sqlite"]
