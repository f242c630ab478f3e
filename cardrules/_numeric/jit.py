"""Compiling with numba, and the array type that compiled code works on.

numba builds the constants and functions that a function names into its machine code, yet its cache
watches only the function's own file. It names the cache's files after the function, so each
function's name is given a hash of all of cardrules. Any edit or upgrade then looks in other files.

With NUMBA_DISABLE_JIT=1, both decorators leave a function as plain Python.
"""

import contextlib
import functools
import pickle
import signal
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event  # The documented Event API.
from numba.extending import register_jitable
from numpy.typing import NDArray

from .._source import source_digest

Array = NDArray[Any]
F = TypeVar("F", bound=Callable[..., Any])

JIT_DISABLED = bool(numba.config.DISABLE_JIT)

_SOURCE = source_digest(Path(__file__).parents[1])
_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def compiled(function: F) -> F:
    """Compile a function that Python calls, on first use.

    The code is kept beside the source, or else in the user's cache. A cache that cannot be read or
    written only costs a compilation.

    The function and its parts may make and return no array. numba then counts no references to
    arrays, which saves time both in compiling and in loops.
    """
    if JIT_DISABLED:
        # Hashes wrap round on purpose, which NumPy's own integers would warn of.
        return np.errstate(over="ignore")(function)
    function.__qualname__ += f"_{_SOURCE}"
    njit = functools.partial(numba.njit, function, _nrt=False, **_OPTIONS)
    try:
        dispatcher = njit(cache=True)
    except RuntimeError:  # No folder can be written to.
        dispatcher = njit()

    @functools.wraps(function)
    def call(*arguments: Any) -> Any:
        nonlocal dispatcher
        try:
            return dispatcher(*arguments)
        except (OSError, EOFError, pickle.UnpicklingError):
            # These come from the cache, before the function has run: a full disk or a cut file.
            _delete(_cache_files(dispatcher))
            dispatcher = njit()
            return dispatcher(*arguments)

    return cast(F, call)


def inlined(function: F) -> F:
    """A part of a compiled function. It costs no call."""
    return cast(F, register_jitable(forceinline=True, **_OPTIONS)(function))


@contextlib.contextmanager
def on_compiling(notify: Callable[[str], object]) -> Iterator[None]:
    """Call `notify` with the name of each of our functions that has to be compiled."""

    def announce(dispatcher: Any) -> contextlib.AbstractContextManager[None]:
        notify(dispatcher.py_func.__name__)
        return contextlib.nullcontext()

    with event.install_listener("numba:compile", _AroundCompiling(announce)):
        yield


class _AroundCompiling(event.Listener):  # type: ignore[misc]
    """Enters a context for as long as one of our functions is compiling.

    numba compiles under a lock, and none of ours calls another, so there is one at a time.
    """

    def __init__(self, context: Callable[[Any], contextlib.AbstractContextManager[None]]) -> None:
        self._context = context
        self._entered = contextlib.ExitStack()

    def on_start(self, started: Any) -> None:
        if _is_ours(dispatcher := started.data["dispatcher"]):
            self._entered.enter_context(self._context(dispatcher))

    def on_end(self, ended: Any) -> None:
        if _is_ours(ended.data["dispatcher"]):
            self._entered.close()


def _is_ours(dispatcher: Any) -> bool:
    return bool(dispatcher.py_func.__qualname__.endswith(_SOURCE))


@contextlib.contextmanager
def _compiling(dispatcher: Any) -> Iterator[None]:
    """Clear out older code, and hold Ctrl-C back.

    LLVM calls into Python as it compiles. An interrupt that is raised there is lost, or comes out
    as a `SystemError`.
    """
    _delete([file for file in _cache_files(dispatcher) if _SOURCE not in file.name])
    in_main_thread = threading.current_thread() is threading.main_thread()
    if not (in_main_thread and callable(signal.getsignal(signal.SIGINT))):
        yield
        return
    interrupts = []
    handler = signal.signal(signal.SIGINT, lambda number, frame: interrupts.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if interrupts:
            signal.raise_signal(signal.SIGINT)


def _cache_files(dispatcher: Any) -> list[Path]:
    """A function's files in the cache, from any state of the source."""
    folder = dispatcher.stats.cache_path
    module = dispatcher.py_func.__module__.rpartition(".")[2]
    any_hash = "?" * len(_SOURCE)
    pattern = f"{module}.{dispatcher.py_func.__name__}_{any_hash}-*.nb[ic]"
    return list(Path(folder).glob(pattern)) if folder else []


def _delete(files: list[Path]) -> None:
    for file in files:
        with contextlib.suppress(OSError):
            file.unlink()


event.register("numba:compile", _AroundCompiling(_compiling))
