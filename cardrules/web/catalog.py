"""Which games are served, and under what names."""

import itertools
import logging
from collections.abc import Iterable, Iterator

from .. import CardRulesError, Variant, games, load
from ..variant import MAX_NAME_LENGTH

_log = logging.getLogger(__name__)


def installed_games() -> dict[str, Variant]:
    """The installed games, by the names that load them. A broken one is logged and left out.

    >>> installed_games()["pontoon"].name
    'pontoon'
    """
    found = {}
    for name in games():
        try:
            found[name] = load(name).named(name)
        except CardRulesError as error:
            _log.warning("%s is not served. %s", name, error)
    return found


def games_to_serve(given: Iterable[Variant], installed: dict[str, Variant]) -> list[Variant]:
    """The given variants, then the installed games. No two sets of rules share a name.

    >>> served = games_to_serve([load("pontoon", decks=2)], {"pontoon": load("pontoon")})
    >>> [game.name for game in served]
    ['pontoon (custom)', 'pontoon']
    """
    served: dict[str, Variant] = {}
    for game in given:
        for name in _names_for(game):
            namesake = served.get(name) or installed.get(name)
            if namesake is None or namesake.plugins == game.plugins:
                served[name] = namesake or game.named(name)
                break
    others = [game for name, game in installed.items() if name not in served]
    return [*served.values(), *others]


def _names_for(game: Variant) -> Iterator[str]:
    numbered = (f" (custom {number})" for number in itertools.count(2))
    for suffix in itertools.chain(["", " (custom)"], numbered):
        yield game.name[: MAX_NAME_LENGTH - len(suffix)] + suffix
