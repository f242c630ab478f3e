"""Which games are served, and under what names."""

import itertools
import logging
from collections.abc import Iterable

from .. import CardRulesError, Variant, games, load
from ..variant import MAX_NAME_LENGTH

_log = logging.getLogger(__name__)


def installed() -> dict[str, Variant]:
    """The installed games, by the names that load them. A broken one is left out, aloud."""
    found = {}
    for name in games():
        try:
            found[name] = load(name).named(name)
        except CardRulesError as error:
            _log.warning("%s is not served. %s", name, error)
    return found


def line_up(given: Iterable[Variant], stock: dict[str, Variant]) -> list[Variant]:
    """The given variants, then the stock games. No two sets of rules share a name."""
    served: dict[str, Variant] = {}
    for game in given:
        for number in itertools.count():
            suffix = ("", " (custom)")[number] if number < 2 else f" (custom {number})"
            renamed = game.named(game.name[: MAX_NAME_LENGTH - len(suffix)] + suffix)
            holder = (stock | served).setdefault(renamed.name, renamed)
            if holder is renamed or holder.plugins == game.plugins:
                served[renamed.name] = holder
                break
    return [*served.values(), *(game for name, game in stock.items() if name not in served)]
