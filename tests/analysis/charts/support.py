import functools
from pathlib import Path

from cardrules import load, solve

HERE = Path(__file__).parent


@functools.cache
def solved(name="blackjack", **options):
    return solve(load(name, **options))
