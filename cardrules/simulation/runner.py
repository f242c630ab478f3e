"""`simulate`: cutting the rounds into chunks, having them played, and adding them up in order."""

import contextlib
import functools
import itertools
import os
import secrets
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from fractions import Fraction

import attrs

from ..amounts import LIMIT, Amount, read_number, whole
from ..analysis.counting import COUNTS, Count
from ..analysis.tables.build import tabulate
from ..errors import InputError, UnsolvableError, quote
from ..variant import Variant, require_variant
from .chunks import engine_chunk, kernel_chunk
from .compiler import compile_program
from .policies import Strategy, decider, policy_of, read_strategy
from .result import Simulation
from .tally import Tally

DEFAULT_ROUNDS = 10**8
MAX_WORKERS = 4096

_FIRST_CHUNK, _LARGEST_CHUNK, _ENGINE_CHUNK = 2**16, 2**25, 10_000
_FEWEST_BATCHES = 100
"""With fewer, the standard error is itself too unsure to stop on."""


class SlowSimulationWarning(UserWarning):
    """The rounds are played by the ordinary engine, thousands of times more slowly."""


def simulate(
    game: Variant,
    rounds: Amount | None = None,
    *,
    seed: int | None = None,
    workers: int | None = None,
    strategy: Strategy = "basic",
    count: Count | None = None,
    precision: Amount | None = None,
    executor: Executor | None = None,
    progress: Callable[[Simulation], object] | None = None,
) -> Simulation:
    """Play one seat for some `rounds`, or until the standard error is down to `precision`.

    One seed gives one result, whatever the `workers` (by default, a thread for each core) and
    whatever `executor` runs them. `progress` gets the result so far, and so does Ctrl-C.
    """
    require_variant(game)
    goal = None if precision is None else _read_precision(precision)
    most = (
        (LIMIT if goal else DEFAULT_ROUNDS) if rounds is None else whole(rounds, "rounds", 1, LIMIT)
    )
    workers = os.cpu_count() or 1 if workers is None else whole(workers, "workers", 1, MAX_WORKERS)
    seed = secrets.randbits(48) if seed is None else seed
    if type(seed) is not int or not 0 <= seed < 2**256:
        raise InputError(f"The seed is {quote(seed)}, but must be a whole number from 0 to 2^256.")
    if not isinstance(count, Count | None):
        raise InputError(f'count is {quote(count)}, but must be a Count, as Count("hi-lo") is.')
    if not isinstance(executor, Executor | None):
        raise InputError(
            f"executor is {quote(executor)}, but must be one, as ProcessPoolExecutor() is."
        )
    if not (progress is None or callable(progress)):
        raise InputError(f"progress is {quote(progress)}, but must be a function of the result.")
    if goal and count and not any(map(count.bet, COUNTS)):
        raise InputError("The ramp never bets, so there is no edge to find to a precision.")
    chosen = read_strategy(strategy)

    result = Simulation(game.name, seed, Tally(), count)
    try:
        compiled = tabulate(game, lambda t: compile_program(t, policy_of(chosen, t), count))
    except UnsolvableError as why:
        try:
            decide = decider(chosen, game)
        except UnsolvableError as error:
            raise UnsolvableError(f"{why} {error}") from None
        result = attrs.evolve(result, slow_because=str(why))
        warnings.warn(
            f"This runs on the ordinary engine, and is slow. {why}", SlowSimulationWarning, 2
        )
        chunks = _chunks(most, _ENGINE_CHUNK, _ENGINE_CHUNK)
        tallies = (engine_chunk(game, decide, count, seed, *chunk) for chunk in chunks)
    else:
        play = functools.partial(kernel_chunk, compiled, seed)
        tallies = _in_order(play, _chunks(most, _FIRST_CHUNK, _LARGEST_CHUNK), workers, executor)

    try:
        with contextlib.closing(tallies):
            for tally in tallies:
                # A new result each time, so that an interrupt never finds one half added.
                result = attrs.evolve(result, tally=result.tally + tally)
                if progress:
                    progress(result)
                if (
                    goal
                    and result.tally.batches >= _FEWEST_BATCHES
                    and result.standard_error <= goal
                ):
                    break
    except KeyboardInterrupt:
        return attrs.evolve(result, interrupted=True)
    return result


def _read_precision(given: Amount) -> Fraction:
    precision = read_number(given, percent=True)
    if precision is not None and precision > 0:
        return precision
    raise InputError(f"The precision is {quote(given)}, but must be over 0, as 0.01% or 0.0001 is.")


def _chunks(rounds: int, first: int, largest: int) -> Iterator[tuple[int, int]]:
    """Each chunk's number and rounds. They start small, so that short runs share out too."""
    size = first
    for number in itertools.count():
        yield number, min(size, rounds)
        rounds -= size
        if rounds <= 0:
            return
        size = min(size << number % 2, largest)


def _in_order(
    play: Callable[[int, int], Tally],
    chunks: Iterator[tuple[int, int]],
    workers: int,
    executor: Executor | None,
) -> Generator[Tally, None, None]:
    """The chunks' tallies, with no more under way than keeps the workers busy."""
    pool = executor or ThreadPoolExecutor(workers)
    under_way: deque[Future[Tally]] = deque()
    try:
        for chunk in chunks:
            under_way.append(pool.submit(play, *chunk))
            if len(under_way) >= 2 * workers:
                yield under_way.popleft().result()
        while under_way:
            yield under_way.popleft().result()
    finally:
        for future in under_way:
            future.cancel()
        if executor is None:
            pool.shutdown()
