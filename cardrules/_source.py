"""Telling one state of cardrules' own code from another, which a version number cannot."""

import hashlib
import importlib.util
import os
from pathlib import Path


def installed_digest() -> str:
    """A hash of cardrules and its games, which is the same however one commit is installed."""
    # A wheel has the games inside the package. An editable install has them beside it.
    games = importlib.util.find_spec("cardrules.variants")
    assert games is not None
    return source_digest(Path(__file__).parent, *games.submodule_search_locations or ())


def source_digest(*folders: str | Path) -> str:
    """A hash of the Python files under some folders.

    A link to a folder is passed over. Folders may overlap, since equal files count once.
    """
    contents = set()
    for folder in folders:
        for parent, _, names in os.walk(folder):
            for name in names:
                # An editor's lock, such as .#cards.py, is no module.
                if name.endswith(".py") and not name.startswith("."):
                    contents.add(_content(os.path.join(parent, name)))
    return hashlib.sha256(b"\0".join(sorted(contents))).hexdigest()[:16]


def _content(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read().replace(b"\r", b"")  # git may check out either kind of line ending.
