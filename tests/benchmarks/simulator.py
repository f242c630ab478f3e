"""Time `simulate` beside Hugues Hoppe's simulator, on one core and in one run.

    python tests/benchmarks/simulator.py PATH/TO/CHECKOUT

The argument is a checkout of github.com/hhoppe/blackjack, with its dependencies importable.
"""

import contextlib
import io
import os
import resource
import statistics
import sys
import time
import types
from pathlib import Path

from cardrules import Count, games, house_rule, load, simulate

TRIALS = 5
ROUNDS = 2 * 10**8
PEER_ROUNDS = 2 * 10**7
SIDE_BETS = ("perfect-pairs", "21+3", "match-the-dealer", "lucky-ladies", "buster")
INDICES = Path(__file__).parents[1] / "simulation" / "illustrious_18.csv"


def load_peer(checkout):
    """Its notebook up to the CPU simulator. The later cells query online calculators."""
    source = (Path(checkout) / "blackjack.py").read_text()
    sys.path.insert(0, checkout)
    peer = sys.modules["peer"] = types.ModuleType("peer")
    with contextlib.redirect_stdout(io.StringIO()):
        exec(source[: source.index("def test_monte_carlo_house_edge_cpu")], vars(peer))
    rules = peer.Rules(hit_soft17=False, late_surrender=False)
    return lambda rounds: peer.monte_carlo_house_edge_cpu(
        rules, peer.Strategy(), rounds, parallel=False, quiet=True
    )[:2]


def peer_rate(peer):
    before = time.process_time()
    _, rounds = peer(PEER_ROUNDS)
    return rounds / (time.process_time() - before)


def our_rate(game, clock=time.process_time, workers=1, **more):
    """Hands dealt a second once the tables are built, which the peer's figure leaves out too."""
    marks = []
    run = simulate(
        game,
        ROUNDS * workers,
        seed=1,
        workers=workers,
        progress=lambda result: marks.append((result.rounds, clock())),
        **more,
    )
    first, began = marks[0]
    last, ended = marks[-1]
    hands = (run.spots + run.other_players) * run.hands_per_seat
    return hands * (last - first) / (ended - began)


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def other_cases(blackjack):
    """By name, a game and what else `simulate` is given."""
    cases = {name: (load(name), {}) for name in games() if name != "blackjack"}
    for rule in ("charlie", "suited-natural"):
        cases[rule] = blackjack.with_rules(house_rule(rule)), {}
    cases["one deck"] = blackjack.with_options(decks=1), {}
    cases["best play"] = blackjack, {"strategy": "best"}
    hi_lo = Count(ramp={2: 4}, insure_at=3)
    cases["Hi-Lo"] = blackjack, {"count": hi_lo}
    cases["Hi-Lo, index plays"] = blackjack, {"count": Count(insure_at=3, indices=INDICES)}

    cases["jokers-wild"] = blackjack.with_rules(house_rule("jokers-wild")), {}
    for spots in (2, 3, 7):
        cases[f"{spots} spots"] = blackjack, {"spots": spots}
    cases["5 other players"] = blackjack, {"other_players": 5}
    cases["2 spots, index plays"] = blackjack, cases["Hi-Lo, index plays"][1] | {"spots": 2}

    offering = blackjack.with_rules(*map(house_rule, SIDE_BETS))
    for name in SIDE_BETS:
        cases[name] = offering, {"side_bets": {name: 1}}
    all_five = {"side_bets": dict.fromkeys(SIDE_BETS, 1)}
    cases["five side bets"] = offering, all_five
    cases["five side bets, Hi-Lo"] = offering, all_five | {"count": hi_lo}
    return cases


def main(checkout):
    blackjack = load("blackjack")
    for rounds in (10**8, 2 * 10**9):
        simulate(blackjack, rounds, seed=1, workers=1)
        print(f"peak memory after {rounds:,} rounds: {peak_megabytes():.0f} MB")

    peer = load_peer(checkout)
    peer(10**6)
    trials = [(peer_rate(peer), our_rate(blackjack)) for _ in range(TRIALS)]
    theirs, ours = (statistics.median(side) for side in zip(*trials, strict=True))
    ratio = statistics.median(mine / other for other, mine in trials)
    print(f"peer {theirs / 1e6:.1f}, simulate {ours / 1e6:.1f} million a second: {ratio:.1f} times")

    others = other_cases(blackjack)
    for name, (game, more) in others.items():
        print(f"{name:28} {our_rate(game, **more) / our_rate(blackjack):.2f} of blackjack's rate")

    cores = os.cpu_count()
    one, every = (our_rate(blackjack, time.perf_counter, workers) for workers in (1, cores))
    print(f"{cores} workers: {every / one:.2f} times one worker's rate")


if __name__ == "__main__":
    main(*sys.argv[1:])
