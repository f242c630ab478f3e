"""HTML for notebooks, in which text stays text.

Every function escapes what it is given, unless that is `Html`. Nothing sets a colour of text or a
background, so that the result reads in light and dark themes. Styles are inline, since a notebook
may drop a style sheet, or apply it to other cells.
"""

from collections.abc import Collection, Iterable, Sequence
from html import escape

_TABLE = (
    "border-collapse: collapse; table-layout: auto; margin: .4em 0; max-width: 60em; "
    "color: inherit; font: inherit"
)
_CELL = "padding: .25em .75em; vertical-align: baseline; border-bottom: 1px solid #8885"


class Html(str):
    """Markup that is already safe. Combine pieces with `join`, since `+` gives plain text."""


def join(parts: Iterable[object]) -> Html:
    """The parts one after another, each as text unless it is `Html`."""
    return Html("".join(part if isinstance(part, Html) else _text(part) for part in parts))


def _text(value: object) -> str:
    # Jupyter reads what lies between two dollar signs as TeX, unless an element separates them.
    return escape(str(value)).replace("$", "<span>$</span>")


def element(name: str, /, *children: object, **attributes: object) -> Html:
    """An element, whose name and attributes' names must be the caller's own and not a user's."""
    written = "".join(f' {key}="{escape(str(value))}"' for key, value in attributes.items())
    return Html(f"<{name}{written}>{join(children)}</{name}>")


def block(*children: object) -> Html:
    """The whole of what a `_repr_html_` returns."""
    # The classes tell MathJax 2 and 3 that there is no TeX inside.
    return element("div", *children, **{"class": "cardrules tex2jax_ignore mathjax_ignore"})


def heading(*children: object) -> Html:
    """The title of a block, or of a part of one."""
    return element("p", element("strong", *children), style="font-size: 1.1em; margin: .6em 0 .3em")


def paragraph(*children: object) -> Html:
    """A sentence or two."""
    return element("p", *children, style="margin: .4em 0")


def table(
    columns: Sequence[object], rows: Iterable[Sequence[object]], numeric: Collection[int] = ()
) -> Html:
    """Rows under column headings. The columns whose places are in `numeric` align to the right."""

    def row(name: str, cells: Sequence[object]) -> Html:
        written = [
            _cell(name, content, "right" if place in numeric else "left")
            for place, content in enumerate(cells)
        ]
        return element("tr", *written)

    head = element("thead", row("th", columns))
    body = element("tbody", *(row("td", cells) for cells in rows))
    return _table(head, body)


def figures(pairs: Iterable[tuple[object, object]]) -> Html:
    """Values, each on a line beside its label."""
    rows = [element("tr", _cell("th", label), _cell("td", value)) for label, value in pairs]
    return _table(element("tbody", *rows))


def _cell(name: str, content: object, side: str = "left") -> Html:
    return element(name, content, style=f"{_CELL}; text-align: {side}")


def _table(*parts: Html) -> Html:
    return element("table", *parts, style=_TABLE)
