"""Charts as people save, type and publish them."""

import json
import re
import warnings

import pytest

from cardrules import InputError, read_chart
from cardrules._strategy.charts import vocabulary
from cardrules._strategy.charts.csv_format import chart_to_csv
from cardrules.analysis import ChartWarning
from tests.analysis.charts.support import HERE, solved
from tests.core.support import run

PUBLISHED = json.loads((HERE / "published" / "expected.json").read_text())["cases"]
CLEAN = (HERE / "released" / "blackjack.csv").read_text()
HEADER = CLEAN.splitlines()[0]


@pytest.mark.parametrize("case", PUBLISHED, ids=lambda case: case["file"])
def test_a_published_form(case):
    solution = solved(**case.get("options", {}))
    path = HERE / "published" / case["file"]
    if case["percent"] is None:
        with pytest.raises(InputError, match=r"no action for (soft|pair)"):
            solution.edge_of(path)
    else:
        assert 100 * solution.edge_of(path) == pytest.approx(case["percent"], abs=1e-7)


def cells_as(text, **codes):
    return re.sub(r"(?<=,)(H|S|Ds|D|P)(?=,|\n)", lambda found: codes.get(found[0], found[0]), text)


def under_headings(text, hard, soft, pair):
    for kind, heading in (("hard", hard), ("soft", soft), ("pair", pair)):
        text = text.replace(f"\n{kind} ", f"\n{heading}\n", 1).replace(f"\n{kind} ", "\n")
    return text


def pairs_as(text, label):
    return re.sub(r"pair (.)", lambda found: label(found[1]), text)


def turned(text):
    rows = [line.split(",") for line in text.splitlines()]
    return "\n".join(",".join(column) for column in zip(*rows, strict=True))


def as_list(text):
    header, *rows = [line.split(",") for line in text.splitlines()]
    return "Player,Dealer,Gain,Action,Type\n" + "".join(
        f"{label.split()[1]},{upcard},0.5,{code},{label.split()[0]}\n"
        for label, *codes in rows
        for upcard, code in zip(header[1:], codes, strict=True)
    )


def side_by_side(text):
    hard = [line for line in text.splitlines() if line.startswith("hard")]
    rest = [line for line in text.splitlines() if line.startswith(("soft", "pair"))]
    hard += ["," * 10] * (len(rest) - len(hard))
    return "\n".join(f"{a},,{b}" for a, b in zip([HEADER, *hard], [HEADER, *rest], strict=True))


FORMS = {
    "Windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "old Mac lines": lambda text: text.replace("\n", "\r"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "Windows-1252": lambda text: text.replace("hard 13,", "hard 13\u201316,").encode("cp1252"),
    "semicolons": lambda text: "sep=;\n" + text.replace(",", ";"),
    "tabs": lambda text: text.replace(",", "\t"),
    "spaces": lambda text: text.replace(",", "   "),
    "Markdown": lambda text: (
        re.sub(r"(?m)^(.+)$", r"| \1 |", text).replace(",", " | ").replace("\n", "\n|---|---|\n", 1)
    ),
    "quoted": lambda text: '"' + text.strip().replace(",", '","').replace("\n", '"\n"') + '"',
    "padded": lambda text: text.replace(",", " ,\u00a0"),
    "a title and margins": lambda text: ",My chart\n,,\n," + text.replace("\n", ",,\n,"),
    "a title with a kind in it": lambda text: (
        "Dealer stands on soft 17\nLate surrender\n" + text.replace("hard ", "")
    ),
    "no corner": lambda text: text.replace("hand,", ""),
    "another corner": lambda text: "Decks,6\n" + text.replace("hand", '"Spieler, 手"'),
    "a repeated header": lambda text: text.replace("pair 2", HEADER + "\npair 2"),
    "numbered lines": lambda text: "".join(
        f"{number or ''},{line}\n" for number, line in enumerate(text.splitlines())
    ),
    "upper case": str.upper,
    "lower case": str.lower,
    "1 for A": lambda text: text.replace(",T,A", ",10,1").replace("pair A", "pair 1"),
    "long headings": lambda text: text.replace(",T,A", ",10/J/Q/K,Dealer Ace"),
    "both values of an ace": lambda text: text.replace(",T,A", ",10,1/11"),
    "section headings": lambda text: under_headings(
        text, "HARD TOTALS", "Soft (ace is 11)", "Pair splitting"
    ),
    "a column of kinds": lambda text: "type," + re.sub(r"(hard|soft|pair) ", r"\1,", text),
    "merged kinds": lambda text: (
        ","
        + under_headings(text, "hard;", "soft;", "pair;")
        .replace("\n", "\n,")
        .replace("\n,hard;\n", "\nhard")
        .replace("\n,soft;\n", "\nsoft")
        .replace("\n,pair;\n", "\npair")
    ),
    "kinds on the right": lambda text: re.sub(r"(hard|soft|pair) (.*)", r"\2,\1", text),
    "letters for kinds": lambda text: re.sub(r"\n(h|s|p)\w+ ", r"\n\1", text),
    "a column of letters for kinds": lambda text: "type," + re.sub(r"\n(.)\w+ ", r"\n\1,", text),
    "a legend with only spaces between entries": lambda text: (
        cells_as(text, P="V", Ds="B") + "H: Hit  V: Split  B = Double or stand"
    ),
    "unquoted pairs": lambda text: pairs_as(text, lambda card: f"{card},{card}"),
    "plural pairs": lambda text: pairs_as(text, lambda card: f"{card}s"),
    "pairs by total": lambda text: pairs_as(
        text, lambda card: f"pair {2 * ('A23456789T'.index(card) + 1)}"
    ),
    "words": lambda text: cells_as(
        text, H="Hit", S="Stay", D="Double Down", Ds="double or stand", P="split"
    ),
    "a legend": lambda text: text + "\nKey\nH,Hit\nDs,Double if allowed otherwise stand\nS = Stand",
    "a legend backwards": lambda text: text + "Hit,H,Stand,S,Double,D",
    "a legend that says less": lambda text: text + "Ds = Double\nP = Split if allowed or else hit",
    "a key to colours": lambda text: cells_as(text, H="Hit", S="Stand") + "Key,Hit,Stand,Split",
    "an x in the corner": lambda text: text.replace("hand", "x"),
    "a legend on the right": lambda text: text.replace("H\n", "H,,H,Hit\n", 1),
    "codes that only a legend gives": lambda text: (
        cells_as(text, S="ST", P="S", Ds="B") + '"S = Split, B = Double (if not allowed, stand)"'
    ),
    "numbers for codes": lambda text: (
        cells_as(text, H="1", S="0", D="2", Ds="3", P="4")
        + "0,Stand\n1,Hit\n2,Double\n3,Double/Stand\n4,Split"
    ),
    "a long sentence": lambda text: "well, " * 150 + "here it is\n" + text,
    "a long sentence, and spaces": lambda text: "very " * 150 + "long\n" + text.replace(",", " "),
    "a legend of codes that are not used": lambda text: text + "X = Leave the table",
    "the rules of the house": lambda text: text + "Double: any two cards\nSurrender,N\nDAS,Y",
    "hands along the top": turned,
    "a line for each cell": as_list,
    "tables side by side": side_by_side,
}


@pytest.mark.parametrize("form", FORMS)
def test_a_form_reads_as_the_clean_file_does(file_of, form):
    clean = read_chart(HERE / "released" / "blackjack.csv")
    assert read_chart(file_of(FORMS[form](CLEAN))).codes == clean.codes


def read_back(file_of, text):
    return chart_to_csv(read_chart(file_of(text))).splitlines()[1:]


@pytest.mark.parametrize(
    ("labels", "first", "last"),
    [
        ("16|H16|Hard16|hard_16|16 hard|16H|16.0|Hard total 16", "hard 16", "hard 16"),
        ("A7|A,7|A:7|a-7|7,A|Ace 7|A+7|S18|18s|Soft 18|soft A7|(A, 7)", "soft 18", "soft 18"),
        ("A,7 (18)|Soft 18 (A7)|18 (A-7)|8/18|8 or 18|1,7|11:7|**A7**", "soft 18", "soft 18"),
        ('8P|16 (8,8)|8,8 (16)|="8-8"', "pair 8", "pair 8"),
        ("14,15,16|16, 15, 14|14/15/16", "hard 14", "hard 16"),
        ("AT|A10|A,K|BJ", "soft 21", "soft 21"),
        ("88|8,8|8-8|8/8|P8|Pair8|pair of 8s|8's|split8|Eights|P8,8", "pair 8", "pair 8"),
        ("22|2,2|twos", "pair 2", "pair 2"),
        ("TT|1010|10,10|K,Q|P10|PT|Tens|split10", "pair T", "pair T"),
        ("AA|A,A|PA|Aces|1111|pair 11|splitA", "pair A", "pair A"),
        ("hard 22", "hard 22", "hard 22"),
        ("13-16|16 - 13|hard 13 to 16|H13-16", "hard 13", "hard 16"),
        ("17+|17 or more|>=17|>16|17 and up", "hard 17", "hard 31"),
        ("8 or less|<9|\u22648|8-", "hard 2", "hard 8"),
        ("A2-A3|A,2 / A,3|soft 13-14|A,2-3", "soft 13", "soft 14"),
        ("A,8-10|A8-A10", "soft 19", "soft 21"),
        ("2,2 3,3|2,2 / 3,3|2-2 & 3-3", "pair 2", "pair 3"),
    ],
)
def test_a_label(file_of, labels, first, last):
    for label in labels.split("|"):
        lines = read_back(file_of, f"hand\t2\t3\n{label}\tH\tS")
        assert (lines[0], lines[-1]) == (f"{first},H,S", f"{last},H,S"), label


@pytest.mark.parametrize(
    ("cells", "code"),
    [
        ("SP|Sp|split|Y|yes|TRUE", "P"),
        ("Sr|SU|Sur|surrender", "R"),
        ("Rh|R/H|Uh|SRH|Surrender if allowed, otherwise hit", "Rh"),
        ("Rp|Usp|R/SP", "Rp"),
        ("DS|D/S|ds|double down/stand", "Ds"),
        ("DD|DB|dbl|Double", "D"),
        ("Ph|P/H|Split if double after split is allowed, otherwise hit", "Ph"),
        ("Y/N|split if DAS", "Pn"),
        ("N|No|FALSE|Don't split|no split", "N"),
    ],
)
def test_a_cell(file_of, cells, code):
    for cell in cells.split("|"):
        assert read_back(file_of, f"hand\t2\t3\n88\t{cell}\tH") == [f"pair 8,{code},H"], cell


@pytest.mark.parametrize(
    ("headings", "column"),
    [
        ("Jack|10/J/Q/K|X10|picture|DT", "T"),
        ("Dealer 7|D7|vs. 7|7.0|Seven|up:7", "7"),
        ("S17|soft 17", "S17"),
    ],
)
def test_a_column(file_of, headings, column):
    for heading in headings.split("|"):
        chart = read_chart(file_of(f"hand,2,{heading}\n16,S,H"))
        assert {column for _, column in chart.codes} == {"2", column}, heading


def test_the_amounts_of_a_doubled_row_are_exact(file_of):
    text = "hand,2,3\ndoubled 2+0.5 hard 16,S,R\ndoubled 16,S,S"
    assert read_back(file_of, text) == ["doubled hard 16,S,S", "doubled 2+1/2 hard 16,S,R"]


def test_a_legend_says_what_a_double_falls_back_on(file_of):
    text = "hand,2,3\nA7,D,d\nD = Double or hit\nd = Double or stand"
    assert read_back(file_of, text) == ["soft 18,Dh,Ds"]


def test_a_table_of_surrenders_goes_before_the_other_moves(file_of):
    surrenders = "Late surrender,8,9,10,A\n16,,SUR,SUR,SUR\n15,N,N,Y,N\n"
    edge = solved(surrender="late").edge_of(file_of(CLEAN + surrenders))
    assert 100 * edge == pytest.approx(0.3332156, abs=1e-7)


def test_n_plays_a_pair_by_its_total(file_of):
    text = re.sub(r"(?m)^pair.*", lambda row: re.sub(",[HSD]", ",N", row[0]), CLEAN)
    assert solved().edge_of(file_of(text)) == solved().basic_house_edge


def test_an_edit_changes_the_edge(file_of):
    edge = solved().edge_of(file_of(CLEAN + "hard 16 (3+ cards),,,,,,,,,S\n"))
    assert solved().house_edge < edge < solved().basic_house_edge


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("hard 12,H,", "hard 12,,", "no action for hard 12 against 2"),
        ("pair 9,P,P,P,P,P,S,P,P,S,S\n", "", "no action for pair 9 against .*Write N"),
        ("hard 12,H,", "hard 12,P,", "P for hard 12 against 2, but blackjack never allows a split"),
        ("hard 12,H,", "hard 12,R,", "never allows a surrender there. Choose from: H, S, D"),
        ("hard 12,H,", "hard 12,X,", "line 10, hard 12 against 2, is 'X', which is no code"),
        ("hard 12,H,", "hard 12,S4,", "is 'S4', which is no code"),
        ("hard 12,H,", "hard 12,d,", "Write D to hit .* or Ds to stand"),
        ("hard 12,H,", "hard 12,ST,", "'S', which charts use in two ways"),
        ("pair 2,", "hard 16 (3+ crds),,,S\npair 2,", "which names no hands"),
        ("hard 12,H,", "hard 12,N,", "Y and N answer only for pairs"),
        ("hard 12,H,", "hard 12,Sd,", "'Sd', but nothing after its S could ever apply"),
        ("hard 12,H,", "hard 12,H/R,", "nothing after its H"),
        ("hard 12,H,", "hard 12,Dhs,", "nothing after its H"),
        ("pair 8,P,", "pair 8,PP,", "nothing after its P"),
        ("hard 12,H,", "hard 12,H,H,", "line 10 has a code in a column with no heading"),
        ("hard 12,", "firm 12,", "line 10 starts with 'firm 12', which names no hands"),
        ("hard 12,", '"9,3",', "names two unequal cards"),
        ("hard 12,", '"2,4,6",', "which names no hands"),
        ("soft 18,", "A7 (17),", "which names no hands"),
        ("pair 2,", "2-Feb,", "turned into a date"),
        ("pair 2,", "2/2/2024,", "turned into a date"),
        ("pair 2,", "2024-02-02 00:00:00,", "turned into a date"),
        ("pair 2,", "45324,", "turned into a date"),
        ("hard 12,", "hard 11,", "line 10 gives H for hard 11 against 2, which already has D"),
        ("soft ", "", "A bare number is a hard total"),
        (",T,", ",Tne,", "the heading 'Tne' is not a column"),
        (",T,A", ",T,Ase", "the heading 'Ase' is not a column"),
        (HEADER, "", "no line has headings"),
    ],
)
def test_a_refusal_names_its_cause(file_of, old, new, message):
    with pytest.raises(InputError, match=message):
        solved().edge_of(file_of(CLEAN.replace(old, new)))


def test_pictures_that_disagree_with_the_ten_are_refused(file_of):
    with pytest.raises(InputError, match="Cards of one value share a column"):
        read_chart(file_of(",9,10,J\n16,H,H,S"))


def test_a_file_that_is_too_long_is_refused(file_of):
    with pytest.raises(InputError, match="over the limit of 5,000 lines"):
        read_chart(file_of(CLEAN * 200))
    with pytest.raises(InputError, match="limit of 300,000 cells"):
        read_chart(file_of("hand,2,3\n" + "2-31 (2+ cards),H,H\n" * 200))


def test_a_row_that_is_too_long_is_refused(file_of):
    with pytest.raises(InputError, match="line 37 is over the limit of 100 columns"):
        read_chart(file_of(CLEAN + "hard 21" + ",S" * 100))


@pytest.mark.parametrize("indent", [None, 2])
def test_json_is_refused_as_json(file_of, indent):
    with pytest.raises(InputError, match="is JSON, but the chart must be CSV"):
        read_chart(file_of(json.dumps(solved().chart.to_json(), indent=indent)))


UNKNOWN_WORDS = (HERE / "published" / "legend_unknown_words.csv").read_text()
TWO_CASES = UNKNOWN_WORDS.partition("\n\n")[0] + "\n"
LEGEND = "h = surrender, otherwise hit\ns = surrender, otherwise stand"


@pytest.mark.parametrize(
    "text",
    [
        TWO_CASES + LEGEND,
        TWO_CASES + LEGEND.replace(" = ", ","),
        TWO_CASES + LEGEND.replace(" = ", ",=,"),
        TWO_CASES + LEGEND.replace("=", "\u2013"),
        TWO_CASES + '"' + "and so on " * 30 + ". " + LEGEND.replace("\n", "; ") + '"',
        TWO_CASES.replace(",", " ") + LEGEND,
        turned(TWO_CASES) + "\n" + LEGEND,
        LEGEND + "\n" + as_list(TWO_CASES),
        as_list(TWO_CASES) + LEGEND,
    ],
    ids=range(9),
)
def test_a_legend_is_read_wherever_it_stands(file_of, text):
    spelt_out = read_chart(file_of(TWO_CASES.replace(",h", ",Rh").replace(",s", ",Rs")))
    assert read_chart(file_of(text)).codes == spelt_out.codes


def test_a_legend_may_make_a_split_depend_on_doubling(file_of):
    text = "hand,2,3\n44,p,P\np = Split if DAS, otherwise hit"
    assert read_back(file_of, text) == ["pair 4,Ph,P"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (UNKNOWN_WORDS, "line 40 says that 'h' means 'give up, otherwise hit', which is not under"),
        (TWO_CASES + "h,give up or hit", "says that 'h' means 'give up or hit'"),
        (TWO_CASES + "h means surrender", "line 37 speaks of the chart's codes"),
        (TWO_CASES + "Surrender or hit,h", "speaks of the chart's codes"),
        (TWO_CASES + "Lower case: surrender if you can", "speaks of the chart's codes"),
        (CLEAN + "D = Double or hit\nD = Double or stand", "line 38 gives 'D' a second meaning"),
        (CLEAN + "d = Double or stand", "explains 'd', but the chart has 'D'"),
        (CLEAN + "hard 16 (3+ cards);H;H;H;H;H;H;H;H;S;H", "speaks of the chart's codes"),
        ("hard 16 (3+ cards),,,,,,,,,S\n" + CLEAN, "line 1 speaks of the chart's codes"),
        (CLEAN + "Surrender hard 16 vs 9 or more", "line 37 gives a play in words"),
    ],
    ids=range(10),
)
def test_a_note_that_may_be_data_is_refused(file_of, text, message):
    with pytest.raises(InputError, match=message):
        read_chart(file_of(text))


@pytest.mark.parametrize(
    "note",
    [
        "Always take insurance",
        "Take insurance",
        "Insure a blackjack",
        "Stand on 16 with three or more cards",
        '"With 16, stand"',
        "16: stand",
        "Split aces and eights",
        "Never split 5s",
        "Double A7",
        "Always surrender if allowed",
        "Six decks; always split aces",
        "insurance,,,,,,,,,,Y\nNever take insurance",
    ],
)
def test_a_play_in_words_is_refused(file_of, note):
    with pytest.raises(InputError, match="gives a play in words"):
        read_chart(file_of(CLEAN + note))


@pytest.mark.parametrize(
    "note",
    [
        "6 decks, dealer hits soft 17, double after split, late surrender",
        "4-8 decks, stand on soft 17",
        "Double any two cards; split to 4 hands; split aces get one card",
        "Insurance pays 2 to 1",
        "Never take insurance.",
        "Double Exposure",
        "N = Don't split",
    ],
)
def test_a_note_on_the_tables_rules_is_passed_over(file_of, note):
    assert read_chart(file_of(f"{note}\n{CLEAN}")).codes == read_chart(file_of(CLEAN)).codes


PLAIN_D = CLEAN.replace("Ds", "D")


def test_a_plain_double_on_soft_18_is_pointed_out(file_of):
    with pytest.warns(ChartWarning, match="plain D for soft 18 against 3, so that hand hits"):
        assert solved().edge_of(file_of(PLAIN_D)) > solved().basic_house_edge


@pytest.mark.parametrize("command", ["edge --json --chart", "simulate --rounds 1000 --strategy"])
def test_a_command_points_out_a_plain_double(file_of, command):
    done = run(f"{command} {file_of(PLAIN_D)} blackjack")
    assert done.exit_code == 0
    assert done.stderr.count("Write Ds to stand, or Dh to hit.\n") == 1
    assert ".py" not in done.stderr


def test_a_chart_that_leaves_no_doubt_gets_no_warning(file_of):
    with warnings.catch_warnings(record=True, action="always") as issued:
        read_chart(file_of(CLEAN.replace("Ds", "Dh")))
        read_chart(file_of(PLAIN_D + "D = Double, or else hit"))
        for path in HERE.glob("released/*.csv"):
            read_chart(path)
    assert issued == []


def test_the_docs_list_every_word_that_is_read():
    page = (HERE.parents[2] / "docs" / "charts.md").read_text(encoding="utf-8")
    listed = set(re.findall("`([^`\n]+)`", page.lower()))
    words = set()
    for name, group in vars(vocabulary).items():
        if name in ("MOVES", "INDEX_HEADINGS"):
            words.update(*group.values())
        elif name.isupper() and isinstance(group, tuple | list | dict):
            words.update(group)
    assert {"bj", "zap"} < words
    assert words - listed == set()
