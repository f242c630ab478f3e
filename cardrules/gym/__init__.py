"""A Gymnasium environment for any variant. It needs the `gym` extra."""

from ..errors import require_extra

require_extra("gym")

import gymnasium  # noqa: E402

from ._observations import PHASES, Observation  # noqa: E402
from ._table_env import ACTIONS, TableEnv  # noqa: E402

__all__ = ["ACTIONS", "PHASES", "Observation", "TableEnv"]

gymnasium.register("cardrules/Table-v0", f"{__name__}:TableEnv", kwargs={"game": "blackjack"})
