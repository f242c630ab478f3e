"""Cutting a run into chunks, and having workers play them.

A chunk's cards depend only on the seed and the chunk's number, and its size only on the rounds
before it. Tallies are handed back in order. So one seed gives one result, whoever plays.
"""

import itertools
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor

from ..errors import CardRulesError
from ._tally import Tally

Play = Callable[[int, int], Tally]
"""Plays the chunk of this number, with this many rounds."""
Tallies = Generator[Tally, None, None]

_SHARE_OF_RUN = 8
"""A chunk is at most one in this many of the rounds before it, so the last keeps nobody waiting."""


def chunks(rounds: int, smallest: int, largest: int) -> Iterator[tuple[int, int]]:
    """Each chunk's number and rounds.

    >>> list(chunks(25, smallest=10, largest=100))
    [(0, 10), (1, 10), (2, 5)]
    """
    played = 0
    for number in itertools.count():
        size = min(max(played // _SHARE_OF_RUN, smallest), largest, rounds - played)
        if not size:
            return
        yield number, size
        played += size


def on_threads(play: Play, work: Iterable[tuple[int, int]], workers: int) -> Tallies:
    """The chunks' tallies, from threads of this process.

    >>> len(list(on_threads(lambda chunk, rounds: Tally(), chunks(3, 1, 1), workers=2)))
    3
    """
    with ThreadPoolExecutor(workers) as threads:
        yield from _in_order(play, work, workers, threads)


def on_executor(
    play: Play, work: Iterable[tuple[int, int]], workers: int, executor: Executor
) -> Tallies:
    """The chunks' tallies. Any failure but one of the game's own is a `BrokenExecutor`.

    >>> with ThreadPoolExecutor() as executor:
    ...     next(on_executor(lambda chunk, rounds: 1 / 0, chunks(1, 1, 1), 1, executor))
    Traceback (most recent call last):
    concurrent.futures._base.BrokenExecutor: ZeroDivisionError: division by zero
    """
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
