"""Sending a game to other processes, for rounds that the ordinary engine plays.

Plugins and strategies live in files, scripts and notebooks that another process may be unable to
import, and may have been changed since they were imported. So their code travels with them.
"""

import contextlib
import functools
import pickle
import signal
import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from types import ModuleType

import attrs
import cloudpickle
import loky

from ..plugins.snapshot import Snapshot
from ..variant import Variant
from .engine_chunks import EngineJob
from .tally import Tally

_IDLE_SECONDS = 30
"""After which a worker ends, so that none outlives a program that was killed."""


def usable_cores() -> int:
    """The cores that this process may use, which in a container is fewer than the machine has.

    >>> usable_cores() >= 1
    True
    """
    return int(loky.cpu_count())


@contextlib.contextmanager
def process_pool(workers: int) -> Iterator[Executor]:
    """Fresh processes, which leave Ctrl-C to this one and do not run its script again.

    >>> with process_pool(1) as pool:
    ...     pool.submit(abs, -1).result()
    1
    """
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
    """A job as bytes, which any executor can send.

    >>> from cardrules import load
    >>> job = EngineJob(load("blackjack"), lambda hand, upcards: "stand", seed=1)
    >>> PackedJob.of(job).play(0, 10) == job.play(0, 10)
    True
    """

    data: bytes

    @classmethod
    def of(cls, job: EngineJob) -> "PackedJob":
        """Pack a job. This raises what pickling does, as for a plugin that holds a lock."""
        fields = attrs.asdict(job, recurse=False)
        game = fields.pop("game")
        with _sent_whole(_users_modules([*game.plugins, job.strategy])):
            # The constants travel too, since a class's or a module's may have changed since.
            plugins = [(each.plugin, each.constants) for each in game.snapshots]
            return cls(cloudpickle.dumps((game.name, plugins, fields)))

    def check(self) -> None:
        """Raise whatever keeps this process from unpacking the job."""
        _unpack(self.data)

    def play(self, chunk: int, rounds: int) -> Tally:
        """As the job's own `play`."""
        return _unpack(self.data).play(chunk, rounds)


@functools.lru_cache(maxsize=1)  # A game remembers its rulings from one chunk to the next.
def _unpack(data: bytes) -> EngineJob:
    name, plugins, fields = pickle.loads(data)
    snapshots = [Snapshot(plugin, constants) for plugin, constants in plugins]
    return EngineJob(Variant(name, *snapshots), **fields)


def _users_modules(things: Iterable[object]) -> set[ModuleType]:
    """The modules that define these things, but for those that every worker has."""
    modules = set()
    for thing in things:
        name = thing.__name__ if isinstance(thing, ModuleType) else type(thing).__module__
        for each in (name, getattr(thing, "__module__", None) or name):
            package = each.partition(".")[0]
            if each in sys.modules and package not in {"cardrules", *sys.stdlib_module_names}:
                modules.add(sys.modules[each])
    return modules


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
