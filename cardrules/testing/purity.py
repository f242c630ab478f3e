"""A variant whose every call of a plugin is doubled, remembered and compared."""

import contextlib
import copy
import functools
import inspect
import itertools
import logging
import time
from collections.abc import Callable, Generator, Iterator
from types import ModuleType, SimpleNamespace
from typing import Any

from ..answers import EXPECTED
from ..errors import PluginError, quote
from ..plugins.discovery import Implementation, implementations
from ..plugins.fingerprint import identify
from ..plugins.manager import connect
from ..referee import Referee
from ..variant import Variant

Arguments = tuple[Any, ...]

FAILED: Any = type("Failed", (), {"__repr__": lambda _: "a failure"})()
"""Stands for an exception, or an answer of the wrong type."""

_LEDGER_SIZE = 20_000
_HAMMER_SECONDS = 2.0
_CHANCE = {"random", "secrets", "uuid", "time", "datetime", "environ", "getenv", "urandom"}


class Caught(BaseException):
    """A call that misbehaved. It is no Exception, so that neither engine nor plugin swallows it."""

    def __init__(self, invariant: str, witness: "Witness", given: Arguments, problem: str) -> None:
        self.invariant, self.witness = invariant, witness
        self.given = copy.deepcopy(given)  # Plain hands, in place of watched ones.
        case = ", ".join(
            f"{name}={getattr(value, 'name', None) or repr(value)}"
            for name, value in zip(witness.found.arguments, self.given, strict=False)
        )
        self.problem = f"{witness}({case}) {problem}"


class _Failed(BaseException):
    """A failure under watch. Wording it, as the engine would, would read every fact."""


def _unrolled(wrapper: Callable[..., Any]) -> Callable[..., object]:
    """A wrapper as a plain function, whose last argument is what the other plugins answered."""

    def run(*given: object) -> object:
        *arguments, inner = given
        steps = wrapper(*arguments)
        if next(steps, FAILED) is not FAILED:
            try:
                if isinstance(inner, PluginError):
                    steps.throw(inner)
                else:
                    steps.send(list(inner) if isinstance(inner, tuple) else inner)
            except StopIteration as stop:
                return stop.value
        raise RuntimeError("a wrapper must yield exactly once")

    return run


class Witness:
    """One plugin's function for one hook, and what it has answered."""

    def __init__(self, plugin: object, found: Implementation) -> None:
        self.plugin, self.found = plugin, found
        self.function = _unrolled(found.function) if found.wrapper else found.function
        self.ledger: dict[Arguments, Any] = {}
        self.asked = False
        self.counted = found.wrapper
        """Whether an answer of its own ever stood."""
        self._first_state = self._state()

    def __str__(self) -> str:
        return f"{self.found.plugin}.{self.found.hook}"

    def judge(self, answer: object) -> object:
        """The answer as the ledger holds it."""
        hook = self.found.hook
        if hook == "forbids" and self.found.wrapper:
            listed = isinstance(answer, list) and all(map(EXPECTED[hook].accepts, answer))
            return answer if listed else FAILED
        if answer is None or EXPECTED[hook].accepts(answer):
            return copy.copy(answer) if hook == "deck" else answer
        return FAILED

    @property
    def suspicion(self) -> str | None:
        """Why the function may be impure, whatever it has answered so far."""
        code = getattr(inspect.unwrap(self.found.function), "__code__", None)
        names = set(code.co_names if code else ())
        for value in self._reach().values():
            value = getattr(value, "__self__", value)
            names.add(value.__name__ if inspect.ismodule(value) else type(value).__module__)
        if used := sorted(names & _CHANCE):
            return f"uses {used[0]}"
        return "keeps state that changes" if self._state() != self._first_state else None

    def _reach(self) -> dict[str, object]:
        """The plugin's attributes, and the variables that the function names."""
        function = inspect.unwrap(getattr(self.found.function, "__func__", self.found.function))
        held: dict[str, object] = {}
        owner = getattr(self.found.function, "__self__", self.plugin)
        if not isinstance(owner, ModuleType):
            names = (
                name
                for name in dir(owner)
                if not name.startswith("__")
                and not isinstance(getattr(type(owner), name, None), functools.cached_property)
            )
            held = {name: inspect.getattr_static(owner, name, None) for name in names}
            slots = [name for name, value in held.items() if inspect.ismemberdescriptor(value)]
            held |= {name: getattr(owner, name, None) for name in slots}
        if inspect.isfunction(function):
            reached = inspect.getclosurevars(function)
            held |= {**reached.globals, **reached.nonlocals, "attributes": vars(function)}
        # A logger changes with use, and is harmless.
        return {name: v for name, v in held.items() if not isinstance(v, logging.Logger)}

    def _state(self) -> object:
        held = self._reach()
        return repr(held), identify(SimpleNamespace(**held))


class Audit:
    """`game` has the same rules as the original, with no cache between engine and plugins."""

    def __init__(self, original: Variant, *, strict: bool = True) -> None:
        self.strict = strict
        self.witnesses = [Witness(p, f) for p in original.plugins for f in implementations(p)]
        self.current: tuple[Witness, Arguments] | None = None
        """The call that is under way."""
        self.muted: Witness | None = None
        self._watching = False
        self._trace: list[tuple[Witness, Arguments, object]] | None = None
        self.game = original.uncached()
        hooks = connect([self._stand_in(witness) for witness in self.witnesses])
        object.__setattr__(self.game, "hooks", hooks)
        object.__setattr__(self.game, "referee", Referee(hooks))

    def _stand_in(self, witness: Witness) -> ModuleType:
        function = witness.found.function

        @functools.wraps(function)
        def ask(*given: object, **named: object) -> object:
            given += tuple(named.values())
            first, _ = self._call(witness, given)
            second, result = self._call(witness, given)
            self._compare(witness, given, first, second)
            return self._enter(witness, given, second, result)

        @functools.wraps(function)
        def wrap(*given: object, **named: object) -> Generator[None, object, object]:
            try:
                inner = yield
            except PluginError as error:
                inner = error
            return ask(*given, *named.values(), tuple(inner) if type(inner) is list else inner)

        module = ModuleType(witness.found.plugin)
        setattr(module, witness.found.hook, wrap if witness.found.wrapper else ask)
        return module

    def _call(self, witness: Witness, given: Arguments) -> tuple[object, object]:
        """The answer as the ledger holds it, and what was really returned or raised."""
        outer, self.current = self.current, (witness, given)
        try:
            answer = None if witness is self.muted else witness.function(*given)
        except Exception as error:
            self.current = outer
            return FAILED, error
        except SystemExit:
            self.current = outer
            return FAILED, RuntimeError("it tried to end the program")
        self.current = outer
        return witness.judge(answer), answer

    def _enter(self, witness: Witness, given: Arguments, answer: object, result: object) -> object:
        witness.asked = True
        if answer is not None and (answer is True or witness.found.hook != "forbids"):
            witness.counted = True
        if self._trace is not None:
            self._trace.append((witness, given, answer))
        if self._watching:
            if answer is FAILED:
                raise _Failed
        elif not self.strict and answer is not FAILED:
            # Where impurity is let be, the first answer stands, so that rounds can be replayed.
            first = witness.ledger.setdefault(given, answer)
            return result if first is FAILED else first
        elif len(witness.ledger) < _LEDGER_SIZE:
            self._compare(witness, given, witness.ledger.setdefault(given, answer), answer)
        else:
            self._compare(witness, given, witness.ledger.get(given, answer), answer)
        if answer is FAILED and isinstance(result, Exception):
            raise result
        return result

    def _compare(self, witness: Witness, given: Arguments, then: object, now: object) -> None:
        if then is not now and then != now and self.strict:
            problem = (
                f"gave {quote(then)}, and later {quote(now)}. A hook's answer must follow from its "
                "arguments alone: no counter, memory, clock or chance."
            )
            raise Caught("hooks-pure", witness, given, problem)

    def watching(self, rule: Callable[..., object]) -> Callable[..., Any]:
        """The rule, made fit for watched arguments. It answers FAILED where a hook fails."""

        def ask(*arguments: object) -> object:
            self._watching = True
            try:
                return rule(*arguments)
            except (_Failed, PluginError):
                return FAILED
            finally:
                self._watching, self.current = False, None

        return ask

    @contextlib.contextmanager
    def tracing(self) -> Iterator[list[tuple[Witness, Arguments, object]]]:
        """Each call of a plugin and its answer, as they finish."""
        trace: list[tuple[Witness, Arguments, object]] = []
        self._trace = trace
        try:
            yield trace
        finally:
            self._trace = None

    def answerer(self, hook: str, arguments: dict[str, object]) -> Witness | None:
        """Whose answer stands in this call."""
        with self.tracing() as trace, contextlib.suppress(PluginError):
            getattr(self.game.hooks, hook)(**arguments)
        found, standing = None, None
        for witness, _, answer in trace:
            if hook == "forbids":
                answer = any(answer) if isinstance(answer, list) else answer or None
            if answer is not None and answer != standing:
                found, standing = witness, answer
        return found

    def recheck(self) -> None:
        """Ask every remembered case again, last first."""
        for witness in self.witnesses:
            for given, answer in reversed(witness.ledger.items()):
                self._compare(witness, given, answer, self._call(witness, given)[0])

    def hammer(self, witness: Witness, calls: int) -> None:
        """Repeat remembered cases, for state or chance that shows only after many calls."""
        known = {given: answer for given, answer in witness.ledger.items() if answer is not FAILED}
        if not known:
            return
        copies = -(-1000 // len(known))
        cases, answers = list(known) * copies, list(known.values()) * copies
        # The deadline only keeps a slow plugin from making the check slow.
        deadline = time.process_time() + _HAMMER_SECONDS
        for _ in range(-(-calls // len(cases))):
            again: list[object] = []
            try:
                again.extend(itertools.starmap(witness.function, cases))
            except (Exception, SystemExit):
                again.append(FAILED)
            if again != answers:
                for given, then, now in zip(cases, answers, again, strict=False):
                    self._compare(witness, given, then, now)
            if time.process_time() > deadline:
                return
