"""CSV and TSV."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from types import SimpleNamespace
from typing import Any

from docfreq_index.errors import InputError
from docfreq_index.settings import Settings
from docfreq_index.sources.batch import Batch, Entry, Framing, as_text_cell, batched
from docfreq_index.sources.fields import Fields
from docfreq_index.sources.file import MAX_CHARACTERS, File, too_large
from docfreq_index.sources.headers import HEADER_WITHIN, column_keys, document_roles, find_header

DELIMITERS = "\t;|,"  # in order of preference: a comma is the likeliest to be punctuation
_BLANK = f"{DELIMITERS} \r\n"
_LONGEST_HEADER = 20_000  # characters that are searched for names
_ID_TAB_TEXT = re.compile(r"[^\s\d]*\d\S*\t[^\t]*")


def read(file: File, chunks: Iterator[str], settings: Settings) -> Iterator[Batch]:
    start = next(chunks)
    lines = file.lines(chain([start], chunks))
    opening = list(islice(lines, HEADER_WITHIN))
    filled = {number: line for number, line in enumerate(opening) if line.strip(_BLANK)}
    if not filled:
        if any(line.strip(_BLANK) for line in lines):
            raise InputError(f"{file.name}: no header in the first {HEADER_WITHIN} lines")
        return batched(file, Framing("csv"), [], settings)

    found = find_header(split_singly(filled), document_roles(settings))
    top = min(filled) if found is None else found
    first = opening[top]
    if top > min(filled):
        file.note(f"took line {top + 1} as the header, and left out the lines above it")
    dialect = dialect_of(first, start)
    rows = numbered_rows(file, chain(opening[top:], lines), dialect, top + 1)
    header = (
        () if found is None and _ID_TAB_TEXT.fullmatch(first) else tuple(next(rows, (0, []))[1])
    )
    names = column_keys(header) or ["id", "text"]
    Fields.find([dict.fromkeys(names)], settings, f"{file.name}, line {top + 1}")
    framing = Framing(
        "csv",
        header,
        dialect["delimiter"],
        quoted=dialect["quoting"] != csv.QUOTE_NONE,
        line_end="\r\n" if first.endswith("\r\n") else "\n",
        # Spreadsheets take UTF-8 for a legacy encoding unless it is marked.
        byte_order_mark=file.encoding != "utf-8",
    )
    return batched(file, framing, _entries(file, rows, names, header), settings)


def dialect_of(header: str, start: str) -> dict[str, Any]:
    """Arguments for `csv.reader`, from a table's header line and the start of its text."""
    sniffer = csv.Sniffer()
    sniffer.preferred = list(DELIMITERS)
    candidates = "\t" if "\t" in header else DELIMITERS
    try:
        found = sniffer.sniff(header[:2000].rstrip("\r\n"), candidates)
    except csv.Error:  # a single column
        found = csv.excel
    quoted = found.delimiter != "\t" or _has_quoted_cells(start)
    return {
        "delimiter": found.delimiter,
        "skipinitialspace": found.skipinitialspace,
        "quoting": csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
    }


def split_singly(lines: Mapping[int, str]) -> dict[int, list[str]]:
    """The cells of each line, as they would be if it were the header."""
    starts = {number: line[:_LONGEST_HEADER] for number, line in lines.items()}
    return {n: next(csv.reader([line], **dialect_of(line, '"'))) for n, line in starts.items()}


def numbered_rows(
    file: File, lines: Iterable[str], dialect: dict[str, Any], first_line: int = 1
) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank, after the number of the line on which it starts."""
    reader = _reader(lines, **dialect)
    line = first_line
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield line, cells
            line = first_line + reader.line_num
    except csv.Error as error:
        place = f"{file.name}, line {line}"
        if "field limit" in str(error):
            raise too_large(place) from error
        raise InputError(f"{place}: a quoted cell is not closed properly ({error})") from error


def encode(rows: Iterable[Iterable[Any]], framing: Framing) -> bytes:
    if framing.inert:
        rows = ([as_text_cell(c) if isinstance(c, str) else c for c in row] for row in rows)
    if framing.quoted:
        # The writer quotes only those line breaks that are in its own terminator, so it gets both.
        written: list[str] = []
        writer = csv.writer(SimpleNamespace(write=written.append), delimiter=framing.delimiter)
        writer.writerows(rows)
        lines = [line.removesuffix("\r\n") for line in written]
    else:
        lines = [re.sub("[\r\n]", " ", framing.delimiter.join(row)) for row in rows]
    return "".join(line + framing.line_end for line in lines).encode()


def _reader(lines: Iterable[str], **dialect: Any) -> Any:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CHARACTERS))
    return csv.reader(lines, strict=True, **dialect)


def _has_quoted_cells(start: str) -> bool:
    """Spreadsheets quote the cells of a TSV file; in most other TSV a quote mark is only text."""
    if not re.search(r'(^|[\t\r\n])"', start):
        return False
    try:
        for _ in _reader(io.StringIO(start, newline=""), delimiter="\t"):
            pass
    except csv.Error as error:
        return "end of data" in str(error)  # the start may end inside a cell
    return True


def _entries(
    file: File, rows: Iterable[tuple[int, list[str]]], names: list[str], header: Sequence[str]
) -> Iterator[Entry]:
    width = len(names)
    named = max((number for number, cell in enumerate(header, 1) if cell.strip()), default=width)
    for line, cells in rows:
        if len(cells) != width:
            if len(cells) < named or any(map(str.strip, cells[width:])):
                raise InputError(
                    f"{file.name}, line {line}: expected {width} cells and found {len(cells)}; "
                    "a cell that holds a separator or a line break needs quotes"
                )
            cells = (cells + [""] * width)[:width]
        yield line, dict(zip(names, cells, strict=True)), sum(map(len, cells))
