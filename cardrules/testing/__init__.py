"""Property-test any variant in one call.

The submodules `strategies` and `machine` hold the parts for writing Hypothesis tests of your own.
"""

from .check import PROFILES, check_variant
from .invariants import Invariant
from .report import InvariantError, Report, Slip, SlipWarning
from .round_checker import INVARIANTS, check_round
from .script import Script, history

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
