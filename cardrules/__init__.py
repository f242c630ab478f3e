"""Write a rule once, as a hook: play it, test it, solve it and simulate it."""

import importlib
import os
from typing import TYPE_CHECKING, Any

from .errors import MissingExtraError, require_extra

if TYPE_CHECKING:
    from . import options
    from .analysis import compare as compare
    from .analysis import read_chart as read_chart
    from .analysis import solve as solve
    from .cards import STANDARD_DECK, Card, format_cards, parse_cards
    from .errors import (
        CardRulesError,
        IllegalActionError,
        InputError,
        OutOfCardsError,
        PluginError,
        SaveError,
        UnsolvableError,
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
    from .rulesheet import RuleSheet, Topic, rule_sheet
    from .shoe import Shoe
    from .side_bets import SideBet
    from .simulation import Count as Count
    from .simulation import simulate as simulate
    from .variant import Variant

# Each name is imported on first use, so that a command pays only for what it needs.
_NAMES_BY_MODULE = {
    "analysis": ("compare", "read_chart", "solve"),
    "cards": ("STANDARD_DECK", "Card", "format_cards", "parse_cards"),
    "errors": (
        "CardRulesError",
        "IllegalActionError",
        "InputError",
        "MissingExtraError",
        "OutOfCardsError",
        "PluginError",
        "SaveError",
        "UnsolvableError",
    ),
    "hands": ("Hand",),
    "hooks": (
        "Action",
        "HiddenCards",
        "Insurance",
        "Outcome",
        "SplitAces",
        "Staker",
        "Tier",
        "Upcards",
        "hookimpl",
    ),
    "play.engine": ("Phase",),
    "play.events": ("Result", "SideResult"),
    "play.explanation": ("explain",),
    "play.round": ("Round",),
    "play.table": ("Table",),
    "play.view": ("View",),
    "plugins.loader": ("load_plugin",),
    "referee": ("Reason",),
    "registry": ("games", "house_rule", "house_rules", "load"),
    "rulesheet": ("RuleSheet", "Topic", "rule_sheet"),
    "shoe": ("Shoe",),
    "side_bets": ("SideBet",),
    "simulation": ("Count", "simulate"),
    "variant": ("Variant",),
}
_MODULE_OF = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names}
_MODULES = {"events": "play.events", "options": "options"}

# Git checks the link cardrules/variants out as a plain file where links are off, as on Windows.
if os.path.isfile(os.path.join(__path__[0], "variants")):
    __path__.append(os.path.dirname(__path__[0]))


def _import_name(name: str) -> Any:
    if name in _MODULES:
        return importlib.import_module(f".{_MODULES[name]}", __name__)
    if name == "play":
        _import_name("events")  # So that `cardrules.play.events` needs no import of its own.
        return globals()[name]
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    try:
        module = importlib.import_module(f".{_MODULE_OF[name]}", __name__)
    except MissingExtraError:
        # The name still imports, so that a program which never calls it runs without the extra.
        return lambda *_, **__: require_extra("analysis")
    globals()[name] = getattr(module, name)
    return globals()[name]


if not TYPE_CHECKING:  # A type checker would then accept any misspelt name.
    __getattr__ = _import_name


def __dir__() -> list[str]:
    return sorted({*globals(), *_MODULE_OF, *_MODULES})


# The names that need the analysis extra are left out, so that `import *` stays quick.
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
    "RuleSheet",
    "SaveError",
    "Shoe",
    "SideBet",
    "SideResult",
    "SplitAces",
    "Staker",
    "Table",
    "Tier",
    "Topic",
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
