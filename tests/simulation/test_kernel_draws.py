"""The kernel's random numbers, and where in a shoe its rounds come."""

from collections import Counter

import numpy as np
import pytest

from cardrules import Action, Count, load
from cardrules._numeric.jit import compiled
from cardrules._strategy.reading import read_strategy
from cardrules.simulation import _kernel as kernel
from cardrules.simulation._chunks import play_lanes, seeded_lanes
from cardrules.simulation._compiler import compile_game
from cardrules.simulation._kernel_records import STEP_RECORD
from cardrules.simulation._seating import Seating
from tests.analysis.support import Deck


def stand(hand, upcards):
    return Action.STAND, Action.HIT


@compiled
def generate(memory):
    kernel.generate(memory[0], kernel.GENERATORS)


@compiled
def pick_with_every_pattern(bound, picks):
    for bits in range(len(picks)):
        picks[bits] = kernel._pick_below(np.uint16(bits), np.int16(bound))


@pytest.fixture(scope="module")
def pontoon():
    return compile_game(load("pontoon"), read_strategy(stand))


@pytest.mark.parametrize("rounds", [1, 31, 1000, 70_001])
def test_a_chunk_plays_exactly_its_rounds(pontoon, rounds):
    assert pontoon.play(0, 0, rounds).rounds.total() == rounds


@pytest.mark.parametrize("name", ["blackjack", "pontoon"])
def test_a_plain_run_deals_what_a_traced_one_does(name):
    """The tests against the engine trace their runs, for which numba compiles other code."""
    compiled = compile_game(load(name), read_strategy("basic"))
    plain = compiled.play(5, 0, 100_000)
    traced = play_lanes(compiled, seeded_lanes(compiled, 5, 0, 100_000), np.zeros(1, STEP_RECORD))
    assert (plain.rounds, plain.hands, plain.shoes) == (traced.rounds, traced.hands, traced.shoes)


def test_the_generator_is_numpys_sfc64(pontoon):
    memory = seeded_lanes(pontoon, 7, 3)
    states = np.stack([memory[word][0] for word in ("a", "b", "c", "counter")], axis=1)
    assert len(np.unique(states[:, :3])) == 3 * kernel.GENERATORS
    streams = []
    for state in states:
        generator = np.random.SFC64()
        generator.state = generator.state | {"state": {"state": state}}
        streams.append(generator.random_raw(5))
    for expected in np.transpose(streams):
        generate(memory)
        assert (memory["bits"][0].view(np.uint64) == expected).all()


@pytest.mark.parametrize("bound", [1, 3, 52, 311, 416, 4096, 10_400])
def test_every_card_has_the_same_number_of_bit_patterns(bound):
    picks = np.zeros(2**16, np.int16)
    pick_with_every_pattern(bound, picks)
    patterns = Counter(picks.tolist())
    assert patterns.pop(kernel.NO_CARD, 0) == 2**16 % bound
    assert patterns == dict.fromkeys(range(bound), 2**16 // bound)


@pytest.mark.parametrize(("rounds", "spots"), [(100, 1), (256, 1), (1000, 1), (128, 2), (1000, 2)])
def test_the_shortest_run_has_rounds_from_every_depth_as_a_long_one_does(rounds, spots):
    # Every card counts 1, so a round's running count is the number of cards dealt before it.
    game = load("blackjack", decks=1).with_rules(Deck("2S 5S KS KH " * 10))
    depth = Count(dict.fromkeys("25K", 1), true_count=False)
    compiled = compile_game(game, read_strategy(stand), depth, seating=Seating(spots))

    def shares(runs, length):
        counts = Counter()
        for seed in range(runs):
            for (count, _), times in compiled.play(seed, 0, length).rounds.items():
                counts[count] += times / (runs * length)
        return counts

    in_the_long_run = shares(1, 10**6)
    assert len(in_the_long_run) > 15
    assert shares(30_000 // rounds, rounds) == pytest.approx(in_the_long_run, abs=0.008)
