"""Telling a rule's own code from Python's and the core's."""

import functools
import os
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from .._tracing.proxies import traced
from .rule import Function, answer_of

_PACKAGE = Path(__file__).parents[1]


def is_library_code(code: CodeType) -> bool:
    return _is_library_file(code.co_filename)


@functools.cache
def _is_library_file(name: str) -> bool:
    path = Path(name)
    if path.is_relative_to(_PACKAGE):
        return not path.is_relative_to(_PACKAGE / "variants")
    is_standard = path.is_relative_to(sysconfig.get_path("stdlib"))
    return name.startswith("<frozen") or (is_standard and f"-packages{os.sep}" not in name)


def users_line() -> str:
    """The file and line that the rule which is running has come to."""
    frame: FrameType | None = sys._getframe()
    while frame and is_library_code(frame.f_code):
        frame = frame.f_back
    return f"{os.path.basename(frame.f_code.co_filename)}, line {frame.f_lineno}" if frame else ""


def first_read_of_a_card(function: Function, arguments: Sequence[Any]) -> str:
    """The file and line at which a rule first reads a card, in one case."""
    lines = []

    def note(read: tuple[int, str, int | None], _: object) -> None:
        if read[2] is not None:
            lines.append(users_line())

    answer_of(function, traced(arguments, note))
    return next(iter(lines), "")
