"""Whether the rules that a save records are those of a game.

A save holds each plugin's fingerprint. In format 1, that has no class constants, and does have
private names and machinery, such as a logger.
"""

from collections.abc import Mapping
from typing import Any

from .._plugins.fingerprint import CONSTANTS, as_data
from .._variant import Variant
from ..errors import CardRulesError, quote
from ..options import options_of


def rules_difference(saved: Mapping[str, Any], game: Variant) -> str | None:
    """How the rules that a save records differ from a game's, or None if they are the same.

    An option that the save lacks was added since, so it is taken at its default.
    """
    given = game.identity
    if saved["game"] != given["game"]:
        return f"it is of {quote(saved['game'])}, not {quote(given['game'])}"
    saved_names = ", ".join(plugin["name"] for plugin in saved["plugins"])
    given_names = ", ".join(plugin["name"] for plugin in given["plugins"])
    if saved_names != given_names:
        return f"its plugins were {saved_names}, not {given_names}"
    for old, new, plugin in zip(saved["plugins"], given["plugins"], game.plugins, strict=True):
        if change := _plugin_difference(old, new, plugin):
            return f"{new['name']}'s {change}"
    return None


def saved_options(saved: Mapping[str, Any], game: Variant) -> dict[str, str]:
    """The options that make a game into the one that a save records, if options are enough."""
    changes = {}
    try:
        for old, plugin in zip(saved["plugins"], game.plugins, strict=False):
            for name, option in options_of(plugin).items():
                was: Any = option.domain.read(old["parameters"].get(name, option.default), name)
                if was != option.value:
                    changes[name] = option.domain.write(was)
        is_enough = not rules_difference(saved, game.with_options(**changes))
    except CardRulesError:
        return {}
    return changes if is_enough else {}


def _plugin_difference(old: Mapping[str, Any], new: Mapping[str, Any], plugin: object) -> str:
    defaults = {name: as_data(option.default, 1) for name, option in options_of(plugin).items()}
    was = {**defaults, **old["parameters"], "version": old["version"]}
    now = {**new["parameters"], "version": new["version"]}
    if CONSTANTS in old:
        was = {**old[CONSTANTS], **was}
        now = {**new[CONSTANTS], **now}
        changed = [name for name in was | now if was.get(name) != now.get(name)]
    else:
        changed = _changed_since_format_1(was, now)
    if not changed:
        return ""
    name = changed[0]
    change = f"{name} was {quote(was.get(name))}, not {quote(now.get(name))}"
    if isinstance(getattr(plugin, name, None), list | dict | set):
        change += f" (a log or a cache belongs under a private name, such as _{name})"
    return change


def _changed_since_format_1(was: dict[str, Any], now: dict[str, Any]) -> list[str]:
    """The names whose data differs, apart from what only one of the two formats records."""
    return [
        name
        for name in was | now
        if name != CONSTANTS
        and (name in now or not name.startswith("_"))
        and not _fits_format_1(was.get(name), now.get(name))
    ]


def _fits_format_1(was: Any, now: Any) -> bool:
    if isinstance(was, dict) and any(key.endswith(": 'dict'}") for key in was):
        return True  # Format 1 wrote all objects alike as keys, so there is nothing to compare.
    if isinstance(was, dict) and isinstance(now, dict):
        return not _changed_since_format_1(was, now)
    if isinstance(was, list) and isinstance(now, list):
        return len(was) == len(now) and all(map(_fits_format_1, was, now))
    # Format 1 wrote machinery as it wrote any object: {its class's name: its attributes}.
    was_object = isinstance(was, dict) and [type(part) for part in was.values()] == [dict]
    return bool(was == now or (was_object and now is None))
