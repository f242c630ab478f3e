"""Finding a plugin's hooks, and refusing the mistakes that pluggy would accept in silence."""

import difflib
import inspect
from collections.abc import Callable
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from .._calls import parameters_of
from .._hooks import HOOKS
from ..errors import PluginError, quote, suggest

_MARK = "cardrules_impl"


class Implementation(NamedTuple):
    """One plugin's function for one hook."""

    plugin: str
    hook: str
    function: Callable[..., Any]
    arguments: tuple[str, ...]
    wrapper: bool

    @property
    def place(self) -> str:
        """How an error names it."""
        return _place(self.plugin, self.hook)


def _place(plugin: str, member: str) -> str:
    # A function that is a plugin by itself would otherwise be named twice.
    return member if plugin == member else f"{plugin}.{member}"


def plugin_name(plugin: object) -> str:
    """A module's or a function's own name, or the name of an instance's class."""
    if isinstance(plugin, FunctionType):
        return plugin.__name__
    if isinstance(plugin, ModuleType):
        return plugin.__name__.rpartition(".")[2]
    return type(plugin).__name__


def implementations(plugin: object) -> list[Implementation]:
    """Every hook that a plugin implements."""
    if isinstance(plugin, type):
        raise PluginError(
            f"{plugin.__name__} is a class. Give an instance of it: {plugin.__name__}().",
            plugin.__name__,
        )
    if isinstance(plugin, str):
        raise PluginError(
            f"{quote(plugin)} is text, not a plugin. Use house_rule(NAME) or load_plugin(FILE)."
        )
    name = plugin_name(plugin)
    if isinstance(plugin, FunctionType):
        if not is_hook_function(plugin):
            raise PluginError(
                f"The function {name} is not a plugin. Put @hookimpl, from cardrules, directly "
                "above its def. If it makes a plugin, call it.",
                name,
            )
        return [_validate(name, name, plugin)]
    found = []
    for attribute in dir(plugin):
        # A static look-up, so that no property runs.
        raw = inspect.getattr_static(plugin, attribute, None)
        if _is_marked(raw):
            found.append(_validate(name, attribute, getattr(plugin, attribute)))
        elif _lacks_its_mark(plugin, attribute, raw):
            raise PluginError(
                f"{name}.{attribute} would never be asked. Make it a function with @hookimpl, "
                "from cardrules, directly above its def; an override needs its own.",
                name,
                attribute,
            )
    if not found:
        raise PluginError(_why_no_hook(plugin), name)
    return found


def marks_of(found: Implementation) -> dict[str, bool]:
    """The options of `@hookimpl` that say when pluggy calls an implementation."""
    marks = getattr(found.function, _MARK, {})
    order = {name: bool(marks.get(name)) for name in ("tryfirst", "trylast")}
    return order | {"wrapper": found.wrapper}


def is_hook_function(thing: object) -> bool:
    """Whether it is a plain function with `@hookimpl`, which is a plugin by itself."""
    return isinstance(thing, FunctionType) and _is_marked(thing)


def has_hooks(thing: object) -> bool:
    """Whether `@hookimpl` marks a function, or a member of a class, an instance or a module."""
    if is_hook_function(thing):
        return True
    return any(_is_marked(inspect.getattr_static(thing, name, None)) for name in dir(thing))


def _why_no_hook(plugin: object) -> str:
    what = quote(plugin)
    advice = ""
    if isinstance(plugin, ModuleType):
        what = plugin_name(plugin)
        if inside := [name for name, member in vars(plugin).items() if has_hooks(member)]:
            advice = f" Name one of the plugins in it, as in {what}.py:{inside[0]}."
    return (
        f"{what} implements no hook. A plugin is an instance with @hookimpl methods, a "
        f"module with @hookimpl functions at its top level, or one such function.{advice}"
    )


def _is_marked(raw: object) -> bool:
    return inspect.isroutine(raw) and hasattr(getattr(raw, "__func__", raw), _MARK)


def _lacks_its_mark(plugin: object, attribute: str, raw: object) -> bool:
    if any(_is_marked(vars(base).get(attribute)) for base in type(plugin).__mro__):
        return True
    is_function = callable(raw) or isinstance(raw, classmethod | property)
    return is_function and (attribute in HOOKS or hasattr(raw, _MARK))


def _validate(plugin: str, attribute: str, function: Callable[..., Any]) -> Implementation:
    marks = getattr(function, _MARK)
    hook = marks["specname"] or attribute

    def refuse(problem: str) -> PluginError:
        return PluginError(f"{_place(plugin, attribute)} {problem}", plugin, hook)

    if hook not in HOOKS:
        raise refuse(f"is not a hook. {suggest(hook, HOOKS)}")
    if inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function):
        raise refuse("is async. Write it with a plain def.")
    if marks["hookwrapper"]:
        raise refuse("is an old-style hookwrapper. Use @hookimpl(wrapper=True).")
    if inspect.isgeneratorfunction(function) != marks["wrapper"]:
        raise refuse("must either yield and have @hookimpl(wrapper=True), or do neither.")
    if inspect.ismethod(function):
        first = next(iter(parameters_of(function.__func__)), None)
        if first is None or first in HOOKS[hook].arguments:
            raise refuse("is a method, so its first argument must be self.")
    arguments: list[str] = []
    own = None
    for name, parameter in parameters_of(function).items():
        is_plain = parameter.kind is parameter.POSITIONAL_OR_KEYWORD
        if is_plain and name in HOOKS[hook].arguments:
            if own:  # Arguments are passed by position.
                raise refuse(f"takes {own} before {name}. Put the hook's arguments first.")
            arguments.append(name)
        elif parameter.default is not parameter.empty and not _looks_like_an_argument(name):
            own = name
        else:
            raise refuse(
                f"takes {str(parameter).partition(':')[0]!r}, which is not a plain argument of "
                f"{hook}. {suggest(name, HOOKS[hook].arguments)}"
            )
    return Implementation(plugin, hook, function, tuple(arguments), marks["wrapper"])


def _looks_like_an_argument(name: str) -> bool:
    """Whether it is an argument of some hook, or a slip for one, such as `hnad`."""
    known = {argument for hook in HOOKS.values() for argument in hook.arguments}
    return bool(difflib.get_close_matches(name.lower(), known, cutoff=0.75))
