"""Property-test any variant in one call.

The submodules `strategies` and `machine` hold the parts for writing Hypothesis tests of your own.
"""

from ._aims import Aim, aims
from ._check import PROFILES, check_variant
from ._invariants import Invariant
from ._report import InvariantError, Report, Slip, SlipWarning
from ._round_checker import INVARIANTS, check_round
from ._script import Script, history

__all__ = [
    "INVARIANTS",
    "PROFILES",
    "Aim",
    "Invariant",
    "InvariantError",
    "Report",
    "Script",
    "Slip",
    "SlipWarning",
    "aims",
    "check_round",
    "check_variant",
    "history",
]
