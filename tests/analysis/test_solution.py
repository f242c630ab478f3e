import itertools
import pickle
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest

from cardrules import (
    Action,
    Card,
    Hand,
    InputError,
    PluginError,
    Staker,
    Table,
    Tier,
    UnsolvableError,
    compare,
    games,
    house_rule,
    load,
    solve,
)
from cardrules._solver import model
from cardrules._strategy.charts.csv_format import chart_to_csv
from cardrules._tables import DOUBLE, HIT, STAND
from tests.analysis.support import Deck
from tests.core.support import rule

BLACKJACK = load("blackjack")


@pytest.fixture(scope="module")
def solution():
    return solve(BLACKJACK)


def view(game, cards, *actions):
    table = Table(game, seed=0, stack=cards)
    table.deal(10)
    for action in actions:
        table.act(action)
    return table.view()


def test_a_suited_natural_adds_what_counting_by_hand_says(solution):
    suited = 2 * Fraction(24, 312) * Fraction(24, 311)
    dealer_has_none = 1 - 2 * Fraction(23, 310) * Fraction(95, 309)
    edge = solve(BLACKJACK.with_rules(house_rule("suited-natural"))).house_edge
    assert solution.house_edge - edge == pytest.approx(suited * dealer_has_none / 2, abs=1e-14)


def test_suits_change_the_best_play_in_spanish_21():
    solution = solve(load("spanish-21", dealer_hits_soft_17=True))
    mixed, spades = (solution.values(hand, "6") for hand in ("6S 8H", "6S 8S"))
    seven_of_spades, extra_bonus = 6 / 285, 3 - 1.5
    assert spades[Action.HIT] - mixed[Action.HIT] == pytest.approx(seven_of_spades * extra_bonus)
    assert mixed[Action.STAND] == spades[Action.STAND]
    assert mixed[Action.HIT] < mixed[Action.STAND] < spades[Action.HIT]


def test_a_partly_dealt_shoe_is_a_smaller_shoe(solution):
    four_decks = " ".join(map(str, load("blackjack", decks=4).cards))
    assert solve(BLACKJACK, dealt=four_decks).house_edge == pytest.approx(0.001788599, abs=1e-9)
    assert solve(BLACKJACK, remaining=four_decks).house_edge == pytest.approx(0.003474888, abs=1e-9)


def test_a_partly_dealt_shoe_keeps_the_basic_chart(solution):
    rich = solve(BLACKJACK, dealt="2 3 4 5 6 " * 20)
    assert rich.chart == solution.chart
    assert rich.house_edge < rich.basic_house_edge < 0
    assert rich.insurance_edge == pytest.approx(1 - 3 * 96 / 211)


def test_a_shoe_with_no_aces_offers_no_insurance():
    solution = solve(BLACKJACK, dealt="A " * 24)
    assert solution.insurance_edge is None
    with pytest.raises(InputError, match="too short"):
        solution.values("A 5", "6")


def test_a_hint_gives_the_chart_and_the_best_play(solution):
    hint = solution.hint(view(BLACKJACK, "4 T 5 9 7", "hit"))
    assert (hint.action, hint.best) == (Action.HIT, Action.STAND)
    assert hint.values == pytest.approx({"hit": -0.545943186, "stand": -0.53916704}, abs=1e-9)


def test_the_best_action_is_the_charts_where_the_two_tie():
    game = load("pontoon-online", trick_size=4, hit_split_aces=False)
    hint = solve(game, dealt={"8": 4, "7": 1}).hint(view(game, "4 T 2 9"))
    assert hint.values["double"] == pytest.approx(hint.values["hit"], abs=1e-13)
    assert (hint.action, hint.best, hint.best_amount) == ("hit", "hit", None)


@pytest.mark.parametrize(
    ("hit", "stand", "double", "best"),
    [
        (0, 1e-15, 2e-15, "hit"),
        (-1, 0, 1e-15, "double"),
        (-1, 1e-15, 0, "double"),
        (0, 1e-9, 0, "stand"),
    ],
)
def test_rounding_noise_never_picks_the_best_action(
    solution, monkeypatch, hit, stand, double, best
):
    values = {HIT: hit, STAND: stand, DOUBLE: double}
    monkeypatch.setattr(solution, "_move_values", lambda *_: values)
    hint = solution.hint(view(BLACKJACK, "T T 6 9"))
    assert (hint.action, hint.best) == ("hit", best)


def test_a_hint_does_not_depend_on_the_hole_card(solution):
    assert solution.hint(view(BLACKJACK, "T 9 6 2")) == solution.hint(view(BLACKJACK, "T 9 6 A"))


def test_a_hint_on_insurance_counts_the_players_own_cards(solution):
    hint = solution.hint(view(BLACKJACK, "K A Q 5"))
    assert hint.action is hint.best is Action.DECLINE
    assert hint.values == pytest.approx({"decline": 0, "insure": (3 * 94 / 309 - 1) / 2})


def test_a_hint_on_early_surrender_counts_the_dealers_natural(solution):
    game = load("blackjack", surrender="early")
    hint, natural = solve(game).hint(view(game, "T A 6 5")), 95 / 309
    playing = max(solution.values("T 6", "A").values())
    assert hint.action is hint.best is Action.SURRENDER
    assert hint.values == pytest.approx(
        {"decline": (1 - natural) * playing - natural, "surrender": -0.5}
    )


@pytest.mark.parametrize("name", games())
def test_hints_are_legal_at_every_decision(name):
    game = load(name)
    solution, table = solve(game), Table(game, seed=3)
    for _ in range(25):
        round = table.deal(1, 1, 1)
        while not round.over:
            hint = solution.hint(round.view())
            assert tuple(hint.values) == round.legal_actions
            round = table.act("split" if "split" in round.legal_actions else hint.action)


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda s: s.values("T 6"), "shows 1 of the first two cards, but 0"),
        (lambda s: s.values("T T 5", "6"), "is bust"),
        (lambda s: s.values("T", "6"), "needs a second card"),
        (lambda s: s.values(Hand("5 6 2", doubled=2), "6"), "never gives"),
        (lambda s: s.hint(view(BLACKJACK, "A 7 K 9")), "round is over"),
        (lambda s: s.hint(view(load("pontoon"), "5 7 6 9")), "view is of pontoon"),
        (lambda s: s.hint(view(load("blackjack", surrender="late"), "5 7 6 9")), "other rules"),
        (lambda s: s.hint(Table(BLACKJACK).deal(1)), "player's view"),
        (lambda s: solve("blackjack"), "must be a Variant"),
        (lambda s: solve(BLACKJACK, dealt="AS " * 7), "shoe holds 6"),
        (lambda s: solve(BLACKJACK, dealt="A", remaining="K"), "not both"),
    ],
)
def test_bad_questions_are_refused(solution, ask, message):
    with pytest.raises(InputError, match=message):
        ask(solution)


def test_best_play_resplits_only_where_that_gains():
    first_is_free = rule(
        stake_for=lambda action, hand: (
            Staker.HOUSE if action is Action.SPLIT and hand.split_from is None else None
        )
    )
    edges = [
        solve(load("blackjack", max_hands=hands).with_rules(first_is_free)).house_edge
        for hands in (2, 3, 4, 5)
    ]
    assert edges[0] == pytest.approx(-0.01986, abs=1e-5)
    assert edges == sorted(edges, reverse=True)
    assert edges[-1] < edges[0]


def test_a_solution_with_little_room_for_shoes_has_the_same_edges(solution, monkeypatch):
    monkeypatch.setattr(model, "_FEWEST_VISITS", 0)
    monkeypatch.setattr(model, "_SHOES_KEPT", 0)
    cramped = solve(BLACKJACK)
    assert cramped.house_edge == pytest.approx(solution.house_edge, abs=1e-15)
    assert cramped.basic_house_edge == pytest.approx(solution.basic_house_edge, abs=1e-15)


def test_threads_that_share_a_solution_get_its_values(solution):
    questions = [(f"{rank} {rank}", up) for rank in "23467" for up in "789TA"]
    expected = [solution.values(*question) for question in questions]
    shared = solve(BLACKJACK)
    with ThreadPoolExecutor(4) as threads:
        found = list(threads.map(lambda question: shared.values(*question), 4 * questions))
    assert found == [pytest.approx(values, abs=1e-15) for values in 4 * expected]


@pytest.mark.parametrize("name", ["blackjack", "pontoon", "free-bet"])
def test_more_hands_never_help_the_house_in_one_deck(name):
    edges = [solve(load(name, decks=1, max_hands=hands)).house_edge for hands in (1, 2, 3, 4)]
    assert all(more <= fewer + 1e-15 for fewer, more in itertools.pairwise(edges))


@pytest.mark.parametrize(
    ("counts", "cards"),
    [
        ({"5": 4}, "5 5 5 5"),
        ({5: 2, "AS": 3}, "5 5 AS AS AS"),
        ({Card("KH"): 2, 1: 1}, "KH KH A"),
        ({"T": 30}, "T " * 15 + "K " * 15),
        ({10: 30}, "T " * 15 + "K " * 15),
    ],
)
def test_cards_may_be_given_as_counts(counts, cards):
    expected = solve(BLACKJACK, dealt=cards).house_edge
    assert solve(BLACKJACK, dealt=counts).house_edge == expected


def test_counts_of_what_remains():
    one_deck = dict.fromkeys("A23456789", 4) | {"T": 16}
    assert solve(BLACKJACK, remaining=one_deck).house_edge == pytest.approx(-0.001819343, abs=1e-9)
    with pytest.raises(InputError, match="30 of T, but the shoe holds 24"):
        solve(BLACKJACK, remaining={"T": 30, "K": 1})


def test_a_hint_refuses_a_view_whose_rules_differ_only_in_a_payout(solution):
    for other in (
        load("blackjack", natural_pays="6:5"),
        BLACKJACK.with_rules(rule(loss=lambda: 2)),
    ):
        with pytest.raises(InputError, match="other rules"):
            solution.hint(view(other, "T 9 6 2"))


def test_a_hint_gives_the_amount_to_raise():
    game = load("pontoon-home")
    solution = solve(game)
    on_an_ace = solution.hint(view(game, "A"))
    assert (on_an_ace.action, on_an_ace.amount) == (Action.RAISE, 10)
    assert on_an_ace.values[Action.RAISE] == 2 * on_an_ace.values[Action.DECLINE]
    on_eleven = solution.hint(view(game, "5 9 6 8", "decline"))
    assert (on_eleven.action, on_eleven.amount) == (Action.DOUBLE, 20)
    assert on_eleven.amount_values[20] > on_eleven.amount_values[10]


def test_a_hint_follows_a_buy_of_any_amount():
    game = load("pontoon-home")
    solution = solve(game)
    twisting = []
    for amount in (10, 15, 20):
        round = Table(game, stack="5 9 4 8 2").deal(10).after("decline").after("buy", amount=amount)
        twisting.append(solution.hint(round.view()).values[Action.HIT])
    assert twisting[1] == pytest.approx((twisting[0] + twisting[2]) / 2)


def test_a_solution_can_be_pickled():
    original = solve(BLACKJACK, dealt={"5": 4})
    copy = pickle.loads(pickle.dumps(original))
    assert (copy.house_edge, copy.chart) == (original.house_edge, original.chart)


@pytest.mark.parametrize("cards", ["", "A K", "A K Q J 5", "8 8 8 8 T J Q K 9 9"])
def test_a_shoe_that_might_run_out_is_refused(cards):
    with pytest.raises(UnsolvableError, match="might run out"):
        solve(BLACKJACK, remaining=cards)


@pytest.mark.parametrize("cards", ["A", "A 2 3 4"])
def test_a_deck_too_small_for_a_round_is_refused(cards):
    with pytest.raises(UnsolvableError, match=r"shoe of \d cards"):
        solve(load("blackjack", decks=1).with_rules(Deck(cards)))


def test_a_hook_is_asked_only_about_hands_that_arise():
    pays = rule(payout=lambda hand, tier: {2: None, 3: None, 4: None, 5: 2}[hand.size])
    assert solve(load("pontoon").with_rules(pays)).house_edge == pytest.approx(0.01562207, abs=1e-8)
    with pytest.raises(PluginError, match=r"Rule\.payout.*KeyError"):
        solve(BLACKJACK.with_rules(pays))


def test_reading_cards_without_turning_on_them_changes_nothing(solution):
    same = rule(
        dealer_peeks=lambda upcards: upcards[0].rank in "ATJQK",
        payout=lambda hand, tier: (
            Fraction(3, 2) if tier is Tier.NATURAL and hand.cards[0].suit in "SHDC" else None
        ),
    )
    edge = solve(BLACKJACK.with_rules(same)).house_edge
    assert edge == pytest.approx(solution.house_edge, abs=1e-14)


def test_compare_gives_each_rule_its_share():
    other = load("blackjack", decks=8, dealer_hits_soft_17=True).with_rules(house_rule("charlie"))
    found = compare(BLACKJACK, other)
    rules, changes, edges = zip(*found.steps, strict=True)
    assert rules == ("decks: 6 to 8", "dealer_hits_soft_17: false to true", "with Charlie")
    assert edges[:2] == pytest.approx((0.004305806, 0.006445539), abs=1e-9)
    assert sum(changes) == pytest.approx(found.second.house_edge - found.first.house_edge)
    assert ("hard 16 (4 cards)", "2", "S", "H") in found.cells


def test_compare_lists_the_cells_that_change():
    cells = compare(BLACKJACK, load("blackjack", dealer_hits_soft_17=True)).cells
    assert cells == (
        ("hard 11", "A", "H", "D"),
        ("soft 18", "2", "S", "Ds"),
        ("soft 19", "6", "S", "Ds"),
    )


def test_compare_crosses_from_one_game_to_another():
    found = compare(BLACKJACK, load("pontoon"))
    assert found.steps[-1][::2] == ("without Blackjack", found.second.house_edge)
    assert found.cells is None


@pytest.mark.parametrize("name", ["solve", "simulate"])
def test_without_the_extra_a_call_says_how_to_install_it(name):
    code = "import sys; sys.modules['numba'] = None; "
    code += f"from cardrules import {name}; print('imported'); {name}(None)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout == "imported\n"
    assert "from cardrules' analysis extra" in done.stderr


def test_a_hook_that_tosses_a_coin_gets_no_figure():
    coin = random.Random(0)
    with pytest.raises(UnsolvableError, match="not pure"):
        solve(BLACKJACK.with_rules(rule(payout=lambda: coin.choice([1, 2]))))


def test_a_bare_t_is_any_ten_value():
    solution = solve(load("spanish-21"))
    assert solution.values("T 6", "T") == solution.values("KH 6D", "Q")


def test_a_chart_is_a_chart_or_a_path(solution, tmp_path):
    (tmp_path / "mine.csv").write_text(chart_to_csv(solution.chart))
    assert solution.edge_of(str(tmp_path / "mine.csv")) == solution.basic_house_edge
    with pytest.raises(InputError, match=r"must be the path of a \.csv file, a Chart, or a func"):
        solution.edge_of(None)
