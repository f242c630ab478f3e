"""What a chart's cells mean, and how a chart is printed."""

import json
from fractions import Fraction

import pytest

from cardrules import Action, Hand, InputError, games, load, read_chart, solve
from cardrules._strategy.charts.cells import ACE, Row, section_of, split_row
from cardrules._strategy.charts.chart import Chart
from cardrules._strategy.charts.csv_format import chart_to_csv
from cardrules._strategy.charts.html_format import chart_to_html
from cardrules._strategy.move import StrategyMove
from tests.analysis.charts.support import HERE, solved
from tests.core.support import rule

HIT, STAND, DOUBLE, SPLIT = Action.HIT, Action.STAND, Action.DOUBLE, Action.SPLIT
RELEASED = json.loads((HERE / "released" / "edges.json").read_text())


@pytest.mark.parametrize("name", RELEASED)
def test_a_chart_written_by_version_0_1_0_keeps_its_edge(name):
    case = RELEASED[name]
    edge = solved(case["game"], **case["options"]).edge_of(HERE / "released" / f"{name}.csv")
    assert edge == pytest.approx(case["edge"], abs=1e-12)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        *((game, {}) for game in games()),
        ("blackjack", {"surrender": "early"}),
    ],
)
def test_a_chart_reads_back_from_csv(file_of, name, options):
    solution = solved(name, **options)
    assert solution.edge_of(file_of(chart_to_csv(solution.chart))) == solution.basic_house_edge


ODD_RULES = {
    "a target of 24": {"target": lambda: 24},
    "a target of 13": {"target": lambda: 13},
    "cards worth 11 and 12": {"card_value": lambda card: {"Q": 11, "K": 12}.get(card.rank)},
    "an ace of 11, a jack of 1": {"card_value": lambda card: {"A": 11, "J": 1}.get(card.rank)},
    "doubling for less": {"raise_limits": lambda: (Fraction(1, 2), 2)},
    "a first-card raise": {"first_card_raise": lambda: 1},
    "a redraw": {"may_redraw": lambda hand: (hand.total, hand.size, hand.redrawn) == (16, 2, 0)},
    "any 16 splits": {
        "allows": lambda action, hand: (action is SPLIT and hand.total == 16) or None
    },
}


@pytest.mark.slow
@pytest.mark.parametrize("name", ["blackjack", "double-exposure", "pontoon"])
@pytest.mark.parametrize("odd", ODD_RULES)
def test_a_chart_under_odd_rules_reads_back_from_csv(file_of, name, odd):
    solution = solve(load(name, max_hands=2).with_rules(rule(**ODD_RULES[odd])))
    assert solution.edge_of(file_of(chart_to_csv(solution.chart))) == solution.basic_house_edge


def test_every_kind_of_row_reads_back_from_csv(file_of):
    codes = {
        (Row("first card", "card", ACE), ""): "Y",
        (Row("first card", "card", 12), ""): "N",
        (Row("", "hard", 22), "12"): "Zs",
        (Row("", "soft", 24), "A"): "S",
        (Row("", "pair", 11), "11"): "P",
        (Row("", "pair", ACE), "1"): "Pn",
        (split_row("", [6, 10]), "T"): "P",
        (split_row("", [ACE, 5]), "T"): "N",
        (Row("doubled 2+1/2", "hard", 9), "T"): "Ls",
        (Row("redrawn free doubled", "soft", 19), "T"): "R",
    }
    assert read_chart(file_of(chart_to_csv(Chart("mine", codes)))).codes == codes


@pytest.mark.parametrize(
    ("name", "columns_title", "columns", "label"),
    [
        ("european", "Dealer's up-card", ["2", "3"], "hard 9"),
        ("pontoon", "Cards in the hand", ["2 cards", "3 cards"], "soft 21"),
        ("double-exposure", "Dealer's total (S is soft)", ["4", "5"], "hard 19"),
        ("spanish-21", "Dealer's up-card", ["2", "3"], "hard 16 (5 cards)"),
        ("spanish-21", "Dealer's up-card", ["2", "3"], "doubled hard 17"),
        ("free-bet", "Dealer's up-card", ["2", "3"], "free hard 17"),
    ],
)
def test_a_chart_has_its_games_shape(name, columns_title, columns, label):
    sections = solved(name).chart.to_json()["sections"]
    assert sections[0]["columns_title"] == columns_title
    assert sections[0]["columns"][:2] == columns
    assert label in [row["hand"] for section in sections for row in section["rows"]]


def test_the_legend_is_in_the_games_words():
    chart = solved("pontoon").chart
    assert chart.legend == {"H": "twist", "S": "stick", "D": "buy", "P": "split"}
    assert "twist, or else stick" in chart.footnote
    assert "insure" not in chart.footnote
    assert solved().chart.footnote.endswith("Never insure.")
    assert solved("spanish-21").chart.legend["R"] == "surrender; after a double, rescue"
    assert solved("spanish-21").chart.sections()[-1].title == "Soft totals, after a double"


def test_a_compact_table_leaves_out_what_its_title_says():
    codes = {(Row("doubled 2+1", "hard", 9, 4), ""): "L", (Row("", "hard", 9, 2), ""): "D"}
    table = Chart("mine", codes).sections()[-1].compact()
    assert table.title == "Hard totals, after a double for 2 and then 1 times the bet"
    assert (table.columns, table.rows) == (["4 cards"], [("hard 9", ["L"])])


def choose(codes, row, legal, double_after_split=True):
    chart = Chart("mine", {(each, "6"): code for each, code in codes.items()})
    by_total = row if row.kind in ("hard", "soft") else Row("", "hard", 10, 2)
    return chart.choose(row, "6", legal, by_total=by_total, double_after_split=double_after_split)


@pytest.mark.parametrize(
    ("code", "double_after_split", "action"),
    [
        ("P", False, SPLIT),
        ("Ph", True, SPLIT),
        ("Ph", False, HIT),
        ("Rp", False, SPLIT),
        ("Rps", False, STAND),
        ("Pn", False, DOUBLE),
        ("N", True, DOUBLE),
        ("Rn", True, DOUBLE),
    ],
)
def test_a_pairs_code(code, double_after_split, action):
    pair = Row("", "pair", 5)
    codes = {pair: code, Row("", "hard", 10): "D"}
    assert choose(codes, pair, [HIT, STAND, DOUBLE, SPLIT], double_after_split) == StrategyMove(
        action
    )


def test_a_narrow_row_comes_before_the_wider_ones_that_stand_in_for_it():
    row = Row(section_of((2,), 3, redrawn=True), "hard", 10, 3)
    codes = {}
    for section, code, move in [
        ("doubled", "H", StrategyMove(HIT)),
        ("doubled 2", "S", StrategyMove(STAND)),
        ("redrawn doubled", "L", StrategyMove(DOUBLE, least=True)),
        ("redrawn doubled 2", "D", StrategyMove(DOUBLE)),
    ]:
        codes[Row(section, "hard", 10)] = code
        assert choose(codes, row, [HIT, STAND, DOUBLE]) == move


def test_unequal_cards_with_no_row_go_by_their_total():
    move = choose({Row("", "hard", 10): "S"}, split_row("", [4, 6]), [STAND, SPLIT])
    assert move == StrategyMove(STAND)


def test_only_an_all_hit_first_row_and_an_all_stand_last_row_cover_more(file_of):
    chart = read_chart(file_of(",2,3,4\n8,H,H,H\n17,S,S,Rs\nA2,H,H,D\nA7,S,S,H"))
    assert chart.code(Row("", "hard", 4, 2), "4") == "H"
    assert chart.code(Row("", "hard", 30, 5), "4") == "S"
    for kind, total in [("hard", 12), ("soft", 12), ("soft", 19)]:
        with pytest.raises(InputError, match=f"no action for {kind} {total} against 2"):
            chart.code(Row("", kind, total, 2), "2")


def test_a_chart_with_no_early_rows_surrenders_early_where_it_surrenders():
    chart = read_chart(HERE / "published" / "rh_without_surrender.csv")
    offer = [Action.SURRENDER, Action.DECLINE]
    assert chart.action(Hand("T 6"), Hand("K").cards, offer) is Action.SURRENDER
    assert chart.action(Hand("8 8"), Hand("K").cards, offer) is Action.DECLINE


@pytest.mark.parametrize(("allowed", "action"), [(True, SPLIT), (False, HIT)])
def test_ph_at_the_table_asks_the_game(allowed, action):
    chart = read_chart(HERE / "published" / "ph_needs_double_after_split.csv")
    decision = Hand("4 4"), Hand("5").cards, [HIT, STAND, DOUBLE, SPLIT]
    assert chart.action(*decision, load("blackjack", double_after_split=allowed)) is action
    with pytest.raises(InputError, match="give the game"):
        chart.action(*decision)


def test_a_variants_name_stays_text_in_the_page():
    page = chart_to_html(solve(load("pontoon").named("<script>x</script>")).chart)
    assert "<script>" not in page
    assert "&lt;script&gt;" in page
