"""Asking a variant's plugins, with every answer checked and every failure blamed on its plugin.

pluggy orders and calls the implementations. Each is registered inside a function that checks it.
"""

import contextvars
import itertools
import operator
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from types import SimpleNamespace
from typing import Any, cast

import pluggy

from .._calls import describe_failure, format_arguments, parameters_of
from .._cards import Card
from .._hands import Hand
from .._hooks import HOOKS, PROJECT, GameHooks, Hook, Hooks, hookimpl
from ..deal import Raise, Step
from ..errors import PluginError, quote
from .discovery import Implementation, marks_of

Arguments = Mapping[str, Any]
Trail = list[tuple[Implementation, object]]
"""Each implementation that was asked, with its answer, in the order that they answered."""

_trail: contextvars.ContextVar[Trail | None] = contextvars.ContextVar("trail", default=None)
"""Set while someone wants to know whose answer stood, which pluggy does not tell."""

_DEFAULTS = {
    hook.name: Implementation(
        "the default", hook.name, hook.default, tuple(parameters_of(hook.default)), False
    )
    for hook in HOOKS.values()
    if hook.default
}


def build_hooks(implementations: Iterable[Implementation]) -> GameHooks:
    """The hooks that these implementations make, given in the order of their plugins."""
    implementations = list(implementations)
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
    manager = pluggy.PluginManager(PROJECT)
    manager.add_hookspecs(Hooks)
    for _, of_one_plugin in itertools.groupby(implementations, operator.attrgetter("plugin")):
        manager.register(_CheckedPlugin(of_one_plugin))
    # Of those marked trylast, pluggy asks the one registered last at the very end.
    manager.register(_CheckedPlugin(_DEFAULTS.values(), trylast=True))
    callers = {
        name: _Caller(HOOKS[name], found, getattr(manager.hook, name))
        for name, found in by_hook.items()
    }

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
    """What is wrong with an implementation's answer, if anything is."""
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
    if hook.name == "deal_order" and isinstance(answer, list | tuple):
        for step in answer:
            if isinstance(step, type) and issubclass(step, Step):
                call = "Raise(1)" if step is Raise else f"{step.__name__}()"
                return (
                    f"answered the class {step.__name__} as a step. Its () is missing: {call}. "
                    f"Answer {hook.accepts.description}."
                )
    what = what or quote(answer)
    return f"answered {what}. Answer {hook.accepts.description}, or None for no opinion."


def _fault(found: Implementation, given: Sequence[object], problem: str | None) -> PluginError:
    arguments = dict(zip(found.arguments, given, strict=True))
    message = f"{found.place}({format_arguments(arguments)}) {problem}"
    return PluginError(message, found.plugin, found.hook, tuple(given))


def _picker(found: Implementation) -> Callable[[tuple[Any, ...]], tuple[Any, ...]]:
    """A quick way to take an implementation's arguments, as a tuple, from all of its hook's."""
    places = [HOOKS[found.hook].arguments.index(name) for name in found.arguments]
    if len(places) > 1:
        return operator.itemgetter(*places)
    return operator.itemgetter(slice(places[0], places[0] + 1) if places else slice(0))


def _note(found: Implementation, answer: object) -> None:
    trail = _trail.get()
    if trail is not None:
        trail.append((found, answer))


def _checked(found: Implementation) -> Callable[..., Any]:
    function = found.function
    pick = _picker(found)
    is_accepted = HOOKS[found.hook].accepts.test

    def call(*arguments: Any) -> Any:
        given = pick(arguments)
        try:
            answer = function(*given)
        except (Exception, SystemExit) as error:
            raise _fault(found, given, describe_failure(error, function)) from error
        if answer is not None:
            if not is_accepted(answer):
                raise _fault(found, given, check_answer(found, answer))
            _note(found, answer)
        return answer

    return call


def _checked_wrapper(found: Implementation) -> Callable[..., Generator[None, Any, Any]]:
    pick = _picker(found)

    def wrap(*arguments: Any) -> Generator[None, Any, Any]:
        given = pick(arguments)
        has_yielded = False
        inner_fault = None
        try:
            steps = found.function(*given)
            next(steps)
            has_yielded = True
            try:
                inner = yield
            except PluginError as error:
                inner_fault = error
                steps.throw(error.__cause__ or error)  # The hook's own exception, if it raised.
            else:
                steps.send(inner)
            problem: str | None = "yielded twice. A wrapper must yield exactly once."
        except StopIteration as stop:
            answer = stop.value
            problem = check_answer(found, answer)
            if not has_yielded:
                problem = "returned before its yield. A wrapper must yield exactly once."
        except (Exception, SystemExit) as error:
            if inner_fault and error in (inner_fault, inner_fault.__cause__):
                raise inner_fault from inner_fault.__cause__
            raise _fault(found, given, describe_failure(error, found.function)) from error
        if problem:
            raise _fault(found, given, problem)
        _note(found, answer)
        return answer

    return wrap


class _CheckedPlugin:
    """What pluggy is given for a plugin: its implementations, each checked as it is called."""

    def __init__(self, implementations: Iterable[Implementation], **marks: bool) -> None:
        for number, found in enumerate(implementations):
            function: Any = _checked_wrapper(found) if found.wrapper else _checked(found)
            # pluggy reads the arguments' names from here, and so passes all that the hook has.
            function.__wrapped__ = getattr(Hooks, found.hook)
            options: Any = marks_of(found) | marks
            # A plugin may implement a hook twice. pluggy registers in the order of the names.
            setattr(self, f"hook_{number:04}", hookimpl(function, specname=found.hook, **options))

    def __dir__(self) -> Iterable[str]:
        return vars(self)  # pluggy looks into every name, which is slow.


class _Caller:
    """Asks one hook, through pluggy, and insists on an answer if the hook needs one."""

    def __init__(
        self, hook: Hook, implementations: Sequence[Implementation], call: pluggy.HookCaller
    ) -> None:
        self._hook = hook
        self._implementations = implementations
        self._call = call
        self._unset = dict.fromkeys(hook.arguments)

    def ask(self, **arguments: Any) -> Any:
        """The hook's answer. An argument that no plugin takes may be left out."""
        if len(arguments) < len(self._unset):
            arguments = self._unset | arguments
        answer = self._call(**arguments)
        if answer is None and not self._hook.optional:
            raise self._unanswered(arguments)
        return answer

    def attribute(self, arguments: Arguments) -> tuple[Any, Implementation | None]:
        trail: Trail = []
        outer = _trail.set(trail)
        try:
            final = self.ask(**arguments)
        finally:
            _trail.reset(outer)
        decider = standing = None
        default = _DEFAULTS.get(self._hook.name)
        for found, answer in trail:
            # A hook may itself ask another, whose answer is then in the trail too.
            if (found is default or found in self._implementations) and answer != standing:
                decider = found
                standing = answer
        return final, None if final is None or decider is default else decider

    def _unanswered(self, arguments: Arguments) -> PluginError:
        hook = self._hook
        asked = [found.plugin for found in self._implementations]
        case = {name: value for name, value in arguments.items() if value not in ((), None)}
        return PluginError(
            f"Nobody answered {hook.name}({format_arguments(case)}): "
            f"{', '.join(asked)} gave None. Answer {hook.accepts.description}.",
            asked[-1],
            hook.name,
            tuple(arguments.values()),
        )
