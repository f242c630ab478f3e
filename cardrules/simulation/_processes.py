"""Sending a game to other processes, for rounds that the ordinary engine plays.

Plugins and strategies live in files, scripts and notebooks that another process may be unable to
import, and may have been changed since they were imported. So their code travels with them,
and so does whatever it reads in the user's other modules.
"""

import contextlib
import functools
import os
import pickle
import signal
import sys
import weakref
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from types import ModuleType

import attrs
import cloudpickle
import loky

from .._plugins.inspection import Reach, home_of, is_users, names_in
from .._variant import Variant, working_copy
from ._fallback import EngineJob
from ._tally import Tally

_IDLE_SECONDS = 30
"""After which a worker ends, so that none outlives a program that was killed."""

_PACKED_HERE: weakref.WeakValueDictionary[bytes, EngineJob] = weakref.WeakValueDictionary()
"""A thread plays the job itself. Unpacking it here would rewrite the user's classes."""


def usable_cores() -> int:
    """The cores that this process may use, which in a container is fewer than the machine has."""
    return int(loky.cpu_count())


@contextlib.contextmanager
def process_pool(workers: int) -> Iterator[Executor]:
    """Fresh processes, which leave Ctrl-C to this one and do not run its script again."""
    pool = loky.ProcessPoolExecutor(
        workers,
        timeout=_IDLE_SECONDS,
        initializer=signal.signal,
        initargs=(signal.SIGINT, signal.SIG_IGN),
    )
    try:
        yield pool
    finally:
        pool.shutdown(kill_workers=True)


@attrs.frozen
class PackedJob:
    """A job as bytes, which any executor can send."""

    key: bytes
    data: bytes

    @classmethod
    def of(cls, job: EngineJob) -> "PackedJob":
        """Pack a job. This raises what pickling does, as for a plugin that holds a lock."""
        fields = attrs.asdict(job, recurse=False)
        game = fields.pop("game")
        for each in game.snapshots:
            _refuse_late_imports(each.plugin, [found.function for found in each.implementations])
        functions = [] if job.strategy.code is None else [job.strategy.code]
        for function in functions:
            _refuse_late_imports(function, [function])
        with _sent_whole(_users_modules([*game.plugins, *functions])):
            data = cloudpickle.dumps((game.name, game.plugins, fields))
        key = os.urandom(16)
        _PACKED_HERE[key] = job
        return cls(key, data)

    def check(self) -> None:
        """Raise whatever keeps this process from unpacking the job."""
        self._job()

    def play(self, chunk: int, rounds: int) -> Tally:
        """As the job's own `play`."""
        return self._job().play(chunk, rounds)

    def _job(self) -> EngineJob:
        return _PACKED_HERE.get(self.key) or _unpack(self)


@functools.lru_cache(maxsize=1)  # A game remembers its rulings from one chunk to the next.
def _unpack(packed: PackedJob) -> EngineJob:
    name, plugins, fields = pickle.loads(packed.data)
    return EngineJob(working_copy(Variant(name, *plugins)), **fields)


def _refuse_late_imports(thing: object, functions: Iterable[object]) -> None:
    """A worker would import the user's module afresh, without what was set in it here."""
    home = home_of(thing)
    for function in Reach(thing, functions).functions:
        for name in names_in(function.__code__).imported:
            if is_users(name, home):
                raise pickle.PicklingError(
                    f"{function.__qualname__} imports {name or 'a module'} when it is called. "
                    "Import it at the top of the file"
                )


def _users_modules(things: Iterable[object]) -> set[ModuleType]:
    """The user's own modules, and those of the packages that define these things."""
    packages = {home_of(thing).partition(".")[0] for thing in things}
    modules = set()
    for name, module in list(sys.modules.items()):
        package = name.partition(".")[0]
        plugin_home = package if package in packages else ""
        if _is_python_source(module, name) and is_users(name, plugin_home):
            modules.add(module)
    return modules


def _is_python_source(module: object, name: str) -> bool:
    # Read without getattr, which would wake a module that loads itself lazily.
    held = vars(module) if isinstance(module, ModuleType) else {}
    return held.get("__name__") == name and str(held.get("__file__")).lower().endswith(".py")


@contextlib.contextmanager
def _sent_whole(modules: set[ModuleType]) -> Iterator[None]:
    """Have cloudpickle send these modules' code, in place of their names."""
    already = cloudpickle.list_registry_pickle_by_value()
    with contextlib.ExitStack() as stack:
        for module in modules:
            if module.__name__ not in already:
                cloudpickle.register_pickle_by_value(module)
                stack.callback(cloudpickle.unregister_pickle_by_value, module)
        yield
