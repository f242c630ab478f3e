"""Digests, which tell apart rules that differ in their data or in their code.

A save may be restored after a plugin's code was edited, so it records only fingerprints. A hint
must be for just the rules in play, so it goes by the digest.
"""

import functools
import hashlib
import json
from collections.abc import Iterable
from types import CodeType
from typing import Any

from .discovery import Implementation, marks_of
from .fingerprint import as_data
from .inspection import Reach

_DEPTH = 6


def digest(data: object) -> str:
    """A short text that stands for some JSON data."""
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:16]


def reached_data(reach: Reach, implementations: Iterable[Implementation]) -> dict[str, list[Any]]:
    """All that a plugin reaches, private data and code too, as JSON data by name."""
    data: dict[str, list[Any]] = {
        "the hooks": [[each.hook, marks_of(each)] for each in implementations],
        "the code": [_digest_code(each.__code__) for each in reach.functions],
    }
    for name, value in reach.values:
        data.setdefault(name, []).append(as_data(value, _DEPTH))
    return data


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
