"""A chart as a page to print."""

from html import escape

from .chart import NEVER, Chart, Section

COLOURS = {
    "H": "#f4f1ea",
    "S": "#f6d55c",
    "D": "#7cc6a4",
    "P": "#8db8e8",
    "R": "#f09a8f",
    "N": "#f4f1ea",
    NEVER: "#ffffff",
}

_STYLE = """
body { font: 11px system-ui, sans-serif; margin: 2em; print-color-adjust: exact }
main { display: flex; flex-wrap: wrap; gap: 1.5em; align-items: flex-start }
table { border-collapse: collapse; break-inside: avoid }
caption { font-weight: bold; text-align: left; padding-bottom: .4em }
td, th { padding: .25em .5em; text-align: center; white-space: nowrap }
td, b { border: 1px solid #999; min-width: 1.4em }
tbody th { text-align: right; font-weight: normal }
b { padding: .1em .5em; margin-right: .4em }
p span { display: inline-block; margin: .4em 1.5em .4em 0 }
"""


def chart_to_html(chart: Chart) -> str:
    title = escape(f"Basic strategy for {chart.game}")
    legend = "".join(
        f"<span><b {_colour(code)}>{code}</b>{escape(meaning)}</span>"
        for code, meaning in chart.legend.items()
    )
    return (
        f'<!doctype html>\n<html lang="en"><meta charset="utf-8"><title>{title}</title>\n'
        f"<style>{_STYLE}</style>\n<h1>{title}</h1>\n<p>{legend}</p>\n"
        f"<main>{''.join(map(_table, chart.sections()))}</main></html>\n"
    )


def _colour(code: str) -> str:
    return f'style="background:{COLOURS[code[0]]}"'


def _table(section: Section) -> str:
    heads = "".join(f'<th scope="col">{escape(column)}</th>' for column in section.columns)
    rows = "".join(
        f'<tr><th scope="row">{escape(label)}</th>'
        + "".join(f"<td {_colour(code)}>{code}</td>" for code in cells)
        + "</tr>\n"
        for label, cells in section.rows
    )
    return (
        f"<table><caption>{escape(section.title)}</caption>\n"
        f"<thead><tr><th></th>{heads}</tr></thead>\n<tbody>{rows}</tbody></table>\n"
    )
