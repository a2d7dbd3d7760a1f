"""Batches back into the format that they came from."""

import codecs
import re
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from itertools import chain
from pathlib import Path
from typing import IO

from docfreq_index.errors import InputError
from docfreq_index.sources import delimited, json_records, parquet
from docfreq_index.sources.batch import Batch, Framing
from docfreq_index.sources.fields import REPEAT
from docfreq_index.sources.file import COMPRESSIONS, TABLES, File, format_of, suffix_of
from docfreq_index.storage import is_saved_file, replacing

_JSON_START = re.compile(rb'\s*(\[\s*\]|\[?\s*\{\s*")')


def write_batches(batches: Iterable[Batch], stream: IO[bytes], jsonl: bool = False) -> None:
    """Write one table, in UTF-8, laid out as the first batch was or else as JSON Lines."""
    first, batches = _peek(batches)
    framing = Framing() if jsonl else first.framing
    if not jsonl:
        batches = _alike(first, batches)
    match framing.format:
        case "jsonl":
            for batch in batches:
                stream.write(b"".join(row + b"\n" for row in _json_rows(batch)))
        case "json":
            before, after = framing.wrapper
            stream.write(before + b"[")
            for number, row in enumerate(chain.from_iterable(map(_json_rows, batches))):
                stream.write((b",\n" if number else b"\n") + row)
            stream.write(b"\n]" + after + b"\n")
        case "csv":
            stream.write(codecs.BOM_UTF8 * framing.byte_order_mark)
            stream.write(delimited.encode([framing.header] if framing.header else [], framing))
            for batch in batches:
                stream.write(delimited.encode((row.values() for row in batch.rows), framing))
        case "parquet":
            parquet.write(batches, stream)


def save_batches(batches: Iterable[Batch], path: Path, jsonl: bool = False) -> None:
    """Write a file whole or not at all. Its name can ask for JSON Lines and for compression."""
    first, batches = _peek(batches)
    jsonl = jsonl or suffix_of(path) in (".jsonl", ".ndjson")
    written = "jsonl" if jsonl else first.framing.format
    if format_of(path) in TABLES and format_of(path) != written.replace("jsonl", "json"):
        raise InputError(f"{path}: the records would be written as {written}; name the file so")
    if path.is_file() and path.stat().st_size and not _holds(path, written, first.framing):
        raise InputError(
            f"{path}: exists, and is not such a table; delete it or write to another file"
        )
    compress = COMPRESSIONS.get(path.suffix.lower())
    with replacing(path) as file, compress(file, "wb") if compress else nullcontext(file) as stream:
        write_batches(batches, stream, jsonl)


def _holds(path: Path, format: str, framing: Framing) -> bool:
    """Whether a file that is about to be replaced starts as the new one will."""
    with File.named(path).open() as stream:
        start = stream.read(4096).removeprefix(codecs.BOM_UTF8)
    if format == "parquet":
        return start.startswith(b"PAR1")
    if format != "csv":
        return bool(_JSON_START.match(start))
    if format_of(path) == "csv":
        return not is_saved_file(path)
    if framing.header:
        return start.startswith(delimited.encode([framing.header], framing)[:100].rstrip())
    return b"\t" in start.partition(b"\n")[0]


def _peek(batches: Iterable[Batch]) -> tuple[Batch, Iterator[Batch]]:
    rest = iter(batches)
    first = next(rest)
    return first, chain([first], rest)


def _alike(first: Batch, batches: Iterable[Batch]) -> Iterator[Batch]:
    """The batches, checked to fit one table. Sources with no rows fit any."""
    for batch in batches:
        if batch.rows and not first.framing.can_hold(batch.framing):
            raise InputError(
                f"{batch.source}: not laid out as {first.source} is; "
                "strip them one at a time, or give --format jsonl"
            )
        if batch.rows or batch is first:
            yield batch


def _json_rows(batch: Batch) -> Iterator[bytes]:
    rows = batch.rows if batch.arrow is None else parquet.whole_rows(batch)
    if rows and any(key.endswith(REPEAT) for key in rows[0]):
        rows = [{key.replace(REPEAT, "_"): value for key, value in row.items()} for row in rows]
    return map(json_records.encode, rows)
