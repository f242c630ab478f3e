"""What a result is of: the version, the game, its options and plugins, and how it was played."""

import functools
import json
import math
from collections import Counter
from collections.abc import Mapping
from importlib.metadata import version
from typing import Any

from ._plugins.discovery import plugin_name
from ._variant import Variant
from .options import options_of


def provenance(
    game: Variant, *, strategy: str | None = None, count: object = None, seed: object = None
) -> dict[str, Any]:
    """The keys that every JSON output has. Those that do not apply are None.

    `parameters` is there only if a plugin has data that is not an option.
    """
    parameters = _plain_parameters(game)
    return {
        "version": installed_version(),
        "game": game.name,
        "options": _option_values(game),
        "plugins": [plugin_name(plugin) for plugin in game.plugins],
        **({"parameters": parameters} if parameters else {}),
        "strategy": strategy,
        "count": count,
        "seed": seed,
    }


def flat_record(about: Mapping[str, Any], **figures: object) -> dict[str, Any]:
    """A provenance and some figures as a row for a DataFrame, with a column for each option."""
    record = {**about, "plugins": ", ".join(about["plugins"]), **figures}
    for name, value in record.pop("options").items():
        record[f"options.{name}" if name in record else name] = value
    for name, value in record.pop("parameters", {}).items():
        record[name] = json.dumps(value) if isinstance(value, list | dict) else value
    return record


@functools.cache
def installed_version() -> str:
    return version("cardrules")


def _plain_parameters(game: Variant) -> dict[str, Any]:
    """The plugins' public data, apart from options, as PLUGIN.NAME. Namesakes are numbered."""
    fingerprints = game.identity["plugins"]
    namesakes = Counter(each["name"] for each in fingerprints)
    seen: Counter[str] = Counter()
    values = {}
    for plugin, fingerprint in zip(game.plugins, fingerprints, strict=True):
        owner = fingerprint["name"]
        seen[owner] += 1
        if namesakes[owner] > 1:
            owner = f"{owner} #{seen[owner]}"
        options = options_of(plugin)
        for name, data in fingerprint["parameters"].items():
            if name not in options:
                # A fingerprint writes every number as text.
                held = getattr(plugin, name, None)
                is_number = type(held) is int or (type(held) is float and math.isfinite(held))
                values[f"{owner}.{name}"] = held if is_number and str(held) == data else data
    return values


def _option_values(game: Variant) -> dict[str, int | str]:
    """As `load` takes them. A name that two plugins share is given as PLUGIN.NAME."""
    owned = [(plugin, option) for plugin in game.plugins for option in options_of(plugin).values()]
    owners = Counter(option.name for _, option in owned)
    values = {}
    for plugin, option in owned:
        name = option.name if owners[option.name] == 1 else f"{plugin_name(plugin)}.{option.name}"
        values[name] = option.value if isinstance(option.value, int) else option.text
    return values
