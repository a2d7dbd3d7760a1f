"""Compiled loops, and the threads that run them."""

import logging
import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache, cached_property, update_wrapper
from typing import Any, cast

log = logging.getLogger(__name__)


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile with numba on the first call, cached on disk and free of the GIL."""
    return cast(Function, _Kernel(function))


def cores() -> int:
    """How many threads to use: `NUMBA_NUM_THREADS`, or else every core that the process may."""
    return int(os.environ.get("NUMBA_NUM_THREADS") or os.process_cpu_count() or 1)


def in_threads[T, R](function: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """`map` on all cores, for work that releases the GIL.

    Plain threads rather than numba's `parallel`, whose fallback pool aborts the process when two
    threads of a web server enter it at once.
    """
    with ThreadPoolExecutor(cores()) as pool:
        return list(pool.map(function, items))


def at_once[T, R](first: Callable[[], T], second: Callable[[], R]) -> tuple[T, R]:
    """Run two jobs side by side, the first of them in this thread."""
    if cores() == 1:
        return first(), second()
    with ThreadPoolExecutor(1) as pool:
        pending = pool.submit(second)
        return first(), pending.result()


class _Kernel:
    """Puts off importing numba, which commands on a saved analysis or an index never need."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        update_wrapper(self, function)

    def __call__(self, *arguments: Any) -> Any:
        return self._dispatcher(*arguments)

    @property
    def _numba_type_(self) -> Any:
        """Lets one kernel call another."""
        return self._dispatcher._numba_type_

    @cached_property
    def _dispatcher(self) -> Any:
        dispatcher = _numba().njit(nogil=True, error_model="numpy")(self._function)
        with suppress(RuntimeError):  # with no folder to write to, every run compiles
            dispatcher.enable_caching()
        return dispatcher


@cache
def _numba() -> Any:
    import numba
    from numba.core import event

    class Announcer(event.Listener):  # type: ignore[misc]
        def on_start(self, compilation: Any) -> None:
            if compilation.data["dispatcher"].py_func.__module__.startswith(__package__):
                _announce_compiling()

        def on_end(self, compilation: Any) -> None:
            pass

    event.register("numba:compile", Announcer())
    return numba


@cache
def _announce_compiling() -> None:
    log.info("Compiling the fast loops for this machine. They are kept for later runs.")
