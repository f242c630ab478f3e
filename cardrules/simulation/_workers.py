"""Cutting a run into chunks, and having workers play them.

A chunk's cards depend only on the seed and the chunk's number, and its size only on the rounds
before it. Tallies are handed back in order. So one seed gives one result, whoever plays.
"""

import contextlib
import itertools
import math
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor

from ..errors import CardRulesError
from ._fallback import EngineJob
from ._tally import Tally

Play = Callable[[int, int], Tally]
"""Plays the chunk of this number, with this many rounds."""
Tallies = Generator[Tally, None, None]

_SHARE_OF_RUN = 8
"""A chunk is at most one in this many of the rounds before it, so the last keeps nobody waiting."""
_SMALLEST_ENGINE_CHUNK = 1_000
_LARGEST_ENGINE_CHUNK = 20_000
_TIMED_CHUNKS = 2
"""The first is slower than the rest, as the game has yet to remember its rulings."""
_START_SECONDS = 1.5
"""About what it takes to start a process and import cardrules in it."""


def chunks(rounds: int, smallest: int, largest: int) -> Iterator[tuple[int, int]]:
    """Each chunk's number and rounds."""
    played = 0
    for number in itertools.count():
        size = min(max(played // _SHARE_OF_RUN, smallest), largest, rounds - played)
        if not size:
            return
        yield number, size
        played += size


def on_threads(play: Play, work: Iterable[tuple[int, int]], workers: int) -> Tallies:
    """The chunks' tallies, from threads of this process."""
    with ThreadPoolExecutor(workers) as threads:
        yield from _in_order(play, work, workers, threads)


def on_executor(
    play: Play, work: Iterable[tuple[int, int]], workers: int, executor: Executor
) -> Tallies:
    """The chunks' tallies. Any failure but one of the game's own is a `BrokenExecutor`."""
    try:
        yield from _in_order(play, work, workers, executor)
    except (CardRulesError, BrokenExecutor):
        raise
    except Exception as error:
        raise BrokenExecutor(f"{type(error).__name__}: {error}") from error


def _in_order(
    play: Play, work: Iterable[tuple[int, int]], workers: int, executor: Executor
) -> Tallies:
    """No more chunks are under way than keeps the workers busy."""
    under_way: deque[Future[Tally]] = deque()
    try:
        for chunk in work:
            under_way.append(executor.submit(play, *chunk))
            if len(under_way) >= 2 * workers:
                yield under_way.popleft().result()
        while under_way:
            yield under_way.popleft().result()
    finally:
        for future in under_way:
            future.cancel()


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

    work = chunks(rounds, _SMALLEST_ENGINE_CHUNK, _LARGEST_ENGINE_CHUNK)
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
    """A rough length of time."""
    units = {"years": 365 * 86400, "days": 86400, "hours": 3600, "minutes": 60, "seconds": 1}
    for name, length in units.items():
        if seconds >= 2 * length:
            return f"about {math.floor(seconds / length + 0.5):,} {name}"
    return "a second or two"
