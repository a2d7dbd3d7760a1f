"""Where batches are worked on: this machine's cores, or a Dask cluster."""

import logging
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from functools import partial
from itertools import islice
from typing import Any, Protocol
from uuid import uuid4

from docfreq_index.errors import DocfreqError, SettingsError, needs_extra
from docfreq_index.parallel.local import map_in_threads

log = logging.getLogger(__name__)

type Scheduler = Any  # an address, a `distributed.Client`, or None

# Given no address, or an inproc one, Dask would look for this machine's outside address.
_ADDRESS = re.compile(r"((tcp|tls)://)?[^/\s]+:\d+")
_MOST_IN_FLIGHT = 64

_client: ContextVar[Any] = ContextVar("client", default=None)


class _Analyzer(Protocol):
    @property
    def local_map(self) -> Callable[..., Iterator[Any]]: ...


@contextmanager
def using(scheduler: Scheduler) -> Iterator[None]:
    """Inside the block, `spread` works on this cluster. A client that is given stays open."""
    if scheduler is None:
        yield
        return
    with _connect(scheduler) if isinstance(scheduler, str) else nullcontext(scheduler) as client:
        if not client.nthreads():
            log.warning("The Dask cluster has no workers yet; waiting for one.")
        token = _client.set(client)
        try:
            yield
        finally:
            _client.reset(token)


def on_cluster() -> bool:
    return _client.get() is not None


def spread[T, R](
    function: Callable[[T], R], batches: Iterable[T], analyzer: _Analyzer | None = None
) -> Iterator[R]:
    """A lazy `map`, in order, with a few batches in flight. Name any analyzer that it runs."""
    local_map = analyzer.local_map if analyzer else map_in_threads
    if on_cluster():
        return _on_dask(_client.get(), function, batches, shared=local_map is map_in_threads)
    return local_map(function, batches)


def _connect(address: str) -> Any:
    if not _ADDRESS.fullmatch(address):
        raise SettingsError(f"scheduler cannot be {address!r}. Expected tcp://HOST:PORT")
    with needs_extra("dask"):
        from distributed import Client
    try:
        return Client(address, set_as_default=False)
    except (OSError, RuntimeError, ValueError) as error:
        raise DocfreqError(f"{address}: cannot reach a Dask scheduler ({error})") from error


def _on_dask[T, R](
    client: Any, function: Callable[[T], R], batches: Iterable[T], *, shared: bool
) -> Iterator[R]:
    """A function that threads may share goes to each worker once, with its large tables."""
    from dask.utils import funcname
    from distributed import KilledWorker

    # As part of a task, and not scattered, a thing outlives the worker that was given it.
    sent = client.submit(partial(_itself, function), pure=False) if shared else None

    def submit(batch: T) -> Any:
        task = (partial(_applied, batch), sent) if sent else (partial(function, batch),)
        return client.submit(*task, key=f"{funcname(function)}-{uuid4().hex}")

    threads = sum(client.nthreads().values())
    futures = map(submit, batches)
    try:
        running = deque(islice(futures, min(2 * threads + 2, _MOST_IN_FLIGHT) - 1))
        while running:
            running.extend(islice(futures, 1))
            yield running.popleft().result()
    except (KilledWorker, CancelledError) as error:
        raise DocfreqError(f"the Dask cluster gave up on a batch: {error}") from error


def _itself[T](thing: T) -> T:
    return thing


def _applied[T, R](batch: T, function: Callable[[T], R]) -> R:
    return function(batch)
