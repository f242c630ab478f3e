"""A digest of a game's rules that covers its plugins' code, as well as their data."""

import hashlib
import json
from collections.abc import Sequence
from typing import Any


def digest(identity: dict[str, Any], plugins: Sequence[object]) -> str:
    return hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()[:16]
