"""The functions and methods that are known to have no effect, and so may be tabulated."""

import enum
import itertools
import math
import operator
from collections import Counter
from fractions import Fraction
from types import BuiltinMethodType, MethodDescriptorType, MethodType

from ..._cards import Card, parse_cards
from ..._hands import Hand

IMMUTABLE = (int, str, tuple, frozenset, Fraction, range, Card, Hand)

_FUNCTIONS = (
    *(abs, all, any, bool, chr, dict, divmod, frozenset, getattr, int, isinstance, len, list),
    *(max, min, ord, range, repr, set, sorted, str, sum, tuple, math.prod, Counter, Fraction),
    *(enumerate, filter, map, reversed, zip, itertools.pairwise, itertools.combinations),
    *(operator.add, operator.attrgetter, operator.eq, operator.itemgetter, operator.ne),
    *(Card, Card.parse, parse_cards),
)
_FUNCTION_IDS = frozenset(map(id, _FUNCTIONS))
_GETTERS = (operator.attrgetter, operator.itemgetter)
_CONTAINERS = (list, dict, set, Counter)
_READS_OF_A_CONTAINER = frozenset(
    [
        *("count", "index", "get", "keys", "values", "items", "most_common", "total", "copy"),
        *("union", "intersection", "difference", "issubset", "issuperset", "isdisjoint"),
    ]
)


def is_pure(function: object) -> bool:
    if id(function) in _FUNCTION_IDS or isinstance(function, (*_GETTERS, enum.EnumType)):
        return True
    if isinstance(function, MethodDescriptorType):
        return function.__objclass__ in IMMUTABLE
    if not isinstance(function, BuiltinMethodType | MethodType):
        return False
    owner = type(function.__self__)
    is_read = owner in _CONTAINERS and function.__name__ in _READS_OF_A_CONTAINER
    return is_read or owner in IMMUTABLE
