"""Compiling with numba, and the array type that compiled code works on.

numba builds the constants and functions that a function names into its machine code, yet its own
cache watches only the function's file. So compiled code is stored here under a *fingerprint* of
everything that went into it, and any change gives another file name. A file that cannot be read
or written only costs a compilation.
"""

import contextlib
import enum
import hashlib
import pickle
import signal
import sys
import tempfile
import threading
import types
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import caching, event, registry, serialize
from numba.core.runtime import rtsys
from numpy.typing import NDArray

Array = NDArray[Any]
F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS = {"nopython": True, "nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_CHECKSUM_SIZE = hashlib.sha256().digest_size


def compiled(function: F) -> F:
    """Compile on first use, and keep the code beside the source or else in the user's cache.

    The function and its parts may make and return no array. numba then counts no references to
    arrays, which saves time both in compiling and in loops.

    >>> compiled(lambda array: array[0] + array[1])(np.array([20, 22]))
    42
    """
    dispatcher = _Dispatcher(function, locals={}, targetoptions=_OPTIONS | {"_nrt": False})
    with contextlib.suppress(RuntimeError):  # There is no folder that can be written to.
        dispatcher.enable_caching()
    return cast(F, dispatcher)


def inlined(function: F) -> F:
    """A part of a compiled function. It costs no call, and Python cannot call it.

    >>> double = inlined(lambda number: 2 * number)
    >>> compiled(lambda number: double(number) + 1)(20)
    41
    """
    options = _OPTIONS | {"forceinline": True, "no_cpython_wrapper": True}
    return cast(F, _Part(function, locals={}, targetoptions=options))


@contextlib.contextmanager
def on_compiling(notify: Callable[[str], object]) -> Iterator[None]:
    """Call `notify` with the name of each of our functions that has to be compiled.

    >>> with on_compiling(print):
    ...     compiled(lambda: 1)()
    <lambda>
    1
    """

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, started: Any) -> None:
            dispatcher = started.data["dispatcher"]
            if isinstance(dispatcher, _Dispatcher):
                notify(dispatcher.py_func.__name__)

        def on_end(self, ended: Any) -> None:
            pass

    with event.install_listener("numba:compile", Listener()):
        yield


class _Part(registry.CPUDispatcher):  # type: ignore[misc]
    def __call__(self, *arguments: Any) -> Any:
        # numba would jump to an entry point that was never built.
        raise TypeError(f"Only compiled code can call {self.py_func.__name__}.")


class _Dispatcher(registry.CPUDispatcher):  # type: ignore[misc]
    def enable_caching(self) -> None:
        self._cache = _Cache(self.py_func, self.targetoptions)

    def compile(self, signature: Any) -> Any:
        """Hold Ctrl-C back until the code is loaded or compiled.

        LLVM calls into Python on the way. An interrupt that is raised there is lost, or comes out
        as a `SystemError`.
        """
        in_main_thread = threading.current_thread() is threading.main_thread()
        if not (in_main_thread and callable(signal.getsignal(signal.SIGINT))):
            return super().compile(signature)
        interrupts = []
        handler = signal.signal(signal.SIGINT, lambda number, frame: interrupts.append(number))
        try:
            return super().compile(signature)
        finally:
            signal.signal(signal.SIGINT, handler)
            if interrupts:
                signal.raise_signal(signal.SIGINT)


class _Cache(caching.NullCache):  # type: ignore[misc]
    """A file for each signature of a function, which holds a checksum and then the code."""

    def __init__(self, function: Any, options: dict[str, Any]) -> None:
        self._function = function
        self._options = repr(options)
        self._format = caching.CompileResultCacheImpl(function)
        self._folder = Path(self._format.locator.get_cache_path())
        self._name = f"{function.__module__.rpartition('.')[2]}.{function.__name__}"

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            stored = self._path(signature, context.codegen()).read_bytes()
        except OSError:
            return None
        checksum = stored[:_CHECKSUM_SIZE]
        code = stored[_CHECKSUM_SIZE:]
        if hashlib.sha256(code).digest() != checksum:
            return None
        # Compiled code needs only numba's runtime. The rest of it takes far longer to load.
        rtsys.initialize(context)
        return self._format.rebuild(context, pickle.loads(code))

    def save_overload(self, signature: Any, result: Any) -> None:
        if not self._format.check_cachable(result):
            return
        path = self._path(signature, result.codegen)
        code = serialize.dumps(self._format.reduce(result))
        with contextlib.suppress(OSError):
            # Another process never finds the file half written.
            with tempfile.TemporaryDirectory(dir=self._folder) as scratch:
                draft = Path(scratch, path.name)
                draft.write_bytes(hashlib.sha256(code).digest() + code)
                draft.replace(path)
            for other in self._folder.glob(f"{self._name}-*.nbc"):
                if not other.name.startswith(self._version()):
                    other.unlink()

    def _version(self) -> str:
        return f"{self._name}-{_digest(_fingerprint(self._function, set()), self._options)}"

    def _path(self, signature: Any, codegen: Any) -> Path:
        platform = (codegen.magic_tuple(), numba.__version__, np.__version__, sys.version)
        arguments = _fingerprint(tuple(signature), set())
        return self._folder / f"{self._version()}-{_digest(arguments, platform)}.nbc"


def _digest(*facts: object) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


def _fingerprint(thing: Any, seen: set[object]) -> object:
    """Plain data that changes whenever code that was compiled from `thing` would."""
    thing = getattr(thing, "py_func", thing)
    if isinstance(thing, types.FunctionType):
        if thing in seen:
            return thing.__qualname__
        seen.add(thing)
        closure = tuple(cell.cell_contents for cell in thing.__closure__ or ())
        named = tuple(_named(thing.__globals__, _names(thing.__code__)))
        return _fingerprint((thing.__code__, thing.__defaults__, closure, named), seen)
    if isinstance(thing, types.CodeType):
        return thing.co_code, thing.co_names, thing.co_varnames, _fingerprint(thing.co_consts, seen)
    if isinstance(thing, tuple | numba.types.BaseTuple):
        fields = getattr(thing, "_fields", None) or getattr(thing, "fields", None)
        return fields, [_fingerprint(item, seen) for item in thing]
    if isinstance(thing, np.ndarray):
        return thing.dtype, thing.shape, thing.tobytes()
    if isinstance(thing, enum.EnumType):
        return repr(thing.__members__)
    if isinstance(thing, type):
        return thing.__qualname__, getattr(thing, "_fields", None)
    return repr(thing)


def _names(code: types.CodeType) -> list[str]:
    """The globals and attributes that some code names, in its inner functions too."""
    inner = [each for each in code.co_consts if isinstance(each, types.CodeType)]
    return [*code.co_names, *(name for each in inner for name in _names(each))]


def _named(namespace: dict[str, Any], names: list[str]) -> Iterator[object]:
    """What the names stand for in a namespace, and in the modules that they lead to."""
    for name in names:
        value = namespace.get(name)
        if not isinstance(value, types.ModuleType):
            yield value
        elif value.__name__.partition(".")[0] not in ("numpy", "numba"):  # These go by version.
            yield from _named(vars(value), [other for other in names if other != name])
