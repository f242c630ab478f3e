"""Whatever a file holds, reading it gives a result or a `CardRulesError`.

Random bytes are refused at the first step, so most examples are real files with some damage.
"""

import contextlib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardrules import CardRulesError, Table, load, read_chart
from cardrules._strategy.charts.csv_format import chart_to_csv
from cardrules._strategy.charts.index_file import indices_to_csv, read_indices

TESTS = Path(__file__).parents[1]
CHARTS = TESTS / "analysis" / "charts"
BLACKJACK = load("blackjack")
PIECES = (
    *',;\t|\n\r"=-+/.()[]{}\\\0 \ufeff\u00b2\u0663',
    *("A", "T", "0", "1", "22", "1/0", "1e999", "9" * 5000, "nan", "null", "true", "-1"),
    *("hard ", "pair ", "split ", "doubled ", "first card ", "early ", " cards", "Surrender"),
)
seeded = settings(derandomize=True, deadline=None)


@st.composite
def damaged(draw, originals):
    content = draw(st.sampled_from(originals))
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(content)))
        lost = draw(st.sampled_from((0, 0, 1, 2, 10, 200)))
        added = draw(st.sampled_from(PIECES).map(str.encode) | st.binary(max_size=3))
        content = content[:start] + added + content[start + lost :]
    return content


def anything_like(*paths):
    return st.binary() | damaged([path.read_bytes() for path in paths])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("files")


@seeded
@given(anything_like(*sorted(CHARTS.glob("published/*sv")), CHARTS / "released" / "pontoon.csv"))
def test_a_chart(folder, content):
    (folder / "any.csv").write_bytes(content)
    with contextlib.suppress(CardRulesError):
        assert chart_to_csv(read_chart(folder / "any.csv")).startswith("hand")


@seeded
@given(anything_like(CHARTS / "illustrious_18.csv"))
def test_an_index_file(folder, content):
    (folder / "any.csv").write_bytes(content)
    with contextlib.suppress(CardRulesError):
        assert indices_to_csv(read_indices(folder / "any.csv")).startswith("hand")


@seeded
@given(anything_like(TESTS / "core" / "golden" / "variant.toml"))
def test_a_variant_file(folder, content):
    (folder / "any.toml").write_bytes(content)
    with contextlib.suppress(CardRulesError):
        assert load(folder / "any.toml").cards


def open_round():
    table = Table(BLACKJACK, seed=1, stack="8 9 8 T 3")
    table.deal(10)
    table.act("split")
    return table.save()


@seeded
@given(st.binary() | damaged([open_round().encode()]), st.booleans())
def test_a_save(content, as_text):
    with contextlib.suppress(CardRulesError):
        table = Table.restore(content.decode("latin-1") if as_text else content, BLACKJACK)
        assert table.round.hand.total == 11
