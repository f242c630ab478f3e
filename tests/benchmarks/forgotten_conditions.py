"""How often a default Hypothesis run of `strategies.rounds` finds each forgotten condition.

Run it from the project's root: python -m tests.benchmarks.forgotten_conditions [NAME...]
"""

import sys
import time

from hypothesis import Phase, given, seed, settings

from cardrules.testing import aims, strategies
from tests.testing.forgetful import FORGETFUL

RUNS = 10


def finds(rounds, is_wrong, number):
    @seed(number)
    @settings(database=None, deadline=None, phases=[Phase.generate], report_multiple_bugs=False)
    @given(rounds)
    def holds(round):
        assert not is_wrong(round)

    try:
        holds()
    except AssertionError:
        return True
    return False


def main():
    for name in sys.argv[1:] or FORGETFUL:
        game, is_wrong = FORGETFUL[name]
        started = time.process_time()
        rounds = strategies.rounds(game)
        seconds = time.process_time() - started
        found = sum(finds(rounds, is_wrong, number) for number in range(RUNS))
        print(f"{name:45}{found:3}/{RUNS}  {len(aims(game)):3} aims in {seconds:.1f} s", flush=True)


if __name__ == "__main__":
    main()
