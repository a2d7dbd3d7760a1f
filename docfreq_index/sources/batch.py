"""The unit of streaming: a few megabytes of records, which can be pickled and worked on alone."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from html import unescape
from typing import Any, Literal

import msgspec

from docfreq_index.errors import InputError
from docfreq_index.settings import Settings
from docfreq_index.sources.fields import Fields
from docfreq_index.sources.file import CHUNK_BYTES, MAX_CHARACTERS, File, too_large
from docfreq_index.sources.markup import Markup, cell_text
from docfreq_index.sources.nested import (
    KeyPath,
    Row,
    column,
    dotted,
    is_null,
    map_texts,
    texts_at,
    unwrapped,
)

type Entry = tuple[int | str, Row, int]  # a row's place, the row, and about its size

MAX_ROWS = 20_000
EDGE = "\n\f"  # between fields and between pages: to detection, like a document's start or end
FORMULA_STARTS = ("=", "+", "-", "@")


class Document(msgspec.Struct, frozen=True, gc=False):
    """One document. Several text fields are joined in `text`; the title is never filtered."""

    id: str
    text: str
    title: str = ""


@dataclass(frozen=True)
class Framing:
    """All that is needed to write records as they were read."""

    format: Literal["jsonl", "json", "csv", "parquet"] = "jsonl"
    header: tuple[str, ...] = ()
    delimiter: str = ","
    quoted: bool = True
    line_end: str = "\n"
    byte_order_mark: bool = False
    inert: bool = False  # whether cells that look like formulas were only text
    wrapper: tuple[bytes, bytes] = (b"", b"")  # the JSON before and after the array
    pages: bool = False  # whether each row is a whole file, which its place names

    def can_hold(self, other: Framing) -> bool:
        """Whether rows that were read in another framing can be written in this one."""
        if self.format in ("json", "jsonl"):
            return other.format in ("json", "jsonl") and self.wrapper == other.wrapper
        same_table = (self.format, self.header) == (other.format, other.header)
        return same_table and self.inert == other.inert and (self.quoted or not other.quoted)


@dataclass
class Batch:
    """Consecutive records of one source."""

    source: str
    framing: Framing
    fields: Fields
    rows: list[Row]
    places: Sequence[int | str]  # each row's line, or its whole place in words
    arrow: Any = None  # Parquet's own columns, of which `rows` has only the `fields`
    added: str | None = None  # a field that was not read
    cuts: Sequence[Sequence[tuple[int, int]]] = ()  # what was cut from each page

    def place(self, row: int) -> str:
        return _place(self.source, self.places[row])

    def documents(self, first_number: int = 1) -> list[Document]:
        """The rows as documents. One with no id gets its number."""
        texts = self.joined(*self.pieces(), EDGE)
        given = column(self.rows, self.fields.id) if self.fields.id else [""] * len(texts)
        ids = [
            (id.strip() if type(id) is str else _as_id(id)) or str(number)
            for number, id in enumerate(given, first_number)
        ]
        return list(map(Document, ids, texts, self._titles(), strict=True))

    def pieces(self) -> tuple[list[str], Sequence[int]]:
        """Every text, field after field, and the row of each. A list gives one for each item."""
        found = [self._pieces(path, markup) for path, markup in self.fields.texts.items()]
        if len(found) == 1:
            return found[0]
        return [t for texts, _ in found for t in texts], [r for _, rows in found for r in rows]

    def joined(self, texts: Iterable[str], rows: Sequence[int], gap: str) -> list[str]:
        """One text for each row, out of its pieces."""
        if rows == range(len(self.rows)):
            return list(texts)
        by_row: list[list[str]] = [[] for _ in self.rows]
        for text, row in zip(texts, rows, strict=True):
            if text:
                by_row[row].append(text)
        return list(map(gap.join, by_row))

    def with_pieces(self, texts: Iterable[str]) -> Batch:
        """A copy with these texts in place of the `pieces`. Every other value stays."""
        new = iter(texts)

        def change(old: Any) -> Any:
            text = next(new)
            return self._inert(text, old) if isinstance(old, str) else old

        rows = self.rows
        for path in self.fields.texts:
            rows = [map_texts(row, path, change) for row in rows]
        return replace(self, rows=rows)

    def with_field(self, name: str, texts: list[str]) -> Batch:
        """A copy with one more field, which has a text for each row."""
        taken = self.arrow.schema.names if self.arrow is not None else self.framing.header
        if name in taken or any(name in row for row in self.rows):
            raise InputError(f"{self.source}: has a field {name!r} already; choose another name")
        added = zip(self.rows, texts, strict=True)
        rows = [row | {name: self._inert(text, "")} for row, text in added]
        header = self.framing.header and (*self.framing.header, name)
        return replace(self, rows=rows, framing=replace(self.framing, header=header), added=name)

    def _inert(self, text: str, original: str) -> str:
        """Keep a cut from bringing a spreadsheet formula to the start of a cell."""
        return as_text_cell(text) if self.framing.format == "csv" and text != original else text

    def _pieces(self, path: KeyPath, markup: Markup) -> tuple[list[str], Sequence[int]]:
        rows: Sequence[int] = range(len(self.rows))
        texts = unwrapped(column(self.rows, path))
        if set(map(type, texts)) != {str}:
            found = [(text, row) for row in rows for text in self._texts_at(path, row)]
            texts, rows = [text for text, _ in found], [row for _, row in found]
        longest = max(texts, key=len, default="")
        if len(longest) > MAX_CHARACTERS:
            raise too_large(self.place(rows[texts.index(longest)]))
        for number, text in enumerate(texts) if markup else ():
            if markup > Markup.RARELY or text.rstrip().endswith(">"):
                texts[number] = cell_text(text, markup, self.place(rows[number]))
        return texts, rows

    def _texts_at(self, path: KeyPath, row: int) -> list[str]:
        record = self.rows[row]
        if path in self.fields.texts and not any(p[0] in record for p in self.fields.texts):
            raise InputError(f"{self.place(row)}: no field {dotted(path)!r}")
        try:
            values = texts_at(record, path)
        except RecursionError as error:
            raise InputError(f"{self.place(row)}: nested too deeply") from error
        if bytes in map(type, values):
            raise InputError(f"{self.place(row)}: field {dotted(path)!r} holds bytes, not text")
        return list(map(str, values))

    def _titles(self) -> list[str]:
        if not self.fields.title:
            return [""] * len(self.rows)
        markup = max(self.fields.texts.values())
        # Beside HTML a title has entities, but unless that is certain its <T> is no tag.
        titles, rows = self._pieces(
            self.fields.title, markup if markup is Markup.ALWAYS else Markup.NEVER
        )
        if markup is Markup.MOSTLY:
            titles = list(map(unescape, titles))
        return self.joined(titles, rows, " ")


def as_text_cell(text: str) -> str:
    """With a quote mark before what a spreadsheet would run as a formula."""
    return f"'{text}" if text.lstrip().startswith(FORMULA_STARTS) else text


def batched(
    file: File, framing: Framing, entries: Iterable[Entry], settings: Settings | Fields
) -> Iterator[Batch]:
    """Gather rows into at least one batch, so that even an empty table keeps its framing."""
    fields = None
    for places, rows in _groups(entries):
        if fields and not rows:
            return
        if isinstance(settings, Fields):
            fields = settings
        elif rows:
            fields = Fields.find(rows, settings, _place(file.name, places[0]), fields)
            file.note(fields.describe())
        yield Batch(file.name, framing, fields or Fields(None, {}, None), rows, places)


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


def _as_id(value: Any) -> str:
    if is_null(value):
        return ""
    if isinstance(value, float | Decimal):  # whole numbers in a column with gaps come as 7.0
        return str(value).removesuffix(".0")
    return str(value).strip()
