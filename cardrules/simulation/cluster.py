"""Running on a Dask cluster."""

import contextlib
from collections.abc import Iterator
from concurrent.futures import Executor

from ..errors import InputError, quote
from ..extras import require

_CONNECT_SECONDS = 10


@contextlib.contextmanager
def dask_executor(address: str) -> Iterator[tuple[Executor, int]]:
    """An executor on a running scheduler, and how many threads its workers have."""
    require("cluster")
    from distributed import Client
    from distributed.comm import parse_address
    from distributed.comm.registry import get_backend

    if not address.strip():
        raise InputError("The scheduler's address is empty. Give one such as tcp://HOST:8786.")
    try:
        get_backend(parse_address(address)[0])  # A client fails on this untidily.
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot reach a Dask scheduler at {quote(address)}: {error}") from error
    with client:
        if not (threads := sum(client.nthreads().values())):
            raise InputError(f"The scheduler at {address} has no workers. Start some: dask worker.")
        yield client.get_executor(pure=False), threads
