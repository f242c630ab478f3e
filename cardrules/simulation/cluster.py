"""Running on a Dask cluster, with no wait that cannot end."""

import contextlib
import logging
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from typing import Any

from ..errors import InputError, quote, require_extra

_ANSWER_SECONDS = 10
"""How long a scheduler may take to answer."""
_IMPORT_SECONDS = 60
"""How long the workers may take to import cardrules."""
_RESTART_SECONDS = 20
"""How long a cluster may be without workers, as when they are restarted."""
_POLL_SECONDS = 2


@contextlib.contextmanager
def dask_executor(address: str) -> Iterator[tuple[Executor, int]]:
    """An executor for :func:`simulate` on a running scheduler, and its workers' threads in all.

    The scheduler and every worker must have the same cardrules as this process.

    :param address: the scheduler's, such as tcp://HOST:8786.

    >>> with dask_executor(""):
    ...     pass
    Traceback (most recent call last):
    cardrules.errors.InputError: The scheduler's address is empty. ...
    """
    if not address.strip():
        raise InputError("The scheduler's address is empty. Give one such as tcp://HOST:8786.")
    require_extra("cluster")
    with _quiet_client():
        client = _connect(address)
        try:
            try:
                threads = sum(_ask(client, client.nthreads).values())
                if not threads:
                    raise InputError(
                        f"The scheduler at {address} has no workers. Start some: dask worker."
                    )
                _check_versions(client)
            except InputError:
                raise
            except Exception as error:
                raise InputError(f"The cluster at {address} did not answer: {error!r}") from error
            yield _Cluster(client), threads
        finally:
            with contextlib.suppress(OSError):
                client.close(timeout=_POLL_SECONDS)


def _connect(address: str) -> Any:
    from distributed import Client
    from distributed.comm import parse_address
    from distributed.comm.registry import get_backend

    try:
        get_backend(parse_address(address)[0])  # A client fails on this untidily.
        return Client(address, timeout=_ANSWER_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot reach a Dask scheduler at {quote(address)}: {error}") from error


@contextlib.contextmanager
def _quiet_client() -> Iterator[None]:
    """Dask's client logs tracebacks for a lost scheduler, which the result reports in words."""
    import distributed  # noqa: F401 (first, since it sets its loggers' levels)

    with contextlib.ExitStack() as stack, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        for name in ("distributed.client", "distributed.batched", "tornado.application"):
            logger = logging.getLogger(name)
            stack.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL)
        yield


def _ask(client: Any, method: Any, *arguments: Any, seconds: int = _ANSWER_SECONDS) -> Any:
    """Call one of a client's methods, with the time limit that most of them lack."""
    return client.sync(method, *arguments, callback_timeout=seconds)


def _check_versions(client: Any) -> None:
    # Dask sends a nested function's code, so this runs even where there is no cardrules.
    def installed() -> str:
        import importlib.metadata

        try:
            import cardrules.simulation  # noqa: F401 (it needs the analysis extra)
            from cardrules._source import installed_digest

            version = importlib.metadata.version("cardrules")
            # Installs from git share a version number, so the code itself is compared too.
            return f"cardrules {version} (code {installed_digest()})"
        except Exception as error:
            return f"no usable cardrules ({error})"

    here = installed()
    found = {
        "The scheduler": _ask(client, client.run_on_scheduler, installed, seconds=_IMPORT_SECONDS)
    }
    for worker, version in _ask(client, client.run, installed, seconds=_IMPORT_SECONDS).items():
        found[f"The worker at {worker}"] = version
    for place, version in found.items():
        if version != here:
            raise InputError(
                f"{place} has {version}, but this machine has {here}. Install the same one, with "
                "its cluster extra, on the scheduler and every worker, and restart them."
            )


class _Cluster(Executor):
    """Dask's own executor waits for ever on a cluster that has lost its workers, or hangs."""

    def __init__(self, client: Any) -> None:
        self._client = client

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> "_Task":
        return _Task(
            self._client, self._client.submit(function, *arguments, pure=False, **keywords)
        )


class _Task(Future[Any]):
    """As much of a future as `simulate` uses."""

    def __init__(self, client: Any, task: Any) -> None:
        super().__init__()
        self._client = client
        self._task = task

    def cancel(self) -> bool:
        self._task.release()
        return True

    def result(self, timeout: float | None = None) -> Any:
        had_workers_at = time.monotonic()
        while time.monotonic() < had_workers_at + _RESTART_SECONDS:
            with contextlib.suppress(TimeoutError):
                return self._fetch()
            try:
                workers = _ask(self._client, self._client.nthreads)
            except Exception as error:
                raise BrokenExecutor("the scheduler stopped answering") from error
            if workers:
                had_workers_at = time.monotonic()
        raise BrokenExecutor(f"the cluster has had no workers for {_RESTART_SECONDS} seconds")

    def _fetch(self) -> Any:
        try:
            return self._task.result(_ANSWER_SECONDS if self._task.done() else _POLL_SECONDS)
        except Exception as error:
            if self._client.status != "running":
                raise BrokenExecutor("the scheduler was lost") from error
            raise
