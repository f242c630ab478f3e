"""Many players at once against `cardrules serve`, which is killed mid-play and restarted.

Each player keeps their own tally from the answers that they get. At the end, every balance must
be 1,000 plus its resets and settled rounds, less its open stakes: by that tally, and by the ledger.

    python tests/benchmarks/web_load.py [--players 50] [--seconds 20] [--kills 3] [--think 0]
"""

import argparse
import contextlib
import hashlib
import http.client
import json
import random
import socket
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path
from urllib.parse import urlencode

STARTING_CHIPS = 1000


def require(holds, fault):
    if not holds:
        raise SystemExit(f"FAILED: {fault}")


class Player:
    def __init__(self, port, seed):
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
        self.headers = {"Content-Type": "application/json"}
        self.pick = random.Random(seed)
        self.latencies = {"look": [], "move": []}
        self.counts = Counter()
        self.settled = Fraction()
        self.stakes = {}
        response, lobby, _ = self.send("GET", "/api/games")
        self.games = lobby["games"]
        self.headers["Cookie"] = response.getheader("Set-Cookie").partition(";")[0]
        self.name = hashlib.sha256(self.headers["Cookie"].partition("=")[2].encode()).hexdigest()

    def send(self, method, path, body=None):
        """The response, its JSON, and whether the request had to be sent again to get them."""
        for attempt in range(600):
            started = time.perf_counter()
            try:
                self.connection.request(method, path, body and json.dumps(body), self.headers)
                response = self.connection.getresponse()
                answer = json.loads(response.read())
            except (OSError, http.client.HTTPException):
                self.connection.close()
                time.sleep(0.1)
                continue
            if not attempt:
                self.latencies["move" if body else "look"].append(time.perf_counter() - started)
            return response, answer, attempt > 0
        raise SystemExit("FAILED: the server did not come back")

    def look(self, game):
        return self.send("GET", f"/api/table?{urlencode({'game': game})}")[1]

    @property
    def tally(self):
        return STARTING_CHIPS + self.settled - sum(self.stakes.values())

    def choose(self, state):
        if state["affordable"]:
            return "act", {"action": self.pick.choice(state["affordable"])}
        if state["can_reset"]:
            return "reset", {}
        bet = min(self.tally // state["hands_per_seat"], self.pick.choice([1, 5, 25, 100, 500]))
        return ("deal", {"bet": str(bet)}) if bet else (None, None)

    def move(self, state):
        """Make one move, and return the state after it."""
        game = state["game"]
        turn = state["turn"]
        path, fields = self.choose(state)
        if path is None:
            return state
        request = "POST", f"/api/{path}", {"game": game, "turn": turn} | fields
        response, state, resent = self.send(*request)
        self.counts.update(moves=1, resent=resent)
        if resent and response.status == 409:
            self.counts["played but unanswered"] += 1
            state = self.look(game)
        require(state.get("turn") == turn + 1, f"{request} gave {state}")
        if self.pick.random() < 0.05:
            require(self.send(*request)[0].status == 409, f"{request} was taken twice")
            self.counts["repeats refused"] += 1

        if path == "reset":
            self.settled += STARTING_CHIPS - self.tally
            self.counts["resets"] += 1
        elif state["round"]["over"]:
            self.settled += Fraction(state["round"]["net"])
            self.stakes.pop(game, None)
            if self.tally < 0:  # The house waives a loss of more than the player has.
                self.settled -= self.tally
            self.counts["rounds"] += 1
        else:
            self.stakes[game] = Fraction(state["round"]["staked"])
        require(Fraction(state["balance"]) == self.tally, f"{request} left {state['balance']}")
        return state

    def play(self, stop, think):
        """Wander between the games, often leaving a round open."""
        while not stop.is_set():
            state = self.look(self.pick.choice([*self.stakes, self.pick.choice(self.games)]))
            for _ in range(self.pick.randint(1, 8)):
                if not stop.wait(self.pick.uniform(0, 2 * think)):
                    state = self.move(state)


@contextlib.contextmanager
def server(port, database):
    """A server that is killed, with no chance to tidy up, on leaving."""
    line = [sys.executable, "-m", "cardrules", "serve", f"--port={port}", f"--database={database}"]
    with subprocess.Popen(line, stdout=subprocess.PIPE) as process:
        try:
            require(process.stdout.readline(), "the server did not start")
            yield
        finally:
            process.kill()


def audit(database, players):
    with contextlib.closing(sqlite3.connect(database)) as connection:
        require(connection.execute("PRAGMA integrity_check").fetchone() == ("ok",), "damage")
        for player in players:
            balance, entries, stakes = (
                sum(Fraction(amount) for (amount,) in connection.execute(query, (player.name,)))
                for query in (
                    "SELECT balance FROM players WHERE player = ?",
                    "SELECT amount FROM ledger WHERE player = ?",
                    "SELECT staked FROM tables WHERE player = ?",
                )
            )
            require(balance == STARTING_CHIPS + entries - stakes, f"{player.name}'s ledger")
            require((balance, entries) == (player.tally, player.settled), f"{player.name}'s tally")


def report(players):
    counts = sum((player.counts for player in players), Counter())
    counts["rounds left open"] = sum(len(player.stakes) for player in players)
    print(", ".join(f"{count:,} {what}" for what, count in counts.items()))
    print(f"All {len(players)} balances agree with the ledger and with the players' own tallies.")
    medians = {}
    for kind in ("look", "move"):
        times = [seconds * 1000 for player in players for seconds in player.latencies[kind]]
        cuts = statistics.quantiles(times, n=100)
        medians[kind] = cuts[49]
        print(f"A {kind}: median {cuts[49]:.1f} ms, 95% {cuts[94]:.1f} ms, 99% {cuts[98]:.1f} ms")
    print(f"A move takes {medians['move'] / medians['look']:.2f} times as long as a look.")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--players", type=int, default=50)
    parser.add_argument("--seconds", type=float, default=20, help="of play, over all the lives")
    parser.add_argument("--kills", type=int, default=3)
    parser.add_argument("--think", type=float, default=0, help="mean seconds before each move")
    options = parser.parse_args()
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    stop = threading.Event()
    players = []
    playing = []
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(options.players) as pool:
        database = Path(folder, "load.sqlite")
        try:
            for life in range(options.kills + 1):
                with server(port, database):
                    if not life:
                        players = [Player(port, seed) for seed in range(options.players)]
                        playing = [pool.submit(p.play, stop, options.think) for p in players]
                    time.sleep(options.seconds / (options.kills + 1))
                    if life == options.kills:
                        stop.set()
                        for each in playing:
                            each.result()
        finally:
            stop.set()
        audit(database, players)
    report(players)


if __name__ == "__main__":
    main()
