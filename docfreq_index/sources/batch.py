"""The unit of streaming: a few megabytes of records, which can be pickled and worked on alone."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import chain
from typing import Any, Literal

import msgspec

from docfreq_index.errors import InputError
from docfreq_index.settings import Settings
from docfreq_index.sources.fields import Fields
from docfreq_index.sources.file import CHUNK_BYTES, MAX_CHARACTERS, too_large
from docfreq_index.sources.markup import visible_text

type Row = dict[str, Any]
type Entry = tuple[int | str, Row, int]  # a row's place, the row, and about its size

MAX_ROWS = 20_000


class Document(msgspec.Struct, frozen=True, gc=False):
    """One document. Several text fields are joined in `text`; the title is never filtered."""

    id: str
    text: str
    title: str = ""


@dataclass(frozen=True)
class Layout:
    """All that is needed to write records as they were read."""

    format: Literal["jsonl", "json", "csv", "parquet"] = "jsonl"
    header: tuple[str, ...] = ()
    delimiter: str = ","
    quoted: bool = True
    line_end: str = "\n"
    byte_order_mark: bool = False

    def can_hold(self, other: Layout) -> bool:
        """Whether rows that were read in another layout can be written in this one."""
        if self.format in ("json", "jsonl"):
            return other.format in ("json", "jsonl")
        same_table = (self.format, self.header) == (other.format, other.header)
        return same_table and (self.quoted or not other.quoted)


@dataclass
class Batch:
    """Consecutive records of one source."""

    source: str
    layout: Layout
    fields: Fields
    rows: list[Row]
    places: Sequence[int | str]  # each row's line, or its whole place in words
    html: bool = False
    arrow: Any = None  # Parquet's own columns, of which `rows` has only the `fields`
    added: str | None = None  # a field that was not read

    def place(self, row: int) -> str:
        return _place(self.source, self.places[row])

    def documents(self, first_number: int = 1) -> list[Document]:
        """The rows as documents. One with no id gets its number."""
        name = self.fields.id
        ids = [
            (name and _as_id(row.get(name))) or str(number)
            for number, row in enumerate(self.rows, first_number)
        ]
        texts = map("\n\n".join, zip(*map(self.texts, self.fields.texts), strict=True))
        titles = self.texts(self.fields.title) if self.fields.title else [""] * len(ids)
        return list(map(Document, ids, texts, titles, strict=False))

    def texts(self, name: str) -> list[str]:
        """The text of one field in every row."""
        values = [row.get(name) for row in self.rows]
        texts = [
            value if type(value) is str else self._as_text(name, row)
            for row, value in enumerate(values)
        ]
        longest = max(texts, key=len, default="")
        if len(longest) > MAX_CHARACTERS:
            raise too_large(self.place(texts.index(longest)))
        if self.html:
            return [visible_text(text, self.place(row)) for row, text in enumerate(texts)]
        return texts

    def edited(self, edit: Callable[[list[str]], list[str]]) -> Batch:
        """A copy in which `edit` has gone over each text field. Every other value stays."""
        rows = [row.copy() for row in self.rows]
        for name in self.fields.texts:
            for row, text in zip(rows, edit(self.texts(name)), strict=True):
                if isinstance(row.get(name), str):
                    row[name] = self._inert(text, row[name])
        return replace(self, rows=rows, html=False)

    def with_field(self, name: str, texts: list[str]) -> Batch:
        """A copy with one more field, which has a text for each row."""
        taken = self.arrow.schema.names if self.arrow is not None else self.layout.header
        if name in taken or any(name in row for row in self.rows):
            raise InputError(f"{self.source}: has a field {name!r} already; choose another name")
        added = zip(self.rows, texts, strict=True)
        rows = [row | {name: self._inert(text, "")} for row, text in added]
        header = self.layout.header and (*self.layout.header, name)
        return replace(self, rows=rows, layout=replace(self.layout, header=header), added=name)

    def _inert(self, text: str, original: str) -> str:
        """Keep a cut from bringing a spreadsheet formula to the start of a cell."""
        starts = ("=", "+", "-", "@")
        exposed = text.lstrip().startswith(starts) and text != original
        return f"'{text}" if exposed and self.layout.format == "csv" else text

    def _as_text(self, name: str, row: int) -> str:
        record = self.rows[row]
        value = record.get(name)
        if record.keys().isdisjoint(self.fields.texts):
            raise InputError(f"{self.place(row)}: no field {self.fields.texts[0]!r}")
        if isinstance(value, list | dict | bytes):
            kind = type(value).__name__
            raise InputError(f"{self.place(row)}: field {name!r} holds {kind}, not text")
        return "" if _is_null(value) else str(value)


def batched(
    source: str, layout: Layout, entries: Iterable[Entry], settings: Settings
) -> Iterator[Batch]:
    """Gather rows into at least one batch, so that even an empty table keeps its layout."""
    known: list[str] = []
    for places, rows in _groups(entries):
        if rows:
            names = dict.fromkeys(chain(known, *rows))
            fields = Fields.find(names, settings, _place(source, places[0]))
            known = fields.names
        elif known:
            return
        else:
            fields = Fields(None, (), None)
        yield Batch(source, layout, fields, rows, places, settings.html)


def _groups(entries: Iterable[Entry]) -> Iterator[tuple[list[int | str], list[Row]]]:
    places: list[int | str] = []
    rows: list[Row] = []
    total = 0
    for place, row, size in entries:
        places.append(place)
        rows.append(row)
        total += size
        if total >= CHUNK_BYTES or len(rows) == MAX_ROWS:
            yield places, rows
            places, rows, total = [], [], 0
    yield places, rows


def _place(source: str, place: int | str) -> str:
    return place if isinstance(place, str) else f"{source}, line {place}"


def _is_null(value: Any) -> bool:
    return value is None or value != value  # data frames write a missing value as NaN


def _as_id(value: Any) -> str:
    if _is_null(value):
        return ""
    if isinstance(value, float | Decimal):  # whole numbers in a column with gaps come as 7.0
        return str(value).removesuffix(".0")
    return str(value).strip()
