"""Look for false alarms: check every option's corners, every house rule, and random mixtures.

python tests/benchmarks/check_sweep.py [RANDOM_VARIANTS]
"""

import contextlib
import sys
import time
import warnings

from hypothesis import HealthCheck, given, settings

from cardrules import InputError, games, house_rule, house_rules, load
from cardrules.options import Flag, Odds, Range, Share, Words
from cardrules.testing import InvariantError, SlipWarning, check_variant, strategies


def corners(option):
    match option.domain:
        case Flag():
            return [True, False]
        case Words(words):
            return words
        case Range(least, most, or_zero):
            return [0, least, most] if or_zero else [least, most]
        case Odds():
            return ["1/1000", "1000000"]
        case Share(most):
            return [0, most]


def variants(count):
    for name in ("blackjack", "pontoon"):
        for key, option in load(name).options.items():
            for value in corners(option):
                if value != option.value:
                    yield f"{name} {key}={value}", load(name, **{key: value})
    for name in games():
        for rule in house_rules():
            with contextlib.suppress(InputError):  # A side bet may need an up-card.
                yield f"{name} {rule}", load(name).with_rules(house_rule(rule))
    drawn = []

    @settings(
        max_examples=count, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
    )
    @given(strategies.variants())
    def draw(game):
        drawn.append(game)

    draw()
    yield from ((f"{game} {[o.text for o in game.options.values()]}", game) for game in drawn)


def main():
    warnings.simplefilter("ignore", SlipWarning)
    for name in games():
        start = time.process_time()
        check_variant(load(name))
        print(f"{name}: {time.process_time() - start:.1f} s at default settings", flush=True)
    checked = 0
    faults = 0
    for label, game in variants(int(sys.argv[1]) if sys.argv[1:] else 60):
        checked += 1
        try:
            for slip in check_variant(game, profile="quick", seed=checked).warnings:
                print(f"warning: {label}: {slip}", flush=True)
        except InvariantError as error:
            faults += 1
            print(f"FAULT: {label}: {error}", flush=True)
    print(f"{faults} faults in {checked} variants")
    sys.exit(faults > 0)


if __name__ == "__main__":
    main()
