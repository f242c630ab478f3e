"""`cardrules report`, and the par sheet behind it."""

import json
import math
import statistics
from html.parser import HTMLParser

import pytest
from click.testing import CliRunner

from cardrules import Count, SideBet, games, hookimpl, house_rule, load, solve
from cardrules.cli import main
from cardrules.report import par_sheet, par_sheet_to_html
from cardrules.report._page import _bounds
from cardrules.report._summary import findings, headlines

MARKUP = '<img src=x onerror="alert(1)">{{ 7 * 7 }}$\\x$'
UNSOLVABLE = """
from cardrules import hookimpl

@hookimpl
def payout(hand, dealer):
    return 5 if [card.value for card in hand] == [card.value for card in dealer] else None

def cautious(hand, upcards):
    return "hit" if hand.total < 12 else "stand"
"""


class Page(HTMLParser):
    """A page's text and tags, as a browser would find them."""

    def __init__(self, html):
        super().__init__()
        self.text = ""
        self.tags = []
        self.feed(html)

    def handle_data(self, data):
        self.text += data

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))


def report(*arguments, status=0):
    result = CliRunner().invoke(main, ["report", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


@pytest.fixture(scope="module")
def sheet():
    game = load("blackjack", max_hands=2).with_rules(house_rule("lucky-ladies"))
    return par_sheet(game, rounds=5 * 10**6)


def test_the_results_of_a_round_match_eric_farmers_analyser(sheet):
    figures = sheet.to_json()
    error = figures["standard_deviation_error"]
    assert figures["standard_deviation"] == pytest.approx(1.14654006, abs=4 * error)
    for net, chance in {"-1": 0.434424537, "3/2": 0.045322988, "2": 0.059166548}.items():
        assert figures["distribution"][net] == pytest.approx(
            chance, abs=4 * math.sqrt(chance / 5e6)
        )


@pytest.mark.slow
def test_the_standard_deviations_error_is_its_spread_over_seeds():
    game = load("seventeen-and-four")
    sheets = [par_sheet(game, rounds=20_000, seed=seed).figures for seed in range(40)]
    spread = statistics.stdev(each["standard_deviation"] for each in sheets)
    assert sheets[0]["standard_deviation_error"] == pytest.approx(spread, rel=0.35)


def test_each_figure_has_its_method(sheet):
    figures = json.loads(json.dumps(sheet.to_json(), allow_nan=False))
    solution = solve(load("blackjack", max_hands=2).with_rules(house_rule("lucky-ladies")))
    assert figures["house_edge"] == figures["fresh_shoe"]["exact_house_edge"] == solution.house_edge
    ladies = figures["side_bets"]["lucky-ladies"]
    assert ladies["house_edge"] == solution.side_bets["lucky-ladies"].house_edge
    assert (ladies["method"], figures["methods"]["counting"]) == ("exact", "simulated")
    for line in headlines(figures):
        assert bool(line.error) == (line.method == "simulated")


def test_a_counter_beats_blackjack_and_lucky_ladies(sheet):
    assert sheet.figures["count"]["tags"] == "hi-lo"
    assert sheet.figures["count"]["insure_at"] == 3
    found = findings(sheet.figures)
    assert found[0].startswith("Counting beats the game")
    assert found[1].startswith("Counting beats lucky-ladies")


def test_the_page_is_whole_and_needs_no_other_file(sheet):
    page = Page(par_sheet_to_html(sheet))
    for words in ("Split aces", "Basic strategy", "Effects of removal", "Index plays", "1000:1"):
        assert words in page.text
    assert f"{sheet.figures['house_edge']:.4%}" in page.text
    sources = [attributes["src"] for _, attributes in page.tags if "src" in attributes]
    assert len(sources) == 4
    assert all(source.startswith("data:image/svg+xml") for source in sources)


def test_users_text_stays_text():
    class Markup:
        @hookimpl
        def side_bets(self):
            return [SideBet("<b>bet</b>", lambda hand: MARKUP if hand.soft else None, {MARKUP: 5})]

        @hookimpl
        def action_name(self, action):
            return f"<script>{action}"

    game = load("blackjack", penetration=0, max_hands=1).with_rules(Markup()).named(MARKUP)
    page = Page(par_sheet_to_html(par_sheet(game, rounds=1000)))
    for text in (MARKUP, "<b>bet</b>", "<script>hit"):
        assert text in page.text
    assert not [tag for tag, attributes in page.tags if tag == "script" or "onerror" in attributes]


def test_a_game_that_is_shuffled_every_round_is_not_counted(tmp_path):
    path = tmp_path / "sheet.html"
    result = report("seventeen-and-four", "--rounds", 1000, "--html", path, "--json")
    figures = json.loads(result.stdout)
    assert figures["counting"] is None
    assert figures["left_out"]["counting"] in Page(path.read_text(encoding="utf-8")).text
    assert (figures["game"], figures["seed"]) == ("seventeen-and-four", 1)
    assert "Solving the game" in result.stderr


def test_a_page_replaces_only_an_earlier_report(tmp_path):
    path = tmp_path / "sheet.html"
    command = ("seventeen-and-four", "--rounds", 1000, "--html", path)
    path.write_text("mine")
    assert "--force" in report(*command, status=2).stderr
    assert path.read_text() == "mine"
    assert "exact" in report(*command, "--force").stdout
    first = path.read_bytes()
    report(*command)
    assert path.read_bytes() == first


@pytest.mark.slow
def test_a_game_that_cannot_be_solved_has_only_what_is_true_of_it(tmp_path):
    plugin = tmp_path / "ladder.py"
    plugin.write_text(UNSOLVABLE)
    path = tmp_path / "sheet.html"
    command = ("blackjack", "--rule", "perfect-pairs", "--plugin", plugin, "--html", path, "--json")

    bare = json.loads(report(*command).stdout)
    assert (bare["house_edge"], bare["chart"], bare["methods"]) == (None, None, {})
    assert "ladder.payout" in Page(path.read_text(encoding="utf-8")).text

    strategy = f"{plugin}:cautious"
    played = json.loads(report(*command, "--strategy", strategy, "--rounds", 2000).stdout)
    assert played["methods"]["house_edge"] == "simulated"
    assert played["side_bets"]["perfect-pairs"]["method"] == "simulated"
    assert "House edge on perfect-pairs" in Page(path.read_text(encoding="utf-8")).text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--html no/such/folder.html", "there is no folder"),
        ("--html --json", "a file to write"),
        ("--rounds 5", "rounds is '5'"),
        ("--count hi-low", "hi-lo"),
        ("--strategy mine.xlsx", "is a workbook"),
    ],
)
def test_bad_input_is_refused_before_any_work(arguments, message):
    errors = report("blackjack", *arguments.split(), status=2).stderr
    assert message in errors
    assert "Solving" not in errors


@pytest.mark.slow
@pytest.mark.parametrize("name", games())
def test_every_game_has_a_sheet(name):
    sheet = par_sheet(load(name), rounds=10**6, count=Count("ko") if name == "european" else None)
    check = json.loads(json.dumps(sheet.to_json(), allow_nan=False))["fresh_shoe"]
    assert abs(check["house_edge"] - check["exact_house_edge"]) < 4 * check["standard_error"]
    assert f"<h1>{name}</h1>" in par_sheet_to_html(sheet)


def test_a_line_that_no_cards_reach_has_a_warning():
    game = load("blackjack", decks=1, penetration=0).with_rules(house_rule("perfect-pairs"))
    sheet = par_sheet(game, rounds=1000)
    assert sheet.to_json()["side_bets"]["perfect-pairs"]["warnings"]
    assert "<p>Warning: " in par_sheet_to_html(sheet)


@pytest.mark.slow
def test_with_two_hands_the_range_of_the_win_is_a_share_of_both_bets():
    game = load("blackjack-switch", max_hands=1, penetration=0)
    sheet = par_sheet(game, rounds=10**4)
    rounds, low, high = _bounds(sheet)[0]
    per_bet = sheet.figures["standard_deviation"] / 2
    assert 0.6 < per_bet < 1
    assert high - low == pytest.approx(2 * 1.96 * per_bet / rounds**0.5, rel=1e-3)
