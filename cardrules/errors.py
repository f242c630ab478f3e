"""Every error that cardrules raises, and help with wording them."""

import difflib
import importlib.util
import reprlib
import traceback
from collections.abc import Iterable

__all__ = [
    "CardRulesError",
    "ChartWarning",
    "IllegalActionError",
    "InputError",
    "MissingExtraError",
    "OutOfCardsError",
    "PluginError",
    "SaveError",
    "UnsolvableError",
]

# The packages of each extra. A test holds these to pyproject.toml.
_ANALYSIS = ("numpy", "numba", "matplotlib", "beautifulsoup4", "cloudpickle", "jinja2", "loky")
EXTRAS = {
    "analysis": _ANALYSIS,
    "cluster": (*_ANALYSIS, "distributed"),
    "gym": ("gymnasium",),
    "web": (*_ANALYSIS, "anyio", "starlette", "uvicorn"),
}
_IMPORTED_AS = {"beautifulsoup4": "bs4"}


class CardRulesError(Exception):
    """The base of every error here. The message says what was given and what is accepted.

    >>> from cardrules import load
    >>> try:
    ...     load("blakjack")
    ... except CardRulesError as error:
    ...     print(error)
    No game is named 'blakjack'. Did you mean 'blackjack'? ...
    """


class InputError(CardRulesError, ValueError):
    """A card, bet, option, name or file that cannot be used.

    >>> from cardrules import load
    >>> load("blackjack", decks=0)
    Traceback (most recent call last):
    cardrules.errors.InputError: The option decks is 0, but must be ... from 1 to 100.
    """


class IllegalActionError(CardRulesError):
    """An action or a deal that the round does not allow now.

    >>> from cardrules import Table, load
    >>> Table(load("blackjack"), stack="T 9 6 9").deal(10).after("split")
    Traceback (most recent call last):
    cardrules.errors.IllegalActionError: ...
    """


class OutOfCardsError(CardRulesError):
    """A draw from an empty shoe.

    >>> from cardrules import Shoe
    >>> Shoe.new(1).draw(53)
    Traceback (most recent call last):
    cardrules.errors.OutOfCardsError: ...
    """


class SaveError(CardRulesError):
    """A save that is damaged, or was made under other rules.

    :param message: What is wrong.
    :param options: If the rules differ only in options, those under which the save opens.

    >>> from cardrules import Table, load
    >>> Table.restore(Table(load("pontoon")).save(), load("blackjack"))
    Traceback (most recent call last):
    cardrules.errors.SaveError: The save was made under other rules: ...
    """

    def __init__(self, message: str, options: dict[str, str] | None = None) -> None:
        super().__init__(message)
        self.options = options or {}


class PluginError(CardRulesError):
    """A mistake in a plugin.

    :param message: What is wrong.
    :param plugin: The plugin's name, where it is known.
    :param hook: The hook's name, where it is known.
    :param given: What the hook was given. It may hold a hidden card, and so may the message.

    >>> from cardrules import load
    >>> load("blackjack").with_rules(object())
    Traceback (most recent call last):
    cardrules.errors.PluginError: <object ...> implements no hook. ...
    """

    def __init__(
        self,
        message: str,
        plugin: str | None = None,
        hook: str | None = None,
        given: tuple[object, ...] = (),
    ) -> None:
        super().__init__(message)
        self.plugin = plugin
        self.hook = hook
        self.given = given


class UnsolvableError(CardRulesError):
    """Rules or a shoe for which no exact figure can be given.

    >>> from cardrules import load, solve
    >>> solve(load("blackjack"), remaining="2 2 2 2 2")
    Traceback (most recent call last):
    cardrules.errors.UnsolvableError: ...
    """


class MissingExtraError(CardRulesError, ImportError):
    """A feature whose optional dependencies are not installed.

    >>> try:
    ...     from cardrules.analysis import solve
    ... except MissingExtraError as error:
    ...     print(error)  # It names the packages to install.
    """


class ChartWarning(UserWarning):
    """A chart was read as the docs say, but its author may have meant something else.

    >>> import warnings
    >>> with warnings.catch_warnings():
    ...     warnings.simplefilter("error", ChartWarning)  # Refuse such a chart.
    """


_brief = reprlib.Repr()
_brief.maxstring = _brief.maxother = 80


def quote(given: object) -> str:
    """A repr that stays short whatever was given."""
    if isinstance(given, int) and given.bit_length() > 256:
        return "a number of more than 70 digits"
    return _brief.repr(given)


def last_line_in(file: str, error: BaseException) -> int | None:
    """The last line of a file that an error passed through, if any."""
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == file]
    return lines[-1] if lines else None


def nearest(given: object, choices: Iterable[str]) -> str | None:
    """The choice that is spelt most like some text, if any is near."""
    word = given[:80].lower() if isinstance(given, str) else ""
    return next(iter(difflib.get_close_matches(word, choices, n=1)), None)


def suggest(given: object, choices: Iterable[str]) -> str:
    """The nearest choice, if one is near, and then all of them."""
    names = sorted(choices)
    meant = nearest(given, names)
    guess = f"Did you mean {meant!r}? " if meant else ""
    return f"{guess}Choose from: {', '.join(names)}." if names else "There are none."


def require_extra(extra: str) -> None:
    """Say how to install an extra's packages, unless they are installed."""
    missing = [
        package
        for package in EXTRAS[extra]
        if importlib.util.find_spec(_IMPORTED_AS.get(package, package)) is None
    ]
    if missing:
        # Naming the packages works whether cardrules came from a clone, a wheel or a git URL.
        raise MissingExtraError(
            f"This needs {missing[0]}, from cardrules' {extra} extra. "
            f"Run: pip install {' '.join(missing)}"
        )
