"""Time every command and public call, cold and warm, beside another install if one is given.

    python tests/benchmarks/sweep.py [--baseline PATH/TO/python] [NAME ...]

Only the cases whose names contain one of the NAMEs are run. A case that starts with `$` is a whole
command in a new process, and a cold one has nothing compiled. The rest are calls in a running
program, each on a new variant. A warm figure is the median of the trials that follow an untimed
one. The two installs take turns, and a dash means that the baseline cannot run the case. Times are
CPU times, over all cores, unless --wall is given.
"""

import argparse
import contextlib
import http.client
import json
import os
import re
import resource
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import traceback
from pathlib import Path
from typing import NamedTuple

import cardrules

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
CARDRULES = [sys.executable, "-m", "cardrules"]

BLACKJACK = "load('blackjack')"
PLUGIN = f"{BLACKJACK}.with_rules(load_plugin('low_ties.py'))"
SIDE_BET = f"{BLACKJACK}.with_rules(house_rule('21+3'))"
IMPORTS = """
from cardrules import *
from cardrules import Count, compare, read_chart, simulate, solve
from cardrules.testing import check_variant
"""

# These compile, so they are timed both cold and warm.
COMPILING_COMMANDS = (
    "edge blackjack",
    "edge blackjack --rule 21+3",
    "chart blackjack",
    "compare blackjack --plugin low_ties.py",
    "indices blackjack",
    "play blackjack --hints --cards 'T 9 6 8'",
    "simulate blackjack --rounds 1e6",
    "report blackjack --rounds 1e6 --html par.html --force",
)
OTHER_COMMANDS = (
    "--help",
    "rules",
    "rules spanish-21",
    "play blackjack --cards 'T 9 6 8' --actions stand",
    "check blackjack",
    "edge blackjack --plugin low_ties.py",
    "chart spanish-21",
    "simulate blackjack --rounds 1e7 --count hi-lo --spread 8",
)


class Case(NamedTuple):
    """`statement` is timed after `setup`. One that times itself assigns `seconds`."""

    name: str
    statement: str
    setup: str = ""
    is_cold: bool = False


def call(name, statement, game=BLACKJACK, setup=""):
    # `load` shares one variant for each name. `with_rules` makes a new one, with nothing cached.
    return Case(name, statement, f"{IMPORTS}\ngame = {game}.with_rules()\n{setup}")


def commands():
    for line in COMPILING_COMMANDS:
        # The setup leaves Python's own bytecode cached, as installing does.
        yield Case(f"$ cold {line}", f"run_cold({line!r})", f"run({line!r})", is_cold=True)
    for line in COMPILING_COMMANDS + OTHER_COMMANDS:
        yield Case(f"$ warm {line}", f"run({line!r})")
    yield Case("$ warm serve, to its first answer", "serve()")


def variants():
    sources = {name: f"load({name!r})" for name in cardrules.games()}
    sources["a plugin"] = PLUGIN
    sources["1 deck"] = "load('blackjack', decks=1)"
    sources["100 decks"] = "load('blackjack', decks=100)"
    return sources


def calls_on_each_variant():
    statements = {
        "solve alone": "solve(game).house_edge",
        "solve with chart": "solve(game).chart",
        "simulate 1e6 rounds": "simulate(game, 10**6, seed=1, workers=1)",
    }
    for name, statement in statements.items():
        for label, game in variants().items():
            yield call(f"{name}: {label}", statement, game)


def calls_at_the_table():
    fresh_shoes = {
        "fresh shoe, 6 decks": "load('blackjack', penetration=0)",
        "fresh shoe, 100 decks": "load('blackjack', penetration=0, decks=100)",
    }
    in_use = "table = Table(game, seed=1); play(table, 2000)"
    for label, game in (variants() | fresh_shoes).items():
        yield call(f"Table, 1,000 rounds: {label}", "play(table, 1000)", game, in_use)
    yield call(
        "Table, 1,000 rounds: a side bet", "play(table, 1000, {'21+3': 1})", SIDE_BET, in_use
    )
    for decks in (6, 100):
        name = f"save and restore: {decks} decks"
        game = f"load('blackjack', decks={decks})"
        setup = "table = Table(game, seed=1); table.deal(10)"
        yield call(name, "Table.restore(table.save(), game)", game, setup)
    dealt = "round = Table(game, stack='T 9 6 8').deal(10)"
    yield call("view", "round.view().to_json()", setup=dealt)
    yield call("explain", "explain(game, *round.after('stand').results)", setup=dealt)
    yield call("hint", "solution.hint(round.view())", setup=f"{dealt}; solution = solve(game)")
    yield call("load with a plugin", PLUGIN)
    yield call("rule_sheet", "rule_sheet(game)")
    yield call("check_variant, quick: a plugin", "check_variant(game, profile='quick')", PLUGIN)
    yield call("check_variant, quick: a side bet", "check_variant(game, profile='quick')", SIDE_BET)
    setup = "from cardrules.gym import TableEnv"
    yield call("TableEnv, 2,000 episodes", "play_episodes(TableEnv(game), 2000)", setup=setup)


def calls_that_analyse():
    solved = "solution = solve(game)"
    yield call("solve a part-dealt shoe", "solve(game, dealt='5 5 6 K A').house_edge")
    yield call("price a side bet", "solution.side_bets['21+3'].house_edge", SIDE_BET, solved)
    betting = "simulate(game, 10**6, seed=1, workers=1, side_bets={'21+3': 1})"
    yield call("simulate 1e6 rounds: a side bet", betting, SIDE_BET)
    yield call("values", "solution.values('8 8', 'T')", setup=solved)
    yield call("dealer_outcomes", "solution.dealer_outcomes('6')", setup=solved)
    yield call("effects_of_removal", "solution.effects_of_removal()", setup=solved)
    yield call("indices", "solution.indices('hi-lo')", setup=solved)
    yield call("compare", f"compare(game, {PLUGIN})")
    written = "Path('chart.csv').unlink(missing_ok=True); run('chart blackjack --csv chart.csv')"
    yield call("read_chart", "read_chart('chart.csv')", setup=written)
    charted = f"{solved}; chart = solve(game).chart"
    yield call("edge_of a chart", "solution.edge_of(chart)", setup=charted)
    setup = "from cardrules.report import par_sheet"
    yield call("par_sheet", "par_sheet(game, rounds=10**6)", setup=setup)
    # The rate is that of simulator.py, which leaves out building the tables.
    rate = "seconds = 10**8 / our_rate(game, clock)"
    yield call("simulate's rate, 1e8 rounds", rate, setup="from simulator import our_rate")


def all_cases():
    yield from commands()
    yield from calls_on_each_variant()
    yield from calls_at_the_table()
    yield from calls_that_analyse()


def run(line, environment=None):
    command = CARDRULES + shlex.split(line)
    done = subprocess.run(command, env=environment, input="", capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr)


def run_cold(line):
    with tempfile.TemporaryDirectory() as empty:
        run(line, os.environ | {"NUMBA_CACHE_DIR": empty})


def serve():
    command = [*CARDRULES, "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"127\.0\.0\.1:\d+", server.stdout.readline()).group()
            connection = http.client.HTTPConnection(address, timeout=60)
            connection.request("GET", "/api/games")
            assert connection.getresponse().status == 200
        finally:
            server.kill()


def play(table, rounds, side_bets=None):
    """Hit under 17, as far as the game allows, and read each result."""
    hit = cardrules.Action.HIT
    stand = cardrules.Action.STAND
    decline = cardrules.Action.DECLINE
    for _ in range(rounds):
        round = table.deal(10, side_bets=side_bets) if side_bets else table.deal(10)
        while legal := round.legal_actions:
            if decline in legal:
                round = table.act(decline)
            elif hit in legal and (round.hand.total < 17 or stand not in legal):
                round = table.act(hit)
            else:
                round = table.act(stand)
        assert round.net is not None


def play_episodes(env, episodes):
    env.reset(seed=1)
    for _ in range(episodes):
        _, info = env.reset()
        is_over = False
        while not is_over:
            _, _, is_over, _, info = env.step(info["action_mask"].argmax())


def cpu_seconds():
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def work(clock):
    """Time each case that arrives on standard input, and answer with its seconds or its error."""
    for line in sys.stdin:
        case = Case(*json.loads(line))
        names = globals() | {"clock": clock}
        try:
            exec(case.setup, names)
            statement = compile(case.statement, case.name, "exec")
            before = clock()
            exec(statement, names)
            answer = {"seconds": names.get("seconds", clock() - before)}
        except Exception:
            answer = {"error": traceback.format_exc()}
        print(json.dumps(answer), flush=True)


@contextlib.contextmanager
def timer_in(python, wall):
    """A function that times a case in that Python, whose folder is a copy of the examples."""
    command = [os.path.abspath(shutil.which(python) or python), __file__, "--work"]
    if wall:
        command.append("--wall")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}

    def seconds(case):
        print(json.dumps(case), file=worker.stdin, flush=True)
        answer = json.loads(worker.stdout.readline())
        if "error" in answer:
            raise RuntimeError(answer["error"])
        return answer["seconds"]

    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(EXAMPLES, folder, dirs_exist_ok=True)
        environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": folder}
        with subprocess.Popen(command, cwd=folder, env=environment, **pipes) as worker:
            yield seconds


def measure(case, trials, ours, baseline):
    """Our seconds in each trial, and the baseline's, of which there are none if it fails."""
    untimed = 0 if case.is_cold else 1
    our_times = []
    baseline_times = []
    for _ in range(untimed + trials):
        our_times.append(ours(case))
        if baseline:
            try:
                baseline_times.append(baseline(case))
            except RuntimeError:
                baseline = None
                baseline_times.clear()
    return our_times[untimed:], baseline_times[untimed:]


def milliseconds(times):
    return f"{statistics.median(times) * 1e3:,.2f}" if times else "-"


def times_as_fast(our_times, baseline_times):
    if not baseline_times:
        return "-"
    pairs = zip(our_times, baseline_times, strict=True)
    return f"{statistics.median(theirs / mine for mine, theirs in pairs):.2f}"


def sweep(arguments):
    names = arguments.names or [""]
    cases = [case for case in all_cases() if any(name in case.name for name in names)]
    if not cases:
        sys.exit(f"No case's name contains {' or '.join(map(repr, names))}.")
    with contextlib.ExitStack() as stack:
        ours = stack.enter_context(timer_in(sys.executable, arguments.wall))
        baseline = None
        if arguments.baseline:
            baseline = stack.enter_context(timer_in(arguments.baseline, arguments.wall))
        row = "{:>10} {:>10} {:>7}  {}" if baseline else "{0:>10}  {3}"
        print(row.format("ms", "baseline", "as fast", "case"))
        for case in cases:
            trials = arguments.cold_trials if case.is_cold else arguments.trials
            mine, theirs = measure(case, trials, ours, baseline)
            ratio = times_as_fast(mine, theirs)
            print(
                row.format(milliseconds(mine), milliseconds(theirs), ratio, case.name), flush=True
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", metavar="NAME", help="part of the name of a case")
    parser.add_argument("--baseline", metavar="PYTHON", help="one with another cardrules")
    parser.add_argument("--trials", type=int, default=3, help="of each warm case")
    parser.add_argument("--cold-trials", type=int, default=1, help="of each cold case")
    parser.add_argument("--wall", action="store_true", help="time by the clock on the wall")
    parser.add_argument("--work", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.work:
        work(time.perf_counter if arguments.wall else cpu_seconds)
    else:
        sweep(arguments)
