"""Stopping a hook that never returns."""

import contextlib
import ctypes
import threading
import time
from collections.abc import Iterator

from ._recorder import Call, HookMisbehaved, HookRecorder
from ._report import HOOKS_ANSWER

TIME_LIMIT = 5.0
"""Seconds of CPU time that one call may take. Time spent waiting in a debugger is not counted."""


class _Stuck(BaseException):
    pass


@contextlib.contextmanager
def time_limit(recorder: HookRecorder) -> Iterator[None]:
    """Raise `HookMisbehaved` if one call of a plugin goes on for too long."""
    checking_thread = threading.get_ident()
    done = threading.Event()
    stuck: list[Call] = []

    def watch() -> None:
        call = None
        started = 0.0
        while not done.wait(TIME_LIMIT / 20):
            if recorder.current is not call:
                call = recorder.current
                started = time.process_time()
            elif call and time.process_time() - started > TIME_LIMIT:
                stuck.append(call)
                # Unlike a signal, this reaches any thread, on any system.
                interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
                interrupt(ctypes.c_ulong(checking_thread), ctypes.py_object(_Stuck))
                return

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    except _Stuck:
        recorded, given = stuck[0]
        recorder.muted = recorded
        problem = f"had not returned after {TIME_LIMIT:g} seconds."
        raise HookMisbehaved(HOOKS_ANSWER, recorded, given, problem) from None
    finally:
        done.set()
