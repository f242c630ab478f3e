"""Both kernels against the engine, card for card."""

import contextlib
import itertools
import random
import re
from fractions import Fraction
from pathlib import Path
from unittest import mock

import attrs
import numpy as np
import pytest
from hypothesis import assume, given, note
from hypothesis import strategies as st

from cardrules import Action, Card, Count, games, house_rule, load
from cardrules._strategy.charts.cells import Row
from cardrules._strategy.charts.decisions import every_decision
from cardrules._strategy.charts.indices import IndexPlay, Indices
from cardrules._strategy.move import LETTERS, StrategyMove
from cardrules._strategy.offers import Offers
from cardrules._strategy.reading import read_strategy
from cardrules._tables import tabulate
from cardrules.analysis._counting import ROUNDINGS
from cardrules.deal import Raise, ToDealer, ToSeats
from cardrules.errors import InputError, UnsolvableError
from cardrules.simulation._compiler import compile_game
from cardrules.simulation._hand_automata import KernelLimitError
from cardrules.simulation._seating import ALONE, Seating, read_stakes
from tests.analysis.random_deals import RULES, house_actions, steps
from tests.analysis.support import CONDITIONS, ODD_RULES, OPTIONS, Deck, variants
from tests.analysis.test_card_rules import PLUGINS
from tests.core.support import rule
from tests.properties.support import seeded
from tests.simulation.support import AtRandom, assert_same_rounds, reckless, recorded, timid

SIDE_BETS = ("perfect-pairs", "21+3", "match-the-dealer", "lucky-ladies", "buster")


DECKS = [
    "AS AH AS 8S 8H 8S 8H KS KH QS 5S 6H",
    "AS AS 2S 2H 7S 7H 7S 6S 8S 8S KS KS QH " * 2,
    "AS AS 8S 8S 8H KS 4S",
]
small_games = variants(
    st.sampled_from(DECKS), max_hands=st.integers(2, 5), penetration=st.sampled_from([0, "1/2", 1])
)
counts = st.builds(
    Count,
    st.sampled_from(["hi-lo", "ko", {"8H": 1.5, "K": -1}, {"A": 40, "K": -9}]),
    insure_at=st.sampled_from([None, 0, 1, 1.4, -60]),
    rounding=st.sampled_from(ROUNDINGS),
    half_decks=st.booleans(),
    exact_plays=st.booleans(),
)
strategies = st.sampled_from(["basic", reckless, timid])
side_bets = st.dictionaries(st.sampled_from(SIDE_BETS), st.sampled_from([None, 0, 2]), min_size=1)
seeds = st.integers(0, 9)
seatings = st.just(ALONE) | st.builds(Seating, st.integers(1, 3), st.integers(0, 2))


def random_indices(game, seed):
    """Plays between any legal moves, in half of a game's cells, and at every offer."""
    generator = random.Random(seed)

    def cells(tables):
        decisions = every_decision(tables)
        found = [(each.row, each.column, each.legal) for each in decisions.all]
        found = generator.sample(found, len(found) // 2)
        for asked in Offers(tables).all:
            if asked.offer.action not in (Action.INSURE, Action.SWITCH):
                cells, _ = decisions.offer_cells(asked)
                found += [(*cell, asked.offer.legal) for cell in cells]
        return found

    # Each distinct index makes another policy, so a few keep the test quick.
    indices = [Fraction(generator.randint(-12, 12), generator.choice([1, 2, 5])) for _ in range(5)]
    plays = {}
    for row, column, legal in tabulate(game, cells):
        moves = [StrategyMove(generator.choice(legal)) for _ in range(2)]
        plays[row, column] = IndexPlay(row, column, generator.choice(indices), *moves)
    return Indices(plays.values())


@contextlib.contextmanager
def unless_the_solver_refuses():
    try:
        yield
    except UnsolvableError as error:
        limits = "suits of both|cannot follow|can follow only|a switch follows"
        assume(not re.search(limits, str(error)))
        raise


@pytest.mark.slow
@seeded()
@given(small_games, strategies | st.just("best"), st.none() | counts, seeds, seatings)
def test_any_variant_and_strategy_nets_the_same_each_round(game, strategy, count, seed, seating):
    with unless_the_solver_refuses():
        assert_same_rounds(game, strategy, count, seed=seed, seating=seating)


@pytest.mark.slow
@seeded()
@given(small_games, strategies, counts, seeds, seatings)
def test_any_index_plays_net_the_same_on_every_round(game, strategy, count, seed, seating):
    with unless_the_solver_refuses():
        count = attrs.evolve(count, indices=random_indices(game, seed))
        assert_same_rounds(game, strategy, count, seed=seed, seating=seating)


@pytest.mark.slow
@seeded(50)
@given(small_games, side_bets, st.none() | counts, seeds, seatings)
def test_any_side_bets_pay_the_same_on_every_round(game, bets, count, seed, seating):
    if not game.referee.upcard_count:
        bets = {name: bets[name] for name in bets if name not in ("21+3", "match-the-dealer")}
    from_counts = count and {name: at for name, at in bets.items() if at is not None}
    game = game.with_rules(*map(house_rule, bets))
    with unless_the_solver_refuses():
        assert_same_rounds(game, reckless, count, bets, seed, 100, seating, from_counts)


@st.composite
def oddly_dealt_games(draw):
    """A random deal, with random house actions, on a deck that may run out or hold a joker."""
    game = load(draw(st.sampled_from(["blackjack", "pontoon"])))
    options = draw(st.fixed_dictionaries({k: v for k, v in OPTIONS.items() if k in game.options}))
    hands = draw(st.sampled_from([1, 1, 2]))
    order = draw(steps(hands))
    actions = [draw(house_actions(name)) for name in ["first", "second"][: draw(st.integers(0, 2))]]
    odd = draw(st.lists(st.sampled_from(sorted(RULES)), max_size=2, unique=True))
    deck = draw(st.sampled_from(["AS AS 8S 8H 8S 8H KS KS KS 5S " * 3, "AS 8S 8S 8H KS KS 8H AS"]))
    jokers = draw(st.sampled_from([[], [], [house_rule("jokers-wild")]]))
    note(f"{hands=}, {order}, {odd}, {deck}, {jokers}")
    rules = rule(
        deal_order=lambda: order, hands_per_seat=lambda: hands, house_actions=lambda: actions
    )
    penetration = draw(st.sampled_from([0, "1/2", 1]))
    game = game.with_options(decks=1, max_hands=3, penetration=penetration, **options)
    return game.with_rules(*map(RULES.get, odd), rules, Deck(deck), *jokers)


@pytest.mark.slow
@seeded(25)
@given(oddly_dealt_games(), st.sampled_from(["basic", reckless]), counts, seeds, seatings)
def test_any_deal_nets_the_same_by_a_chart_and_index_plays(game, strategy, count, seed, seating):
    with unless_the_solver_refuses():
        count = attrs.evolve(count, indices=random_indices(game, seed))
        assert_same_rounds(game, strategy, count, seed=seed, seating=seating)


@pytest.mark.slow
@seeded()
@given(oddly_dealt_games(), st.none() | counts, seeds, st.sampled_from([1, 1, 2]))
def test_any_deal_and_house_actions_net_the_same_on_every_round(game, count, seed, spots):
    with unless_the_solver_refuses():
        assert_same_rounds(game, AtRandom(seed), count, seed=seed, seating=Seating(spots))


# The properties draw rules of the next two tests' kinds, but no one run is sure to draw them all.
@pytest.mark.slow
@pytest.mark.parametrize(
    ("whose", "condition"),
    [
        *itertools.product(["hand", "dealer"], CONDITIONS),
        *itertools.product(["upcards"], ["the first rank", "a named suit", "the first card"]),
    ],
)
def test_the_same_under_each_condition_on_cards(whose, condition):
    def odds(cards):
        return 7 if CONDITIONS[condition](tuple(cards), Card("KS")) else None

    payouts = {
        "hand": lambda hand: odds(hand),
        "dealer": lambda dealer: odds(dealer),
        "upcards": lambda upcards: odds(upcards),
    }
    game = load("blackjack", decks=2, max_hands=2)
    game = game.with_rules(rule(payout=payouts[whose]), Deck("6S 6H 9S 9D KS KS QH"))
    seen = assert_same_rounds(game, reckless, rounds=300)
    assert seen[7], "No hand won the bonus."
    assert seen[1], "No hand won without it."


def test_the_same_when_the_count_decides_a_raise_before_any_card():
    order = [Raise(1), ToSeats(), ToDealer(), ToSeats(), ToDealer()]
    game = load("blackjack", decks=1).with_rules(rule(deal_order=lambda: order), Deck(DECKS[1]))
    (offer,) = [play for play in random_indices(game, 0).plays if "raise" in str(play.row)]
    moves = StrategyMove(Action.RAISE), StrategyMove(Action.DECLINE)
    count = Count(indices=Indices([IndexPlay(offer.row, offer.column, Fraction(1), *moves)]))
    seen = assert_same_rounds(game, timid, count, rounds=300)
    assert 0 < seen["raise"] < 300 <= seen["raise"] + seen["decline"]
    assert seen["raise"]


def test_the_same_when_unequal_cards_split():
    # One of each value, so that no pair is dealt.
    game = load("blackjack", decks=1).with_rules(Deck("AS 2S 5H 6H 7S 8S 9D KS"))
    assert assert_same_rounds(game.with_rules(ODD_RULES["any 18 splits"]), reckless)["split"]


@pytest.mark.parametrize("hidden_cards", ["hole-card", "no-hole-card"])
def test_the_same_through_resplits_insurance_and_a_shoe_that_runs_out(hidden_cards):
    game = load("blackjack", decks=1, penetration=1, resplit_aces=True, hidden_cards=hidden_cards)
    game = game.with_rules(Deck(DECKS[0]))
    seen = assert_same_rounds(game, reckless, Count(insure_at=0), rounds=1500)
    assert all(seen[each] for each in ("resplit", "refill", "void", "insure", "decline", "double"))


@pytest.mark.parametrize("hidden_cards", ["hole-card", "no-hole-card"])
@pytest.mark.parametrize("strategy", ["best", "basic", timid])
def test_the_same_when_the_strategy_insures(strategy, hidden_cards):
    game = load("blackjack", decks=1, first_card_raise=1, hidden_cards=hidden_cards)
    game = game.with_rules(Deck("AS AH AD 5S 6S 8S 8H 9S KS KH QS QH JS"))
    assert assert_same_rounds(game, strategy, rounds=300)["insure"]
    never = Count(true_count=False, insure_at=40)
    assert not assert_same_rounds(game, strategy, never, rounds=300)["insure"]


@pytest.mark.parametrize(
    "name",
    [*games(), Path(__file__).parents[2] / "examples/zappit.toml"],
    ids=lambda name: Path(name).stem,
)
def test_the_same_by_each_games_chart(name):
    assert assert_same_rounds(load(name), "basic", rounds=300)["hit"]


@pytest.mark.slow
@pytest.mark.parametrize("name", PLUGINS)
def test_the_same_under_each_kind_of_rule_that_looks_at_cards(name):
    # A deck of few ranks, so that even the rarest of these rules decides some rounds.
    deck = Deck("AS AH 4D 6H 6S 7H 7S 8H 8S 9D TC QH QS")
    plain = load("blackjack", max_hands=2).with_rules(deck)
    game = plain.with_rules(PLUGINS[name])
    assert_same_rounds(game, reckless, rounds=3000)
    assert_same_rounds(game, "basic", rounds=1000)
    nets = [
        recorded(compile_game(each, read_strategy(reckless)), 0, 3000)[2].rounds
        for each in (plain, game)
    ]
    assert nets[0] != nets[1]


@pytest.mark.parametrize(
    "hidden_cards",
    ["hole-card", "no-hole-card", pytest.param("both-shown", marks=pytest.mark.slow)],
)
def test_the_same_lines_of_five_side_bets_from_a_shoe_that_runs_out(hidden_cards):
    game = load("blackjack", decks=2, penetration=1, hidden_cards=hidden_cards)
    game = game.with_rules(*map(house_rule, SIDE_BETS))
    seen = assert_same_rounds(game, reckless, Count(insure_at=0), SIDE_BETS, rounds=1000)
    assert all(seen[each] for each in (*SIDE_BETS, "refill", "split"))


@pytest.mark.parametrize("hidden_cards", ["hole-card", "no-hole-card"])
def test_the_same_by_the_illustrious_18(hidden_cards):
    game = load("blackjack", decks=2, hidden_cards=hidden_cards)
    count = Count(insure_at=3, indices=Path(__file__).with_name("illustrious_18.csv"))
    assert assert_same_rounds(game, "basic", count, rounds=1500)["insure"]


@pytest.mark.slow
def test_the_same_with_too_many_states_for_16_bits():
    game = load("blackjack", decks=1)
    with mock.patch("cardrules.simulation._kernel_layout.NARROW_STATES", 0):
        assert compile_game(game, read_strategy(timid)).program.states.table.dtype == np.uint32
        assert assert_same_rounds(game, timid)["split"]


def test_a_function_must_answer_for_the_hands_that_an_index_play_leads_to():
    def two_cards_only(hand, upcards):
        return Action.STAND if hand.size == 2 else None

    hitting = IndexPlay(Row("", "hard", 12), "2", 1, LETTERS["H"], LETTERS["S"])
    compile_game(load("blackjack"), read_strategy(two_cards_only), Count())
    with pytest.raises(InputError, match="answered None"):
        compile_game(
            load("blackjack"), read_strategy(two_cards_only), Count(indices=Indices([hitting]))
        )


@pytest.mark.parametrize(
    ("limit", "words"),
    [
        ("_round_automaton.MAX_STATES", "over 5 states"),
        ("_kernel_layout.MAX_SUMS", "over 5 amounts"),
        ("_staked_bets.MAX_OUTCOMES", "over 5 ways"),
    ],
)
def test_a_game_past_a_limit_is_refused(limit, words):
    game = load("blackjack", max_hands=2).with_rules(house_rule("buster"))
    with (
        mock.patch(f"cardrules.simulation.{limit}", 5),
        pytest.raises(KernelLimitError, match=words),
    ):
        compile_game(game, read_strategy(reckless), stakes=read_stakes(game, {"buster": 1}))
