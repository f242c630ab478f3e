"""Digests, which tell apart rules that differ in their data or in their code.

A save may be restored after a plugin's code was edited, so it records only fingerprints. A hint
must be for just the rules in play, so it goes by the digest.
"""

import functools
import hashlib
import json
from collections.abc import Iterable
from types import CodeType, FunctionType, SimpleNamespace

from .discovery import Implementation
from .fingerprint import fingerprint
from .inspection import reached_by


def digest(data: object) -> str:
    """A short text that stands for some JSON data.

    >>> digest([1, 2]) == digest([1, 2]) != digest([2, 1])
    True
    """
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:16]


def digest_plugin(plugin: object, implementations: Iterable[Implementation]) -> str:
    """A digest of a plugin's attributes, private ones too, and of all that its code reaches.

    >>> from cardrules import house_rule
    >>> digest_plugin(house_rule("charlie"), []) == digest_plugin(house_rule("charlie", size=6), [])
    False
    """
    parts = [
        _digest_code(value.__code__) if isinstance(value, FunctionType) else value
        for value in reached_by(plugin, implementations)
    ]
    return digest(fingerprint(SimpleNamespace(parts=parts)))


@functools.lru_cache(maxsize=4096)
def _digest_code(code: CodeType) -> str:
    constants = []
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            constants.append(_digest_code(constant))
        elif isinstance(constant, frozenset):  # Its order differs from process to process.
            constants.append(repr(sorted(map(repr, constant))))
        else:
            constants.append(repr(constant))
    return digest([code.co_code.hex(), code.co_names, code.co_varnames, constants])
