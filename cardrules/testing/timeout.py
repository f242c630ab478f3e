"""Stopping a hook that never returns."""

import contextlib
import ctypes
import threading
import time
from collections.abc import Iterator

from .purity import Audit, Caught

PATIENCE = 5.0
"""Seconds of CPU time that one call may take. Time spent waiting in a debugger is not counted."""


class _Stuck(BaseException):
    pass


@contextlib.contextmanager
def watchdog(audit: Audit) -> Iterator[None]:
    """Raise `Caught` if one call of a plugin goes on for too long."""
    checker, done, stuck = threading.get_ident(), threading.Event(), []

    def watch() -> None:
        call, since = None, 0.0
        while not done.wait(PATIENCE / 20):
            if audit.current is not call:
                call, since = audit.current, time.process_time()
            elif call and time.process_time() - since > PATIENCE:
                stuck.append(call)
                # Unlike a signal, this reaches any thread, on any system.
                interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
                interrupt(ctypes.c_ulong(checker), ctypes.py_object(_Stuck))
                return

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    except _Stuck:
        witness, given = stuck[0]
        audit.muted = witness
        problem = f"had not returned after {PATIENCE:g} seconds."
        raise Caught("hooks-answer", witness, given, problem) from None
    finally:
        done.set()
