"""Compiled loops."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property, update_wrapper
from typing import Any, cast

log = logging.getLogger(__name__)


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile with numba on the first call, cached on disk and free of the GIL."""
    return cast(Function, _Kernel(function))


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
