"""Which games are served, under what names, and from what files."""

import hashlib
import itertools
import logging
from collections.abc import Iterable, Iterator

from .. import CardRulesError, Variant, games, load
from .._plugins.inspection import Reach, home_of, is_users
from .._plugins.python_files import source_of
from .._variant import MAX_NAME_LENGTH

_log = logging.getLogger(__name__)


def installed_games() -> dict[str, Variant]:
    """The installed games, by the names that load them. A broken one is logged and left out."""
    found = {}
    for name in games():
        try:
            found[name] = load(name).named(name)
        except CardRulesError as error:
            _log.warning("%s is not served. %s", name, error)
    return found


def games_to_serve(given: Iterable[Variant], installed: dict[str, Variant]) -> list[Variant]:
    """The given variants, then the installed games. No two sets of rules share a name."""
    served: dict[str, Variant] = {}
    for game in given:
        for name in _names_for(game):
            namesake = served.get(name) or installed.get(name)
            if namesake is None or namesake.plugins == game.plugins:
                served[name] = namesake or game.named(name)
                break
    others = [game for name, game in installed.items() if name not in served]
    return [*served.values(), *others]


def is_installed(game: Variant) -> bool:
    """Whether a game is just the installed one of its name, which only an upgrade changes."""
    try:
        return game.name in games() and load(game.name).digest == game.digest
    except CardRulesError:
        return False


def files_digest(game: Variant) -> str:
    """A digest of the user's own files behind a game's plugins. No installed package is in it."""
    modules = set()
    for each in game.snapshots:
        reach = Reach(each.plugin, [found.function for found in each.implementations])
        modules.add(home_of(each.plugin))
        modules.update(home_of(value) for _, value in reach.values)
    hashes = {hashlib.sha256(source_of(name)).digest() for name in modules if is_users(name)}
    return hashlib.sha256(b"".join(sorted(hashes))).hexdigest() if hashes else ""


def _names_for(game: Variant) -> Iterator[str]:
    numbered = (f" (custom {number})" for number in itertools.count(2))
    for suffix in itertools.chain(["", " (custom)"], numbered):
        yield game.name[: MAX_NAME_LENGTH - len(suffix)] + suffix
