"""Asking a variant's plugins, with every answer checked and every failure blamed on its plugin.

A hook with only plain implementations is a loop over them, last plugin first, since the solver
makes a hundred thousand such calls. One with a wrapper, `tryfirst` or `trylast` is left to pluggy.
"""

import operator
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from types import SimpleNamespace
from typing import Any, cast

import pluggy

from ..calls import describe_failure, format_arguments, parameters_of
from ..cards import Card
from ..errors import PluginError, quote
from ..hands import Hand
from ..hooks import HOOKS, GameHooks, Hook, hookimpl
from .discovery import Implementation

Arguments = Mapping[str, Any]
Trail = list[tuple[Implementation, object]]
"""Each implementation that was asked, with its answer, in the order that they answered."""

_DEFAULTS = {
    hook.name: Implementation(
        "the default", hook.name, hook.default, tuple(parameters_of(hook.default)), False
    )
    for hook in HOOKS.values()
    if hook.default
}


def build_hooks(implementations: Iterable[Implementation]) -> GameHooks:
    """The hooks that these implementations make, given in the order of their plugins.

    >>> from cardrules import load
    >>> build_hooks(load("pontoon").implementations).deck_count()
    8
    """
    by_hook: dict[str, list[Implementation]] = {name: [] for name in HOOKS}
    for found in implementations:
        by_hook[found.hook].append(found)
    missing = [
        hook.name
        for hook in HOOKS.values()
        if not (by_hook[hook.name] or hook.default or hook.optional)
    ]
    if missing:
        raise PluginError(
            f"No plugin implements {', '.join(missing)}. Implement them, or start from an "
            "installed game: load(NAME).with_rules(...).",
            hook=missing[0],
        )
    callers = {name: _caller(HOOKS[name], found) for name, found in by_hook.items()}

    def attribute(hook: str, **arguments: Any) -> tuple[Any, Implementation | None]:
        return callers[hook].attribute(arguments)

    declared = {
        name: frozenset(argument for each in found for argument in each.arguments)
        for name, found in by_hook.items()
        if found
    }
    asks = {name: caller.ask for name, caller in callers.items()}
    return cast(GameHooks, SimpleNamespace(**asks, declared=declared, attribute=attribute))


def check_answer(found: Implementation, answer: object) -> str | None:
    """What is wrong with an implementation's answer, if anything is.

    >>> check_answer(_DEFAULTS["ends_hand"], 1)
    'answered 1. Answer True or False, or None for no opinion.'
    """
    hook = HOOKS[found.hook]
    what = "a Hand" if isinstance(answer, Hand) else None
    if hook.asks_all and found.wrapper:
        if isinstance(answer, list) and all(map(hook.accepts.test, answer)):
            return None
        return (
            f"answered {what or quote(answer)}. Wrap it with a list of the plugins' answers, "
            f"each {hook.accepts.description}."
        )
    if answer is None or hook.accepts.test(answer):
        return None
    if hook.name == "deck" and isinstance(answer, list | tuple):
        strays = (f"cards with {quote(c)} among them" for c in answer if not isinstance(c, Card))
        what = next(strays, f"{len(answer)} cards")
    what = what or quote(answer)
    return f"answered {what}. Answer {hook.accepts.description}, or None for no opinion."


def _fault(found: Implementation, arguments: Arguments, problem: str | None) -> PluginError:
    given = {name: arguments[name] for name in found.arguments}
    message = f"{found.plugin}.{found.hook}({format_arguments(given)}) {problem}"
    return PluginError(message, found.plugin, found.hook, tuple(given.values()))


def _picker(names: Sequence[str]) -> Callable[[Arguments], tuple[Any, ...]]:
    """A quick way to take these arguments, as a tuple, from all that a hook was given."""
    if len(names) > 1:
        return operator.itemgetter(*names)
    if not names:
        return lambda arguments: ()
    (name,) = names
    return lambda arguments: (arguments[name],)


def _checked(found: Implementation) -> Callable[[Arguments], Any]:
    function = found.function
    pick = _picker(found.arguments)
    is_accepted = HOOKS[found.hook].accepts.test

    def call(arguments: Arguments) -> Any:
        given = pick(arguments)
        try:
            answer = function(*given)
        except (Exception, SystemExit) as error:
            raise _fault(found, arguments, describe_failure(error, function)) from error
        if answer is None or is_accepted(answer):
            return answer
        raise _fault(found, arguments, check_answer(found, answer))

    return call


def _checked_wrap(found: Implementation, arguments: Arguments) -> Generator[None, Any, Any]:
    given = [arguments[name] for name in found.arguments]
    has_yielded = False
    try:
        steps = found.function(*given)
        next(steps)
        has_yielded = True
        try:
            inner = yield
        except PluginError as error:
            steps.throw(error)
        else:
            steps.send(inner)
        problem: str | None = "yielded twice. A wrapper must yield exactly once."
    except StopIteration as stop:
        answer = stop.value
        problem = check_answer(found, answer)
        if not has_yielded:
            problem = "returned before its yield. A wrapper must yield exactly once."
    except PluginError:
        raise
    except (Exception, SystemExit) as error:
        raise _fault(found, arguments, describe_failure(error, found.function)) from error
    if problem:
        raise _fault(found, arguments, problem)
    return answer


class _Caller:
    """Asks one hook's plain implementations in turn."""

    def __init__(self, hook: Hook, implementations: Sequence[Implementation]) -> None:
        self._hook = hook
        self._implementations = implementations
        self._calls = [_checked(found) for found in implementations]

    def ask(self, **arguments: Any) -> Any:
        if self._hook.asks_all:
            return [answer for call in self._calls if (answer := call(arguments)) is not None]
        for call in self._calls:
            answer = call(arguments)
            if answer is not None:
                return answer
        return self._unanswered(arguments)

    def attribute(self, arguments: Arguments) -> tuple[Any, Implementation | None]:
        decider = standing = None
        for found, answer in self._trail(arguments):
            if answer != standing:
                decider = found
                standing = answer
        if standing is None:
            self._unanswered(arguments)
        if standing is None or decider is _DEFAULTS.get(self._hook.name):
            decider = None
        return standing, decider

    def _trail(self, arguments: Arguments) -> Trail:
        for found, call in zip(self._implementations, self._calls, strict=True):
            if (answer := call(arguments)) is not None:
                return [(found, answer)]
        return []

    def _unanswered(self, arguments: Arguments) -> None:
        hook = self._hook
        if hook.optional:
            return
        default = _DEFAULTS.get(hook.name)
        asked = [found.plugin for found in reversed(self._implementations) if found is not default]
        case = {name: value for name, value in arguments.items() if value != ()}
        raise PluginError(
            f"Nobody answered {hook.name}({format_arguments(case)}): "
            f"{', '.join(asked)} gave None. Answer {hook.accepts.description}.",
            asked[-1],
            hook.name,
            tuple(arguments.values()),
        )


class _WrappedCaller(_Caller):
    """Has pluggy ask one hook's implementations, of which some are wrappers."""

    def __init__(
        self, hook: Hook, implementations: Sequence[Implementation], call: pluggy.HookCaller
    ) -> None:
        super().__init__(hook, implementations)
        self._call = call

    def ask(self, **arguments: Any) -> Any:
        answer = self._call(arguments=arguments, trail=[])
        return self._unanswered(arguments) if answer is None else answer

    def _trail(self, arguments: Arguments) -> Trail:
        trail: Trail = []
        self._call(arguments=arguments, trail=trail)
        return trail


def _caller(hook: Hook, implementations: Sequence[Implementation]) -> _Caller:
    default = [_DEFAULTS[hook.name]] if hook.default else []
    if not any(any(_marks(found).values()) for found in implementations):
        return _Caller(hook, [*reversed(implementations), *default])

    # To pluggy, every hook is the one hook `call`, and each implementation a plugin of its own.
    manager = pluggy.PluginManager("cardrules")
    declare = pluggy.HookspecMarker("cardrules")(firstresult=not hook.asks_all)
    spec: Any = SimpleNamespace(call=declare(lambda arguments, trail: None))
    manager.add_hookspecs(spec)
    marked = [(found, _marks(found)) for found in implementations]
    # Of those marked trylast, pluggy asks the one registered last at the very end.
    marked += [(found, {"trylast": True}) for found in default]
    for number, (found, marks) in enumerate(marked):
        call = hookimpl(**cast(Any, marks))(_for_pluggy(found))
        manager.register(SimpleNamespace(call=call), str(number))
    order = [marked[int(each.plugin_name)][0] for each in manager.hook.call.get_hookimpls()]
    order.reverse()
    if any(found.wrapper for found in order):
        return _WrappedCaller(hook, order, manager.hook.call)
    return _Caller(hook, order)


def _marks(found: Implementation) -> dict[str, bool]:
    marks = getattr(found.function, "cardrules_impl", {})
    order = {name: bool(marks.get(name)) for name in ("tryfirst", "trylast")}
    return order | {"wrapper": found.wrapper}


def _for_pluggy(found: Implementation) -> Callable[[Arguments, Trail], Any]:
    call = _checked(found)

    def ask(arguments: Arguments, trail: Trail) -> Any:
        answer = call(arguments)
        trail.append((found, answer))
        return answer

    def wrap(arguments: Arguments, trail: Trail) -> Generator[None, Any, Any]:
        answer = yield from _checked_wrap(found, arguments)
        trail.append((found, answer))
        return answer

    return wrap if found.wrapper else ask
