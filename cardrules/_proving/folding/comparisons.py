"""Comparing a view with other values, looking for an item in it, and looking it up.

Each raises `NoFoldError` unless it is sure of what Python would answer for the real value.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from .plain import NoFoldError, plain
from .views import Ordered, Sorted, Unordered, View

_SETS = (set, frozenset)
_SEQUENCES = (list, tuple, str)
_HASHABLE = (tuple, str, frozenset)
_MOST_MEMBERS = 100
"""Each member of a container takes a fold to compare with."""

_ANYTHING_ELSE = object()
"""Equals nothing. It stands for items, or for a whole view, that match none of those wanted."""


def equals(view: View, other: Any) -> bool:
    if isinstance(view, Unordered):
        return bool(on_sets(lambda ours, theirs: ours == theirs, view, other))
    if not isinstance(view, Ordered | Sorted) or view.is_real:
        raise NoFoldError
    if isinstance(other, Sorted):
        return _is_sorted(view, other)
    if isinstance(view, Sorted) and isinstance(other, Ordered):
        return _is_sorted(other, view)
    kind = type(other)
    if kind is not view.kind:
        if kind not in (*_SEQUENCES, *_SETS):
            plain(other)  # Any other class may have its own idea of equality.
        return False
    wanted = plain(tuple(other))
    if isinstance(view, Ordered):
        return bool(view.reader.read(view.stream().equals(wanted)))
    if view.parts is not None:
        raise NoFoldError
    if not view.reader.read(view.unsorted.equals_in_any_order(wanted)):
        return False
    return list(wanted) == sorted(wanted, reverse=view.reverse)


def _is_sorted(view: View, in_order: Sorted) -> bool:
    """`items == sorted(items)`."""
    stream = view.stream()
    if in_order.in_any_order() is not stream or in_order.parts or view.kind is not in_order.kind:
        raise NoFoldError
    return bool(view.reader.read(stream.is_sorted(in_order.reverse)))


def contains(view: View, item: Any) -> bool:
    """Whether a view holds an item, or as text, some other text."""
    if view.kind is str:
        if type(item) is not str:
            raise NoFoldError
        return bool(view.reader.read(view.stream().has_text(item)))
    return count(view, item, most=1) > 0


def count(view: View, item: Any, most: int | None = None) -> int:
    """How many of a view's items equal one. A set's or a counter's are counted as dealt."""
    if view.is_real or (view.kind is str and (type(item) is not str or len(item) != 1)):
        raise NoFoldError
    item = plain(item)
    if isinstance(view, Unordered) and not view.source:
        return view.bag().count(item)
    stream = view.source if isinstance(view, Unordered) else view.in_any_order()
    assert stream
    found = int(view.reader.read(stream.count_of(item, most)))
    view.use_up()
    return found


def member_like(view: View, container: Any) -> Any:
    """A container's member that equals a view, or else something that it does not hold."""
    kind = type(container)
    if kind not in (list, tuple) and not (kind in (dict, *_SETS) and view.kind in _HASHABLE):
        raise NoFoldError
    if len(container) > _MOST_MEMBERS:
        raise NoFoldError
    return next((member for member in container if equals(view, member)), _ANYTHING_ELSE)


def on_sets(operation: Callable[[Any, Any], Any], view: View, other: Any) -> Any:
    """An operation on a set and another value, whose result tells nothing of the set's items
    beyond those of the other value, except whether there are any."""
    if not isinstance(view, Unordered) or view.is_real:
        raise NoFoldError
    if view.source and view.kind in _SETS and type(other) in (*_SETS, *_SEQUENCES):
        return operation(_seen_beside(view, plain(tuple(other))), other)
    return operation(contents(view), contents(other))


def _seen_beside(view: Unordered, wanted: Iterable[Any]) -> Any:
    """A set, with one item in place of all those that are not wanted. A set of cards has too many
    possible values to read in full."""
    reader = view.reader
    stream = view.source
    assert stream
    named = set(wanted)
    held = [item for item in stream.items if item in named and reader.has(stream, item)]
    if reader.read(stream.count(lambda item: item not in named, most=1)):
        held.append(_ANYTHING_ELSE)
    return view.kind(held)


def contents(value: Any) -> Any:
    """A set or a counter, right in all but its order, which none of its operators looks at."""
    if isinstance(value, Unordered) and not value.is_real and value.kind in (*_SETS, Counter):
        return value.contents()
    if type(value) not in (*_SETS, Counter, dict):
        raise NoFoldError
    return value
