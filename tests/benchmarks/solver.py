"""Time `solve` beside Eric Farmer's analyser, on one core and in one run.

    python tests/benchmarks/solver.py PATH/TO/strategy

The argument is the `strategy` program of github.com/possibly-wrong/blackjack 7.6.
"""

import resource
import statistics
import subprocess
import sys
import tempfile
import time

from cardrules import games, load, solve

TRIALS = 15
# Its questions, answered for default blackjack and CDZ-; then an output file, and no more hands.
ANSWERS = "6 n y y n y y n y n 1.5 table.txt 0 0"


def children_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def peer_seconds(program):
    before = children_seconds()
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            [program], input=ANSWERS, text=True, cwd=folder, capture_output=True, check=True
        )
    return children_seconds() - before


def our_seconds(name, chart=False):
    """From a variant that has never been asked anything, so tabulating is counted."""
    game = load(name)
    before = time.process_time()
    solution = solve(game)
    if chart:
        assert solution.basic_house_edge >= solution.house_edge - 1e-6
    return time.process_time() - before


def main(program):
    our_seconds("blackjack", chart=True)
    trials = [(peer_seconds(program), our_seconds("blackjack")) for _ in range(TRIALS)]
    peer, ours = (statistics.median(side) for side in zip(*trials, strict=True))
    ratio = statistics.median(theirs / mine for theirs, mine in trials)
    print(f"peer {peer * 1e3:.0f} ms, solve {ours * 1e3:.0f} ms: {ratio:.1f} times as fast")
    for name in games():
        edge, charted = (min(our_seconds(name, chart) for _ in range(3)) for chart in (False, True))
        print(f"{name:16} {edge * 1e3:5.0f} ms, with its chart {charted * 1e3:5.0f} ms")
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
