"""Python's own functions and methods, as they work on views.

Each takes the arguments of the real one, and either gives its result or raises `NoFoldError`. In
that case it has changed nothing, so the real one can be called instead.
"""

import functools
import inspect
import itertools
import operator
from collections import Counter
from collections.abc import Callable, Hashable
from fractions import Fraction
from typing import Any, NamedTuple

from . import comparisons
from .plain import Exact, NoFoldError, key_of, plain
from .streams import Fold, Stream
from .views import Generated, Ordered, Sorted, Unordered, View

Function = Callable[..., Any]


class Callback(NamedTuple):
    """A function that the rule gives to one of these, ready to be tabulated."""

    function: Function
    memo_key: Callable[[], Hashable]
    """Gives a key for all that the function can see, or None."""


_NOT_GIVEN: Any = object()


def _reduced(view: View, fold_of: Callable[[Stream], Fold], of_bag: Function) -> Any:
    """An answer that does not turn on the items' order: from a fold, or else from the bag."""
    try:
        answer = view.reader.read(fold_of(view.in_any_order()))
    except NoFoldError:
        answer = of_bag(view.bag())
    view.use_up()
    return answer


def _any(view: View, /) -> bool:
    return bool(_reduced(view, lambda stream: stream.count(bool, most=1), any))


def _all(view: View, /) -> bool:
    def any_false(items: list[Any]) -> bool:
        return not all(items)

    return not _reduced(view, lambda stream: stream.count(operator.not_, most=1), any_false)


def _sum(view: View, /) -> Any:
    def require_numbers(items: Any) -> Any:
        if not all(type(item) in (bool, int, Fraction) for item in items):
            raise NoFoldError
        return items

    def total(stream: Stream) -> Fold:
        require_numbers(stream.items)
        return stream.total()

    return _reduced(view, total, lambda items: sum(require_numbers(items)))


def _bool(view: View, /) -> bool:
    return bool(view)


def _len(view: View, /) -> int:
    if view.is_real:
        raise NoFoldError
    return view.length()


def _extreme(
    pick: Function, view: View, /, *, key: Callback | None = None, default: Any = _NOT_GIVEN
) -> Any:
    """`min` or `max`. Of items that tie, both keep the first."""
    reader = view.reader
    measure = key.function if key else plain

    def step(best: Exact, item: Any) -> Exact:
        return Exact((pick([*best.value, item], key=measure),))

    def make(stream: Stream) -> Fold:
        return reader.tabulate(lambda: stream.fold(Exact(()), step, lambda best: best.value))

    try:
        stream = view.stream()
    except NoFoldError:
        if key:
            raise
        found = _without_ties(view.bag())
    else:
        keys = reader.tabulate(lambda: key_of(plain(tuple(map(measure, stream.items)))))
        found = reader.read(stream.once((pick, keys), lambda: make(stream)))
    view.use_up()
    return pick(found) if default is _NOT_GIVEN else pick(found, default=default)


def _without_ties(items: list[Any]) -> list[Any]:
    """Items that sort the same way from any order, since none are equal without being the same."""
    if len(set(map(key_of, plain(tuple(items))))) > len(set(items)):
        raise NoFoldError
    return items


def _sorted(view: View, /, *, key: Callback | None = None, reverse: bool = False) -> Any:
    reader = view.reader
    result: Any
    try:
        stream = view.stream()
    except NoFoldError:
        if key:
            raise
        result = sorted(_without_ties(view.bag()), reverse=reverse)
    else:
        # This fails now if any items do not compare, while Python's own sort can still be run.
        make = functools.partial(reader.tabulate, lambda: _parts_by_key(stream, key))
        memo_key = key.memo_key() if key else "itself"
        parts = make() if memo_key is None else stream.once(("sorted by", memo_key), make)
        result = Sorted(reader, list, stream, parts if key else None, bool(reverse))
    view.use_up()
    return result


def _parts_by_key(stream: Stream, key: Callback | None) -> list[Stream]:
    """The streams of the items that have each key. With no key, there is none."""
    if key is None:
        sorted(_without_ties(list(stream.items)))
        return []
    keys = {key_of(item): plain(key.function(item)) for item in stream.items}

    def part(wanted: Any) -> Stream:
        return stream.mapped(lambda item: [item] if keys[key_of(item)] == wanted else [])

    def make() -> list[Stream]:
        return list(map(part, sorted(set(keys.values()))))

    return stream.once(("parts", *map(key_of, keys.values())), make)


def _sequence(kind: type, view: View, /) -> View:
    """`list` or `tuple`."""
    reader = view.reader
    if isinstance(view, Sorted) and not view.is_real:
        return Sorted(reader, kind, view.unsorted, view.parts, view.reverse)
    try:
        result: View = Ordered(reader, kind, view.stream())
    except NoFoldError:
        if not view.is_unordered:
            raise
        result = Unordered.of_value(reader, kind(view.bag()))
    view.use_up()
    return result


def _unordered(kind: type, view: View, /) -> View:
    """`set`, `frozenset` or `Counter`."""
    if view.kind is Counter and kind is Counter:
        raise NoFoldError  # That copies the counts.
    if view.is_unordered:
        result = Unordered.of_value(view.reader, kind(_without_ties(view.bag())))
    else:
        result = Unordered.of_stream(view.reader, kind, view.stream())
    view.use_up()
    return result


def _next(view: View, default: Any = _NOT_GIVEN, /) -> Any:
    if not isinstance(view, Generated):
        raise NoFoldError
    first = Ordered(view.reader, list, view.stream())
    if not first and default is _NOT_GIVEN:
        raise NoFoldError
    view.use_up()
    return first.item(0) if first else default


def _zip(*views: View, strict: bool = False) -> View:
    # One iterator can be given twice, to pair its items off.
    if strict or not all(isinstance(view, Ordered) for view in views):
        raise NoFoldError
    return Generated(views[0].reader, list(views), zip, combine=Stream.zipped)


def _reversed(view: View, /) -> View:
    if not isinstance(view, Ordered | Sorted):
        raise NoFoldError
    return Generated(view.reader, [view], reversed)


def _pairwise(view: View, /) -> View:
    def combine(stream: Stream) -> Stream:
        return stream.zipped(stream.sliced(1, None))

    return Generated(view.reader, [view], itertools.pairwise, combine=combine)


def _enumerate(view: View, /, start: int = 0) -> View:
    if type(start) is not int:
        raise NoFoldError
    make = functools.partial(enumerate, start=start)
    return Generated(view.reader, [view], make, combine=lambda stream: stream.enumerated(start))


def _map(callback: Callback, view: View, /) -> View:
    return _item_by_item(map, callback, view)


def _filter(callback: Callback | None, view: View, /) -> View:
    return _item_by_item(filter, callback or Callback(bool, lambda: bool), view)


def _item_by_item(kind: Function, callback: Callback, view: View) -> View:
    make = functools.partial(kind, callback.function)

    def memo_key() -> Hashable:
        key = callback.memo_key()
        return key and (kind, key)

    return Generated(view.reader, [view], make, each=lambda item: make([item]), memo_key=memo_key)


def _reduce(callback: Callback, view: View, start: Any, /) -> Any:
    stream = view.stream()

    def step(so_far: Exact, item: Any) -> Exact:
        view.reader.effort.spend(4)
        return Exact(callback.function(so_far.value, item))

    def make() -> Fold:
        return view.reader.tabulate(lambda: stream.fold(first, step, lambda last: last.value))

    first = Exact(start)
    key = callback.memo_key()
    result = view.reader.read(make() if key is None else stream.once((key, first), make))
    view.use_up()
    return result


def join(separator: str, view: View, /) -> View:
    stream = view.stream()
    if not all(type(item) is str for item in stream.items):
        raise NoFoldError
    result = Ordered(view.reader, str, stream.joined(separator))
    view.use_up()
    return result


def get(table: dict[Any, Any], key: View, default: Any = None, /) -> Any:
    return table.get(comparisons.member_like(key, table), default)


FUNCTIONS: dict[Any, Function] = {
    any: _any,
    all: _all,
    sum: _sum,
    len: _len,
    bool: _bool,
    sorted: _sorted,
    next: _next,
    zip: _zip,
    reversed: _reversed,
    functools.reduce: _reduce,
    itertools.pairwise: _pairwise,
    enumerate: _enumerate,
    map: _map,
    filter: _filter,
    **{pick: functools.partial(_extreme, pick) for pick in (min, max)},
    **{kind: functools.partial(_sequence, kind) for kind in (list, tuple)},
    **{kind: functools.partial(_unordered, kind) for kind in (set, frozenset, Counter)},
}
TAKE_A_FUNCTION_FIRST = (map, filter, functools.reduce)


@functools.cache
def accepts(function: Function, count: int, keywords: tuple[str, ...]) -> bool:
    """Whether one of these can be called with so many arguments, and these keywords."""
    try:
        inspect.signature(function).bind(*range(count), **dict.fromkeys(keywords))
    except TypeError:
        return False
    return True


def call_method(view: View, name: str, arguments: tuple[Any, ...]) -> Any:
    """A method of a view. Those that change it are never among these."""
    if view.is_real:
        raise NoFoldError
    match name, arguments:
        case "count", [item] if view.kind in (list, tuple, str):
            return comparisons.count(view, item)
        case "issubset" | "issuperset" | "isdisjoint", [other]:
            return comparisons.on_sets(lambda a, b: getattr(a, name)(b), view, other)
        case "intersection", [other]:
            both = comparisons.on_sets(lambda a, b: a.intersection(b), view, other)
            return Unordered.of_value(view.reader, both)
        case "get", [item, *default] if view.kind is Counter and len(default) <= 1:
            return counted(view, item) or (*default, None)[0]
        case "keys" | "values" | "items", [] if view.kind is Counter:
            return _part_of_counter(view, name)
    raise NoFoldError


def counted(counter: View, item: Any) -> int:
    """`counter[item]`."""
    if not isinstance(counter, Unordered) or not counter.source:
        raise NoFoldError
    return comparisons.count(counter, item)


def _part_of_counter(counter: View, name: str) -> View:
    def contents() -> Any:
        if counter.is_real:
            counter.reader.effort.give_up()  # The part would follow any changes to it.
        return getattr(comparisons.contents(counter), name)()

    return Unordered(counter.reader, type(contents()), contents)
