"""Property-test any variant in one call.

The submodules `strategies` and `machine` hold the parts for writing Hypothesis tests of your own.
"""

from .checking import PROFILES, check_variant
from .examining import INVARIANTS, check_round
from .findings import InvariantError, Report, Slip, SlipWarning
from .invariants import Invariant
from .trials import Script, history

__all__ = [
    "INVARIANTS",
    "PROFILES",
    "Invariant",
    "InvariantError",
    "Report",
    "Script",
    "Slip",
    "SlipWarning",
    "check_round",
    "check_variant",
    "history",
]
