"""Compiling with numba, and the array type that compiled code works on."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numpy.typing import NDArray

Array = NDArray[Any]
F = TypeVar("F", bound=Callable[..., Any])

# numba's cache notices a change to a function's own file only, so a compiled function must call
# none from another file.
_OPTIONS = {"nogil": True, "error_model": "numpy"}


def compiled(function: F) -> F:
    """Compile on first use, and keep the code beside the source or else in the user's cache."""
    try:
        return cast(F, numba.njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:  # Neither place can be written to.
        return cast(F, numba.njit(**_OPTIONS)(function))


def inlined(function: F) -> F:
    """A part of a compiled loop, for which a call would cost too much."""
    return cast(F, numba.njit(inline="always", **_OPTIONS)(function))


@contextlib.contextmanager
def on_compiling(notify: Callable[[str], object]) -> Iterator[None]:
    """Call `notify` with the name of each of our public functions that has to be compiled."""

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, started: Any) -> None:
            function = started.data["dispatcher"].py_func
            if function.__module__.startswith("cardrules.") and function.__name__[0] != "_":
                notify(function.__name__.replace("_", " "))

        def on_end(self, ended: Any) -> None:
            pass

    with event.install_listener("numba:compile", Listener()):
        yield
