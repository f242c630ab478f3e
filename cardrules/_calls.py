"""Calls of users' functions: which arguments one takes, and words for one that went wrong."""

import enum
import inspect
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ._cards import Card
from ._hands import Hand
from .errors import InputError, last_line_in, quote, suggest

HIDDEN = "<the dealer's hand>"


def parameters_of(function: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    """A function's parameters. Its annotations are not evaluated, since they may not resolve."""
    if sys.version_info >= (3, 14):
        from annotationlib import Format

        return inspect.signature(function, annotation_format=Format.STRING).parameters
    else:  # noqa: RET505 (mypy follows a version check only with its else)
        return inspect.signature(function).parameters


def arguments_taken(
    function: Callable[..., Any], known: Sequence[str], title: str
) -> tuple[str, ...]:
    """Which of the `known` arguments a function takes. `title` names it, if it needs another."""
    taken = []
    for parameter in parameters_of(function).values():
        by_keyword = parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY)
        if by_keyword and parameter.name in known:
            taken.append(parameter.name)
        elif parameter.default is inspect.Parameter.empty:
            raise InputError(
                f"{title} takes {quote(parameter.name)}, which is not a plain argument that it "
                f"can be given. {suggest(parameter.name, known)}"
            )
    return tuple(taken)


def format_arguments(arguments: Mapping[str, object], *, hide_dealer: bool = True) -> str:
    """A call's arguments as text, without the dealer's hand, which may hold a hidden card."""
    parts = []
    for name, value in arguments.items():
        if hide_dealer and isinstance(value, Hand) and value.is_dealer:
            parts.append(f"{name}={HIDDEN}")
        elif isinstance(value, enum.Enum):
            parts.append(f"{name}={value.name}")
        else:
            parts.append(f"{name}={value!r}")
    return ", ".join(parts)


def describe_failure(error: BaseException, function: Callable[..., Any]) -> str:
    """The error that a function raised, and the last line that it passed in the function's file."""
    code = getattr(inspect.unwrap(function), "__code__", None)
    line = last_line_in(code.co_filename, error) if code else None
    place = f" ({os.path.basename(code.co_filename)}, line {line})" if code and line else ""
    advice = ""
    if isinstance(error, AttributeError) and isinstance(error.obj, Hand | Card):
        facts = [name for name, held in vars(type(error.obj)).items() if type(held) is property]
        advice = f". {suggest(error.name, facts)}"
    return f"raised {type(error).__name__}: {error}{place}{advice}"
