"""A run on the ordinary engine: timing it, saying how long it will take, and sharing it out."""

import contextlib
import itertools
import math
import time
from collections.abc import Callable
from concurrent.futures import Executor

from ._engine_chunks import EngineJob
from ._scheduling import Tallies, chunks, on_executor
from ._tally import Tally

DEFAULT_ROUNDS = 10**6

_SMALLEST_CHUNK = 1_000
_LARGEST_CHUNK = 20_000
_TIMED_CHUNKS = 2
"""The first is slower than the rest, as the game has yet to remember its rulings."""
_START_SECONDS = 1.5
"""About what it takes to start a process and import cardrules in it."""


class SlowSimulationWarning(UserWarning):
    """The rounds are played by the ordinary engine, thousands of times more slowly.

    >>> import warnings
    >>> with warnings.catch_warnings():
    ...     warnings.simplefilter("error", SlowSimulationWarning)  # Refuse to run slowly.
    """


def engine_tallies(
    job: EngineJob,
    why: str,
    rounds: int,
    rounds_needed: Callable[[Tally], float],
    workers: int | None,
    executor: Executor | None,
    warn: Callable[[str], object],
) -> Tallies:
    """The chunks' tallies. The first few are played here, to see how long the rest will take.

    `rounds_needed` estimates the length of the whole run from those. `warn` is then told why the
    run is slow, and how long it will take.
    """
    from ._processes import PackedJob, process_pool, usable_cores  # Few runs need these libraries.

    work = chunks(rounds, _SMALLEST_CHUNK, _LARGEST_CHUNK)
    timed = []
    for number, size in itertools.islice(work, _TIMED_CHUNKS):
        began = time.perf_counter()
        timed.append(job.play(number, size))
        seconds_a_round = (time.perf_counter() - began) / size
    so_far = sum(timed, Tally())
    needed = min(rounds_needed(so_far), rounds)
    seconds = seconds_a_round * max(needed - so_far.rounds.total(), 0)

    if executor is None:
        workers = min(workers or usable_cores(), usable_cores())
        if seconds - seconds / workers < _START_SECONDS:
            workers = 1
    workers = workers or usable_cores()

    with contextlib.ExitStack() as stack:
        packed = None
        hindrance = ""
        if executor is not None or workers > 1:
            try:
                packed = PackedJob.of(job)
                executor = executor or stack.enter_context(process_pool(workers))
                executor.submit(packed.check).result()
            except Exception as error:
                packed = None
                workers = 1
                hindrance = f" The game cannot be sent to other processes: {error}."
        estimate = f"{needed:,.0f} rounds will take {duration_text(seconds / workers)}"
        cores = "one core" if workers == 1 else f"{workers} cores"
        warn(
            f"This runs on the ordinary engine, and is slow. {why}{hindrance} "
            f"On {cores}, {estimate}."
        )
        yield from timed
        if packed and executor:
            yield from on_executor(packed.play, work, workers, executor)
        else:
            yield from itertools.starmap(job.play, work)


def duration_text(seconds: float) -> str:
    """A rough length of time.

    >>> [duration_text(seconds) for seconds in (0.2, 42, 1000, 10**9)]
    ['a second or two', 'about 42 seconds', 'about 17 minutes', 'about 32 years']
    """
    units = {"years": 365 * 86400, "days": 86400, "hours": 3600, "minutes": 60, "seconds": 1}
    for name, length in units.items():
        if seconds >= 2 * length:
            return f"about {math.floor(seconds / length + 0.5):,} {name}"
    return "a second or two"
