"""Charts, functions, index plays and hints on other deals, house actions and jokers."""

import pickle
import re
from fractions import Fraction

import pytest
from hypothesis import assume, given

from cardrules import (
    Action,
    Hand,
    HouseAction,
    InputError,
    Table,
    UnsolvableError,
    compare,
    house_rule,
    load,
    solve,
)
from cardrules._strategy.by_count import StrategyAtCount
from cardrules._strategy.charts.cells import JOKER, Row
from cardrules._strategy.charts.csv_format import chart_to_csv, read_chart
from cardrules._strategy.charts.html_format import chart_to_html
from cardrules._strategy.charts.index_file import read_indices
from cardrules._strategy.charts.indices import IndexPlay, Indices
from cardrules._strategy.move import LETTERS
from cardrules._strategy.reading import read_strategy
from cardrules.deal import Peek, Raise, Switch, ToDealer, ToSeats
from tests.analysis.random_deals import dealt_variants
from tests.analysis.support import Deck
from tests.analysis.test_agreement import walked_edge
from tests.analysis.test_deals import dealt, with_actions
from tests.properties.support import seeded

BLACKJACK = load("blackjack", max_hands=2)
SWITCH = load("blackjack-switch", max_hands=2)
REPLACE = HouseAction(
    "replace", when=lambda hand: hand.doubled == 1 and not hand.taken, discards="last", draws=1
)
CASH_OUT = HouseAction(
    "cash-out", when=lambda hand: hand.size == 2, settles=lambda: Fraction(-1, 4)
)
ZAP = HouseAction(
    "zap", when=lambda hand: hand.size == 2 and not hand.taken, discards="all", draws=2, adds=1
)
TWO_RAISES = ToSeats(), ToDealer(), ToSeats(), ToDealer(), Raise(1), Peek(), Raise(1)
GAMES = {
    "switch": SWITCH,
    "double attack": load("double-attack", max_hands=2),
    "house actions": with_actions(BLACKJACK, REPLACE, CASH_OUT),
    "a name that is also a word for a redraw": with_actions(load("blackjack", max_hands=1), ZAP),
    "jokers": BLACKJACK.with_rules(house_rule("jokers-wild")),
    "one card": dealt(BLACKJACK, Raise(1), ToSeats(), ToDealer()),
    "a raise on four cards": dealt(BLACKJACK, *[ToSeats()] * 4, ToDealer(), Raise(1)),
    "a name that is also a code": with_actions(
        BLACKJACK, HouseAction("ds", when=lambda hand: hand.total == 16, settles=lambda: 0)
    ),
    "two raises": dealt(BLACKJACK, *TWO_RAISES),
}


def walked(game, strategy):
    strategy = read_strategy(strategy).for_engine(game)

    def decide(round):
        move = strategy.move(round)
        return move.action, move.money(round)

    return pytest.approx(walked_edge(game, decide), abs=1e-12)


def some_function(game):
    def play(hand, upcards):
        seen = hand.total + sum(card.value for card in upcards)
        offers = [(Action.SWITCH, hand.total % 7 - hand.switched)]
        if seen % 3 == 0:
            offers += [(Action.RAISE, Fraction(1, 2)), Action.INSURE]
        house = game.referee.house_actions if hand.total % 2 == 0 else ()
        usual = [Action.SURRENDER] if hand.total == 18 else [Action.SPLIT]
        return [*offers, *house, *usual, Action.HIT if hand.total < 14 else "stand", "hit", "stand"]

    return play


def assert_strategies_agree(game, folder):
    try:
        solution = solve(game)
        chart = solution.chart
        by_function = solution.edge_of(some_function(game))
    except UnsolvableError as error:
        assume(not re.search("might run out|raise of two hands|a switch follows", str(error)))
        raise
    game = solution.game
    assert solution.basic_house_edge == walked(game, chart)
    assert by_function == walked(game, some_function(game))

    (file := folder / "chart.csv").write_text(chart_to_csv(chart))
    if chart.codes:
        assert solution.edge_of(file) == pytest.approx(solution.basic_house_edge, abs=1e-12)

    raises = [cell for cell in chart.codes if cell[0].parts.is_raise]
    plays = [
        IndexPlay(*cell, number % 2, LETTERS["Y"], LETTERS["N"])
        for number, cell in enumerate(raises[::2])
    ]
    counting = StrategyAtCount(read_strategy("best"), Indices(plays, insure_at=0), 0)
    assert solution.edge_of(counting) == walked(game, counting)


@pytest.mark.slow
@seeded(20)
@given(game=dealt_variants(hands=1, max_hands=2) | dealt_variants(hands=2, max_hands=1))
def test_each_strategy_has_the_edge_that_the_engine_plays_to(game, tmp_path_factory):
    assert_strategies_agree(game, tmp_path_factory.getbasetemp())


@pytest.mark.slow
@seeded(150)
@given(game=dealt_variants(hands=1, max_hands=2) | dealt_variants(hands=2, max_hands=1))
def test_so_it_does_in_many_more_games(game, tmp_path_factory):
    assert_strategies_agree(game, tmp_path_factory.getbasetemp())


@pytest.mark.parametrize("name", GAMES)
def test_a_chart_is_close_to_best_play_and_reads_back_whole(name, tmp_path):
    solution = solve(GAMES[name])
    chart = solution.chart
    assert -1e-9 < solution.basic_house_edge - solution.house_edge < 0.002
    (file := tmp_path / "chart.csv").write_text(chart_to_csv(chart))
    assert chart_to_csv(read_chart(file)) == file.read_text()
    assert solution.edge_of(file) == pytest.approx(solution.basic_house_edge, abs=1e-12)
    colors = chart.to_json()["colors"]
    for section in chart.sections():
        assert section.title in chart_to_html(chart)
        assert {code for _, cells in section.rows for code in cells} <= set(colors)


def test_switch_goes_by_points_and_a_switched_21_has_fewer_than_a_natural():
    solution = solve(SWITCH)
    chart = solution.chart
    standing = solution.values(Hand("A K", switched=True), "6")["stand"]
    assert chart.points(Row("points", "soft", 21), "6") == 100
    assert chart.points(Row("points switched", "soft", 21), "6") == round(100 * standing) < 100
    assert [row.label() for row, column in chart.codes if row.parts.switched and column == "6"] == [
        "points switched soft 21"
    ]
    assert "points add up to more" in chart.footnote


def test_a_chart_with_no_points_never_switches():
    round = Table(SWITCH, stack="T 6 9 5 K 9").deal(10)
    assert read_strategy(solve(SWITCH).chart).move(round).action is Action.SWITCH
    assert read_strategy(solve(BLACKJACK).chart).move(round).action is Action.DECLINE


def test_best_play_can_be_sent_to_another_process():
    best = pickle.loads(pickle.dumps(read_strategy("best").for_engine(SWITCH)))
    assert best.move(Table(SWITCH, stack="T 6 9 5 K 9").deal(10)).action is Action.SWITCH


def test_double_attack_raises_against_2_to_8():
    chart = solve(GAMES["double attack"]).chart
    assert "raise (no cards),Y,Y,Y,Y,Y,Y,Y,N,N,N" in chart_to_csv(chart)


def test_jokers_have_a_column_and_rows():
    chart = solve(GAMES["jokers"]).chart
    assert chart.sections()[0].columns[-2:] == ["A", "JK"]
    assert (Row("with joker", "soft", 16), "JK") in chart.codes
    assert Row("first card", "card", JOKER).label() == "first card joker"


def test_a_house_action_is_named_in_cells_and_has_rows_only_where_they_matter():
    chart = solve(GAMES["house actions"]).chart
    assert chart.codes[Row("", "hard", 16), "T"].startswith("cash-out")
    assert chart.legend["replace/S"] == "replace, or if not allowed stand"
    assert not any(row.parts.after for row, _ in chart.codes)
    assert chart_to_csv(chart).endswith("\nhouse actions,cash-out,replace\n")


@pytest.mark.parametrize("cell", ["cash-out/S", "Cash-Out or stand", '"cash-out, else S"'])
def test_a_file_names_a_house_action_if_it_or_the_game_lists_it(cell, tmp_path):
    (file := tmp_path / "mine.csv").write_text(f"hand,9,T\nhard 16,H,{cell}\n")
    with pytest.raises(InputError, match="house actions,"):
        read_chart(file)
    codes = read_chart(file, GAMES["house actions"]).codes
    assert codes[Row("", "hard", 16), "T"] == "cash-out/S"
    file.write_text("House actions: cash-out\n" + file.read_text())
    assert read_chart(file).codes == codes


def test_a_row_for_after_an_unknown_action_is_refused(tmp_path):
    (file := tmp_path / "mine.csv").write_text("hand,9,T\nafter double hard 16,S,S\n")
    with pytest.raises(InputError, match="line 2 is for hands after 'double'"):
        read_chart(file)


def test_points_must_be_whole_numbers(tmp_path):
    (file := tmp_path / "mine.csv").write_text("hand,9,T\npoints hard 16,-50,H\n")
    with pytest.raises(InputError, match="points hard 16 against T, is 'H', but points are whole"):
        read_chart(file)


def test_index_plays_cover_raises_and_house_actions(tmp_path):
    assert "raise (no cards)" in {
        play.hand for play in solve(GAMES["double attack"]).indices().plays
    }
    found = solve(GAMES["house actions"]).indices()
    assert any("cash-out" in (play.at_or_above, play.below) for play in found.plays)
    (file := tmp_path / "indices.csv").write_text(found.to_csv())
    assert read_indices(file) == found.indices


def test_a_switch_is_valued_for_both_hands_once_the_peek_has_found_nothing():
    solution = solve(SWITCH)
    hint = solution.hint(Table(SWITCH, stack="T 6 T 5 K 9").deal(10).view())
    assert hint.action is hint.best is Action.SWITCH

    def alone(*hands):
        return sum(max(solution.values(hand, "T").values()) for hand in hands)

    assert hint.values["decline"] == pytest.approx(alone("T 5", "6 K"), abs=0.01)
    assert hint.values["switch"] == pytest.approx(alone("T K", "6 5"), abs=0.01)


def test_insurance_is_valued_on_both_bets_with_all_four_cards_gone():
    hint = solve(SWITCH).hint(Table(SWITCH, stack="T 6 A 5 K 9").deal(10).view())
    assert hint.values["insure"] == pytest.approx(3 * 94 / 307 - 1)


def test_raises_on_the_same_cards_are_told_apart():
    game = GAMES["two raises"]
    solution = solve(game)
    round = Table(game, stack="T T K 9").deal(10)
    standing = solution.values("T K", "T")["stand"]
    natural = 24 / 309
    first = solution.hint(round.view())
    assert first.values["decline"] == pytest.approx(2 * standing * (1 - natural) - natural)
    second = solution.hint(round.after("raise").view())
    assert second.values == pytest.approx({"decline": standing, "raise": 2 * standing})
    assert second.amount == 20


@pytest.mark.parametrize("name", GAMES)
def test_every_decision_has_a_hint_that_agrees_with_the_strategies(name):
    game = GAMES[name]
    solution = solve(game)
    chart, best = read_strategy(solution.chart), read_strategy("best").for_engine(game)
    table = Table(game, seed=1)
    for _ in range(60):
        round = table.deal(10)
        while not round.over:
            hint = solution.hint(round.view())
            assert list(hint.values) == list(round.legal_actions)
            assert hint.action == chart.move(round).action
            if Action.SPLIT not in hint.values:
                assert hint.values[best.move(round).action] == pytest.approx(hint.values[hint.best])
            round = table.act(hint.action)


def test_a_hint_is_only_for_what_the_seat_can_pay_for():
    hint = solve(BLACKJACK).hint(Table(BLACKJACK, stack="A 6 A K").deal(10, funds=[10]).view())
    assert (hint.action, list(hint.values)) == (Action.HIT, [Action.HIT, Action.STAND])
    game = GAMES["double attack"]
    hint = solve(game).hint(Table(game, stack="6").deal(10, funds=[15]).view())
    assert hint.amount == 5
    assert hint.values["raise"] == pytest.approx(1.5 * hint.values["decline"])


def test_a_hint_is_only_for_the_seat_that_is_to_act():
    round = Table(BLACKJACK, stack="T T 6 6 6 K").deal(10, 10)
    with pytest.raises(InputError, match=r"view\(0\)"):
        solve(BLACKJACK).hint(round.view(1))


def test_values_of_one_card_and_of_a_house_action():
    assert set(solve(GAMES["one card"]).values("T", "6")) == {"hit", "stand"}
    solution = solve(GAMES["house actions"])
    assert solution.values("T 6", "T")["cash-out"] == pytest.approx(-0.25)
    assert set(solution.values(Hand("5 6 2", doubled=1), "T")) == {"replace", "stand"}


def test_a_comparison_names_a_house_action():
    cells = compare(BLACKJACK, GAMES["house actions"]).cells
    assert ("hard 16", "T", "H", "cash-out/S") in cells


def test_a_blind_switch_between_one_card_hands():
    game = load("pontoon", decks=1, max_hands=1).with_rules(Deck("AS " * 2 + "KS " * 30))
    game = dealt(game, ToSeats(), Switch(), Raise(1), ToDealer(), hands=2)
    solution = solve(game)
    assert solution.basic_house_edge == walked(game, solution.chart)


TWO_CARDS = HouseAction("two-cards", when=lambda hand: hand.size == 2, adds=1, draws=2, ends=True)


def test_a_split_ace_that_may_not_hit_takes_a_house_action(tmp_path):
    game = with_actions(BLACKJACK, TWO_CARDS)
    solution = solve(game)
    assert solution.chart.code(Row("", "soft", 13), "7") == "H/two-cards"
    unsplit = Table(game, stack="A 7 2 9").deal(1)
    split = Table(game, stack="A 7 A 9 2 5").deal(1).after("split")
    assert solution.hint(unsplit.view()).action is Action.HIT
    assert solution.hint(split.view()).action == "two-cards"

    (file := tmp_path / "chart.csv").write_text(chart_to_csv(solution.chart))
    assert read_chart(file).codes == solution.chart.codes


@pytest.mark.parametrize("code", ["H/two-cards", "S/two-cards", "D/H/two-cards/S"])
def test_a_house_action_may_follow_a_hit_or_a_stand(code, tmp_path):
    (file := tmp_path / "chart.csv").write_text(f"hand,7,8\nsoft 13,{code},H\nsoft 14,H,H\n")
    chart = read_chart(file, with_actions(BLACKJACK, TWO_CARDS))
    assert chart.code(Row("", "soft", 13), "7") == code


@pytest.mark.parametrize("code", ["H/R/two-cards", "two-cards/H/R", "H/two-cards/H"])
def test_no_other_move_may_follow_a_hit(code, tmp_path):
    (file := tmp_path / "chart.csv").write_text(f"hand,7,8\nsoft 13,{code},H\nsoft 14,H,H\n")
    with pytest.raises(InputError, match="nothing after its H could ever apply"):
        read_chart(file, with_actions(BLACKJACK, TWO_CARDS))
