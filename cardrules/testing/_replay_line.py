"""Naming a variant and a round so that they can be played again, from a shell or from Python."""

import contextlib
import functools
import inspect
import operator
import os
import re
import shlex
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from types import FunctionType, ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple

from .._calls import parameters_of
from .._cards import format_cards
from .._plugins.discovery import implementations, plugin_name
from .._plugins.fingerprint import attributes, fingerprint
from .._plugins.inspection import home_of
from .._plugins.loader import CommandLineValue, build_plugin
from .._registry import games, house_rule, house_rules, load
from .._variant import Variant
from ..errors import CardRulesError
from ..options import options_of

if TYPE_CHECKING:
    from ._script import Script

Namespace = Mapping[str, Any]
"""A module's global variables."""

_RELATIVE_IMPORT = re.compile(rb"^from \.", re.MULTILINE)


def play_command(script: "Script", words: Sequence[str] | None) -> str | None:
    """The line that plays a script in the variant that `words` name, if a line can."""
    side_bets = script.side_bets[0] if script.side_bets else {}
    # The command gives every seat the same side bets.
    if not words or any(stakes != side_bets for stakes in script.side_bets):
        return None
    if script.chip or script.funds or None in script.bets:  # It has no flags for these.
        return None
    line = ["cardrules", "play", *words]
    for bet in script.bets:
        line += ["--bet", str(bet)]
    for name, stake in side_bets.items():
        line += ["--side-bet", f"{name}={stake}"]
    if script.live_banker:
        line.append("--live-banker")
    line += ["--seed", str(script.seed)]
    cards = format_cards(script.cards)
    return f'{shlex.join(line)} --cards "{cards}" --actions "{script.actions_text}"'


def words_for(game: Variant) -> list[str] | None:
    """The command-line arguments that build a variant's rules, if any do."""
    namespaces = _nearby_namespaces(game)
    for name, base in [*installed_bases(game), *_bases_in_files(game, namespaces)]:
        changes = _changes_to(base, game, namespaces)
        if changes is not None:
            return [name, *changes]
    return None


def expression_for(game: Variant) -> str | None:
    """Python that builds a variant's rules, where its plugins or their classes have their names."""
    bases = installed_bases(game)
    if not bases:
        return None
    name, base = bases[0]
    plugins = _plugins(game)
    options: dict[str, str] = {}
    for default, plugin in zip(_plugins(base), plugins, strict=False):
        options |= plugin.options_changed_from(default)
    added = [_plugin_expression(plugin) for plugin in plugins[len(base.plugins) :]]
    if None in added:
        return None
    expression = _call("load", options, f'"{name}"')
    return f"{expression}.with_rules({', '.join(filter(None, added))})" if added else expression


def _plugin_expression(plugin: "_Plugin") -> str | None:
    instance = plugin.instance
    if isinstance(instance, ModuleType | FunctionType):
        return plugin_name(instance)
    if rule := _house_rule(plugin):
        name, options = rule
        return _call("house_rule", options, f'"{name}"')
    kind = type(instance)
    if _class_argument(kind) and _is_rebuilt_by(plugin, {}):
        return f"{kind.__qualname__}()"
    return None


def _call(function: str, options: Mapping[str, str], first: str) -> str:
    """Options take their values as text, so only a whole number is written bare."""
    keywords = [
        f"{name}={text}" if text.isdigit() else f'{name}="{text}"' for name, text in options.items()
    ]
    return f"{function}({', '.join([first, *keywords])})"


def added_plugins(game: Variant, *, to_nearest: bool = False) -> tuple[object, ...]:
    """The plugins that were added to the smallest installed game in this one, or to the nearest."""
    counts = [len(base.plugins) for _, base in installed_bases(game)] or [0]
    return game.plugins[max(counts) if to_nearest else min(counts) :]


def installed_bases(game: Variant) -> list[tuple[str, Variant]]:
    """The installed games that this one adds plugins to, by name, the nearest first."""
    found = [(name, base) for name, base in _installed().items() if _builds_on(game, base)]
    return sorted(found, key=lambda each: (-len(each[1].plugins), each[0] != game.name))


@functools.cache
def _installed() -> dict[str, Variant]:
    found = {}
    for name in games():
        with contextlib.suppress(CardRulesError):  # Another package's fault is not this check's.
            found[name] = load(name)
    return found


class _Plugin(NamedTuple):
    """A plugin, and its attributes as data. They are from before any use, which may change them."""

    instance: object
    parameters: Mapping[str, object]

    @classmethod
    def of(cls, instance: object) -> "_Plugin":
        return cls(instance, fingerprint(instance)["parameters"])

    def is_like(self, other: "_Plugin") -> bool:
        """Whether options alone can make one into the other."""
        if type(self.instance) is not type(other.instance):
            return False
        if isinstance(self.instance, ModuleType | FunctionType):
            return self.instance is other.instance
        names = {*self.parameters, *other.parameters} - set(options_of(self.instance))
        return all(self.parameters.get(name) == other.parameters.get(name) for name in names)

    def options_changed_from(self, default: "_Plugin") -> dict[str, str]:
        was = options_of(default.instance)
        now = options_of(self.instance)
        return {name: now[name].text for name in now if now[name].text != was[name].text}


def _plugins(game: Variant) -> list[_Plugin]:
    parameters = [each["parameters"] for each in game.identity["plugins"]]
    return list(map(_Plugin, game.plugins, parameters))


def _builds_on(game: Variant, base: Variant) -> bool:
    if len(base.plugins) > len(game.plugins):
        return False
    return all(map(_Plugin.is_like, _plugins(base), _plugins(game)))


def _changes_to(base: Variant, game: Variant, namespaces: list[Namespace]) -> list[str] | None:
    """The --set, --rule and --plugin arguments that make the game from a base."""
    plugins = _plugins(game)
    owners = Counter(name for plugin in game.plugins for name in options_of(plugin))
    settings = []
    for default, plugin in zip(_plugins(base), plugins, strict=False):
        for name, text in plugin.options_changed_from(default).items():
            if owners[name] > 1:
                return None
            settings += ["--set", f"{name}={text}"]

    rules = []
    files = []
    hooks_in_files: set[str] = set()
    for plugin in plugins[len(base.plugins) :]:
        hooks = {found.hook for found in implementations(plugin.instance)}
        # The command line adds every house rule before any file.
        if hooks.isdisjoint(hooks_in_files) and (rule := _house_rule(plugin)):
            rules += ["--rule", _with_parameters(*rule)]
        elif file := _plugin_argument(plugin, namespaces):
            files += ["--plugin", file]
            hooks_in_files |= hooks
        else:
            return None
    return [*settings, *rules, *files]


def _with_parameters(name: str, parameters: Mapping[str, str]) -> str:
    return ",".join([name, *(f"{key}={text}" for key, text in parameters.items())])


def _house_rule(plugin: _Plugin) -> tuple[str, dict[str, str]] | None:
    """The name and changed options of the installed house rule that a plugin is, if it is one."""
    for name in house_rules():
        with contextlib.suppress(CardRulesError):
            default = _Plugin.of(house_rule(name))
            if plugin.is_like(default):
                return name, plugin.options_changed_from(default)
    return None


def _plugin_argument(plugin: _Plugin, namespaces: list[Namespace]) -> str | None:
    """FILE.py for a module. For an instance, FILE.py:NAME names its class or a variable."""
    if isinstance(plugin.instance, ModuleType):
        return _runnable_file(vars(plugin.instance))
    if isinstance(plugin.instance, FunctionType):  # Its own file, before any that imports it.
        namespaces = [inspect.unwrap(plugin.instance).__globals__, *namespaces]
    kind = type(plugin.instance)
    if class_name := _class_argument(kind):
        for parameters in ({}, _constructor_parameters(plugin.instance)):
            if _is_rebuilt_by(plugin, parameters):
                return _with_parameters(class_name, parameters)
    for name, value in _variables(namespaces, kind):
        if _are_the_same(plugin, _Plugin.of(value)):
            return name
    return None


def _are_the_same(plugin: _Plugin, other: _Plugin) -> bool:
    if not plugin.is_like(other) or plugin.options_changed_from(other):
        return False
    # A fingerprint leaves out private attributes, and cannot tell 2 from "2".
    held = attributes(plugin.instance)
    other_held = attributes(other.instance)
    arguments = parameters_of(type(plugin.instance))
    given = [name for name in held if name.lstrip("_") in arguments]
    return all(held[name] == other_held.get(name) for name in given)


def _class_argument(kind: type) -> str | None:
    module = sys.modules.get(kind.__module__)
    with contextlib.suppress(AttributeError):
        if module and operator.attrgetter(kind.__qualname__)(module) is kind:
            file = _runnable_file(vars(module))
            return file and f"{file}:{kind.__qualname__}"
    return None


def _constructor_parameters(plugin: object) -> dict[str, str]:
    """As text, each attribute that is named for a parameter and is not at its default."""
    options = options_of(plugin)
    held = {name.lstrip("_"): value for name, value in attributes(plugin).items()}
    texts = {}
    for name, parameter in parameters_of(type(plugin)).items():
        if name in options:
            if options[name].value != options[name].default:
                texts[name] = options[name].text
        elif name in held and held[name] != parameter.default:
            texts[name] = str(held[name])
    return texts


def _is_rebuilt_by(plugin: _Plugin, parameters: Mapping[str, str]) -> bool:
    """Whether the plugin's class, given these parameters as text, makes the same plugin."""
    kind = type(plugin.instance)
    if any("," in text for text in parameters.values()):
        return False
    typed = {name: CommandLineValue(text) for name, text in parameters.items()}
    try:
        return _are_the_same(plugin, _Plugin.of(build_plugin(kind, kind.__name__, typed)))
    except CardRulesError:
        return False


def _nearby_namespaces(game: Variant) -> list[Namespace]:
    """Where a game or its plugins may have names: in the callers' modules, and the plugins'."""
    namespaces: list[Namespace] = []
    frame = inspect.currentframe()
    while frame:
        namespaces.append(frame.f_globals)
        frame = frame.f_back
    for plugin in game.plugins:
        is_module = isinstance(plugin, ModuleType)
        if module := plugin if is_module else sys.modules.get(home_of(plugin)):
            namespaces.append(vars(module))
    return list({id(namespace): namespace for namespace in namespaces}.values())


def _variables(namespaces: list[Namespace], kind: type) -> Iterator[tuple[str, Any]]:
    """Each global variable of this type as FILE.py:NAME, with its value."""
    for namespace in namespaces:
        for name, value in list(namespace.items()):
            if type(value) is kind and (file := _runnable_file(namespace)):
                yield f"{file}:{name}", value


def _bases_in_files(game: Variant, namespaces: list[Namespace]) -> list[tuple[str, Variant]]:
    found = [
        (name, base) for name, base in _variables(namespaces, Variant) if _builds_on(game, base)
    ]
    return sorted(found, key=lambda each: (each[1] != game, -len(each[1].plugins)))


def _runnable_file(namespace: Namespace) -> str | None:
    """The module's file, if it can be run apart from any package."""
    file = Path(namespace.get("__file__") or "")
    if file.suffix != ".py" or not file.is_file() or _RELATIVE_IMPORT.search(file.read_bytes()):
        return None
    return str(file).removeprefix(os.getcwd() + os.sep)
