"""Printing. Users' text stays text here: no escape code, markup or formula in it comes alive."""

import csv
import json
import logging
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from rich.console import Console, RenderableType

    from docfreq_index.detect import Matcher

Row = Mapping[str, Any]
RowFormat = Literal["table", "json", "csv"]

# Control characters but for the line break, and the marks that reverse the direction of text.
_LIVE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def printable(text: str) -> str:
    """The text with each character that a terminal would act on spelt out as a JSON escape."""
    return _LIVE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def console() -> Console:
    """Standard output, with rich's markup off. Style text with `rich.text.Text`."""
    from rich.console import Console

    width = None if sys.stdout.isatty() else 120
    return Console(markup=False, emoji=False, highlight=False, width=width)


def show(*parts: RenderableType) -> None:
    """Print results, one below another. Lines are folded only for a terminal."""
    from rich.text import Text

    out = console()
    for part in parts:
        is_line = isinstance(part, str | Text)
        shown = printable(part) if isinstance(part, str) else part
        out.print(shown, soft_wrap=is_line and not out.is_terminal)


def note(message: str) -> None:
    """Print one line on standard error."""
    print(printable(" ".join(message.splitlines())), file=sys.stderr)


def note_shared(matcher: Matcher) -> None:
    """Point to what was found and left whole, for a command that does not list it."""
    if "shared" in matcher.statuses:
        note("Shared content is left whole: analyze --shared lists it, and --enable NAME cuts it.")


def show_log() -> None:
    """Print what the package logs as notes."""

    class Notes(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            note(record.getMessage())

    log = logging.getLogger("docfreq_index")
    log.handlers = [Notes()]
    log.setLevel(logging.INFO)


def table(rows: Sequence[Row], formats: Mapping[str, str] | None = None) -> RenderableType:
    """Rows under their keys. `formats` gives the format spec of some columns' numbers."""
    from rich import box
    from rich.table import Table

    def cell(key: str, value: Any) -> str:
        if isinstance(value, int | float):
            usual = "," if isinstance(value, int) else ".3f"
            return format(value, (formats or {}).get(key, usual))
        return printable(_flat(value))

    result = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for key in rows[0] if rows else ():
        numeric = any(isinstance(row[key], int | float) for row in rows)
        result.add_column(printable(key), justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        result.add_row(*(cell(key, value) for key, value in row.items()))
    return result


def show_json(value: Any) -> None:
    """Print a value as JSON."""
    print(printable(json.dumps(value, ensure_ascii=False, indent=1, allow_nan=False)))


def show_csv(rows: Iterable[Row], columns: Sequence[str]) -> None:
    """Print rows as CSV, with a quote mark before text that a spreadsheet would run."""

    def cell(value: Any) -> Any:
        if isinstance(value, int | float):
            return value
        text = _flat(value)
        return printable(f"'{text}" if text.startswith(_FORMULA_STARTS) else text)

    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(map(cell, columns))
    writer.writerows([cell(row[column]) for column in columns] for row in rows)


def _flat(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value))
    return "" if value is None else str(value)
