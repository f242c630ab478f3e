"""Rounds a second through `Table`, beside blackjack21, and memory over a million rounds.

    pip install blackjack21==5.0.0
    python tests/benchmarks/engine.py

Each engine plays one seat, hits under 17 and reads each result. Only cardrules is also asked what
is legal. Trials are interleaved and timed in CPU time, so compare only within a run.
"""

import argparse
import resource
import statistics
import time

import blackjack21

from cardrules import Action, Table, load

PEER = "blackjack21"
HIT = Action.HIT
STAND = Action.STAND
DECLINE = Action.DECLINE

GAMES = {
    "blackjack": ("blackjack", {}),
    "pontoon": ("pontoon", {}),
    "blackjack, fresh shoe": ("blackjack", {"penetration": 0}),
    "and with 100 decks": ("blackjack", {"penetration": 0, "decks": 100}),
}


def our_player(name, options):
    table = Table(load(name, **options), seed=1)

    def play(rounds):
        for _ in range(rounds):
            round = table.deal(10)
            while legal := round.legal_actions:
                if DECLINE in legal:
                    round = table.act(DECLINE)
                else:
                    round = table.act(HIT if round.hand.total < 17 else STAND)
            assert round.net is not None

    return play


def peer_player():
    deck = blackjack21.Deck(blackjack21.DEFAULT_SUITS, count=6)
    table = blackjack21.Table([("A", 10)], deck, on_round_reset=blackjack21.shoe_reset_hook(deck))
    turn = blackjack21.GameState.PLAYERS_TURN

    def play(rounds):
        for _ in range(rounds):
            table.start_game()
            while table.state is turn:
                if table.current_hand.total < 17:
                    table.hit()
                else:
                    table.stand()
            assert table.players[0].hands[0].result is not None

    return play


def rate(play, rounds):
    start = time.process_time()
    play(rounds)
    return rounds / (time.process_time() - start)


def report_speed(trials, rounds):
    players = {PEER: peer_player()}
    players |= {label: our_player(*game) for label, game in GAMES.items()}
    for play in players.values():
        play(4 * rounds)
    rates = [{name: rate(play, rounds) for name, play in players.items()} for _ in range(trials)]
    for name in players:
        median = statistics.median(trial[name] for trial in rates)
        ratio = statistics.median(trial[name] / trial[PEER] for trial in rates)
        print(f"{name:24}{median:9,.0f} rounds/s  {ratio:5.2f} x {PEER}")


def report_memory(rounds, steps=5):
    play = our_player("blackjack", {})
    for step in range(1, steps + 1):
        play(rounds // steps)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024  # Linux counts in KiB.
        print(f"after {step * rounds // steps:9,} rounds: peak {peak:.1f} MiB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--trials", type=int, default=11)
    parser.add_argument("--rounds", type=int, default=5_000, help="rounds in each trial")
    parser.add_argument("--memory-rounds", type=int, default=1_000_000, help="0 skips it")
    arguments = parser.parse_args()
    report_speed(arguments.trials, arguments.rounds)
    if arguments.memory_rounds:
        report_memory(arguments.memory_rounds)
