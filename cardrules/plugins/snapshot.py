"""A plugin as it was when a variant was built.

A variant remembers its hooks' answers, so a plugin that changed afterwards would give a mixture of
its old rule and its new. The variant therefore calls a copy, which has its own attributes, its own
class constants, and its own copies of the globals and closure variables that its code reads.

What that code reaches through another module or class is not copied, since a setting there cannot
be told from a library's working state. Likewise a changeable object in a closure, or a container
that is still empty, may be a log or a cache. A function that is held as data may be compared with
the original.
"""

import contextlib
import inspect
import pickle
import types
from collections.abc import Mapping
from typing import Any

import attrs

from .copying import CLOSURE, Constants, Copier, shallow_copy
from .digest import digest_plugin
from .discovery import Implementation, implementations
from .fingerprint import attributes, class_constants, fingerprint
from .inspection import closure_assigned, members_of, names_used
from .loader import portable


class Snapshot:
    """One plugin, copied and checked. Variants that are made from one another share it.

    >>> from cardrules import hookimpl
    >>> class Bonus:
    ...     PAYS = 2
    ...     @hookimpl
    ...     def payout(self):
    ...         return self.PAYS
    >>> (payout,) = Snapshot(Bonus()).implementations
    >>> Bonus.PAYS = 3
    >>> payout.function()
    2
    """

    def __init__(self, plugin: object, constants: Constants | None = None) -> None:
        found = implementations(plugin)
        is_module = inspect.ismodule(plugin)
        home = plugin.__name__ if inspect.ismodule(plugin) else type(plugin).__module__
        copier = Copier(home, dict(constants or {}), closure_assigned(plugin, found))

        self.plugin = plugin if is_module else Copier(home, {}).record(plugin)
        """The module, or a copy of the instance to look at. Changing it changes no ruling."""
        called = plugin if is_module else _with_own_class(copier.record(plugin), copier)
        self.implementations = tuple(_bound_to(called, each, copier) for each in found)
        self.constants = copier.constants
        self.fingerprint = fingerprint(called)
        self.digest = digest_plugin(called, self.implementations)

    def with_options(self, changes: Mapping[str, object]) -> "Snapshot":
        """The same plugin with options changed, and with its constants as they were."""
        plugin: Any = self.plugin
        constants = self.constants
        if any(map(inspect.isfunction, attributes(plugin).values())):
            # A function that the instance made for itself may hold an option in its closure.
            constants = {key: constants[key] for key in constants if not key[0].startswith(CLOSURE)}
        return Snapshot(attrs.evolve(plugin, **changes), constants)

    def __reduce__(self) -> tuple[Any, ...]:
        # Another process imports the plugin afresh, so constants that were set since travel too.
        constants = {key: value for key, value in self.constants.items() if _pickles(value)}
        state = {"fingerprint": self.fingerprint, "digest": self.digest}
        return Snapshot, (portable(self.plugin), constants), state


def _pickles(value: object) -> bool:
    with contextlib.suppress(Exception):
        return bool(pickle.dumps(value))
    return False


def _bound_to(plugin: object, found: Implementation, copier: Copier) -> Implementation:
    """An implementation of the original plugin, as the copy has it."""
    function = found.function
    if inspect.ismethod(function) and isinstance(plugin, type(function.__self__)):
        return found._replace(function=copier.code(function.__func__).__get__(plugin))
    if inspect.ismethod(function) and function.__self__ is type(plugin).__base__:
        return found._replace(function=copier.code(function.__func__).__get__(type(plugin)))
    return found._replace(function=copier.code(function))


def _with_own_class(plugin: Any, copier: Copier) -> object:
    """The same attributes, in an instance of a subclass that holds copies of the class's members.

    A class whose methods assign to its constants keeps state there, and is left as it is.
    """
    kind = type(plugin)
    members = members_of(kind)
    constants = class_constants(plugin)
    for member in members.values():
        function = getattr(member, "__func__", member)
        if inspect.isfunction(function):
            assigned = names_used(function.__code__).attributes_assigned
            if not assigned.isdisjoint(constants):
                return plugin
    try:
        body = {"__slots__": (), "__module__": kind.__module__, "__doc__": kind.__doc__}
        subclass = types.new_class(kind.__name__, (kind,), exec_body=lambda held: held.update(body))
        twin = shallow_copy(plugin)
        if twin is plugin:
            return plugin
        object.__setattr__(twin, "__class__", subclass)
    except TypeError:  # A built-in class, or one that cannot be subclassed.
        return plugin
    if hasattr(plugin, "__dict__"):
        object.__setattr__(twin, "__dict__", vars(plugin))
    copier.remember(kind, subclass)
    for name, member in members.items():
        if name in constants:
            setattr(subclass, name, copier.constant(f"class {kind.__name__}", name, member))
        elif (copied := copier.code(member)) is not member:
            setattr(subclass, name, copied)
    return twin
