"""What a plugin says of itself: its rule in a sentence, and in a few words."""

import inspect
import re
from types import FunctionType, ModuleType

from .._hands import Hand
from .._hooks import HOOKS
from ..errors import PluginError, quote
from ..options import options_of
from .discovery import plugin_name

_WORD_BREAK = re.compile(r"_+|(?<=[a-z])(?=[A-Z\d])|(?<=\d)(?=[A-Z])")


def describe_plugin(plugin: object) -> str:
    """The first paragraph of a plugin's docstring, with each `{option}` filled in, if any."""
    documented = plugin if isinstance(plugin, ModuleType | FunctionType) else type(plugin)
    docstring = documented.__doc__ or ""
    if docstring.startswith(f"{plugin_name(plugin)}("):
        return ""  # A dataclass or a named tuple makes up such a docstring for itself.
    return _fill_in(_first_paragraph(docstring), plugin)


def describe_function(function: object, plugin: object | None) -> str:
    """As `describe_plugin`, for a function or a method that a plugin gave, if that is known."""
    if not (inspect.isfunction(function) or inspect.ismethod(function)):
        return ""  # The docstring of a `partial`, say, is about its class.
    words = _first_paragraph(function.__doc__ or "")
    return words if plugin is None else _fill_in(words, plugin)


def _first_paragraph(docstring: str) -> str:
    return " ".join(inspect.cleandoc(docstring).split("\n\n")[0].split())


def rule_name(plugin: object, hand: Hand, dealer: Hand) -> str | None:
    """The few words by which a result names the plugin's rule that decided it.

    They are its `rule_name`, which is text or a function of the two hands, or else its own name.
    None means that the rule is the game's ordinary one, which needs no name.
    """
    name = plugin_name(plugin)
    words = getattr(plugin, "rule_name", _name_in_words(plugin))
    if callable(words):
        try:
            words = words(hand, dealer)
        except Exception as error:
            raise PluginError(
                f"{name}.rule_name(hand, dealer) raised {type(error).__name__}: {error}", name
            ) from error
    if words is None:
        return None
    if not isinstance(words, str):
        raise PluginError(f"{name}.rule_name is {quote(words)}, but must be text or None.", name)
    return _fill_in(words, plugin)


def _name_in_words(plugin: object) -> str:
    name = plugin_name(plugin)
    if isinstance(plugin, FunctionType) and (name in HOOKS or not name.isidentifier()):
        return "house rule"  # "payout" or "<lambda>" would tell a player nothing.
    return _WORD_BREAK.sub(" ", name).strip().lower()


def _fill_in(text: str, plugin: object) -> str:
    for name, option in options_of(plugin).items():
        text = text.replace(f"{{{name}}}", option.text)
    return text
