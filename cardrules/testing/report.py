"""What a check comes back with: a fault, or a report."""

import attrs

from ..errors import CardRulesError
from .script import Script


class InvariantError(CardRulesError, AssertionError):
    """A broken invariant. `script` is a round that shows it, and `command` plays that round."""

    def __init__(
        self,
        invariant: str,
        problem: str,
        plugin: str | None = None,
        hook: str | None = None,
        script: Script | None = None,
        command: str | None = None,
    ) -> None:
        super().__init__(invariant, problem, plugin, hook, script, command)
        self.invariant, self.problem = invariant, problem
        self.plugin, self.hook = plugin, hook
        self.script, self.command = script, command

    def __str__(self) -> str:
        place = ".".join(filter(None, (self.plugin, self.hook)))
        lines = [f"{self.invariant} is broken{f' by {place}' if place else ''}.", self.problem]
        if self.command:
            lines += ["Play the round with:", f"  {self.command}"]
        return "\n".join(lines)


@attrs.frozen
class Slip:
    """Something that breaks no invariant, but is seldom meant."""

    message: str
    plugin: str | None = None
    hook: str | None = None

    def __str__(self) -> str:
        return self.message


class SlipWarning(UserWarning):
    """A slip, as a warning that pytest shows."""


@attrs.frozen
class Report:
    """A check that found no fault."""

    game: str
    invariants: tuple[str, ...]
    skipped: tuple[str, ...]
    hands: int
    """How many hands can arise, the dealer's included."""
    cases: int
    """How many cases the hooks told apart."""
    sampled: tuple[str, ...]
    """Hooks with more cases than the profile allows, or that read the cards of long hands."""
    rounds: int
    warnings: tuple[Slip, ...]
    ok: bool = attrs.field(default=True, init=False)

    def __str__(self) -> str:
        lines = [
            f"{self.game}: {len(self.invariants)} invariants hold over {self.hands:,} hands "
            f"({self.cases:,} cases that the hooks tell apart) and {self.rounds:,} rounds."
        ]
        if self.skipped:
            lines.append(f"Skipped: {', '.join(self.skipped)}.")
        if self.sampled:
            lines.append(
                f"Cases were sampled for {', '.join(self.sampled)}; a bigger profile asks more."
            )
        return "\n".join([*lines, *(f"Warning: {slip}" for slip in self.warnings)])
