"""What a check comes back with: a fault, or a report."""

import attrs

from .._cards import format_cards
from ..errors import CardRulesError
from ._script import Script

HOOKS_ANSWER = "hooks-answer"
HOOKS_PURE = "hooks-pure"
SEARCH_FOR_HANDS = "the search for hands"


class InvariantError(CardRulesError, AssertionError):
    """A broken invariant.

    :param invariant: Its name.
    :param problem: What went wrong, in words.
    :param plugin: The plugin to blame, if it is known.
    :param hook: The hook to blame, if it is known.
    :param script: A short round that shows it.
    :param command: The `cardrules play` line for that round, if a line can name its rules.

    >>> print(InvariantError("winner-paid", "A win is paid 0.", "Bonus", "payout"))
    winner-paid is broken by Bonus.payout.
    A win is paid 0.
    """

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
        self.invariant = invariant
        self.problem = problem
        self.plugin = plugin
        self.hook = hook
        self.script = script
        self.command = command

    def __str__(self) -> str:
        place = ".".join(dict.fromkeys(filter(None, (self.plugin, self.hook))))
        blame = f" by {place}" if place else ""
        lines = [f"{self.invariant} is broken{blame}.", self.problem]
        if self.command:
            lines += ["Play the round with:", f"  {self.command}"]
        elif self.script:
            lines += [
                f'The cards are "{format_cards(self.script.cards)}", '
                f'and the actions "{self.script.actions_text}".',
                "No command line can express this round. In Python, call error.script.play(game).",
            ]
        return "\n".join(lines)


@attrs.frozen
class Slip:
    """A likely mistake: something that breaks no invariant, but is seldom meant.

    :param message: The mistake, in words.
    :param plugin: The plugin to blame, if it is known.
    :param hook: The hook to blame, if it is known.

    >>> slip = Slip("Bonus.payout changes nothing.", "Bonus", "payout")
    >>> print(slip.hook, slip)
    payout Bonus.payout changes nothing.
    """

    message: str
    plugin: str | None = None
    hook: str | None = None

    def __str__(self) -> str:
        return self.message


class SlipWarning(UserWarning):
    """A slip, as a warning that pytest shows. To make slips fail instead:

    >>> import warnings
    >>> with warnings.catch_warnings(action="error", category=SlipWarning):
    ...     warnings.warn("Bonus.payout changes nothing.", SlipWarning)
    Traceback (most recent call last):
    cardrules.testing._report.SlipWarning: Bonus.payout changes nothing.
    """


@attrs.frozen
class Report:
    """A check that found no fault. One that finds a fault raises `InvariantError` instead.

    :param game: The variant's name.
    :param invariants: The names of those that hold.
    :param skipped: The names of those that were switched off.
    :param hands: How many hands can arise, the dealer's included.
    :param cases: How many cases the hooks told apart.
    :param sampled: What was not covered in full: a hook that has more cases than the profile
        allows, or that loops over cards in a way that has no proof; and `"the search for hands"`
        if there were too many hands to follow.
    :param rounds: How many rounds were played.
    :param warnings: The likely mistakes.

    >>> from cardrules import load
    >>> from cardrules.testing import check_variant
    >>> report = check_variant(load("pontoon", max_hands=1), skip=["winner-paid"], profile="quick")
    >>> report.game, report.skipped, report.warnings
    ('pontoon', ('winner-paid',), ())
    """

    game: str
    invariants: tuple[str, ...]
    skipped: tuple[str, ...]
    hands: int
    cases: int
    sampled: tuple[str, ...]
    rounds: int
    warnings: tuple[Slip, ...]

    def __str__(self) -> str:
        lines = [
            f"{self.game}: {len(self.invariants)} invariants hold over {self.hands:,} hands "
            f"({self.cases:,} cases that the hooks tell apart) and {self.rounds:,} rounds."
        ]
        if self.skipped:
            lines.append(f"Skipped: {', '.join(self.skipped)}.")
        if SEARCH_FOR_HANDS in self.sampled:
            lines.append(
                "Some hands may have been missed: the rules make more hands, or tell more of them "
                "apart, than this profile follows. A bigger profile finds more."
            )
        if hooks := [name for name in self.sampled if name != SEARCH_FOR_HANDS]:
            lines.append(
                f"Cases were sampled for {', '.join(hooks)}: there are more than this profile "
                "asks, or a loop over cards has no proof. A bigger profile asks more."
            )
        lines += [f"Warning: {slip}" for slip in self.warnings]
        return "\n".join(lines)
