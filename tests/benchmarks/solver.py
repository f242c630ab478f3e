"""Time `solve` beside Eric Farmer's analyser, on one core and in one run.

    python tests/benchmarks/solver.py PATH/TO/strategy

The argument is the `strategy` program of github.com/possibly-wrong/blackjack 7.6.
"""

import resource
import statistics
import subprocess
import sys
import time

from cardrules import games, load, solve

TRIALS = 15
# Its questions, answered for default blackjack and CDZ-.
ANSWERS = "6 n y y n y y n y n 1.5"


def children_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def peer_seconds(program):
    """Only until it has solved the game. It then does as much again, for other uses."""
    before = children_seconds()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(["stdbuf", "-o0", program], **pipes) as peer:
        print(ANSWERS, file=peer.stdin, flush=True)
        output = ""
        while not output.endswith("100%"):
            output += peer.stdout.read(1) or sys.exit(f"The peer stopped early:\n{output}")
        peer.kill()
    return children_seconds() - before


def our_seconds(name, chart=False):
    """From a variant that has never been asked anything, so tabulating is counted."""
    game = load(name).with_rules()  # `load` alone gives the same variant each time.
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
