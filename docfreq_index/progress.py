"""Progress bars on standard error, drawn only inside `showing()` and only on a terminal."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_display: ContextVar[Progress | None] = ContextVar("display", default=None)


@contextmanager
def showing() -> Iterator[None]:
    """Draw a bar for each `task` that runs inside the block."""
    from rich.console import Console

    console = Console(stderr=True)
    if _display.get() or not (console.is_terminal or console.is_jupyter):
        yield
        return

    from rich import progress

    token = _display.set(
        progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(text_format_no_percentage="{task.completed:,.0f}"),
            progress.TimeElapsedColumn(),
            console=console,
            transient=True,
            redirect_stdout=False,
        )
    )
    try:
        yield
    finally:
        _display.reset(token)


@contextmanager
def task(description: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """One stretch of long work. Call what it yields with the number of steps just done."""
    display = _display.get()
    if display is None:
        yield lambda steps: None
        return
    bar = display.add_task(description, total=total)
    display.start()
    try:
        yield lambda steps: display.advance(bar, steps)
    finally:
        display.remove_task(bar)
        if not display.tasks:  # leave the screen free for results
            display.stop()
