"""What a rule's copy calls in place of Python's own syntax. `rewriting` shows how.

Each operation first tries a way that works on views. If that raises `NoFoldError`, it does just
what Python would, on real values.

Tabulating runs code for cards that the hand does not hold, so it must have no effect. A statement
can have one in only these ways, and each is forbidden then: assigning an attribute or an item,
changing a list in place, taking from an iterator, and calling a function that is neither copied nor
known to be pure.
"""

import contextlib
import enum
import functools
import inspect
import operator
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from types import BuiltinMethodType, CellType, FunctionType, MethodType, NoneType
from typing import Any, NamedTuple

from ..._cards import Card
from ..users_code import is_library_code
from . import comparisons, functions
from .callables import IMMUTABLE, is_pure
from .loops import Exit, Names, fold_loop
from .plain import NoFoldError, is_plain, key_of
from .reader import Reader
from .rewriting import NoCopyError, rewritten
from .views import Generated, Given, Ordered, Unordered, View

_BINARY = {
    "Add": "add",
    "Sub": "sub",
    "Mult": "mul",
    "Div": "truediv",
    "FloorDiv": "floordiv",
    "Mod": "mod",
    "Pow": "pow",
    "MatMult": "matmul",
    "LShift": "lshift",
    "RShift": "rshift",
    "BitAnd": "and",
    "BitOr": "or",
    "BitXor": "xor",
}
_OPERATORS = {name: getattr(operator, f"__{method}__") for name, method in _BINARY.items()}
_IN_PLACE = {name: getattr(operator, f"__i{method}__") for name, method in _BINARY.items()}
_ORDERINGS = {"Lt": operator.lt, "LtE": operator.le, "Gt": operator.gt, "GtE": operator.ge}
_COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "Eq": operator.eq,
    "NotEq": operator.ne,
    "Is": operator.is_,
    "IsNot": operator.is_not,
    "In": lambda item, container: item in container,
    "NotIn": lambda item, container: item not in container,
    **_ORDERINGS,
}
_KINDS = {kind.__name__: kind for kind in (list, tuple, set)}
_SINGLETONS = (NoneType, bool, enum.Enum, type)
_ORDINARY = frozenset([NoneType, bool, int, str, tuple, Card])
"""The commonest types, which are neither views nor iterators."""
_CACHED_FUNCTION: Any = type(functools.cache(abs))
_GATHERS_ARGUMENTS = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS


class _Method(NamedTuple):
    """A view's method, about to be called."""

    view: View
    name: str


class _LocalFunction:
    """A function defined in a copy. It may return a view only to a caller that is a copy too."""

    def __init__(self, function: FunctionType, operations: "Operations") -> None:
        self.function = function
        self._operations = operations

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self._operations.real(self.function(*arguments, **keywords))


class Operations:
    """Runs the copies of one rule and of its helpers."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._copies: dict[FunctionType, FunctionType | None] = {}
        self.obstacles: list[str] = []
        """Why each of the user's functions that has no copy has none."""
        self._constants: dict[int, object] = {id(self): self}
        """By id, objects that are older than any call of the rule."""

    def copy_of(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """A function that does what this one does, and folds what it can."""
        owner = getattr(function, "__self__", function)
        for constant in (owner, *(getattr(function, "__closure__", None) or ())):
            self._constants[id(constant)] = constant
        return self._with_real_answer(function)

    def _with_real_answer(self, function: Any) -> Callable[..., Any]:
        return lambda *given, **named: self.real(self.call(function, *given, **named))

    def _as_callback(self, function: Any) -> functions.Callback | None:
        def memo_key() -> Hashable:
            defined = function.function if isinstance(function, _LocalFunction) else function
            return self._memo_key(defined) if type(defined) is FunctionType else None

        if function is None:
            return None
        return functions.Callback(self._with_real_answer(function), memo_key)

    def local_function(self, function: FunctionType) -> _LocalFunction:
        return _LocalFunction(function, self)

    def real(self, value: Any) -> Any:
        if type(value) in _ORDINARY:
            return value
        if isinstance(value, View):
            return value.real()
        if self._reader.tabulating and isinstance(value, Iterator):
            raise NoFoldError
        return value

    def changed(self, value: Any) -> Any:
        self._reader.note_effect()
        return value

    def _view(self, value: Any) -> View:
        """A view, or the hand as one."""
        if value is self._reader.hand:
            return Ordered(self._reader, tuple, self._reader.deck.stream)
        if isinstance(value, View):
            return value
        raise NoFoldError

    def _is_foldable(self, value: Any) -> bool:
        return value is self._reader.hand or isinstance(value, View)

    # Parts of a value

    def cards(self, owner: Any) -> Any:
        return self._view(owner) if owner is self._reader.hand else self.real(owner).cards

    def item(self, container: Any, index: Any) -> Any:
        if self._is_foldable(container) or isinstance(index, View):
            with contextlib.suppress(NoFoldError):
                return self._item_of_view(container, index)
        container = self.real(container)
        if type(container) is not Counter and hasattr(type(container), "__missing__"):
            self._reader.note_effect()  # A `defaultdict` gains the key.
        return container[self.real(index)]

    def _item_of_view(self, container: Any, index: Any) -> Any:
        if type(container) is dict and isinstance(index, View):
            return container[comparisons.member_like(index, container)]
        view = self._view(container)
        if view.kind is Counter:
            return functions.counted(view, index)
        if not isinstance(view, Ordered) or view.is_real:
            raise NoFoldError
        if type(index) is int:
            return view.item(index)
        if type(index) is slice:
            return view.sliced(index)
        raise NoFoldError

    def unpack(self, value: Any, count: int) -> list[Any]:
        """The first `count` items, and then a list of the rest."""
        with contextlib.suppress(NoFoldError):
            view = self._view(value)
            if isinstance(view, Ordered):
                rest = Ordered(self._reader, list, view.stream().sliced(count, None))
                return [*map(view.item, range(count)), rest]
        items = list(self.real(value))
        if len(items) < count:
            raise ValueError("not enough values to unpack")
        return [*items[:count], items[count:]]

    def subject(self, value: Any, *lengths: int) -> Any:
        """The subject of a `match` for sequences of these lengths. None matches just as little."""
        is_sequence = isinstance(value, View) and value.kind in (list, tuple)
        if is_sequence and not value.is_real and value.length() not in lengths:
            return None
        return self.real(value)

    # Operators

    def binary(self, name: str, left: Any, right: Any) -> Any:
        operation = _OPERATORS[name]
        if isinstance(left, Unordered) or isinstance(right, Unordered):
            with contextlib.suppress(NoFoldError):
                if name == "BitAnd":
                    result = self._on_sets(operation, left, right)
                else:
                    result = operation(comparisons.contents(left), comparisons.contents(right))
                return Unordered.of_value(self._reader, result)
        return operation(self.real(left), self.real(right))

    def in_place(self, name: str, left: Any, right: Any) -> Any:
        left = self.real(left)
        if not isinstance(left, IMMUTABLE):
            self._reader.note_effect()
        return _IN_PLACE[name](left, right)

    def compare(self, name: str, left: Any, right: Any) -> Any:
        if name in ("Is", "IsNot"):
            if isinstance(left, _SINGLETONS) or isinstance(right, _SINGLETONS):
                return _COMPARISONS[name](left, right)
            if self._reader.tabulating or self._reader.has_copied_cards or type(left) is not Card:
                self._reader.effort.give_up()  # A fold keeps values, and not which object each is.
        elif isinstance(left, View) or isinstance(right, View):
            with contextlib.suppress(NoFoldError):
                return self._compare_view(name, left, right)
        return _COMPARISONS[name](self.real(left), self.real(right))

    def _compare_view(self, name: str, left: Any, right: Any) -> Any:
        if name in _ORDERINGS:
            return self._on_sets(_ORDERINGS[name], left, right)
        if name in ("Eq", "NotEq"):
            sides = (left, right) if isinstance(left, View) else (right, left)
            return comparisons.equals(*sides) == (name == "Eq")
        if isinstance(right, View):
            return comparisons.contains(right, left) == (name == "In")
        return (comparisons.member_like(left, right) in right) == (name == "In")

    def _on_sets(self, operation: Callable[[Any, Any], Any], left: Any, right: Any) -> Any:
        if isinstance(left, View):
            return comparisons.on_sets(operation, left, right)
        return comparisons.on_sets(lambda ours, theirs: operation(theirs, ours), right, left)

    # Loops

    def generator(self, source: Any, function: FunctionType) -> View:
        """A generator expression. `function` gives its items, for those of its source."""
        is_foldable = self._is_foldable(source)
        view = self._view(source) if is_foldable else Given(self._reader, self.real(source))
        return Generated(
            self._reader,
            [view],
            function,
            each=lambda item: function([item]),
            memo_key=lambda: self._memo_key(function),
        )

    def collect(self, kind: str, items: Any) -> Any:
        """A list or set comprehension, or a display of one starred value, as in `[*hand]`."""
        return self.call(_KINDS[kind], items)

    def loop(self, source: Any, body: FunctionType, *names: Names) -> Exit:
        """A `for` statement."""
        variables, targets, outlasting = names
        with contextlib.suppress(NoFoldError):
            memo_key = functools.partial(self._memo_key, body)
            return fold_loop(self._view(source), body, (variables, targets, outlasting), memo_key)
        for item in self.real(source):
            exit_: Exit = body(item)
            if exit_:
                return exit_
        return None

    def _memo_key(self, function: FunctionType) -> Hashable:
        """A key for all that some code can see, so that it need be tabulated only once for each.

        It is None if that might be anything but plain values and constants.
        """
        if self._reader.has_had_effect or function.__defaults__ or function.__kwdefaults__:
            return None
        key: list[Hashable] = [function.__code__, id(function.__globals__)]
        for cell in function.__closure__ or ():
            if id(cell) in self._constants or cell == CellType():
                key.append(id(cell) in self._constants)
            elif id(cell.cell_contents) in self._constants:
                key.append(id(cell.cell_contents))
            elif is_plain(cell.cell_contents):
                key.append(key_of(cell.cell_contents))
            else:
                return None
        return tuple(key)

    # Calls

    def method(self, owner: Any, name: str) -> Any:
        return _Method(owner, name) if isinstance(owner, View) else getattr(self.real(owner), name)

    def call(self, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
        self._reader.effort.spend(1)
        if isinstance(function, _Method):
            with contextlib.suppress(NoFoldError):
                if not keywords:
                    return functions.call_method(*function, arguments)
            function = getattr(function.view.real(), function.name)
        elif copied := self._copy(function):
            return copied(*arguments, **keywords)
        elif any(map(self._is_foldable, arguments)):
            with contextlib.suppress(NoFoldError):
                return self._call_on_views(function, arguments, keywords)
        return self._call_as_it_is(function, [*map(self.real, arguments)], keywords)

    def _copy(self, function: Any) -> Callable[..., Any] | None:
        """The copy of a user's function or method, if it can have one."""
        if isinstance(function, MethodType):
            copied = self._copy(function.__func__)
            return copied and functools.partial(copied, function.__self__)
        if type(function) is functools.partial:
            return functools.partial(self.call, function.func, *function.args, **function.keywords)
        if type(function) is _CACHED_FUNCTION:
            return self._copy(function.__wrapped__)
        if isinstance(function, _LocalFunction):
            return self._taking_views(function.function)
        if not isinstance(function, FunctionType):
            call = inspect.getattr_static(type(function), "__call__", None)
            return self._copy(MethodType(call, function)) if type(call) is FunctionType else None
        if function not in self._copies:
            is_users = not is_library_code(function.__code__)
            self._copies[function] = self._rewritten(function) if is_users else None
        found = self._copies[function]
        return found and self._taking_views(found)

    def _rewritten(self, function: FunctionType) -> FunctionType | None:
        try:
            return rewritten(function, self)
        except NoCopyError as error:
            self.obstacles.append(f"{function.__name__} {error}")
            return None

    def _taking_views(self, copied: FunctionType) -> Callable[..., Any]:
        if not copied.__code__.co_flags & _GATHERS_ARGUMENTS:
            return copied
        # `*arguments` would put a view inside a tuple.
        return lambda *given, **named: copied(*map(self.real, given), **named)

    def _call_on_views(self, function: Any, given: tuple[Any, ...], named: dict[str, Any]) -> Any:
        first, *rest = given
        owner = getattr(function, "__self__", None)
        is_method = isinstance(function, BuiltinMethodType)
        arguments: list[Any]
        if is_method and (type(owner), function.__name__) == (str, "join"):
            folded: functions.Function | None = functions.join
            arguments = [owner, self._view(first), *rest]
        elif is_method and (type(owner), function.__name__) == (dict, "get"):
            folded = functions.get
            arguments = [owner, first if isinstance(first, View) else self._view(None), *rest]
        elif not (is_method or isinstance(function, type)):
            raise NoFoldError
        elif function in functions.TAKE_A_FUNCTION_FIRST:
            folded = functions.FUNCTIONS[function]
            arguments = [self._as_callback(self.real(first)), *map(self._view, rest[:1]), *rest[1:]]
        else:
            folded = functions.FUNCTIONS.get(function)
            arguments = [self._view(first), *(map(self._view, rest) if function is zip else rest)]
        if not (folded and functions.accepts(folded, len(arguments), tuple(named))):
            raise NoFoldError
        if "key" in named:
            named = named | {"key": self._as_callback(named["key"])}
        return folded(*arguments, **named)

    def _call_as_it_is(self, function: Any, given: list[Any], named: dict[str, Any]) -> Any:
        callbacks = filter(callable, (function, *given, *named.values()))
        if not all(is_pure(each) or isinstance(each, _LocalFunction) for each in callbacks):
            self._reader.note_effect()
            if self._reader.has_copied_cards:
                self._reader.effort.give_up()  # It might tell them from the hand's own, by `is`.
        return function(*given, **named)
