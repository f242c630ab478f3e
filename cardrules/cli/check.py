"""`cardrules check`: hold a variant to the invariants."""

import contextlib
import os
import sys

import attrs
import click
from rich.progress import Progress

from ..cards import format_cards
from ..testing import INVARIANTS, PROFILES, InvariantError, Report
from ..testing.check import Check
from ..testing.round_checker import HOOKS_ANSWER
from .arguments import build_variant, console, print_json, variant_options


@click.command(epilog=f"\b\nInvariants:\n  {f'{chr(10)}  '.join(INVARIANTS)}")
@click.argument("game")
@variant_options
@click.option(
    "--skip", multiple=True, metavar="INVARIANT", help="Switch an invariant off. Repeatable."
)
@click.option(
    "--profile",
    type=click.Choice(list(PROFILES)),
    default="default",
    help="How hard to try.",
)
@click.option("--seed", type=int, default=0, help="Try other rounds.")
def command(
    game: str,
    settings: tuple[str, ...],
    rules: tuple[str, ...],
    plugins: tuple[str, ...],
    as_json: bool,
    skip: tuple[str, ...],
    profile: str,
    seed: int,
) -> None:
    """Test a game's rules. The exit status is 1 if a fault is found."""
    words = [game]
    for flag, values in (("--set", settings), ("--rule", rules), ("--plugin", plugins)):
        words += [word for value in values for word in (flag, value)]

    stderr = console(stderr=True)
    bar = Progress(
        console=stderr, transient=True, redirect_stdout=False, disable=not stderr.is_terminal
    )
    task, stages = bar.add_task("", total=1), set()

    def show(doing: str, done: float) -> None:
        bar.update(task, description=f"{doing:<24}", completed=done)
        if bar.disable and not as_json and (stage := doing.split()[0]) not in stages:
            stages.add(stage)
            stderr.print(f"{done:4.0%} {doing}")

    try:
        # A plugin's own prints would come by the million, and spoil the JSON.
        with open(os.devnull, "w") as void, contextlib.redirect_stdout(void), bar:
            variant = build_variant(game, settings, rules, plugins)
            report = Check(variant, (), skip, profile, seed, show, words).run()
    except InvariantError as error:
        _show_fault(error, as_json)
        sys.exit(1)
    _show_report(report, as_json)


def _show_fault(error: InvariantError, as_json: bool) -> None:
    if not as_json:
        click.secho("FAULT ", fg="red", bold=True, nl=False)
        click.echo(error)
        if error.invariant != HOOKS_ANSWER:
            click.echo(f"If the game means to do this, add: --skip {error.invariant}")
        return
    script = error.script
    fields = ("invariant", "problem", "plugin", "hook", "command")
    round = script and {
        "bets": list(map(str, script.bets)),
        "seed": script.seed,
        "cards": format_cards(script.cards),
        "actions": " ".join(script.actions),
    }
    print_json({"ok": False} | {name: getattr(error, name) for name in fields} | {"round": round})


def _show_report(report: Report, as_json: bool) -> None:
    if as_json:
        print_json({"ok": True} | attrs.asdict(report))
        return
    click.secho("OK ", fg="green", bold=True, nl=False)
    for line in str(report).splitlines():
        click.secho(line, fg="yellow" if line.startswith("Warning") else None)
