import functools

import pytest

from cardrules import InputError, games, load, read_chart, solve
from cardrules.analysis.charts.csv_format import chart_to_csv
from cardrules.analysis.charts.html_format import chart_to_html


@functools.cache
def solved(name="blackjack", **options):
    return solve(load(name, **options))


@pytest.fixture
def edge_of(tmp_path):
    def edge(text, solution=None):
        (tmp_path / "chart.csv").write_bytes(text.encode())
        return (solution or solved()).edge_of(read_chart(tmp_path / "chart.csv"))

    return edge


@pytest.mark.parametrize(
    ("name", "options"), [*((g, {}) for g in games()), ("blackjack", {"surrender": "early"})]
)
def test_a_chart_reads_back_from_csv(edge_of, name, options):
    solution = solved(name, **options)
    assert edge_of(chart_to_csv(solution.chart), solution) == solution.basic_house_edge
    assert -1e-12 < solution.basic_house_edge - solution.house_edge < 2e-4


@pytest.mark.parametrize(
    ("name", "columns", "label"),
    [
        ("european", ["2", "3"], "hard 9"),
        ("pontoon", ["2 cards", "3 cards"], "soft 21"),
        ("double-exposure", ["4", "5"], "hard 19"),
        ("spanish-21", ["2", "3"], "hard 16 (5 cards)"),
        ("spanish-21", ["2", "3"], "doubled hard 17"),
        ("free-bet", ["2", "3"], "free hard 17"),
    ],
)
def test_a_chart_has_its_games_shape(name, columns, label):
    sections = solved(name).chart.sections()
    assert sections[0].columns[:2] == columns
    assert label in [row for section in sections for row, _ in section.rows]


SAVES = {
    "Windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "semicolons": lambda text: "sep=;\n" + text.replace(",", ";"),
    "tabs": lambda text: text.replace(",", "\t"),
    "quoted": lambda text: '"' + text.strip().replace(",", '","').replace("\n", '"\n"') + '"',
    "a title and margins": lambda text: ",My chart\n,,\n," + text.replace("\n", ",,\n,"),
    "an empty corner": lambda text: text.replace("hand", ""),
    "another corner": lambda text: "Decks,6\n" + text.replace("hand", '"Spieler, 手"'),
    "a repeated header": lambda text: text.replace("pair 2", text.split()[0] + "\npair 2"),
    "upper case": str.upper,
    "10 for T": lambda text: text.replace(",T,", ",10,").replace("pair T", "pair 10"),
    "spaces": lambda text: text.replace(",", " ,\u00a0"),
    "a range": lambda text: text.replace("hard 17,", "hard 17+,").replace(
        "hard 13,", "hard 13-16,"
    ),
}


@pytest.mark.parametrize("save", SAVES)
def test_a_chart_reads_as_a_spreadsheet_saves_it(edge_of, save):
    assert edge_of(SAVES[save](chart_to_csv(solved().chart))) == solved().basic_house_edge


def test_an_edit_changes_the_edge(edge_of):
    text = chart_to_csv(solved().chart) + "hard 16 (3+ cards),,,,,,,,,S\n"
    assert solved().house_edge < edge_of(text) < solved().basic_house_edge


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("hard 12,H,", "hard 12,,", "no action for hard 12 against 2"),
        ("pair 9,P,P,P,P,P,S,P,P,S,S\n", "", "no action for pair 9 against"),
        ("hard 12,H,", "hard 12,P,", "P for hard 12 against 2, but blackjack never allows a split"),
        ("hard 12,H,", "hard 12,R,", "never allows a surrender there. Choose from: H, S, D"),
        ("hard 12,H,", "hard 12,X,", "line 10, hard 12 against 2, is 'X', which is no code"),
        ("hard 12,H,", "hard 12,d,", "Write D to hit .* or Ds to stand"),
        ("hard 12,H,", "hard 12,H,H,", "line 10 has 'H' in a column with no heading"),
        ("hard 12,", "firm 12,", "line 10 starts with 'firm 12'"),
        ("hard 12,", "hard 11,", "line 10 gives H for hard 11 against 2, which already has D"),
        (",T,", ",Q,", "the heading 'Q' is not a column"),
        ("hand,2,3,4,5,6,7,8,9,T,A", "", "no line has headings"),
        ("hand,", "", "line 2 has 'H' in a column with no heading"),
    ],
)
def test_a_missing_or_illegal_cell_is_named(edge_of, old, new, message):
    with pytest.raises(InputError, match=message):
        edge_of(chart_to_csv(solved().chart).replace(old, new))


def test_a_variants_name_stays_text_in_the_page():
    page = chart_to_html(solve(load("pontoon").named("<script>x</script>")).chart)
    assert "<script>" not in page
    assert "&lt;script&gt;" in page
    assert "twist" in page
