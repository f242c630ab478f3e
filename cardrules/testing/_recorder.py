"""Recording every call of a plugin, and repeating calls to see that the answers stay the same.

A `HookRecorder` builds a copy of a game in which a stand-in takes the place of each plugin's
function, and of each side bet's and house action's, with no cache in front of it. The stand-in
calls the function twice, and compares the two answers with each other and with any earlier answer
to those arguments.

Arguments that are traced, as in the exhaustive pass, cannot be kept or compared, since that would
read them whole. So calls made through `for_tracing` are doubled, but not remembered.
"""

import contextlib
import copy
import ctypes
import functools
import itertools
import math
import threading
import time
from collections.abc import Callable, Generator, Iterator, Mapping
from typing import Any, NamedTuple

from .._calls import format_arguments
from .._hooks import HOOKS
from .._house_actions import HouseAction, _as_net, _as_offer
from .._plugins.discovery import Implementation, implementations
from .._plugins.manager import build_hooks, check_answer
from .._proving import InnerAnswer, without_yield
from .._side_bets import SideBet
from .._variant import Variant, in_use
from ..errors import PluginError, quote
from ._report import HOOKS_ANSWER, HOOKS_PURE
from ._state import StateWatcher

Arguments = tuple[Any, ...]

TIME_LIMIT = 5.0
"""Seconds of CPU time that one call may take. Time spent waiting in a debugger is not counted."""

_MOST_REMEMBERED = 20_000
_CALLS_IN_A_BATCH = 1_000
_SECONDS_OF_REPEATS = 2.0


class _Failure:
    def __repr__(self) -> str:
        return "a failure"


FAILED: Any = _Failure()
"""Stands for an exception, or an answer of the wrong type."""


def comparable(answer: object) -> Any:
    """An answer in a form that can be hashed, and that later changes to a list do not touch."""
    if isinstance(answer, list | tuple):
        return tuple(map(comparable, answer))
    if isinstance(answer, SideBet):
        return answer.name, answer.arguments, tuple(answer.pays.items())
    if isinstance(answer, HouseAction):
        effects = answer.adds, answer.discards, answer.draws, answer.ends
        return answer.name, effects, tuple(answer._arguments.items())
    return answer


class RecordedHook:
    """One plugin's function for one hook, and what it has answered."""

    def __init__(self, plugin: object, found: Implementation) -> None:
        self.plugin = plugin
        self.found = found
        self.function = self.as_plain(found.function)
        self.inner_answers: dict[InnerAnswer, None] = {}
        """What a wrapper's `yield` has given it."""
        self.answers: dict[Arguments, Any] = {}
        self.first_results: dict[Arguments, Any] = {}
        """What it first returned, which is kept in place of `answers` where impurity is let be."""
        self.asked = False
        self.counted = found.wrapper
        """Whether an answer of its own ever stood."""
        self.state = StateWatcher(plugin, found.function)

    def __str__(self) -> str:
        return self.found.place

    def as_plain(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """Its function, or a prover's copy of that, as a plain function of a call's arguments."""
        return without_yield(function) if self.found.wrapper else function

    def as_recorded(self, answer: object) -> object:
        """The answer as `answers` holds it."""
        if answer is None:
            return None
        return FAILED if check_answer(self.found, answer) else comparable(answer)


class RecordedPart(RecordedHook):
    """A function that is part of a hook's answer, and takes its arguments by keyword."""

    def __init__(
        self,
        offered_by: RecordedHook,
        name: str,
        function: Callable[..., Any],
        arguments: tuple[str, ...],
    ) -> None:
        found = offered_by.found._replace(function=function, arguments=arguments, wrapper=False)
        super().__init__(offered_by.plugin, found)
        self.name = name
        """The side bet's, or the house action's."""

    def as_plain(self, function: Callable[..., Any]) -> Callable[..., Any]:
        names = self.found.arguments
        return lambda *given: function(**dict(zip(names, given, strict=True)))


class RecordedHouseFunction(RecordedPart):
    """A house action's `when` or `settles`."""

    def __init__(self, offered_by: RecordedHook, action: HouseAction, part: str) -> None:
        super().__init__(offered_by, action.name, getattr(action, part), action._arguments[part])
        self.part = part

    def __str__(self) -> str:
        return f"The house action {self.name}'s {self.part}"

    def as_recorded(self, answer: object) -> object:
        checked = _as_offer(answer) if self.part == "when" else _as_net(answer)
        return FAILED if checked is None else checked


class RecordedSideBet(RecordedPart):
    """The function of a side bet that a plugin offers, and the lines that it has named."""

    def __str__(self) -> str:
        return f"The side bet {self.name}"

    def as_recorded(self, answer: object) -> object:
        return answer if answer is None or isinstance(answer, str) else FAILED


Call = tuple[RecordedHook, Arguments]


class LoggedCall(NamedTuple):
    """A call of a plugin's function, and its answer as it is recorded."""

    recorded: RecordedHook
    given: Arguments
    answer: object


class HookMisbehaved(BaseException):
    """A call that misbehaved. It is no Exception, so that neither engine nor plugin swallows it."""

    def __init__(
        self, invariant: str, recorded: RecordedHook, given: Arguments, problem: str
    ) -> None:
        self.invariant = invariant
        self.recorded = recorded
        self.given = copy.deepcopy(given)  # A copy of a traced hand is a plain hand.
        self.arguments = dict(zip(recorded.found.arguments, self.given, strict=False))
        self.problem = (
            f"{recorded}({format_arguments(self.arguments, hide_dealer=False)}) {problem}"
        )


class _FailedWhileTraced(BaseException):
    """Skips the error message that the engine would write, which would read every fact."""


class HookRecorder:
    """`game` has the rules of `original`, with every call of a plugin recorded.

    If not `strict`, it lets impurity be: a function is called once, and its first answer to some
    arguments stands from then on, so that rounds can be replayed.
    """

    def __init__(self, original: Variant, *, strict: bool = True) -> None:
        self.original = original = in_use(original)
        self.strict = strict
        self.hooks = [
            RecordedHook(original.plugin_of(found), found) for found in original.implementations
        ]
        self.parts: dict[Callable[..., Any], RecordedPart] = {}
        """Those of side bets and house actions, by the function that stands in for each."""
        self.current: Call | None = None
        """The call that is under way."""
        self.muted: RecordedHook | None = None
        """A function that is no longer called, and is taken to answer None."""
        self._is_tracing = False
        self._is_forgetting = False
        self._log: list[LoggedCall] | None = None
        stand_ins = [each.found._replace(function=self._stand_in(each)) for each in self.hooks]
        self.game = original.with_hooks(build_hooks(stand_ins))

    @property
    def everything(self) -> list[RecordedHook]:
        """The hooks, and then the functions of side bets and house actions."""
        return [*self.hooks, *self.parts.values()]

    @property
    def house_functions(self) -> list[RecordedHouseFunction]:
        """Each `when` and `settles` of the game's house actions."""
        actions = self.game.referee.house_actions.values()
        found = (self.parts[each] for action in actions for each in action._functions.values())
        return [each for each in found if isinstance(each, RecordedHouseFunction)]

    def _stand_in(self, recorded: RecordedHook) -> Callable[..., Any]:
        found = recorded.found
        has_parts = found.hook in ("side_bets", "house_actions")

        @functools.wraps(found.function)
        def ask(*given: object) -> object:
            answer = self._ask(recorded, given)
            return self._with_stand_ins(recorded, answer) if has_parts else answer

        @functools.wraps(found.function)
        def wrap(*given: object) -> Generator[None, object, object]:
            try:
                inner = InnerAnswer((yield))
                recorded.inner_answers[inner] = None
            except Exception as error:
                inner = InnerAnswer(error)
            return ask(*given, inner)

        return wrap if found.wrapper else ask

    def _with_stand_ins(self, offered_by: RecordedHook, answer: object) -> object:
        """Side bets or house actions, with each of their functions replaced by a stand-in."""
        if isinstance(answer, list | tuple):
            return [self._with_stand_ins(offered_by, each) for each in answer]
        # A wrapper passes on others' answers, which have their stand-ins already.
        if isinstance(answer, SideBet) and not self._recorded(answer.function):
            recorded = RecordedSideBet(offered_by, answer.name, answer.function, answer.arguments)
            stand_in = self._part_stand_in(recorded)
            return SideBet(answer.name, stand_in, answer.pays, cards=answer.cards)
        if isinstance(answer, HouseAction):
            stand_ins: dict[str, Any] = {
                part: self._part_stand_in(RecordedHouseFunction(offered_by, answer, part))
                for part, function in answer._functions.items()
                if not self._recorded(function)
            }
            return HouseAction(
                answer.name,
                adds=answer.adds,
                discards=answer.discards,
                draws=answer.draws,
                ends=answer.ends,
                **answer._functions | stand_ins,
            )
        return answer

    def _part_stand_in(self, recorded: RecordedPart) -> Callable[..., Any]:
        @functools.wraps(recorded.found.function)
        def ask(**arguments: object) -> Any:
            return self._ask(recorded, tuple(arguments.values()))

        self.parts[ask] = recorded
        return ask

    def _recorded(self, function: Callable[..., Any]) -> RecordedPart | None:
        # A user's callable need not be hashable.
        return next((each for ask, each in self.parts.items() if ask is function), None)

    def recorded_side_bet(self, bet: SideBet) -> RecordedPart | None:
        """The record of a bet whose function is one of the stand-ins."""
        return self._recorded(bet.function)

    def _ask(self, recorded: RecordedHook, given: Arguments) -> object:
        """Call a function in the engine's place: return what it returns, or raise what it does."""
        answer, result = self.call(recorded, given)
        if self.strict and (self._is_tracing or not self._is_forgetting):
            self._compare(recorded, given, answer, self.call(recorded, given)[0])

        recorded.asked = True
        if answer is not None and (answer is True or recorded.found.hook != "forbids"):
            recorded.counted = True
        if self._log is not None:
            self._log.append(LoggedCall(recorded, given, answer))

        if self._is_tracing and answer is FAILED:
            raise _FailedWhileTraced
        remembers = not (self._is_tracing or self._is_forgetting)
        if remembers and self.strict:
            if len(recorded.answers) < _MOST_REMEMBERED:
                earlier = recorded.answers.setdefault(given, answer)
            else:
                earlier = recorded.answers.get(given, answer)
            self._compare(recorded, given, earlier, answer)
        elif remembers and answer is not FAILED:
            return recorded.first_results.setdefault(given, result)
        if answer is FAILED and isinstance(result, Exception):
            raise result
        return result

    def call(self, recorded: RecordedHook, given: Arguments) -> tuple[object, object]:
        """One call: its answer as it is recorded, and what was really returned or raised."""
        outer = self.current
        self.current = recorded, given
        try:
            result = None if recorded is self.muted else recorded.function(*given)
        except Exception as error:
            return FAILED, error
        except SystemExit:
            return FAILED, RuntimeError("it tried to end the program")
        finally:
            self.current = outer
        return recorded.as_recorded(result), result

    def watched(self, recorded: RecordedHook, function: Callable[..., Any]) -> Callable[..., Any]:
        """A function whose calls count as `current`, for the time limit, but are not recorded."""

        def call(*given: object) -> object:
            self.current = recorded, given
            try:
                return function(*given)
            finally:
                self.current = None

        return call

    def _compare(self, recorded: RecordedHook, given: Arguments, then: object, now: object) -> None:
        if then is not now and then != now and self.strict:
            problem = (
                f"gave {quote(then)}, and later {quote(now)}. A hook's answer must follow from its "
                "arguments alone: no counter, memory, clock or chance."
            )
            raise HookMisbehaved(HOOKS_PURE, recorded, given, problem)

    def for_tracing(self, rule: Callable[..., object]) -> Callable[..., Any]:
        """A rule that asks the game, made fit for traced arguments. A failure answers FAILED."""

        def ask(*arguments: object) -> object:
            self._is_tracing = True
            try:
                return rule(*arguments)
            except (_FailedWhileTraced, PluginError):
                return FAILED
            finally:
                self._is_tracing = False

        return ask

    @contextlib.contextmanager
    def forgetting(self) -> Iterator[None]:
        """Neither double nor remember untraced calls, while many hands are made and counted."""
        self._is_forgetting = True
        try:
            yield
        finally:
            self._is_forgetting = False

    @contextlib.contextmanager
    def logging(self) -> Iterator[list[LoggedCall]]:
        """A list that gains each call of a plugin as it finishes."""
        log: list[LoggedCall] = []
        self._log = log
        try:
            yield log
        finally:
            self._log = None

    def answerer(self, hook: str, arguments: Mapping[str, object]) -> RecordedHook | None:
        """Whose answer stands in this call of a hook."""
        with self.logging() as log, contextlib.suppress(PluginError):
            getattr(self.game.hooks, hook)(**arguments)
        answerer = None
        standing = None
        for recorded, _, answer in log:
            if hook == "forbids":
                answer = any(answer) if isinstance(answer, tuple) else answer or None
            if recorded.found.hook == hook and answer is not None and answer != standing:
                answerer = recorded
                standing = answer
        return answerer

    def repeat_first_calls(self) -> None:
        """Ask each hook with no arguments twice, of a plugin that has not been asked before.

        Building the variant asked each once, so an answer that is given only once is gone.
        """
        for snapshot in self.original.snapshots:
            for found in implementations(snapshot.unused_copy()):
                if not (HOOKS[found.hook].arguments or found.wrapper):
                    recorded = RecordedHook(snapshot.plugin, found)
                    first, _ = self.call(recorded, ())
                    second, _ = self.call(recorded, ())
                    self._compare(recorded, (), first, second)

    def recheck(self) -> None:
        """Make every remembered call again, last first."""
        for recorded in self.everything:
            for given, answer in reversed(list(recorded.answers.items())):
                self._compare(recorded, given, answer, self.call(recorded, given)[0])

    def repeat_calls(self, recorded: RecordedHook, count: int) -> None:
        """Repeat remembered calls, for state or chance that shows only after many."""
        known = {
            given: answer for given, answer in recorded.answers.items() if answer is not FAILED
        }
        if not known:
            return
        copies = math.ceil(min(count, _CALLS_IN_A_BATCH) / len(known))
        cases = list(known) * copies
        answers = list(known.values()) * copies
        # The deadline only keeps a slow plugin from making the check slow.
        deadline = time.process_time() + _SECONDS_OF_REPEATS
        for _ in range(math.ceil(count / len(cases))):
            results: list[object] = []
            try:
                results.extend(itertools.starmap(recorded.function, cases))
            except (Exception, SystemExit):
                results.append(FAILED)
            if results != answers:
                for given, then, result in zip(cases, answers, results, strict=False):
                    self._compare(recorded, given, then, recorded.as_recorded(result))
            if time.process_time() > deadline:
                return


class _Stuck(BaseException):
    pass


@contextlib.contextmanager
def time_limit(recorder: HookRecorder) -> Iterator[None]:
    """Raise `HookMisbehaved` if one call of a plugin goes on for too long."""
    checking_thread = threading.get_ident()
    done = threading.Event()
    stuck: list[Call] = []

    def watch() -> None:
        call = None
        started = 0.0
        while not done.wait(TIME_LIMIT / 20):
            if recorder.current is not call:
                call = recorder.current
                started = time.process_time()
            elif call and time.process_time() - started > TIME_LIMIT:
                stuck.append(call)
                # Unlike a signal, this reaches any thread, on any system.
                interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
                interrupt(ctypes.c_ulong(checking_thread), ctypes.py_object(_Stuck))
                return

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    except _Stuck:
        recorded, given = stuck[0]
        recorder.muted = recorded
        problem = f"had not returned after {TIME_LIMIT:g} seconds."
        raise HookMisbehaved(HOOKS_ANSWER, recorded, given, problem) from None
    finally:
        done.set()
