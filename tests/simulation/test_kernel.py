"""The kernel against the table: one lane's cards are recorded, and dealt again by the engine."""

from collections import Counter
from unittest import mock

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardrules import Action, Count, Table, events, games, load, solve
from cardrules.analysis.tables.build import tabulate
from cardrules.simulation import kernel
from cardrules.simulation.chunks import engine_chunk, kernel_chunk, seeded_lanes
from cardrules.simulation.compiler import compile_program
from cardrules.simulation.policies import decider, policy_of
from tests.analysis.support import Deck, by_chart, follow, variants
from tests.properties.support import seeded


def reckless(hand, upcards):
    draw = Action.HIT if hand.total < 17 else Action.STAND
    return Action.SPLIT, Action.DOUBLE if hand.total < 12 else draw, draw, Action.HIT, Action.STAND


def timid(hand, upcards):
    first = Action.SURRENDER if any(card.value > 8 for card in upcards) else Action.SPLIT
    return first, Action.STAND, Action.HIT


def recorded(compiled, seed, rounds):
    """Lane 0's shoes, as lists of symbols, and each of its rounds' count and net."""
    memory = seeded_lanes(compiled, seed, 0)
    memory["to_play"][0, 0] = rounds
    tally = np.zeros((kernel.BATCHES, len(compiled.bets), len(compiled.nets)), np.uint32)
    trace = np.zeros((100 * rounds, 3), np.int64)
    kernel.play(compiled.program, memory, tally, np.zeros(len(compiled.verdicts), np.int64), trace)
    shoes, results = [], []
    for cell, shuffled, symbol in trace.tolist():
        level, column = divmod(cell, len(compiled.nets))
        if column:
            results.append(([*compiled.bets][level], compiled.nets[column]))
        if len(results) == rounds:
            return shoes, results
        shoes += [[]] * shuffled
        shoes[-1] += [symbol] * (symbol >= 0)
    raise AssertionError("The lane did not finish.")


def dealing_again(compiled, shoes):
    """A stand-in for the shuffle, which puts on top what the kernel drew."""
    shoes, drawn = iter(shoes), []
    size = compiled.program.size

    def shuffle(cards, key, number):
        if len(cards) == size:
            assert not drawn, "The table shuffled before the kernel did."
            drawn.extend(next(shoes))
        rest, top = list(cards), []
        while drawn and rest:
            symbol = compiled.symbols[drawn.pop(0)]
            top.append(next(card for card in rest if card in symbol))
            rest.remove(top[-1])
        return (*top, *rest)

    return mock.patch("cardrules.shoe.shuffle", shuffle)


def assert_same_rounds(game, strategy, count=None, seed=0, rounds=150):
    """Returns what the rounds came across."""
    tables, policy = tabulate(game, lambda tables: (tables, policy_of(strategy, tables)))
    compiled = compile_program(tables, policy, count)
    shoes, expected = recorded(compiled, seed, rounds)
    decide = follow(tables, policy)
    if callable(strategy):
        plain = decider(strategy, game)
        decide = lambda round: plain(round.hand, round.upcards, round.legal_actions)  # noqa: E731
    elif not isinstance(strategy, str):
        decide = by_chart(strategy)

    def level(seen):
        running = sum(map(count.tags.get, seen), count.initial(game))
        return count.level(running, len(game.cards) - len(seen))

    seen = Counter()
    with dealing_again(compiled, shoes):
        table = Table(game, seed=0)
        for level_then, net in expected:
            round = table.deal(1)
            before = round.first_shoe.cards[: round.first_shoe.position]
            before = () if round.events[0] == events.Shuffled(True) else before
            while not round.over:
                action = decide(round)
                if count and Action.INSURE in round.legal_actions:
                    shown = round.shoe.cards[: round.shoe.position - round.view().face_down]
                    action = Action.INSURE if level(shown) >= count.insure_at else action
                round = table.act(action)
            assert (round.net, level(before) if count else 0) == (net, level_then), round.events
            seen.update(round.actions)
            seen.update(void=round.void, refill=events.Shuffled(False) in round.events)
            seen.update(resplit=len(round.hands[0]) > 2)
    return seen


DECKS = [
    "AS AH AS 8S 8H 8S 8H KS KH QS 5S 6H",
    "AS AS 2S 2H 2S 3S 7S 7H 7S 6S 8S 8S KS KS QH 9D " * 2,
    "AS AS 8S 8S 8H KS 4S",
]
COUNTS = [
    None,
    Count(insure_at=0),
    Count("ko", insure_at=1),
    Count({"8H": 1.5, "K": -1}, insure_at=0),
]


@seeded(60)
@given(
    variants(
        st.sampled_from(DECKS),
        max_hands=st.integers(2, 5),
        penetration=st.sampled_from([0, "1/2", 1]),
    ),
    st.sampled_from(["basic", "best", reckless, timid]),
    st.sampled_from(COUNTS),
    st.integers(0, 9),
)
def test_any_variant_and_strategy_nets_the_same_on_every_round(game, strategy, count, seed):
    assert_same_rounds(game, strategy, count, seed)


@pytest.mark.parametrize("hidden_cards", ["hole-card", "no-hole-card"])
def test_the_same_through_resplits_insurance_and_a_shoe_that_runs_out(hidden_cards):
    game = load("blackjack", decks=1, penetration=1, resplit_aces=True, hidden_cards=hidden_cards)
    seen = assert_same_rounds(game.with_rules(Deck(DECKS[0])), reckless, COUNTS[1], rounds=1500)
    assert all(seen[each] for each in ("resplit", "refill", "void", "insure", "decline", "double"))


@pytest.mark.parametrize("name", games())
def test_the_same_by_each_games_chart(name):
    game = load(name)
    assert assert_same_rounds(game, solve(game).chart, rounds=1000)["split"]


def test_the_engines_own_run_counts_as_the_kernel_does():
    game, count = load("blackjack", decks=1, penetration=1), Count(ramp={1: 3}, insure_at=1)
    compiled = tabulate(game, lambda t: compile_program(t, policy_of(reckless, t), count))
    shoes, expected = recorded(compiled, 0, 1000)
    with dealing_again(compiled, shoes):
        tally = engine_chunk(game, decider(reckless, game), count, 0, 0, 1000)
    assert tally.rounds == Counter(expected)


@pytest.mark.parametrize("rounds", [1, 31, 1000, 70_001])
def test_a_chunk_plays_exactly_its_rounds(rounds):
    game = load("pontoon")
    compiled = tabulate(game, lambda t: compile_program(t, policy_of(reckless, t), None))
    assert kernel_chunk(compiled, 0, 0, rounds).rounds.total() == rounds


def test_the_generator_is_numpys_sfc64():
    game = load("pontoon")
    memory = seeded_lanes(
        tabulate(game, lambda t: compile_program(t, policy_of(timid, t), None)), 7, 3
    )
    streams = map(
        np.random.SFC64, np.random.SeedSequence(7, spawn_key=(3,)).spawn(kernel.GENERATORS)
    )
    step = numba.njit(lambda memory: kernel._generate(memory[0]))
    for expected in np.array([stream.random_raw(5) for stream in streams]).T:
        step(memory)
        assert (memory["bits"][0].view(np.uint64) == expected).all()


@pytest.mark.parametrize("bound", [1, 3, 52, 311, 416, 4096, 10_400])
def test_every_card_has_the_same_number_of_bit_patterns(bound):
    picks = Counter(
        kernel.pick_below(bits, np.int16(bound)) for bits in np.arange(2**16, dtype=np.uint16)
    )
    assert picks.pop(32767, 0) == 2**16 % bound
    assert picks == dict.fromkeys(range(bound), 2**16 // bound)
