"""Saving work while Hypothesis shrinks a failure. Importing this does not load Hypothesis."""

import contextlib
import sys
from collections.abc import Iterator


@contextlib.contextmanager
def unexplained() -> Iterator[None]:
    """Hide the engine's work from the tracer with which Hypothesis explains a failure.

    Before Python 3.12, that tracer makes shrinking seven times as slow, to name lines that are not
    the user's. A debugger's tracer, or coverage's, is left alone.
    """
    tracer = sys.gettrace()
    is_hypothesis = getattr(tracer, "__module__", "").startswith("hypothesis.")
    if is_hypothesis:
        sys.settrace(None)
    try:
        yield
    finally:
        if is_hypothesis:
            sys.settrace(tracer)


def is_hypothesis_searching() -> bool:
    """Whether this is one of the many runs of a property whose failure is never shown."""
    if "hypothesis" not in sys.modules:
        return False
    from hypothesis.control import current_build_context, currently_in_test_context

    return currently_in_test_context() and not current_build_context().is_final
