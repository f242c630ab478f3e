"""The kernel against the table: one lane's cards are recorded, and dealt again by the engine."""

import contextlib
import itertools
import operator
import random
import re
from collections import Counter
from fractions import Fraction
from pathlib import Path
from unittest import mock

import attrs
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from cardrules import Action, Card, Count, Round, Shoe, events, games, house_rule, load
from cardrules._cards import STANDARD_DECK
from cardrules._solver import Evaluation, Model
from cardrules._strategy.charts.basic_strategy import basic_strategy
from cardrules._strategy.charts.cells import Row
from cardrules._strategy.charts.decisions import every_decision
from cardrules._strategy.charts.indices import IndexPlay, Indices
from cardrules._strategy.move import EARLY_ACTIONS, FIRST_CARD_ACTIONS, LETTERS, StrategyMove
from cardrules._strategy.reading import read_strategy
from cardrules._tables import tabulate
from cardrules.analysis._counting import ROUNDINGS
from cardrules.errors import InputError, UnsolvableError
from cardrules.simulation._chunks import play_lanes, seeded_lanes
from cardrules.simulation._compiler import compile_game, compile_tables
from cardrules.simulation._fallback import Player
from cardrules.simulation._kernel_records import STEP_RECORD
from cardrules.simulation._round_automaton import KernelLimitError
from tests.analysis.support import CONDITIONS, ODD_RULES, Deck, follow, variants
from tests.analysis.test_card_rules import PLUGINS
from tests.core.support import rule
from tests.properties.support import seeded

SIDE_BETS = ("perfect-pairs", "21+3", "match-the-dealer", "lucky-ladies", "buster")


def reckless(hand, upcards):
    draw = Action.HIT if hand.total < 17 else Action.STAND
    double = Action.DOUBLE if hand.total < 12 else draw
    first = (Action.RAISE, "1/2") if hand.size == 1 else Action.SPLIT
    return first, Action.REDRAW, double, draw, Action.HIT, Action.STAND


def timid(hand, upcards):
    first = Action.SURRENDER if any(card.value > 8 for card in upcards) else Action.REDRAW
    insuring = [Action.INSURE] if hand.total > 17 else []
    return *insuring, first, Action.SPLIT, Action.STAND, Action.HIT


def both_sides(game, strategy, count, side_bets):
    """The kernel's program, the engine's player, and how that chooses."""

    def from_tables(tables):
        compiled = compile_tables(tables, read_strategy(strategy), count, side_bets)
        if callable(strategy):
            player = Player(game, read_strategy(strategy), count)
            return compiled, player, player.choose
        best = Evaluation(Model(tables, exact=False))  # `solve` refuses a shoe that can run out.
        if strategy == "basic":
            player = Player(game, read_strategy(basic_strategy(best).chart), count)
            return compiled, player, player.choose

        player = Player(game, read_strategy(timid), count)
        best_play = follow(tables, best.policy)

        def choose(round):
            by_count = (
                Action.INSURE in round.legal_actions and count and count.insure_at is not None
            )
            return player.choose(round) if by_count else best_play(round)

        return compiled, player, choose

    return tabulate(game, from_tables)


def recorded(compiled, seed, rounds):
    """Lane 0's shoes as what each card may be, the step after each of its rounds, and its tally."""
    memory = seeded_lanes(compiled, seed, 0)
    memory["to_play"][0, 0] = rounds
    trace = np.zeros(100 * rounds + 20_000, STEP_RECORD)
    tally = play_lanes(compiled, memory, trace)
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
        if step["symbol"] < 0:
            continue
        if len(compiled.program.shoe.cards):
            shoes[-1].append([STANDARD_DECK[step["card"]]])
        else:
            shoes[-1].append(compiled.symbols[step["symbol"]])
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
            choices = drawn.pop(0)
            top.append(next(card for card in rest if card in choices))
            rest.remove(top[-1])
        return (*top, *rest)

    return mock.patch("cardrules._shoe.shuffle", shuffle)


def assert_same_rounds(game, strategy, count=None, side_bets=(), seed=0, rounds=100):
    """Returns what the rounds came across: actions, hands' nets, side bets won, and rare events."""
    count = count and count.for_game(game)
    compiled, player, choose = both_sides(game, strategy, count, side_bets)
    shoes, endings, tally = recorded(compiled, seed, rounds)

    nets, hands, lines, joint, seen = (Counter() for _ in range(5))
    shoe = Shoe(game.cards, spent=True)
    with dealing_again(compiled, shoes), mock.patch.object(Shoe, "shuffled_lazily", Shoe.shuffled):
        for ending in endings:
            level = player.count_before(shoe)
            round = Round.deal(game, shoe, 1, side_bets=dict.fromkeys(side_bets, 1))
            while not round.over:
                action, amount = choose(round)
                round = round.after(action, amount=amount)
            shoe = round.shoe
            net = round.net - sum(side.net for side in round.side_results)
            assert net == compiled.columns[ending["column"]].net, round.events
            assert level == compiled.program.counting.lowest + ending["count"], round.events
            assert shoe.is_due(game.cut) == ending["shuffles"], round.events
            if ending["skipped"]:
                continue

            nets[level, net] += 1
            results = round.results[:1] if round.void else round.results
            hands.update((level, result.outcome, result.reason) for result in results)
            if not round.void:
                lines.update((level, side.name, side.line) for side in round.side_results)
            if side_bets:
                paid = {side.name: side.line for side in round.side_results}
                joint[level, net, () if round.void else tuple(map(paid.get, side_bets))] += 1
            seen.update(round.actions)
            seen.update(result.net for result in round.results)
            seen.update(side.name for side in round.side_results if side.line)
            seen.update(void=round.void, refill=events.Shuffled(False) in round.events)
            seen.update(resplit=len(round.hands[0]) > 2)
    assert (tally.rounds, tally.hands, tally.side_bets) == (nets, hands, lines)
    together = Counter()
    for *places, times in tally.joint.entries():
        together[tuple(map(operator.getitem, tally.joint.labels, places))] += times
    assert together == joint
    return seen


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
seeds = st.integers(0, 9)


def random_indices(game, seed):
    """Plays between any legal moves, in half of a game's cells, and at every offer."""
    generator = random.Random(seed)

    def cells(tables):
        decisions = every_decision(tables)
        found = [(each.row, each.column, each.legal) for each in decisions.all]
        found = generator.sample(found, len(found) // 2)
        for up, node in np.argwhere(tables.players.early).tolist():
            row, _ = decisions.rows(node, EARLY_ACTIONS)
            found.append((row, decisions.columns[up], EARLY_ACTIONS))
        for node in tables.players.first_cards.tolist() if game.referee.first_card_raise else []:
            row, _ = decisions.rows(node, FIRST_CARD_ACTIONS)
            found.append((row, "", FIRST_CARD_ACTIONS))
        return found

    plays = {}
    for row, column, legal in tabulate(game, cells):
        moves = [StrategyMove(generator.choice(legal)) for _ in range(2)]
        index = Fraction(generator.randint(-12, 12), generator.choice([1, 2, 5]))
        plays[row, column] = IndexPlay(row, column, index, *moves)
    return Indices(plays.values())


@contextlib.contextmanager
def unless_the_solver_refuses():
    try:
        yield
    except UnsolvableError as error:
        assume(not re.search("suits of both|cannot follow", str(error)))
        raise


@seeded()
@given(small_games, strategies | st.just("best"), st.none() | counts, seeds)
def test_any_variant_and_strategy_nets_the_same_on_every_round(game, strategy, count, seed):
    with unless_the_solver_refuses():
        assert_same_rounds(game, strategy, count, seed=seed)


@seeded()
@given(small_games, strategies, counts, seeds)
def test_any_index_plays_net_the_same_on_every_round(game, strategy, count, seed):
    with unless_the_solver_refuses():
        count = attrs.evolve(count, indices=random_indices(game, seed))
        assert_same_rounds(game, strategy, count, seed=seed)


@seeded()
@given(small_games, st.sets(st.sampled_from(SIDE_BETS), min_size=1), st.none() | counts, seeds)
def test_any_side_bets_pay_the_same_on_every_round(game, names, count, seed):
    names = sorted(names if game.referee.upcard_count else names - {"21+3", "match-the-dealer"})
    with unless_the_solver_refuses():
        assert_same_rounds(game.with_rules(*map(house_rule, names)), reckless, count, names, seed)


# The properties draw rules of the next two tests' kinds, but no one run is sure to draw them all.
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
        compile_game(game, read_strategy(reckless), side_bets=["buster"])
