"""`cardrules check`: hold a variant to the invariants."""

import contextlib
import os
import sys
from collections.abc import Iterator
from typing import Any

import attrs
import click

from .._cards import format_cards
from .._provenance import provenance
from ..testing import INVARIANTS, PROFILES, InvariantError, Report, Script
from ..testing._check import Progress, run_check
from ..testing._report import HOOKS_ANSWER
from ..testing._round_checker import RoundChecker
from ._arguments import build_variant, variant_options
from ._output import console, print_json

_FLAGS = {"settings": "--set", "rules": "--rule", "plugins": "--plugin"}


@click.command(epilog="\n  ".join(["\b\nInvariants:", *INVARIANTS]))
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
    as_json: bool,
    skip: tuple[str, ...],
    profile: str,
    seed: int,
    **changes: tuple[str, ...],
) -> None:
    """Test a game's rules. The exit status is 1 if a fault is found."""
    words = [game]
    for name, flag in _FLAGS.items():
        for value in changes[name]:
            words += [flag, value]
    checker = RoundChecker(skip=skip, words=words)

    found: Report | InvariantError
    with _dropping_prints():
        variant = build_variant(game, **changes)
        about = provenance(variant, seed=seed)
        try:
            with _showing_progress(as_json) as progress:
                found = run_check(variant, checker, profile, seed, progress)
        except InvariantError as error:
            found = error

    if as_json:
        print_json(about | _as_json(found))
    elif isinstance(found, Report):
        _show_report(found)
    else:
        _show_fault(found)
    if isinstance(found, InvariantError):
        sys.exit(1)


@contextlib.contextmanager
def _dropping_prints() -> Iterator[None]:
    """A plugin's own prints would come by the million. None of them may fail, in any locale."""
    with (
        open(os.devnull, "w", encoding="utf-8", errors="replace") as nowhere,
        contextlib.redirect_stdout(nowhere),
    ):
        yield


@contextlib.contextmanager
def _showing_progress(as_json: bool) -> Iterator[Progress | None]:
    """A bar on a terminal, and otherwise a line for each stage, unless JSON is wanted."""
    if sys.stderr.isatty():
        from rich.progress import Progress as Bar

        with Bar(console=console(stderr=True), transient=True, redirect_stdout=False) as bar:
            task = bar.add_task("", total=1)
            yield lambda doing, done: bar.update(task, description=f"{doing:<24}", completed=done)
        return

    stages = set()

    def show_stage(doing: str, done: float) -> None:
        stage = doing.split()[0]
        if stage not in stages:
            stages.add(stage)
            click.echo(f"{done:4.0%} {doing}", err=True)

    yield None if as_json else show_stage


def _as_json(found: Report | InvariantError) -> dict[str, Any]:
    if isinstance(found, Report):
        return {"ok": True} | attrs.asdict(found)
    fields = ("invariant", "problem", "plugin", "hook", "command")
    fault = {name: getattr(found, name) for name in fields}
    return {"ok": False, **fault, "round": found.script and _script_json(found.script)}


def _script_json(script: Script) -> dict[str, Any]:
    return {
        "bets": [bet and str(bet) for bet in script.bets],
        "side_bets": [
            {name: str(stake) for name, stake in stakes.items()} for stakes in script.side_bets
        ],
        "seed": script.seed,
        "cards": format_cards(script.cards),
        "actions": script.actions_text,
        "live_banker": script.live_banker,
        "chip": script.chip and str(script.chip),
        "funds": [None if funds is None else str(funds) for funds in script.funds],
    }


def _show_fault(error: InvariantError) -> None:
    click.secho("FAULT ", fg="red", bold=True, nl=False)
    click.echo(error)
    if error.invariant != HOOKS_ANSWER:
        click.echo(f"If the game means to do this, add: --skip {error.invariant}")


def _show_report(report: Report) -> None:
    click.secho("OK ", fg="green", bold=True, nl=False)
    for line in str(report).splitlines():
        click.secho(line, fg="yellow" if line.startswith("Warning") else None)
