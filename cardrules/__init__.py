"""Write a rule once, as a hook: play it, test it, solve it and simulate it."""

import importlib
from typing import TYPE_CHECKING, Any

from . import options
from .cards import STANDARD_DECK, Card, format_cards, parse_cards
from .errors import (
    CardRulesError,
    IllegalActionError,
    InputError,
    MissingExtraError,
    OutOfCardsError,
    PluginError,
    SaveError,
    UnsolvableError,
    require_extra,
)
from .hands import Hand
from .hooks import (
    Action,
    HiddenCards,
    Insurance,
    Outcome,
    SplitAces,
    Staker,
    Tier,
    Upcards,
    hookimpl,
)
from .play import events
from .play.engine import Phase
from .play.events import Result, SideResult
from .play.explanation import explain
from .play.round import Round
from .play.table import Table
from .play.view import View
from .plugins.loader import load_plugin
from .referee import Reason
from .registry import games, house_rule, house_rules, load
from .rulesheet import rule_sheet
from .shoe import Shoe
from .side_bets import SideBet
from .variant import Variant

if TYPE_CHECKING:
    from .analysis import compare as compare
    from .analysis import read_chart as read_chart
    from .analysis import solve as solve
    from .simulation import Count as Count
    from .simulation import simulate as simulate

# These need the analysis extra, and are slow to import.
_LAZY = dict.fromkeys(("compare", "read_chart", "solve"), "analysis")
_LAZY |= dict.fromkeys(("Count", "simulate"), "simulation")


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    try:
        return getattr(importlib.import_module(f".{_LAZY[name]}", __name__), name)
    except MissingExtraError:
        # The name still imports, so that a program which never calls it runs without the extra.
        return lambda *_, **__: require_extra("analysis")


__all__ = [
    "STANDARD_DECK",
    "Action",
    "Card",
    "CardRulesError",
    "Hand",
    "HiddenCards",
    "IllegalActionError",
    "InputError",
    "Insurance",
    "MissingExtraError",
    "OutOfCardsError",
    "Outcome",
    "Phase",
    "PluginError",
    "Reason",
    "Result",
    "Round",
    "SaveError",
    "Shoe",
    "SideBet",
    "SideResult",
    "SplitAces",
    "Staker",
    "Table",
    "Tier",
    "UnsolvableError",
    "Upcards",
    "Variant",
    "View",
    "events",
    "explain",
    "format_cards",
    "games",
    "hookimpl",
    "house_rule",
    "house_rules",
    "load",
    "load_plugin",
    "options",
    "parse_cards",
    "rule_sheet",
]
