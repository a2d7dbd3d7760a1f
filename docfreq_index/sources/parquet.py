"""Parquet. Only the id, text and title become Python values; other columns pass through."""

from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from itertools import chain
from typing import IO, Any

from docfreq_index.errors import InputError, needs_extra
from docfreq_index.settings import Settings
from docfreq_index.sources.batch import MAX_ROWS, Batch, Framing
from docfreq_index.sources.fields import Fields
from docfreq_index.sources.file import CHUNK_BYTES, File
from docfreq_index.sources.nested import SAMPLE, Row


def read(file: File, settings: Settings) -> Iterator[Batch]:
    with needs_extra("parquet"):
        import pyarrow as pa
        import pyarrow.parquet as pq

    with file.open() as stream:
        try:
            table = pq.ParquetFile(stream, buffer_size=CHUNK_BYTES, pre_buffer=False)
            schema = table.schema_arrow
            framing = Framing("parquet", tuple(f"{each.name}: {each.type}" for each in schema))
            empty = pa.RecordBatch.from_pylist([], schema=schema)
            arrows = table.iter_batches(_rows_per_batch(table.metadata))
            first = next(arrows, empty)
            fields = Fields.find(_sample(first), settings, file.name)
            file.note(fields.describe())
            done = 0
            for arrow in chain([first], arrows):
                rows = arrow.select(list({path[0] for path in fields.paths})).to_pylist()
                places = [f"{file.name}, row {done + row + 1}" for row in range(len(rows))]
                done += len(rows)
                yield Batch(file.name, framing, fields, rows, places, arrow)
        except (pa.ArrowException, UnicodeDecodeError) as error:
            raise InputError(f"{file.name}: damaged, or not Parquet ({error})") from error


def write(batches: Iterable[Batch], stream: IO[bytes]) -> None:
    import pyarrow.parquet as pq

    if stream.isatty():
        raise InputError("Parquet is not for a terminal; give -o FILE, or --format jsonl")
    tables = map(_as_arrow, batches)
    first = next(tables)
    with closing(pq.ParquetWriter(stream, first.schema)) as writer:
        for arrow in chain([first], tables):
            if len(arrow):
                writer.write_batch(arrow)


def whole_rows(batch: Batch) -> list[Row]:
    """A batch's rows with every column."""
    try:
        return _as_arrow(batch).to_pylist()  # type: ignore[no-any-return]
    except ValueError as error:
        raise InputError(f"{batch.source}: a column cannot be written as JSON ({error})") from error


def _as_arrow(batch: Batch) -> Any:
    import pyarrow as pa

    arrow = batch.arrow
    for name in {path[0] for path in batch.fields.texts}:
        column = arrow.schema.field(name)
        texts = pa.array([row[name] for row in batch.rows], column.type)
        arrow = arrow.set_column(arrow.schema.get_field_index(name), column, texts)
    if batch.added:
        texts = pa.array([row[batch.added] for row in batch.rows], pa.string())
        arrow = arrow.append_column(batch.added, texts)
    return arrow


def _sample(arrow: Any) -> list[Row]:
    """The first rows, or one of nulls if there are none."""
    rows: list[Row] = [
        dict.fromkeys(arrow.schema.names) for _ in range(min(len(arrow), SAMPLE) or 1)
    ]
    for name, column in zip(arrow.schema.names, arrow.columns, strict=True):
        with suppress(ValueError, OverflowError):  # a time that Python has no value for
            for row, value in zip(rows, column[:SAMPLE].to_pylist(), strict=False):
                row[name] = value
    return rows


def _rows_per_batch(metadata: Any) -> int:
    size = sum(metadata.row_group(n).total_byte_size for n in range(metadata.num_row_groups))
    return int(min(MAX_ROWS, 1 + CHUNK_BYTES * metadata.num_rows // max(size, 1)))
