"""The `cardrules play` line for a script."""

import contextlib
import functools
import os
import shlex
from collections.abc import Sequence
from types import ModuleType

from ..cards import format_cards
from ..errors import CardRulesError
from ..options import options_of
from ..plugins.discovery import implementations, plugin_name
from ..registry import games, house_rule, house_rules, load
from ..variant import Variant
from .script import Script


@functools.cache
def _installed() -> dict[str, Variant]:
    found = {}
    for name in games():
        with contextlib.suppress(CardRulesError):  # Another package's fault is not this check's.
            found[name] = load(name)
    return found


def installed_base(game: Variant) -> tuple[str, Variant] | None:
    """The installed game that this one adds the fewest plugins to."""
    found = [
        (name, base)
        for name, base in _installed().items()
        if len(base.plugins) <= len(game.plugins) and all(map(_alike, base.plugins, game.plugins))
    ]
    return max(found, key=lambda b: (len(b[1].plugins), b[0] == game.name), default=None)


def _alike(one: object, other: object) -> bool:
    """Whether options alone can make one plugin into the other."""
    return one is other or (type(one) is type(other) and bool(options_of(one) or one == other))


def play_command(game: Variant, script: Script, words: Sequence[str] | None = None) -> str:
    """`words` name the game, as they were given to `cardrules check`."""
    words, note = (words, "") if words else _words_for(game)
    line = ["cardrules", "play", *words]
    for bet in script.bets:
        line += ["--bet", str(bet)]
    line += ["--seed", str(script.seed)]
    round = f' --cards "{format_cards(script.cards)}" --actions "{" ".join(script.actions)}"'
    return shlex.join(line) + round + (note and f"  # {note}")


def _words_for(game: Variant) -> tuple[list[str], str]:
    """The arguments that build a variant, and what is left to do where none can."""
    installed = installed_base(game)
    if installed is None:
        return [game.name], "Install the game first, or call error.script.play(game) in Python."
    name, base = installed
    settings = [
        word
        for default, plugin in zip(base.plugins, game.plugins, strict=False)
        for change in _changes(default, plugin)
        for word in ("--set", change)
    ]
    hooks_in_files: set[str] = set()
    rules: list[str] = []
    files: list[str] = []
    unnamed: list[str] = []
    for plugin in game.plugins[len(base.plugins) :]:
        hooks = {found.hook for found in implementations(plugin)}
        # The command line adds every house rule before any file.
        if hooks.isdisjoint(hooks_in_files) and (found := _house_rule(plugin)):
            rules += ["--rule", ",".join([found[0], *_changes(found[1], plugin)])]
            continue
        hooks_in_files |= hooks
        if isinstance(plugin, ModuleType) and getattr(plugin, "__file__", None):
            files += ["--plugin", _short(str(plugin.__file__))]
        else:
            unnamed.append(plugin_name(plugin))
            files += ["--plugin", f"{unnamed[-1]}.py"]
    note = f"Write the hooks of {', '.join(unnamed)} as functions in the .py file of that name."
    return [name, *settings, *rules, *files], note if unnamed else ""


def _changes(default: object, plugin: object) -> list[str]:
    was = options_of(default)
    return [f"{key}={o.text}" for key, o in options_of(plugin).items() if o.text != was[key].text]


def _house_rule(plugin: object) -> tuple[str, object] | None:
    for name in house_rules():
        with contextlib.suppress(CardRulesError):
            if _alike(rule := house_rule(name), plugin):
                return name, rule
    return None


def _short(path: str) -> str:
    return path.removeprefix(os.getcwd() + os.sep)
