"""Writing a whole segment of Whoosh's default codec from arrays."""

import pickle
import zlib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from itertools import batched, chain
from typing import Any

import numpy as np
from whoosh.codec.whoosh3 import W3Codec
from whoosh.columns import VarBytesColumn

from docfreq_index.parallel import map_in_threads
from docfreq_index.whoosh.store.block_writing import LEVEL, write_field
from docfreq_index.whoosh.store.postings import Postings, length_bytes

type Record = Mapping[str, Any]  # a document's fields, as `add_document` takes them


def pack_stored(schema: Any, records: Sequence[Record]) -> list[bytes]:
    """Each document's stored fields, as the segment holds them."""
    names = [name for name, field in schema.items() if field.stored]

    def pack(record: Record) -> bytes:
        stored = {name: value for name in names if (value := record.get(name)) is not None}
        return zlib.compress(pickle.dumps(stored, 2), LEVEL) if stored else b""

    runs = batched(records, 500, strict=False)
    return list(chain.from_iterable(map_in_threads(lambda run: list(map(pack, run)), runs)))


def write_segment(
    storage: Any,
    segment: Any,
    schema: Any,
    stored: list[bytes],
    fields: Iterable[tuple[str, Postings]],
) -> None:
    """Fill a new segment. The fields come in order of name, and each with positions."""

    def column_file(name: str) -> Any:
        return closing(storage.create_file(W3Codec.column_filename(segment, name)))

    segment.set_doc_count(len(stored))
    segment._fieldlengths = {}
    with column_file("_stored") as file:
        column = VarBytesColumn().writer(file)
        for number, packed in enumerate(stored):
            column.add(number, packed)
        column.finish(len(stored))
    with closing(segment.codec().field_writer(storage, segment)) as writer:
        for name, postings in fields:
            lengths = np.zeros(len(stored), np.uint8)
            if schema[name].scorable and postings.terms:
                segment._fieldlengths[name] = int(postings.counts.sum())
                lengths = length_bytes(
                    np.bincount(postings.documents, postings.counts, len(stored))
                )
                with column_file(f"_{name}_len") as file:
                    file.write(lengths.tobytes())
            write_field(writer, name, schema[name], postings, lengths)
    segment.create_compound_file(storage)
