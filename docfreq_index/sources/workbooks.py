"""Excel and OpenDocument workbooks, each sheet of which is a table."""

import io
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any
from zipfile import BadZipFile, ZipFile

from docfreq_index.errors import InputError, needs_extra
from docfreq_index.settings import Settings
from docfreq_index.sources.batch import Batch, Entry, Framing, batched
from docfreq_index.sources.fields import Fields, NoTextFieldError, listed, plain
from docfreq_index.sources.file import MAX_BYTES, File, UnreadableError
from docfreq_index.sources.headers import HEADER_WITHIN, column_keys, document_roles, find_header

type Rows = Iterator[tuple[int, list[Any]]]  # the number of each, and its cells


def read(file: File, settings: Settings) -> Iterator[Batch]:
    """The sheet that the settings name, or else every visible one that has a text column."""
    with needs_extra("excel"):
        import python_calamine as calamine

    try:
        book = calamine.load_workbook(_within_limit(file))
    except calamine.CalamineError as error:
        raise UnreadableError(f"{file.name}: damaged, or not a workbook ({error})") from error
    if settings.records:
        names = [name for name in book.sheet_names if plain(name) == plain(settings.records)]
        if not names:
            sheets = listed(book.sheet_names)
            raise InputError(f"{file.name}: no sheet {settings.records!r} among {sheets}")
    else:
        visible = calamine.SheetVisibleEnum.Visible
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == visible]
    passed_over: list[InputError] = []
    for name in names:
        place = f"{file.name}, sheet {name!r}"
        try:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            rows = enumerate(sheet.iter_rows() if sheet.height else (), 1)
            yield from _table(file, place, rows, settings)
        except calamine.CalamineError as error:
            passed_over.append(UnreadableError(f"{place}: cannot be read ({error})"))
        except NoTextFieldError as error:
            passed_over.append(error)
    if passed_over and len(passed_over) == len(names):
        raise passed_over[0]
    for cause in passed_over:
        file.warn(f"Skipped {cause}")


def _within_limit(file: File) -> io.BytesIO:
    stream = io.BytesIO(file.data())
    size = 0
    with suppress(BadZipFile, NotImplementedError, ValueError), ZipFile(stream) as archive:
        size = sum(member.file_size for member in archive.infolist())
    if size > MAX_BYTES:
        raise UnreadableError(f"{file.name}: over the limit of {MAX_BYTES:,} bytes, unpacked")
    stream.seek(0)
    return stream


def _table(file: File, place: str, rows: Rows, settings: Settings) -> Iterator[Batch]:
    filled = ((number, row) for number, row in rows if row.count("") < len(row))
    opening = dict(islice(filled, HEADER_WITHIN))
    if not opening:
        raise NoTextFieldError(f"{place}: is empty")
    written = {number: [str(_value(cell)) for cell in row] for number, row in opening.items()}
    top = find_header(written, document_roles(settings)) or min(opening)
    keys = column_keys(written[top])
    Fields.find([dict.fromkeys(keys)], settings, f"{place}, row {top}")
    if top > min(opening):
        file.note(f"took row {top} as the header, and left out the rows above it")

    def entries() -> Iterator[Entry]:
        for number, cells in chain(opening.items(), filled):
            if number > top:
                size = sum([len(cell) for cell in cells if type(cell) is str])
                yield (
                    f"{place}, row {number}",
                    dict(zip(keys, map(_value, cells), strict=True)),
                    size,
                )

    framing = Framing("csv", tuple(written[top]), line_end="\r\n", byte_order_mark=True, inert=True)
    return batched(file, framing, entries(), settings)


def _value(cell: Any) -> Any:
    """A workbook keeps whole numbers as floats."""
    return int(cell) if type(cell) is float and cell.is_integer() else cell
