"""Asking a variant's plugins through pluggy, with every answer checked."""

import functools
import inspect
import os
from collections.abc import Callable, Generator, Sequence
from types import SimpleNamespace
from typing import Any, cast

import pluggy

from ..answers import EXPECTED, MAY_GO_UNANSWERED, Defaults
from ..cards import Card
from ..errors import PluginError, last_line_in, quote
from ..hands import Hand
from ..hooks import HOOK_NAMES, Hooks
from .discovery import Implementation, implementations

HIDDEN = "<the dealer's hand>"


def connect(plugins: Sequence[object]) -> Hooks:
    """The hooks of these plugins, to be called with keyword arguments."""
    manager = pluggy.PluginManager("cardrules")
    manager.add_hookspecs(Hooks)
    # Each function is registered apart, so that equal plugins do not collide. Of the hooks marked
    # trylast, pluggy asks the one registered last at the very end.
    for place, plugin in enumerate((*plugins, Defaults())):
        for number, found in enumerate(implementations(plugin)):
            holder = SimpleNamespace(**{found.hook: _guarded(found)})
            manager.register(holder, f"{found.plugin}-{place}-{number}")

    callers = {name: getattr(manager.hook, name) for name in HOOK_NAMES}
    required = [name for name in HOOK_NAMES if name not in MAY_GO_UNANSWERED]
    if missing := [name for name in required if not callers[name].get_hookimpls()]:
        raise PluginError(
            f"No plugin implements {', '.join(missing)}. Implement them, or start from an "
            "installed game: load(NAME).with_rules(...).",
            hook=missing[0],
        )
    callers |= {name: _insisting(callers[name]) for name in required}
    return cast(Hooks, SimpleNamespace(**callers))


def _case(names: Sequence[str], values: Sequence[object]) -> str:
    """A hook's arguments in words. The dealer's hand is left out: it may hold a hidden card."""
    return ", ".join(
        f"{name}={HIDDEN}"
        if isinstance(value, Hand) and value.is_dealer
        else f"{name}={getattr(value, 'name', None) or repr(value)}"
        for name, value in zip(names, values, strict=True)
    )


def _raised(error: BaseException, function: Callable[..., Any]) -> str:
    """The error, and the last line that it passed through in the hook's own file."""
    file = inspect.getfile(inspect.unwrap(function))
    line = last_line_in(file, error)
    place = f" ({os.path.basename(file)}, line {line})" if line else ""
    return f"raised {type(error).__name__}: {error}{place}"


def _guarded(found: Implementation) -> Callable[..., Any]:
    """The implementation, with a failure or a wrong answer laid at its plugin's door."""
    function, expected = found.function, EXPECTED[found.hook]

    def fault(given: tuple[object, ...], named: dict[str, object], problem: str) -> PluginError:
        values = (*given, *named.values())
        message = f"{found.plugin}.{found.hook}({_case(found.arguments, values)}) {problem}"
        return PluginError(message, found.plugin, found.hook, values)

    def wrong(answer: object) -> str:
        what = "a Hand" if isinstance(answer, Hand) else quote(answer)
        if found.hook == "deck" and isinstance(answer, list | tuple):
            strays = (f"cards with {quote(c)} among them" for c in answer if type(c) is not Card)
            what = next(strays, f"{len(answer)} cards")
        return f"answered {what}. Answer {expected.description}, or None for no opinion."

    @functools.wraps(function)
    def ask(*given: object, **named: object) -> object:
        try:
            answer = function(*given, **named)
        except (Exception, SystemExit) as error:
            raise fault(given, named, _raised(error, function)) from error
        if answer is None or expected.accepts(answer):
            return answer
        raise fault(given, named, wrong(answer))

    @functools.wraps(function)
    def wrap(*given: object, **named: object) -> Generator[None, object, object]:
        try:
            answer = yield from function(*given, **named)
        except PluginError:
            raise
        except (Exception, SystemExit) as error:
            raise fault(given, named, _raised(error, function)) from error
        if found.hook == "forbids":
            if isinstance(answer, list) and all(map(expected.accepts, answer)):
                return answer
            raise fault(given, named, f"answered {quote(answer)}. Wrap it with a list of bools.")
        if answer is None or expected.accepts(answer):
            return answer
        raise fault(given, named, wrong(answer))

    return wrap if found.wrapper else ask


def _insisting(caller: pluggy.HookCaller) -> Callable[..., Any]:
    def ask(**arguments: object) -> object:
        answer = caller(**arguments)
        if answer is None:
            asked = [each.plugin_name.rsplit("-", 2)[0] for each in caller.get_hookimpls()]
            raise PluginError(
                f"Nobody answered {caller.name}({_case([*arguments], [*arguments.values()])}): "
                f"{', '.join(asked)} gave None. Answer {EXPECTED[caller.name].description}.",
                asked[-1],
                caller.name,
                tuple(arguments.values()),
            )
        return answer

    return ask
