"""A chart as a notebook shows it. Unlike the printed page, it cannot count on a style sheet."""

from ..._html import Html, element, join, paragraph
from .printing import Layout, Section, color_of

_CELL = "padding: .15em .45em; white-space: nowrap; line-height: 1.4"
_SIDE_BY_SIDE = "display: flex; flex-wrap: wrap; gap: .5em 1.5em; align-items: flex-start"
_TABLE = "border-collapse: collapse; table-layout: auto; margin: 0; color: inherit; font: inherit"


def chart_in_notebook(layout: Layout) -> Html:
    """The tables, and then their legend."""
    tables = [_table(section.compact()) for section in layout.sections()]
    legend = [
        element("span", _code("b", code), f" {meaning}", style="white-space: pre")
        for code, meaning in layout.legend().items()
    ]
    return join(
        [
            element("div", *tables, style=_SIDE_BY_SIDE),
            element("div", *legend, style=f"{_SIDE_BY_SIDE}; margin: .8em 0"),
            paragraph(layout.footnote()),
        ]
    )


def _code(name: str, code: str) -> Html:
    # The text's colour is set too, since a dark theme's would not show on these backgrounds.
    colors = f"color: #111; background: {color_of(code)}; border: 1px solid #999"
    return element(name, code, style=f"{_CELL}; text-align: center; {colors}")


def _label(text: str, side: str = "center", columns: int = 1) -> Html:
    style = f"{_CELL}; text-align: {side}; font-weight: normal"
    return element("th", text, style=style, colspan=columns)


def _table(section: Section) -> Html:
    caption_style = "caption-side: top; font-weight: bold; text-align: left"
    caption = element("caption", section.title, style=caption_style)
    over = element("tr", _label(""), _label(section.columns_title, columns=len(section.columns)))
    headings = element("tr", _label(""), *map(_label, section.columns))
    rows = [
        element("tr", _label(label, "right"), *(_code("td", code) for code in codes))
        for label, codes in section.rows
    ]
    head = element("thead", over, headings)
    return element("table", caption, head, element("tbody", *rows), style=_TABLE)
