"""Tracebacks that show a user's own code, and none of the checker's."""

from collections.abc import Iterator
from types import TracebackType

from .._proving import is_library_code


def users_cause(error: BaseException) -> BaseException | None:
    """The error that began it all, with only the user's frames, or None if it has none of those."""
    while error.__cause__ and not _users_frames(error):
        error = error.__cause__
    frames = _users_frames(error)
    return error.with_traceback(frames) if frames else None


def _users_frames(error: BaseException) -> TracebackType | None:
    kept = None
    for step in reversed(list(_steps(error.__traceback__))):
        frame = step.tb_frame
        is_pluggys = frame.f_globals.get("__package__") == "pluggy"
        if not (is_library_code(frame.f_code) or is_pluggys):
            kept = TracebackType(kept, frame, step.tb_lasti, step.tb_lineno)
    return kept


def _steps(step: TracebackType | None) -> Iterator[TracebackType]:
    while step:
        yield step
        step = step.tb_next
