"""The `cardrules` command. Each subcommand is the `command` in the module of its name."""

import importlib
from typing import Any

import click

from ..errors import CardRulesError, quote, suggest

COMMANDS = ("rules", "play", "check", "edge", "chart", "compare", "simulate", "serve")


class _BadInput(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    """Imports only the subcommand that runs, and shows our errors with no traceback."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            if ctx.resilient_parsing or cmd_name.startswith("-"):
                return None
            ctx.fail(f"No command is named {quote(cmd_name)}. {suggest(cmd_name, COMMANDS)}")
        command: click.Command = importlib.import_module(f".{cmd_name}", __name__).command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except CardRulesError as error:
            raise _BadInput(str(error)) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="cardrules")
def main() -> None:
    """Play, test, solve and simulate card games of twenty-one.

    GAME is an installed game's name or a .toml variant file.
    """
