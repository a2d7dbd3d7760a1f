"""Keeping what a later pass needs, in bounded memory."""

import pickle
from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property
from tempfile import TemporaryFile
from typing import IO

IN_MEMORY = 120_000_000  # bytes


class Spool(ExitStack):
    """Holds things in memory at first, and then in a file with no name, which no crash leaves."""

    _held = 0

    def keep[T](self, thing: T, size: int) -> Callable[[], T]:
        """A function that gives the thing back, until the spool is closed."""
        self._held += size
        if self._held <= IN_MEMORY:
            return lambda: thing
        file = self._file
        start = file.seek(0, 2)
        pickle.dump(thing, file, pickle.HIGHEST_PROTOCOL)

        def fetch() -> T:
            file.seek(start)
            fetched: T = pickle.load(file)
            return fetched

        return fetch

    @cached_property
    def _file(self) -> IO[bytes]:
        return self.enter_context(TemporaryFile())
