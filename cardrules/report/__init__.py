"""The par sheet of a game: `par_sheet` gathers its figures, and `par_sheet_to_html` lays them out.

It needs the `analysis` extra.
"""

from ..errors import require_extra

require_extra("analysis")

from ._page import par_sheet_to_html  # noqa: E402
from ._par_sheet import ParSheet, par_sheet  # noqa: E402

__all__ = ["ParSheet", "par_sheet", "par_sheet_to_html"]
