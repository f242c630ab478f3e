"""A chart as HTML: a page to print, or tables for a larger page."""

from html import escape

from .chart import Chart
from .printing import Section, color_of

CHART_STYLE = """
.chart { display: flex; flex-wrap: wrap; gap: 1.5em; align-items: flex-start; color: #111 }
.chart, .legend { print-color-adjust: exact; -webkit-print-color-adjust: exact }
.chart table { border-collapse: collapse; break-inside: avoid }
.chart caption { font-weight: bold; text-align: left; padding-bottom: .4em }
.chart td, .chart th { padding: .2em .4em; text-align: center; white-space: nowrap }
.chart .many-columns :is(td, thead th) { padding: .2em }
.chart td, .legend b { border: 1px solid #999; min-width: 1.4em }
.chart tbody th { text-align: right; font-weight: normal }
.chart th[colspan] { font-weight: normal; color: #555 }
.legend b { padding: .1em .5em; margin-right: .4em }
.legend span { display: inline-block; margin: .4em 1.5em .4em 0 }
"""
_MOST_ROOMY_COLUMNS = 16
"""A table with more is set tighter, so that it fits a printed page."""


def chart_to_html(chart: Chart) -> str:
    """A whole page."""
    title = escape(f"Basic strategy for {chart.game}")
    return (
        f'<!doctype html>\n<html lang="en"><meta charset="utf-8"><title>{title}</title>\n'
        f"<style>body {{ font: 11px system-ui, sans-serif; margin: 2em }}{CHART_STYLE}</style>\n"
        f"<h1>{title}</h1>\n<main>{chart_tables(chart)}</main></html>\n"
    )


def chart_tables(chart: Chart) -> str:
    """The legend and the tables, for a page that includes `CHART_STYLE`."""
    legend = "".join(
        f"<span><b {_color(code)}>{escape(code)}</b>{escape(meaning)}</span>"
        for code, meaning in chart.legend.items()
    )
    tables = "".join(_table(section.compact()) for section in chart.sections())
    return (
        f'<p class="legend">{legend}<br>{escape(chart.footnote)}</p>\n'
        f'<div class="chart">{tables}</div>\n'
    )


def _color(code: str) -> str:
    return f'style="background:{color_of(code)}"'


def _table(section: Section) -> str:
    over = f'<th colspan="{len(section.columns)}">{escape(section.columns_title)}</th>'
    headings = "".join(f'<th scope="col">{escape(column)}</th>' for column in section.columns)
    rows = "".join(
        f'<tr><th scope="row">{escape(label)}</th>'
        + "".join(f"<td {_color(code)}>{escape(code)}</td>" for code in cells)
        + "</tr>\n"
        for label, cells in section.rows
    )
    tight = ' class="many-columns"' if len(section.columns) > _MOST_ROOMY_COLUMNS else ""
    return (
        f"<table{tight}><caption>{escape(section.title)}</caption>\n"
        f"<thead><tr><th></th>{over}</tr><tr><th></th>{headings}</tr></thead>\n"
        f"<tbody>{rows}</tbody></table>\n"
    )
