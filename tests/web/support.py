"""A real server on a free local port, and a player who talks to it as the page does."""

import contextlib
import sqlite3
import threading
import time
from fractions import Fraction

import httpx

from cardrules import Table, UnsolvableError, house_rule, load
from cardrules.web import _server as server
from cardrules.web._app import create_app
from cardrules.web._hints import HintService
from cardrules.web._sessions import TableService
from cardrules.web._store import Store

PATIENCE = 120  # Seconds. A loaded machine may be compiling the solver.
STOCK = [load(name) for name in ("blackjack", "pontoon")]
STOCK_HINTS = HintService()
SIDE_BETS = ("perfect-pairs", "21+3", "match-the-dealer", "lucky-ladies", "buster")

_TLS = httpx.create_ssl_context()  # Unused, but each client would take 20 ms to make its own.


def with_side_bets(*names, game="blackjack"):
    return load(game).with_rules(*map(house_rule, names or SIDE_BETS))


def no_hints(why="It was not solved."):
    """A hint service that spends no time on solving."""

    def refuse(game):
        raise UnsolvableError(why)

    return HintService(refuse)


def stacking(*stacks):
    """A table factory whose tables start with these cards, one stack each, and are then seeded."""
    left = iter(stacks)
    return lambda game: Table(game, seed=1, stack=next(left, None))


@contextlib.contextmanager
def serving(database, *stacks, games=None, hints=None, port=0):
    """Yields the server's URL."""
    hints = hints or (HintService() if games else STOCK_HINTS)
    with server.listen("127.0.0.1", port) as listener, contextlib.closing(Store(database)) as store:
        running = server.create_server(
            create_app(TableService(store, games or STOCK, stacking(*stacks)), hints)
        )
        thread = threading.Thread(target=running.run, args=([listener],))
        url = server.url(listener)
        thread.start()
        try:
            yield url
        finally:
            running.should_exit = True
            thread.join()


class Player:
    def __init__(self, url, cookies=None):
        self.url = url
        # No connection is kept, so that a player outlives a restart of the server.
        transport = httpx.HTTPTransport(_TLS, limits=httpx.Limits(max_keepalive_connections=0))
        self.http = httpx.Client(
            base_url=url, cookies=cookies, timeout=PATIENCE, transport=transport
        )
        self.lobby = self.http.get("api/games").json()
        self.game = self.lobby["games"][0]

    def get(self, path):
        return self.http.get(f"api/{path}", params={"game": self.game})

    def look(self):
        return self.get("table").raise_for_status().json()

    def post(self, path, **fields):
        body = {"game": self.game, "turn": self.look()["turn"]} | fields
        return self.http.post(f"api/{path}", json=body)

    def deal(self, bet, **fields):
        return self.post("deal", bet=str(bet), **fields).raise_for_status().json()

    def act(self, action, **fields):
        return self.post("act", action=action, **fields).raise_for_status().json()

    def at(self, game):
        self.game = game
        return self

    def solved(self, path):
        for _ in range(PATIENCE * 20):
            answer = self.get(path).raise_for_status().json()
            if answer["status"] != "solving":
                return answer
            time.sleep(0.05)
        raise TimeoutError(f"{self.game} was never solved")


def query(database, statement):
    with contextlib.closing(sqlite3.connect(database)) as connection, connection:
        return connection.execute(statement).fetchall()


def ledger(database):
    return query(database, "SELECT kind, amount FROM ledger ORDER BY entry")


def audit(database):
    """Each player's balance, having checked it against their ledger and open stakes."""
    balances = {who: Fraction(chips) for who, chips in query(database, "SELECT * FROM players")}
    expected = dict.fromkeys(balances, Fraction(1000))
    for who, amount in query(database, "SELECT player, amount FROM ledger"):
        expected[who] += Fraction(amount)
    for who, staked in query(database, "SELECT player, staked FROM tables"):
        expected[who] -= Fraction(staked)
    assert balances == expected
    assert all(balance >= 0 for balance in balances.values())
    return balances
