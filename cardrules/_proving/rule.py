"""A user's function as the provers call it, and its answers as they compare them."""

import enum
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

Function = Callable[..., Any]


class _Failure(enum.Enum):
    FAILS = enum.auto()


FAILS = _Failure.FAILS
"""Stands for the answer of a rule that raises. It is a fault only if the case can be dealt."""


def _unchanged(function: Function) -> Function:
    return function


class Rule(NamedTuple):
    """A pure function of hands, up-cards and plain values."""

    function: Function
    """The user's own."""
    adapt: Callable[[Function], Function] = _unchanged
    """Makes it, or a rewritten copy of it, take the arguments that the questions list."""


def answer_of(function: Function, arguments: list[Any] | tuple[Any, ...]) -> Any:
    try:
        return function(*arguments)
    except (Exception, SystemExit):
        return FAILS


def answer_key(answer: object) -> Hashable:
    """A key that is equal only for the same answer. `2` is a valid payout, and `2.0` is not."""
    if answer is None:
        return None
    if isinstance(answer, list | tuple):
        return type(answer), *map(answer_key, answer)
    return type(answer), answer if isinstance(answer, Hashable) else repr(answer)


class NoProofError(Exception):
    """One prover has given up."""
