"""Working through a stream on all cores, in order, with only a few batches in memory.

The stream is always read by the caller's thread, as a database cursor must be.
"""

import os
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from itertools import chain, islice
from threading import Lock, current_thread

_SECONDS_TO_START_PROCESSES = 0.25
_WORKER = "docfreq-worker"


def cores() -> int:
    """How many threads to use: `NUMBA_NUM_THREADS`, or else every core that the process may."""
    return int(os.environ.get("NUMBA_NUM_THREADS") or os.process_cpu_count() or 1)


def batched[T](items: Iterable[T], size: Callable[[T], int], limit: int) -> Iterator[list[T]]:
    """Runs of items, each ending with the one that brings their total size to the limit."""
    batch: list[T] = []
    total = 0
    for item in items:
        batch.append(item)
        total += size(item) + 1  # empty items take room too
        if total >= limit:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def map_in_threads[T, R](function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """A lazy `map`, for work that releases the GIL.

    Plain threads rather than numba's `parallel`, whose fallback pool aborts the process when two
    threads of a web server enter it at once.
    """
    if current_thread().name.startswith(_WORKER):  # the cores are in use already
        return map(function, items)
    return _map_in_pool(partial(ThreadPoolExecutor, thread_name_prefix=_WORKER), function, items)


def map_in_processes[T, R](function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """A lazy `map`, for work that holds the GIL. A short job never leaves this process."""
    from multiprocessing import current_process

    items = iter(items)
    may_have_children = not current_process().daemon
    spent = 0.0
    for item in items:
        start = time.perf_counter()
        result = function(item)
        spent += time.perf_counter() - start
        yield result
        if (spent > _SECONDS_TO_START_PROCESSES or _processes.users) and may_have_children:
            break
    yield from _map_in_pool(_processes.pool, function, items)


def at_once[T, R](first: Callable[[], T], second: Callable[[], R]) -> tuple[T, R]:
    """Run two jobs side by side, the first of them in this thread."""
    if cores() == 1:
        return first(), second()
    with ThreadPoolExecutor(1) as pool:
        pending = pool.submit(second)
        return first(), pending.result()


class _Processes:
    """One pool for all the maps that run at once, or each of n threads would start n processes."""

    def __init__(self) -> None:
        self.users = 0
        self._lock = Lock()

    @contextmanager
    def pool(self, workers: int) -> Iterator[Executor]:
        # Of the standard library's workers, forked ones can hang in a threaded server, and spawned
        # ones run the user's script again. Loky's do neither.
        from loky import ProcessPoolExecutor

        with self._lock:
            if not self.users:  # with one core each, the workers start no workers of their own
                self._pool = ProcessPoolExecutor(workers, env={"NUMBA_NUM_THREADS": "1"})
            self.users += 1
            pool = self._pool
        try:
            yield pool
        finally:
            with self._lock:
                self.users -= 1
                if not self.users:
                    pool.shutdown()


_processes = _Processes()
if hasattr(os, "register_at_fork"):  # a child cannot use its parent's pool
    os.register_at_fork(after_in_child=partial(_Processes.__init__, _processes))


def _map_in_pool[T, R](
    start_pool: Callable[[int], AbstractContextManager[Executor]],
    function: Callable[[T], R],
    items: Iterable[T],
) -> Iterator[R]:
    items = iter(items)
    first = list(islice(items, 2))
    items, workers = chain(first, items), cores()
    if len(first) < 2 or workers == 1:
        yield from map(function, items)
        return
    with start_pool(workers) as pool:
        # Loky's own `map` ignores `buffersize`, and would read the whole stream.
        yield from Executor.map(pool, function, items, buffersize=2 * workers)
