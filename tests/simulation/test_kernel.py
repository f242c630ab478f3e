"""The kernel against the table: one lane's cards are recorded, and dealt again by the engine."""

from collections import Counter
from fractions import Fraction
from unittest import mock

import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardrules import Action, Count, Round, Shoe, events, games, house_rule, load
from cardrules.analysis.charts.basic_strategy import basic_strategy
from cardrules.analysis.charts.chart_policy import every_decision
from cardrules.analysis.charts.indices import IndexPlay, Indices
from cardrules.analysis.charts.moves import Move
from cardrules.analysis.counting import COUNTS, ROUNDINGS
from cardrules.analysis.solver import Evaluation, Model
from cardrules.analysis.tables import tabulate
from cardrules.simulation import kernel
from cardrules.simulation.chunks import play_lanes, read_tallies, seeded_lanes
from cardrules.simulation.compiler import compile_game
from cardrules.simulation.engine_chunks import Player
from tests.analysis.support import Deck, variants
from tests.properties.support import seeded

SIDE_BETS = ("perfect-pairs", "21+3", "match-the-dealer", "lucky-ladies", "buster")


def reckless(hand, upcards):
    draw = Action.HIT if hand.total < 17 else Action.STAND
    double = Action.DOUBLE if hand.total < 12 else draw
    first = (Action.RAISE, "1/2") if hand.size == 1 else Action.SPLIT
    return first, Action.REDRAW, double, draw, Action.HIT, Action.STAND


def timid(hand, upcards):
    first = Action.SURRENDER if any(card.value > 8 for card in upcards) else Action.REDRAW
    return first, Action.SPLIT, Action.STAND, Action.HIT


def chart_of(game):
    """The chart that "basic" plays by, even for a shoe too small to solve exactly."""
    return tabulate(game, lambda t: basic_strategy(Evaluation(Model(t, exact=False))).chart)


def recorded(compiled, seed, rounds):
    """Lane 0's shoes as lists of symbols, the step after each of its rounds, and its tally."""
    memory = seeded_lanes(compiled, seed, 0)
    memory["to_play"][0, 0] = rounds
    trace = np.zeros(100 * rounds + 20_000, kernel.STEP)
    tally = read_tallies(compiled, play_lanes(compiled, memory, trace))
    shoes = []
    endings = []
    for step in trace:
        if shoes and step["column"] >= 0:
            endings.append(step)
            rounds -= not step["skipped"]
            if not rounds:
                return shoes, endings, tally
        if step["shuffles"]:
            shoes.append([])
        if step["symbol"] >= 0:
            shoes[-1].append(step["symbol"])
    raise AssertionError("The lane did not finish.")


def dealing_again(compiled, shoes):
    """A stand-in for the shuffle, which puts on top what the kernel drew."""
    shoes = iter(shoes)
    drawn = []

    def shuffle(cards, key, number):
        if len(cards) == compiled.program.shoe.size:
            assert not drawn, "The table shuffled before the kernel did."
            drawn.extend(next(shoes))
        rest = list(cards)
        top = []
        while drawn and rest:
            symbol = compiled.symbols[drawn.pop(0)]
            top.append(next(card for card in rest if card in symbol))
            rest.remove(top[-1])
        return (*top, *rest)

    return mock.patch("cardrules.shoe.shuffle", shuffle)


def assert_same_rounds(game, strategy, count=None, side_bets=(), seed=0, rounds=150):
    """Returns what the rounds came across."""
    count = count and count.for_game(game)
    compiled = compile_game(game, strategy, count, side_bets)
    shoes, endings, tally = recorded(compiled, seed, rounds)
    player = Player(game, chart_of(game) if strategy == "basic" else strategy, count)

    nets, hands, lines, seen = (Counter() for _ in range(4))
    shoe = Shoe(game.cards, spent=True)
    with dealing_again(compiled, shoes), mock.patch.object(Shoe, "shuffled_lazily", Shoe.shuffled):
        for ending in endings:
            level = player.count_before(shoe)
            round = Round.deal(game, shoe, 1, side_bets=dict.fromkeys(side_bets, 1))
            while not round.over:
                action, amount = player.choose(round)
                round = round.after(action, amount=amount)
            shoe = round.shoe
            net = round.net - sum(side.net for side in round.side_results)
            assert net == compiled.columns[ending["column"]].net, round.events
            assert level == (COUNTS[ending["row"]] if count else 0), round.events
            assert shoe.is_due(game.cut) == ending["shuffles"], round.events
            if ending["skipped"]:
                continue

            nets[level, net] += 1
            results = round.results[:1] if round.void else round.results
            hands.update((level, result.outcome, result.reason) for result in results)
            if not round.void:
                lines.update((level, side.name, side.line) for side in round.side_results)
            seen.update(round.actions)
            seen.update(side.name for side in round.side_results if side.line)
            seen.update(void=round.void, refill=events.Shuffled(False) in round.events)
            seen.update(resplit=len(round.hands[0]) > 2)
    assert (tally.rounds, tally.hands, tally.side_bets) == (nets, hands, lines)
    return seen


DECKS = [
    "AS AH AS 8S 8H 8S 8H KS KH QS 5S 6H",
    "AS AS 2S 2H 2S 3S 7S 7H 7S 6S 8S 8S KS KS QH 9D " * 2,
    "AS AS 8S 8S 8H KS 4S",
]
small_games = variants(
    st.sampled_from(DECKS), max_hands=st.integers(2, 5), penetration=st.sampled_from([0, "1/2", 1])
)
counts = st.builds(
    Count,
    st.sampled_from(["hi-lo", "ko", {"8H": 1.5, "K": -1}]),
    insure_at=st.sampled_from([None, 0, 1]),
    rounding=st.sampled_from(ROUNDINGS),
    half_decks=st.booleans(),
    exact_plays=st.booleans(),
)
strategies = st.sampled_from(["basic", reckless, timid])


@st.composite
def indices_for(draw, game):
    """Plays between any legal moves, in up to half of a game's cells."""
    decisions = tabulate(game, lambda tables: every_decision(tables).all)
    generator = draw(st.randoms(use_true_random=True))
    plays = {}
    for decision in generator.sample(decisions, len(decisions) // 2):
        moves = [Move(generator.choice(decision.legal)) for _ in range(2)]
        index = Fraction(generator.randint(-12, 12), 2)
        plays[decision.row, decision.column] = IndexPlay(
            decision.row, decision.column, index, *moves
        )
    return Indices(plays.values())


@seeded(60)
@given(small_games, strategies, st.none() | counts, st.integers(0, 9))
def test_any_variant_and_strategy_nets_the_same_on_every_round(game, strategy, count, seed):
    assert_same_rounds(game, strategy, count, tuple(game.side_bets), seed)


@seeded(30)
@given(small_games, strategies, counts, st.data())
def test_any_index_plays_net_the_same_on_every_round(game, strategy, count, data):
    count = attrs.evolve(count, indices=data.draw(indices_for(game)))
    assert_same_rounds(game, strategy, count)


@pytest.mark.parametrize("hidden_cards", ["hole-card", "no-hole-card"])
def test_the_same_through_resplits_insurance_and_a_shoe_that_runs_out(hidden_cards):
    game = load("blackjack", decks=1, penetration=1, resplit_aces=True, hidden_cards=hidden_cards)
    game = game.with_rules(Deck(DECKS[0]))
    seen = assert_same_rounds(game, reckless, Count(insure_at=0), rounds=1500)
    assert all(seen[each] for each in ("resplit", "refill", "void", "insure", "decline", "double"))


@pytest.mark.parametrize("name", games())
def test_the_same_by_each_games_chart(name):
    assert assert_same_rounds(load(name), "basic", rounds=1000)["hit"]


@pytest.mark.parametrize("hidden_cards", ["hole-card", "no-hole-card", "both-shown"])
def test_the_same_lines_of_five_side_bets_from_a_shoe_that_runs_out(hidden_cards):
    game = load("blackjack", decks=2, penetration=1, hidden_cards=hidden_cards)
    game = game.with_rules(*map(house_rule, SIDE_BETS))
    seen = assert_same_rounds(game, reckless, Count(insure_at=0), SIDE_BETS, rounds=1000)
    assert all(seen[each] for each in (*SIDE_BETS, "refill", "split"))
