"""Giving a plugin's function the plain arguments that a prover asks about."""

import copy
from collections.abc import Callable, Generator, Sequence
from typing import Any

import attrs

from .rule import Function, answer_key

_NO_YIELD = object()


@attrs.frozen
class InnerAnswer:
    """What a wrapper's `yield` gives or raises. It is boxed, as tracing takes a tuple for cards."""

    answer: Any = attrs.field(eq=answer_key)


def without_yield(wrapper: Callable[..., Generator[None, Any, Any]]) -> Function:
    """A wrapper as a plain function, whose last argument is an `InnerAnswer`."""

    def run(*arguments: Any) -> Any:
        *given, inner = arguments
        steps = wrapper(*given)
        if next(steps, _NO_YIELD) is _NO_YIELD:
            raise RuntimeError("it returned before its yield. A wrapper must yield exactly once.")
        try:
            if isinstance(inner.answer, Exception):
                steps.throw(inner.answer)
            else:
                steps.send(copy.copy(inner.answer))
        except StopIteration as stop:
            return stop.value
        raise RuntimeError("it yielded twice. A wrapper must yield exactly once.")

    return run


def with_parameters(
    function: Function, taken: Sequence[str], parameters: Sequence[str], upcard_count: int
) -> Function:
    """A function of the arguments `taken` as one of `parameters`, and of any that follow them.

    Up-cards that are no parameter are the first cards of the dealer's hand.
    """
    if list(parameters) == list(taken):
        return function
    is_from_dealer = "upcards" in taken and "upcards" not in parameters

    def call(*given: Any) -> Any:
        arguments = dict(zip(parameters, given, strict=False))
        if is_from_dealer:
            arguments["upcards"] = arguments["dealer"].first_cards(upcard_count)
        return function(*map(arguments.get, taken), *given[len(parameters) :])

    return call
