"""The `docfreq` command. Each command imports what it needs when it runs, so start-up is quick."""

import atexit
import gc
import re
import signal
import sys
import warnings
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperArgument, TyperCommand, TyperGroup

from docfreq_index import progress
from docfreq_index.cli.output import note, show_log
from docfreq_index.errors import DocfreqError

_COMMANDS = {
    "Find templates": ["demo", "analyze", "suspects", "explain", "report"],
    "Filter them": ["strip", "stoplist"],
    "Search with Whoosh": ["index", "refit", "search", "similar"],
    "Measure": ["experiment", "df", "related"],
}
_OBJECTS_A_COLLECTION = 500_000


class _PlainHelp:
    """Help with no Python type after a switch or an argument, and no braces around one."""

    def get_params(self, ctx: Any) -> Any:
        parameters = super().get_params(ctx)  # type: ignore[misc]
        for parameter in parameters:
            if getattr(parameter, "is_flag", False):
                parameter.metavar = ""
            elif isinstance(parameter, TyperArgument):
                vars(parameter)["display_type_rich"] = lambda ctx: None
        return parameters

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        pieces = super().collect_usage_pieces(ctx)  # type: ignore[misc]
        return [re.sub("[{}]", "", piece) for piece in pieces]


class _Command(_PlainHelp, TyperCommand):
    pass


class _Group(_PlainHelp, TyperGroup):
    pass


app = typer.Typer(
    cls=_Group,
    help="Find the template text in a corpus, and keep it out of search indexing and ranking.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for _panel, _names in _COMMANDS.items():
    for _name in _names:
        _command = getattr(import_module(f"{__name__}.{_name}"), _name)
        app.command(_name, cls=_Command, rich_help_panel=_panel)(_command)


@app.callback()
def _group() -> None:
    pass


def main() -> None:
    """Run a command, and turn any error that the user can mend into one line."""
    sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    show_log()
    # Searching the libraries' objects for cycles, again and again, took a tenth of a short run.
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    atexit.register(gc.freeze)
    # Left to the system, these would end the process with its temporary files and drafts in place.
    for stop in signal.Signals:
        if stop.name in ("SIGTERM", "SIGHUP") and signal.getsignal(stop) == signal.SIG_DFL:
            signal.signal(stop, lambda number, _: sys.exit(128 + number))
    warnings.filterwarnings("ignore", category=SyntaxWarning)  # Whoosh's, whenever it is compiled
    warnings.showwarning = lambda message, *_, **__: note(f"Warning: {message}")
    try:
        with progress.showing():
            app()
    except DocfreqError as error:
        note(f"docfreq: {error}")
        sys.exit(error.exit_code)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        note(f"docfreq: {place}{error.strerror or error}")
        sys.exit(1)
