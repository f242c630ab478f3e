"""`simulate`: reading its arguments, choosing who plays, and adding up what they played."""

import contextlib
import functools
import math
import os
import secrets
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor, Executor
from fractions import Fraction

import attrs

from .._provenance import provenance
from .._strategy.by_chart import ChartStrategy
from .._strategy.by_solver import BasicStrategy
from .._strategy.charts.cells import cell_name
from .._strategy.charts.indices import IndexPlay
from .._strategy.checks import check_index_rows, check_plays, possible_upcards
from .._strategy.protocol import Strategy
from .._strategy.reading import GivenStrategy, read_strategy
from .._tables import Tables
from .._variant import Variant, in_use, working_copy
from ..amounts import LIMIT, Amount, positive, read_number, whole
from ..analysis._counting import Count
from ..errors import CardRulesError, InputError, UnsolvableError, quote
from ._compiler import Compiled, program_for
from ._fallback import EngineJob
from ._hand_automata import KernelLimitError
from ._result import DEFAULT_ROUNDS_PER_HOUR, Simulation
from ._seating import ALONE, Seating, Stake, read_seating, read_stakes
from ._tally import Tally
from ._workers import (
    SlowSimulationWarning,
    Tallies,
    chunks,
    engine_tallies,
    on_executor,
    on_threads,
)

DEFAULT_ROUNDS = 10**8
DEFAULT_ENGINE_ROUNDS = 10**6
MAX_WORKERS = 4096

_SMALLEST_CHUNK = 2**21
_LARGEST_CHUNK = 2**25
_FEWEST_BATCHES = 100
"""With fewer, the standard error is itself too unsure to stop on."""
_MOST_WATCHED = 10**7
"""A run to a precision gives up if the ramp has not bet in this many rounds."""
_MOST_NAMED = 3
_CALLER = 6
"""How far up the stack the caller of `simulate` is, when a slow run warns."""

_GIVE_A_STRATEGY = """\
{why} So its {name} strategy is not known, and another game's could be far from it. Give a strategy:
  a chart:     strategy="mine.csv", or --strategy mine.csv
               (`cardrules chart GAME --csv mine.csv` writes a similar game's, to edit)
  a function:  strategy=play, or --strategy FILE.py:play, where
               def play(hand, upcards): return "hit" if hand.total < 17 else "stand\""""


def simulate(
    game: Variant,
    rounds: Amount | None = None,
    *,
    seed: int | None = None,
    workers: int | None = None,
    strategy: GivenStrategy = "basic",
    count: Count | None = None,
    side_bets: Mapping[str, Amount] | None = None,
    side_bet_from: Mapping[str, Amount] | None = None,
    spots: Amount = 1,
    other_players: Amount = 0,
    unit: Amount = 1,
    rounds_per_hour: Amount = DEFAULT_ROUNDS_PER_HOUR,
    precision: Amount | None = None,
    executor: Executor | None = None,
    progress: Callable[[Simulation], object] | None = None,
    tables: Tables | None = None,
) -> Simulation:
    """Play for some `rounds`, or until the standard error is down to `precision`.

    One seed gives one result, whatever the workers or executor. Ctrl-C gives the result so far.

    It gives a :class:`Simulation`. A game that the compiled kernel cannot play runs on the ordinary
    engine, with a :class:`SlowSimulationWarning`. For one round's exact figures, see :func:`solve`.

    :param game: the variant to play.
    :param rounds: how many, up to 10^15. By default 10^8, or 10^6 on the ordinary engine.
    :param seed: by default a random one, which the result reports.
    :param workers: how many chunks of rounds are played at once. By default, one for each core.
    :param strategy: "basic" (the game's chart), "best", a :class:`Chart` or its CSV file, or a pure
        function of the hand and the up-cards, which "FILE.py:NAME" may name. The function answers
        with an :class:`Action`, or with several in order of preference. A double or a raise may
        have an amount, in opening bets: (Action.DOUBLE, 0.5). A game that cannot be solved needs a
        chart or a function.
    :param count: a :class:`Count`, to bet and play by.
    :param side_bets: the stake on each, by name. They are made in every round that is bet on.
    :param side_bet_from: by name, the count from which a side bet is made, such as
        {"lucky-ladies": 7}. It needs a `count`.
    :param spots: how many seats the player has. Each has the ramp's bet, and the side bets.
    :param other_players: how many flat bettors sit before them. They play the game's chart, or the
        `strategy` in a game that cannot be solved. A table has seven seats.
    :param unit: the money in one unit, for the hourly figures.
    :param rounds_per_hour: the pace of the game, for the hourly figures.
    :param precision: the standard error of the house edge to stop at, such as "0.01%" or 0.0001.
        Any `rounds` is then the most that are played.
    :param executor: a :class:`concurrent.futures.Executor` to run the chunks, in place of threads.
    :param progress: a function that is given the :class:`Simulation` so far.
    :param tables: the game's :attr:`Solution.tables`, which save reading its rules again.

    >>> from cardrules import load
    >>> simulate(load("pontoon"), rounds=10**6, seed=1)
    <Simulation of pontoon: 1,000,000 rounds, house edge 1...% ± 0.1...%>
    """
    game = working_copy(game)
    goal = None if precision is None else _read_precision(precision)
    most = None if rounds is None else whole(rounds, "rounds", 1, LIMIT)
    if goal and not most:
        most = LIMIT
    workers = None if workers is None else whole(workers, "workers", 1, MAX_WORKERS)
    seed = _read_seed(seed)
    seating = read_seating(spots, other_players)
    money = positive(unit, "The unit")
    pace = positive(rounds_per_hour, "The number of rounds in an hour")
    if goal and isinstance(count, Count) and not any(count.bets):
        raise InputError("The ramp never bets, so there is no edge to find to a precision.")
    if not isinstance(executor, Executor | None):
        raise InputError(
            f"executor is {quote(executor)}, but must be one, as ProcessPoolExecutor() is."
        )
    if not (progress is None or callable(progress)):
        raise InputError(f"progress is {quote(progress)}, but must be a function of the result.")
    if not (tables is None or (isinstance(tables, Tables) and tables.game == game)):
        raise InputError("tables must be those of this very game: solve(game).tables.")
    if tables is not None:
        game = tables.game  # Its answers are the ones in the tables.
    simulator = Simulator(
        game,
        strategy=strategy,
        count=count,
        side_bets=side_bets,
        side_bet_from=side_bet_from,
        seating=seating,
        unit=money,
        rounds_per_hour=pace,
        tables=tables,
    )
    return simulator.play(
        most, seed, _warn, goal=goal, workers=workers, executor=executor, progress=progress
    )


def _warn(message: str) -> None:
    warnings.warn(message, SlowSimulationWarning, _CALLER)


class Simulator:
    """A game made ready for the kernel or, failing that, for the ordinary engine.

    The arguments are as for `simulate`, but `tables` may be for the game with another cut card.
    """

    def __init__(
        self,
        game: Variant,
        *,
        strategy: GivenStrategy = "basic",
        count: Count | None = None,
        side_bets: Mapping[str, Amount] | None = None,
        side_bet_from: Mapping[str, Amount] | None = None,
        seating: Seating = ALONE,
        unit: Fraction = Fraction(1),
        rounds_per_hour: Fraction = Fraction(DEFAULT_ROUNDS_PER_HOUR),
        tables: Tables | None = None,
    ) -> None:
        self._game = game = in_use(game)
        self._count = count = _read_count(count, game)
        self._stakes = stakes = read_stakes(game, side_bets, side_bet_from)
        if side_bet_from and count is None:
            raise InputError(
                'A side bet that is staked from a count needs one: count=Count("hi-lo"), or '
                "--count hi-lo."
            )
        self._seating = seating
        self._unit = unit
        self._rounds_per_hour = rounds_per_hour
        chosen = read_strategy(strategy, game)
        self._strategy_name = chosen.name
        self._notes = list(_chart_without_points(game, chosen))

        self.slow_because: str | None = None
        """Why the ordinary engine will play, if it will."""
        self._player: Compiled | Strategy
        self._others_strategy: Strategy | None = None
        try:
            self._player = program_for(game, chosen, count, stakes, seating, tables)
        except UnsolvableError as why:
            check_plays(game, chosen, count.indices if count else None)
            self.slow_because = str(why)
            self._player = _for_engine(chosen, game, stakes, why)
            if seating.other_players and not isinstance(chosen, BasicStrategy):
                with contextlib.suppress(UnsolvableError):
                    self._others_strategy = BasicStrategy().for_engine(game)

    def play(
        self,
        rounds: int | None,
        seed: int,
        warn: Callable[[str], object],
        *,
        goal: Fraction | None = None,
        workers: int | None = None,
        executor: Executor | None = None,
        progress: Callable[[Simulation], object] | None = None,
    ) -> Simulation:
        """Play up to so many rounds, or to a `goal` of precision. A slow run calls `warn`."""
        game = self._game
        result = Simulation(
            game.name,
            seed,
            Tally(),
            self._count,
            self.slow_because,
            stakes=self._stakes,
            about=provenance(game, strategy=self._strategy_name, seed=seed),
            spots=self._seating.spots,
            other_players=self._seating.other_players,
            hands_per_seat=game.referee.deal.hands,
            unit=self._unit,
            rounds_per_hour=self._rounds_per_hour,
        )
        if isinstance(self._player, Compiled):
            unused = _plays_without_effect(game, self._player.unused_plays)
            result = attrs.evolve(result, run_notes=tuple(unused))
            tallies = _kernel_tallies(self._player, seed, rounds, workers, executor)
        else:
            job = EngineJob(
                game,
                self._player,
                seed,
                self._count,
                self._stakes,
                self._seating,
                self._others_strategy,
            )
            tallies = engine_tallies(
                job,
                str(self.slow_because),
                rounds or DEFAULT_ENGINE_ROUNDS,
                functools.partial(_rounds_needed, result, goal),
                workers,
                executor,
                warn,
            )

        result = _add_up(result, tallies, goal, progress)
        notes = [*result.run_notes, *self._notes, *_options_without_effect(game, self._count)]
        if goal and not result.interrupted and not result.standard_error <= goal:
            notes.append(_short_of_precision(result, goal))
        return attrs.evolve(result, run_notes=tuple(notes))


def _kernel_tallies(
    compiled: Compiled,
    seed: int,
    rounds: int | None,
    workers: int | None,
    executor: Executor | None,
) -> Tallies:
    play = functools.partial(compiled.play, seed)
    work = chunks(rounds or DEFAULT_ROUNDS, _SMALLEST_CHUNK, _LARGEST_CHUNK)
    workers = workers or os.cpu_count() or 1
    if executor is None:
        return on_threads(play, work, workers)
    return on_executor(play, work, workers, executor)


def _add_up(
    result: Simulation,
    tallies: Tallies,
    goal: Fraction | None,
    progress: Callable[[Simulation], object] | None,
) -> Simulation:
    try:
        with contextlib.closing(tallies):
            for tally in tallies:
                # A new result each time, so that an interrupt never finds one half added.
                result = attrs.evolve(result, tally=result.tally + tally)
                if progress:
                    progress(result)
                if goal and _is_finished(result, goal):
                    break
    except KeyboardInterrupt:
        return attrs.evolve(result, interrupted=True)
    except BrokenExecutor as error:
        reason = str(error).rstrip(".")
        if not result.rounds:
            raise CardRulesError(f"The workers played no rounds: {reason}.") from error
        note = f"The run was cut short, and these are the rounds played so far: {reason}."
        return attrs.evolve(result, interrupted=True, run_notes=(*result.run_notes, note))
    return result


def _is_finished(result: Simulation, goal: Fraction) -> bool:
    if not result.wagered:
        return result.rounds >= _MOST_WATCHED
    return result.tally.batches_played >= _FEWEST_BATCHES and result.standard_error <= goal


def _rounds_needed(empty: Simulation, goal: Fraction | None, tally: Tally) -> float:
    """How many rounds would reach the goal, going by a tally. Without a goal, no number does."""
    so_far = attrs.evolve(empty, tally=tally)
    if goal is None or math.isnan(so_far.standard_error):
        return math.inf
    return so_far.rounds * float(so_far.standard_error / goal) ** 2


def _short_of_precision(result: Simulation, goal: Fraction) -> str:
    note = f"The rounds ran out before the standard error was down to {float(100 * goal):g}%."
    needed = _rounds_needed(result, goal, result.tally)
    if math.isinf(needed):
        return note
    return f"{note} That takes about {float(f'{needed:.2g}'):,.0f} rounds."


def _for_engine(
    strategy: Strategy, game: Variant, stakes: tuple[Stake, ...], why: UnsolvableError
) -> Strategy:
    """The game's own strategy is known if only its size, or a side bet, keeps it off the kernel."""
    may_solve = isinstance(why, KernelLimitError) or stakes
    if may_solve or not strategy.is_games_own:
        try:
            return strategy.for_engine(game)
        except UnsolvableError as error:
            why = error
    raise UnsolvableError(_GIVE_A_STRATEGY.format(why=why, name=strategy.name)) from None


def _options_without_effect(game: Variant, count: Count | None) -> Iterator[str]:
    """A sentence for each."""
    if count is None:
        return
    if count.insure_at is not None and not _offers_insurance(game):
        yield f"Insuring by the count had no effect: {game.name} offers no insurance."
    if count.half_decks and not count.true_count:
        yield "Half decks had no effect: a running count is not divided by the decks unseen."
    whole_tags = all(count.tags[card].denominator == 1 for card in set(game.cards))
    if count.rounding != "down" and whole_tags and not count.true_count:
        yield "The rounding had no effect: this running count is always a whole number."
    plays_by_count = count.indices or count.insure_at is not None
    if count.exact_plays and (count.for_plays == count or not plays_by_count):
        yield "Exact plays had no effect: no play would have gone by another count."
    if game.cut == 1:
        yield f"Counting cannot change the bet: {game.name} is shuffled before every round."


def _chart_without_points(game: Variant, strategy: Strategy) -> Iterator[str]:
    lacks_points = isinstance(strategy, ChartStrategy) and not strategy.chart._has_points
    if game.referee.deal.has_switch and lacks_points:
        yield "The player never switched: the chart gives no points for a switch."


def _plays_without_effect(game: Variant, plays: Sequence[IndexPlay]) -> Iterator[str]:
    """One sentence for all the index plays that never apply, if there are any."""
    if plays:
        names = ", ".join(cell_name(play.row, play.column) for play in plays[:_MOST_NAMED])
        if len(plays) > _MOST_NAMED:
            names += f" and {len(plays) - _MOST_NAMED:,} more"
        yield f"Some index plays had no effect: {game.name} has no decision for {names}."


def _offers_insurance(game: Variant) -> bool:
    return any(game.referee.opening(upcards).insurance for upcards in possible_upcards(game))


def _read_precision(given: Amount) -> Fraction:
    precision = read_number(given, percent=True)
    if precision is not None and precision > 0:
        return precision
    raise InputError(f"The precision is {quote(given)}, but must be over 0, as 0.01% or 0.0001 is.")


def _read_seed(given: int | None) -> int:
    if given is None:
        return secrets.randbits(48)
    if type(given) is not int or not 0 <= given < 2**256:
        raise InputError(f"The seed is {quote(given)}, but must be a whole number from 0 to 2^256.")
    return given


def _read_count(given: Count | None, game: Variant) -> Count | None:
    if given is None:
        return None
    if not isinstance(given, Count):
        raise InputError(f'count is {quote(given)}, but must be a Count, as Count("hi-lo") is.')
    if given.indices:
        check_index_rows(game, given.indices)
    return given.for_game(game)
