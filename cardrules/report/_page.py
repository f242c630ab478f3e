"""A par sheet as one printable page, which needs no other file."""

import math
from fractions import Fraction

import jinja2
from markupsafe import Markup

from .._strategy.charts.html_format import CHART_STYLE, chart_tables
from ..amounts import money_text
from . import _images as plots
from . import _summary as summary
from ._countability import RISK_OF_RUIN
from ._par_sheet import ParSheet

GENERATOR = '<meta name="generator" content="cardrules report">'
"""Marks a file as a par sheet, which a later one may replace."""

_LENGTHS_OF_PLAY = (10**3, 10**4, 10**5, 10**6, 10**7)
_DEVIATIONS_FOR_95_PERCENT = 1.96


def par_sheet_to_html(sheet: ParSheet) -> str:
    """The page. Whatever the game or its plugins say is written as text.

    :param sheet: what :func:`par_sheet` gives.

    >>> from cardrules import load
    >>> from cardrules.report import par_sheet
    >>> sheet = par_sheet(load("pontoon-online").named("<mine>"), rounds=1000)
    >>> "<h1>&lt;mine&gt;</h1>" in par_sheet_to_html(sheet)
    True
    """
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "percent": summary.percent,
        "number": _number,
        "signed": _signed,
        "roughly": _roughly,
        "one_in": _one_in,
    }
    figures = sheet.figures
    return environment.get_template("par_sheet.html").render(
        **figures,
        generator=Markup(GENERATOR),
        chart_style=Markup(CHART_STYLE),
        chart_tables=Markup(chart_tables(sheet.chart)) if sheet.chart else None,
        headlines=summary.headlines(figures),
        findings=summary.findings(figures),
        results_run=summary.results_run(figures),
        results=_result_rows(figures["distribution"] or {}),
        bounds=_bounds(sheet),
        risk_of_ruin=RISK_OF_RUIN,
        share_error=summary.share_error,
        wins_clearly=summary.wins_clearly,
        plots=plots,
    )


def _number(figure: float | None, form: str = ",.0f") -> str:
    return "-" if figure is None else format(figure, form)


def _signed(figure: float) -> str:
    return f"{figure:+g}" if figure else "0"


def _roughly(figure: float | None) -> str:
    """To two significant figures."""
    return "-" if figure is None else _number(float(f"{figure:.2g}"))


def _one_in(chance: float | None) -> str:
    if not chance:
        return "-"
    return f"{1 / chance:,.1f}" if chance > 0.001 else f"{1 / chance:,.0f}"


def _result_rows(distribution: dict[str, float]) -> list[tuple[str, float]]:
    """Each net and its share, with the rare ones as one row."""
    rows = [
        (money_text(Fraction(net), signed=True), share)
        for net, share in distribution.items()
        if share >= plots.RAREST_RESULT
    ]
    if rare := sum(share for share in distribution.values() if share < plots.RAREST_RESULT):
        rows.append(("Any other", rare))
    return rows


def _bounds(sheet: ParSheet) -> list[tuple[int, float, float]]:
    """For some numbers of rounds, the range in which the house's share falls 95 times in 100."""
    figures = sheet.figures
    if (run := summary.results_run(figures)) is None:
        return []
    edge = run.get("exact_house_edge", run["house_edge"])
    deviation = figures["standard_deviation"]
    assert deviation is not None
    bounds = []
    for rounds in _LENGTHS_OF_PLAY:
        margin = _DEVIATIONS_FOR_95_PERCENT * deviation / run["bets"] / math.sqrt(rounds)
        bounds.append((rounds, edge - margin, edge + margin))
    return bounds
